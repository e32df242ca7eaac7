"""Walls are built and removed by hand, and replays repeat that."""

import pytest
from playwright.sync_api import expect

from btlab import Navigate, Recording, Sprite, Tile, TileWorld, TreeError, Vector, debug, record
from btlab.views.debugger.building import StageTools
from btlab.worlds import Pond
from tests.lab import wait_until

WALL, ANT = "#4060c0", "#ffd700"
YARD = f"""
from btlab import *
kinds = {{"#": Tile("{WALL}", solid=True), "D": Tile("brown", solid=True)}}
kinds["."] = Tile(look="circle")
yard = TileWorld(["      ", " . .  ", "      ", "##D..."], tiles=kinds, cell=100)
ant = Sprite((50, 150), name="ant", look="circle", color="gold", max_speed=25)
yard.add(ant, Navigate((550, 150)))
"""


@pytest.fixture
def view():
    exec(YARD, made := {})
    return debug(made["yard"])


def shown(view):
    return view.state.shown.stored.tiles.rows


def middle(column, row):
    return Vector((column + 0.5) / 6, (row + 0.5) / 4)


def click(tools, column, row):
    tools.press(middle(column, row))
    tools.release()


def building(view):
    view.state.wall_tool.switch(True, view.state.stored, "ant")
    return StageTools(view)


@pytest.mark.parametrize("ticks_between", [0, 1])
@pytest.mark.parametrize(
    ("cell", "tiles"), [((3, 1), ".#.#"), ((4, 0), " # #"), ((2, 3), "D D "), ((0, 3), "# # ")]
)
def test_a_second_toggle_gives_back_the_tile_and_a_replay_agrees(view, cell, tiles, ticks_between):
    for expected in tiles[1:]:
        view.toggle_wall(cell)
        assert view.world.tiles[cell] == shown(view)[cell[1]][cell[0]] == expected
        view.step(ticks_between)
    view.step()
    view.fork()
    assert (view.recording.store[-1], view.recording.warnings) == (view.runs[0].store[-1], [])
    view.toggle_wall(cell)
    assert view.world.tiles[cell] == tiles[0]


def test_a_tile_that_the_world_has_changed_since_is_not_given_back():
    def lock(world):
        world.tiles[1, 0] = "D"

    kinds = {".": Tile(look="circle"), "D": Tile(solid=True)}
    view = debug(TileWorld(["#.."], tiles=kinds), script={1: lock})
    view.toggle_wall((1, 0))
    view.step(2)
    view.toggle_wall((1, 0))
    assert shown(view) == ("# .",)


@pytest.mark.parametrize(("row", "after"), [("#..G", " ..G"), ("#__G", "___G")])
def test_a_wall_of_the_map_leaves_floor_and_not_a_pellet_or_a_mark(row, after):
    kinds = {".": Tile(look="circle"), "_": Tile("beige"), "G": Tile()}
    view = debug(TileWorld([row], tiles=kinds))
    view.toggle_wall((0, 0))
    assert shown(view) == (after,)


def test_a_wall_in_the_past_forks_as_a_drag_does(view):
    view.step(5)
    view.seek(2)
    view.toggle_wall((3, 1))
    assert view.state.runs.shown.story.startswith("This is fork 1: the same as run 1 up to tick 2")
    view.step(3)
    assert [run.store[5].tiles.rows[1] for run in view.runs] == [" . .  ", " . #  "]
    assert view.recording.fork(1).store[5] == view.recording.store[5]
    view.reset()
    assert shown(view)[1] == " . .  "


@pytest.mark.parametrize(
    ("cell", "message"),
    [((6, 0), "outside the map"), ((1.5, 0), "not a cell"), ((0, 1), "'ant' stands at \\(0, 1\\)")],
)
def test_a_wall_that_is_refused_makes_no_fork(view, cell, message):
    view.step()
    view.back()
    with pytest.raises(TreeError, match=message):
        view.toggle_wall(cell)
    assert len(view.runs) == 1


def test_other_worlds_and_loaded_recordings_say_why_not(tmp_path):
    with pytest.raises(TreeError, match="Only a TileWorld has walls"):
        debug(Pond()).toggle_wall((1, 1))
    with pytest.raises(TreeError, match="no solid tile"):
        debug(TileWorld(["##"], tiles={"#": Tile("red", solid=False)})).toggle_wall((1, 0))
    record(TileWorld(["# #"]), ticks=1).save(tmp_path / "run.json")
    with pytest.raises(TreeError, match="loaded from a file"):
        debug(Recording.load(tmp_path / "run.json")).toggle_wall((1, 0))


def test_nothing_builds_until_building_is_on(view):
    before, tools = shown(view), StageTools(view)
    for cell in (0, 1), (3, 0), (0, 3):
        click(tools, *cell)
        tools.choose_next()
    assert (shown(view), view.recording.live.simulation.inputs) == (before, {})


def test_a_stroke_does_to_each_cell_what_it_did_to_the_first_but_spares_sprites(view):
    tools = building(view)
    tools.press(middle(0, 0))
    for cell in (0, 3), (0, 2), (9, 2):
        tools.move(middle(*cell))
    tools.release()
    assert shown(view) == ("#     ", " . .  ", "######", "##D...")
    tools.press(middle(2, 3))
    tools.move(middle(2, 0))
    assert shown(view) == ("#     ", " . .  ", "## ###", "## ...")


def test_a_click_on_a_sprite_says_why_it_builds_nothing(view):
    click(building(view), 0, 1)
    assert view.caption == "`ant` stands there, so that cell cannot be a wall."
    assert view.recording.live.simulation.inputs == {}


def test_a_wall_changes_the_route_that_is_drawn_at_once():
    world = TileWorld(["#    ", "     "])
    world.add(Sprite((15, 45), name="ant"), Navigate((135, 45)))
    view = debug(world, ticks=1)
    view.toggle_wall((2, 1))
    assert min(corner.y for corner in view.state.shown.coming.agents["ant"].body.route) < 30


@pytest.fixture
def stage(lab):
    view = lab.run(YARD, "view = debug(yard); view")
    view.wait_for(ANT, near=(50, 150))
    return view


def tile_at(lab, cell):
    return lab.evaluate(f"view.world.tiles[{cell}]")


@pytest.mark.slow
def test_a_click_builds_a_wall_that_the_sprite_goes_round_and_that_rewinds(lab, stage):
    stage.step()
    lab.page.mouse.click(*stage.on_screen((350, 150)))
    stage.press("Build walls")
    expect(stage.caption).to_contain_text("Click or drag to build")
    assert tile_at(lab, (3, 1)) == "."
    before = stage.wait_for(WALL, near=(100, 350), within=2)
    lab.page.mouse.click(*stage.on_screen((350, 150)))
    wait_until(lambda: stage.wait_for(WALL)[1] < 310, "the new wall is drawn")
    stage.press("Play")
    stage.wait_for(ANT, near=(550, 150))
    stage.press("Pause")
    way = lab.evaluate("[view.world.cell_at(f.values['position']) for f in view.recording]")
    assert {cell for cell in way if cell[0] == 3} in ({(3, 0)}, {(3, 2)})
    stage.readout.fill("0")
    stage.readout.press("Enter")
    stage.wait_for(WALL, near=before, within=2)
    lab.page.mouse.click(*stage.on_screen((450, 50)))
    expect(stage.root).to_contain_text("This is fork 1: the same as run 1 up to tick 0")


@pytest.mark.slow
def test_keys_and_a_finger_build_too(lab, stage):
    stage.button("Build walls").press("Enter")
    expect(stage.caption).to_contain_text("Click or drag to build")
    surface = stage.root.get_by_role("application")
    surface.press("Shift+ArrowRight")
    expect(stage.caption).to_contain_text("Enter builds a wall at (1, 1).")
    surface.press("Enter")
    wait_until(lambda: tile_at(lab, (1, 1)) == "#", "the wall is built")
    lab.page.touchscreen.tap(*stage.on_screen((150, 150)))
    wait_until(lambda: tile_at(lab, (1, 1)) == ".", "the pellet is back")
