"""The prediction and exercises of lesson 10, on trees and state machines."""

from collections.abc import Container, Generator, Mapping
from itertools import dropwhile, takewhile
from random import Random

from btlab import (
    IfElse,
    Node,
    Selector,
    Sequence,
    StateMachine,
    Timeout,
    Transition,
    Vector,
    record,
)
from btlab.course.checks.exercises import exercise, expect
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
    seek_state = None  # type: ignore[assignment]  # Free for a machine with states of any name.

    def start_engine(self) -> Generator[None, None, None]:
        self.starts += 1
        yield from [None] * 5
        self.max_speed = Tank.max_speed


@exercise(
    variable="seek",
    hints=["Which state starts the engine? What must outlive the raid?"],
    wrong={
        "A halt wipes the progress that is in the tree. Keep it on the tank.": StateMachine(
            {"start": Action(ColdTank.start_engine), "go": Action(Tank.drive)},
            Transition("start", "go", on=SUCCESS),
        ),
        "Starting the engine is a step of its own, before the driving.": Action(Tank.drive),
    },
    leaves=[ColdTank.start_engine, Tank.set_course, Tank.drive],
)
def seek(answer: Node, seed: int) -> None:
    """Write the seek machine"""
    raid = Random(seed).randrange(15, 45)
    alarm = Condition(lambda tank: raid <= tank.world.ticks < raid + 6, name="air raid")
    tree = Selector(Sequence(alarm, Wait(name="hide")), answer)
    rec = record(Siege(tree, tank=ColdTank(name="tank")), ticks=100)
    again = rec.first(lambda frame: frame.values["starts"] > 1)
    when = ", after the air raid had halted `seek`" if again and again > raid else ""
    message = f"The engine should be started once, and was started a second time{when}."
    expect(again is None, message, replay=rec, tick=again)
    expect(rec[-1].values["starts"], "The engine should be started, and never was.", replay=rec)
    _expect_journey(rec)


def _expect_journey(rec: Recording, excused: Container[int] = ()) -> None:
    """Expect RUNNING on the way, except on the `excused` ticks, and SUCCESS from then on."""
    there = rec.first(_has_arrived)
    for frame in rec[1:there]:
        if frame.tick not in excused:
            message = f"The tank has not arrived, so expected RUNNING, and got {frame.status}."
            expect(frame.status is RUNNING, message, replay=rec, tick=frame.tick)
    expect(there, "The tank should reach its last waypoint, and did not.", replay=rec)
    # It has a few ticks to roll into the waypoint's box, and to change state.
    for frame in rec[there + 5 :] if there else []:
        message = f"The tank has arrived, so expected SUCCESS every time, and got {frame.status}."
        expect(frame.status is SUCCESS, message, replay=rec, tick=frame.tick)


def _has_arrived(frame: Frame) -> bool:
    return Vector(*frame.values["position"]).distance_to(Tank.waypoints[-1]) < Tank.arrival * 1.5


class Rockfall(Siege):
    """Three rocks land in front of the tank, in turn. Only the first is soon cleared."""

    def __init__(self, tree: Node, *, seed: int = 0) -> None:
        super().__init__(tree, seed=seed, obstacles=())
        first, second = self.random.randint(2, 4), self.random.randint(14, 16)
        cleared = second + self.random.randint(18, 24)
        self.falls = [range(first, first + 6), range(second, cleared)]
        self.falls.append(range(cleared + 4, cleared + 18))

    def update(self) -> None:
        if not any(self.ticks in fall for fall in self.falls):
            self.obstacles = ()
        elif not self.obstacles:
            tank = self.tank
            waypoint = Vector(*tank.waypoints[min(tank.next_waypoint, len(tank.waypoints) - 1)])
            x, y = tank.position + (waypoint - tank.position).with_length(36)
            self.obstacles = [box(x - 16, y - 16, x + 16, y + 16)]


_DRIVE = Action(Tank.drive)
_GIVES_UP = Sequence(Condition(Tank.is_clear), _DRIVE)
_WAITS_FOR_EVER = Selector(Sequence(Condition(Tank.is_blocked), Wait()), _DRIVE)
_WAITS_AGAIN = IfElse(Tank.is_blocked, Timeout(Wait(), PATIENCE), _DRIVE)


@exercise(
    variable="patient",
    points=2,
    hints=["Waiting and having given up are two states. Each needs a way back to driving."],
    wrong={
        "FAILURE means that it can't, and not that it can't yet.": _GIVES_UP,
        "A tank that waits for ever never tells its parent.": _WAITS_FOR_EVER,
        "A node that fails starts again on the next tick. Store that it gave up.": _WAITS_AGAIN,
    },
    leaves=[Tank.set_course, Tank.drive, Tank.is_blocked, Tank.is_clear],
)
def blocked(answer: Node, seed: int) -> None:
    """Make it fail when blocked"""
    world = Rockfall(answer, seed=seed)
    rec = record(world, ticks=120)
    for fall in world.falls:
        for waited, tick in enumerate(fall):
            still = not _moved(rec, tick)
            message = "The tank should stand still behind a rock, and drove on."
            expect(still, message, replay=rec, tick=tick)
            want, got = RUNNING if waited < PATIENCE else FAILURE, rec[tick].status
            nearly = waited in (PATIENCE - 1, PATIENCE) and got is not SUCCESS
            since = f"A rock has been in the way since tick {fall.start}."
            message = f"{since} On tick {tick}, expected {want}, and got {got}."
            expect(got is want or nearly, message, replay=rec, tick=tick)
        # A machine may need a tick or two to get back to its driving state.
        going = any(_moved(rec, fall.stop + late) for late in range(3))
        message = "The way is clear again, so the tank should drive on, and it stands still."
        expect(going, message, replay=rec, tick=fall.stop + 2)
    held_up = {tick for fall in world.falls for tick in range(fall.start, fall.stop + 2)}
    _expect_journey(rec, excused=held_up)


def _moved(rec: Recording, tick: int) -> bool:
    return bool(rec[tick].values["position"] != rec[tick - 1].values["position"])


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
    """Days of 30 ticks and nights of 50. The fox calls by day, and on two nights out of three."""

    def __init__(self, tree: Node, *, seed: int = 0) -> None:
        super().__init__(tree, seed=seed, duck=_NightDuck(name="duck"), fox_hunts=False)
        woken = self.random.choice([0, 80]) + self.random.randint(35, 41)
        self.calls = [self.random.randint(5, 15), woken, woken + 20]
        self.long_call = self.random.randint(196, 200)

    def update(self) -> None:
        super().update()
        calling = any(0 <= self.ticks - call < 5 for call in self.calls)
        calling |= 0 <= self.ticks - self.long_call < 25
        self["fox"].position = self.duck.position + (45, 0) if calling else (-300, -300)


_ASLEEP = Sequence(Condition(is_night), SLEEP)
_FORGETS = Selector(Sequence(Condition(is_night), Condition(Duck.sees_fox), PANIC), _ASLEEP, SWIM)


@exercise(
    variable="duck_modes",
    points=3,
    hints=["Two states may run the same tree. They differ in what can happen next."],
    wrong={
        "It panics only while it sees the fox. Something must remember the fright.": _FORGETS,
        "Night sends a duck to sleep at dusk, but must not do so after a fright.": StateMachine(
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
    # Without this, a duck that runs none of the three trees would seem to go on with the last.
    world = Nights(Sequence(Set("doing", None), answer), seed=seed)
    rec, frights = record(world, ticks=230), (world.calls[1], world.long_call)
    wanted = [
        ("SLEEP", "It is night and no fox has come") if f.values["night"] else ("SWIM", "It is day")
        for f in rec
    ]
    for woken in frights:
        for tick in range(woken, min(woken - woken % 80 + 80, len(wanted))):
            tree = "PANIC" if tick < woken + PANIC_TICKS else "SWIM"
            wanted[tick] = tree, f"The fox woke the duck on tick {woken}"
    ran = [(frame.values["doing"] or "").upper() for frame in rec]
    for woken in frights:
        onwards = dropwhile("SLEEP".__eq__, ran[woken - 1 :])
        length = len([*takewhile("PANIC".__eq__, onwards)])
        message = f"Woken on tick {woken}, the duck should panic for {PANIC_TICKS} ticks."
        message += f" It did so for {length}."
        # A duck that does not panic at all is told below what it did instead.
        fits = abs(length - PANIC_TICKS) <= 1 or not length
        expect(fits, message, replay=rec, tick=woken + min(length, PANIC_TICKS))
    for tick, (tree, why) in enumerate(wanted[2:], 2):
        # A change may come a little early or late, and may itself take a tick.
        near = set(wanted[tick - 2 : tick + 2])
        fits = any(ran[tick] == tree for tree, _ in near) or (not ran[tick] and len(near) > 1)
        message = f"{why}, so on tick {tick} it should run {tree}."
        message += f" It ran {ran[tick] or 'none of the three'}.{_restart(rec, tick)}"
        expect(fits, message, replay=rec, tick=tick)


def _restart(rec: Recording, tick: int) -> str:
    """Return a remark on an answer that has just finished, which is easy to miss in a replay."""
    for frame in rec[max(1, tick - 3) : tick]:
        if frame.status is not RUNNING:
            return f" On tick {frame.tick}, the whole of `duck_modes` answered {frame.status}."
    return ""
