"""The colours and the labels of a stage's arrows."""

import math
import re
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest
from PIL import Image, ImageCms, ImageColor

from btlab import Effect, Sprite, Vector, World, debug, steering
from btlab.views.stage.paper import PAPERS
from btlab.views.stage.scene import compose
from btlab.views.stage.shapes import Fill, Stroke
from btlab.views.theme import DARK, HUES, LIGHT, STYLES, VECTOR_COLORS, vector_colors
from btlab.worlds import Flock, Patrol, Pond, Siege
from tests.views.stage.labels import overlaps, texts_of


def contrast(*colors):
    """Return the contrast ratio of two colours, as WCAG 2 defines it."""

    def luminance(color):
        shares = [n / 255 for n in ImageColor.getrgb(color)]
        r, g, b = (n / 12.92 if n <= 0.04045 else ((n + 0.055) / 1.055) ** 2.4 for n in shares)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b

    dark, light = sorted(map(luminance, colors))
    return (light + 0.05) / (dark + 0.05)


def lab(color):
    profiles = ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB")
    image = ImageCms.profileToProfile(Image.new("RGB", (1, 1), color), *profiles, outputMode="LAB")
    lightness, a, b = image.getpixel((0, 0))
    return lightness / 2.55, a, b


@pytest.mark.parametrize("hue", HUES)
def test_a_vector_reads_in_both_themes_and_looks_like_no_status(hue):
    assert min(contrast(hue, page) for page in ("#ffffff", "#111111")) > 4
    assert min(contrast(hue, PAPERS[dark].base) for dark in (False, True)) > 3.4
    assert min(math.dist(lab(hue), lab(style.color)) for style in STYLES.values()) > 24


def test_the_manual_lists_the_colours():
    page = (Path(__file__).parents[3] / "docs" / "motion.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (?:`(#\w{6})`, \w+|the text's colour) \| (.*) \|$", page, re.MULTILINE)
    listed = {label: hue or None for hue, labels in rows for label in re.findall("`(.+?)`", labels)}
    assert listed == VECTOR_COLORS


def test_a_label_keeps_its_colour_in_any_company_and_theme():
    alone = vector_colors(["thrust"], LIGHT)["thrust"]
    other = next(label for label, color in VECTOR_COLORS.items() if color not in (alone, None))
    assert vector_colors([other, "thrust"], DARK) == {other: VECTOR_COLORS[other], "thrust": alone}


def test_labels_share_a_colour_only_when_there_is_none_left():
    for labels in combinations("pqrstvw", len(HUES) - 1):
        assert set(vector_colors([*labels, "seek"], LIGHT).values()) == set(HUES)


def turn(ship):
    course = steering.set_course(ship.position, ship.velocity, (300, 200), 10, 0.2)
    ship.move(course, desired=((300, 200) - ship.position).with_length(10))


def tug(ship):
    for length in range(1, 10):
        ship.push(Vector(length / 2, 0), f"rope number {length}")


def sea(leaf, start):
    world = World()
    world.add(Sprite(start, (10, 0)), Effect(leaf))
    return world


@pytest.mark.parametrize(
    "world", [sea(turn, (250, 100)), sea(tug, (400, 5)), Pond(), Siege(), Patrol(), Flock(count=20)]
)
def test_every_arrow_has_a_label_in_its_colour_and_no_labels_overlap(world):
    view, arrows = debug(world), 0
    for _ in range(15):
        view.step(4)
        scene = compose(view.state.shown)
        heads = Counter(
            head.color
            for shaft, head in zip(scene.shapes, scene.shapes[1:], strict=False)
            if isinstance(shaft, Stroke) and shaft.width == 2.5 and isinstance(head, Fill)
        )
        arrows += heads.total()
        assert heads <= Counter(text.color for text in texts_of(scene))
        assert overlaps(scene) == []
    assert arrows > 5


def test_the_desired_velocity_points_straight_at_the_target():
    shapes = compose(debug(sea(turn, (250, 100)), ticks=60).state.shown).shapes
    shaft = next(shape for shape in shapes if shape.color == VECTOR_COLORS["desired"])
    start, end = (Vector(*point) for point in shaft.points[0])
    assert (end - start).angle_to((300, 200) - start) == pytest.approx(0, abs=1e-6)
