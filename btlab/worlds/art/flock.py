"""The Flock's looks. A boid is a plain arrow."""

from btlab.motion import Look
from btlab.worlds.art.plain import GOLD, WHITE, mirrored

# fmt: off
WINGS = mirrored(-1.15, -.38, -.5, -.16, -.3, -.6, -.5, -1.05, -.55, -1.7, .2, -1.15, .45, -.6,
                 .35, -.2, .75, -.17)
# fmt: on

LOOKS = {
    "hawk": Look("#7a4a26")
    .polygon(WINGS)
    .polygon([(0.85, -0.12), (1.2, 0), (0.85, 0.12)], color=GOLD)
    .oval((0.68, 0), 0.27, 0.21, color=WHITE)
}
