"""The shortcut that a large flock takes: NumPy does the sums for all its boids at once.

Each boid still ticks its own tree, and picks up its answer only if its leaf asks. It gets none if
anything has changed since the sums were done, or if a student has replaced the code that they
stand for. It then works the answer out for itself, as in a small flock.
"""

from contextlib import suppress
from functools import cached_property
from itertools import count
from operator import attrgetter
from typing import Any, NamedTuple

from btlab.motion import Sprite, World, steering
from btlab.motion.garbage import CROWD
from btlab.motion.sprite import push_all
from btlab.motion.world import named_sprites, notes_of

LABELS = ("force", "separate"), ("force", "align"), ("force", "cohere")
_settings = attrgetter("sight", "radius", "max_speed")
_weights = attrgetter("separation", "alignment", "cohesion")
_motion = attrgetter("position", "velocity")
_NEIGHBOURS = World.neighbours


def rules_of(boid: Any) -> tuple[object, ...]:
    """Return the code that a class of boid flocks by."""
    forces = steering.separate, steering.align, steering.cohere
    return boid.mates, boid.separate, boid.align, boid.cohere, boid.push, *forces


class Usual(NamedTuple):
    """How the built-in boid flocks."""

    boid: type[Sprite]
    rules: tuple[object, ...]
    mates: int
    room: float


class Sums:
    """What has been worked out for a flock, as it stands at one moment."""

    def __init__(self, world: World, usual: Usual) -> None:
        from btlab.motion.crowd import Crowd  # A small flock need not load NumPy.

        self.world, self.usual, sprites = world, usual, world.sprites
        classes = set(map(type, sprites))
        moves_itself = any(_motion(cls) != _motion(Sprite) for cls in classes)
        if moves_itself or type(world).neighbours is not _NEIGHBOURS:
            raise ValueError("the search for neighbours is not the usual one")
        boids = {cls for cls in classes if issubclass(cls, usual.boid)}
        self.ordinary = {cls for cls in boids if rules_of(cls) == usual.rules}
        flocking = [type(sprite) in boids for sprite in sprites]
        pairs = zip(sprites, flocking, strict=True)
        self.settings = [_settings(sprite) if flocks else (0, 0, 0) for sprite, flocks in pairs]
        self.places = dict(zip(map(id, sprites), count()))
        self.crowd = Crowd(sprites, self.settings, flocking, usual.mates)

    def mates(self, boid: Sprite) -> list[Any] | None:
        place = self.places.get(id(boid))
        if place is None or self.settings[place] != _settings(boid):
            return None
        return self.crowd.mates(place)

    def push(self, boid: Sprite) -> bool:
        """Give a boid its three forces, and say whether that could be done."""
        place = self.places.get(id(boid))
        if place is None or type(boid) not in self.ordinary:
            return False
        weights, forces = self._forces
        if weights != _weights(self.world) or self.settings[place] != _settings(boid):
            return False
        if (numbers := forces[place]) is not None:
            push_all(boid, LABELS, numbers)
        return numbers is not None

    @cached_property
    def _forces(self) -> tuple[object, list[tuple[float, ...] | None]]:
        weights = _weights(self.world)
        if not all(isinstance(weight, int | float) for weight in weights):
            return None, []
        return weights, self.crowd.forces(self.usual.room, weights)


def sums_for(world: World, usual: Usual) -> Sums | None:
    """Return the sums for a large flock. They are done at most once a step."""
    notes = notes_of(world)
    is_wanted = not notes and len(named_sprites(world)) >= CROWD
    if is_wanted and vars(world).get("_summed_on") != world.ticks:
        vars(world)["_summed_on"] = world.ticks
        with suppress(TypeError, ValueError):  # A boid that works alone gives a better error.
            notes["flock"] = Sums(world, usual)
    return notes.get("flock")
