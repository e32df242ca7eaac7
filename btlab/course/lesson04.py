"""The prediction and the exercises of lesson 4, on reactive composites and those with memory."""

from collections.abc import Iterable
from itertools import pairwise
from math import dist
from random import Random

from btlab import Action, Condition, MoveTo, Node, Recording, Selector, Sequence, Wait, record
from btlab.course.checks.exercises import exercise, expect
from btlab.trees import FAILURE, RUNNING, SUCCESS
from btlab.views.comparison.comparison import Comparison
from btlab.worlds import Robot, Warehouse

BAY, WALL, OUT_OF_THE_WAY = (220, 355), (450, 300), (560, 350)
STAY = 4

way_is_clear = Condition(lambda robot: not robot.sees_worker(), name="way is clear")
to_bay, to_wall = MoveTo("bay", name="to bay"), MoveTo(WALL, name="to wall")
is_low, recharge, work = Condition(Robot.is_low), Action(Robot.recharge), Action(Robot.work)
give_way = Sequence(Condition(Robot.sees_worker), Wait(name="wait"), name="give way")


def crates_delivered(race: Comparison) -> dict[str, int]:
    """Return how many crates each robot has delivered by the last tick."""
    return {name: rec[-1].values["delivered"] for name, rec in race.recordings.items()}


def step_in(world: Warehouse) -> None:
    world.worker.position = world.robot.position + world.robot.heading * 45


def step_out(world: Warehouse) -> None:
    world.worker.position = OUT_OF_THE_WAY


def pester(world: Warehouse, visits: Iterable[int], ticks: int) -> Recording:
    """Put the worker in the robot's way after each of `visits`, and expect it to stand still."""
    step_out(world)
    starts = [visit for visit in visits if visit + STAY <= ticks]
    script = dict.fromkeys(starts, step_in) | {visit + STAY: step_out for visit in starts}
    rec = record(world, ticks=ticks, script=script)
    watched = (visit + 1 + wait for visit in starts for wait in range(STAY))
    moved = next((tick for tick in watched if any(rec[tick].values["velocity"])), None)
    message = f"The worker was in sight on tick {moved}, so the robot should stand still. It moved."
    expect(moved is None, message, replay=rec, tick=moved)
    return rec


_ASKS_ONCE = Sequence(way_is_clear, to_bay, to_wall, memory=True)
_TURNS_BACK = Sequence(way_is_clear, to_bay, to_wall)


@exercise(
    variable="courier",
    hints=[
        "The condition must be asked on every tick, and the finished step must not be.",
        "Memory is set for each composite, and a child can be a composite too.",
    ],
    wrong={
        "Once it is under way, nothing looks for the worker. A Sequence with memory asks a "
        "condition only on the way in.": _ASKS_ONCE,
        "It turns back as soon as it leaves the bay. A reactive Sequence forgets that it has "
        "been there.": _TURNS_BACK,
    },
    leaves=[way_is_clear, Robot.sees_worker, MoveTo],
)
def react(answer: Node, seed: int) -> None:
    """Run the errand, and stop within a tick."""
    dice = Random(seed)
    rec = pester(Warehouse(answer), [dice.randint(3, 9), dice.randint(28, 45)], ticks=130)
    places = [frame.values["position"] for frame in rec]
    bay, wall = (
        next((tick for tick, place in enumerate(places) if dist(place, goal) < 1), None)
        for goal in (BAY, WALL)
    )
    if wall is not None:
        message = "The robot should go to the bay first. It reached the wall without doing so."
        expect(bay is not None and bay < wall, message, replay=rec, tick=wall)
    for name, tick in [("bay", bay), ("wall", wall)]:
        message = f"The robot should reach the {name}. In {rec.ticks} ticks it never got there."
        expect(tick is not None, message, replay=rec)


_FORGETS = Selector(give_way, Sequence(is_low, recharge, memory=True), work)
_NEVER_LOOKS = Selector(Sequence(is_low, recharge, memory=True), give_way, work)
_CHATTERS = Selector(give_way, Sequence(is_low, recharge), work)


@exercise(
    variable="charger",
    points=2,
    hints=[
        "A Sequence that is halted loses its memory. What halts the one that is charging?",
        "A Sequence keeps its place for as long as its child answers RUNNING, for any reason.",
        "One subtree can stand at two places in a tree.",
    ],
    wrong={
        "A visit from the worker stops the charging Sequence, and so wipes its memory.": _FORGETS,
        "Nothing looks for the worker on the way to the charger.": _NEVER_LOOKS,
        "One threshold chatters: the robot leaves as soon as it is no longer low.": _CHATTERS,
    },
    leaves=[Robot.is_low, Robot.is_full, Robot.sees_worker, Robot.recharge, Robot.work],
    scenarios=1,
)
def charge(answer: Node, seed: int) -> None:
    """Charge to full, whoever walks past."""
    dice = Random(seed)
    world = Warehouse(answer, seed=seed, battery=dice.randint(27, 29))
    # It lasts until a robot that charges only once has run flat.
    rec = pester(world, range(dice.randint(3, 8), 200, 18), ticks=640)
    battery = [frame.values["battery"] for frame in rec]
    flat = battery.index(0) if 0 in battery else None
    expect(flat is None, "The battery should never run flat. It did.", replay=rec, tick=flat)

    plugged_in, full = False, None
    for tick, (before, after) in enumerate(pairwise(battery), 1):
        if after > before and not plugged_in:
            plugged_in = True
            message = "The robot should work until it is low, and only then go to charge."
            expect(before < 20, message, replay=rec, tick=tick)
        if after >= 100:
            plugged_in, full = False, full or tick
        if after < before and plugged_in:
            message = f"The robot should charge to 100%. It left the charger at {before:g}%."
            expect(False, message, replay=rec, tick=tick)
            return
    expect(full, f"The battery should reach 100%. Its best was {max(battery):g}%.", replay=rec)
    back_at_work = full is None or rec[-1].values["delivered"] > rec[full].values["delivered"]
    message = "Once it is full, the robot should go back to work. It delivered nothing more."
    expect(back_at_work, message, replay=rec)


ANSWERS = {"S": SUCCESS, "F": FAILURE, "R": RUNNING}


def puppet(name: str) -> Node:
    """Return leaf a, b or c, which reads its answer from the tick's event, such as "FRS"."""
    return Action(lambda agent, event: ANSWERS[event["abc".index(name)]], name=name)


a, b, c = map(puppet, "abc")
flat = Selector(a, b, c, memory=True)
nested = Selector(Selector(a, b, memory=True, name="inner"), c)


def play(ticks: list[str]) -> dict[str, Recording]:
    """Record both trees. Each string is a tick, and holds the answers of a, b and c."""
    trees = {"flat": flat, "nested": nested}
    return {name: record(tree, events=ticks, ticks=len(ticks)) for name, tree in trees.items()}


_EXAMPLE = ["FRF", "SRF", "SFS"]
_SWAPPED = ["FFR", "SFF"]


@exercise(
    variable="scenario",
    points=2,
    hints=[
        "Work backwards. On the last tick, `flat` must ask a leaf that `nested` passes over.",
        "So `nested` must be resuming at b, just when `flat` is starting afresh.",
        "To get them out of step, first leave c running.",
    ],
    wrong={
        "While only a and b are left running, both trees remember the same place.": _EXAMPLE,
        "That separates them, but the other way round. Keep them out of step for longer.": _SWAPPED,
    },
    scenarios=1,
)
def separate(answer: list[str], seed: int) -> None:
    """Tell two trees apart."""
    message = 'Give a list of 1 to 10 ticks, each three letters from S, F and R: ["FRF", "SFS"].'
    ticks = answer if isinstance(answer, list | tuple) else []
    is_spelled = all(isinstance(x, str) and len(x) == 3 and set(x) <= set(ANSWERS) for x in ticks)
    expect(0 < len(ticks) <= 10 and is_spelled, f"{message} It is {repr(answer)[:100]}.")
    one, other = play(answer).values()
    if all(x.status is y.status for x, y in zip(one, other, strict=True)):
        expect(False, "The trees should disagree. They answered alike on every tick.", replay=other)
    elif (last := (one[-1].status, other[-1].status)) != (SUCCESS, FAILURE):
        wanted = "On the last tick `flat` should answer SUCCESS and `nested` FAILURE."
        expect(False, f"{wanted} `flat` gave {last[0]}, and `nested` {last[1]}.", replay=other)
