"""The prediction and the exercises of lesson 1, on conditions and actions."""

from collections.abc import Callable
from itertools import pairwise, product
from math import dist
from random import Random

from btlab import FAILURE, RUNNING, SUCCESS, Action, Condition, Status, record
from btlab.course.checks.exercises import exercise, expect
from btlab.views.debugger.debugger import Debugger
from btlab.worlds import Duck, Pond


def distance_in_one_tick(view: Debugger) -> int:
    """Return how many pixels the duck in a view moves on tick 1."""
    before, after = view.recording.fork(0, ticks=1)
    return round(dist(before.values["position"], after.values["position"]))


def fox_gap(duck: Duck) -> float:
    return duck.position.distance_to(duck.world["fox"].position)


@exercise(
    variable="can_snack",
    hints=["A comparison such as `duck.hunger > 30` is already True or False. Join two of them."],
    wrong={
        "Both things must hold, so join them with `and`.": lambda duck: (
            duck.hunger > 30 or fox_gap(duck) > 150
        ),
        "Hunger is only half of the question. Where is the fox?": lambda duck: duck.hunger > 30,
    },
    scenarios=1,
)
def snack(answer: Callable[[Duck], bool], seed: int) -> None:
    """Write a condition."""
    dice = Random(seed)
    hungers, gaps = [dice.randint(32, 100), 31, 30], [dice.randint(40, 149), 150, 151, 300]
    for hunger, gap in product(hungers, gaps):
        pond = Pond(Condition(answer), fox_hunts=False)
        pond.duck.hunger, pond.fox.position = hunger, pond.duck.position + (gap, 0)
        rec = record(pond, ticks=1)
        wanted, got = hunger > 30 and gap > 150, rec[1].status is SUCCESS
        message = f"With hunger {hunger} and the fox {gap} away, it should say {wanted}, not {got}."
        expect(got == wanted, message, replay=rec)


def all_at_once(duck: Duck) -> Status:
    duck.position, duck.hunger = duck.world["bread"].position, 0
    return SUCCESS


def one_stroke(duck: Duck) -> Status:
    duck.move((duck.world["bread"].position - duck.position).with_length(5))
    return SUCCESS


@exercise(
    variable="fetch_bread",
    points=2,
    hints=[
        "The ticks do the repeating, so the `while` becomes an `if`.",
        "Each of the three answers needs a `return` of its own. Look for the fox first.",
    ],
    wrong={
        "The whole swim happened in one tick. Take one stroke, and return.": all_at_once,
        "SUCCESS means that the whole job is done. After a stroke, answer RUNNING.": one_stroke,
    },
    scenarios=2,
)
def fetch(answer: Callable[[Duck], Status], seed: int) -> None:
    """Turn a loop into RUNNING."""
    dice = Random(seed)
    spot = dice.randint(310, 340), dice.randint(200, 240)

    def drift(pond: Pond) -> None:
        pond.bread.position = spot

    def pounce(pond: Pond) -> None:
        pond.fox.position = pond.duck.position + (-60, 0)

    pond = Pond(Action(answer), fox_hunts=False)
    pond.duck.hunger = 60
    rec = record(pond, ticks=40, script={5: drift})
    for before, frame in pairwise(rec):
        stroke = dist(before.values["position"], frame.values["position"])
        gap = dist(frame.values["position"], spot)
        if stroke > 5.01:
            message = f"A stroke is 5 pixels, and the duck went {stroke:.0f} in one tick."
            return expect(False, message, replay=rec, tick=frame.tick)
        if frame.status is not RUNNING and gap > 20:
            message = f"Short of the bread it should answer RUNNING. It answered {frame.status}."
            return expect(False, message, replay=rec, tick=frame.tick)
    done = rec.first(lambda frame: frame.status is SUCCESS)
    if done is None:
        return expect(False, "It should reach the bread and succeed. It never did.", replay=rec)
    fed = rec.first(lambda frame: frame.values["hunger"] < 1)
    message = "Its hunger should drop to 0 on the tick when it succeeds, and not before."
    expect(fed == done, message, replay=rec, tick=min(done, fed or done))

    rec = record(pond, ticks=8, script={3: pounce})
    still = rec[4].values["position"] == rec[3].values["position"]
    message = "With the fox in sight it should answer FAILURE, and take no stroke."
    return expect(rec[4].status is FAILURE and still, message, replay=rec, tick=4)
