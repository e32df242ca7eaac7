"""The prediction and the exercises of lesson 1, on conditions and actions."""

from collections.abc import Callable
from functools import partial
from itertools import product
from math import dist
from random import Random

from btlab import FAILURE, RUNNING, SUCCESS, Action, Condition, Status, Vector, record
from btlab.course.checks.exercises import exercise, expect
from btlab.views.debugger.debugger import Debugger
from btlab.worlds import Duck, Pond
from btlab.worlds.pond import DEN

_START = Vector(200, 250)


def distance_in_one_tick(view: Debugger) -> int:
    """Return how many pixels the duck in a view moves on tick 1."""
    before, after = view.recording.fork(0, ticks=1)
    return round(dist(before.values["position"], after.values["position"]))


def fox_gap(duck: Duck) -> float:
    return duck.position.distance_to(duck.world["fox"].position)


class _SteadyDuck(Duck):
    """Its hunger does not grow, so a replay shows the number that the condition was given."""

    name = "duck"

    def update(self) -> None:
        pass


@exercise(
    variable="can_snack",
    hints=["A comparison such as `duck.hunger > 30` is already True or False. Join two of them."],
    wrong={
        "It is content with either thing. Both must hold, so join them with `and`.": lambda duck: (
            duck.hunger > 30 or fox_gap(duck) > 150
        ),
        "Hunger is only half of the question. Where is the fox?": lambda duck: duck.hunger > 30,
        "It wants the fox to be near, and it should want the fox far away.": lambda duck: (
            duck.hunger > 30 and fox_gap(duck) < 150
        ),
    },
    scenarios=1,
)
def snack(answer: Callable[[Duck], bool], seed: int) -> None:
    """Write a condition."""
    dice = Random(seed)
    hungry, far = dice.randint(32, 100), Vector(dice.randint(200, 350), 0)
    near = Vector(0, -dice.randint(40, 140))
    plain = product([hungry, dice.randint(1, 29), 0], [far, near])
    # Off the axes, only the true distance gives the right answer.
    foxes = [Vector(-84, -112), Vector(96, -128), Vector(150, 0), Vector(0, -150.5)]
    for hunger, offset in [*plain, (30, far), (30.5, far), *product([hungry], foxes)]:
        duck = _SteadyDuck((dice.randint(170, 230), dice.randint(230, 270)), hunger=hunger)
        pond = Pond(Condition(answer), duck=duck, fox_hunts=False)
        pond.fox.position = duck.position + offset
        rec = record(pond, ticks=1)
        wanted, got = hunger > 30 and offset.length > 150, rec[1].status is SUCCESS
        case = f"With hunger {hunger} and the fox {offset.length:g} away"
        expect(got == wanted, f"{case}, it should say {wanted}, not {got}.", replay=rec)


def all_at_once(duck: Duck) -> Status:
    if duck.sees_fox():
        return FAILURE
    while (way := duck.world["bread"].position - duck.position).length > 20:
        duck.position += way.with_length(5)
    duck.hunger = 0
    return SUCCESS


def one_stroke(duck: Duck) -> Status:
    if duck.sees_fox():
        return FAILURE
    if (way := duck.world["bread"].position - duck.position).length > 20:
        duck.move(way.with_length(5))
    else:
        duck.hunger = 0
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
    scenarios=1,
)
def fetch(answer: Callable[[Duck], Status], seed: int) -> None:
    """Turn a loop into RUNNING."""
    dice = Random(seed)
    first, drifted = Vector(330, 130), Vector(dice.randint(310, 340), dice.randint(200, 240))
    # A duck that has been startled sees further, so it still sees a fox that is 130 away.
    foxes = [None] * 3 + [60, 60, 130] + [None] * 28
    _swim(answer, [(first, None)] * 5 + [(drifted, fox) for fox in foxes])
    for gap, fox in [(19.5, None), (20.5, None), (10, 60)]:
        _swim(answer, [(_START + (0, -gap), fox)])


def _swim(answer: Callable[[Duck], Status], story: list[tuple[Vector, int | None]]) -> None:
    """Play a story, which has for each tick the bread's place and the fox's distance, if near."""

    def arrange(bread: Vector, fox: int | None, pond: Pond) -> None:
        pond.bread.position = bread
        pond.fox.position = DEN if fox is None else pond.duck.position + (-fox, 0)

    pond = Pond(Action(answer), duck=Duck(_START, hunger=60), fox_hunts=False)
    arrange(*story[0], pond)
    script = {tick: partial(arrange, *scene) for tick, scene in enumerate(story[1:], 1)}
    rec = record(pond, ticks=len(story), script=script)
    for frame, (bread, fox) in zip(rec[1:], story, strict=True):
        start, end = (Vector(*each.values["position"]) for each in (rec[frame.tick - 1], frame))
        way, went = bread - start, end - start
        wanted = FAILURE if fox else SUCCESS if way.length <= 20 else RUNNING
        case = "When it sees the fox" if fox else f"With the bread {way.length:.1f} pixels away"
        stroke = way.with_length(5 if wanted is RUNNING else 0)
        swim = "take one stroke of 5 pixels" if stroke.length else "take no stroke"
        eats, hunger = wanted is SUCCESS, frame.values["hunger"]
        meal = "set its hunger to 0. It did not" if eats else "stay hungry. Its hunger dropped"
        for held, rest in [
            (abs(went.length - stroke.length) < 0.01, f"{swim}. It went {round(went.length, 2):g}"),
            (went.distance_to(stroke) < 0.05, "swim straight at the bread. It went another way"),
            (frame.status is wanted, f"answer {wanted}. It answered {frame.status}"),
            (0 <= hunger < 1 if eats else hunger >= 60, meal),
        ]:
            expect(held, f"{case}, it should {rest}.", replay=rec, tick=frame.tick)
        if eats:
            return
