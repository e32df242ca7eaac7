"""Reading a CSS colour."""

import re
from functools import lru_cache

HEX = re.compile("#([0-9a-f]{6}|[0-9a-f]{8})")


@lru_cache(maxsize=1024)
def rgba(color: str) -> str:
    """Return a CSS colour as "#rrggbbaa", or raise ValueError.

    >>> rgba("gold"), rgba("#f005"), rgba("rgba(0, 0, 255, 0.2)")
    ('#ffd700ff', '#ff000055', '#0000ff33')
    """
    if HEX.fullmatch(color):  # So a ready-made world is recorded with no third-party package.
        return color.ljust(9, "f")
    from tinycss2.color3 import RGBA, parse_color

    if not isinstance(parsed := parse_color(color), RGBA):
        raise ValueError(color)
    return "#" + "".join(f"{round(255 * min(max(part, 0), 1)):02x}" for part in parsed)


def lightness(color: str) -> float:
    """Return how light a CSS colour looks, from 0 for black to 255 for white."""
    red, green, blue, _ = bytes.fromhex(rgba(color)[1:])
    return 0.3 * red + 0.59 * green + 0.11 * blue


def is_color(value: object) -> bool:
    try:
        return isinstance(value, str) and bool(rgba(value))
    except ValueError:
        return False
