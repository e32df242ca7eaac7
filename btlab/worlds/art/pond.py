"""The Pond's looks."""

from btlab.motion import Look
from btlab.worlds.art.plain import DARK, RED, WHITE, pairs, star

# fmt: off
DUCK_BODY = pairs(-1.5, -.6, -1.5, -.6, -.8, -.05, .3, -.2, 1.05, 0, 1.15, .65, .5, .95, -.7, .95,
                  -1.3, .4)
BEAK = pairs(.85, -.8, 1.25, -.66, 1.68, -.7, 1.5, -.33, .85, -.3)
WING = pairs(-.95, .1, -.95, .1, -.2, .2, .4, .08, .5, .6, -.45, .72)
SHUT_EYE = pairs(.5, -.76, .7, -.66, .92, -.76, .7, -.54)
LETTER_Z = pairs(-.6, -1.5, 0, -1.5, 0, -1.36, -.36, -.98, 0, -.98, 0, -.82, -.62, -.82, -.62, -.96,
                 -.26, -1.34, -.6, -1.34)

TAIL = pairs(-.55, 0, -.9, -.6, -1.5, -.8, -2, -.62, -2, -.62, -1.7, 0, -1.1, .3)
TAIL_TIP = pairs(-1.45, -.7, -1.45, -.7, -1.97, -.61, -1.97, -.61, -1.72, -.08, -1.45, .06,
                 -1.45, .06, -1.55, -.3)
FOX_BODY = pairs(-.85, -.2, 0, -.25, .6, -.55, .95, -.1, .75, .55, -.1, .45, -.85, .6)
CHEST = pairs(.5, -.2, .95, -.2, .78, .4, .5, .42)
HEAD = pairs(.35, -.75, .95, -.95, 1.25, -.56, 1.75, -.36, 1.75, -.36, 1.15, -.02, .4, -.12)
JAW = pairs(.55, -.32, 1.1, -.36, 1.68, -.34, 1.68, -.34, 1.12, -.06, .65, -.12)

CRUST = pairs(-.85, 1, -.85, 1, -.8, -.1, -1.25, -.4, -.8, -1.05, .8, -1.05, 1.25, -.4, .8, -.1,
              .85, 1, .85, 1)
CRUMB = pairs(-.62, .78, -.62, .78, -.58, -.2, -.95, -.42, -.65, -.8, .65, -.8, .95, -.42, .58, -.2,
              .62, .78, .62, .78)
# fmt: on

EYELESS_DUCK = (
    Look("#ffd83d", "flips")
    .polygon(DUCK_BODY, smooth=True)
    .polygon(BEAK, color="#f2801e", smooth=True)
    .circle((0.55, -0.62), 0.53)
    .polygon(WING, color="shade", outline=False, smooth=True)
)
DUCK = EYELESS_DUCK.circle((0.72, -0.74), 0.095, color=DARK, outline=False)
DOZING_DUCK = EYELESS_DUCK.polygon(SHUT_EYE, color=DARK, outline=False, smooth=True)
STARTLED_DUCK = (
    EYELESS_DUCK.circle((0.7, -0.74), 0.2, color=DARK, outline=False)
    .circle((0.7, -0.74), 0.16, color=WHITE, outline=False)
    .circle((0.74, -0.74), 0.075, color=DARK, outline=False)
    .polygon([(-0.4, -1.75), (-0.1, -1.75), (-0.18, -1.1), (-0.32, -1.1)], color=RED)
    .circle((-0.25, -0.88), 0.11, color=RED)
)


def fox() -> Look:
    look = Look("#e8772e", "flips")
    for x, lean in (-0.55, -0.15), (-0.3, 0.05), (0.3, -0.08), (0.55, 0.12):
        paw = [(x + lean + 0.07, 0.9), (x + lean + 0.18, 1), (x + lean - 0.07, 1)]
        look = look.polygon([(x - 0.13, 0.2), (x + 0.15, 0.2), *paw], color=DARK, outline=False)
    return (
        look.polygon(TAIL, smooth=True)
        .polygon(TAIL_TIP, color=WHITE, outline=False, smooth=True)
        .polygon(FOX_BODY, smooth=True)
        .polygon(CHEST, color=WHITE, outline=False, smooth=True)
        .polygon([(0.42, -0.65), (0.44, -1.3), (0.85, -0.8)], color="shade")
        .polygon([(0.75, -0.8), (0.98, -1.32), (1.14, -0.68)], color="shade")
        .polygon(HEAD, smooth=True)
        .polygon(JAW, color=WHITE, outline=False, smooth=True)
        .circle((1.72, -0.37), 0.09, color=DARK, outline=False)
        .circle((1.03, -0.56), 0.07, color=DARK, outline=False)
    )


LOOKS = {
    "duck": DUCK,
    "sleeping duck": DOZING_DUCK.polygon(LETTER_Z, color=WHITE),
    "startled duck": STARTLED_DUCK,
    "fox": fox(),
    "bread": Look("#b9772f", "still")
    .polygon(CRUST, smooth=True)
    .polygon(CRUMB, color="#fbe9bf", outline=False, smooth=True),
    "nest": Look("#b58a4c", "still")
    .polygon([(x, y * 0.7) for x, y in star(14, 0.82)])
    .oval((0, 0), 0.62, 0.38, color="shade", outline=False),
}
