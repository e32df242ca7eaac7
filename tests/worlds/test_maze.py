"""The maze: its rules, its leaves, and its use as the example to copy."""

import ast
import inspect
import re
import runpy
import shutil
import sys
from dataclasses import make_dataclass
from pathlib import Path

import pytest

import btlab
from btlab import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Action,
    Navigate,
    Recording,
    Sequence,
    Sprite,
    Tile,
    TreeError,
    Wait,
    record,
)
from btlab.worlds import Ghost, Maze, Runner, maze

EAT = Action(Runner.eat)
BEND = ["R.#", "#.#", "#.."]
CODE = ast.parse(inspect.getsource(maze))
DOCS = Path(__file__).parents[2] / "docs"


def test_the_file_imports_only_the_standard_library_and_public_names():
    imports = [code for code in ast.walk(CODE) if isinstance(code, ast.Import | ast.ImportFrom)]
    (ours,) = (code for code in imports if code.module.split(".")[0] not in sys.stdlib_module_names)
    assert ours.module == "btlab"
    assert {alias.name for alias in ours.names} <= set(btlab.__all__)


def test_every_attribute_that_the_file_uses_is_its_own_or_in_the_manual():
    attributes = [code for code in ast.walk(CODE) if isinstance(code, ast.Attribute)]
    own = {code.attr for code in attributes if isinstance(code.ctx, ast.Store)}
    own |= {name for cls in (Maze, Runner, Ghost, maze.Walker) for name in vars(cls)}
    plain = {name for kind in (str, dict, maze.deque, type(Maze().random)) for name in dir(kind)}
    pages = (DOCS / f"{page}.md" for page in ("api", "tiles", "looks", "drawing"))
    manual = set(re.findall(r"[`.](\w+)", "".join(page.read_text("utf-8") for page in pages)))
    assert {code.attr for code in attributes} - own - plain - manual == set()
    assert {name for name in own if name[0] == "_" != name[-1]}.isdisjoint(vars(btlab.World()))


def test_a_copy_of_the_file_plays_the_same_game(tmp_path):
    copied = runpy.run_path(shutil.copy(maze.__file__, tmp_path))["Maze"]
    assert [frame.values for frame in record(copied(), ticks=40)] == [
        frame.values for frame in record(Maze(), ticks=40)
    ]


def test_the_default_trees_win_some_games_and_lose_others():
    games = [Maze(seed=seed) for seed in (0, 1, 1)]
    assert [game.play() for game in games] == ["won", "caught", "caught"]
    assert games[0].runner.eaten == len(Maze().pellets)
    assert (games[1].ticks, games[1].pellets) == (games[2].ticks, games[2].pellets)


@pytest.mark.parametrize(
    ("tree", "rows", "outcome", "ticks"),
    [
        (EAT, ["R.."], "won", 5),
        (EAT, BEND, "won", 11),
        (EAT, ["R"], "won", 1),
        (EAT, ["R G."], "caught", 5),
        (EAT, ["R#."], "out of time", 20),
        (Wait(), ["R.."], "out of time", 30),
        (Navigate((75, 15)), ["R.."], "won", 5),
    ],
)
def test_a_game_ends_and_then_nothing_moves(tree, rows, outcome, ticks):
    game = Maze(tree, map=rows, ghost_tree=Wait())
    assert (game.play(), game.ticks) == (outcome, ticks)
    place = game.runner.position
    game.step()
    assert (game.outcome, game.runner.position) == (outcome, place)


@pytest.mark.parametrize(("rows", "count"), [("...", 0), ("R.R", 2)])
def test_a_map_needs_one_runner(rows, count):
    with pytest.raises(TreeError, match=f"The map has {count} R's. Give it one"):
        Maze(map=rows)


def test_steps_are_the_lengths_of_paths_and_follow_the_walls():
    game = Maze()
    start = game.runner.cell
    for cell, tile in ((9, 7), "."), ((9, 7), "#"), ((8, 6), " "):
        game.tiles[cell] = tile
        steps = game.steps_from(start)
        assert steps == {to: len(game.path(start, to)) - 1 for to in game.tiles.find(" .RG")}
        assert list(steps.values()) == sorted(steps.values())
        steps.clear()
        assert game.steps_from(start)


def test_go_to_answers_and_keeps_to_the_middle_of_the_corridor():
    def go(runner):
        return runner.go_to((1, 2))

    rec = record(Maze(Action(go), map=BEND), ticks=10)
    assert [frame.status for frame in rec[1:]] == [RUNNING] * 9 + [SUCCESS]
    assert all(x == 45 or y == 15 for x, y in (frame.values["position"] for frame in rec))
    runner = Maze(map=["R#."]).runner
    assert runner.go_to((1, 0)) is runner.go_to((2, 0)) is FAILURE


@pytest.mark.parametrize("tile", [" ", "#"])
def test_a_runner_that_is_dropped_off_centre_or_in_a_wall_carries_on(tile):
    game = Maze(map=["R..", f".{tile}.", "..."])
    game.runner.position = 41.3, 52.9
    assert game.play() == "won"


@pytest.mark.parametrize(("row", "state"), [("G  R#.", "running"), ("G# R#.", "idle")])
def test_a_ghost_chases_only_what_it_sees(row, state):
    assert record(Maze(Wait(), map=[row]), ticks=1).of("ghost")[1].state_of("chase") == state


def test_the_default_tree_uses_the_leaves_of_a_subclass():
    class Timid(Runner):
        def sees_ghost(self):
            return True

    assert record(Maze(runner=Timid(), map=["G R.."]), ticks=1)[1].state_of("flee") == "running"


def test_a_subclass_gives_its_map_and_tiles_as_any_tile_world_does():
    class Cellar(Maze):
        map = "R._D#"
        tiles = {"#": Tile("red"), "_": Tile("beige")}  # noqa: RUF012

    game = Cellar(tiles={"D": Tile(solid=True)})
    assert (str(game.tiles), game.duration) == ("R._D#", 30)
    assert game.tiles.layout.kinds["#"] == Tile("red", solid=True)


@pytest.mark.parametrize(("cell", "rows"), [(8, "G#R. "), (150, "R...")])
def test_the_rules_hold_for_cells_of_any_size(cell, rows):
    sized = type("Sized", (Maze,), {"cell": cell})
    assert sized(Sequence(Wait(3), EAT, memory=True), map=rows).play() == "won"


def test_each_ghost_is_a_copy_of_the_one_that_is_given():
    class Fierce(Ghost):
        sight = 999

    first, second = Maze(ghost=Fierce(color="red", seen=[])).ghosts
    assert (type(second), second.sight, second.color) == (Fierce, 999, "red")
    assert (first.cell, second.cell) == ((17, 1), (1, 9))
    assert first.seen is not second.seen


def test_a_ghost_may_work_out_its_own_colour():
    class Moody(Ghost):
        @property
        def color(self):
            return "red" if self.sees_runner() else "blue"

    assert [ghost.color for ghost in Maze(map="G RG", ghost=Moody()).ghosts] == ["red", "blue"]


@pytest.mark.parametrize("options", [{"ghost": Ghost}, {"ghost": Runner()}, {"runner": Sprite()}])
def test_a_sprite_of_the_wrong_class_is_refused(options):
    with pytest.raises(TreeError, match=r"Pass a Runner\(\) and a Ghost\(\)"):
        Maze(**options)


def test_a_runner_that_is_a_dataclass_is_refused_with_the_fix():
    with pytest.raises(TreeError, match=r"Hero.__init__ must call .*@dataclass"):
        Maze(runner=make_dataclass("Hero", [], bases=(Runner,))())


def test_a_game_is_saved_and_forked(tmp_path):
    rec = record(Maze(), ticks=30)
    rec.save(tmp_path / "maze.json")
    assert Recording.load(tmp_path / "maze.json") == rec
    assert rec.fork(10)[30].values == rec[30].values
