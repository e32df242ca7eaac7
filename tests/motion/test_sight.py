import math
from random import Random

import pytest
import shapely

from btlab import SUCCESS, Always, Sprite, TileWorld, TreeError, Vector, World, record
from btlab.motion import sight
from btlab.motion.sight import visible_area
from btlab.worlds import Pond
from tests.motion.random_maps import maze, point_in, random_world, solid_shape

WALLS = ["tiles", "polygons", "both"]


def watcher(world, position, heading=(1, 0), **fields):
    return world.add(Sprite(position, heading, **{"sight": 200, **fields}))


def random_watcher(random, world):
    """Return a sprite anywhere, or on a cell's centre, from where lines graze many corners."""
    position, heading = point_in(random, world.size), Vector.polar(1, degrees=random.random() * 360)
    if random.random() < 0.3:
        position, heading = world.centre_of(world.cell_at(position)), (0, random.choice([1, -1]))
    elif random.random() < 0.2:
        position = position * 1.6 - world.size * 0.3  # Some are off the map.
    angle = random.choice([30, 70, 90, 180, 270, 359, 360])
    return watcher(world, position, heading, sight=random.uniform(20, 300), field_of_view=angle)


def area_of(sprite):
    world = sprite.world
    layout = world.tiles.layout if isinstance(world, TileWorld) else None
    angle = getattr(sprite, "field_of_view", 360)
    return visible_area(
        sprite.position, sprite.heading, sprite.sight, angle, world.obstacles, layout
    )


@pytest.mark.parametrize("walls", WALLS)
def test_can_see_agrees_with_a_brute_force_ray_test(walls):
    answers = []
    for seed in range(60):
        random = Random(seed)
        world = random_world(random, walls)
        shape, sprite = solid_shape(world), random_watcher(random, world)
        (x, y), (ahead_x, ahead_y) = sprite.position, sprite.heading
        for _ in range(100):
            target = sprite.position + point_in(random, (300, 300)) - (150, 150)
            distance = math.dist((x, y), target)
            cosine = ((target.x - x) * ahead_x + (target.y - y) * ahead_y) / distance
            expected = (
                distance <= sprite.sight
                and math.degrees(math.acos(cosine)) <= sprite.field_of_view / 2
                and not shape.intersects(shapely.LineString([(x, y), target]))
            )
            assert sprite.can_see(target) is expected, (seed, target)
            answers.append(expected)
    assert 500 < sum(answers) < len(answers) - 500


def test_from_centre_to_centre_a_line_that_touches_a_corner_is_blocked():
    for seed in range(10):
        random = Random(seed)
        world = random_world(random, "tiles")
        shape = solid_shape(world).buffer(1e-7, join_style="mitre")
        sprite = watcher(world, world.centre_of(random.choice(world.tiles.find(" "))), sight=999)
        for target in map(world.centre_of, world.tiles):
            line = shapely.LineString([sprite.position, target])
            assert sprite.can_see(target) is not shape.intersects(line), (seed, target)


def assert_area_is_what_it_sees(random, sprite):
    outline = area_of(sprite)
    area = shapely.Polygon(outline)
    reach = sprite.sight
    anywhere = [
        sprite.position + Vector.polar(reach * 1.1 * random.random(), degrees=random.random() * 360)
        for _ in range(60)
    ]
    beside_corners = [at + Vector.polar(0.01, degrees=random.random() * 360) for at in outline]
    for point in anywhere + beside_corners:
        is_by_the_arc = 0.9996 * reach < point.distance_to(sprite.position) <= reach
        if not is_by_the_arc:
            assert shapely.contains_xy(area, *point) == sprite.can_see(point), point


@pytest.mark.parametrize("walls", WALLS)
def test_the_visible_area_holds_just_what_can_see_accepts(walls):
    for seed in range(80):
        random = Random(seed)
        assert_area_is_what_it_sees(random, random_watcher(random, random_world(random, walls)))


@pytest.mark.parametrize("position", [(30, 45), (60, 45), (45, 30), (60, 60), (60, 30), (0, 15)])
@pytest.mark.parametrize("as_polygon", [False, True])
def test_a_sprite_on_the_face_of_a_wall_sees_the_open_side(position, as_polygon):
    square = [(30, 30), (60, 30), (60, 60), (30, 60)]
    world = World(obstacles=[square]) if as_polygon else TileWorld(["   ", " # ", "   "])
    sprite = watcher(world, position, sight=80)
    away = sprite.position + (sprite.position - (45, 45))
    assert sprite.can_see(away)
    assert not sprite.can_see((90, 90) - sprite.position)
    assert_area_is_what_it_sees(Random(1), sprite)


@pytest.mark.parametrize(
    ("rows", "start", "end"),
    [
        ([" #", "# "], (15, 15), (45, 45)),
        (["# ", " #"], (45, 15), (15, 45)),
        ([" # ", " # "], (15, 30), (75, 30)),
        (["  ", "##", "  "], (30, 15), (30, 75)),
    ],
)
def test_nothing_is_seen_through_a_crack(rows, start, end):
    tiled = TileWorld(rows)
    corners = (-15, -15), (15, -15), (15, 15), (-15, 15)
    squares = [[tiled.centre_of(cell) + each for each in corners] for cell in tiled.tiles.find("#")]
    for world in tiled, World(obstacles=squares):
        sprite = watcher(world, start)
        assert not sprite.can_see(end)
        assert shapely.Polygon(area_of(sprite)).distance(shapely.Point(end)) > 5


def test_a_target_is_a_point_a_sprite_or_a_name_and_a_door_hides_it():
    world = TileWorld("     ")
    guard = watcher(world, (15, 15), field_of_view=70)
    thief = world.add(Sprite((135, 15), name="thief"))
    assert [guard.can_see(each) for each in (thief, "thief", (135, 15), guard)] == [True] * 4
    world.tiles[2, 0] = "#"
    assert [guard.can_see(each) for each in (thief, "thief", (135, 15))] == [False] * 3


def test_the_rim_of_the_cone_is_in_view():
    guard = watcher(World(), (100, 100), sight=50, field_of_view=90)
    assert guard.can_see((150, 100))
    assert guard.can_see((120, 120))
    assert not guard.can_see((150.001, 100))
    assert not guard.can_see((120, 120.001))


def test_a_sprite_in_a_wall_sees_nothing():
    sprite = watcher(TileWorld("#  "), (15, 15))
    assert not sprite.can_see((45, 15))
    assert area_of(sprite) == []


def test_it_sees_as_far_as_the_range_that_is_drawn():
    pond = Pond()
    duck, pond.obstacles = pond.duck, []
    far = duck.position + Vector(duck.sight * 1.2, 0)
    assert not duck.can_see(far)
    duck.wary = True
    assert duck.can_see(far)


def test_walls_out_of_view_are_not_looked_at():
    world = TileWorld(maze(Random(1), 101))
    faces = sight._tile_faces(world.tiles.layout.walls, world.centre_of((51, 51)), 1500)
    assert len(list(faces)) < 30


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "has no field `sight`.*sight=200"),
        ({"sight": None}, "has no field `sight`"),
        ({"sight": -5}, "sight=-5. Use a finite number of 0 or more"),
        ({"sight": "far"}, "sight='far'"),
        ({"sight": math.inf}, "sight=inf"),
        ({"sight": 9, "field_of_view": -70}, "field_of_view=-70. Use .* from 0 to 360"),
        ({"sight": 9, "field_of_view": 400}, "from 0 to 360"),
        ({"sight": 9, "field_of_view": math.pi / 2}, "radians.*field_of_view=90"),
        ({"sight": 9, "field_of_view": math.radians(70)}, "radians.*field_of_view=70"),
        ({"sight": 9, "field_of_view": math.tau}, "radians.*field_of_view=360"),
    ],
)
def test_bad_values_are_refused_with_the_fix(fields, message):
    with pytest.raises(TreeError, match=message):
        World().add(Sprite(**fields)).can_see((1, 1))


@pytest.mark.parametrize("angle", [0, 1, 2.5, 6])
def test_a_narrow_beam_is_not_taken_for_radians(angle):
    assert watcher(World(), (0, 0), field_of_view=angle).can_see((100, 0))


def test_a_class_may_have_other_things_by_these_names():
    class Old(Sprite):
        can_see, field_of_view = True, "wide"

    class OldWorld(World):
        tiles, cell, path = ("a", "b"), None, "x"

    world = OldWorld()
    world.add(Old((5, 5)), Always(SUCCESS))
    assert record(world, ticks=2)[-1].values["can_see"] is True
    assert not {"sight", "field_of_view", "can_see"} & set(vars(Sprite()))


@pytest.mark.parametrize(("position", "angle"), [((30, 15), 70), ((15, 15), 0)])
def test_a_cone_with_no_area_has_no_outline(position, angle):
    assert area_of(watcher(TileWorld(" #"), position, field_of_view=angle)) == []


@pytest.mark.parametrize("key", ["sight", "field_of_view"])
def test_a_mistake_in_a_property_is_not_taken_for_a_missing_field(key):
    guard = type("Guard", (Sprite,), {"sight": 50, key: property(lambda guard: guard.alertnes)})
    with pytest.raises(AttributeError, match="alertnes"):
        World().add(guard((10, 10))).can_see((0, 10))
