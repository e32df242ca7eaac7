"""The prediction and exercises of lesson 10, on trees and state machines."""

from collections.abc import Generator, Mapping
from random import Random

from btlab import Node, Selector, Sequence, StateMachine, Timeout, Transition, Vector, record
from btlab.course.checks.exercises import exercise, expect, expect_never
from btlab.tracing import Frame, Recording
from btlab.trees import FAILURE, RUNNING, SUCCESS
from btlab.trees.leaves import Action, Condition, Set, Wait
from btlab.worlds.pond import Duck, Pond
from btlab.worlds.siege import Siege, Tank
from btlab.worlds.warehouse import box

PATIENCE = 10
PANIC_TICKS = 15


def after_the_move(recordings: Mapping[str, Recording]) -> dict[str, bool]:
    """Say what the first draft does in the ten ticks after it is moved, which is on tick 58."""
    frames = recordings["first draft"][59:69]
    return {
        "It drives back": any(frame.state_of("drive") == "running" for frame in frames),
        "It attacks from there": any(frame.state_of("fire") == "running" for frame in frames),
        "Its tree fails": any(frame.status is FAILURE for frame in frames),
    }


class ColdTank(Tank):
    """It cannot move until its engine has been started."""

    max_speed = 0
    starts = 0

    def start_engine(self) -> Generator[None, None, None]:
        self.starts += 1
        yield from [None] * 5
        self.max_speed = Tank.max_speed


@exercise(
    variable="seek",
    hints=["Which state starts the engine? What must outlive the raid?"],
    wrong={
        "A machine without stored_in begins again after a halt.": StateMachine(
            {"start": Action(ColdTank.start_engine), "go": Action(Tank.drive)},
            Transition("start", "go", on=SUCCESS),
        ),
        "Setting up needs a state of its own, before the driving.": Action(Tank.drive),
    },
    leaves=[ColdTank.start_engine, Tank.set_course, Tank.drive],
)
def seek(answer: Node, seed: int) -> None:
    """Write the seek machine"""
    raid = Random(seed).randrange(15, 45)
    alarm = Condition(lambda tank: raid <= tank.world.ticks < raid + 6, name="air raid")
    tree = Selector(Sequence(alarm, Wait(name="hide")), answer)
    rec = record(Siege(tree, tank=ColdTank(name="tank")), ticks=100)
    expect_never(rec, lambda f: f.values["starts"] > 1, "The engine was started a second time.")
    there = rec.first(_has_arrived)
    expect(there, "The tank should reach its last waypoint, and did not.", replay=rec)
    for frame in rec[1 : there or 0]:
        message = f"The tank is on its way, so expected RUNNING, and got {frame.status}."
        expect(frame.status is RUNNING, message, replay=rec, tick=frame.tick)
    for frame in rec[90:]:
        message = f"By now the answer should be SUCCESS on every tick, and it is {frame.status}."
        expect(frame.status is SUCCESS, message, replay=rec, tick=frame.tick)


def _has_arrived(frame: Frame) -> bool:
    return Vector(*frame.values["position"]).distance_to(Tank.waypoints[-1]) < Tank.arrival * 1.5


class Rockfall(Siege):
    """Two rocks land in front of the tank. The first is soon cleared, and the second is not."""

    def __init__(self, tree: Node, *, seed: int = 0) -> None:
        super().__init__(tree, seed=seed, obstacles=())
        first, second = self.random.randint(2, 4), self.random.randint(14, 16)
        self.falls = [range(first, first + 6), range(second, second + self.random.randint(18, 24))]

    def update(self) -> None:
        if not any(self.ticks in fall for fall in self.falls):
            self.obstacles = ()
        elif not self.obstacles:
            tank = self.tank
            waypoint = Vector(*tank.waypoints[min(tank.next_waypoint, len(tank.waypoints) - 1)])
            x, y = tank.position + (waypoint - tank.position).with_length(36)
            self.obstacles = [box(x - 16, y - 16, x + 16, y + 16)]


_GIVES_UP = Sequence(Condition(Tank.is_clear), Action(Tank.drive))
_WAITS_FOR_EVER = Selector(Sequence(Condition(Tank.is_blocked), Wait()), Action(Tank.drive))


@exercise(
    variable="patient",
    points=2,
    hints=["Waiting and having given up are two states. Each needs a way back to driving."],
    wrong={
        "FAILURE means that it can't, and not that it can't yet.": _GIVES_UP,
        "A tank that waits for ever never tells its parent.": _WAITS_FOR_EVER,
    },
    leaves=[Tank.set_course, Tank.drive, Tank.is_blocked, Tank.is_clear],
)
def blocked(answer: Node, seed: int) -> None:
    """Make it fail when blocked"""
    world = Rockfall(answer, seed=seed)
    rec = record(world, ticks=100)
    for fall in world.falls:
        for waited, tick in enumerate(fall):
            want, got = RUNNING if waited < PATIENCE else FAILURE, rec[tick].status
            message = f"On tick {waited + 1} behind a rock, expected {want}, and got {got}."
            expect(got is want or abs(waited - PATIENCE) <= 1, message, replay=rec, tick=tick)
            still = rec[tick].values["position"] == rec[tick - 1].values["position"]
            expect(still, "The tank should stand still, and drove on.", replay=rec, tick=tick)
    done = rec[-1].status is SUCCESS and _has_arrived(rec[-1])
    expect(done, "With the way clear it should arrive and succeed, and did not.", replay=rec)


def is_night(duck: Duck) -> bool:
    return duck.world.ticks % 80 >= 30


def is_day(duck: Duck) -> bool:
    return not is_night(duck)


def _mode(name: str, tree: Node) -> Node:
    return Sequence(Set("doing", name), tree, name=name)


_ESCAPE = Sequence(Condition(Duck.sees_fox), Action(Duck.flee))
SWIM = _mode("swim", Selector(_ESCAPE, Action(Duck.paddle)))
SLEEP = _mode("sleep", Action(Duck.sleep))
PANIC = _mode("panic", Action(Duck.panic))


class _NightDuck(Duck):
    doing = None
    night = False

    def update(self) -> None:
        super().update()
        self.night = is_night(self)


class Nights(Pond):
    """Days of 30 ticks and nights of 50. The fox calls once by day, and twice on one night."""

    def __init__(self, tree: Node, *, seed: int = 0) -> None:
        super().__init__(tree, seed=seed, duck=_NightDuck(name="duck"), fox_hunts=False)
        woken = self.random.choice([0, 80]) + self.random.randint(36, 44)
        self.calls = [self.random.randint(5, 15), woken, woken + 25]

    def update(self) -> None:
        super().update()
        calling = any(0 <= self.ticks - call < 5 for call in self.calls)
        self["fox"].position = self.duck.position + (45, 0) if calling else (-300, -300)


_ASLEEP = Sequence(Condition(is_night), SLEEP)
_FORGETS = Selector(Sequence(Condition(is_night), Condition(Duck.sees_fox), PANIC), _ASLEEP, SWIM)


@exercise(
    variable="duck_modes",
    points=3,
    hints=["Two states may run the same tree. They differ in what can happen next."],
    wrong={
        "A reactive tree forgets the fright as soon as the fox has gone.": _FORGETS,
        "Swimming by day and swimming after a fright need a state each.": StateMachine(
            {"swim": SWIM, "sleep": SLEEP, "panic": Timeout(PANIC, PANIC_TICKS)},
            Transition("swim", "sleep", when=is_night),
            Transition("sleep", "swim", when=is_day),
            Transition("sleep", "panic", when=Duck.sees_fox),
            Transition("panic", "swim", on=FAILURE),
        ),
    },
    leaves=[SWIM, SLEEP, PANIC, is_night, is_day, Duck.sees_fox],
    scenarios=2,
)
def modes(answer: Node, seed: int) -> None:
    """A mode machine that picks trees"""
    world = Nights(answer, seed=seed)
    rec, woken = record(world, ticks=200), world.calls[1]
    wanted = ["sleep" if frame.values["night"] else "swim" for frame in rec]
    for tick in range(woken, woken - woken % 80 + 80):
        wanted[tick] = "panic" if tick < woken + PANIC_TICKS else "swim"
    for tick in range(2, rec.ticks):
        doing = rec[tick].values["doing"]
        message = f"The duck's tree should be {wanted[tick]!r}, and it is {doing!r}."
        expect(doing in wanted[tick - 2 : tick + 2], message, replay=rec, tick=tick)
