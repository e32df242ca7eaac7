"""The world, the prediction and the exercises of lesson 7, on vectors."""

import math
from collections.abc import Callable
from itertools import product
from random import Random

from btlab import Node, Sprite, Vector, World, record
from btlab.course.checks.exercises import exercise, expect
from btlab.motion import finite_vector


class Feeding(World):
    """A duck, and bread that is thrown to a new place whenever the duck reaches it."""

    ground = "water"
    THROWS = (440, 290), (170, 300), (420, 140), (150, 130)

    def __init__(self, tree: Node) -> None:
        super().__init__()
        self.add(Sprite(self.THROWS[-1], name="duck", look="duck", radius=18, max_speed=4), tree)
        self.add(Sprite(self.THROWS[0], name="bread", look="bread", radius=12))
        self.meals = 0

    @property
    def banner(self) -> str:
        x, y = offset = self["bread"].position - self["duck"].position
        return f"offset ({round(x)}, {round(y)}), distance {offset.length:.0f}"

    def update(self) -> None:
        if self["duck"].position.distance_to(self["bread"].position) < 20:
            self.meals += 1
            self["bread"].position = self.THROWS[self.meals % len(self.THROWS)]


def way_walked(world: World) -> str:
    """Return which way on the screen a world's sprite goes, on its first tick."""
    x, y = record(world, ticks=1)[1].values["velocity"]
    distances = {"up": -y, "down": y, "left": -x, "right": x}
    return max(distances, key=lambda way: distances[way])


def _place(random: Random) -> Vector:
    return Vector(random.randint(50, 550), random.randint(50, 350))


def _arrow(random: Random) -> Vector:
    """Return a short arrow whose length is not 1, in whole numbers so that products are exact."""
    return Vector(*(random.choice([-1, 1]) * random.randint(2, 6) for _ in "xy"))


def _full_stride(here: Vector, there: Vector, speed: float) -> Vector:
    return (there - here).with_length(speed)


def _backwards(here: Vector, there: Vector, speed: float) -> Vector:
    return (here - there).limited(speed)


def _end_point(here: Vector, there: Vector, speed: float) -> Vector:
    return here + (there - here).limited(speed)


@exercise(
    variable="stride",
    hints=["Start from there minus here.", "Compare its length with `speed` before you divide."],
    wrong={
        "The way from here to there is there minus here.": _backwards,
        "A full stride jumps over bread that is near.": _full_stride,
        "That is where the duck ends up. Return only the step that takes it there.": _end_point,
    },
)
def safe_stride(answer: Callable[[Vector, Vector, float], Vector], seed: int) -> None:
    """Normalise safely"""
    random = Random(seed)
    for strides in (7, 1.1, 1, 0.9, 0.1, 0):
        here, speed = _place(random), random.randint(3, 9)
        full = _arrow(random).with_length(speed)
        there, wanted = here + full * strides, full * min(strides, 1)
        step = finite_vector("`stride`", "result", answer(here, there, speed))
        case = f"From {here} to {there} at speed {speed}, the step should be {wanted}."
        expect(step.distance_to(wanted) < 1e-3, f"{case} It was {step}.")


def _not_unit(guard: Vector, facing: Vector, thief: Vector, view: float) -> bool:
    return facing.dot(thief - guard) > math.cos(math.radians(view / 2))


def _cosine(guard: Vector, facing: Vector, thief: Vector) -> float:
    return facing.normalized().dot((thief - guard).normalized())


def _twice_as_wide(guard: Vector, facing: Vector, thief: Vector, view: float) -> bool:
    return _cosine(guard, facing, thief) > math.cos(math.radians(view))


def _in_degrees(guard: Vector, facing: Vector, thief: Vector, view: float) -> bool:
    return _cosine(guard, facing, thief) > math.cos(view / 2)


@exercise(
    variable="can_see",
    hints=[
        "The dot product of two unit vectors is the cosine of the angle between them.",
        "Half of the view lies on each side, and `math.cos` takes radians.",
    ],
    wrong={
        "The dot product is a cosine only if both vectors have length 1.": _not_unit,
        "Only half of the view lies on each side of `facing`.": _twice_as_wide,
        "`view` is in degrees, and `math.cos` takes radians.": _in_degrees,
    },
)
def field_of_view(answer: Callable[[Vector, Vector, Vector, float], bool], seed: int) -> None:
    """A field of view"""
    random = Random(seed)
    for view in (random.randint(220, 300), random.randint(100, 160), random.randint(30, 80)):
        # Not quite 0 and 180, where rounding can push a cosine past what `math.acos` takes.
        angles = (3, view / 2 - 2, 2 - view / 2, view / 2 + 2, -2 - view / 2, 85, 177)
        for angle, quarter in product(angles, range(4)):
            guard, (x, y) = _place(random), map(abs, _arrow(random))
            facing = Vector(*[(x, y), (-x, y), (-x, -y), (x, -y)][quarter])
            distance = random.randint(20, 200) * (20 if quarter == 3 else 1)
            thief = guard + facing.rotated(degrees=angle).with_length(distance)
            wanted, got = abs(angle) < view / 2, answer(guard, facing, thief, view)
            sight = f"A guard at {guard} faces {facing} with a view of {view}°."
            bearing = f"A thief at {thief} is {abs(angle):g}° from straight ahead"
            expect(got == wanted, f"{sight} {bearing}, so the answer is {wanted}. It was {got!r}.")


def _mirrored(ship: Vector, facing: Vector, buoy: Vector) -> str:
    if side := facing.cross(buoy - ship):
        return "left" if side > 0 else "right"
    return "ahead" if facing.dot(buoy - ship) > 0 else "behind"


@exercise(
    variable="which_way",
    points=2,
    hints=[
        "Face along (1, 0). Is (0, 1) on your left or your right, on a screen?",
        "The cross product is zero both ahead and behind. The dot product tells those apart.",
    ],
    wrong={
        "Left and right are swapped. On screen, a positive turn is to the right.": _mirrored,
        "A cross product of zero means neither left nor right.": (
            lambda ship, facing, buoy: "right" if facing.cross(buoy - ship) > 0 else "left"
        ),
    },
)
def left_or_right(answer: Callable[[Vector, Vector, Vector], str], seed: int) -> None:
    """Left or right"""
    random = Random(seed)
    places = [("right", 3, 1), ("left", 3, -1), ("right", -2, 1), ("left", -2, -1)]
    places += [("right", 0, 2), ("left", 40, -1), ("ahead", 4, 0), ("behind", -4, 0)]
    places += [("ahead", 1, 0), ("behind", -1, 0)]
    for facing in (Vector(1, 0), Vector(0, -1), _arrow(random), _arrow(random)):
        for wanted, forwards, sideways in places:
            ship = _place(random)
            buoy = ship + facing * forwards + Vector(-facing.y, facing.x) * sideways
            got = answer(ship, facing, buoy)
            case = f"For a ship at {ship} that faces {facing}, a buoy at {buoy} is {wanted!r}."
            expect(got == wanted, f"{case} The answer was {got!r}.")
