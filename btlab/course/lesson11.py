"""The prediction and exercises of lesson 11, on plans, runs and blackboards."""

from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from random import Random

from btlab import LazySequence, Node, Repeat, Selector, Sequence, TreeError, Vector, record
from btlab.course.checks.exercises import exercise, expect
from btlab.motion import Point
from btlab.tracing import Recording
from btlab.trees.leaves import Action, Condition, Set, Wait
from btlab.worlds.patrol import Patrol, Sentry, all_posts, post

Claim = Callable[[Sentry], str | None]
_CORNER, _SQUARE = Vector(140, 40), 32


def on_a_grid(version: int, points: Iterable[Point], start: Point) -> Recording:
    """Record a patrol whose places are given in squares, on a grid of ten that fills the stage."""
    begin, *posts = (_CORNER + Vector(*point) * _SQUARE for point in [start, *points])
    return record(Patrol(version=version, waypoints=posts, start=begin, intruders=0), ticks=160)


def first_stops(versions: Mapping[str, Recording]) -> str:
    """Say at which two places on the grid version 3 stops first."""
    values = versions["version 3"][-1].values
    places = [(Vector(*values["waypoints"][n]) - _CORNER) / _SQUARE for n in values["visited"][:2]]
    return ", then ".join(f"({x:g}, {y:g})" for x, y in places)


def _ring(tree: Node, random: Random, posts: int, sentries: int = 1) -> Patrol:
    """Return a patrol with no intruders, whose posts stand in a circle."""
    turn = random.uniform(0, 360)
    points = [Vector.polar(140, degrees=turn + 360 * n / posts) + (300, 200) for n in range(posts)]
    fast = Sentry(max_speed=20, home=None)
    return Patrol(tree, waypoints=points, sentries=sentries, intruders=0, sentry=fast)


def _lure(sentry: Sentry, number: int) -> None:
    """Leave a sentry as a chase would: halted, and a little way from one of the posts."""
    assert sentry.brain
    sentry.brain.halt()
    sentry.position, sentry.visited = Vector(*sentry.waypoints[number]).lerp((300, 200), 0.25), []


_FIXED_LOOP = Repeat(LazySequence(lambda sentry: all_posts(sentry)[:1] + all_posts(sentry)[:0:-1]))
_ENDS_AT_0 = LazySequence(lambda sentry: all_posts(sentry)[sentry.closest() :: -1])


@exercise(
    variable="backwards",
    hints=["A LazySequence calls its function again after a halt. Ask sentry.closest() there."],
    wrong={
        "A fixed loop starts from the same post wherever the chase ended.": _FIXED_LOOP,
        "After post 0 comes the last post, and not the closest again.": _ENDS_AT_0,
    },
)
def resume(answer: Node, seed: int) -> None:
    """Resume at the closest point"""
    random = Random(seed)
    posts = random.randint(4, 7)
    near = random.randrange(1, posts)
    script = {20: lambda world: _lure(world.sentry, near)}
    rec = record(_ring(answer, random, posts), ticks=110, script=script)
    want = [(near - n) % posts for n in range(posts + 1)]
    got = max((frame.values["visited"][: posts + 1] for frame in rec[21:]), key=len)
    message = f"Left near post {near} on tick 20, it should visit {want}, and it visited {got}."
    astray = (f.tick for f in rec[21:] if (seen := f.values["visited"]) != want[: len(seen)])
    expect(got == want, message, replay=rec, tick=next(astray, None))


_FORGETS = LazySequence(lambda sentry: (all_posts(sentry) * 2)[sentry.closest() :][:2] * 20)
_SAME_FOR_ALL = Repeat(Sequence(post(0), post(1), memory=True))


@exercise(
    variable="beat",
    points=2,
    hints=["Where can each sentry keep a number of its own that outlives a halt?"],
    wrong={
        "A run forgets at a halt, so the beat must be kept on the sentry.": _FORGETS,
        "A number in the plan is the same for every sentry.": _SAME_FOR_ALL,
    },
)
def beats(answer: Node, seed: int) -> None:
    """Two sentries, one tree"""
    random = Random(seed)
    posts = random.randint(5, 7)
    world = _ring(answer, random, posts, sentries=2)
    homes = random.sample([random.randrange(1, posts - 2), posts - 1], 2)
    for sentry, home in zip(world.sentries, homes, strict=True):
        sentry.position = sentry.waypoints[home]

    def swap(patrol: Patrol) -> None:
        for sentry, home in zip(patrol.sentries, reversed(homes), strict=True):
            _lure(sentry, home)

    rec = record(world, ticks=110, script={45: swap})
    for sentry, home in zip(world.sentries, homes, strict=True):
        own, its = {home, (home + 1) % posts}, rec.of(sentry.name)
        for tick, when in [(44, "At first"), (110, "After the chase")]:
            got = its[tick].values["visited"]
            message = f"{when}, {sentry.name} should pace between {sorted(own)}. It visited {got}."
            expect(set(got) == own and len(got) >= 3, message, replay=its, tick=tick)


def raid(claim: Claim, *, seed: int = 0) -> Patrol:
    """Return three sentries who see the whole field, and pick among intruders with `claim`."""

    def choose(sentry: Sentry) -> str | None:
        name, seen = claim(sentry), [intruder.name for intruder in sentry.intruders()]
        if name is not None and name not in seen:
            raise TreeError(f"The claim was {name!r}. Return None, or one of the names {seen}.")
        return name

    attack = Sequence(
        Set("target", choose),
        Condition(lambda sentry: sentry.target is not None, name="has a target"),
        Action(Sentry.chase),
        Action(Sentry.shoot),
        name="attack",
    )
    tree = Selector(attack, Wait(name="stand by"))
    world = Patrol(tree, seed=seed, sentries=3, intruders=4, sentry=Sentry(sight=800, max_speed=8))
    world.blackboard["claims"] = {}
    for sprite in world.intruders:
        sprite.position = world.random.uniform(150, 550), world.random.uniform(50, 350)
    for number, sentry in enumerate(world.sentries):
        sentry.position = 40, 160 + 40 * number
    return world


def _nearest(sentry: Sentry) -> str | None:
    return next((intruder.name for intruder in sentry.intruders()), None)


def _never_released(sentry: Sentry) -> str | None:
    claims = sentry.world.blackboard.claims
    if sentry.target:
        return sentry.target
    name = next((each.name for each in sentry.intruders() if each.name not in claims), None)
    if name:
        claims[name] = sentry.name
    return name


@exercise(
    variable="claim",
    points=3,
    hints=["Keep one entry for each sentry in the claims, and write it on every call."],
    wrong={
        "Sentries that choose alone choose the same intruder.": _nearest,
        "A claim that is never given up protects an intruder who comes back.": _never_released,
    },
    scenarios=2,
)
def claims(answer: Claim, seed: int) -> None:
    """Claim a target without conflict"""
    world = raid(answer, seed=seed)
    rec = record(world, ticks=130)
    targets = {s.name: [f.values["target"] for f in rec.of(s.name)] for s in world.sentries}
    hit = {i.name: [f.values["hit"] for f in rec.of(i.name)] for i in world.intruders}
    taken = list(zip(*targets.values(), strict=True))
    for name, own in targets.items():
        its = rec.of(name)
        scores = [frame.values["hits"] for frame in its]
        for tick, (old, new) in enumerate(pairwise(own), 1):
            alone = new is None or taken[tick].count(new) == 1
            expect(alone, f"Only one sentry should be after {new}.", replay=its, tick=tick)
            steady = old in (None, new) or hit[old][tick] or scores[tick] > scores[tick - 1]
            expect(steady, f"{name} gave up {old} before it was hit.", replay=its, tick=tick)
            lately = range(max(0, tick - 2), tick + 1)
            free = [i for i in hit if not any(hit[i][t] or i in taken[t] for t in lately)]
            message = f"{name} stands by, while nobody is after {' or '.join(free)}."
            expect(old or new or not free, message, replay=its, tick=tick)
