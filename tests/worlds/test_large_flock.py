"""A large flock uses NumPy, and must fly just as if each boid did its own sums."""

import gc
from math import inf, nan

import pytest

from btlab import (
    RUNNING,
    Action,
    Effect,
    Parallel,
    Sequence,
    Sprite,
    TreeError,
    World,
    record,
    steering,
)
from btlab.motion import crowd
from btlab.worlds import Boid, Flock, flock_shortcut


def flock(tree=None, **options):
    return Flock(tree, **{"count": 60, "size": (250, 200)} | options)


def before_flocking(change):
    """Make a flock in which every seventh boid changes something in the middle of the step."""

    def sometimes(boid):
        if boid.world.boids.index(boid) % 7 == 6:
            change(boid)

    return lambda: flock(Sequence(Effect(sometimes), Action(Boid.flock)))


def placed(place, **options):
    def make():
        made = flock(**options)
        for index, boid in enumerate(made.boids):
            boid.position = place(index)
        return made

    return make


def of_class(**members):
    return lambda: flock(boid=type("Mine", (Boid,), members)())


def varied():
    made = flock()
    for index, boid in enumerate(made.boids):
        boid.sight, boid.radius, boid.max_speed = index, index % 9, index % 5
        if index % 4 == 0:
            made.add(Sprite(boid.position + (1, 1)))
    return made


class Foggy(Flock):
    def neighbours(self, sprite, radius):
        return super().neighbours(sprite, radius / 2)


FLOCKS = {
    "as it comes": flock,
    "at edges that stop": lambda: flock(edges="stop"),
    "with a leaf for each rule": lambda: flock(
        Parallel(Action(Boid.separate), Action(Boid.align), Action(Boid.cohere))
    ),
    "with other forces": lambda: flock(
        Sequence(Effect(lambda boid: boid.push((0.1, 0), "wind")), Action(Boid.flock))
    ),
    "varied, among rocks": varied,
    "in rows": placed(lambda index: (index % 8 * 10, index // 8 * 10)),
    "in pairs on one spot": placed(lambda index: (index // 2 * 5, 50)),
    "far outside": placed(lambda index: ((-1) ** index * 1e15 + index, -index), edges="open"),
    "jumping": before_flocking(lambda boid: setattr(boid, "position", boid.world.boid.position)),
    "turning": before_flocking(lambda boid: setattr(boid, "velocity", -boid.velocity)),
    "going blind": before_flocking(lambda boid: setattr(boid, "sight", boid.sight / 2)),
    "growing": before_flocking(lambda boid: setattr(boid, "radius", boid.radius + 1)),
    "changing a weight": before_flocking(lambda b: setattr(b.world, "cohesion", b.position.x)),
    "dropping mates": before_flocking(lambda boid: boid.mates().clear()),
    "laying eggs": before_flocking(lambda boid: boid.world.add(Boid(boid.position + (1, 0)))),
    "leaving": before_flocking(lambda boid: boid.world.remove(boid)),
    "with its own rule": of_class(cohere=lambda boid: RUNNING),
    "with its own mates": of_class(mates=lambda boid: boid.world.boids[:3]),
    "with its own push": of_class(push=lambda boid, force, label: Boid.push(boid, -force, label)),
    "with a sight that varies": of_class(sight=property(lambda boid: boid.position.x / 4)),
    "in its own world": lambda: Foggy(count=60, size=(250, 200)),
}


@pytest.mark.parametrize("name", FLOCKS)
def test_a_large_flock_is_recorded_just_as_it_would_be_without_numpy(name, monkeypatch):
    def bodies():
        return [[it.body for it in f.stored.agents.values()] for f in record(make(), ticks=8)]

    make = FLOCKS[name]
    together = bodies()
    monkeypatch.setattr(flock_shortcut, "CROWD", inf)
    assert together == bodies()


def test_a_large_flock_searches_once_a_step_and_each_boid_still_ticks_its_tree(monkeypatch):
    searches, find = [], crowd.close_pairs
    monkeypatch.setattr(crowd, "close_pairs", lambda *a: searches.append(a) or find(*a))
    monkeypatch.setattr("btlab.motion.world.Grid", None)
    rec = record(flock(), ticks=5)
    assert len(searches) == 5
    states = {rec.of(name)[5].state_of("flock") for name in rec[5].stored.agents if name != "hawk"}
    assert {"running", "idle"} <= states
    searches.clear()
    monkeypatch.undo()
    monkeypatch.setattr(crowd, "close_pairs", lambda *a: searches.append(a) or find(*a))
    FLOCKS["jumping"]().step()
    assert len(searches) == 1


def test_a_steering_rule_that_is_replaced_is_used(monkeypatch):
    monkeypatch.setattr(steering, "align", lambda boid, mates: boid.position * 0)
    body = record(flock(hawk=False), ticks=1)[1].agent_state.body
    assert {request.label: request.vector for request in body.requests}["align"] == (0, 0)


def test_a_flock_too_dense_for_numpy_flies_the_same(monkeypatch):
    usual = record(flock(), ticks=3)
    monkeypatch.setattr(crowd, "MAX_PAIRS", 10)
    assert record(flock(), ticks=3) == usual


def test_a_fork_of_a_large_flock_repeats_it():
    rec = record(flock(), ticks=12)
    assert list(rec.fork(6, ticks=12)) == list(rec)


@pytest.mark.parametrize("bad", [nan, inf, -1, "40", None])
def test_a_bad_sight_in_a_large_flock_is_named(bad):
    made = flock(hawk=False)
    made.boids[30].sight = bad
    with pytest.raises(TreeError, match=r"round Boid 'boid31' has radius="):
        made.step()


def test_a_bad_weight_in_a_large_flock_is_named():
    made = flock(hawk=False)
    made.alignment = nan
    with pytest.raises(TreeError, match=r"Boid 'boid' has force="):
        made.step()


@pytest.mark.parametrize("was_on", [True, False])
def test_the_garbage_collector_is_left_as_it_was_even_after_an_error(was_on):
    world = World()
    for _ in range(60):
        world.add(Sprite(), Effect(lambda sprite: 1 / 0))
    try:
        gc.enable() if was_on else gc.disable()
        with pytest.raises(ZeroDivisionError):
            record(world, ticks=1)
        assert gc.isenabled() is was_on
    finally:
        gc.enable()
