"""Still pictures, by Pillow on the desktop and as SVG in a browser, which has no Pillow."""

from base64 import b64encode
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from btlab.templates import render
from btlab.trees.browser import IN_BROWSER

if TYPE_CHECKING or not IN_BROWSER:
    from btlab.views.stage import painting as painter
else:
    from btlab.views.stage import svg_painting as painter

__all__ = ["Bundle", "Picture", "painter", "side_by_side", "stacked", "still"]

Bundle = tuple[dict[str, Any], dict[str, Any]]
Picture: TypeAlias = painter.Picture


class Still(NamedTuple):
    """A picture's file in base 64, and how wide to show it."""

    encoded: str
    width: int

    @property
    def source(self) -> str:
        """The address for an `img` tag."""
        return f"data:{painter.MIME};base64,{self.encoded}"

    @property
    def bundle(self) -> Bundle:
        """The picture as a notebook's output. One that is not trusted drops SVG, but not `img`."""
        if IN_BROWSER:
            return {"text/html": render("views/export/picture.html", still=self, text="")}, {}
        return {painter.MIME: self.encoded}, {painter.MIME: {"width": self.width}}


def still(picture: Picture, scale: float) -> Still:
    """Return a picture that is to be shown `scale` times smaller, and so sharper."""
    return Still(b64encode(painter.file_of(picture)).decode(), round(picture.width / scale))


def side_by_side(pictures: list[Picture], gap: int = 16) -> Picture:
    """Return the pictures in a row, each centred on the tallest."""
    height, left, placed = max(each.height for each in pictures), 0, []
    for each in pictures:
        placed.append((each, left, (height - each.height) // 2))
        left += each.width + gap
    return painter.pasted(left - gap, height, placed)


def stacked(pictures: list[Picture], gap: int = 0, *, centred: bool = True) -> Picture:
    """Return the pictures one under another, centred on the widest or else flush left."""
    width, top, placed = max(each.width for each in pictures), 0, []
    for each in pictures:
        placed.append((each, (width - each.width) // 2 * centred, top))
        top += each.height + gap
    return painter.pasted(width, top - gap, placed)
