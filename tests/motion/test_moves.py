"""MoveTo, Face and Navigate, and the routes that a world offers."""

import math
from itertools import pairwise
from random import Random

import pytest
import shapely

from btlab import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Brain,
    Effect,
    Face,
    MoveTo,
    Navigate,
    NavMesh,
    Sequence,
    Sprite,
    TreeError,
    Vector,
    World,
    record,
)
from btlab.motion.sprite import last_step_of


def box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


WALL = box(280, 0, 320, 300)


def walker(tree, start=(0, 0), radius=10, **options):
    return World(**options).add(Sprite(start, radius=radius), tree, loop=False)


def finish(sprite, script=None):
    """Step until the tree finishes, and return its answer and where the sprite has been."""
    answers, path = [], [sprite.position]
    sprite.brain.subscribe(lambda change: change.path or answers.append(change.new))
    while answers[-1:] in ([], [RUNNING]):
        assert len(path) < 400
        if script and len(path) in script:
            script[len(path)]()
        sprite.world.step()
        assert not sprite.bumped
        path.append(sprite.position)
    return answers[-1], path


def gap(path, obstacle):
    return shapely.LineString(path).distance(shapely.Polygon(obstacle))


@pytest.mark.parametrize(
    ("speed", "dt", "xs"),
    [(None, 1, [10, 20, 25]), (15, 1, [15, 25]), (None, 2, [20, 25]), (500, 1, [25])],
)
def test_move_to_never_overshoots_and_succeeds_once_there(speed, dt, xs):
    sprite = walker(MoveTo((25, 0), speed), dt=dt)
    assert finish(sprite) == (SUCCESS, [(x, 0) for x in [0, *xs, 25]])


def test_moves_in_a_row_touch_each_corner_without_a_pause():
    sprite = walker(Sequence(MoveTo((15, 0)), MoveTo((15, 10)), memory=True))
    assert finish(sprite)[1] == [(0, 0), (10, 0), (15, 0), (15, 10), (15, 10)]


@pytest.mark.parametrize("move", [MoveTo, Navigate])
@pytest.mark.parametrize(
    "target",
    [lambda flag: flag, lambda flag: "flag", lambda flag: lambda sprite: sprite.world["flag"]],
)
def test_a_sprite_target_is_looked_up_in_the_agents_own_world(move, target):
    world = World()
    flag = world.add(Sprite((90, 0), name="flag"))
    world.add(Sprite(), move(target(flag)))

    def shift(world):
        world["flag"].position = (20, 50)

    recording = record(world, ticks=8, script={2: shift})
    assert [recording[tick].status for tick in range(1, 9)] == [RUNNING] * 7 + [SUCCESS]
    assert recording[8].values["position"] == [20, 50]


@pytest.mark.parametrize("move", [MoveTo, Navigate])
def test_a_slower_target_is_caught(move):
    sprite = walker(move("hare"), obstacles=[box(0, 300, 50, 350)])
    hare = sprite.world.add(Sprite((100, 0), name="hare"), Effect(lambda hare: hare.move((3, 2))))
    assert finish(sprite)[0] is SUCCESS
    assert sprite.position.distance_to(hare.position) < 10


def test_a_target_that_jumps_away_at_the_last_moment_is_not_caught():
    sprite = walker(MoveTo(lambda sprite: (10, 0) if sprite.world.ticks == 1 else (10, 30)))
    assert finish(sprite)[1][-1] == (10, 30)


@pytest.mark.parametrize(
    ("start", "target", "rate", "dt", "headings"),
    [
        (0, 90, None, 1, [90]),
        (0, -90, 40, 1, [-40, -80, -90]),
        (0, 90, 30, 1.5, [45, 90]),
        (150, -150, 25, 1, [175, -160, -150]),
    ],
)
def test_face_turns_the_short_way_on_the_spot(start, target, rate, dt, headings):
    world = World(dt=dt)
    sprite = Sprite(heading=Vector.polar(1, degrees=start))
    world.add(sprite, Face(Vector.polar(50, degrees=target), rate))
    recording = record(world, ticks=len(headings))
    answers = [recording[tick + 1].status for tick in range(len(headings))]
    assert answers == [RUNNING] * (len(headings) - 1) + [SUCCESS]
    assert [world.step() or sprite.heading.degrees for _ in headings] == pytest.approx(headings)
    assert sprite.position == (0, 0)


def test_facing_its_own_place_succeeds():
    assert finish(walker(Face((0, 0), 5)))[0] is SUCCESS


@pytest.mark.parametrize("radius", [0, 10, 30])
def test_navigate_keeps_its_radius_clear_and_its_speed_down(radius):
    status, path = finish(walker(Navigate((500, 50), 7), (100, 50), radius, obstacles=[WALL]))
    assert (status, path[-1]) == (SUCCESS, pytest.approx((500, 50)))
    assert gap(path, WALL) == pytest.approx(radius, abs=0.01)
    assert max(a.distance_to(b) for a, b in pairwise(path)) == pytest.approx(7)


@pytest.mark.parametrize(
    ("start", "target", "options"),
    [
        pytest.param((278, 50), (500, 50), {}, id="from the band"),
        pytest.param((290, 50), (500, 50), {}, id="from inside"),
        pytest.param((100, 50), (322, 50), {}, id="to the band"),
        pytest.param((279, 50), (279, 250), {}, id="along the band"),
        pytest.param((-50, 50), (700, 50), {"edges": "open"}, id="beyond open edges"),
    ],
)
def test_navigate_copes_with_ends_that_are_off_the_mesh(start, target, options):
    status, path = finish(walker(Navigate(target), start, obstacles=[WALL], **options))
    assert (status, path[-1]) == (SUCCESS, pytest.approx(target))


@pytest.mark.parametrize(
    ("target", "obstacles"),
    [
        pytest.param((300, 50), [WALL], id="inside"),
        pytest.param((281, 50), [WALL], id="just inside"),
        pytest.param((700, 50), [], id="beyond the edge"),
        pytest.param((500, 50), [WALL, box(280, 315, 320, 400)], id="a narrow door"),
        pytest.param((283, 50), [box(280, 0, 281, 400)], id="just behind a thin wall"),
        pytest.param((283, 50), [box(280, 0, 281, 400), box(285, 0, 400, 400)], id="in a slot"),
    ],
)
def test_navigate_fails_on_the_spot_without_a_route(target, obstacles):
    sprite = walker(Navigate(target), (270, 50), obstacles=obstacles)
    assert finish(sprite) == (FAILURE, [(270, 50)] * 2)


def test_navigate_follows_an_obstacle_that_is_dragged_into_its_way():
    sprite = walker(Navigate((500, 50)), (100, 50), obstacles=[box(280, 200, 320, 300)])
    status, path = finish(sprite, {5: lambda: setattr(sprite.world, "obstacles", [WALL])})
    assert status is SUCCESS
    assert gap(path, WALL) == pytest.approx(10)


def test_navigate_searches_once_for_a_target_that_stays_put(monkeypatch):
    searches, search = [], NavMesh._search
    monkeypatch.setattr(NavMesh, "_search", lambda *args: searches.append(1) or search(*args))
    assert finish(walker(Navigate((500, 50)), (100, 50), obstacles=[WALL]))[0] is SUCCESS
    assert len(searches) == 2  # One from each end.


def test_on_random_maps_navigate_arrives_or_fails_at_once():
    random, answers = Random(0), []

    def spot():
        return Vector(random.uniform(0, 600), random.uniform(0, 400))

    for _ in range(60):
        middles = [spot() for _ in range(8)]
        rocks = [[m + (spot() - (300, 200)) / 3 for _ in range(4)] for m in middles]
        status, path = finish(walker(Navigate(target := spot(), 15), spot(), obstacles=rocks))
        assert path[-1] == pytest.approx(target) if status is SUCCESS else len(path) == 2
        answers.append(status)
    assert 40 < answers.count(SUCCESS) < 60


def test_a_route_is_drawn_for_the_step_in_which_it_was_asked_for():
    world = World(obstacles=[WALL])
    sprite, flag = world.add(Sprite((100, 50))), world.add(Sprite((500, 50), name="flag"))
    route = [(100, 50), (270, 310), (330, 310), (500, 50)]
    assert world.route(sprite, flag) == world.route(sprite, "flag") == route
    assert [world.step() or last_step_of(sprite)[2] for _ in range(2)] == [tuple(route), ()]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: MoveTo(100, 50), "target 100. Use a point"),
        (lambda: MoveTo((math.nan, 0)), r"target=\(nan, 0\)"),
        (lambda: Navigate((1, 1), speed=0), "speed=0"),
        (lambda: Face((1, 1), turn_rate=math.inf), "turn_rate=inf"),
        (lambda: Brain(MoveTo((1, 1))).tick(), "moves a sprite"),
        (lambda: finish(walker(MoveTo(lambda sprite: None))), "target None"),
        (lambda: finish(walker(Face("sprit"))), "Did you mean 'sprite'"),
    ],
)
def test_mistakes_say_what_to_do(mistake, message):
    with pytest.raises(TreeError, match=message):
        mistake()
