"""Building a Look, and reading an image file as one."""

import copy
import pickle
import re
import struct
import zlib
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from btlab import Look, Sprite, TreeError
from btlab.motion import look_image, recorded_look

RED, BLUE, CLEAR = (255, 0, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)


def test_a_look_is_a_value():
    blank = Look("gold")
    one, same, other = (blank.circle((0, 0), radius) for radius in (1, 1.0, 0.5))
    assert blank.areas == ()
    assert one == same == pickle.loads(pickle.dumps(one)) != other
    assert len({one, same, other}) == len({repr(one), repr(same), repr(other)}) == 2
    assert copy.deepcopy(one) is one


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Look("golden"), "color='golden'. Use a CSS colour"),
        (lambda: Look([(0, 0), (1, 0), (0, 1)]), "and then add shapes to it"),
        (lambda: Look(stance="flip"), "Did you mean 'flips'"),
        (lambda: Look().circle((0, 0), 1, color="shadow"), '"own" or "shade"'),
        (lambda: Look().circle(0, 1), "centre=0. Use a pair"),
        (lambda: Look().circle((0, 0), -1), "radius=-1"),
        (lambda: Look().polygon([(0, 0), (1, 1)]), "three or more corners"),
        (lambda: Look().polygon([(0, 0), (1, 1), (np.nan, 0)]), "pair of finite numbers"),
        (lambda: Look().rectangle((0, 0), (300, 200)), "reaches 300 .* the sprite's radius"),
        (lambda: Look().oval((0, 0), 1, 1, sides=10**12), "the limit is 20,000"),
        (lambda: Look().oval((0, 0), 1, 1, sides=19_990).circle((0, 0), 1), "20,014 corners"),
    ],
)
def test_a_mistake_in_a_look_is_refused_where_it_is_made(build, message):
    with pytest.raises(TreeError, match=message):
        build()


def halves(right=BLUE):
    """Return a wide picture, which is red on the left."""
    picture = Image.new("RGBA", (80, 40), right)
    picture.paste(RED, (0, 0, 40, 40))
    return picture


def saved(picture, kind, **options):
    picture.save(buffer := BytesIO(), kind, **options)
    return buffer.getvalue()


def on_its_side(kind):
    """Return the halves as a phone saves them."""
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(halves().convert("RGB").transpose(Image.Transpose.ROTATE_90), kind, exif=exif)


def deep_grey():
    return saved(Image.fromarray(np.tile(np.repeat([0, 32896], 40), (40, 1)).astype("<u2")), "png")


FILES = {
    "clear.png": (saved(halves(CLEAR), "png"), RED, CLEAR),
    "palette.png": (saved(halves(CLEAR).quantize(), "png"), RED, CLEAR),
    "deep grey.png": (deep_grey(), (0, 0, 0, 255), (128, 128, 128, 255)),
    "IMG_1.JPG": (on_its_side("jpeg"), RED, BLUE),
    "with a trailer.jpg": (on_its_side("jpeg") + b"a phone's film", RED, BLUE),
    "print.jpeg": (saved(halves().convert("CMYK"), "jpeg", progressive=True), RED, BLUE),
    "moving.gif": (
        saved(halves(CLEAR), "gif", save_all=True, append_images=[halves()]),
        RED,
        CLEAR,
    ),
    "lossy.webp": (saved(halves(), "webp"), RED, BLUE),
    "turned.webp": (on_its_side("webp"), RED, BLUE),
    "exact.webp": (saved(halves(CLEAR), "webp", lossless=True), RED, CLEAR),
    "really a wébp.png": (saved(halves(), "webp"), RED, BLUE),
}


@pytest.fixture(params=["on the desktop", "in a browser"])
def read(request, tmp_path, monkeypatch):
    monkeypatch.setattr(look_image, "IN_BROWSER", request.param == "in a browser")
    monkeypatch.setattr(look_image, "_prepared", look_image._prepared.__wrapped__)

    def read(name, content):
        (tmp_path / name).write_bytes(content)
        return recorded_look("'ghost'", tmp_path / name)

    return read


@pytest.mark.parametrize("name", FILES)
def test_an_image_is_read_as_people_save_it(read, name):
    content, left, right = FILES[name]
    image = read(name, content)
    if look_image.IN_BROWSER:
        assert image.content == content
        # Chromium does not turn a WebP, so its size there is the stored one.
        assert (image.width, image.height) == ((40, 80) if name == "turned.webp" else (80, 40))
    else:
        picture = Image.open(BytesIO(image.content))
        assert picture.size == (image.width, image.height) == (80, 40)
        for x, color in (10, left), (70, right):
            found = picture.convert("RGBa").getpixel((x, 20))
            assert found == pytest.approx(color, abs=6)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("share", [0.15, 0.45])
def test_an_image_that_is_cut_off_is_refused(read, name, share):
    content = FILES[name][0]
    with pytest.raises(TreeError, match=r"'ghost' has look=.*(cut off or damaged|not a PNG)"):
        read(name, content[: int(len(content) * share)])


def claiming(width, height):
    """Return a PNG that has a size and no pixels, so that decoding it would fail another way."""
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + header + struct.pack(">I", zlib.crc32(header))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b"", "not a PNG, JPEG, GIF or WebP"),
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a PNG, JPEG, GIF or WebP"),
        (lambda: claiming(8001, 8000), "8,001 × 8,000 pixels, and the limit is 64,000,000"),
        (lambda: claiming(1, 1).ljust(20_000_001), "passes the limit of 20 MB"),
    ],
)
def test_a_file_that_is_too_large_or_no_image_is_refused(read, content, message):
    with pytest.raises(TreeError, match=message):
        read("ghost.png", content())


def test_a_large_image_is_kept_small(tmp_path):
    halves().resize((2000, 1000)).save(tmp_path / "photo.png")
    image = recorded_look("it", tmp_path / "photo.png")
    assert (image.width, image.height) == (512, 256)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        *(
            (name, "Did you mean 'ghost.png'\\?$")
            for name in ("gohst.png", "ghost.jpg", "~ghost.png", "GHOST.PNG.png")
        ),
        ("nope.png", "Put it there"),
        ("art\tree.png", "Write / instead"),
        ("art/ghost.png", "Put it there"),
    ],
)
def test_a_missing_image_is_named_when_the_sprite_is_made(tmp_path, monkeypatch, name, advice):
    monkeypatch.chdir(tmp_path)
    halves().save("ghost.png")
    shown = re.escape(repr(name))
    with pytest.raises(TreeError, match=f"'sprite' has look={shown}, but there is no .*{advice}"):
        Sprite(look=name)


def test_only_a_text_with_an_ending_is_taken_for_a_file():
    assert recorded_look("'bee'", Sprite(look="Look out.").look) == "Look out."
