"""The colours and marks that all views share."""

from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

INK = "#1f2933"
EDGE = "#8a94a0"
FONT = "Helvetica,Arial,sans-serif"
FILLED_TRIANGLE = [(-2, -3), (3.4, 0), (-2, 3), (-2, -3), (0, 0), (-0.6, 1.4)]


class Style(NamedTuple):
    """How a state looks. The mark is lines on a disc of radius 8, so colour is never alone."""

    color: str
    tint: str
    mark: list[list[tuple[float, float]]]


# The colours are from Okabe and Ito's palette, which colour-blind people can tell apart.
STYLES = {
    "success": Style("#009e73", "#c4ebdf", [[(-3.6, 0.3), (-1, 3), (3.8, -2.8)]]),
    "failure": Style("#d55e00", "#f8d9c2", [[(-3, -3), (3, 3)], [(3, -3), (-3, 3)]]),
    "running": Style("#0f7fc4", "#c5e1f4", [FILLED_TRIANGLE]),
    "halted": Style("#b8569a", "#f3dceb", [[(-3.2, y), (3.2, y)] for y in (-2.2, -0.7, 0.7, 2.2)]),
    "skipped": Style("#7b8794", "#e9ecef", [[(-3.6, 0), (3.6, 0)]]),
}
MARKS = {
    state: " ".join("M" + " L".join(f"{x},{y}" for x, y in line) for line in style.mark)
    for state, style in STYLES.items()
}
"""Each state's mark, as SVG path data."""


class Inks(NamedTuple):
    """The colours of what is drawn over a stage's ground."""

    text: str
    halo: str
    orange: str
    violet: str
    green: str
    blue: str
    pink: str


LIGHT = Inks(INK, "#ffffff", "#c2410c", "#6d28d9", "#00785a", "#0b5fa5", "#a3197a")
DARK = Inks("#f1f5f9", "#10161d", "#ffa35c", "#c9b1ff", "#4ade9f", "#7cc7ff", "#ff9bd8")

# A formula cannot follow the theme, so each of these reads on both a light and a dark page.
HUES = VIOLET, GOLD, ROSE, TEAL, MAGENTA = "#8f5cf7", "#9a7a00", "#ec2f62", "#008b96", "#d926d9"
LABELS_BY_COLOR = {
    VIOLET: ("a", "offset", "desired", "flee"),
    GOLD: ("b", "unit", "turned", "u", "separate", "avoid"),
    ROSE: ("a + b", "a × b", "stroke", "shadow", "steering", "seek", "arrive", "cohere"),
    TEAL: ("θ", "current", "align", "sum"),
    None: ("velocity", "next"),
}
VECTOR_COLORS = {label: color for color, labels in LABELS_BY_COLOR.items() for label in labels}
"""The colour of a vector in every stage, playground and formula. None is the text's own."""


def vector_colors(labels: Iterable[str], inks: Inks) -> dict[str, str]:
    """Return a colour for each of the labels in one picture.

    A label that is not in the table gets a colour from its spelling, so that it keeps it while
    other arrows come and go. If the picture has that colour already, it gets the next least used.
    """
    unique = dict.fromkeys(labels)
    colors = {each: VECTOR_COLORS[each] or inks.text for each in unique if each in VECTOR_COLORS}
    for label in unique:
        if label not in colors:
            first = crc32(label.encode(errors="replace")) % len(HUES)
            colors[label] = min(HUES[first:] + HUES[:first], key=[*colors.values()].count)
    return colors
