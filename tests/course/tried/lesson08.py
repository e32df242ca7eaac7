"""Answers to lesson 8. tests/course/test_tried_answers.py explains the tables."""

from tests.course.tried.typing_in import variations

course = variations(
    "new_course(velocity, offset, rate)",
    """
    speed = velocity.length
    d = offset.with_length(speed)
    u = velocity + (d - velocity) * rate
    if u.length == 0:
        return velocity
    return u.with_length(speed)
    """,
)
orbit = variations("orbit_radius(speed, rate)", "return speed / (rate / (1 - rate))")
glide = variations(
    "glide(offset, half_life, dt)",
    """
    left = 0.5 ** (dt / half_life)
    step = offset - offset * left
    return step / dt
    """,
)
VELOCITY, STALLS = "the new velocity should be", "It was Vector(0, 0)."
DRIFTS, PLACE = "should keep that distance", "the ship should be at"
TURN = "math.atan(rate / (1 - rate))"

WRONG = {
    "never_stall": {
        "steers by desired alone": (
            course("(d - velocity)", "d"),
            VELOCITY,
            "desired minus current",
        ),
        "current minus desired": (course("d - velocity", "velocity - d"), VELOCITY, None),
        "does not get back up to speed": (course("u.with_length(speed)", "u"), VELOCITY, None),
        "only mixes": (
            course("return velocity.lerp(offset.with_length(velocity.length), rate)"),
            VELOCITY,
            "back up to speed",
        ),
        "desires the whole offset": (course("offset.with_length(speed)", "offset"), VELOCITY, None),
        "the lesson's speed": (course("velocity.length", "10"), VELOCITY, None),
        "compares a vector with 0": (course("u.length == 0", "u == 0"), STALLS, "When u is zero"),
        "takes a zero vector for false": (
            course("u.length == 0", "not u"),
            STALLS,
            "When u is zero",
        ),
        "guards only the offset": (course("u.length == 0", "offset.length == 0"), STALLS, None),
        "looks only at x": (course("u.length == 0", "u.x == 0"), VELOCITY, None),
        "takes a short u for zero": (course("u.length == 0", "u.length < 0.5"), VELOCITY, None),
        "divides by the offset's length": (
            course("offset.with_length(speed)", "offset / offset.length * speed"),
            "ZeroDivisionError",
            None,
        ),
        "forgets a return": (course("return u.", "u."), "`new_course` returned None", None),
    },
    "predict_the_orbit": {
        "forgets the forward part": (orbit("return speed / rate"), DRIFTS, "forward speed"),
        "the example's radius": (orbit("return 90"), DRIFTS, "only at speed 10"),
        "nine times the speed": (orbit("return 9 * speed"), DRIFTS, None),
        "takes off the example's speed": (orbit("return speed / rate - 10"), DRIFTS, None),
        "nine tenths": (orbit("return 0.9 * speed / rate"), DRIFTS, None),
        "mends only one approximation": (orbit(f"return speed / {TURN}"), DRIFTS, None),
        "the diameter": (orbit("return ", "return 2 * "), DRIFTS, None),
        "upside down": (
            orbit("return speed * rate / (1 - rate)"),
            "should be a number above",
            None,
        ),
        "forgets to return": (orbit("return ", ""), "`orbit_radius` returned None", None),
    },
    "any_frame_rate": {
        "halves on every tick": (glide("0.5 ** (dt / half_life)", "0.5"), PLACE, "on every tick"),
        "a speed in proportion": (
            glide("return offset * math.log(2) / half_life"),
            PLACE,
            "tiny ticks",
        ),
        "half the gap in a half-life": (glide("return offset / 2 / half_life"), PLACE, None),
        "returns the step": (glide("step / dt", "step"), PLACE, "divided by `dt`"),
        "multiplies by dt": (glide("step / dt", "step * dt"), PLACE, None),
        "covers what should be left": (
            glide("offset - offset * left", "offset * left"),
            PLACE,
            "should be left",
        ),
        "the exponent upside down": (glide("dt / half_life", "half_life / dt"), PLACE, None),
        "no brackets in the exponent": (glide("(dt / half_life)", "dt / half_life"), PLACE, None),
        "e for 2": (glide("0.5 ** (", "math.exp(-"), PLACE, None),
        "one frame rate": (glide("dt", "0.1"), "At 30 frames a second", None),
        "returns a speed": (
            glide("step / dt", "step.length / dt"),
            "a pair of finite numbers",
            None,
        ),
        "forgets to return": (glide("return ", ""), "`glide` returned None", None),
    },
}

RIGHT = {
    "never_stall": {
        "follows the hint": course(),
        "allows for rounding": course("u.length == 0", "u.length < 1e-9"),
        "compares with a pair": course("u.length == 0", "u == (0, 0)"),
        "calls set_course": course(
            "new = steering.set_course((0, 0), velocity, offset, velocity.length, rate)\n"
            "return tuple(new if new.length else velocity)"
        ),
    },
    "predict_the_orbit": {
        "follows the hints": orbit(),
        "an exact fraction": orbit(
            "from fractions import Fraction\nreturn speed / Fraction(rate) - speed"
        ),
        "rounds to a tenth": orbit("return round(speed / rate - speed, 1)"),
        "finds it by experiment": orbit("""
            position, velocity = Vector(0, -speed / rate), Vector(speed, 0)
            for _ in range(3000):
                velocity = steering.set_course(position, velocity, (0, 0), speed, rate)
                position += velocity
            return position.length
            """),
    },
    "any_frame_rate": {
        "follows the hints": glide(),
        "a negative power of 2": glide("0.5 ** (", "2 ** (-"),
        "what is left after a second": glide(
            "0.5 ** (dt / half_life)", "(0.5 ** (1 / half_life)) ** dt"
        ),
        "stops when it is as good as there": glide(
            "return step / dt", "return step / dt if offset.length > 0.1 else (0, 0)"
        ),
    },
}

HARMLESS = {}
