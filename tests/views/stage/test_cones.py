"""What is shaded round a sprite is what it can see."""

from random import Random

import pytest

from btlab import Effect, Recording, Sprite, TileWorld, Vector, World, record
from btlab.views.stage.cones import LAMPLIGHT, MOST_CONES
from btlab.views.stage.painting import paint
from btlab.views.stage.scene import compose
from btlab.views.stage.shapes import Fill, Stroke
from btlab.views.stage.shown import shown_frame
from btlab.worlds import Flock, Patrol, Pond, Warehouse

ROCK = [(300, 150), (380, 170), (330, 260)]


def scene(recording, tick=0, layers=("ranges",)):
    return compose(shown_frame(recording, tick, layers))


def shaded(recording, tick=0):
    parts = scene(recording, tick).parts
    return [it for it in parts if isinstance(it, Fill) and it.color == LAMPLIGHT]


def rings(recording):
    return [it for it in scene(recording).parts if isinstance(it, Stroke) and it.alpha == 0.45]


class Dazzled(Sprite):
    """It sees further and wider on each tick."""

    radius = 0

    @property
    def sight(self):
        return 120 + 60 * self.world.ticks

    @property
    def field_of_view(self):
        return [70, 200, None][self.world.ticks]


@pytest.mark.parametrize("seed", range(4))
def test_the_painted_pixels_of_a_loaded_recording_are_those_that_can_see_accepts(tmp_path, seed):
    dice = Random(seed)
    rows = ["".join(dice.choices("# ", (1, 9), k=15)) for _ in range(10)]
    world = TileWorld(rows, cell=40, obstacles=[ROCK]) if seed else World(obstacles=[ROCK])
    guard = world.add(Dazzled((260, 205), heading=Vector.polar(1, degrees=30 * seed)))
    if seed:
        world.tiles[6, 5] = " "
    record(world, ticks=2).save(tmp_path / "run.json")
    loaded = Recording.load(tmp_path / "run.json")
    for tick in range(3):
        lit, unlit = (paint(scene(loaded, tick, layers)) for layers in (["ranges"], []))
        answers = []
        for _ in range(600):
            pixel = dice.randrange(600), dice.randrange(400)
            point = Vector(*pixel) + (0.5, 0.5)
            around = {guard.can_see(point + Vector.polar(2, degrees=n)) for n in range(0, 360, 30)}
            on_the_ring = abs(point.distance_to(guard.position) - guard.sight) < 2
            if around == {seen := guard.can_see(point)} and not on_the_ring:
                answers.append((seen, lit.getpixel(pixel) != unlit.getpixel(pixel)))
        assert sum(seen for seen, _ in answers) > 4
        # A gap between two walls can be a ray too thin for any of the twelve points to be in it.
        assert answers.count((False, True)) <= 2
        assert (True, False) not in answers
        world.step()


def test_sight_alone_keeps_the_ring_and_a_cone_has_none():
    world = World(obstacles=[ROCK])
    world.add(Sprite((260, 205), sight=100))
    world.add(Sprite((100, 100), sight=50, field_of_view=90))
    recording = record(world, ticks=0)
    assert (len(shaded(recording)), len(rings(recording))) == (2, 1)


class Listener(Sprite):
    field_of_view = 90
    sensing_range = 100


class OwnTest(Sprite):
    sight, field_of_view = 100, 90

    def can_see(self, other):
        return True


class Unready(Sprite):
    sight = 100

    @property
    def field_of_view(self):
        return 90 / self.world.ticks


@pytest.mark.parametrize(
    "sprite", [Listener, OwnTest, Unready, lambda at: Sprite(at, sight=100, field_of_view="wide")]
)
def test_a_sprite_that_senses_in_its_own_way_keeps_the_plain_disc(sprite):
    world = World(obstacles=[ROCK])
    world.add(sprite((260, 205)))
    recording = record(world, ticks=0)
    assert (len(shaded(recording)), len(rings(recording))) == (0, 1)


@pytest.mark.parametrize("make", [Pond, Patrol, Warehouse, Flock])
def test_the_ready_made_worlds_sense_by_distance_alone(make):
    world = make()
    world.obstacles = [ROCK]
    recording = record(world, ticks=0)
    assert rings(recording)
    assert shaded(recording) == []


@pytest.mark.parametrize(("guards", "cones"), [(20, 20), (MOST_CONES + 1, 1)])
def test_every_guard_has_a_cone_unless_they_are_a_crowd(guards, cones):
    world = World()
    for n in range(guards):
        world.add(Sprite((9 * n, 50), sight=40, field_of_view=60), Effect(lambda guard: None))
    assert len(shaded(record(world, ticks=0))) == cones


def test_a_wall_that_comes_later_cuts_the_cone_from_then_on():
    def shut(world):
        world.tiles[2, 0] = "#"

    world = TileWorld(["#    #"], cell=100)
    world.add(Sprite((150, 50), sight=300, field_of_view=10))
    recording = record(world, ticks=1, script={0: shut})
    reached = [shaded(recording, tick)[0].points[..., 0].max() for tick in (0, 1)]
    assert reached == pytest.approx([450, 200], abs=0.5)
