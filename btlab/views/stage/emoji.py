"""Emoji as looks. They are polygons, so they need no font, and are the same in every picture.

The polygons are made from Twemoji by scripts/make_emoji.py. emoji-licence.txt has the credit.
"""

import json
from functools import cache, lru_cache
from importlib.resources import files
from io import BytesIO
from itertools import accumulate, pairwise
from zipfile import ZipFile

from btlab.motion.look import Area, Look, with_areas
from btlab.trees.browser import IN_BROWSER

ARCHIVE = "emoji.zip"
ON_THE_SITE = "btlab_emoji"
"""The package that has the archive on the course's site, where it is fetched when first needed."""
DARKEST = 80
STEPS = 200
"""How many whole numbers there are from the middle of an emoji to its edge."""


@lru_cache(maxsize=256)
def emoji_look(text: str) -> Look | None:
    """Return the look of one emoji, or None if the text is not one."""
    key = key_of(text)
    if text.isascii() or not key or page_of(key) not in _archive().namelist():
        return None
    if (shapes := json.loads(_archive().read(page_of(key))).get(key)) is None:
        return None
    areas = [
        Area(tuple(zip(_along(moves[::2]), _along(moves[1::2]), strict=True)), color, False)
        for color, moves in shapes
    ]
    return with_areas(Look(stance="still"), areas)


@lru_cache(maxsize=256)
def is_dark_emoji(text: str) -> bool:
    """Say whether a text is an emoji whose polygons are mostly near to black.

    >>> [is_dark_emoji(text) for text in ("🥷", "💣", "👻", "🦊", "duck")]
    [True, True, False, False, False]
    """
    balance = 0.0
    for corners, color, _ in look.areas if (look := emoji_look(text)) else ():
        size = abs(sum(a[0] * b[1] - a[1] * b[0] for a, b in pairwise((*corners, corners[0]))))
        balance += size if max(bytes.fromhex(color[1:7])) < DARKEST else -size
    return balance > 0


def key_of(text: str) -> str:
    """Leave out the variation selectors, which keyboards add or not as they please."""
    return text.replace("\ufe0f", "").replace("\ufe0e", "")


def page_of(key: str) -> str:
    """Return an emoji's file in the archive. Neighbours share one, since they compress together."""
    return f"{ord(key[0]) // 16:x}.json"


def _along(moves: list[int]) -> list[float]:
    return [total / STEPS for total in accumulate(moves)]


@cache
def _archive() -> ZipFile:
    return ZipFile(
        BytesIO((files(ON_THE_SITE if IN_BROWSER else __package__) / ARCHIVE).read_bytes())
    )
