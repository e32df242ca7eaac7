"""The Siege's looks."""

from btlab.motion import Look
from btlab.worlds.art.plain import DARK, FLAME, STEEL, WOOD, mirrored, pairs

# fmt: off
BREACH = pairs(-.62, 1, -.7, .6, -.45, .42, -.42, .1, -.1, .2, .15, 0, .35, .28, .66, .36, .55, .7,
               .7, 1)
# fmt: on
TRAIL = [(-0.3, -0.5), (-2.4, 0), (-2.4, 0), (-0.3, 0.5)]


def house() -> Look:
    roof = [(-1.14, -0.6), (-0.8, -1.08), (0.8, -1.08), (1.14, -0.6)]
    look = Look("#c9b79c", "still").rectangle((-1, -0.62), (1, 1)).polygon(roof, color="#a4503c")
    for x in -0.6, 0, 0.6:
        look = look.rectangle((x - 0.16, -0.42), (x + 0.16, -0.12), color="#bfe3f5", outline=False)
    return look


LOOKS = {
    "tank": Look("#6b8047")
    .rectangle((-1.05, -0.9), (1.05, -0.5), color="#3d4438")
    .rectangle((-1.05, 0.5), (1.05, 0.9), color="#3d4438")
    .polygon(mirrored(-0.95, -0.6, 0.75, -0.6, 0.98, -0.35))
    .rectangle((0, -0.11), (1.65, 0.11), color="shade")
    .oval((-0.1, 0), 0.55, 0.46, color="shade")
    .circle((-0.2, 0), 0.18, outline=False),
    "shell": Look(STEEL)
    .polygon(TRAIL, color=FLAME, outline=False, smooth=True)
    .polygon(mirrored(-0.6, -0.36, 0.3, -0.36, 0.7, -0.2, 0.9, 0)),
    "building": house().rectangle((-0.25, 0.25), (0.25, 1), color=WOOD),
    "breached building": house().polygon(BREACH, color=DARK, outline=False),
}
