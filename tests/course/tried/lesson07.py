"""Answers to lesson 7. tests/course/test_tried_answers.py explains the tables."""

from tests.course.tried.typing_in import variations

stride = variations(
    "stride(here, there, speed)",
    """
    offset = there - here
    if offset.length < speed:
        return offset
    return offset * speed / offset.length
    """,
)
can_see = variations(
    "can_see(guard, facing, thief, view)",
    """
    offset = thief - guard
    cosine = facing.dot(offset) / facing.length / offset.length
    return cosine > math.cos(math.radians(view / 2))
    """,
)
which_way = variations(
    "which_way(ship, facing, buoy)",
    """
    offset = buoy - ship
    side = facing.cross(offset)
    if side == 0:
        return "ahead" if facing.dot(offset) > 0 else "behind"
    return "right" if side > 0 else "left"
    """,
)
STEP, TRUE, FALSE = "the step should be", "is True. It was False", "is False. It was True"
COSINES = "cosine > math.cos(math.radians(view / 2))"

WRONG = {
    "safe_stride": {
        "here minus there": (stride("there - here", "here - there"), STEP, "there minus here"),
        "always a full stride": (
            stride("return (there - here).with_length(speed)"),
            STEP,
            "jumps over",
        ),
        "divides first": (
            stride("gap = there - here\nreturn gap / gap.length * min(speed, gap.length)"),
            "ZeroDivisionError",
            None,
        ),
        "returns the place": (stride("return ", "return here + "), STEP, "where the duck ends up"),
        "returns the bread when near": (stride("return offset\n", "return there\n"), STEP, None),
        "near means within 1": (stride("< speed", "< 1"), STEP, None),
        "compares the squared length": (
            stride("offset.length <", "offset.dot(offset) <"),
            STEP,
            None,
        ),
        "does not normalise": (stride(" / offset.length", ""), STEP, None),
        "rounds": (
            stride("return [round(n, 2) for n in (there - here).limited(speed)]"),
            STEP,
            None,
        ),
        "returns a length": (
            stride("return min(speed, (there - here).length)"),
            "a pair of finite numbers",
            None,
        ),
        "forgets one return": (
            stride("return offset *", "offset *"),
            "`stride` returned None",
            None,
        ),
    },
    "field_of_view": {
        "no unit vectors": (can_see(" / facing.length / offset.length", ""), TRUE, "length 1"),
        "facing is no unit vector": (can_see(" / facing.length", ""), TRUE, None),
        "the whole view on each side": (
            can_see("return abs(facing.angle_to(thief - guard)) <= view"),
            FALSE,
            None,
        ),
        "the cosine of the whole view": (can_see("view / 2", "view"), TRUE, "half of the view"),
        "degrees for radians": (
            can_see("math.radians(view / 2)", "view / 2"),
            "so the answer is",
            "takes radians",
        ),
        "a larger cosine for a larger angle": (can_see("cosine >", "cosine <"), TRUE, None),
        "guard minus thief": (can_see("thief - guard", "guard - thief"), TRUE, None),
        "forgets the guard's place": (can_see("thief - guard", "thief"), "so the answer is", None),
        "never sees behind": (can_see("cosine >", "0 < cosine >"), TRUE, None),
        "sees only so far": (can_see("return", "return offset.length < 600 and"), TRUE, None),
        "forgets abs": (can_see("return facing.angle_to(thief - guard) <= view / 2"), FALSE, None),
        "subtracts directions": (
            can_see("return abs(facing.degrees - (thief - guard).degrees) <= view / 2"),
            TRUE,
            None,
        ),
        "returns only True": (
            can_see(f"return {COSINES}", f"if {COSINES}: return True"),
            "`can_see` returned None",
            None,
        ),
    },
    "left_or_right": {
        "turns as in school": (
            which_way("side > 0", "side < 0"),
            "is 'right'. The answer was 'left'",
            "swapped",
        ),
        "crosses the other way": (
            which_way("facing.cross(offset)", "offset.cross(facing)"),
            "is 'right'. The answer was 'left'",
            "swapped",
        ),
        "ship minus buoy": (
            which_way("buoy - ship", "ship - buoy"),
            "is 'right'. The answer was 'left'",
            None,
        ),
        "only two answers": (
            which_way("side == 0", "False"),
            "is 'ahead'. The answer was 'left'",
            "neither left nor right",
        ),
        "never behind": (
            which_way('"behind"', '"ahead"'),
            "is 'behind'. The answer was 'ahead'",
            None,
        ),
        "ahead means east": (
            which_way("facing.dot(offset)", "offset.x"),
            "is 'ahead'. The answer was 'behind'",
            None,
        ),
        "forgets the ship's place": (which_way("buoy - ship", "buoy"), "The answer was", None),
        "nearly ahead is ahead": (
            which_way("side == 0", "abs(facing.angle_to(offset)) % 178 < 2"),
            "is 'left'. The answer was 'ahead'",
            None,
        ),
        "capitals": (which_way('"right"', '"Right"'), "The answer was 'Right'", None),
        "forgets a return": (
            which_way('return "right"', '"right"'),
            "`which_way` returned None",
            None,
        ),
    },
}

RIGHT = {
    "safe_stride": {
        "follows the hint": stride(),
        "guards the zero": stride(
            "gap = there - here\nreturn gap * min(1, speed / (gap.length or 1))"
        ),
        "returns a list": stride("return list((there - here).limited(speed))"),
        "uses an angle": stride(
            "gap = there - here\nreturn Vector.polar(min(speed, gap.length), radians=gap.radians)"
        ),
    },
    "field_of_view": {
        "follows the hints": can_see(),
        "takes the arc cosine": can_see(COSINES, "math.degrees(math.acos(cosine)) <= view / 2"),
        "answers 1 or 0": can_see(COSINES, f"int({COSINES})"),
        "wraps the angle round": can_see(
            COSINES, "abs((offset.degrees - facing.degrees + 180) % 360 - 180) < view / 2"
        ),
    },
    "left_or_right": {
        "follows the hints": which_way(),
        "normalises first": which_way(
            "facing.cross(offset)", "facing.normalized().cross(offset.normalized())"
        ),
        "uses only dot products": which_way(
            "facing.cross(offset)", "offset.dot((-facing.y, facing.x))"
        ),
        "uses the angle": which_way(
            "facing.cross(offset)", "facing.angle_to(offset) % 180 and facing.angle_to(offset)"
        ),
    },
}

HARMLESS = {
    "safe_stride": {
        "gap.length <= speed -> gap.length < speed": "At one stride away, both ways give the gap.",
    },
    "field_of_view": {
        "cosine >= math.cos(math.radians(view / 2)) -> cosine > math.cos(math.radians(view / 2))": (
            "The text does not say whether the very edge is in the wedge."
        ),
    },
    "left_or_right": {
        "facing.dot(bearing) > 0 -> facing.dot(bearing) >= 0": "On the line, it is never zero.",
        "side > 0 -> side >= 0": "It is never zero there.",
        "0 -> -1": "The product is a whole number, and never zero there.",
        "0 -> -1'": "The same holds for the other product.",
    },
}
