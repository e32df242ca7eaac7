"""The prediction and exercises of lesson 11, on plans, runs and blackboards."""

from collections.abc import Callable, Container, Generator, Iterable, Iterator, Mapping
from itertools import count, cycle, pairwise
from random import Random
from typing import Any

from btlab import LazySequence, Node, Selector, Sequence, Status, TreeError, Vector, record
from btlab.course.checks.exercises import exercise, expect
from btlab.motion import Point
from btlab.tracing import Recording
from btlab.trees.leaves import Action, Condition, Set, Wait
from btlab.worlds.patrol import HIDEOUTS, Patrol, Sentry, all_posts, post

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
    fast = Sentry(max_speed=40, home=None)
    return Patrol(tree, waypoints=points, sentries=sentries, intruders=0, sentry=fast)


def _lure(sentry: Sentry, number: int) -> None:
    """Leave a sentry as a chase would: halted, and a little way from one of the posts."""
    assert sentry.brain
    sentry.brain.halt()
    sentry.position, sentry.visited = Vector(*sentry.waypoints[number]).lerp((300, 200), 0.25), []


def _stops(rec: Recording, after: int, until: int) -> dict[int, int]:
    """Return the posts that a sentry came to between two ticks, by the tick of each visit."""
    visited = enumerate(pairwise(f.values["visited"] for f in rec[after : until + 1]), after + 1)
    return {tick: new[-1] for tick, (old, new) in visited if new and new != old}


def _falling(sentry: Sentry, first: int) -> Iterator[Node]:
    return (post(number % len(sentry.waypoints)) for number in count(first, -1))


def _rising(sentry: Sentry) -> Iterator[Node]:
    return (post(number % len(sentry.waypoints)) for number in count(sentry.closest()))


_FIXED_LOOP = LazySequence(lambda sentry: _falling(sentry, 0))
_ENDS_AT_0 = LazySequence(lambda sentry: all_posts(sentry)[sentry.closest() :: -1])


@exercise(
    variable="backwards",
    hints=["A LazySequence calls its function again after a halt. Ask sentry.closest() there."],
    wrong={
        "It starts from post 0, wherever the chase ended.": _FIXED_LOOP,
        "It stays at post 0. After post 0 comes the last post.": _ENDS_AT_0,
        "It goes round in rising order, as the day shift does.": LazySequence(_rising),
    },
)
def resume(answer: Node, seed: int) -> None:
    """Resume at the closest point"""
    random = Random(seed)
    posts = random.randint(5, 7)
    near = random.choice([1, posts - 1])  # Not the post that it is heading for when it is halted.
    script = {12: lambda world: _lure(world.sentry, near)}
    rec = record(_ring(answer, random, posts), ticks=100, script=script)
    stages = [("It began at", 0, 0, 12, 2), ("A chase left it near", near, 12, 100, posts + 1)]
    for how, first, after, until, least in stages:
        stops = _stops(rec, after, until)
        want = [(first - n) % posts for n in range(max(len(stops), least))]
        astray = [n for n, stop in enumerate(stops.values()) if stop != want[n]]
        shown = astray[0] + 1 if astray else least
        got, tick = [*stops.values()][:shown], [*stops][astray[0]] if astray else until
        message = f"The posts are 0 to {posts - 1}. {how} post {first}, so it should visit"
        message += f" {want[:shown]}. By tick {tick} it had visited {got}."
        expect(not astray and len(stops) >= least, message, replay=rec, tick=tick)


def _pace(sentry: Sentry, home: int) -> Iterator[Node]:
    return map(post, cycle([home, (home + 1) % len(sentry.waypoints)]))


def _forgets_0(sentry: Any) -> Iterator[Node]:
    sentry.home = sentry.home or sentry.closest()
    return _pace(sentry, sentry.home)


_FORGETS = LazySequence(lambda sentry: _pace(sentry, sentry.closest()))
_FORGETS_0 = LazySequence(_forgets_0)
_SAME_FOR_ALL = LazySequence(lambda sentry: _pace(sentry, 0))


@exercise(
    variable="beat",
    points=2,
    hints=["Where can each sentry keep a number of its own that outlives a halt?"],
    wrong={
        "A run forgets at a halt, so the beat must be kept on the sentry.": _FORGETS,
        "Only a home of 0 is forgotten. In a test, 0 counts as false, as None does.": _FORGETS_0,
        "Every sentry walks the same beat, wherever it began.": _SAME_FOR_ALL,
    },
    scenarios=2,
)
def beats(answer: Node, seed: int) -> None:
    """Two sentries, one tree"""
    random = Random(seed)
    posts = random.randint(5, 7)
    for end in (0, posts - 1):
        homes = random.sample([end, random.randrange(2, posts - 2)], 2)
        _try_beats(_ring(answer, random, posts, sentries=2), homes)


def _try_beats(world: Patrol, homes: list[int]) -> None:
    for sentry, home in zip(world.sentries, homes, strict=True):
        sentry.position = sentry.waypoints[home]

    def swap(patrol: Patrol) -> None:
        for sentry, home in zip(patrol.sentries, reversed(homes), strict=True):
            _lure(sentry, home)

    rec = record(world, ticks=70, script={30: swap})
    for sentry, home in zip(world.sentries, homes, strict=True):
        own, its = (home, (home + 1) % len(sentry.waypoints)), rec.of(sentry.name)
        wanted = f"`{sentry.name}` began at post {home}, so its beat is posts {home} and {own[1]}."
        for when, after, until in [("Before the chase", 0, 30), ("After the chase", 30, 70)]:
            stops = _stops(its, after, until)
            for tick, stop in stops.items():
                message = f"{wanted} {when}, it went to post {stop}."
                expect(stop in own, message, replay=its, tick=tick)
            message = (
                f"{wanted} {when}, it should keep pacing, and visited only {[*stops.values()]}."
            )
            expect(len(stops) >= 3, message, replay=its, tick=until)


class _Guard(Sentry):
    """A sentry whose `target` outlasts a hit, so that `claim` can see which claim to give up."""

    sight, max_speed = 800, 8

    def shoot(self) -> Generator[None, None, Status]:
        target = self.target
        status = yield from super().shoot()
        self.target = target
        # One that is hit at its own hideout would be back before anyone had seen that it was hit.
        for intruder in self.world.intruders:
            if intruder.name == target and intruder.position.distance_to(intruder.hideout) < 20:
                intruder.hideout = max(HIDEOUTS, key=intruder.position.distance_to)
        return status


def raid(claim: Claim, *, seed: int = 0) -> Patrol:
    """Return three sentries who see the whole field, and pick among intruders with `claim`."""

    def choose(sentry: Sentry) -> str | None:
        name, seen = claim(sentry), [intruder.name for intruder in sentry.intruders()]
        if name is None or name in seen:
            return name
        if name == sentry.target:  # It has just been hit, and the sentry will ask again.
            return None
        raise TreeError(
            f"`claim` returned {name!r}. Return None, or the name of an intruder that has not "
            f"been hit: one of {seen}."
        )

    attack = Sequence(
        Set("target", choose),
        Condition(lambda sentry: sentry.target is not None, name="has a target"),
        Action(Sentry.chase),
        Action(_Guard.shoot),
        name="attack",
    )
    tree = Selector(attack, Wait(name="stand by"))
    world = Patrol(tree, seed=seed, sentries=3, intruders=4, sentry=_Guard(name="sentry"))
    world.blackboard["claims"] = {}
    for sprite in world.intruders:
        sprite.position = world.random.uniform(150, 550), world.random.uniform(50, 350)
    for number, sentry in enumerate(world.sentries):
        sentry.position = 40, 160 + 40 * number
    return world


def _tempt(world: Patrol) -> None:
    """Put an intruder that nobody is after beside the sentries, nearer than their own targets."""
    taken = [sentry.target for sentry in world.sentries]
    spare = next(intruder for intruder in world.intruders if intruder.name not in taken)
    spare.position = world.sentries[1].position + (25, 0)


def _unclaimed(sentry: Sentry, taken: Container[str | None]) -> str | None:
    return next((each.name for each in sentry.intruders() if each.name not in taken), None)


def _nearest(sentry: Sentry) -> str | None:
    return _unclaimed(sentry, ())


def _never_released(sentry: Sentry) -> str | None:
    if sentry.target in [each.name for each in sentry.intruders()]:
        return sentry.target
    if name := _unclaimed(sentry, claims := sentry.world.blackboard.claims):
        claims[name] = sentry.name
    return name


@exercise(
    variable="claim",
    points=3,
    hints=["Keep one entry for each sentry in the claims. Write it on every call, even if None."],
    wrong={
        "Each sentry takes the nearest intruder, whatever the others have chosen.": _nearest,
        "A claim that is never given up protects an intruder who comes back.": _never_released,
    },
    scenarios=2,
)
def claims(answer: Claim, seed: int) -> None:
    """Claim a target without conflict"""
    world = raid(answer, seed=seed)
    rec = record(world, ticks=130, script={2: _tempt})
    targets = {s.name: [f.values["target"] for f in rec.of(s.name)] for s in world.sentries}
    hit = {i.name: [f.values["hit"] for f in rec.of(i.name)] for i in world.intruders}
    taken = list(zip(*targets.values(), strict=True))
    for name, own in targets.items():
        its = rec.of(name)
        for tick, (old, new) in enumerate(pairwise(own), 1):
            rivals = [f"`{other}`" for other in targets if new and targets[other][tick] == new]
            message = f"Only one sentry should be after `{new}`. These are: {', '.join(rivals)}."
            expect(len(rivals) < 2, message, replay=its, tick=tick)
            message = f"`{name}` should keep `{old}` until it is hit, and changed to `{new}`."
            expect(old in (None, new) or hit[old][tick], message, replay=its, tick=tick)
            lately = range(max(0, tick - 2), tick + 1)
            free = [i for i in hit if not any(hit[i][t] or i in taken[t] for t in lately)]
            message = f"`claim` returned None for `{name}`, while nobody is after {free}."
            if any(any(hit[each][:tick]) for each in free):
                message += " An intruder that was hit has come back. Is it still claimed?"
            expect(old or new or not free, message, replay=its, tick=tick)
