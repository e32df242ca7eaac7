"""Moving replays and pictures into files of their own, which are fetched when they come near."""

import json
import mimetypes
import re
from base64 import b64decode
from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from pathlib import Path

from bs4 import Tag
from PIL import Image

from btlab.course.site.pages.page import Page
from btlab.course.writing import write_files

PICTURE = re.compile(r"data:(image/[\w+.-]+);base64,(.*)", re.DOTALL)


class Media:
    """Fills `out`/media. A file is named after its content, so what repeats is fetched once."""

    def __init__(self, out: Path) -> None:
        self._out = out

    def move_out(self, page: Page) -> None:
        for player in page.html.select("btlab-player"):
            # A script, since a page that was opened as a file may fetch nothing else.
            script = f"document.currentScript.html = {json.dumps(player.decode())};\n"
            source = page.address(self._keep(script.encode(), ".js"))
            attributes = {"class": " ".join(player.get_attribute_list("class")[1:]), "src": source}
            player.replace_with(page.html.new_tag("btlab-replay", attrs=attributes))
        for picture in page.html.select("img"):
            picture["loading"] = "eager" if picture.find_parent(class_="btlab-opening") else "lazy"
            if found := PICTURE.fullmatch(str(picture.get("src"))):
                with suppress(ValueError):  # It is left for the browser to make of what it can.
                    content = b64decode(found[2])
                    suffix = mimetypes.guess_extension(found[1]) or f".{found[1][6:]}"
                    picture["src"] = page.address(self._keep(content, suffix))
                    _keep_room(picture, content)

    def _keep(self, content: bytes, suffix: str) -> str:
        place = f"media/{sha256(content).hexdigest()[:16]}{suffix}"
        write_files({place: content}, self._out)
        return place


def _keep_room(picture: Tag, content: bytes) -> None:
    """Give a picture its shape, so that the text does not jump when it arrives."""
    with suppress(OSError), Image.open(BytesIO(content)) as image:
        picture["style"] = (
            f"aspect-ratio: {image.width} / {image.height}; {picture.get('style', '')}"
        )
