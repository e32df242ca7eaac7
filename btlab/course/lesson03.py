"""The prediction and the exercises of lesson 3, on Selector."""

from collections.abc import Callable
from functools import partial
from itertools import combinations, product
from random import Random
from typing import NamedTuple

from btlab import Action, Blackboard, Condition, Node, Selector, Sequence, record
from btlab.course.checks.exercises import exercise, expect
from btlab.trees import FAILURE, SUCCESS, Status
from btlab.worlds import Duck, Pond

HUNGER = {"full": 10, "hungry": 65, "starving": 95}
SPELL = 3

sees_fox, is_hungry = Condition(Duck.sees_fox), Condition(Duck.is_hungry)
is_starving = Condition(lambda duck: duck.hunger > 90, name="is_starving")
is_day = Condition(lambda duck: duck.daytime, name="is_day")
flee, eat, paddle, sleep = map(Action, [Duck.flee, Duck.eat, Duck.paddle, Duck.sleep])
escape, feed = Sequence(sees_fox, flee, name="escape"), Sequence(is_hungry, eat, name="feed")


def when_it_flees(pond: Pond) -> str:
    """Watch the duck for 500 ticks, and say when it first flees."""
    rec = record(pond, ticks=500)
    fled = rec.first(lambda frame: frame.state_of("flee") != "idle")
    if fled is None:
        return "Never"
    return "After a meal" if rec[fled].values["meals"] else "At once"


class WatchedDuck(Duck):
    """It notes in `did` what it was asked to do on the last tick."""

    name = "duck"
    daytime = True
    did = "nothing"
    _doing: tuple[str, ...] = ()

    def flee(self) -> Status:
        self._doing += ("flee",)
        return super().flee()

    def eat(self) -> Status:
        self._doing += ("eat",)
        return super().eat()

    def paddle(self) -> Status:
        self._doing += ("paddle",)
        return super().paddle()

    def update(self) -> None:
        super().update()
        if self.look == "sleeping duck":
            self._doing += ("sleep",)
        self.did, self._doing = " and ".join(self._doing) or "nothing", ()


class Plight(NamedTuple):
    appetite: str
    fox: bool
    daytime: bool

    def __str__(self) -> str:
        time, fox = "By day" if self.daytime else "At night", "the" if self.fox else "no"
        return f"{time}, {self.appetite} and with {fox} fox in sight"


def arrange(plight: Plight, pond: Pond) -> None:
    pond.duck.position, pond.duck.hunger = (200, 250), HUNGER[plight.appetite]
    vars(pond.duck)["daytime"] = plight.daytime
    pond.fox.position = (270, 270) if plight.fox else (545, 45)


def watch(tree: Node, seed: int, times: list[bool], wanted: Callable[[Plight], str]) -> None:
    """Put one duck in every plight in turn, and expect it to change its mind at once."""
    plights = [Plight(*each) for each in product(HUNGER, [False, True], times)]
    Random(seed).shuffle(plights)
    story = [plight for plight in plights for _ in range(SPELL)]
    # A tree with memory may miss just one change, so each is made in both directions.
    for one, other in combinations(plights, 2):
        if sum(was != now for was, now in zip(one, other, strict=True)) == 1:
            story += [one, other, one]
    script = {tick: partial(arrange, plight) for tick, plight in enumerate(story, 1)}
    pond = Pond(tree, seed=seed, duck=WatchedDuck((200, 250)), fox_hunts=False)
    rec = record(pond, ticks=1 + len(story), script=script)
    for frame, plight in zip(rec[2:], story, strict=True):
        did = frame.values["did"]
        message = f"{plight}, the duck should {wanted(plight)}. What it did: {did}."
        expect(did == wanted(plight), message, replay=rec, tick=frame.tick)


def usual(plight: Plight) -> str:
    return "flee" if plight.fox else "paddle" if plight.appetite == "full" else "eat"


_TOO_TIMID = Selector(escape, Sequence(is_starving, eat), feed, paddle)
_TOO_BOLD = Selector(feed, escape, paddle)


@exercise(
    variable="bold_duck",
    hints=[
        "Write one branch for each line of the list, with the most urgent on the left.",
        "The same leaf can stand at two places in a tree.",
    ],
    wrong={
        "The fox outranks starvation. A branch can interrupt only those on its right.": _TOO_TIMID,
        "Mere hunger outranks the fox, and only starvation should.": _TOO_BOLD,
    },
    leaves=[sees_fox, is_hungry, is_starving, flee, eat, paddle],
    scenarios=1,
)
def priorities(answer: Node, seed: int) -> None:
    """Flee, eat, paddle."""
    watch(answer, seed, [True], lambda now: "eat" if now.appetite == "starving" else usual(now))


_EATS_AT_NIGHT = Selector(escape, feed, Sequence(is_day, paddle), sleep)
_NEVER_PADDLES = Selector(escape, Sequence(is_day, feed), sleep, paddle)
_SLEEPS_THROUGH = Selector(Sequence(is_day, Selector(escape, feed, paddle)), sleep)


@exercise(
    variable="sleepy_duck",
    points=2,
    hints=[
        "`sleep` never fails either, so moving it to the left only starves something else.",
        "For `sleep` to get a turn, all that is on its left must fail at night.",
    ],
    wrong={
        "`paddle` never fails, so `sleep` is starved.": Selector(escape, feed, paddle, sleep),
        "`sleep` never fails, so now it starves the rest.": Selector(escape, sleep, feed, paddle),
        "`feed` outranks `sleep`, and nothing keeps it to the daytime.": _EATS_AT_NIGHT,
        "`paddle` gets no turn. By day it should be tried whenever `feed` fails.": _NEVER_PADDLES,
        "It flees only by day. `escape` should come before any test of the time.": _SLEEPS_THROUGH,
    },
    leaves=[sees_fox, is_hungry, is_day, flee, eat, paddle, sleep],
    scenarios=1,
)
def starved(answer: Node, seed: int) -> None:
    """Feed a starved branch."""
    times = [True, False]
    watch(answer, seed, times, lambda now: usual(now) if now.daytime or now.fox else "sleep")


smoke = Condition(lambda room: room.smoke, name="smoke")
heat = Condition(lambda room: room.heat, name="heat")
glow = Condition(lambda room: room.glow, name="glow")


@exercise(
    variable="alarm",
    points=2,
    hints=[
        "Say the table in words, using only `and` and `or`.",
        "A Selector lists the ways to succeed, and a Sequence lists what one way needs.",
        "Python's own `and` and `or` build no tree: each gives back just one of its two nodes.",
    ],
    wrong={
        "Any one sign sets it off, as in a Selector of all three.": Selector(smoke, heat, glow),
        "It waits for every sign, as a Sequence of all three does.": Sequence(smoke, heat, glow),
        "It needs smoke, but the table has a way without.": Sequence(smoke, Selector(heat, glow)),
    },
    leaves=[smoke, heat, glow],
    scenarios=1,
)
def truth_table(answer: Node, seed: int) -> None:
    """Match a truth table."""
    for row in product([False, True], repeat=3):
        room = dict(zip(["smoke", "heat", "glow"], row, strict=True))
        rec = record(answer, Blackboard(**room), ticks=1)
        wanted = SUCCESS if sum(row) >= 2 else FAILURE
        signs = " and ".join(sign for sign in room if room[sign]) or "no sign of fire"
        message = f"With {signs}, it should answer {wanted}. It answered {rec[1].status}."
        expect(rec[1].status is wanted, message, replay=rec)
