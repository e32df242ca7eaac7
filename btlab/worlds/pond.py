"""A duck paddles, eats bread and keeps away from a fox."""

from collections.abc import Callable, Iterator

from btlab.motion import Navigate, Pen, Sprite, Vector, World, steering
from btlab.motion.fields import looking_like
from btlab.motion.obstacles import is_near
from btlab.trees import FAILURE, RUNNING, SUCCESS, Brain, Status, TreeError, Trees
from btlab.trees.composites import Selector, Sequence
from btlab.trees.leaves import Action, Condition, Set, Wait
from btlab.trees.machine import StateMachine, state_name
from btlab.trees.taps import trees_of
from btlab.worlds import drawings

MIDDLE = Vector(290, 210)
DEN = Vector(545, 45)
NEST = Vector(70, 190)
ISLANDS = [
    [(150, 120), (185, 100), (222, 112), (228, 144), (196, 164), (158, 152)],
    [(362, 268), (398, 246), (440, 256), (448, 288), (412, 308), (372, 298)],
]


class Duck(Sprite):
    """The main sprite of the `Pond`. Its methods are ready to be leaves."""

    look = "duck"
    radius = 18
    max_speed = 6
    max_force = 0.8
    sight = 110.0
    """How near the fox must come to be seen."""
    hunger = 0.0
    """It grows by 0.5 a tick, up to 100. Eating sets it to 0."""
    meals = 0
    """How many times it has eaten."""
    wary = False
    """Whether it saw the fox on the last tick."""
    _outing: Vector | None = None

    @property
    def sensing_range(self) -> float:
        """How far it sees now: `sight`, or 1.4 times as far while it is `wary`."""
        # A startled duck looks further. With one range it would dither at the edge of it.
        return self.sight * 1.4 if self.wary else self.sight

    def sees_fox(self) -> bool:
        """Is the fox within its `sensing_range`?"""
        return self.position.distance_to(self.world["fox"].position) < self.sensing_range

    def is_hungry(self) -> bool:
        """Has its hunger passed 50?"""
        return self.hunger > 50

    def flee(self) -> Status:
        """Swim away from the fox, for as long as it is asked to."""
        force = steering.flee(self, self.world["fox"].position)
        self.push(force, "flee")
        self._swerve(self.velocity + force)
        return RUNNING

    def eat(self) -> Status:
        """Swim round the islands to the bread and eat it, or fail if it is out of reach."""
        bread = self.world["bread"]
        if self.position.distance_to(bread.position) < self.radius + bread.radius:
            self.hunger, self.meals = 0.0, self.meals + 1
            bread.position = open_water(self.world, bread.position)
            return SUCCESS
        return RUNNING if head_for(self, bread.position) else FAILURE

    def paddle(self) -> Status:
        """Wander from place to place at half speed, for as long as it is asked to."""
        if self._outing is None or self.position.distance_to(self._outing) < 60:
            self._outing = open_water(self.world, self.position)
        whim = (steering.wander(self, 50, 40, 40) + self.velocity) / 2
        self.push(whim - self.velocity, "wander")
        # Wandering alone would go round in little circles.
        speed = self.max_speed / 2
        wish = (whim + (self._outing - self.position).with_length(speed)).with_length(speed)
        self.push(wish - whim, "roam")
        self._swerve(wish)
        return RUNNING

    def sleep(self) -> Iterator[None]:
        """Keep its eyes shut until it is halted."""
        with looking_like(self, "sleeping duck"):
            while True:
                yield

    def panic(self) -> Iterator[None]:
        """Flee with a startled look until it is halted, whether or not it sees the fox."""
        with looking_like(self, "startled duck"):
            while True:
                self.flee()
                yield

    def _swerve(self, wish: Vector) -> None:
        """Turn the velocity that it wishes for just enough to miss the islands and the shore."""
        if self._is_open(wish):
            return
        ways = [wish.rotated(degrees=turn) for turn in range(-180, 180, 15)]
        # Favouring its heading makes it choose one side of an island, and keep to it.
        ways.sort(key=lambda way: abs(way.angle_to(wish)) + 0.6 * abs(way.angle_to(self.heading)))
        way = next(filter(self._is_open, ways), (MIDDLE - self.position).with_length(wish.length))
        self.push(way - wish, "swerve")

    def _is_open(self, way: Vector) -> bool:
        ahead = (self.position + way.with_length(distance) for distance in (25, 55))
        return all(afloat(self.world, spot) for spot in ahead)

    def update(self) -> None:
        self.hunger = min(100.0, self.hunger + 0.5)
        self.wary = self.sees_fox()


class Fox(Sprite):
    look = "fox"
    radius = 20
    max_speed = 3

    def stalk(self) -> Iterator[None]:
        for _ in range(110):
            self.push(steering.pursue(self, self.world["duck"]), "pursue")
            self.push(steering.avoid_obstacles(self) * 2, "island")
            yield

    def go_home(self) -> Status:
        if self.position.distance_to(DEN) < 5:
            return SUCCESS
        return RUNNING if head_for(self, DEN) else FAILURE


def head_for(sprite: Sprite, place: Vector) -> bool:
    """Steer along the route to a place, and say whether there is one."""
    route = sprite.world.route(sprite, place)
    if route is None:
        return False
    if len(route) > 2:
        sprite.push(steering.follow_path(sprite, route), "route")
    else:
        sprite.push(steering.arrive(sprite, place, 10 * sprite.max_speed), "arrive")
    return True


def afloat(world: World, spot: Vector) -> bool:
    """Say whether a duck at this spot would be clear of the shore and the islands."""
    x, y = spot - MIDDLE
    on_the_pond = abs(x / 260) ** 3 + abs(y / 165) ** 3 < 1 and spot.distance_to(DEN) > 100
    return on_the_pond and not any(is_near(island, spot, 20) for island in world.obstacles)


def open_water(world: World, last: Vector) -> Vector:
    """Return a random spot on the water, well away from the last one and from the den."""
    for _ in range(100):
        spot = MIDDLE + (world.random.uniform(-200, 200), world.random.uniform(-110, 120))
        if afloat(world, spot) and spot.distance_to(last) > 140 and spot.distance_to(DEN) > 180:
            return spot
    return MIDDLE


SWIM = Selector(
    Sequence(Condition(Duck.sees_fox), Action(Duck.flee), name="escape"),
    Sequence(Condition(Duck.is_hungry), Action(Duck.eat), name="feed"),
    Action(Duck.paddle),
)
SLEEP = Sequence(Navigate("nest", speed=3), Action(Duck.sleep), memory=True)
TREES = {"swim": SWIM, "sleep": SLEEP, "panic": Action(Duck.panic)}

HUNT = Sequence(Wait((250, 350), name="nap"), Action(Fox.stalk), Action(Fox.go_home), memory=True)


Decide = Callable[[Duck], str | None] | StateMachine


class Decider:
    """A layer above the duck's trees, which sets its fields and picks its tree.

    It keeps its choice in the duck's field `mode`, or in the field that a machine is stored in.
    """

    def __init__(self, decide: Decide, duck: Duck, seed: int) -> None:
        self.field = field = getattr(decide, "stored_in", None) or "mode"
        self.layer: StateMachine | Set
        if isinstance(decide, StateMachine):
            states, transitions = decide.states, decide.transitions
            self.layer = StateMachine(states, *transitions, stored_in=field, name=decide.name)
        elif callable(decide):
            self.layer = Set(field, decide, name="decide")
        else:
            raise TreeError(
                f"decide was given a {type(decide).__name__}. Pass a StateMachine, or a function "
                'of the sprite that returns the name of a tree: lambda duck: "sleep".'
            )
        vars(duck).setdefault(field, None)
        self.brain = Brain(self.layer, duck, seed=seed)

    def tick(self, dt: float) -> None:
        self.brain.tick(dt=dt)
        choice, brain = getattr(self.brain.agent, self.field), self.brain.agent.brain
        if choice is None or brain.tree is None:
            return
        # A machine's other states only set fields, but a function's wrong name is a mistake.
        if isinstance(self.layer, Set) or state_name(choice) in trees_of(brain):
            brain.switch(state_name(choice))


class Pond(World):
    """A pond with two islands, a duck, some bread, and a fox that now and then goes hunting.

    The duck's own trees are "swim", which it begins with, "sleep" and "panic".

    Args:
        tree: The duck's tree, or a dict of named trees, in place of its own three.
        seed: Fixes where the bread appears, how the duck wanders and when the fox hunts.
        duck: The duck, which may be of your own subclass.
        decide: Runs before each tick, and may set the duck's fields and pick its tree. A function
            of the duck returns the tree's name. A StateMachine picks the tree that has the name
            of its current state.
        fox_hunts: Whether the fox leaves its den by itself.

    >>> pond = Pond(decide=lambda duck: "sleep", fox_hunts=False)
    >>> for _ in range(60):
    ...     pond.step()
    >>> pond.duck.look
    'sleeping duck'
    """

    ground = "water"
    pace = 15

    def __init__(
        self,
        tree: Trees | None = None,
        *,
        seed: int = 0,
        duck: Duck | None = None,
        decide: Decide | None = None,
        fox_hunts: bool = True,
    ) -> None:
        super().__init__(seed=seed, obstacles=ISLANDS)
        trees = TREES if tree is None else tree
        self.duck = duck = self.add(Duck() if duck is None else duck, trees)
        if not any(duck.position):
            duck.position = 200, 250
            duck.velocity = duck.velocity if any(duck.velocity) else (1, 0)
        """The main sprite. The others are `nest`, `bread` and `fox`."""
        self.nest = self.add(Sprite(NEST, name="nest", look="nest", radius=24))
        self.bread = self.add(Sprite((330, 130), name="bread", look="bread"))
        self.fox = self.add(Fox(DEN, heading=(-1, 0)), HUNT if fox_hunts else None)
        self._decider = None if decide is None else Decider(decide, self.duck, seed)
        self.decider = self._decider.brain if self._decider else None
        """The brain that runs `decide`. A recording has its ticks: `rec.of("decider")`."""

    def update(self) -> None:
        if self._decider is not None:
            self._decider.tick(self.dt)

    def on_draw(self, pen: Pen) -> None:
        """Draw the water, unless a subclass names another `ground`."""
        drawings.ground(pen, self, drawings.water)
