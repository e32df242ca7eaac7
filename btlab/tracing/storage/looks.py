"""A `Look` or an image as a row of a recording's table `looks`."""

from base64 import b64decode, b64encode
from typing import Any

from btlab.motion.look import Area, Look, with_areas
from btlab.motion.look_image import Image, image_from
from btlab.trees import TreeError


def look_data(look: Look | Image) -> dict[str, Any]:
    if isinstance(look, Image):
        return {"name": look.name, "image": b64encode(look.content).decode()}
    return {"color": look.color, "stance": look.stance, "areas": look.areas}


def look_from(data: dict[str, Any]) -> Look | Image:
    """Return the look in a row that fits the schema, or raise a ValueError."""
    try:
        if "image" in data:
            return image_from(data["name"], b64decode(data["image"], validate=True))
        areas = (Area(tuple(map(tuple, corners)), *rest) for corners, *rest in data["areas"])
        return with_areas(Look(data["color"], data["stance"]), areas)
    except (TreeError, ValueError) as error:
        # The advice after the cause is for whoever makes a look.
        raise ValueError(str(error).partition(". ")[0]) from error
