"""Sprites that move among solid tiles."""

import copy
from itertools import pairwise
from random import Random

import pytest
import shapely

from btlab import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Effect,
    MoveTo,
    Navigate,
    Sprite,
    TileWorld,
    Vector,
    steering,
)
from btlab.motion import tile_routes
from btlab.motion.navmesh import NavMesh, length
from tests.motion.random_maps import maze, point_outside, random_world, solid_shape

RING = ["#######", "#     #", "# ### #", "#     #", "#######"]


def moved(world, start, step):
    sprite = world.add(Sprite(start))
    sprite.move(step)
    world.step()
    return sprite


def finish(sprite, ticks=400):
    """Step a sprite's world until its tree has an answer, and return that and the trail."""
    trail, answers = [sprite.position], [RUNNING]
    stop = sprite.brain.subscribe(lambda change: change.path or answers.append(change.new))
    while answers[-1] is RUNNING and len(trail) <= ticks:
        sprite.world.step()
        trail.append(sprite.position)
    stop()
    return answers[-1], trail


@pytest.mark.parametrize(
    ("rows", "edges", "start", "step", "end"),
    [
        ([" # "], "stop", (15, 15), (20, 0), (30, 15)),
        ([" # "], "stop", (15, 15), (15, 0), (30, 15)),
        ([" # "], "open", (15, 15), (1e12, 0), (30, 15)),
        ([" # "], "open", (-1e6, 15), (2e6, 0), (30, 15)),
        ([" # "], "stop", (30, 15), (50, 0), (30, 15)),
        ([" # "], "stop", (15, 30), (60, 0), (30, 30)),
        ([" # "], "stop", (15, 0), (60, -5), (30, 0)),
        (["#  "], "wrap", (75, 15), (60, 0), (90, 15)),
        ([" # "], "wrap", (75, 15), (90, 0), (30, 15)),
        ([" #", "# "], "stop", (15, 15), (30, 30), (30, 30)),
        ([" #", "# "], "stop", (15, 15), (15, 15), (30, 30)),
        (RING, "stop", (45, 45), (100, -100), (145, 30)),
        (RING, "stop", (45, 45), (1000, -1000), (180, 30)),
    ],
)
def test_a_step_stops_at_a_wall_and_slides_along_it(rows, edges, start, step, end):
    world = TileWorld(rows, edges=edges)
    sprite = moved(world, start, step)
    assert sprite.position == pytest.approx(end, abs=1e-5)
    assert sprite.bumped
    assert world.tiles[world.cell_at(sprite)] == " "


def test_a_free_step_is_exact_and_an_endless_one_ends():
    sprite = moved(TileWorld(RING), (45, 45), (100.1, 0.3))
    assert (sprite.position, sprite.bumped) == (Vector(45, 45) + (100.1, 0.3), False)
    assert moved(TileWorld("   ", edges="wrap"), (5, 5), (1e15, 0)).position.y == 5


def test_a_sprite_that_leans_on_a_wall_does_not_catch_on_its_seams():
    world = TileWorld(["#" * 20, " " * 20])
    sprite = world.add(Sprite((0, 31)), Effect(lambda sprite: sprite.move((5, -7))))
    for tick in range(1, 100):
        world.step()
        assert sprite.position == pytest.approx((5 * tick, 30), abs=1e-5)


@pytest.mark.parametrize("walls", ["tiles", "both"])
@pytest.mark.parametrize("edges", ["stop", "open", "wrap"])
def test_no_step_ends_in_a_wall_or_beyond_one(walls, edges):
    for seed in range(10):
        random = Random(seed)
        world = random_world(random, walls, edges=edges)
        for column, row in world.tiles:  # A diagonal, which meets only at corners, or a border.
            is_border = column in (0, 11) or row in (0, 8)
            if column == row + 2 or (is_border and edges != "stop"):
                world.tiles[column, row] = "#"
        shape = solid_shape(world)
        sprite = world.add(Sprite(point_outside(random, world, shape)))
        home, inside = world.cell_at(sprite), shape.buffer(-1e-8)
        for _ in range(100):
            if random.random() < 0.5:
                sprite.move(Vector.polar(10 ** random.uniform(0, 4), degrees=random.random() * 360))
            else:  # Straight at a corner of the grid, or through it.
                corner = Vector(*world.cell_at(sprite)) + [random.randint(-1, 2) for _ in "xy"]
                sprite.move((corner * world.cell - sprite.position) * random.choice([1, 2]))
            world.step()
            assert not shapely.contains_xy(inside, *sprite.position), seed
            assert world.path(home, world.cell_at(sprite)), seed


@pytest.mark.parametrize("leaf", [MoveTo, Navigate])
@pytest.mark.parametrize("goal", [(1, 1), (5, 1)])
def test_a_sprite_walks_out_of_a_wall_that_is_built_on_it(leaf, goal):
    world = TileWorld(RING[:2] + RING[:1])
    sprite = world.add(Sprite(world.centre_of((3, 1))), leaf(world.centre_of(goal)))
    world.tiles[3, 1] = "#"
    assert finish(sprite)[0] is SUCCESS


@pytest.mark.parametrize("leaf", [MoveTo, Navigate])
def test_a_sprite_walks_out_from_deep_in_a_wall(leaf):
    world = TileWorld(["###### "] * 5)
    with pytest.warns(UserWarning, match="inside a wall"):
        sprite = world.add(Sprite((45, 75)), leaf((195, 75)))
    assert finish(sprite)[0] is SUCCESS


def test_a_wall_that_is_built_on_a_sprite_does_not_let_it_through_others():
    world = TileWorld([" ## "])
    assert moved(world, (45, 15), (60, 0)).position.x < 60


def test_move_to_stays_behind_a_wall_until_it_is_removed():
    world = TileWorld("  #  ")
    sprite = world.add(Sprite((15, 15)), MoveTo((135, 15)))
    assert max(point.x for point in finish(sprite, 30)[1]) < 60
    world.tiles[2, 0] = " "
    assert finish(sprite)[0] is SUCCESS


@pytest.mark.parametrize(("cell", "speed"), [(30, 10), (20, 3), (8, 10), (30, 500)])
def test_navigate_goes_down_corridors_one_cell_wide(cell, speed):
    world = TileWorld(maze(Random(cell), 15), cell=cell)
    sprite = world.add(Sprite(world.centre_of((1, 1))), Navigate(world.centre_of((13, 13)), speed))
    status, trail = finish(sprite, 2000)
    assert status is SUCCESS
    assert solid_shape(world).distance(shapely.LineString(trail)) > min(10, cell / 2) - 1e-5
    assert length(trail) <= (len(world.path((1, 1), (13, 13))) - 1) * cell + 1e-6


@pytest.mark.parametrize("walls", ["tiles", "polygons", "both"])
def test_navigate_arrives_wherever_a_mesh_finds_a_way(walls):
    ratios = []
    for seed in range(25):
        random = Random(seed)
        world = random_world(random, walls)
        shape, radius = solid_shape(world), random.choice([0, 4, 9])
        squares = [
            [world.centre_of(cell) + Vector(x, y) * (world.cell / 2) for x, y in CORNERS]
            for cell in world.tiles.find("#")
        ]
        mesh = NavMesh(world.size, [*squares, *world.obstacles], radius + 0.5)
        for _ in range(5):
            start, goal = (point_outside(random, world, shape) for _ in "ab")
            sprite = world.add(Sprite(start, radius=radius), Navigate(goal))
            route, best = world.route(sprite, goal), mesh.route(start, goal)
            status, trail = finish(sprite)
            world.remove(sprite)
            assert status is (SUCCESS if route else FAILURE), seed
            assert not shape.intersects(shapely.LineString(trail)), seed
            assert route or not best, seed
            if route and len(route) > 3:
                assert shape.distance(shapely.LineString(route[1:-1])) > radius - 1e-5, seed
            if best:
                ratios.append(length(trail) / length(best))
    assert len(ratios) > 40
    assert sum(ratios) / len(ratios) < 1.1


CORNERS = (-1, -1), (1, -1), (1, 1), (-1, 1)


def test_navigate_notices_a_new_wall_and_an_open_door():
    world = TileWorld(RING)
    sprite = world.add(Sprite(world.centre_of((1, 1))), Navigate(world.centre_of((5, 1))))
    finish(sprite, 3)
    world.tiles[4, 1] = "#"
    assert world.centre_of((1, 3)) in world.route(sprite, world.centre_of((5, 1)))
    world.tiles[3, 3] = "#"
    assert finish(sprite)[0] is FAILURE
    world.tiles[3, 3] = " "
    assert finish(sprite)[0] is SUCCESS


def test_an_obstacle_shuts_a_corridor_and_is_all_that_obstacles_lists():
    crate = ((95, 35), (115, 35), (115, 55), (95, 55))
    world = TileWorld(RING, obstacles=[crate])
    sprite = world.add(Sprite(world.centre_of((1, 1))))
    assert world.centre_of((1, 3)) in world.route(sprite, world.centre_of((5, 1)))
    assert world.obstacles == (crate,)


@pytest.mark.parametrize(
    ("edges", "start", "goal", "status"),
    [
        ("stop", (15, 15), (45, 15), FAILURE),
        ("stop", (15, 15), (75, 15), FAILURE),
        ("stop", (15, 15), (-5, 15), FAILURE),
        ("wrap", (15, 15), (75, 15), FAILURE),
        ("open", (15, 15), (75, 15), SUCCESS),
        ("open", (-200, 15), (300, 20), SUCCESS),
        ("stop", (0, 0), (30, 30), SUCCESS),
    ],
)
def test_a_route_leaves_the_map_only_if_its_edges_are_open(edges, start, goal, status):
    world = TileWorld(" # ", edges=edges)
    assert finish(world.add(Sprite(start), Navigate(goal)))[0] is status


def chase():
    world = TileWorld(maze(Random(3), 41))
    world.add(Sprite((45, 45), name="hound"), Navigate("hare"))
    world.add(Sprite(world.centre_of((39, 39)), name="hare"), Navigate(world.centre_of((39, 1)), 4))
    return world


def test_a_chase_seldom_searches_the_whole_map(monkeypatch):
    ways, search = [], tile_routes.Roadmap.route
    monkeypatch.setattr(
        tile_routes.Roadmap, "route", lambda *args: ways.append(search(*args)) or ways[-1]
    )
    status, trail = finish(chase()["hound"], 3000)
    assert status is SUCCESS
    assert sum(len(way) > 10 for way in ways) < len(trail) / 20


def test_a_copy_goes_just_the_same_way():
    world = chase()
    finish(world["hound"], 30)
    twin = copy.deepcopy(world)
    trail = finish(world["hound"], 100)[1]
    tile_routes._roadmap_for.cache_clear()
    assert finish(twin["hound"], 100)[1] == trail


def test_a_sprite_that_is_put_elsewhere_gets_a_new_route():
    world = TileWorld(["     ", "     ", "#### ", "     "])
    sprite = world.add(Sprite((15, 15)))
    world.route(sprite, (15, 105))
    sprite.position = 135, 105
    assert world.route(sprite, (15, 105)) == [(135, 105), (15, 105)]


@pytest.mark.parametrize("seed", range(4))
def test_follow_path_gets_through_a_maze(seed):
    world = TileWorld(maze(Random(seed), 11))
    goal = world.centre_of((9, 9))
    sprite = world.add(Sprite((45, 45), max_speed=4))
    for _ in range(900):
        sprite.push(steering.follow_path(sprite, world.route(sprite, goal), look_ahead=15))
        world.step()
    assert sprite.position == pytest.approx(goal, abs=0.01)


def roam(rows, speed, avoids):
    """Return how often a sprite that drives on bumps into a wall, and how far it gets."""
    world = TileWorld(rows)
    sprite = world.add(Sprite((45, 45), (3, 0.5), max_speed=speed))
    bumps, trail = 0, []
    for _ in range(600):
        ahead = steering.seek(sprite, sprite.position + sprite.heading)
        force = steering.avoid_obstacles(sprite) if avoids else (0, 0)
        sprite.push(force if any(force) else ahead)
        world.step()
        bumps += sprite.bumped
        trail.append(world.cell_at(sprite))
    return bumps, sum(a != b for a, b in pairwise(trail)), len(set(trail))


ROOM = ["#" * 12, *["#          #"] * 2, *["#    ##    #"] * 2, *["#          #"] * 2, "#" * 12]


@pytest.mark.parametrize("rows", [RING, ROOM, maze(Random(1), 11)])
@pytest.mark.parametrize("speed", [3, 10])
def test_avoid_obstacles_keeps_a_sprite_off_solid_tiles(rows, speed):
    assert roam(rows, speed, avoids=False)[0] > 0
    bumps, crossings, cells = roam(rows, speed, avoids=True)
    assert bumps == 0
    assert crossings > 30
    assert cells >= 12
