"""Tiles are drawn whole once, and then only where they change."""

import json
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from ipycanvas.canvas import COMMANDS, _CanvasManager
from PIL import Image, ImageColor
from playwright.sync_api import expect

from btlab import Look, Navigate, Sprite, Tile, TileWorld, debug, export, record
from btlab.views.export.exporting import page as page_of
from btlab.views.panels import panel_of
from btlab.views.stage import svg_painting
from btlab.views.stage.painting import paint
from btlab.views.stage.scene import compose
from btlab.views.stage.shown import shown_frame
from btlab.views.stage.tile_layer import TileLayer
from btlab.views.theme import LIGHT
from tests.lab import ROOT, wait_until
from tests.maps import KINDS, WALL, orchard
from tests.views.export.players import data_of

BRICK = Look(WALL).rectangle((-1, -1), (1, 1), outline=False)
PIXELS = """(canvas) => {
  const copy = canvas.cloneNode();
  copy.getContext("2d").drawImage(canvas, 0, 0);
  return copy.toDataURL();
}"""


def scene(world, layers=(), dark=False):
    return compose(shown_frame(record(world, ticks=0), 0, layers), dark)


def color_at(picture, x, y):
    return "#{:02x}{:02x}{:02x}".format(*picture.getpixel((x, y)))


def pixels(canvas):
    png = b64decode(canvas.evaluate(PIXELS).partition(",")[2])
    return np.array(Image.open(BytesIO(png)).convert("RGB"), dtype=int)


@pytest.fixture
def sent(monkeypatch):
    messages = []
    monkeypatch.setattr(_CanvasManager, "send", lambda _, __, buffers: messages.append(buffers))
    return messages


def play(world, sent, ticks=12):
    """Return the bytes of each frame after the first, and how many canvases each one paints."""
    view = debug(world)
    view.layers = ["ranges", "route", "mesh"]
    panel_of(view)
    sent.clear()
    for _ in range(ticks):
        view.step()
    switches = [[it[0] for it in json.loads(each[0])] for each in sent]
    sizes = [sum(map(len, each)) for each in sent]
    return np.array(sizes), [each.count(COMMANDS["switchCanvas"]) for each in switches]


def test_unchanged_tiles_are_neither_worked_out_nor_sent_again(sent, monkeypatch):
    built, of = [], TileLayer._of
    monkeypatch.setattr(TileLayer, "_of", lambda *given: built.append(1) or of(*given))
    sizes, canvases = play(orchard(100), sent)
    assert (len(built), set(canvases)) == (1, {1})
    assert sizes.max() < 3000


@pytest.mark.parametrize("wall", [KINDS["#"], Tile(look="🌲", solid=True)])
def test_an_eaten_pellet_sends_only_its_own_corner_of_the_map(sent, wall):
    kinds = KINDS | {"#": wall}
    still, eaten = (play(orchard(100, eats, kinds), sent)[0] for eats in (False, True))
    assert 0 < (eaten - still).min() <= (eaten - still).max() < (1500 if wall.look else 700)


def test_what_a_world_draws_on_its_tiles_is_sent_once(sent):
    class Marked(TileWorld):
        def on_draw(self, pen):
            for x in range(100):
                pen.circle((x, 15), 5, color="red")

    assert play(Marked(["#  "]), sent)[0].max() < 500


def test_a_page_has_the_map_once_and_then_only_what_changed():
    def repaints(world):
        shared = data_of(page_of(record(world, ticks=10), layers=()))["shared"]
        return [len(json.dumps(it)) for it in shared if isinstance(it, dict) and "boxes" in it]

    still, eaten = repaints(orchard(100)), repaints(orchard(100, eats=True))
    wholes = [size for size in eaten if size > 200]
    assert still == wholes
    assert len(eaten) == 11 * len(wholes)


def test_the_mesh_marks_just_the_open_cells_and_the_route_keeps_to_them():
    world = TileWorld([" # ", "   "], cell=200)
    world.add(Sprite((100, 100), radius=1), Navigate((500, 100)))
    plain, meshed = paint(scene(world)), paint(scene(world, ["mesh"]))
    spots = [(200 * x + 50, 200 * y + 50) for y in (0, 1) for x in (0, 1, 2)]
    marked = [plain.getpixel(spot) != meshed.getpixel(spot) for spot in spots]
    assert marked == [True, False, True, True, True, True]
    parts = compose(shown_frame(record(world, ticks=1), 1, ["route"])).parts
    dashes = next(it for it in parts if getattr(it, "color", "") == LIGHT.violet).points
    assert {world.cell_at(tuple(point)) for point in dashes.reshape(-1, 2)} == {
        *world.path((0, 0), (2, 0))
    }


def test_drawings_lie_on_the_tiles_but_a_whole_ground_lies_under_them():
    class Painted(TileWorld):
        def on_draw(self, pen):
            pen.polygon([(0, 0), (600, 0), (600, 200), (0, 200)], color="#00ff00")
            pen.circle((100, 100), 20, color="#ff0000")

    picture = paint(scene(Painted(["# #"], tiles=KINDS, cell=200)))
    assert [color_at(picture, x, 100) for x in (100, 150, 300)] == ["#ff0000", WALL, "#00ff00"]


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize("color", [None, "black", "white", "navy"])
def test_a_wall_shows_in_either_theme(color, dark):
    world = TileWorld(["# #"], tiles={"#": Tile(color, solid=True)}, cell=200)
    picture = paint(scene(world, dark=dark)).convert("L")
    assert abs(picture.getpixel((100, 100)) - picture.getpixel((300, 100))) > 30


def test_a_sprite_on_a_large_map_can_be_seen():
    world = orchard(100)
    with_it = np.array(paint(scene(world)))
    world.remove(world["guard"])
    assert (with_it != np.array(paint(scene(world)))).any(axis=2).sum() > 12 * 12
    assert (with_it == ImageColor.getrgb("gold")).all(axis=2).sum() > 10


def walls_alone(wall, folder):
    """Return 37 by 23 cells, whose sides fall between pixels, of two kinds that look the same."""
    Image.new("RGB", (8, 8), WALL).save(folder / "wall.png")
    look = {"color": None, "Look": BRICK, "image": folder / "wall.png"}[wall]
    tile = Tile(WALL, look, solid=True)
    rows = [("##X" * 13)[y % 3 :][:37] for y in range(23)]
    return TileWorld(rows, tiles={"#": tile, "X": tile})


def worst_seam(picture):
    return abs(np.array(picture, dtype=int)[3:-3, 3:-3, :3] - ImageColor.getrgb(WALL)).max()


@pytest.mark.parametrize("wall", ["color", "Look", "image"])
def test_a_still_has_no_seams(tmp_path, wall):
    assert worst_seam(paint(scene(walls_alone(wall, tmp_path)), 1.125)) <= 2


@pytest.mark.slow
@pytest.mark.parametrize("wall", ["color", "Look", "image"])
def test_a_page_and_a_still_in_a_browser_have_no_seams(browser, tmp_path, wall):
    world = walls_alone(wall, tmp_path)
    export(record(world, ticks=0), tmp_path / "run.html")
    with browser.new_page() as page:
        page.set_content(svg_painting.paint(scene(world), 1.125).svg)
        assert worst_seam(Image.open(BytesIO(page.locator("svg").screenshot()))) <= 8
        page.goto((tmp_path / "run.html").as_uri())
        wait_until(lambda: worst_seam(pixels(page.locator("canvas"))) <= 2, "there is no seam")


@pytest.mark.slow
def test_a_live_stage_has_no_seams(lab, tmp_path):
    files = {wall: tmp_path / f"{wall}.json" for wall in ("color", "Look", "image")}
    for wall, file in files.items():
        record(walls_alone(wall, tmp_path), ticks=0).save(file)
    cells = [f"debug(Recording.load({str(file)!r}))" for file in files.values()]
    lab.run("from btlab import *", *cells)
    for view in map(lab.view, range(3)):
        view.wait_for(WALL)
        assert worst_seam(pixels(view.canvas)) <= 2
        assert view.button("Build walls").count() == 0


def unlike(one, other):
    """Count the pixels that differ. A browser smooths a line a little differently at a clip."""
    return (abs(one - other).max(axis=2) > 30).sum()


SPILLING = f"""
import sys; sys.path.insert(0, {str(ROOT)!r})
from btlab import *
from tests.maps import orchard
kinds = {{"#": Tile(look="star", solid=True), ".": Tile(look=Look("red").circle((0, 0), 1.4))}}
world = orchard(14, eats=True, kinds=kinds)
"""


@pytest.mark.parametrize("is_plain", [False, True])
def test_a_still_that_is_mended_looks_like_one_that_is_painted_afresh(is_plain):
    def still(tick, scale=1.125):
        return np.array(paint(compose(shown_frame(recording, tick, ())), scale), dtype=int)

    exec(SPILLING, made := {})
    blocks = orchard(14, eats=True, kinds=KINDS | {".": Tile("red")})
    recording = record(blocks if is_plain else made["world"], ticks=6)
    early, *_, mended = map(still, [0, 1, 2, 4, 6, 5, 5])
    still(5, scale=0.1)
    assert (mended == still(5)).all()
    assert unlike(early, mended) > 500


@pytest.mark.slow
def test_a_page_that_is_mended_looks_like_one_that_is_painted_afresh(browser, tmp_path):
    exec(SPILLING, made := {})
    export(record(made["world"], ticks=20), tmp_path / "mended.html")
    late = debug(made["world"], ticks=20, keep=8).recording
    export(late, tmp_path / "fresh.html")
    pictures = []
    for name, ticks in ("mended", [3, 20, 12]), ("fresh", [12]):
        with browser.new_page() as page:
            page.goto((tmp_path / f"{name}.html").as_uri())
            expect(page.get_by_label("Tick")).to_be_enabled()
            for tick in ticks:
                page.locator("btlab-player").evaluate("(player, tick) => player.go(tick)", tick)
                pictures.append(pixels(page.locator("canvas"))[300:])
    early, _, mended, fresh = pictures
    assert unlike(mended, fresh) < 20 < 1000 < unlike(early, fresh)


@pytest.mark.slow
def test_a_stage_that_is_mended_looks_like_one_that_is_painted_afresh(lab):
    cells = "one = debug(world); one", "two = debug(world, ticks=12); two"
    lab.run(SPILLING, *cells).wait_for("#ff0000")
    lab.view(1).wait_for("#ff0000")
    fresh, view = pixels(lab.view(1).canvas)[300:], lab.view(0)
    assert unlike(pixels(view.canvas)[300:], fresh) > 1000
    lab.execute("for _ in range(20): one.step()\none.seek(12)")
    view.expect_drawn(12)
    wait_until(lambda: unlike(pixels(view.canvas)[300:], fresh) < 20, "they are alike")
