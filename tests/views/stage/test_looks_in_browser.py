"""An emoji, an image and a Look are painted on the live stage, and in an exported page."""

import pytest
from PIL import Image

from tests.lab import FIND, wait_until

pytestmark = pytest.mark.slow

WORLD = """
from btlab import *
kite = Look("#00ff00").polygon([(1, 0), (0, 1), (-1, 0), (0, -1)])
world = World()
for x, look in [(100, "🟪"), (250, "half.png"), (400, kite.circle((0.5, 0), 0.2, color="#00ffff"))]:
    world.add(Sprite((x, 100), look=look, radius=40), Effect(lambda it: it.move((0, 50))))
export(record(world, ticks=2), "looks.html")
"""
AFTER_TWO_TICKS = {"#aa8ed6": (100, 200), "#ff00ff": (230, 200), "#00ffff": (400, 220)}


def test_each_kind_of_look_is_painted(lab, browser):
    picture = Image.new("RGBA", (100, 50), (255, 0, 255, 0))
    picture.paste((255, 0, 255, 255), (0, 0, 50, 50))
    picture.save(lab.folder / "half.png")
    view = lab.run(WORLD, "debug(world, layers=[])")
    view.wait_for("#ff00ff", near=(230, 100), within=2)
    (lab.folder / "half.png").unlink()
    view.step(2)
    for color, place in AFTER_TWO_TICKS.items():
        view.wait_for(color, near=place, within=2)
    lab.reload()
    for color, place in AFTER_TWO_TICKS.items():
        lab.view(0).wait_for(color, near=place, within=2)

    with browser.new_page() as page:
        page.goto((lab.folder / "looks.html").as_uri())
        wait_until(lambda: page.locator("canvas").evaluate(FIND, [255, 0, 255]), "it is painted")
        page.get_by_label("Tick").fill("2")
        for color, place in AFTER_TWO_TICKS.items():
            found = page.locator("canvas").evaluate(FIND, list(bytes.fromhex(color[1:])))
            assert found == pytest.approx(place, abs=3)
