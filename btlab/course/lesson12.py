"""The prediction and exercises of lesson 12, on designing backwards from the goal."""

from collections.abc import Callable
from random import Random

from btlab import Action, Condition, Invert, Node, Recording, Selector, Sequence, Sprite, record
from btlab.course.checks.exercises import exercise, expect, expect_never
from btlab.trees import FAILURE, RUNNING, SUCCESS, Status
from btlab.worlds.siege import Siege, Tank
from btlab.worlds.warehouse import REACH, Robot, Warehouse

Disturbance = Callable[[Warehouse], None]

DISTURBANCES = 50
GAP = 8
STEPS = [Robot.fetch_key, Robot.open_door, Robot.go_to_goal]
LEAVES = [Robot.has_key, Robot.door_is_open, Robot.at_goal, *STEPS]


def trips_for_the_key(rec: Recording) -> dict[str, bool]:
    """Say after which of the thefts, on ticks 60 and 190, the robot goes back for the key."""
    first, second = (
        any(frame.state_of("fetch_key") == "running" for frame in frames)
        for frames in (rec[61:191], rec[191:])
    )
    return {
        "After neither": not first and not second,
        "After the first": first and not second,
        "After the second": second and not first,
        "After both": first and second,
    }


class Runner(Robot):
    """A quick robot, which notes what the checks ask about."""

    max_speed = 12
    charge_rate = 10.0
    arrived = False
    needless = False
    half_charged = False

    def fetch_key(self) -> Status:
        status = super().fetch_key()
        self.needless = status is not SUCCESS and (self.door_is_open() or self.at_goal())
        return status

    def recharge(self) -> Status:
        before, status = self.battery, super().recharge()
        if self.battery > before:
            self.half_charged = not self.is_full()
        return status

    def update(self) -> None:
        super().update()
        self.arrived = self.at_goal()


def _anywhere(world: Warehouse) -> tuple[float, float]:
    return world.random.uniform(40, 400), world.random.uniform(100, 300)


def toss_key(world: Warehouse) -> None:
    world.robot.carrying, world.key.position = [], _anywhere(world)


def slam_door(world: Warehouse) -> None:
    world.door.is_open = False


def move_robot(world: Warehouse) -> None:
    world.robot.position = _anywhere(world)


def drain_battery(world: Warehouse) -> None:
    world.robot.battery = 19.0


def _all_but_empty(world: Warehouse) -> None:
    world.robot.battery = 6.0


def _prop_door(world: Warehouse) -> None:
    world.door.is_open = True


def _expect_good_sense(rec: Recording, since: int) -> None:
    """Expect no needless trip, no false answer, and a success after tick `since`."""
    expect_never(rec, lambda f: f.values["needless"], "It went for a key that it had no use for.")
    expect_never(rec, lambda f: f.status is FAILURE, "There is still a way, yet the tree failed.")
    message = "The tree succeeded away from the goal."
    expect_never(rec, lambda f: f.status is SUCCESS and not f.values["arrived"], message)
    wanted = f"Left in peace, it should reach the goal and succeed by tick {rec.ticks}."
    got = "It is there, but the tree has not succeeded."
    done = any(frame.status is SUCCESS for frame in rec[since + 1 :])
    expect(done, f"{wanted} {got if rec[-1].values['arrived'] else 'It is not there.'}", replay=rec)


def _ensure(goal: Callable[..., bool], action: Callable[..., Status], *needs: Node) -> Node:
    return Selector(Condition(goal), Sequence(*needs, Action(action)))


_KEY = _ensure(Robot.has_key, Robot.fetch_key)
_DOOR = _ensure(Robot.door_is_open, Robot.open_door, _KEY)


@exercise(
    variable="to_goal",
    hints=["Begin with at_goal. Which action makes it true, and what does that action need?"],
    wrong={
        "It acts like a list of steps, which never looks back at what it has done.": Sequence(
            *map(Action, STEPS), memory=True
        ),
        "The key is needed only while the door is shut.": _ensure(
            Robot.at_goal, Robot.go_to_goal, _KEY, _DOOR
        ),
        "The door is needed only until the robot is at the goal.": Sequence(
            _DOOR, Action(Robot.go_to_goal)
        ),
    },
    leaves=LEAVES,
    scenarios=1,
)
def backchain(answer: Node, seed: int) -> None:
    """Backchain key, door and goal"""
    tick = Random(seed).randint(22, 34)
    scripts: list[tuple[dict[int, Disturbance], int]] = [
        ({tick: toss_key}, 95),
        ({2: _prop_door, 4: slam_door, tick: _prop_door, tick + 1: toss_key}, 95),
        ({1: _prop_door, 70: slam_door}, 5),
    ]
    for script, peace in scripts:
        world = Warehouse(answer, seed=seed, robot=Runner(name="robot", drain=0))
        _expect_good_sense(record(world, ticks=max(script) + peace, script=script), max(script))


class Haunted(Warehouse):
    """Every few ticks something is undone, 50 times in all, but never so that there is no way."""

    def __init__(self, tree: Node, *, seed: int = 0) -> None:
        super().__init__(tree, seed=seed, robot=Runner(name="robot"))

    def update(self) -> None:
        if self.ticks % GAP == 0 and 0 < self.ticks <= DISTURBANCES * GAP:
            self.random.choice(self._fair_disturbances())(self)
        super().update()

    def _fair_disturbances(self) -> list[Disturbance]:
        robot = self.robot
        at_charger = robot.position.distance_to(self.charger.position) < REACH
        may_charge = (robot.is_low() and not robot.at_goal()) or at_charger
        if self.ticks % (12 * GAP) == 0 and not (may_charge or robot.is_low()):
            return [drain_battery]
        if self.ticks % (7 * GAP) == 0 and not self.door.is_open:
            return [_prop_door]
        can_slam = self.door.is_open and robot.position.x < 430
        return [toss_key, *[move_robot] * (not may_charge), *[slam_door] * can_slam]


def _expect_survival(rec: Recording, since: int) -> None:
    expect_never(rec, lambda frame: frame.values["battery"] <= 0, "The battery ran flat.")
    tick = rec.first(lambda frame: frame.values["half_charged"] and any(frame.values["velocity"]))
    message = f"It should charge to 100, and set off at {rec[tick or 0].values['battery']:g}."
    expect(tick is None, message, replay=rec, tick=tick)
    _expect_good_sense(rec, since)


def _head_for_the_goal(robot: Robot) -> Status:
    """Act as `to_goal` should. Students can read this file, so that tree must not be in it."""
    if not (robot.at_goal() or robot.door_is_open()):
        for step in robot.fetch_key, robot.open_door:
            if (status := step()) is not SUCCESS:
                return status
    return robot.go_to_goal()


_GOAL = Action(_head_for_the_goal, name="to_goal")
_LOW, _RECHARGE = Condition(Robot.is_low), Action(Robot.recharge)
_CHATTERS = Sequence(Selector(Invert(_LOW), _RECHARGE), _GOAL)
_CONTENT_WHEN_FULL = Selector(Sequence(_LOW, _RECHARGE, memory=True), _GOAL)
_TETHERED = Sequence(_ensure(Robot.is_full, Robot.recharge), _GOAL)


@exercise(
    variable="survivor",
    points=2,
    hints=["Every action needs charge, so see to it before them all. Lesson 4 charged to full."],
    wrong={
        "It never goes to charge, and every action needs charge.": _GOAL,
        "It stops charging as soon as the battery is not low. That branch needs memory.": _CHATTERS,
        "It succeeds when the battery is full. That is a need, and not the goal.": (
            _CONTENT_WHEN_FULL
        ),
        "It turns back whenever the battery is not full, and every step drains it.": _TETHERED,
    },
    leaves=[*LEAVES, Robot.is_low, Robot.is_full, Robot.recharge, _GOAL],
    scenarios=1,
)
def survive(answer: Node, seed: int) -> None:
    """Survive 50 disturbances"""
    last = DISTURBANCES * GAP
    _expect_survival(record(Haunted(answer, seed=seed), ticks=last + 180), last)
    # The haunting may never drain it with the way open, and never shuts the door behind it.
    script = {1: _prop_door, 2: _all_but_empty, 95: slam_door}
    world = Warehouse(answer, seed=seed, robot=Runner(name="robot"))
    _expect_survival(record(world, ticks=100, script=script), max(script))


class Gunner(Tank):
    """It carries one shell at a time, and can hit the building only from close by."""

    sight = 170.0
    loaded = False
    missed = False
    """Whether a shot missed on this tick."""
    _has_missed = False

    def is_loaded(self) -> bool:
        return self.loaded

    def in_range(self) -> bool:
        return self.position.distance_to(self.world.building.position) <= self.sight

    def load(self) -> Status:
        offset = self.world["depot"].position - self.position
        if offset.length < self.arrival:
            self.loaded = True
            return SUCCESS
        self.move(offset.limited(self.max_speed))
        return RUNNING

    def approach(self) -> Status:
        if self.in_range():
            return SUCCESS
        self.move((self.world.building.position - self.position).limited(self.max_speed))
        return RUNNING

    def fire(self) -> Status:
        if not (self.loaded and self.in_range()):
            return FAILURE
        status = super().fire()
        self.loaded, self._has_missed = status is RUNNING, status is FAILURE
        return status

    def update(self) -> None:
        super().update()
        self.missed, self._has_missed = self._has_missed, False


def assault(tree: Node, *, seed: int = 0, misses: int = 1) -> Siege:
    """Return a siege with a Gunner, and a depot that is out of range of the building."""
    world = Siege(tree, seed=seed, tank=Gunner(name="tank"), waypoints=[], obstacles=())
    world.tank.misses = misses
    place = world.random.uniform(150, 240), world.random.uniform(180, 300)
    world.add(Sprite(place, name="depot", look="crate", radius=16))
    return world


_ARMED, _CLOSE = _ensure(Gunner.is_loaded, Gunner.load), _ensure(Gunner.in_range, Gunner.approach)
_CONTENT_WITH_A_HIT = _ensure(Gunner.is_accessible, Gunner.fire, _ARMED, _CLOSE)
_LOADS_LATE = _ensure(
    Gunner.is_inside, Gunner.enter, _ensure(Gunner.is_accessible, Gunner.fire, _CLOSE, _ARMED)
)


@exercise(
    variable="storm",
    points=3,
    hints=["fire has two preconditions. Which of them does the other's action undo?"],
    wrong={
        "A hit is not the goal, so its SUCCESS must not reach the top.": _CONTENT_WITH_A_HIT,
        "Going for a shell undoes being in range, so the shell comes first.": _LOADS_LATE,
    },
    leaves=[
        *(Gunner.is_inside, Gunner.is_accessible, Gunner.is_loaded, Gunner.in_range),
        *(Gunner.enter, Gunner.fire, Gunner.load, Gunner.approach, Gunner.aim, Gunner.cease_fire),
    ],
    scenarios=1,
)
def inside(answer: Node, seed: int) -> None:
    """Make the tank's SUCCESS mean inside"""
    for misses in range(3):
        rec = record(assault(answer, seed=seed + misses, misses=misses), ticks=100 + 55 * misses)
        message = "The tree should succeed only when the tank is inside, and it is still outside."
        expect_never(rec, lambda f: f.status is SUCCESS and not f.values["inside"], message)
        message = "The tank has got inside, so the tree should succeed. It does not."
        expect_never(rec, lambda f: f.values["inside"] and f.status is not SUCCESS, message)
        message = "The tree may fail only on the tick of a miss, and no shot has just missed."
        expect_never(rec, lambda f: f.status is FAILURE and not f.values["missed"], message)
        message = f"The tank should be inside after {rec.ticks} ticks, and is outside."
        expect(rec[-1].values["inside"], message, replay=rec)
