"""The Warehouse's looks."""

from btlab.motion import Look
from btlab.worlds.art.patrol import person
from btlab.worlds.art.plain import FLAME, GOLD, RED, STEEL, WHITE, WOOD, pairs

# fmt: off
BOLT = pairs(.2, -.8, -.45, .12, -.05, .12, -.2, .8, .45, -.15, .05, -.15)
BLADE = pairs(-.3, -.16, 1.3, -.16, 1.3, .6, 1.05, .6, 1.05, .16, .85, .16, .85, .5, .6, .5,
              .6, .16, -.3, .16)
# fmt: on


def robot(eyes: str) -> Look:
    return (
        Look("#e9edf2", "flips")
        .rectangle((-0.05, -1.3), (0.05, -0.9), color=STEEL)
        .circle((0, -1.32), 0.14, color=RED)
        .circle((-0.48, 0.78), 0.3, color=STEEL)
        .circle((0.48, 0.78), 0.3, color=STEEL)
        .rectangle((-0.85, -0.1), (0.85, 0.7))
        .rectangle((-0.62, -0.98), (0.68, -0.2))
        .rectangle((-0.35, -0.82), (0.56, -0.38), color="#1f3b57", outline=False)
        .circle((-0.05, -0.6), 0.11, color=eyes, outline=False)
        .circle((0.33, -0.6), 0.11, color=eyes, outline=False)
        .rectangle((-0.85, 0.2), (0.85, 0.38), color="#f2a01e", outline=False)
    )


def bay() -> Look:
    look = Look("#f5c542", "still").rectangle((-1.5, -1), (1.5, 1))
    for x in -1.45, -0.9, -0.35, 0.2, 0.75:
        stripe = [(x, 1), (x + 0.5, -1), (x + 0.75, -1), (x + 0.25, 1)]
        look = look.polygon(stripe, color=STEEL, outline=False)
    return look.rectangle((-1.25, -0.75), (1.25, 0.75), color="#d9d5c9", outline=False)


LOOKS = {
    "robot": robot("#6ee7f5"),
    "flat robot": robot(STEEL),
    "busy robot": robot("#ffe066")
    .circle((0, -1.32), 0.26, color=FLAME)
    .circle((-1.15, 0.62), 0.2, color="#c3cad2")
    .circle((-1.55, 0.45), 0.28, color="#c3cad2")
    .circle((-2.05, 0.2), 0.36, color="#c3cad2"),
    "worker": person(Look("#f2801e")),
    "bay": bay(),
    "charger": Look("#2fa36b", "still")
    .rectangle((-1, -1), (1, 1))
    .polygon(BOLT, color=WHITE, outline=False),
    "crate": Look("#d6a35c", "still")
    .rectangle((-1, -1), (1, 1))
    .rectangle((-0.18, -1), (0.18, 1), color="shade", outline=False)
    .rectangle((0.38, 0.4), (0.82, 0.72), color=WHITE, outline=False),
    "key": Look(GOLD, "still")
    .polygon(BLADE)
    .circle((-0.7, 0), 0.58)
    .circle((-0.7, 0), 0.22, color="shade"),
    "door": Look(WOOD, "still")
    .rectangle((-0.25, -1), (0.25, 1))
    .circle((0, 0.1), 0.1, color=GOLD, outline=False),
    "open door": Look(WOOD, "still").polygon([(0, 1), (1.7, 1.5), (1.77, 1.26), (0.07, 0.76)]),
}
