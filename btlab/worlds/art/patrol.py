"""The Patrol's looks."""

from btlab.motion import Look
from btlab.worlds.art.plain import DARK, FLAME, star

ARM = [(0, 0.45), (1.05, 0.2), (1.1, 0.5), (0, 0.95)]
FLASH = [(x * 0.8 + 2.4, y * 0.5) for x, y in star(7, 0.45)]


def person(look: Look) -> Look:
    """Return a look with a person on top, seen from above."""
    return (
        look.polygon(ARM, color="shade", smooth=True)
        .polygon([(x, -y) for x, y in ARM], color="shade", smooth=True)
        .oval((-0.05, 0), 0.6, 1)
        .circle((0.05, 0), 0.52, color="shade")
    )


def sentry(look: Look) -> Look:
    return person(look.rectangle((0.6, -0.11), (1.8, 0.11), color=DARK))


LOOKS = {
    "sentry": sentry(Look("#3b6fb6")),
    "firing sentry": sentry(Look("#3b6fb6").polygon(FLASH, color=FLAME)),
    "intruder": person(Look("#c2412f")),
}
