from copy import deepcopy
from math import dist, sqrt
from statistics import mean

import pytest

from btlab import Action, Parallel, TreeError, World, record
from btlab.motion import crowd
from btlab.worlds import Boid, Flock

RULES = Parallel(Action(Boid.separate), Action(Boid.align), Action(Boid.cohere))


def run(flock, ticks):
    for _ in range(ticks):
        flock.step()
    return flock


@pytest.mark.parametrize("seed", range(10))
def test_a_flock_aligns_and_keeps_flying(seed):
    flock, orders = Flock(seed=seed, count=6, size=(300, 200)), []
    for _ in range(2000):
        flock.step()
        orders.append(flock.order())
        assert all(any(boid.velocity) for boid in flock.boids)
    assert mean(orders[500:]) > 0.6  # Six random headings average under 0.4.


def test_without_its_weights_a_flock_does_not_align():
    orders = []
    for weight in (0, 1):
        flock = Flock(count=30, size=(200, 200), hawk=False)
        flock.alignment *= weight
        flock.cohesion *= weight
        orders.append(run(flock, 200).order())
    assert orders[0] < 0.5 < 0.9 < orders[1]


def test_a_boid_flees_until_the_hawk_is_well_out_of_sight():
    flock = Flock(count=1, edges="open")
    flock.hawk.max_speed = 0
    flock.boid.position = flock.hawk.position + (20, 0)
    rec = record(flock, ticks=60)
    safe = rec.first(lambda frame: frame.state_of("flee") == "success")
    assert {frame.state_of("flee") for frame in rec[1:safe]} == {"running"}
    assert dist(rec[safe].values["position"], flock.hawk.position) > 2 * flock.boid.sight


def test_a_boid_heeds_the_nearest_seven_boids():
    flock = Flock(count=12)
    for place, boid in enumerate(flock.boids):
        boid.position = (100 + 3 * place, 100)
    flock.hawk.position = (101, 100)
    assert flock.boid.mates() == flock.boids[1:8]


def test_three_leaves_share_one_query_and_fly_as_the_single_leaf_does(monkeypatch):
    expected = run(Flock(count=20, hawk=False), 10)
    queries, neighbours = [], World.neighbours
    monkeypatch.setattr(World, "neighbours", lambda *a: queries.append(a) or neighbours(*a))
    flock = run(Flock(RULES, count=20, hawk=False), 10)
    assert len(queries) == 20 * 10
    assert [boid.position for boid in flock.boids] == [boid.position for boid in expected.boids]


def test_ten_times_the_boids_make_at_most_thirteen_times_the_distance_tests(monkeypatch):
    def distance_tests(scale):
        pairs = []
        monkeypatch.setattr(crowd, "close_pairs", lambda *a: pairs.append(find(*a)) or pairs[-1])
        run(Flock(count=200 * scale, size=(600 * sqrt(scale), 400 * sqrt(scale))), 5)
        return sum(len(ones) for ones, _ in pairs)

    find = crowd.close_pairs
    assert 0 < distance_tests(10) <= 13 * distance_tests(1)


def test_every_boid_is_a_copy_of_the_students_own():
    class Swift(Boid):
        max_speed = 9

    mine = Swift()
    flock = Flock(count=3, boid=mine)
    assert flock.sprites[0] is flock.boid is mine
    assert [boid.velocity.length for boid in flock.boids] == pytest.approx([9, 9, 9])


def test_a_dense_flock_can_be_copied_after_it_has_flown():
    flock = run(Flock(count=400, hawk=False), 1)
    assert deepcopy(flock).boid.position == flock.boid.position


def test_a_flock_of_none_is_refused():
    with pytest.raises(TreeError, match="count"):
        Flock(count=0)
