"""`arrive`, and what is built on it, comes to rest at any mass, force and `dt`."""

from itertools import product
from math import sqrt

import pytest

from btlab import RUNNING, Action, Sprite, World, steering

TARGET = (500, 0)
VEHICLES = list(product([0.01, 0.3, 1, 4, 200], [0.05, 1, 1e30], [0.1, 1, 2, 25]))


def journey(force, mass, max_force, dt, velocity=(0, 0), patience=3):
    """Steer for a few times as long as the trip must take, and return the sprite and its track."""
    world, track = World(dt=dt, edges="open"), []
    sprite = Sprite((0, 0), velocity, mass=mass, max_force=max_force)
    world.add(sprite, Action(lambda sprite: sprite.push(force(sprite)) or RUNNING))
    braking = max_force / mass
    time = patience * (60 + 2 * sqrt(500 / braking) + 3 * sprite.velocity.length / braking)
    while len(track) < 30 + time / dt and not (len(track) > 9 and at_rest(sprite, track)):
        world.step()
        track.append(sprite.position)
    return sprite, track


def at_rest(sprite, track):
    return sprite.velocity.length < 0.01 and all(p.distance_to(TARGET) < 0.1 for p in track[-9:])


@pytest.mark.parametrize(("mass", "max_force", "dt"), VEHICLES)
def test_arrive_comes_to_rest_without_passing_its_target(mass, max_force, dt):
    sprite, track = journey(lambda s: steering.arrive(s, TARGET), mass, max_force, dt)
    assert at_rest(sprite, track)
    assert max(track).x < 501


@pytest.mark.parametrize("radius", [0, 5, 100])
@pytest.mark.parametrize(("mass", "max_force", "dt"), VEHICLES[1::2])
def test_arrive_comes_to_rest_from_a_sideways_start(mass, max_force, dt, radius):
    def force(sprite):
        return steering.arrive(sprite, TARGET, radius)

    assert at_rest(*journey(force, mass, max_force, dt, velocity=(-2, 3)))


@pytest.mark.parametrize(("mass", "max_force", "dt"), VEHICLES)
def test_following_a_path_ends_at_rest(mass, max_force, dt):
    def force(sprite):
        return steering.follow_path(sprite, [(0, 0), (250, 100), TARGET])

    assert at_rest(*journey(force, mass, max_force, dt, patience=8))


@pytest.mark.parametrize(("mass", "dt"), [(1, 1), (1, 1 / 60), (2, 1), (0.5, 0.25)])
@pytest.mark.parametrize(("gap", "speed"), [(0, 0), (20, 2), (50, 5), (300, 10)])
def test_where_desired_minus_current_does_the_job_it_is_the_force(mass, dt, gap, speed):
    sprite = World(dt=dt).add(Sprite((0, 0), (1, 2), mass=mass))
    assert steering.arrive(sprite, (gap, 0)) == pytest.approx((speed - 1, -2))
