"""A sprite is an agent that moves."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import is_dataclass
from math import inf
from operator import attrgetter
from types import MemberDescriptorType
from typing import TYPE_CHECKING, Any, NamedTuple

from btlab.motion.fields import assign, is_code, offer
from btlab.motion.look_image import Image
from btlab.motion.look_kinds import LookLike, image_named, names_a_file
from btlab.motion.navmesh import Kept
from btlab.motion.pen import Pen
from btlab.motion.vector import Point, Vector, finite_vector
from btlab.trees import TreeError, finite, positive

if TYPE_CHECKING:
    from btlab.motion.world import World
    from btlab.trees.brain import Brain


_new = tuple.__new__  # A named tuple's own constructor is slow for a crowd.


class Request(NamedTuple):
    """Motion that was asked for: a "force", a "velocity", or the "desired" velocity behind it."""

    kind: str
    label: str
    vector: Vector


Labels = tuple[tuple[str, str], ...]
Requests = tuple[Labels, tuple[float, ...]]
"""Each request's kind and label, and then each one's x and y. A crowd has too many for objects."""
NO_REQUESTS: Requests = (), ()
LastStep = tuple[Vector, Requests, tuple[Vector, ...]]
"""What the stage draws of a step: the velocity before it, the requests and the route."""


class Sprite:
    """An agent with a place in a world. It moves only on ticks when something asks it to.

    A subclass may give its own defaults as class attributes, or work them out in properties.
    A keyword that is None takes the class's value.

    Args:
        position: Where its centre starts.
        velocity: How fast it is going at the start. It faces that way, or else to the right.
        name: What the world and the views call it. The default is its class's name in lower case.
        look: An emoji, a built-in name, an image file, a polygon's corners or a `Look`. The default
            is "arrow".
        color: A CSS colour. The default is the look's own.
        radius: How large it is drawn, and how far its routes keep from walls. The default is 10.
        max_speed: The top speed that forces can give it. The default is 10.
        max_force: The limit on the sum of one tick's forces. The default is 1.
        mass: What a force is divided by, to give the change of velocity. The default is 1.
        **fields: Any other keyword becomes a field of the sprite.

    >>> class Bee(Sprite):
    ...     max_speed = 4
    ...     nectar = 0
    >>> bee = Bee((50, 50), nectar=3)
    >>> bee.name, bee.position, bee.max_speed, bee.nectar
    ('bee', Vector(50, 50), 4, 3)
    """

    # Slots keep the bookkeeping out of vars(sprite), which holds just the sprite's fields.
    __slots__ = (
        *("_position", "_velocity", "_heading", "_turned", "_bumped"),
        *("_requests", "_route", "_corridor", "_last_step", "_world", "_brain"),
        *("_first_image", "__dict__", "__weakref__"),
    )

    name: str
    look: LookLike = "arrow"
    color: str | None = None
    radius: float = 10
    max_speed: float = 10
    max_force: float = 1
    mass: float = 1

    def __init__(
        self,
        position: Point = (0, 0),
        velocity: Point = (0, 0),
        *,
        name: str | None = None,
        look: LookLike | None = None,
        color: str | None = None,
        radius: float | None = None,
        max_speed: float | None = None,
        max_force: float | None = None,
        mass: float | None = None,
        **fields: object,
    ) -> None:
        self._world: World | None = None
        self._brain: Brain | None = None
        self._requests = NO_REQUESTS
        self._route: tuple[Vector, ...] = ()
        self._corridor: Kept = None, ()
        self._heading, self._turned, self._bumped = Vector(1.0, 0.0), False, False
        given = {"name": name, "look": look, "color": color, "radius": radius, "mass": mass}
        given |= {"max_speed": max_speed, "max_force": max_force}
        fields = _defaults(self) | {k: v for k, v in given.items() if v is not None} | fields
        # The name comes first, so that an error about any other field can give it.
        if "name" in fields:
            assign(self, "name", checked_name(fields.pop("name")))
        else:
            offer(self, "name", type(self).__name__.lower())
        for key, value in {"position": position, "velocity": velocity, **fields}.items():
            assign(self, key, value)
        file = fields.get("look")
        self._first_image = image_named(repr(self.name), file, {}) if names_a_file(file) else None
        velocity = finite_vector(self, "velocity", velocity)
        if any(velocity) and not self._turned:
            self._heading = velocity.normalized()
        self._last_step: LastStep = velocity, NO_REQUESTS, ()
        # A property may need fields that a subclass has yet to set, so it waits for the first step.
        if fields.keys() >= {"radius", "max_speed", "max_force", "mass"}:
            check_limits(self)

    @property
    def position(self) -> Vector:
        """Where the sprite's centre is."""
        return self._position

    @position.setter
    def position(self, value: Point) -> None:
        self._position = finite_vector(self, "position", value)
        if (world := world_of(self)) is not None:
            world._grids.clear()
            world._notes.clear()

    @property
    def velocity(self) -> Vector:
        """How fast it moved in the last step, per unit of time."""
        return self._velocity

    @velocity.setter
    def velocity(self, value: Point) -> None:
        self._velocity = finite_vector(self, "velocity", value)
        if self._world is not None:
            self._world._notes.clear()

    @property
    def heading(self) -> Vector:
        """The way it faces, as a vector of length 1. It follows the velocity unless it is set."""
        return self._heading

    @heading.setter
    def heading(self, value: Point) -> None:
        direction = finite_vector(self, "heading", value)
        if any(direction):
            self._heading, self._turned = direction.normalized(), True

    @property
    def bumped(self) -> bool:
        """Whether an obstacle or the world's edge got in the way of its last step."""
        return self._bumped

    @property
    def sensing_range(self) -> float:
        """The radius of the ring that the stage draws: the field `sight`, if there is one."""
        sight: float = getattr(self, "sight", 0)
        return 0 if callable(sight) else sight

    @property
    def world(self) -> World:
        """The world that it was added to."""
        if self._world is None:
            raise TreeError(f"{self!r} is not in a world yet. Call world.add(sprite, tree) first.")
        return self._world

    @property
    def brain(self) -> Brain | None:
        """What ticks its tree, if it has one."""
        return self._brain

    def push(self, force: Point, label: str | None = None) -> None:
        """Ask for a force on this tick. The forces are summed, and then limited to `max_force`.

        Args:
            force: The force, as a vector.
            label: What the stage writes beside its arrow.
        """
        self._ask("force", label, force)

    def move(self, velocity: Point, label: str | None = None, desired: Point | None = None) -> None:
        """Ask for exactly this velocity on this tick, whatever the forces.

        Args:
            velocity: The velocity, which `max_speed` does not limit. The last call on a tick wins.
            label: What the stage writes beside its arrow.
            desired: The velocity that it would like. Given this, the stage draws the steering
                triangle.
        """
        earlier, self._requests = self._requests, NO_REQUESTS
        for kind, name, force in each_request(earlier):
            if kind == "force":
                self._ask(kind, name, force)
        self._ask("velocity", label, velocity)
        if desired is not None:
            self._ask("desired", None, desired)

    def can_see(self, target: Point | Sprite | str) -> bool:
        """Say whether a target is within `sight` and `field_of_view`, with no wall in between.

        Those two are fields that you give the sprite. `sight` is a distance. `field_of_view` is the
        whole angle round its heading, in degrees, and without one it sees all round.

        Args:
            target: A point, a sprite, or a sprite's name. Of a sprite, only the centre counts.
        """
        return self.world._is_seen_by(self, target)

    def update(self) -> None:
        """A hook, called once per step: after the trees have ticked, and before anything moves."""

    def on_draw(self, pen: Pen) -> None:
        """A hook, called for each frame that is recorded, to draw more than the sprite's look.

        Args:
            pen: What to draw with. Anything else that the hook changes is put back afterwards.
        """

    def _ask(self, kind: str, label: str | None, vector: Point) -> None:
        checked, (labels, numbers) = finite_vector(self, kind, vector), self._requests
        self._requests = (*labels, (kind, str(label or kind))), (*numbers, checked.x, checked.y)

    def __repr__(self) -> str:
        return f"{type(self).__name__} {self.name!r}"

    if TYPE_CHECKING:  # Any keyword may have become a field.

        def __getattr__(self, key: str) -> Any: ...


# The rest of btlab reaches a sprite's bookkeeping through these functions. As methods they would
# take names away from the leaves and fields of users' subclasses.


def world_of(sprite: Sprite) -> World | None:
    """Return the world that a sprite was last added to."""
    try:
        return sprite._world
    except AttributeError:
        advice = f"{type(sprite).__name__}.__init__ must call super().__init__(...) first."
        if is_dataclass(sprite):
            advice += " @dataclass writes one that does not. Remove it: a sprite takes keywords."
        raise TreeError(advice) from None


def attach(sprite: Sprite, world: World, brain: Brain | None) -> None:
    sprite._world, sprite._brain = world, brain


motion_of: Callable[[Sprite], tuple[Vector, Vector, Vector, Requests]]
motion_of = attrgetter("_position", "_velocity", "_heading", "_requests")
"""A sprite's position, velocity and heading, and what has been asked of it so far in this step."""


def body_of(sprite: Sprite) -> tuple[float, ...]:
    """Return what a step leaves of a sprite's motion, as plain numbers for `set_body`."""
    return *sprite._position, *sprite._velocity, *sprite._heading, sprite._bumped


def set_body(sprite: Sprite, body: tuple[float, ...]) -> None:
    """Give a sprite exactly the motion of its twin in another copy of the world."""
    sprite.position, sprite._velocity = _new(Vector, body[:2]), _new(Vector, body[2:4])
    sprite._heading, sprite._bumped = _new(Vector, body[4:6]), bool(body[6])


def each_request(requests: Requests) -> Iterator[Request]:
    labels, numbers = requests
    for index, (kind, label) in enumerate(labels):
        yield Request(kind, label, Vector(numbers[2 * index], numbers[2 * index + 1]))


def push_all(sprite: Sprite, labels: Labels, numbers: tuple[float, ...]) -> None:
    """Ask for several forces at once, whose numbers are known to be finite."""
    earlier = sprite._requests
    sprite._requests = earlier[0] + labels, earlier[1] + numbers


def first_image_of(sprite: Sprite) -> Image | None:
    """Return the picture that a sprite was made with, so that its copies do not need the file."""
    return sprite._first_image


def last_step_of(sprite: Sprite) -> LastStep:
    return sprite._last_step


def checked_name(name: object) -> str:
    if not isinstance(name, str):
        raise TreeError(f"A sprite has name={name!r}. Use a string.")
    return name


def check_limits(sprite: Sprite) -> None:
    radius, speed, force, mass = sprite.radius, sprite.max_speed, sprite.max_force, sprite.mass
    try:
        if 0 <= radius < inf and 0 <= speed < inf and 0 <= force < inf and 0 < mass < inf:
            return
    except TypeError:
        pass
    positive(repr(sprite), "mass", sprite.mass)
    for key in ("radius", "max_speed", "max_force"):
        finite(repr(sprite), key, getattr(sprite, key))


def _defaults(sprite: Sprite) -> dict[str, object]:
    """Return the plain class attributes of a sprite's class, which become its fields."""
    cls = type(sprite)
    values = {
        key: value
        for base in reversed(cls.__mro__)
        for key, value in vars(base).items()
        # An empty slot takes the default that it hides.
        if not isinstance(value, MemberDescriptorType) or hasattr(sprite, key)
    }
    for key in ("position", "velocity", "heading"):
        if not isinstance(values[key], property):
            raise TreeError(
                f"{cls.__name__} sets {key} on the class. Set it on each sprite: "
                f"{cls.__name__}({key}=(50, 50))."
            )
    return {
        key: copy(value) if isinstance(value, list | dict | set) else value
        for key, value in values.items()
        if not (key.startswith("_") or is_code(value))
    }
