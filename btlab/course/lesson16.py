"""The world, prediction and exercises of lesson 16, on choosing by scores."""

from collections.abc import Callable
from functools import lru_cache
from itertools import combinations, groupby, pairwise, permutations
from math import isclose, isfinite
from numbers import Real
from random import Random
from statistics import fmean

from btlab import (
    RUNNING,
    SUCCESS,
    Action,
    Condition,
    Node,
    Recording,
    Selector,
    Sequence,
    Sprite,
    Status,
    Utility,
    Vector,
    World,
    record,
)
from btlab.course.checks.exercises import exercise, expect
from btlab.motion.pen import Pen

PLACES = {"thirst": "water", "hunger": "carrots", "tiredness": "shade"}
"""Where each need is met."""
LOOKS = {"water": "💧", "carrots": "🥕", "shade": "🌳"}
REACH, RELIEF = 30, 0.08
"""How near the pony must be to a place, and how much of a need each tick there takes away."""
DAY = 150
"""How many ticks a design is judged on."""


class Pony(Sprite):
    """A pony with three needs, each from 0 to 1."""

    look, radius, max_speed = "🐴", 18, 16
    thirst = hunger = tiredness = 0.0

    def distance_to(self, place: str) -> float:
        """Return how far it is to "water", "carrots" or "shade"."""
        return self.position.distance_to(self.world[place].position)

    def drink(self) -> Status:
        return self._meet("thirst")

    def eat(self) -> Status:
        return self._meet("hunger")

    def rest(self) -> Status:
        return self._meet("tiredness")

    def _meet(self, need: str) -> Status:
        """Walk to the place for a need, and stay there until the need is 0."""
        way = self.world[PLACES[need]].position - self.position
        if way.length > REACH:
            self.move(way.with_length(self.max_speed))
            return RUNNING
        setattr(self, need, max(0.0, getattr(self, need) - RELIEF))
        return RUNNING if getattr(self, need) else SUCCESS


drink, eat, rest = Action(Pony.drink), Action(Pony.eat), Action(Pony.rest)
ACTIONS = {"thirst": drink, "hunger": eat, "tiredness": rest}


class Paddock(World):
    """A pony and three places. The seed scatters those, and picks how fast each need grows.

    `misery` is the mean of the squares of the needs, over all the ticks so far, times 100.
    """

    pace = 10

    def __init__(self, tree: Node, seed: int = 0) -> None:
        super().__init__(seed=seed)
        for (name, look), spot in zip(LOOKS.items(), self._spots(), strict=True):
            self.add(Sprite(spot, name=name, look=look, radius=22))
        needs = {need: self.random.uniform(0.2, 0.5) for need in PLACES}
        self.pony = self.add(Pony((300, 200), name="pony", **needs), tree)  # type: ignore[arg-type]
        self.growth = {need: self.random.uniform(0.001, 0.012) for need in PLACES}
        self.misery = 0.0

    def _spots(self) -> list[Vector]:
        roll = self.random.uniform
        while True:
            spots = [Vector(roll(60, 540), roll(60, 330)) for _ in PLACES]
            if all((one - other).length > 110 for one, other in combinations(spots, 2)):
                return spots

    def update(self) -> None:
        pony, squares = self.pony, 0.0
        for need, growth in self.growth.items():
            setattr(pony, need, level := min(1.0, getattr(pony, need) + growth))
            squares += level * level
        self.misery += (100 * squares / 3 - self.misery) / self.ticks

    def on_draw(self, pen: Pen) -> None:
        pen.polygon([(0, 0), (600, 0), (600, 400), (0, 400)], color=("#e9f2da", "#222d1f"))
        pen.text(f"misery {self.misery:.1f}", (300, 386))
        for need, place in PLACES.items():
            level, start = getattr(self.pony, need), self[place].position + Vector(-40, -32)
            pen.line(start, start + Vector(80, 0), color="#88888855", width=7)
            pen.line(start, start + Vector(80 * level, 0), color=("#7a5230", "#d9b38c"), width=7)
            pen.text(f"{need} {level:.2f}", start + Vector(40, -14), size=14)


def side_by_side(tree: Node, **needs: float) -> Paddock:
    """Return a paddock with the pony midway between water and carrots. Needs grow alike."""
    paddock = Paddock(tree)
    for place, spot in {"water": (230, 200), "carrots": (370, 200), "shade": (300, 70)}.items():
        paddock[place].position = Vector(*spot)
    paddock.growth = dict.fromkeys(PLACES, 0.005)
    for need in PLACES:
        setattr(paddock.pony, need, needs.get(need, 0.0))
    return paddock


def visits(rec: Recording) -> list[tuple[str, int]]:
    """Return each need that the pony met in turn, and for how many ticks in a row it did."""
    met = (
        next((need for need in PLACES if now.values[need] < before.values[need]), None)
        for before, now in pairwise(rec)
    )
    return [(need, len(list(ticks))) for need, ticks in groupby(met) if need]


def what_happens(paddock: Paddock) -> str:
    """Return which of the prediction's options a paddock bears out."""
    lengths = [ticks for _, ticks in visits(record(paddock, ticks=40))]
    if not lengths:
        return "It stands between them, and never chooses"
    if max(lengths) == 1:
        return "One bite, one sip, one bite, and so on"
    return "It eats its fill, and then drinks"


@exercise(
    variable="nearness",
    hints=[
        "A straight line reaches 0 sooner or later. Try dividing, or a power.",
        "What is 1 / (1 + x) when x is 0, when it is 1, and when it is large?",
    ],
    wrong={
        "A straight line reaches 0, and then a far place counts for nothing.": lambda d: max(
            0, 1 - d / 200
        ),
        "This grows with the distance, so the pony would prefer what is far.": lambda d: (
            d / (d + 100)
        ),
    },
    scenarios=1,
)
def shape(answer: Callable[[float], float], seed: int) -> None:
    """Shape a score"""
    random = Random(seed)
    distances = sorted({0, 5, 100, 700, *(10 * random.randint(1, 69) for _ in range(30))})
    scores = {distance: answer(distance) for distance in distances}
    for distance, score in scores.items():
        is_number = isinstance(score, Real) and isfinite(score)
        expect(is_number, f"nearness({distance}) should be a number, and is {score!r}.")
    for distance, wanted in (0, 1), (100, 0.5):
        message = f"nearness({distance}) should be {wanted}, and is {float(scores[distance]):.3g}."
        expect(isclose(scores[distance], wanted, abs_tol=0.005), message)
    for near, far in pairwise(distances):
        said = f"nearness({far}) is {float(scores[far]):.3g}"
        expect(scores[far] > 0, f"{said}. It should stay above 0, however far the place is.")
        message = f"{said}. It should be less than nearness({near}), {float(scores[near]):.3g}."
        expect(scores[far] < scores[near], message)


def _by_need(stickiness: float) -> Node:
    options = [(lambda pony, need=need: getattr(pony, need), ACTIONS[need]) for need in PLACES]
    return Utility(*options, stickiness=stickiness)


def _expect_fair(tree: Node, seed: int) -> None:
    """Fail a tree that helps the pony in any way but by walking to a place and staying there."""
    paddock, squares = Paddock(tree, seed), 0.0
    rec, advice = record(paddock, ticks=DAY // 2), "Leave all changes to `drink`, `eat` and `rest`."
    for before, now in pairwise(rec):
        was_at, is_at = (Vector(*frame.values["position"]) for frame in (before, now))
        is_fair = was_at.distance_to(is_at) < Pony.max_speed + 0.01
        for need, place in PLACES.items():
            level = min(1, before.values[need] + paddock.growth[need])
            relief = RELIEF * (was_at.distance_to(paddock[place].position) < REACH + 0.01)
            is_fair &= now.values[need] > level - relief - 1e-6
            squares += level * level
        if not is_fair:
            message = f"On tick {now.tick}, the pony moves or a need falls too fast. {advice}"
            return expect(False, message, replay=rec, tick=now.tick)
    counted = rec[-1].stored.world["misery"]
    return expect(counted > 100 * squares / 3 / rec.ticks - 1e-6, f"`misery` is too low. {advice}")


@exercise(
    variable="steady",
    points=2,
    hints=[
        "The need that is being met falls by 0.08 a tick. How far behind is it after four ticks?",
        "One rule gives the least stickiness that will do, and the other gives the most.",
    ],
    wrong={
        "With no stickiness, one mouthful is enough to change the winner.": _by_need(0),
        "With this much stickiness, no other need can ever take over.": _by_need(1),
    },
    scenarios=1,
)
def dithering(answer: Node, seed: int) -> None:
    """Cure the dithering"""
    random = Random(seed)
    for first, second in permutations(PLACES, 2):
        level, its, other = random.randint(60, 80) / 100, ACTIONS[first].name, ACTIONS[second].name
        needs = {first: level + 0.01, second: level}
        rec = record(side_by_side(answer, **needs), ticks=16)
        start = f"With {first} at {needs[first]:.2f} and {second} at {level:.2f}, the pony should"
        need, ticks = next(iter(visits(rec)), ("", 0))
        expect(need == first, f"{start} {its} first, and it does not.", replay=rec, tick=1)
        message = f"{start} {its} for at least 5 ticks in a row, and it stops after {ticks}."
        if need == first:
            begins = next(b.tick for a, b in pairwise(rec) if b.values[need] < a.values[need])
            expect(ticks >= 5, message, replay=rec, tick=begins + ticks)

        def emergency(paddock: Paddock, first: str = first, second: str = second) -> None:
            setattr(paddock.pony, second, getattr(paddock.pony, first) + 0.61)

        rec = record(side_by_side(answer, **{first: 0.35}), ticks=6, script={5: emergency})
        message = (
            f"After tick 5, {second} jumps to 0.61 above {first}. "
            f"The pony should turn to `{other}` at once, and it does not."
        )
        is_off = other in rec[6].trace.named and rec[6].state_of(other) == "running"
        expect(is_off, message, replay=rec, tick=6)
    _expect_fair(answer, seed)


def _first_if(need: str) -> Node:
    is_urgent = Condition(lambda pony: getattr(pony, need) > 0.3, name=f"{need} > 0.3")
    return Sequence(is_urgent, ACTIONS[need], memory=True)


_FIXED_ORDER = Selector(_first_if("thirst"), _first_if("hunger"), rest, memory=True)


def _misery(tree: Node, seed: int) -> float:
    paddock = Paddock(tree, seed)
    for _ in range(DAY):
        paddock.step()
    return paddock.misery


@lru_cache(maxsize=1000)
def _to_beat(seed: int) -> float:
    return _misery(_FIXED_ORDER, seed)


@exercise(
    variable="thrifty",
    points=3,
    hints=[
        "Watch a seed on which you lose. How much of the day does the pony spend walking?",
        "A small need that can be met here may be worth more than a large one far away.",
    ],
    wrong={
        "These scores dither, so the pony spends its day walking.": _by_need(0),
        "Stickiness helps, but these scores do not know how far away each place is.": _by_need(1),
    },
    scenarios=1,
)
def beat_the_order(answer: Node, seed: int) -> None:
    """Beat the fixed order over 200 seeds"""
    _expect_fair(answer, seed)
    yours: dict[int, float] = {}
    for each in range(200 * seed, 200 * seed + 200):
        yours[each] = _misery(answer, each)
        if len(yours) == 20 and fmean(yours.values()) > 2 * fmean(map(_to_beat, yours)):
            break  # So far behind, it cannot win.
    mine, theirs = fmean(yours.values()), fmean(map(_to_beat, yours))
    worst = max(yours, key=lambda each: yours[each] - _to_beat(each))
    is_better = mine <= 5 / 6 * theirs
    expect(
        is_better,
        f"Over {len(yours)} seeds, your mean misery is {mine:.2f}, and the fixed order's is "
        f"{theirs:.2f}. Yours should be a sixth less: at most {5 / 6 * theirs:.2f}. "
        f"The replay shows seed {worst}, where yours compares worst.",
        replay=None if is_better else record(Paddock(answer, worst), ticks=DAY),
        tick=1,
    )
