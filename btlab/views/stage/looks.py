"""What sprites look like: layers of polygons that face right, for a sprite of radius 1."""

from typing import NamedTuple

import numpy as np

from btlab.views.stage.shapes import Points, oval, rectangle, smooth

OWN = "own"
"""The sprite's own colour."""
SHADE = "shade"
"""The sprite's own colour, darker."""
DARK, WHITE, STEEL, WOOD = "#2b2622", "#fffaf0", "#59636e", "#8a5a2b"


class Area(NamedTuple):
    """A polygon of one colour."""

    corners: Points
    color: str = OWN
    outlined: bool = True


class Look(NamedTuple):
    color: str
    areas: list[Area]
    stance: str = "turns"
    """One that "turns" is seen from above; one that "flips" from the side; or it is "still"."""


def corners(*numbers: float) -> Points:
    return np.array(numbers, dtype=float).reshape(-1, 2)


def blob(*numbers: float) -> Points:
    return smooth(corners(*numbers))


def mirrored(*numbers: float) -> Points:
    """Return a symmetrical polygon, given its upper half."""
    half = corners(*numbers)
    return np.concatenate([half, half[::-1] * (1, -1)])


def flat(points: Points, color: str) -> Area:
    return Area(points, color, outlined=False)


def star(points: int, inner: float) -> Points:
    spikes = oval(0, 0, 1.15, sides=2 * points)[:, ::-1] * (1, -1)
    spikes[1::2] *= inner
    return spikes


def duck(eye: Points, *extras: Area) -> Look:
    body = blob(-1.5, -.6, -1.5, -.6, -.8, -.05, .3, -.2, 1.05, 0, 1.15, .65, .5, .95, -.7, .95,
                -1.3, .4)  # fmt: skip
    return Look("#ffd83d", [
        Area(body),
        Area(blob(.85, -.8, 1.25, -.66, 1.68, -.7, 1.5, -.33, .85, -.3), "#f2801e"),
        Area(oval(.55, -.62, .53)),
        flat(blob(-.95, .1, -.95, .1, -.2, .2, .4, .08, .5, .6, -.45, .72), SHADE),
        flat(eye, DARK),
        *extras,
    ], "flips")  # fmt: skip


def person(color: str, *extras: Area) -> Look:
    arm = blob(0, 0.45, 1.05, 0.2, 1.1, 0.5, 0, 0.95)
    return Look(color, [
        *extras, Area(arm, SHADE), Area(arm * (1, -1), SHADE),
        Area(oval(-.05, 0, .6, 1)), Area(oval(.05, 0, .52), SHADE),
    ])  # fmt: skip


def building(*front: Area) -> Look:
    windows = [flat(rectangle(x - 0.16, -0.42, x + 0.16, -0.12), "#bfe3f5") for x in (-0.6, 0, 0.6)]
    return Look("#c9b79c", [
        Area(rectangle(-1, -.62, 1, 1)),
        Area(corners(-1.14, -.6, -.8, -1.08, .8, -1.08, 1.14, -.6), "#a4503c"),
        *windows, *front,
    ], "still")  # fmt: skip


def robot(eyes: str, *extras: Area) -> Look:
    return Look("#e9edf2", [
        Area(rectangle(-.05, -1.3, .05, -.9), STEEL), Area(oval(0, -1.32, .14), "#d9482b"),
        Area(oval(-.48, .78, .3), STEEL), Area(oval(.48, .78, .3), STEEL),
        Area(rectangle(-.85, -.1, .85, .7)), Area(rectangle(-.62, -.98, .68, -.2)),
        flat(rectangle(-.35, -.82, .56, -.38), "#1f3b57"),
        flat(oval(-.05, -.6, .11), eyes), flat(oval(.33, -.6, .11), eyes),
        flat(rectangle(-.85, .2, .85, .38), "#f2a01e"),
        *extras,
    ], "flips")  # fmt: skip


RIFLE = Area(rectangle(0.6, -0.11, 1.8, 0.11), DARK)

# fmt: off
LOOKS = {
    "arrow": Look("#3b82c4", [Area(corners(1.2, 0, -.9, .75, -.45, 0, -.9, -.75))]),
    "triangle": Look("#3b82c4", [Area(corners(1.1, 0, -.7, .85, -.7, -.85))]),
    "circle": Look("#3b82c4", [Area(oval(0, 0, 1, sides=36))], "still"),
    "square": Look("#3b82c4", [Area(rectangle(-1, -1, 1, 1))], "still"),
    "star": Look("#f5b921", [Area(star(5, .45))], "still"),
    "target": Look("#d9482b", [
        Area(oval(0, 0, 1)), flat(oval(0, 0, .66), WHITE), flat(oval(0, 0, .33), OWN),
    ], "still"),
    "flower": Look("#e879b9", [
        *(Area(oval(x, y, .46)) for x, y in oval(0, 0, .62, sides=6)),
        Area(oval(0, 0, .38), "#f5b921"),
    ], "still"),
    "duck": duck(oval(.72, -.74, .095)),
    "sleeping duck": duck(
        blob(.5, -.76, .7, -.66, .92, -.76, .7, -.54),
        Area(corners(-.6, -1.5, 0, -1.5, 0, -1.36, -.36, -.98, 0, -.98, 0, -.82, -.62, -.82,
                     -.62, -.96, -.26, -1.34, -.6, -1.34), WHITE),
    ),
    "startled duck": duck(
        oval(.7, -.74, .2), flat(oval(.7, -.74, .16), WHITE), flat(oval(.74, -.74, .075), DARK),
        Area(corners(-.4, -1.75, -.1, -1.75, -.18, -1.1, -.32, -1.1), "#d9482b"),
        Area(oval(-.25, -.88, .11), "#d9482b"),
    ),
    "fox": Look("#e8772e", [
        *(flat(corners(x - .13, .2, x + .15, .2, x + lean + .07, .9, x + lean + .18, 1,
                       x + lean - .07, 1), DARK)
          for x, lean in ((-.55, -.15), (-.3, .05), (.3, -.08), (.55, .12))),
        Area(blob(-.55, 0, -.9, -.6, -1.5, -.8, -2, -.62, -2, -.62, -1.7, 0, -1.1, .3)),
        flat(blob(-1.45, -.7, -1.45, -.7, -1.97, -.61, -1.97, -.61, -1.72, -.08, -1.45, .06,
                  -1.45, .06, -1.55, -.3), WHITE),
        Area(blob(-.85, -.2, 0, -.25, .6, -.55, .95, -.1, .75, .55, -.1, .45, -.85, .6)),
        flat(blob(.5, -.2, .95, -.2, .78, .4, .5, .42), WHITE),
        Area(corners(.42, -.65, .44, -1.3, .85, -.8), SHADE),
        Area(corners(.75, -.8, .98, -1.32, 1.14, -.68), SHADE),
        Area(blob(.35, -.75, .95, -.95, 1.25, -.56, 1.75, -.36, 1.75, -.36, 1.15, -.02, .4, -.12)),
        flat(blob(.55, -.32, 1.1, -.36, 1.68, -.34, 1.68, -.34, 1.12, -.06, .65, -.12), WHITE),
        flat(oval(1.72, -.37, .09), DARK), flat(oval(1.03, -.56, .07), DARK),
    ], "flips"),
    "bread": Look("#b9772f", [
        Area(blob(-.85, 1, -.85, 1, -.8, -.1, -1.25, -.4, -.8, -1.05, .8, -1.05, 1.25, -.4,
                  .8, -.1, .85, 1, .85, 1)),
        flat(blob(-.62, .78, -.62, .78, -.58, -.2, -.95, -.42, -.65, -.8, .65, -.8, .95, -.42,
                  .58, -.2, .62, .78, .62, .78), "#fbe9bf"),
    ], "still"),
    "nest": Look("#b58a4c", [
        Area(star(14, .82) * (1, .7)), flat(oval(0, 0, .62, .38), SHADE),
    ], "still"),
    "tank": Look("#6b8047", [
        Area(rectangle(-1.05, -.9, 1.05, -.5), "#3d4438"),
        Area(rectangle(-1.05, .5, 1.05, .9), "#3d4438"),
        Area(mirrored(-.95, -.6, .75, -.6, .98, -.35)), Area(rectangle(0, -.11, 1.65, .11), SHADE),
        Area(oval(-.1, 0, .55, .46), SHADE), flat(oval(-.2, 0, .18), OWN),
    ]),
    "shell": Look(STEEL, [
        flat(blob(-.3, -.5, -2.4, 0, -2.4, 0, -.3, .5), "#ffb020"),
        Area(mirrored(-.6, -.36, .3, -.36, .7, -.2, .9, 0)),
    ]),
    "building": building(Area(rectangle(-.25, .25, .25, 1), WOOD)),
    "breached building": building(
        flat(corners(-.62, 1, -.7, .6, -.45, .42, -.42, .1, -.1, .2, .15, 0, .35, .28, .66, .36,
                     .55, .7, .7, 1), DARK),
    ),
    "sentry": person("#3b6fb6", RIFLE),
    "firing sentry": person("#3b6fb6", Area(star(7, .45) * (.8, .5) + (2.4, 0), "#ffb020"), RIFLE),
    "intruder": person("#c2412f"),
    "worker": person("#f2801e"),
    "robot": robot("#6ee7f5"),
    "flat robot": robot(STEEL),
    "busy robot": robot(
        "#ffe066", Area(oval(0, -1.32, .26), "#ffb020"),
        *(Area(oval(x, y, size), "#c3cad2") for x, y, size in
          ((-1.15, .62, .2), (-1.55, .45, .28), (-2.05, .2, .36))),
    ),
    "bay": Look("#f5c542", [
        Area(rectangle(-1.5, -1, 1.5, 1)),
        *(flat(corners(x, 1, x + .5, -1, x + .75, -1, x + .25, 1), STEEL)
          for x in (-1.45, -.9, -.35, .2, .75)),
        flat(rectangle(-1.25, -.75, 1.25, .75), "#d9d5c9"),
    ], "still"),
    "charger": Look("#2fa36b", [
        Area(rectangle(-1, -1, 1, 1)),
        flat(corners(.2, -.8, -.45, .12, -.05, .12, -.2, .8, .45, -.15, .05, -.15), WHITE),
    ], "still"),
    "crate": Look("#d6a35c", [
        Area(rectangle(-1, -1, 1, 1)), flat(rectangle(-.18, -1, .18, 1), SHADE),
        flat(rectangle(.38, .4, .82, .72), WHITE),
    ], "still"),
    "key": Look("#f5b921", [
        Area(corners(-.3, -.16, 1.3, -.16, 1.3, .6, 1.05, .6, 1.05, .16, .85, .16, .85, .5, .6, .5,
                     .6, .16, -.3, .16)),
        Area(oval(-.7, 0, .58)), Area(oval(-.7, 0, .22), SHADE),
    ], "still"),
    "door": Look(WOOD, [
        Area(rectangle(-.25, -1, .25, 1)), flat(oval(0, .1, .1), "#f5b921"),
    ], "still"),
    "open door": Look(WOOD, [Area(corners(0, 1, 1.7, 1.5, 1.77, 1.26, .07, .76))], "still"),
    "flag": Look("#d9482b", [
        Area(corners(-.4, -1.2, 1.1, -.65, -.4, -.1)), Area(rectangle(-.55, -1.25, -.4, 1), STEEL),
    ], "still"),
    "hawk": Look("#7a4a26", [
        Area(mirrored(-1.15, -.38, -.5, -.16, -.3, -.6, -.5, -1.05, -.55, -1.7, .2, -1.15, .45, -.6,
                      .35, -.2, .75, -.17)),
        Area(corners(.85, -.12, 1.2, 0, .85, .12), "#f5b921"), Area(oval(.68, 0, .27, .21), WHITE),
    ]),
}
# fmt: on
