"""What keeps a map and its sprites readable."""

import numpy as np
import pytest

from btlab import MoveTo, Sprite, TileWorld, World, record
from btlab.views.stage.painting import paint
from btlab.views.stage.scene import compose
from btlab.views.stage.shapes import Fill
from btlab.views.stage.shown import shown_frame


def scene(world, ticks=0, layers=(), dark=False):
    return compose(shown_frame(record(world, ticks=ticks), ticks, layers), dark)


@pytest.mark.parametrize(("cell", "length"), [(10, 24), (40, 40), (200, 95)])
def test_the_arrow_for_top_speed_is_about_a_cell_long(cell, length):
    world = TileWorld([" " * (600 // cell)] * (400 // cell), cell=cell)
    world.add(Sprite((100, 100), max_speed=5), MoveTo((500, 100)))
    shown = scene(world, 1, ["velocity"])
    head = [shape for shape in shown.shapes if isinstance(shape, Fill)][-1]
    assert head.points[0][0] == pytest.approx((105 + length, 100))


def test_a_dark_emoji_shows_in_the_dark_theme():
    def lightness_round(look):
        world = World(size=(600, 400))
        world.add(Sprite((300, 200), look=look, radius=20))
        return np.mean(paint(scene(world, dark=True), 1).getpixel((278, 200))[:3])

    assert lightness_round("💣") > 130
    assert lightness_round("👻") < 60
