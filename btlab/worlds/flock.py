"""A crowd of boids shares one tree, and a hawk scatters it."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from math import dist
from typing import Literal

from btlab.motion import Pen, Point, Sprite, Vector, World, steering
from btlab.motion.fields import offer
from btlab.trees import RUNNING, SUCCESS, Status, Trees, whole
from btlab.trees.composites import Selector, Sequence
from btlab.trees.leaves import Action, Condition
from btlab.worlds import drawings
from btlab.worlds.flock_shortcut import Usual, rules_of, sums_for

MATES = 7
"""How many neighbours a boid heeds, so that a dense flock costs little more than a loose one."""
ROOM = 3
"""A mate is too close within this many of a boid's radii."""


class Boid(Sprite):
    """A bird in a `Flock`. Its methods are ready to be leaves.

    The weights of its three rules are the world's fields `separation`, `alignment` and `cohesion`,
    so that one slider changes every boid.
    """

    world: Flock
    radius = 6
    max_speed = 4
    max_force = 0.4
    sight = 40.0
    """How far it sees its mates and the hawk."""
    _mates: list[Boid] | None = None

    @property
    def sensing_range(self) -> float:
        """Its `sight`. It senses by distance alone, so nothing hides anything from it."""
        return self.sight

    def mates(self) -> list[Boid]:
        """Return the nearest boids in sight. It looks once a tick, however many leaves ask."""
        if self._mates is None and (sums := sums_for(self.world, USUAL)):
            self._mates = sums.mates(self)
        if self._mates is None:
            near = self.world.neighbours(self, self.sight)[: MATES + 1]
            self._mates = [other for other in near if isinstance(other, Boid)][:MATES]
        return self._mates

    def sees_hawk(self) -> bool:
        """Has the hawk come within its `sight`?"""
        return self._hawk_within(self.sight)

    def flee(self) -> Status:
        """Fly away from the hawk, and succeed once it is twice `sight` away."""
        self.separate()
        # With one range for both, it would dither at the edge of it.
        if self.world.hawk is None or not self._hawk_within(2 * self.sight):
            return SUCCESS
        self.push(steering.flee(self, self.world.hawk.position), "flee")
        return RUNNING

    def flock(self) -> Status:
        """Separate, align and cohere, for as long as it is asked to."""
        # In a large flock, NumPy works out the same three forces for every boid at once.
        sums = sums_for(self.world, USUAL)
        if sums and self._mates is None and sums.push(self):
            return RUNNING
        self.separate()
        self.align()
        return self.cohere()

    def separate(self) -> Status:
        """Steer away from the mates that are too close."""
        here, room = self.position, ROOM * self.radius
        close = [mate for mate in self.mates() if dist(here, mate.position) < room]
        self.push(steering.separate(self, close) * self.world.separation, "separate")
        return RUNNING

    def align(self) -> Status:
        """Steer the way that its mates are going."""
        self.push(steering.align(self, self.mates()) * self.world.alignment, "align")
        return RUNNING

    def cohere(self) -> Status:
        """Steer towards the middle of its mates."""
        self.push(steering.cohere(self, self.mates()) * self.world.cohesion, "cohere")
        return RUNNING

    def _hawk_within(self, distance: float) -> bool:
        hawk = self.world.hawk
        return hawk is not None and dist(self.position, hawk.position) < distance + hawk.radius

    def update(self) -> None:
        self._mates = None


USUAL = Usual(Boid, rules_of(Boid), MATES, ROOM)


class Hawk(Sprite):
    world: Flock
    look = "hawk"
    radius = 15
    max_speed = 4.5
    max_force = 0.25

    def soar(self) -> Iterator[None]:
        for _ in range(150):
            leisurely = (steering.wander(self) + self.velocity) / 3
            self.push(leisurely - self.velocity, "wander")
            yield

    def swoop(self) -> Iterator[None]:
        """Go for one boid, and give up on getting close or tired."""
        boid = self.world.random.choice(self.world.boids)
        tired = self.world.ticks + 60
        while True:
            self.push(steering.pursue(self, boid), "pursue")
            is_close = self.position.distance_to(boid.position) < 2 * self.radius
            if is_close or self.world.ticks == tired:
                return
            yield


FLY = Selector(
    Sequence(Condition(Boid.sees_hawk), Action(Boid.flee), memory=True, name="escape"),
    Action(Boid.flock),
)
HUNT = Sequence(Action(Hawk.soar), Action(Hawk.swoop), memory=True)


class Flock(World):
    """A sky with a crowd of boids that share one tree, and a hawk that swoops on them.

    Args:
        tree: The tree of every boid. The default flees the hawk, and otherwise flocks.
        seed: Fixes where the boids start, and what the hawk does.
        count: How many boids there are.
        size: The sky's width and height. The default is the class's `size`, or else (600, 400).
        edges: "wrap", "stop" or "open", as for any `World`.
        hawk: Whether there is a hawk.
        boid: The first boid, which may be of your own subclass. The others are copies of it.
    """

    ground = "sky"

    def __init__(
        self,
        tree: Trees | None = None,
        *,
        seed: int = 0,
        count: int = 100,
        size: Point | None = None,
        edges: Literal["stop", "wrap", "open"] = "wrap",
        hawk: bool = True,
        boid: Boid | None = None,
    ) -> None:
        super().__init__(size, seed=seed, edges=edges)
        self.separation, self.alignment, self.cohesion = 0.12, 0.15, 0.03
        self.boid = boid or Boid()
        """The main sprite, which is the first of the list `boids`."""
        self.boids = [self.boid]
        self.boids += [deepcopy(self.boid) for _ in range(whole("Flock", "count", count, 1) - 1)]
        for each in self.boids:
            self.add(each, FLY if tree is None else tree)
            each.position = [self.random.uniform(0, side) for side in self.size]
            each.velocity = Vector.polar(each.max_speed, degrees=self.random.uniform(0, 360))
            each.heading = each.velocity
        # The one whose tree is shown stands out.
        offer(self.boid, "color", self.boid.color or "#e8772e")
        self.hawk = self.add(Hawk(Vector(*self.size) / 10, (1, 1)), HUNT) if hawk else None

    def order(self) -> float:
        """Return how well the boids agree: near 0 if they fly every way, and 1 if all one way."""
        return sum((boid.heading for boid in self.boids), Vector(0, 0)).length / len(self.boids)

    def on_draw(self, pen: Pen) -> None:
        """Draw the sky, unless a subclass names another `ground`."""
        drawings.ground(pen, self, drawings.sky)
