"""A tank drives along its waypoints, shoots a hole in a building, and goes in."""

from collections.abc import Iterable

from btlab.motion import Pen, Sprite, World, steering
from btlab.motion.fields import set_waypoints
from btlab.motion.moves import turn_towards
from btlab.motion.obstacles import allowed_step
from btlab.motion.vector import Point, Vector, nearest_on_segment
from btlab.trees import FAILURE, RUNNING, SUCCESS, Node, Status, Trees, finite, whole
from btlab.trees.composites import Root, Selector, Sequence
from btlab.trees.leaves import Action, Condition
from btlab.trees.machine import StateMachine, Transition
from btlab.worlds import drawings

START = (60, 90)
WAYPOINTS: list[Point] = [(250, 70), (130, 230), (300, 310)]
ROCK = [(400, 340), (418, 312), (452, 308), (474, 334), (462, 366), (420, 370)]


class Building(Sprite):
    look = "building"
    radius = 48
    accessible = False

    def update(self) -> None:
        self.look = "breached building" if self.accessible else "building"


class Tank(Sprite):
    """The main sprite of the `Siege`. Its methods are ready to be leaves.

    It keeps its progress in its own fields, so a tree without memory can drive it.
    """

    world: "Siege"
    look = "tank"
    radius = 17
    max_speed = 10
    turn_rate = 0.5
    """The share of the steering that it applies on each tick."""
    aim_rate = 12
    """How many degrees `aim` turns it on each tick."""
    arrival = 20
    """How near it must come to a waypoint, in both x and y."""
    waypoints = WAYPOINTS
    """The points of its course."""
    next_waypoint = 0
    """The number of the waypoint that it is driving to, from 0."""
    seek_state = "PRE_FLIGHT"
    """The current state of the default tree's state machine."""
    shot_ticks = 6
    """How many ticks a shot takes."""
    misses = 0
    """How many shots miss before one hits."""
    shots = 0
    """How many shots it has fired."""
    flight = 0
    """How many ticks the shell has been in the air."""
    inside = False
    """Whether it is in the building."""

    def is_blocked(self) -> bool:
        """Say whether there is no waypoint to go to, or something in the way of it."""
        return not self.waypoints or self._obstructed(self._waypoint())

    def is_clear(self) -> bool:
        """Say whether there is a waypoint to go to, and nothing in the way of it."""
        return not self.is_blocked()

    def is_displaced(self) -> bool:
        """Say whether it is neither at the last waypoint nor on its way in from there."""
        if not self.waypoints:
            return True
        post = Vector(*self.waypoints[-1])
        end = self.world.building.position if self.is_accessible() else post
        nearest = nearest_on_segment(self.position, post, end)
        return self.position.distance_to(nearest) > 1.5 * self.arrival  # A box's corner is at 1.41.

    def is_accessible(self) -> bool:
        """Say whether the building's wall has been opened."""
        return self.world.building.accessible

    def is_inside(self) -> bool:
        """Say whether it is in the building."""
        return self.is_accessible() and self.position.distance_to(self.world.building.position) < 1

    def set_course(self) -> Status:
        """Steer for one tick towards the next waypoint."""
        if self.waypoints:
            target, speed = self._waypoint(), self.max_speed
            course = steering.set_course(
                self.position, self.velocity, target, speed, self.turn_rate
            )
            self.move(course, desired=(target - self.position).with_length(speed))
        return SUCCESS

    def drive(self) -> Status:
        """Drive from waypoint to waypoint, and succeed at the last.

        It has reached a waypoint when it is less than `arrival` from it in both x and y.
        """
        dx, dy = self._waypoint() - self.position
        in_box = abs(dx) < self.arrival and abs(dy) < self.arrival
        if in_box and self.next_waypoint >= len(self.waypoints) - 1:
            return SUCCESS
        self.set_course()
        if in_box:
            self.next_waypoint += 1
        return RUNNING

    def aim(self) -> Status:
        """Turn by `aim_rate` degrees a tick, and succeed once it faces the building."""
        return turn_towards(self, self.world.building.position, self.aim_rate)

    def fire(self) -> Status:
        """Guide a shell for `shot_ticks` ticks; then open the wall, or fail if it missed."""
        world = self.world
        if self.is_accessible():
            return FAILURE
        if "shell" not in world:
            world.add(Sprite(self.position + self.heading * 28, name="shell", look="shell"))
            self.shots += 1
        hits = self.shots > self.misses
        self.flight += 1
        if (left := self.shot_ticks - self.flight) > 0:
            offset = world.building.position - world["shell"].position
            world["shell"].move(offset.rotated(degrees=0 if hits else 30) / left)
            return RUNNING
        self.cease_fire()
        world.building.accessible = hits
        return SUCCESS if hits else FAILURE

    def cease_fire(self) -> None:
        """Give up the shell that is in the air, if there is one."""
        self.flight = 0
        if "shell" in self.world:
            self.world.remove(self.world["shell"])

    def enter(self) -> Status:
        """Drive straight into the building. Fail if its wall is whole or the way is blocked."""
        building = self.world.building
        if self.is_inside():
            return SUCCESS
        if not self.is_accessible() or self._obstructed(building.position):
            return FAILURE
        self.move((building.position - self.position).limited(self.max_speed))
        return RUNNING

    def _waypoint(self) -> Vector:
        if not self.waypoints:
            return self.position
        return Vector(*self.waypoints[min(self.next_waypoint, len(self.waypoints) - 1)])

    def _obstructed(self, target: Vector) -> bool:
        ahead = (target - self.position).limited(self.radius + self.max_speed)
        (x, y), (width, height) = self.position + ahead, self.world.size
        off_the_map = not (-1 < x < width + 1 and -1 < y < height + 1)
        return off_the_map or allowed_step(self.position, ahead, self.world.obstacles) != ahead

    def update(self) -> None:
        self.inside = self.is_inside()

    def on_draw(self, pen: Pen) -> None:
        """Draw its waypoints."""
        drawings.waypoints(pen, self)


def fire_until_open(tank: Tank) -> Status:
    """A hit opens the wall, but the job is not done until the tank is inside."""
    status = tank.fire()
    if status is not SUCCESS:
        return status
    tank.world.building.accessible = True
    return RUNNING


def fire_and_hope(tank: Tank) -> Status:
    """The obvious version, which takes the wall to be open whatever became of the shot."""
    status = tank.fire()
    tank.world.building.accessible = True
    return status


def clear_building(seek: Node, fire: Node) -> Node:
    go_in = Sequence(Condition(Tank.is_accessible), Action(Tank.enter), name="go in")
    breach = Sequence(Action(Tank.aim), fire, name="breach")
    return Root(Sequence(seek, Selector(go_in, breach)), name="clear building")


STATES: dict[str, Node | Status] = {
    "PRE_FLIGHT": Action(Tank.set_course),
    "IN_FLIGHT": Action(Tank.drive),
    "ARRIVED": SUCCESS,
}
ONWARDS = [
    Transition("PRE_FLIGHT", "IN_FLIGHT", on=SUCCESS),
    Transition("IN_FLIGHT", "ARRIVED", on=SUCCESS),
]
NAIVE = clear_building(
    StateMachine(STATES, *ONWARDS, stored_in="seek_state", name="seek"),
    Action(fire_and_hope, name="fire"),
)
CAREFUL = clear_building(
    StateMachine(
        {**STATES, "BLOCKED": FAILURE},
        *ONWARDS,
        Transition("PRE_FLIGHT", "BLOCKED", when=Tank.is_blocked),
        Transition("IN_FLIGHT", "BLOCKED", when=Tank.is_blocked),
        Transition("BLOCKED", "PRE_FLIGHT", when=Tank.is_clear),
        Transition("ARRIVED", "PRE_FLIGHT", when=Tank.is_displaced),
        stored_in="seek_state",
        name="seek",
    ),
    Action(fire_until_open, on_halt=Tank.cease_fire, name="fire"),
)


class Siege(World):
    """A tank, its waypoints, a rock and a building.

    Args:
        tree: The tank's tree. The default drives to the last waypoint, opens the wall and goes in.
        seed: Fixes the random numbers, which the default tree does not use.
        naive: Whether the default tree is the obvious one, with its faults.
        start: Where the tank starts. The default is its own position, or else (60, 90).
        waypoints: The points of its course. The default is the tank's own `waypoints`.
        turn_rate: The share of the steering that it applies on each tick. A Tank's own is 0.5.
        shot_ticks: How many ticks a shot takes. A Tank's own is 6.
        misses: How many shots go wide before one hits. A Tank's own is 0.
        obstacles: A list of polygons. The default is one rock.
        tank: The tank, which may be of your own subclass.
    """

    ground = "sand"
    pace = 8

    def __init__(
        self,
        tree: Trees | None = None,
        *,
        seed: int = 0,
        naive: bool = False,
        start: Point | None = None,
        waypoints: Iterable[Point] | None = None,
        turn_rate: float | None = None,
        shot_ticks: int | None = None,
        misses: int | None = None,
        obstacles: Iterable[Iterable[Point]] = (ROCK,),
        tank: Tank | None = None,
    ) -> None:
        super().__init__(seed=seed, obstacles=obstacles)
        usual = NAIVE if naive else CAREFUL
        self.tank = tank = self.add(tank or Tank(), usual if tree is None else tree)
        """The main sprite."""
        self.building = self.add(Building((500, 130)))
        """The target. Its field `accessible` says whether its wall is open."""
        if start is not None or not any(tank.position):
            tank.position = START if start is None else start
        set_waypoints(self, tank, waypoints)
        if turn_rate is not None:
            tank.turn_rate = finite("Siege", "turn_rate", turn_rate)
        if shot_ticks is not None:
            tank.shot_ticks = whole("Siege", "shot_ticks", shot_ticks, 1)
        if misses is not None:
            tank.misses = whole("Siege", "misses", misses)

    def on_draw(self, pen: Pen) -> None:
        """Draw the sand, unless a subclass names another `ground`."""
        drawings.ground(pen, self, drawings.sand)
