"""What the stage draws is the same however a subclass gives it, live, saved and exported."""

import math

import numpy as np
import pytest

from btlab import Action, MoveTo, Recording, Sprite, TreeError, World, export, record
from btlab.tracing.live.camera import glimpse
from btlab.views.stage.scene import compose
from btlab.views.stage.shown import LAYERS, shown_frame
from btlab.worlds import (
    Boid,
    Duck,
    Flock,
    Maze,
    Patrol,
    Pond,
    Robot,
    Runner,
    Sentry,
    Siege,
    Tank,
    Warehouse,
)

WALL = [(200, 0), (220, 0), (220, 90)]
SPRITE_FIELDS = {
    "name": "queen",
    "look": "star",
    "color": "gold",
    "radius": 25,
    "max_speed": 3,
    "sight": 70,
    "waypoints": [(10, 10), (90, 200)],
    "arrival": 30,
    "gauge": "nectar",
    "badge": "stings",
    "nectar": 40,
    "stings": 2,
    "quiet": False,
}
WORLD_FIELDS = {"ground": "sand", "pace": 7, "banner": "hive", "size": (500, 300)}
WORLD_FIELDS |= {"obstacles": [WALL]}


def on_class(base, fields):
    return type("Own", (base,), fields)()


def on_instance(base, fields, members=None):
    thing = type("Own", (base,), members or {})()
    for key, value in fields.items():
        setattr(thing, key, value)
    return thing


def in_slots(base, fields):
    return on_instance(base, fields, {"__slots__": tuple(fields)})


def as_properties(base, fields):
    # They read what is set only after the base's constructor has returned.
    members = {key: property(lambda self, key=key: self._later[key]) for key in fields}
    return on_instance(base, {"_later": fields}, members)


def with_setters(base, fields):
    def both(key):
        return property(lambda self: getattr(self, key), lambda self, v: setattr(self, key, v))

    return on_instance(base, fields, {key: both(f"_own_{key}") for key in fields})


WAYS = [on_class, on_instance, in_slots, as_properties, with_setters]


def hive(sprite, world=None):
    world = World() if world is None else world
    world.add(sprite, MoveTo((300, 250)))
    return record(world, ticks=3)


def scene(recording):
    with np.printoptions(threshold=10**6):
        return repr(compose(shown_frame(recording, 3, LAYERS)))


def reloaded(recording, folder):
    recording.save(folder / "hive.json")
    return Recording.load(folder / "hive.json")


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_giving_the_fields_is_drawn_saved_and_exported_alike(way, tmp_path):
    usual = World((500, 300), obstacles=[WALL])
    usual.ground, usual.pace, usual.banner = "sand", 7, "hive"
    expected = hive(Sprite(**SPRITE_FIELDS), usual)
    recording = hive(way(Sprite, SPRITE_FIELDS), way(World, WORLD_FIELDS))
    loaded = reloaded(recording, tmp_path)
    assert recording[3].values == loaded[3].values == expected[3].values
    assert loaded.store.pace == 7
    assert scene(recording) == scene(loaded) == scene(expected)
    export(loaded, tmp_path / "hive.html")
    export(loaded, tmp_path / "loaded.gif")
    export(expected, tmp_path / "expected.gif")
    assert (tmp_path / "loaded.gif").read_bytes() == (tmp_path / "expected.gif").read_bytes()


def test_quiet_may_be_a_property():
    def beside_another(sprite):
        world = World()
        world.add(Sprite((90, 90)), MoveTo((0, 0)))  # The chosen sprite is never quiet.
        return scene(hive(sprite, world))

    quiet = beside_another(as_properties(Sprite, {"quiet": True}))
    assert quiet == beside_another(Sprite(quiet=True)) != beside_another(Sprite())


def test_a_property_is_read_on_each_tick_and_may_use_the_world():
    class Bee(Sprite):
        max_speed = property(lambda self: self.world.ticks + 1)
        heading = property(lambda self: (0, -1))

    recording = hive(Bee())
    assert [frame.values["max_speed"] for frame in recording] == [1, 2, 3, 4]
    assert recording[3].agent_state.body.heading == (0, -1)


def test_other_properties_and_methods_are_not_run():
    def fail(self):
        raise AssertionError

    members = {"mood": property(fail), "quiet": fail, "sight": fail, "waypoints": fail}
    recording = hive(on_class(Sprite, members))
    assert not members.keys() & recording[3].values.keys()
    assert scene(recording) == scene(hive(Sprite()))


def test_an_empty_slot_has_the_default():
    bee = on_class(Sprite, {"__slots__": ("look", "radius", "badge")})
    assert hive(bee)[3].values == hive(Sprite(name="own"))[3].values


def test_what_a_class_is_given_later_is_recorded():
    bee = on_class(Sprite, {})
    world = World()
    world.add(bee)
    glimpse(world)
    type(bee).look, type(bee).badge = property(lambda self: "star"), "radius"
    values = record(world, ticks=1)[1].values
    assert (values["look"], values["badge"]) == ("star", "radius")


def test_a_sprite_whose_name_changes_keeps_its_place_in_the_world():
    class Bee(Sprite):
        name = property(lambda self: "far" if self.position.x > 5 else "near")

    recording = hive(Bee())
    assert (recording.focus, recording[3].values["name"]) == ("near", "far")
    assert recording[3].values["position"] == hive(Sprite())[3].values["position"]


@pytest.mark.parametrize(
    ("main", "make"),
    [
        (Duck, lambda duck: Pond(Action(Duck.sleep), duck=duck)),
        (Tank, lambda tank: Siege(tank=tank)),
        (Sentry, lambda sentry: Patrol(sentry=sentry, start=(540, 40))),
        (Robot, lambda robot: Warehouse(robot=robot)),
        (Boid, lambda boid: Flock(boid=boid, count=3)),
        (Runner, lambda runner: Maze(runner=runner)),
    ],
)
def test_the_shipped_worlds_leave_a_property_alone(main, make):
    fields = {"look": "star", "color": "gold", "waypoints": [[540, 40]]}
    values = record(make(as_properties(main, fields)), ticks=3)[3].values
    assert {key: values[key] for key in fields} == fields


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("base", "key", "value", "message"),
    [
        (Sprite, "look", "stra", "'own' has look='stra'. Did you mean 'star'"),
        (Sprite, "look", [(0, 0)], "The look of 'own' .* three or more corners, as in look="),
        (Sprite, "color", (255, 0, 0), r"'own' has color=\(255, 0, 0\). Use a CSS colour"),
        (Sprite, "color", "golden", "'own' has color='golden'. Use a CSS colour"),
        (Sprite, "radius", -1, "'own' has radius=-1. Use a finite number"),
        (Sprite, "radius", True, "'own' has radius=True. Use a finite number"),
        (Sprite, "max_speed", "fast", "'own' has max_speed='fast'. Use a finite number"),
        (Sprite, "sight", math.inf, "'own' has sight=inf. Use a finite number"),
        (Sprite, "name", 5, "name=5. Use a string"),
        (World, "ground", ["sand"], "world has ground=.*Did you mean 'sand'"),
        (World, "pace", 0, "Own has pace=0. Use a finite number"),
        (World, "size", (0, 5), "Own has width=0.* Use a finite number"),
        (World, "obstacles", [[(0, 0)]], "Own has the obstacle .* three or more corners"),
    ],
)
def test_a_value_that_cannot_be_drawn_gets_advice(way, base, key, value, message):
    with pytest.raises(TreeError, match=message):
        thing = way(base, {key: value})
        scene(hive(thing) if base is Sprite else hive(Sprite(), thing))


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"color": property(lambda self: self.mood)}, "'own' has a property 'color' that raised"),
        ({"gauge": "x", "x": property(lambda self: 1 / 0)}, "'own' has a property 'x' that raised"),
        ({"look": lambda self: "star"}, "'own' has a method 'look'.* Put @property"),
        ({"heading": property(lambda self: 90)}, "'own' has heading=90. Use a pair"),
        ({"position": property(lambda self: (0, 0))}, "'own' works out 'position'.* setter"),
    ],
)
def test_a_member_that_gives_no_value_gets_advice(members, message):
    with pytest.raises(TreeError, match=message):
        hive(on_class(Sprite, members))


def test_a_name_that_is_taken_and_cannot_be_numbered_gets_advice():
    world = World()
    world.add(Sprite(name="bee"))
    with pytest.raises(TreeError, match=r"'bee' works out 'name' itself.* setter"):
        world.add(as_properties(Sprite, {"name": "bee"}))
    assert len(world.sprites) == 1
