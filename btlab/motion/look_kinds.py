"""The five kinds of value that `look` takes, and the form in which each is recorded."""

import re
from collections.abc import Iterable
from math import hypot
from os import PathLike, fspath
from reprlib import repr as brief
from typing import TypeGuard

from btlab.motion.look import Look
from btlab.motion.look_image import Image, path_of, read_image
from btlab.motion.vector import Point, finite_vector
from btlab.trees import TreeError

ENDING = re.compile(r"\.\w+\s*$")

LookLike = str | PathLike[str] | list[Point] | Look
RecordedLook = str | Look | Image
"""It can be hashed, and never changes. Text is a built-in name or an emoji, never a file."""
Images = dict[str, Image]
"""The files that one recording has read, by name. Its replays and forks do not read them again."""


def recorded_look(owner: str, look: object, images: Images | None = None) -> RecordedLook:
    """Return a look as data that needs no file. Only the stage knows which names exist.

    Args:
        owner: What has the look, as an error should name it.
        look: An emoji, a built-in name, an image file, a polygon or a `Look`.
        images: The files that have been read already. A new one is added.
    """
    if names_a_file(look):
        return image_named(owner, look, {} if images is None else images)
    if isinstance(look, str | Look | Image):
        return look
    return polygon_look(owner, look)


def names_a_file(look: object) -> TypeGuard[str | PathLike[str]]:
    return bool(ENDING.search(look)) if isinstance(look, str) else isinstance(look, PathLike)


def image_named(
    owner: str, file: str | PathLike[str], images: Images, earlier: Image | None = None
) -> Image:
    """Return a file's picture, and keep it in `images`. If the file has gone, `earlier` will do."""
    if (name := fspath(file)) not in images:
        if earlier and earlier.name == name and not path_of(name).exists():
            images[name] = earlier
        else:
            images[name] = read_image(owner, name)
    return images[name]


def polygon_look(owner: str, corners: object) -> Look:
    """Return a polygon as a look, scaled so that its furthest corner is at the sprite's radius."""
    if not isinstance(corners, Iterable):
        raise TreeError(
            f"{owner} has look={brief(corners)}. Use an emoji, a built-in name, "
            "an image file, a polygon or a Look."
        )
    if len(given := list(corners)) < 3:
        raise TreeError(
            f"The look of {owner} is {brief(corners)}. A polygon needs three or more corners, "
            "as in look=[(2, 0), (-1, 1), (-1, -1)]."
        )
    polygon = [finite_vector(f"The look of {owner}", "corner", corner) for corner in given]
    reach = max(hypot(*corner) for corner in polygon) or 1
    return Look().polygon([(x / reach, y / reach) for x, y in polygon])
