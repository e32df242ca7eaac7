"""The prediction and exercises of lesson 13, on how the order of children changes their time.

The example is from chapter 9 of Colledanchise and Ögren, Behavior Trees in Robotics and AI.
"""

from collections.abc import Callable, Generator
from itertools import pairwise, product
from math import ceil, isclose, prod, sqrt
from numbers import Real
from random import Random
from statistics import fmean
from typing import NamedTuple

from btlab import Action, Node, Sprite, World
from btlab.course.checks.exercises import exercise, expect


class Odds(NamedTuple):
    """A node's chance of success, and its mean times to succeed and to fail."""

    p: float
    to_succeed: float
    to_fail: float


# Two inputs differ from Table 9.2 of the January 2018 preprint: the floor's rates are swapped, and
# one hand's failure rate is 2, not 20. We inferred both, and have not checked the printed book.
LEAVES = {
    "floor": Odds(0.3, 1 / 0.0167, 1 / 0.01),
    "drawer": Odds(0.8, 1 / 0.01, 1 / 0.01),
    "closet": Odds(0.2, 1 / 0.005, 1 / 0.0056),
    "one hand": Odds(0.1, 1 / 0.1, 1 / 2),
    "two hands": Odds(0.5, 1 / 0.1, 1 / 0.05),
}
BOOK = {
    "tree": (5.9039e-3, 4.4832e-3),
    "search": (6.2905e-3, 2.6415e-3),
    "grasp": (9.6060e-2, 4.8780e-2),
}
"""The success and failure rates of the book's Table 9.1."""


def room(tree: Node, *, seed: int = 0) -> World:
    """Return a robot and three places to search, where a tick is a second."""
    world = World(seed=seed)
    world.ground, world.pace = "floor", 12
    world.add(Sprite((130, 300), name="floor", look="bay", radius=40))
    world.add(Sprite((300, 70), name="drawer", look="crate", radius=28))
    world.add(Sprite((530, 250), name="closet", look="door", radius=40))
    world.add(Sprite((300, 220), name="robot", look="robot", radius=16), tree)
    return world


def acted(name: str) -> Node:
    """Return one of the five leaves, acted out in a `room` second by second."""

    def act(robot: Sprite) -> Generator[None, None, bool]:
        odds, world = LEAVES[name], robot.world
        works = world.random.random() < odds.p
        mean = odds.to_succeed if works else odds.to_fail
        for _ in range(ceil(world.random.expovariate(1 / mean))):
            if name in world:
                _search(robot, world[name])
            yield
        return works

    return Action(act, name=name)


def _search(robot: Sprite, place: Sprite) -> None:
    """Take one step towards a place, or round it once it is near."""
    side = (robot.position - place.position).with_length(55).rotated(degrees=8)
    robot.move((place.position + side - robot.position).limited(robot.max_speed))


def effect_of_the_swap(samples: list[tuple[list[float], list[float]]]) -> dict[str, bool]:
    """Compare floor first with drawer first, given the times of their successes and failures."""
    floor_p, drawer_p = (len(found) / len(found + missed) for found, missed in samples)
    floor_time, drawer_time = (fmean(found + missed) for found, missed in samples)
    # Three standard errors of the difference between the two shares.
    luck = 3 * sqrt(sum(len(won) * len(lost) / len(won + lost) ** 3 for won, lost in samples))
    equal = abs(floor_p - drawer_p) <= luck
    return {
        "Floor first finds the keys more often": floor_p - drawer_p > luck,
        "Drawer first finds them more often": drawer_p - floor_p > luck,
        "Equally often, but floor first is quicker": equal and floor_time < drawer_time,
        "Equally often, but drawer first is quicker": equal and drawer_time < floor_time,
    }


def _random_odds(random: Random, count: int) -> list[Odds]:
    roll = random.randint
    return [Odds(roll(1, 9) / 10, roll(1, 60), roll(1, 60)) for _ in range(count)]


def _every_case(children: list[Odds], stop_on: bool) -> Odds:
    """Average over every way that the children could answer, asked or not."""
    chance, time = {True: 0.0, False: 0.0}, {True: 0.0, False: 0.0}
    for answers in product([True, False], repeat=len(children)):
        case = list(zip(children, answers, strict=True))
        weight = prod(child.p if works else 1 - child.p for child, works in case)
        asked = case[: answers.index(stop_on) + 1] if stop_on in answers else case
        result = asked[-1][1]
        chance[result] += weight
        time[result] += weight * sum(c.to_succeed if works else c.to_fail for c, works in asked)
    return Odds(chance[True], time[True] / chance[True], time[False] / chance[False])


def _adds_times(children: list[Odds]) -> Odds:
    return _every_case(children, False)._replace(to_fail=sum(child.to_fail for child in children))


def _forgets_to_divide(children: list[Odds]) -> Odds:
    odds = _every_case(children, False)
    return odds._replace(to_fail=odds.to_fail * (1 - odds.p))


def _forgets_the_successes(children: list[Odds]) -> Odds:
    instant = [child._replace(to_succeed=0) for child in children]
    return _every_case(children, False)._replace(to_fail=_every_case(instant, False).to_fail)


@exercise(
    variable="sequence_odds",
    points=2,
    hints=["A Sequence fails at child k if all before it succeed, and then child k fails."],
    wrong={
        "A Sequence stops at its first failure, so the failure times do not add up.": _adds_times,
        "A mean over the failures alone is divided by the chance of failing.": _forgets_to_divide,
        "The time to fail includes the successes that came before.": _forgets_the_successes,
        "These are a Selector's odds. Exchange success and failure.": lambda children: _every_case(
            children, True
        ),
    },
)
def table(answer: Callable[[list[Odds]], Odds], seed: int) -> None:
    """Reproduce the book's table"""
    leaves, random = list(LEAVES.values()), Random(seed)
    halves = [_every_case(leaves[:3], True), _every_case(leaves[3:], True)]
    twins = _random_odds(random, 2) * 2
    for children in [halves, *(_random_odds(random, count) for count in (1, 3, 5)), twins]:
        got, want = answer(list(children)), _every_case(children, False)
        if children is halves:
            want = Odds(want.p, 1 / BOOK["tree"][0], 1 / BOOK["tree"][1])
        case = "[search, grasp]" if children is halves else children
        if not isinstance(got, tuple) or [isinstance(x, Real) for x in got] != [True] * 3:
            expect(False, f"For {case}, expected an Odds of three numbers, and got {got!r}.")
        for field, ours, theirs in zip(Odds._fields, want, map(float, got), strict=True):
            message = f"For {case}, {field} should be {ours:.5g}, and it is {theirs:.5g}."
            expect(isclose(theirs, ours, rel_tol=2e-4), message)


def _mean_time(children: list[Odds]) -> float:
    time = 0.0
    for p, to_succeed, to_fail in reversed(children):
        time = p * to_succeed + (1 - p) * (to_fail + time)
    return time


def _sorts_by(key: Callable[[Odds], float]) -> Callable[[list[Odds]], list[Odds]]:
    return lambda children: sorted(children, key=key)


@exercise(
    variable="best_order",
    points=3,
    hints=[
        "Take two neighbours. Write the mean time in each order, and see which is smaller.",
        "Trying every order of 30 children never finishes. Find a number to sort them by.",
    ],
    wrong={
        "It puts the likeliest first, but the likeliest may be slow.": _sorts_by(lambda c: -c.p),
        "It puts the quickest first, but the quickest may be hopeless.": _sorts_by(
            lambda child: _mean_time([child])
        ),
        "It counts only the time to succeed, but failures take time too.": _sorts_by(
            lambda child: child.to_succeed / child.p
        ),
        "This is the slowest order, so turn it round.": _sorts_by(
            lambda child: child.p / _mean_time([child])
        ),
    },
)
def order(answer: Callable[[list[Odds]], list[Odds]], seed: int) -> None:
    """Find the best order"""
    random = Random(seed)
    pairs = [
        [Odds(0.4, 1, 60), Odds(0.5, 5, 5)],
        [Odds(0.5, 10, 20), Odds(0.1, 10, 0.5)],
        [Odds(0.1, 8, 8), Odds(0.9, 10, 10)],
    ]
    ties = [Odds(0.25, 4, 4), Odds(0.5, 8, 8), Odds(0.5, 1, 1), Odds(0.25, 4, 4)]
    for children in [*pairs, ties, *(_random_odds(random, count) for count in (1, 3, 5, 30))]:
        got = answer(list(children))
        same = isinstance(got, list | tuple) and sorted(got) == sorted(children)
        expect(same, f"Expected a list of the children {children} in some order, and got {got!r}.")
        # If no two neighbours would do better to change places, no other order is better.
        for first, second in pairwise(got):
            now = _mean_time([first, second])
            saving = now - _mean_time([second, first])
            took = f"You put {first} just before {second}. Those two take {now:.4g} s on average"
            expect(saving <= 1e-9, f"{took}, and {saving:.3g} s less the other way round.")
