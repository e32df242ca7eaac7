"""Reading the words in a scene."""

from itertools import combinations

from btlab.views.stage.painting import font
from btlab.views.stage.shapes import Text


def texts_of(scene):
    return [shape for shape in scene.shapes if isinstance(shape, Text)]


def overlaps(scene):
    """Return each pair of texts whose letters would run into each other."""

    def width(text):
        return font(text.text, text.size).getlength(text.text)

    return [
        (a.text, b.text)
        for a, b in combinations(texts_of(scene), 2)
        if 2 * abs(a.x - b.x) < width(a) + width(b) and 2 * abs(a.y - b.y) < a.size + b.size
    ]
