import copy
import pickle
from itertools import pairwise
from operator import setitem
from random import Random

import networkx
import numpy
import pytest

from btlab import Effect, MoveTo, Navigate, Sprite, Tile, TileWorld, TreeError, record
from tests.motion.random_maps import maze, scattered

TILES = {".": Tile(look="circle"), "D": Tile(color="brown", solid=True)}


@pytest.fixture
def world():
    return TileWorld(["#####", "#. D.", "#.###"], TILES, cell=20)


def test_cells_and_points(world):
    assert (world.size, world.cell, world.obstacles) == ((100, 60), 20, ())
    assert (world.tiles.columns, world.tiles.rows) == (5, 3)
    assert world.centre_of((3, 1)) == (70, 30)
    assert all(world.cell_at(world.centre_of(cell)) == cell for cell in world.tiles)
    points = (0, 0), (19.9, 20), (100, 60), (-1, 61)
    assert [world.cell_at(point) for point in points] == [(0, 0), (0, 1), (4, 2), (-1, 3)]
    sprite = world.add(Sprite((30, 50)))
    assert world.cell_at(sprite) == world.cell_at("sprite") == (1, 2)
    assert world.cell_at(Sprite((50, 30))) == (2, 1)


def test_tiles_are_found_by_character_and_know_their_neighbours(world):
    tiles = world.tiles
    assert tiles.find(".") == [(1, 1), (4, 1), (1, 2)]
    assert tiles.find("D ") == [(2, 1), (3, 1)]
    assert tiles.neighbours((1, 1)) == [(2, 1), (1, 2)]
    assert (tiles.neighbours((4, 1)), tiles.neighbours((3, 1))) == ([], [(4, 1), (2, 1)])
    assert (tiles.is_solid((3, 1)), tiles.is_solid((2, 1))) == (True, False)
    assert ((4, 2) in tiles, (5, 2) in tiles, (-1, 0) in tiles) == (True, False, False)
    tiles[numpy.array([3, 1])] = " "
    assert (tiles.find("D"), str(tiles)) == ([], "#####\n#.  .\n#.###")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("tiles[-1, 0]", r"\(-1, 0\) is outside the map.*columns from 0 to 4 and rows from 0 to 2"),
        ("tiles[0, -1] = ' '", "outside the map"),
        ("tiles[1, 3] = ' '", r"outside the map.*Did you mean \(3, 1\)"),
        ("tiles[1][1]", "1 is not a cell"),
        ("tiles[30.0, 30.0]", r"whole numbers.*cell_at"),
        ("'.' in tiles", r"tiles.find\('.'\)"),
        ("tiles[1, 1] = 'x'", r"tiles\[1, 1\] was set to 'x'. That is not one of the tiles"),
        ("tiles[1, 1] = ''", "Use one of the map's characters"),
        ("tiles[1, 1] = Tile()", "Use one of the map's characters"),
        ("tiles.find('G')", "given 'G'. That is not one of the tiles"),
        ("tiles.find(None)", "Use one of the map's characters"),
        ("tiles.neighbours((9, 9))", "outside the map"),
        ("world.centre_of((70, 30))", "outside the map.*cell_at"),
        ("world.path((1, 1), (-1, 1))", "outside the map"),
        ("world.path(world.centre_of((1, 1)), (2, 1))", "not a cell"),
        ("world.cell_at((float('nan'), 0))", "finite numbers"),
        ("world.tiles = {}", r"tiles\[column, row\] ="),
        ("world.cell = 5", "Pass cell="),
        ("world.size = (5, 5)", "comes from its map"),
        ("TileWorld('#', cell=0)", "cell=0"),
        ("TileWorld('#', ['#'])", "Use a dict"),
        ("TileWorld('#', {'#': 'navy'})", "one character and a Tile"),
        ("TileWorld('#', {'##': Tile()})", "one character and a Tile"),
        ("Tile(color=(1, 2, 3))", "CSS colour"),
        ("Tile(solid='no')", "True or False"),
    ],
)
def test_mistakes_are_refused_and_change_nothing(world, code, message):
    before = world.tiles.layout
    with pytest.raises(TreeError, match=message):
        exec(code, {"world": world, "tiles": world.tiles, "Tile": Tile, "TileWorld": TileWorld})
    assert world.tiles.layout is before


def test_paths_are_as_short_as_those_of_networkx():
    found = []
    for seed in range(150):
        random = Random(seed)
        columns, rows = random.randint(1, 25), random.randint(1, 25)
        text = scattered(random, columns, rows, random.uniform(0, 0.45))
        world, graph = TileWorld(text), networkx.grid_2d_graph(columns, rows)
        cells = list(graph)
        graph.remove_nodes_from([(x, y) for x, y in cells if text[y][x] == "#"])
        for _ in range(10):
            start, goal = random.choice(cells), random.choice(cells)
            path = world.path(start, goal)
            found.append(path is not None)
            if start in graph and goal in graph and networkx.has_path(graph, start, goal):
                assert len(path) == len(networkx.shortest_path(graph, start, goal))
                assert (path[0], path[-1]) == (start, goal)
                assert all(graph.has_edge(*step) for step in pairwise(path))
            else:
                assert path is None
    assert 300 < sum(found) < len(found) - 300


def test_a_path_to_its_own_start_is_that_cell(world):
    assert world.path((1, 1), (1, 1)) == [(1, 1)]
    assert world.path((0, 0), (0, 0)) is None


def test_a_change_shares_all_that_it_leaves_alone(world):
    first = world.tiles.layout
    world.tiles[1, 1] = "."
    world.step()
    assert world.tiles.layout is first
    world.tiles[1, 1] = " "
    second = world.tiles.layout
    assert first.rows[1] == "#. D."
    assert [a is b for a, b in zip(first.rows, second.rows, strict=True)] == [True, False, True]
    assert second.walls is first.walls


class Vault(TileWorld):
    map = """
        #####
        # D.#
        #####
    """
    tiles = TILES
    cell = 20


def test_a_subclass_gives_defaults_and_adds_to_its_parents_tiles():
    class Wet(Vault):
        tiles = {"~": Tile(color="blue")}  # noqa: RUF012

    assert (Vault().size, Vault().tiles[2, 1]) == ((100, 60), "D")
    assert Wet("~D?", {"?": Tile()}, cell=10).size == (30, 10)
    assert Vault(tiles={"D": Tile()}).path((1, 1), (3, 1)) == [(1, 1), (2, 1), (3, 1)]
    with pytest.raises(TreeError, match="size comes from its map"):
        type("Sized", (Vault,), {"size": (600, 400)})()


@pytest.mark.parametrize(
    ("tile", "is_wall"),
    [(Tile("brown"), True), (Tile(look="🧱"), True), (Tile("brown", solid=False), False)],
)
def test_a_wall_with_a_new_look_is_still_a_wall_unless_it_says_otherwise(tile, is_wall):
    assert TileWorld(["# "], tiles={"#": tile}).tiles.is_solid((0, 0)) is is_wall
    assert TileWorld(["x "], tiles={"x": tile}).tiles.is_solid((0, 0)) is False


@pytest.mark.parametrize("color", ["goldd", "🔑", 3])
def test_a_wrong_colour_is_refused_where_it_is_typed(color):
    with pytest.raises(TreeError, match=r"Use a CSS colour.*look="):
        Tile(color)


def test_a_tiles_missing_image_is_refused_when_the_world_is_made():
    with pytest.raises(TreeError, match=r"The tile 'x' has look='nope.png', but there is no file"):
        TileWorld(["x "], tiles={"x": Tile(look="nope.png")})


def test_a_sprite_that_is_given_a_cell_for_a_point_is_warned_of(recwarn):
    world = TileWorld(["###", "# #", "###"])
    for position in (0, 0), (45, 45), (2, 2):
        world.add(Sprite(position))
    world.add(Sprite(), Navigate((45, 45))).position = 45, 45
    world.add(Sprite((15, 45), name="door", max_speed=0), Navigate((45, 45)))
    assert list(recwarn) == []
    with pytest.warns(UserWarning, match=r"inside a wall.*centre_of\(\(1, 1\)\)"):
        world.add(Sprite((1, 1)))


@pytest.mark.parametrize(
    ("target", "ending"),
    [
        ((105, 45), "(105, 45)."),
        ((75, 45), "(75, 45), which is inside a wall."),
        ((3, 1), "inside a wall. If (3, 1) is a cell, use world.centre_of((3, 1))."),
        ((500, 45), "(500, 45), which is outside the world."),
    ],
)
def test_navigate_says_why_it_has_no_way(target, ending):
    world = TileWorld(["#####", "# # #", "#####"])
    world.add(Sprite((45, 45)), Navigate(target, name="go"))
    why = record(world, ticks=1).why("go")
    assert "found no way to" in why
    assert why.endswith(ending)


@pytest.mark.parametrize(
    ("start", "where"),
    [((0, 5), "inside a wall"), ((45, 15), "inside a wall"), ((900, 45), "outside the world")],
)
def test_a_sprite_with_a_tree_that_starts_off_the_floor_is_warned_of(start, where):
    with pytest.warns(
        UserWarning, match=rf"starts at \({start[0]}, {start[1]}\), which is {where}"
    ):
        TileWorld(["###", "# #", "###"]).add(Sprite(start), Navigate((45, 45)))


def test_navigate_says_if_its_own_place_is_the_trouble():
    world = TileWorld(["###", "# #", "###"])
    world.add(Sprite((45, 45)), Navigate((45, 45), name="go")).position = 900, 45
    why = record(world, ticks=1).why("go")
    assert why.endswith("found no way from (900, 45), which is outside the world.")


def test_move_to_says_when_it_pushes_towards_the_inside_of_a_wall():
    world = TileWorld(["#####", "#   #", "#####"])
    world.add(Sprite((45, 45)), MoveTo((3, 1), name="go"))
    why = record(world, ticks=9).why("go")
    assert why.endswith("inside a wall. If (3, 1) is a cell, use world.centre_of((3, 1)).")


def test_a_world_can_start_again():
    vault = Vault()
    vault.tiles[2, 1] = " "
    vault.__init__()
    assert vault.tiles[2, 1] == "D"


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_has_tiles_of_its_own(clone):
    vault = Vault()
    vault.route(vault.add(Sprite((30, 30))), (35, 30))
    twin = clone(vault)
    twin.tiles[2, 1] = " "
    assert twin.route(twin["sprite"], (70, 30)) == [(30, 30), (70, 30)]
    assert vault.route(vault["sprite"], (70, 30)) is None


def test_a_large_map_is_cheap_to_copy_and_to_pickle():
    world = TileWorld(maze(Random(0), 101))
    world.path((1, 1), (99, 99))
    assert copy.deepcopy(world).tiles.layout is world.tiles.layout
    assert len(pickle.dumps(world)) < 20_000


def test_a_recording_changes_the_tiles_of_its_own_copy():
    vault = Vault()
    vault.add(Sprite((30, 30), name="thief"), Navigate((70, 30)))
    vault.add(Sprite((30, 30)), Effect(lambda it: setitem(it.world.tiles, (2, 1), " ")))
    assert record(vault, ticks=8)[-1].values["position"] == [70, 30]
    assert vault.tiles[2, 1] == "D"
