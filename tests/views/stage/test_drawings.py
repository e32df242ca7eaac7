"""What the stage makes of a pen's calls, and of the fields that stand for them."""

import re
from pathlib import Path

import numpy as np
import pytest
from ipycanvas.canvas import _CanvasManager
from PIL import ImageColor

from btlab import MoveTo, Recording, Sprite, World, debug, export, record
from btlab.tracing.model.stored import NO_DRAWINGS
from btlab.views.panels import panel_of
from btlab.views.stage import painting, svg_painting
from btlab.views.stage.scene import compose
from btlab.views.stage.shapes import Text
from btlab.views.stage.shown import USUAL, shown_frame
from btlab.worlds import Arena, Flock, Patrol, Pond, Robot, Siege, Tank, Warehouse

SQUARE = [(100, 100), (200, 100), (200, 200), (100, 200)]
GREY, PAPER = "#b9c3cf", "#f8fafc"


def drawing(base, draw):
    return type(base.__name__, (base,), {"on_draw": lambda self, pen: draw(self, pen)})


def scene(world, dark=False, layers=USUAL, ticks=0):
    return compose(shown_frame(record(world, ticks=ticks), ticks, layers), dark)


def spelt_out(scene):
    with np.printoptions(threshold=10**6):
        return repr(scene.shapes)


def words(scene):
    return [shape.text for shape in scene.shapes if isinstance(shape, Text)]


def is_coloured(scene, point, color):
    found = painting.paint(scene, 0.5).getpixel((point[0] // 2, point[1] // 2))
    return found == pytest.approx(ImageColor.getrgb(color), abs=2)


@pytest.mark.parametrize(
    ("draw", "color"),
    [
        (lambda pen: pen.circle((300, 300), 40, color="red"), "red"),
        (lambda pen: pen.circle((300, 300), 40, color="red", width=4), PAPER),
        (lambda pen: pen.circle((300, 300), 40, color="#00000080"), "#7c7d7e"),
        (lambda pen: pen.circle((300, 300), 40, color="transparent"), PAPER),
        (lambda pen: pen.circle((300, 300), 1e308, color="red"), "red"),
        (lambda pen: pen.polygon([(0, 0), (900, 0), (0, 800)], color="red"), "red"),
        (lambda pen: pen.line((0, 0), (9, 9), (600, 600), color="red", width=12), "red"),
        (lambda pen: pen.arrow((0, 320), (360, 320), color="red", width=12), "red"),
        (lambda pen: pen.arrow((320, 320), (320, 320), color="red"), PAPER),
    ],
)
def test_shapes_are_in_the_worlds_coordinates(draw, color):
    world = drawing(World, lambda _, pen: draw(pen))((1200, 800))
    assert is_coloured(scene(world), (160, 160), color)


def test_each_theme_has_its_own_colour():
    world = drawing(World, lambda _, pen: pen.polygon(SQUARE, color=("navy", "pink")))()
    assert is_coloured(scene(world), (160, 160), "navy")
    assert is_coloured(scene(world, dark=True), (160, 160), "pink")


@pytest.mark.parametrize(
    ("owner", "layer", "color"),
    [
        (World, None, "gold"),
        (World, "over", "red"),
        (Sprite, None, "red"),
        (Sprite, "under", "gold"),
        (Sprite, "waypoints", "gold"),
        (Sprite, "details", "red"),
    ],
)
def test_a_layer_is_over_or_under_the_sprites(owner, layer, color):
    own = drawing(owner, lambda _, pen: pen.polygon(SQUARE, color="red", layer=layer))
    world, sprite = (own, Sprite) if owner is World else (World, own)
    world = world()
    world.add(sprite((160, 160), look="circle", color="gold", radius=20))
    assert is_coloured(scene(world), (160, 160), color)
    assert is_coloured(scene(world), (110, 110), "red")


@pytest.mark.parametrize(
    ("count", "is_plain", "layers", "shown"),
    [
        (2, False, USUAL, "over details ranges over details"),
        (2, False, [], "over details over details"),
        (2, True, USUAL, "over details ranges over"),
        (13, False, USUAL, "over details ranges" + " over" * 12),
    ],
)
def test_layers_follow_the_switches_and_who_is_shown_in_detail(count, is_plain, layers, shown):
    def draw(_, pen):
        for layer in "over", "details", "ranges":
            pen.text(layer, (50, 50), layer=layer)
        if is_plain:
            pen.plain()

    world = World()
    for _ in range(count):
        world.add(drawing(Sprite, draw)(), MoveTo((0, 0)))
    assert sorted(words(scene(world, layers=layers))) == sorted(shown.split())


def test_an_obstacle_is_over_the_worlds_drawing_unless_that_fills_it():
    def flood(_, pen):
        pen.circle((0, 0), 900, color="blue")

    def islands(world, pen):
        pen.polygon(world.obstacles[0], color="green")

    assert is_coloured(scene(drawing(World, flood)(obstacles=[SQUARE])), (160, 160), GREY)
    assert is_coloured(scene(drawing(World, islands)(obstacles=[SQUARE])), (160, 160), "green")


def test_text_stays_where_it_is_put_and_a_label_makes_room():
    def draw(_, pen):
        pen.text("<b>&", (300, 200), layer="over")
        pen.text("label", (300, 190), towards=(0, 1))

    shown = scene(drawing(World, draw)())
    text, label = (shape for shape in shown.shapes if isinstance(shape, Text))
    assert (text.x, text.y) == (300, 200)
    assert abs(label.y - text.y) > 15
    assert "&lt;b&gt;&amp;" in svg_painting.paint(shown).svg


def test_polygons_that_overlap_are_painted_one_by_one_in_svg_too():
    def draw(_, pen):
        for corners in SQUARE, SQUARE[::-1]:
            pen.polygon(corners, color="#ff000080")

    svg = svg_painting.paint(scene(drawing(World, draw)())).svg
    assert re.search('<g fill="#ff0000" fill-opacity="0.5">(<path [^>]*>){2}</g>', svg)


class Beacon(Sprite):
    def on_draw(self, pen):
        pen.circle(self.position, 30, color="#ff000055", layer="under")
        pen.text(round(self.position.x), self.position + (0, -40))


class Lit(Pond):
    def on_draw(self, pen):
        super().on_draw(pen)
        pen.arrow((0, 0), (50, 50 + self.ticks))


def test_a_loaded_recording_shows_and_exports_the_same(tmp_path):
    world = Lit()
    world.add(Beacon((50, 300)), MoveTo((500, 300)))
    (live := record(world, ticks=3)).save(tmp_path / "lit.json")
    loaded = Recording.load(tmp_path / "lit.json")
    for dark in False, True:
        one, other = (compose(shown_frame(each, 3), dark) for each in (live, loaded))
        assert spelt_out(one) == spelt_out(other)
        assert "80" in words(one)
    for name, each in ("live", live), ("loaded", loaded):
        export(each, tmp_path / f"{name}.html")
    assert (tmp_path / "live.html").read_text() == (tmp_path / "loaded.html").read_text()


def test_a_drawing_follows_a_drag_and_goes_back_with_the_frames():
    world = World()
    world.add(Beacon((50, 300)), MoveTo((500, 300)))
    view = debug(world, ticks=2)
    view.drag("beacon", (333, 100))
    assert "333" in words(compose(view.state.shown))
    view.back()
    assert "60" in words(compose(view.state.shown))


def test_only_the_part_of_a_drawing_that_moves_is_sent_again(monkeypatch):
    sent = []
    monkeypatch.setattr(_CanvasManager, "send", lambda _, __, it: sent.append(sum(map(len, it))))
    for world in Pond(), Lit():
        view = debug(world, ticks=3)
        panel_of(view)
        view.step(1), view.step(1)
    first, _, usual, _, _, lit = sent
    assert usual < lit < usual + 500 < first / 2


def test_the_picture_is_the_same_however_much_of_it_is_in_the_ground():
    shown = shown_frame(record(Lit(), ticks=3), 3, {"mesh"})
    split, whole = compose(shown), compose(shown._replace(past=[]))
    assert len(split.ground) < len(whole.ground)
    assert spelt_out(split) == spelt_out(whole)


def own(base, **fields):
    return type(base.__name__, (base,), fields)


@pytest.mark.parametrize(
    "make",
    [
        *(Pond, Siege, Warehouse, Arena, lambda: Flock(count=3), lambda: Patrol(sentries=2)),
        lambda: Patrol(sentries=3, intruders=12),
        own(Pond, ground="sand"),
        own(Pond, ground="paper", banner="Hello"),
        own(Siege, on_draw="a tie"),
        lambda: Siege(tank=Tank(arrival=5, badge="radius")),
        lambda: Warehouse(robot=Robot(gauge=None)),
        lambda: Warehouse(robot=Robot(gauge="radius", waypoints=[(9, 9), (90, 90)])),
    ],
)
def test_a_shipped_world_draws_just_what_its_fields_alone_would(make):
    shown = shown_frame(record(make(), ticks=2), 2)._replace(past=[])
    older = shown._replace(stored=shown.stored._replace(drawings=NO_DRAWINGS))
    assert spelt_out(compose(shown)) == spelt_out(compose(older))


@pytest.mark.parametrize(
    ("world", "color"),
    [
        (Pond, "#a2d6ee"),
        (own(Pond, ground="sand"), "#f0e3c0"),
        (own(World, ground="water"), "#a2d6ee"),
    ],
)
def test_the_ground_is_the_one_that_is_named(world, color):
    assert is_coloured(scene(world()), (440, 176), color)


def test_sentries_that_share_waypoints_number_them_once_while_the_layer_is_on():
    assert words(scene(Patrol(sentries=2))) == ["0", "1", "2", "3"]
    assert words(scene(Patrol(sentries=2), layers=USUAL - {"waypoints"})) == []


def test_each_world_in_the_manual_draws_something():
    names = {"Pond": Pond}
    for page in "drawing", "worlds":
        text = (Path(__file__).parents[3] / f"docs/{page}.md").read_text(encoding="utf-8")
        exec("\n".join(re.findall(r"(?ms)^```python\n(.*?)^```", text)), names)
    assert "tick 3" in words(scene(names["moon"], ticks=3))
    for name in "Moon", "Islands", "Field", "Counted":
        world = names[name]
        assert spelt_out(scene(world())) != spelt_out(scene(world.__base__()))
