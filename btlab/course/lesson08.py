"""The prediction and the exercises of lesson 8, on steering."""

import math
from collections.abc import Callable, Mapping
from numbers import Real
from random import Random

from btlab import RUNNING, Action, Sprite, Status, TreeError, Vector, World, record, steering
from btlab.course.checks.exercises import exercise, expect
from btlab.motion import ZERO, finite_vector
from btlab.trees import positive

_TARGET = Vector(300, 200)


def which_turn(seas: Mapping[str, World]) -> str:
    """Return the labels of the worlds whose ship sails west after 15 ticks."""
    ends = {label: record(sea, ticks=15)[15] for label, sea in seas.items()}
    return ", ".join(label for label in ends if ends[label].values["velocity"][0] < 0) or "none"


def _sea(ship: Sprite, steer: Callable[[Sprite], Status], dt: float = 1) -> World:
    world = World(edges="open", dt=dt)
    world.add(ship, Action(steer))
    world.add(Sprite(_TARGET, name="target", look="target"))
    return world


def _adds_desired(v: Vector, offset: Vector, rate: float) -> Vector:
    return (v + offset.with_length(v.length) * rate).with_length(v.length)


def _loses_speed(v: Vector, offset: Vector, rate: float) -> Vector:
    return v.lerp(offset.with_length(v.length), rate)


def _may_stall(v: Vector, offset: Vector, rate: float) -> Vector:
    return steering.set_course(ZERO, v, offset, v.length, rate)


@exercise(
    variable="new_course",
    hints=["Find d, then u, and then bring u back to speed.", "What if u has no length?"],
    wrong={
        "Steering is desired minus current, and not just desired.": _adds_desired,
        "After steering, the ship must get back up to speed.": _loses_speed,
        "When u is zero, this ship should keep the velocity that it had.": _may_stall,
    },
)
def never_stall(answer: Callable[[Vector, Vector, float], Vector], seed: int) -> None:
    """A `set_course` that never stalls"""
    random = Random(seed)
    cases = []
    for rate in (0.3, 0.75, 1, 0):
        velocity = Vector(random.randint(2, 9), random.randint(-9, 9))
        cases.append((velocity, velocity.rotated(degrees=random.randint(30, 150)) * 20, rate))
    speed = 2 ** random.randint(1, 4)  # A power of two, so that u comes to exactly zero.
    for velocity in (Vector(speed, 0), Vector(0, -speed)):
        cases += [(velocity, velocity * -8, rate) for rate in (0.49, 0.51, 0.5)]
        cases.append((velocity, ZERO, 1))
    for velocity, offset, rate in cases:
        course = _may_stall(velocity, offset, rate)
        wanted = course if any(course) else velocity
        got = finite_vector("`new_course`", "result", answer(velocity, offset, rate))
        case = f"With velocity {velocity}, offset {offset} and rate {rate}"
        message = f"{case}, the new velocity should be {wanted}. It was {got}."
        expect(got.distance_to(wanted) < 1e-3, message)


def launch(radius: float, speed: float, rate: float) -> World:
    """Return a world whose ship has just taken one step along a circle round its target."""
    if positive("launch", "radius", radius) < positive("launch", "speed", speed) / 2:
        raise TreeError(f"A step of {speed} does not fit in a radius of {radius}. Go wider.")

    def steer(ship: Sprite) -> Status:
        ship.move(steering.set_course(ship.position, ship.velocity, _TARGET, speed, rate))
        return RUNNING

    velocity = Vector.polar(speed, radians=-math.asin(speed / (2 * radius)))
    return _sea(Sprite(_TARGET - (0, radius), velocity, name="ship"), steer)


@exercise(
    variable="orbit_radius",
    points=2,
    hints=[
        "A step of length s round a circle of radius R turns the ship by about s / R radians.",
        "Write u as (1 - r) v + r d. In orbit, v and d are nearly at right angles.",
    ],
    wrong={
        "Steering also takes a share r away from the forward speed.": lambda s, rate: s / rate,
        "90 is the radius only at speed 10 and rate 0.1.": lambda s, rate: 90,
    },
    scenarios=2,
)
def predict_the_orbit(answer: Callable[[float, float], float], seed: int) -> None:
    """Predict the orbit"""
    random = Random(seed)
    for speeds, rates in [((14, 20), (8, 15)), ((4, 7), (20, 30)), ((14, 20), (38, 45))]:
        speed, rate = random.randint(*speeds), random.randint(*rates) / 100
        radius, case = answer(speed, rate), f"At speed {speed} and rate {rate}"
        fits = isinstance(radius, Real) and speed / 2 < radius < 1000
        wanted = f"{case}, the radius should be a number above {speed / 2:g} and below 1,000."
        expect(fits, f"{wanted} It was {radius!r}.")
        rec = record(launch(float(radius), speed, rate), ticks=40)
        gaps = [_TARGET.distance_to(frame.values["position"]) for frame in rec]
        wanted = f"{case}, a ship launched at radius {gaps[0]:.1f} should keep that distance."
        spread = max(gaps) - min(gaps)
        message = f"{wanted} It may vary by less than a pixel, and varied by {spread:.1f}."
        furthest = max(range(len(gaps)), key=lambda tick: abs(gaps[tick] - gaps[0]))
        expect(spread < 1, message, replay=rec, tick=furthest)


Glide = Callable[[Vector, float, float], Vector]


def _glider(answer: Glide, start: Vector, half_life: float, frames: int) -> World:
    def glide(ship: Sprite) -> Status:
        velocity = answer(_TARGET - ship.position, half_life, ship.world.dt)
        ship.move(finite_vector("`glide`", "result", velocity))
        return RUNNING

    return _sea(Sprite(start, name="ship"), glide, dt=1 / frames)


@exercise(
    variable="glide",
    points=2,
    hints=[
        "What share of the offset should be left after `dt` seconds?",
        "The world multiplies your velocity by `dt`, so divide the step that you want by `dt`.",
    ],
    wrong={
        "Halving the gap on every tick ties the ship to the frame rate.": (
            lambda offset, half_life, dt: offset / 2 / dt
        ),
        "A speed in proportion to the gap is right only for tiny ticks. Shares multiply.": (
            lambda offset, half_life, dt: offset * math.log(2) / half_life
        ),
        "That is the step for this tick. A velocity is the step divided by `dt`.": (
            lambda offset, half_life, dt: offset * (1 - 0.5 ** (dt / half_life))
        ),
        "It covers the share of the offset that should be left.": (
            lambda offset, half_life, dt: offset * 0.5 ** (dt / half_life) / dt
        ),
    },
    scenarios=2,
)
def any_frame_rate(answer: Glide, seed: int) -> None:
    """Arrive at three frame rates"""
    random = Random(seed)
    offset = Vector.polar(180, degrees=random.uniform(0, 360))
    half_life = random.randint(11, 16) / 100
    for frames in (10, 30, 120):
        rec = record(_glider(answer, _TARGET + offset, half_life, frames), ticks=frames * 3 // 2)
        for frame in rec:
            wanted = _TARGET + offset * 0.5 ** (frame.tick / frames / half_life)
            got = Vector(*frame.values["position"])
            if got.distance_to(wanted) > 0.5:
                message = (
                    f"At {frames} frames a second, with a half-life of {half_life} s, the ship "
                    f"should be at ({wanted.x:.1f}, {wanted.y:.1f}) after tick {frame.tick}. It "
                    f"was at ({got.x:.1f}, {got.y:.1f})."
                )
                expect(False, message, replay=rec, tick=frame.tick)
                break
