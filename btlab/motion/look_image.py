"""An image file as a look.

On the desktop, Pillow makes each one a small, upright PNG. A browser's Python cannot decode an
image, so there it stays as it was saved, and the browser itself turns and shrinks it.
"""

import re
from base64 import b64encode
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO
from os.path import expanduser
from pathlib import Path

from btlab.motion.missing_files import advice_for_missing
from btlab.trees import TreeError
from btlab.trees.browser import IN_BROWSER

MAX_BYTES, MAX_PIXELS = 20_000_000, 64_000_000
KEPT_SIDE = 512
BLOCKY_SIDE = 64
FORMATS = {
    "png": re.compile(rb"\x89PNG\r\n\x1a\n"),
    "jpeg": re.compile(rb"\xff\xd8\xff"),
    "gif": re.compile(rb"GIF8[79]a"),
    "webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
}
"""How each kind of file begins. Its name may say otherwise."""
ENDINGS = ".png", ".jpg", ".jpeg", ".gif", ".webp"


@dataclass(frozen=True)
class Image:
    """A picture with its file's content, so that the file is no longer needed."""

    name: str
    content: bytes = field(repr=False)
    format: str
    width: int
    height: int

    @property
    def is_blocky(self) -> bool:
        """Whether it is pixel art, which is enlarged without smoothing."""
        return max(self.width, self.height) <= BLOCKY_SIDE

    @property
    def address(self) -> str:
        """The whole picture, as an address for a page."""
        return f"data:image/{self.format};base64,{b64encode(self.content).decode()}"

    def __str__(self) -> str:
        return self.name

    def __deepcopy__(self, memo: object) -> "Image":
        return self


def read_image(owner: str, name: str) -> Image:
    """Return the picture that is in a file now."""
    try:
        return image_from(name, _content(path_of(name)))
    except ValueError as error:
        raise TreeError(f"{owner} has look={name!r}, but {error}") from None


def path_of(name: str) -> Path:
    # Path.expanduser would raise for a name such as "~ghost.png".
    return Path(expanduser(name)).absolute()  # noqa: PTH111


def image_from(name: str, content: bytes) -> Image:
    """Return the picture in a file's content, or raise a ValueError with the cause and the fix."""
    return Image(name, *_prepared(content))


def _content(path: Path) -> bytes:
    try:
        if path.is_file():
            with path.open("rb") as file:
                return file.read(MAX_BYTES + 1)
        advice = advice_for_missing(path, ENDINGS)
    except OSError as error:
        raise ValueError(f"it cannot be read: {error.strerror}. Check the file's name.") from None
    raise ValueError(f"there is no file {path}. {advice}")


@lru_cache(maxsize=16)
def _prepared(content: bytes) -> tuple[bytes, str, int, int]:
    import imagesize  # `import btlab` must not load it.

    if len(content) > MAX_BYTES:
        raise ValueError(f"the file passes the limit of {MAX_BYTES / 1e6:.0f} MB. Make it smaller.")
    kind = next((kind for kind, start in FORMATS.items() if start.match(content)), None)
    if kind is None:
        raise ValueError("the file is not a PNG, JPEG, GIF or WebP image. Save it as one of those.")
    width, height = imagesize.get(BytesIO(content))
    if min(width, height) < 1:
        raise _damaged()
    if width * height > MAX_PIXELS:
        raise ValueError(
            f"the image has {width:,} × {height:,} pixels, and the limit is {MAX_PIXELS:,} in all. "
            f"Make it smaller: {KEPT_SIDE} × {KEPT_SIDE} is enough."
        )
    if not IN_BROWSER:
        return _as_small_png(content, kind)
    if not _is_whole(content, kind):
        raise _damaged()
    return content, kind, width, height


def _as_small_png(content: bytes, kind: str) -> tuple[bytes, str, int, int]:
    import PIL.Image
    import PIL.ImageOps

    try:
        picture: PIL.Image.Image = PIL.Image.open(BytesIO(content), formats=[kind])
        picture.draft(None, (KEPT_SIDE, KEPT_SIDE))
        picture = PIL.ImageOps.exif_transpose(picture)
        if picture.mode.startswith("I"):  # Grey in 16 bits, which `convert` would turn white.
            picture = picture.point(lambda level: level / 257)
        picture = picture.convert("RGBA")
    except Exception:  # Each of Pillow's decoders has its own errors.
        raise _damaged() from None
    picture.thumbnail((KEPT_SIDE, KEPT_SIDE))
    picture.info.clear()
    picture.save(buffer := BytesIO(), "png")
    return buffer.getvalue(), "png", picture.width, picture.height


def _is_whole(content: bytes, kind: str) -> bool:
    """Say whether a file has its end, which is all that can be told without decoding it."""
    if kind == "webp":
        return len(content) >= 8 + int.from_bytes(content[4:8], "little")
    if kind == "jpeg":  # The first segment may hold a whole JPEG of its own, as a preview.
        return b"\xff\xd9" in content[4 + int.from_bytes(content[4:6]) :]
    return b"IEND" in content if kind == "png" else content.rstrip(b"\0\r\n").endswith(b"\0;")


def _damaged() -> ValueError:
    return ValueError("the file is cut off or damaged. Save or copy it again.")
