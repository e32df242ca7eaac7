"""A sentry walks a loop, chases intruders away, and rejoins the loop."""

from collections.abc import Generator, Iterable
from copy import deepcopy

from btlab.motion import MoveTo, Pen, Point, Sprite, World
from btlab.motion.fields import looking_like, set_waypoints
from btlab.trees import FAILURE, RUNNING, SUCCESS, Node, Status, TreeError, Trees, whole
from btlab.trees.composites import Selector, Sequence
from btlab.trees.decorators import Repeat
from btlab.trees.dynamic import LazySequence, Spawn
from btlab.trees.leaves import Action, Condition, Set, Wait
from btlab.worlds import drawings

WAYPOINTS: list[Point] = [(140, 110), (460, 110), (460, 290), (140, 290)]
HIDEOUTS = [(575, 25), (25, 375), (575, 375), (25, 25)]
VISITS_KEPT = 12


class Intruder(Sprite):
    look = "intruder"
    radius = 13
    max_speed = 2
    hit = False
    hideout = HIDEOUTS[0]

    def is_hit(self) -> bool:
        return self.hit

    def take_hit(self) -> None:
        self.hit, self.hideout = True, self.world.random.choice(HIDEOUTS)

    def update(self) -> None:
        self.color = "#9aa5b1" if self.hit else None


class Sentry(Sprite):
    """The main sprite of the `Patrol`. Its methods are ready to be leaves."""

    world: "Patrol"
    look = "sentry"
    radius = 14
    max_speed = 4
    sight = 110.0
    """How near an intruder must come to be seen."""
    reach = 50.0
    """How near `chase` brings it to an intruder."""
    waypoints = WAYPOINTS
    """The points of its loop."""
    visited: list[int] = []  # noqa: RUF012 - Each sprite gets a copy.
    """The numbers of the last 12 waypoints that it has stood on."""
    target: str | None = None
    """The name of the intruder that it is after, if any."""
    hits = 0
    """How many intruders it has hit."""

    @property
    def sensing_range(self) -> float:
        """Its `sight`. It senses by distance alone, so nothing hides anything from it."""
        return self.sight

    def intruders(self) -> list[Intruder]:
        """Return the intruders in sight that have not been hit, nearest first."""
        near = self.world.neighbours(self, self.sight)
        return [other for other in near if isinstance(other, Intruder) and not other.hit]

    def closest(self) -> int:
        """Return the number of the closest waypoint, or of the first if some are equally close."""
        distances = [self.position.distance_to(point) for point in self.waypoints]
        return distances.index(min(distances))

    def sees_intruder(self) -> bool:
        """Is there an intruder in sight that has not been hit?"""
        return bool(self.intruders())

    def chase(self) -> Status:
        """Get within reach of the intruder named by `target`, or else of the nearest."""
        if (quarry := self._quarry()) is None:
            return FAILURE
        offset = quarry.position - self.position
        if offset.length <= self.reach:
            return SUCCESS
        self.move(offset.limited(self.max_speed), "chase")
        return RUNNING

    def shoot(self) -> Generator[None, None, Status]:
        """Fire for six ticks. An intruder that is hit turns grey and runs for cover."""
        with looking_like(self, "firing sentry"):
            for _ in range(6):
                if (quarry := self._quarry()) is None:
                    return FAILURE
                self.heading = quarry.position - self.position
                yield
        if quarry is None or quarry.hit:  # Another sentry may have been quicker.
            return FAILURE
        quarry.take_hit()
        self.target, self.hits = None, self.hits + 1
        return SUCCESS

    def _quarry(self) -> Intruder | None:
        seen = {intruder.name: intruder for intruder in self.intruders()}
        if self.target not in seen:
            self.target = next(iter(seen), None)
        return None if self.target is None else seen[self.target]

    def update(self) -> None:
        for number, point in enumerate(self.waypoints):
            if self.position.distance_to(point) < 1e-6 and self.visited[-1:] != [number]:
                self.visited = [*self.visited, number][-VISITS_KEPT:]

    def on_draw(self, pen: Pen) -> None:
        """Draw its waypoints."""
        drawings.waypoints(pen, self)


def post(number: int) -> Node:
    # The point is looked up on each tick, so that the sentry follows a waypoint that is dragged.
    def waypoint(sentry: Sentry) -> Point:
        return sentry.waypoints[number]

    return MoveTo(waypoint, name=f"post {number}")


def all_posts(sentry: Sentry) -> list[Node]:
    return [post(number) for number in range(len(sentry.waypoints))]


def closest_post(sentry: Sentry) -> Node:
    return post(sentry.closest())


def posts_left(sentry: Sentry) -> list[Node]:
    return all_posts(sentry)[sentry.closest() :]


ATTACK = Sequence(
    Condition(Sentry.sees_intruder),
    Action(Sentry.chase),
    Action(Sentry.shoot),
    memory=True,
    name="attack",
)
LOOP = Repeat(LazySequence(all_posts, name="loop"))
VERSIONS = [
    Selector(ATTACK, LOOP),
    Selector(ATTACK, Sequence(Spawn(closest_post, name="rejoin"), LOOP, memory=True)),
    Selector(ATTACK, Sequence(LazySequence(posts_left, name="rejoin"), LOOP, memory=True)),
]
SNEAK = Selector(
    Sequence(
        Condition(Intruder.is_hit),
        MoveTo(lambda intruder: intruder.hideout, speed=5, name="run"),
        Set("hit", False),
    ),
    Sequence(
        Wait((10, 100), name="lurk"),
        MoveTo("flag", name="sneak"),
        Wait(name="gloat"),
        memory=True,
    ),
)


class Patrol(World):
    """A flag, the intruders who are after it, and the sentries who guard it.

    Args:
        tree: The tree of every sentry. The default attacks intruders, and otherwise walks a loop.
        seed: Fixes when the intruders come, and where they hide.
        version: Which default tree to use. After a chase, version 1 starts its loop again,
            version 2 visits the closest waypoint first, and version 3 carries on from there.
        start: Where the first sentry starts. The default is its first waypoint.
        waypoints: The points of the loop. The default is the sentry's own `waypoints`.
        sentries: How many sentries there are.
        intruders: How many intruders there are.
        sentry: The first sentry, which may be of your own subclass. The others are copies of it.
    """

    ground = "grass"

    def __init__(
        self,
        tree: Trees | None = None,
        *,
        seed: int = 0,
        version: int = 3,
        start: Point | None = None,
        waypoints: Iterable[Point] | None = None,
        sentries: int = 1,
        intruders: int = 1,
        sentry: Sentry | None = None,
    ) -> None:
        super().__init__(seed=seed)
        usual = VERSIONS[whole("Patrol", "version", version, 1, len(VERSIONS)) - 1]
        self.sentry = sentry = sentry or Sentry()
        """The main sprite, which is the first of the list `sentries`."""
        route = set_waypoints(self, sentry, waypoints)
        if not route:
            raise TreeError("Patrol has no waypoints. Give it at least one: waypoints=[(50, 50)].")
        if start is not None or not any(sentry.position):
            sentry.position = route[0] if start is None else start
        self.sentries = [sentry]
        for number in range(1, whole("Patrol", "sentries", sentries, 1)):
            self.sentries.append(deepcopy(sentry))
            self.sentries[-1].position = route[number * len(route) // sentries]
        for each in self.sentries:
            self.add(each, usual if tree is None else tree)
        self.intruders = [
            self.add(Intruder(HIDEOUTS[number % len(HIDEOUTS)]), SNEAK)
            for number in range(whole("Patrol", "intruders", intruders))
        ]
        self.flag = self.add(Sprite((300, 200), name="flag", look="flag", radius=16))

    def on_draw(self, pen: Pen) -> None:
        """Draw the grass, unless a subclass names another `ground`."""
        drawings.ground(pen, self, drawings.grass)
