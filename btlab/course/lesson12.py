"""The prediction and exercises of lesson 12, on designing backwards from the goal."""

from collections.abc import Callable
from itertools import pairwise
from random import Random

from btlab import Action, Condition, Node, Recording, Selector, Sequence, Sprite, record
from btlab.course.checks.exercises import exercise, expect, expect_never
from btlab.trees import FAILURE, RUNNING, SUCCESS, Status
from btlab.worlds.siege import Siege, Tank
from btlab.worlds.warehouse import REACH, Robot, Warehouse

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

    def fetch_key(self) -> Status:
        status = super().fetch_key()
        self.needless = status is not SUCCESS and (self.door_is_open() or self.at_goal())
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


def _prop_door(world: Warehouse) -> None:
    world.door.is_open = True


def _expect_good_sense(rec: Recording, since: int = 0) -> None:
    """Expect no needless trip, no false answer, and a success on tick `since` or later."""
    expect_never(rec, lambda f: f.values["needless"], "It went for a key that it had no use for.")
    expect_never(rec, lambda f: f.status is FAILURE, "There is still a way, yet the tree failed.")
    message = "The tree succeeded away from the goal."
    expect_never(rec, lambda f: f.status is SUCCESS and not f.values["arrived"], message)
    done = any(frame.status is SUCCESS for frame in rec[since:])
    expect(done, "Left in peace, it should reach the goal and succeed. It did not.", replay=rec)


_STEP_BY_STEP = Sequence(*map(Action, STEPS), memory=True)


@exercise(
    variable="to_goal",
    hints=["Begin with at_goal. Which action makes it true, and what does that action need?"],
    wrong={
        "A list of steps never looks back at what it has done.": _STEP_BY_STEP,
        "The key is needed only while the door is shut.": Sequence(*map(Action, STEPS)),
    },
    leaves=LEAVES,
    scenarios=1,
)
def backchain(answer: Node, seed: int) -> None:
    """Backchain key, door and goal"""
    tick = Random(seed).randint(22, 34)
    scripts: list[dict[int, Callable[[Warehouse], None]]] = [
        {tick: toss_key},
        {2: _prop_door, 4: slam_door, tick: _prop_door, tick + 1: toss_key},
        {1: _prop_door, 70: slam_door},
    ]
    for script in scripts:
        world = Warehouse(answer, seed=seed, robot=Runner(name="robot", drain=0))
        rec = record(world, ticks=max(script) + (5 if 70 in script else 95), script=script)
        _expect_good_sense(rec, since=rec.ticks)


class Haunted(Warehouse):
    """Every few ticks something is undone, 50 times in all, but never so that there is no way."""

    def __init__(self, tree: Node, *, seed: int = 0) -> None:
        super().__init__(tree, seed=seed, robot=Runner(name="robot"))

    def update(self) -> None:
        if self.ticks % GAP == 0 and 0 < self.ticks <= DISTURBANCES * GAP:
            self.random.choice(self._fair_disturbances())(self)
        super().update()

    def _fair_disturbances(self) -> list[Callable[[Warehouse], None]]:
        robot = self.robot
        at_charger = robot.position.distance_to(self.charger.position) < REACH
        may_charge = (robot.is_low() and not robot.at_goal()) or at_charger
        if self.ticks % (12 * GAP) == 0 and not (may_charge or robot.is_low()):
            return [drain_battery]
        if self.ticks % (7 * GAP) == 0 and not self.door.is_open:
            return [_prop_door]
        can_slam = self.door.is_open and robot.position.x < 430
        return [toss_key, *[move_robot] * (not may_charge), *[slam_door] * can_slam]


_CHARGE = Condition(Robot.is_low), Action(Robot.recharge)
_GO_TO_GOAL = Selector(Action(Robot.go_to_goal), Sequence(*map(Action, STEPS)))
_CHATTERS = Selector(Sequence(*_CHARGE), _GO_TO_GOAL)
_CONTENT_WHEN_FULL = Selector(Sequence(*_CHARGE, memory=True), _GO_TO_GOAL)


@exercise(
    variable="survivor",
    points=2,
    hints=["Every action needs charge, so see to it before them all. Lesson 4 charged to full."],
    wrong={
        "Charge is a precondition of every action.": _GO_TO_GOAL,
        "A reactive branch stops charging as soon as the battery is not low.": _CHATTERS,
        "A full battery is a need, and not the goal.": _CONTENT_WHEN_FULL,
    },
    leaves=[*LEAVES, Robot.is_low, Robot.is_full, Robot.recharge],
    scenarios=1,
)
def survive(answer: Node, seed: int) -> None:
    """Survive 50 disturbances"""
    rec = record(Haunted(answer, seed=seed), ticks=DISTURBANCES * GAP + 180)
    expect_never(rec, lambda frame: frame.values["battery"] <= 0, "The battery ran flat.")
    charging = False
    for tick, (old, new) in enumerate(pairwise(frame.values["battery"] for frame in rec), 1):
        message = f"It should charge to 100, and left the charger at {old:.0f}."
        expect(not charging or new >= old, message, replay=rec, tick=tick)
        charging = old < new < 100 or (charging and new == old)
    _expect_good_sense(rec, since=DISTURBANCES * GAP)


class Gunner(Tank):
    """It carries one shell at a time, and can hit the building only from close by."""

    sight = 170.0
    loaded = False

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
        self.loaded = status is RUNNING
        return status


def assault(tree: Node, *, seed: int = 0, misses: int = 1) -> Siege:
    """Return a siege with a Gunner, and a depot that is out of range of the building."""
    world = Siege(tree, seed=seed, tank=Gunner(name="tank"), waypoints=[], obstacles=())
    world.tank.misses = misses
    place = world.random.uniform(150, 240), world.random.uniform(180, 300)
    world.add(Sprite(place, name="depot", look="crate", radius=16))
    return world


_LOAD = Selector(Condition(Gunner.is_loaded), Action(Gunner.load))
_ENTER, _APPROACH, _FIRE = map(Action, [Gunner.enter, Gunner.approach, Gunner.fire])
_CONTENT_WITH_A_HIT = Selector(_ENTER, Sequence(_LOAD, _APPROACH, _FIRE))
_LOADS_LATE = Selector(_ENTER, Sequence(_APPROACH, _LOAD, _FIRE))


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
        message = "The tree should succeed when the tank is inside, and only then."
        expect_never(rec, lambda f: (f.status is SUCCESS) != f.values["inside"], message)
        expect(rec[-1].values["inside"], "The tank should be inside by now.", replay=rec)
