"""Each kind of look is recorded as data, and drawn from that data alone."""

import copy
import gzip
import json
import re
from base64 import b64decode
from pathlib import Path
from xml.etree import ElementTree as XML

import numpy as np
import pytest
from ipycanvas.canvas import COMMANDS, _CanvasManager
from PIL import Image

from btlab import (
    Effect,
    Look,
    Recording,
    Sequence,
    Set,
    Sprite,
    TreeError,
    Wait,
    World,
    debug,
    export,
    record,
)
from btlab.views.debugger.inspector import inspector_html
from btlab.views.panels import panel_of
from btlab.views.stage import painting, sheets, svg_painting
from btlab.views.stage.emoji import emoji_look
from btlab.views.stage.scene import compose
from btlab.views.stage.shown import shown_frame
from btlab.worlds.art import NAMED

RED, BLUE, GREEN = (255, 0, 0), (0, 0, 255), (0, 128, 0)
LOLLY = Look("red").rectangle((-1, -1), (1, 1)).circle((0.5, -0.5), 0.4, color="blue")
# Each look, the text that is recorded for it, and its colour a little below its middle.
KINDS = {
    "name": ("circle", "circle", (0x3B, 0x82, 0xC4)),
    "emoji": ("🟥", "🟥", (0xDD, 0x2E, 0x44)),
    "file": ("red.png", "red.png", RED),
    "path": (Path("red.png"), "red.png", RED),
    "polygon": ([(0, -2), (2, 2), (-2, 2)], [[0, -2], [2, 2], [-2, 2]], (0x3B, 0x82, 0xC4)),
    "Look": (LOLLY, repr(LOLLY), RED),
}
WAYS = {
    "keyword": lambda look: (Sprite((300, 200), look=look), None),
    "class": lambda look: (type("Own", (Sprite,), {"look": look})((300, 200)), None),
    "property": lambda look: (
        type("Own", (Sprite,), {"look": property(lambda _: look)})((300, 200)),
        None,
    ),
    "Set": lambda look: (Sprite((300, 200)), Set("look", look)),
}


@pytest.fixture(autouse=True)
def red_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (90, 90), RED).save("red.png")
    return tmp_path / "red.png"


def stage(sprite, tree=None):
    world, sprite.radius = World(), 40
    world.add(sprite, tree)
    return world


def scene(recording, tick=-1):
    return compose(shown_frame(recording, recording[tick].tick, ()))


def colors(recording, *offsets, tick=-1):
    picture = painting.paint(scene(recording, tick))
    return [picture.getpixel((300 + x, 200 + y)) for x, y in offsets or [(0, 15)]]


def alone(look, **fields):
    return record(stage(Sprite((300, 200), look=look, **fields)), ticks=0)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_look_is_drawn_from_a_saved_recording_without_its_file(red_file, kind, way):
    look, text, color = KINDS[kind]
    recording = record(stage(*WAYS[way](look)), ticks=1)
    recording.save("run.json")
    red_file.unlink()
    loaded = Recording.load("run.json")
    assert loaded == recording
    assert (loaded[1].values["look"], colors(loaded)) == (text, [color])


def test_a_look_may_change_on_every_tick_and_is_stored_once():
    class Blinker(Sprite):
        ticks = 0

        @property
        def look(self):
            return Look("green").circle((0, 0), 1) if self.ticks % 2 else "red.png"

        def update(self):
            self.ticks += 1

    recording = record(stage(Blinker((300, 200))), ticks=9)
    assert [colors(recording, tick=tick) for tick in (7, 8)] == [[GREEN], [RED]]
    assert len({id(it.agents["blinker"].fields.kept["look"]) for it in recording.store}) == 2
    recording.save("run.json")
    assert len(json.loads(Path("run.json").read_bytes())["looks"]) == 2
    export(recording, "run.html")
    (packed,) = re.findall('data-packed="(.*?)"', Path("run.html").read_text(encoding="utf-8"))
    assert gzip.decompress(b64decode(packed)).count(b"data:image") == 1


def test_forks_and_replays_keep_the_picture_and_a_new_run_reads_the_file_again(red_file):
    world = stage(Sprite((300, 200)), Sequence(Wait(2), Set("look", "red.png")))
    first = record(world, ticks=5)
    Image.new("RGB", (90, 90), BLUE).save(red_file)
    assert colors(record(world, ticks=5)) == [BLUE]
    assert colors(first.fork(1)) == [RED]
    red_file.unlink()
    assert colors(fork := first.fork(1)) == [RED]
    assert fork == first
    with pytest.raises(TreeError, match="there is no file"):
        record(world, ticks=5)


def test_a_copy_of_a_sprite_does_not_need_the_file(red_file):
    world = stage(Sprite((300, 200), look="red.png"))
    Image.new("RGB", (90, 90), BLUE).save(red_file)
    assert colors(record(world, ticks=0)) == [BLUE]
    red_file.unlink()
    assert colors(record(copy.deepcopy(world), ticks=0)) == [RED]


def test_the_inspector_names_a_look():
    view = debug(stage(Sprite(look="red.png"), Set("look", LOLLY)), ticks=1)
    assert re.search("red.png.* → .*Look [0-9a-f]{8} of 2 shapes", inspector_html(view.state))


@pytest.mark.parametrize(
    ("stance", "heading", "blue_at"),
    [
        ("turns", (0, 1), (20, 20)),
        ("turns", (-1, 0), (-20, 20)),
        ("flips", (-1, 0), (-20, -20)),
        ("still", (-1, 0), (20, -20)),
    ],
)
def test_a_look_stands_as_its_stance_says(stance, heading, blue_at):
    look = Look("red", stance).rectangle((-1, -1), (1, 1)).circle((0.5, -0.5), 0.4, color="blue")
    corners = [(20, 20), (-20, 20), (-20, -20), (20, -20)]
    expected = [BLUE if corner == blue_at else RED for corner in corners]
    assert colors(alone(look, heading=heading), *corners) == expected


def test_a_sprites_colour_takes_the_place_of_the_looks_own():
    look = LOLLY.circle((-0.5, 0.5), 0.4, color="shade").circle((0.5, 0.5), 0.4, color="#fff8")
    found = colors(alone(look, color="green"), (-20, -20), (-20, 20), (20, -20), (20, 20))
    assert found == [GREEN, (0, 104, 0), BLUE, (136, 196, 136)]


def test_an_image_keeps_its_proportions_and_lets_the_ground_through():
    picture = Image.new("RGBA", (4, 2), RED)
    picture.putpixel((0, 0), (0, 0, 0, 0))
    picture.save("wide.png")
    places = (-30, -10), (0, 23), (43, 0), (-19, -10), (38, 18)
    ground = colors(record(stage(Sprite()), ticks=0), *places)
    assert colors(alone("wide.png"), *places) == [*ground[:3], RED, RED]


@pytest.mark.parametrize(
    ("emoji", "offset", "color"),
    [
        ("🇫🇷", (-28, 0), "#002495"),
        ("🇮🇹", (-28, 0), "#009246"),
        ("🏴\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f", (0, 0), "#ce1124"),
        ("✋", (-14, 24), "#ffdc5d"),
        ("✋🏿", (-14, 24), "#7c533e"),
        ("🐈", (0, 8), "#ffcc4e"),
        ("🐈\u200d⬛", (0, 8), "#292f33"),
        ("❤", (0, 0), "#dd2e44"),
        ("❤\ufe0f", (0, 0), "#dd2e44"),
        ("1\ufe0f\u20e3", (-28, 0), "#3b88c3"),
    ],
)
def test_an_emoji_needs_no_font(emoji, offset, color):
    assert colors(alone(emoji), offset) == [painting.rgb(color)]


def test_an_emoji_has_its_holes():
    assert len(emoji_look("⭕").areas) == 1
    nothing = record(stage(Sprite()), ticks=0)
    assert colors(alone("⭕"), (5, 5), (0, 35)) == [*colors(nothing, (5, 5)), (0xDD, 0x2E, 0x44)]


@pytest.mark.parametrize(
    ("look", "message"),
    [
        ("duk", "'sprite' has look='duk'. Did you mean 'duck'"),
        ("ghost", "an image file such as 'ghost.png'"),
        ("👻👻", "Use just one emoji"),
        ("\ufe0f", "Use just one emoji"),
        (7, "has look=7. Use an emoji, a built-in name"),
        (Look(), "no shapes. Each method returns a new look"),
    ],
)
def test_a_look_that_cannot_be_drawn_gets_advice(look, message):
    with pytest.raises(TreeError, match=message):
        scene(alone(look))


@pytest.mark.parametrize("look", ["👻", "red.png", LOLLY.rectangle((-100, 0), (100, 1))])
@pytest.mark.parametrize("fields", [{"radius": 0}, {"radius": 1e300}, {"position": (-1e300, 9)}])
def test_a_sprite_out_of_all_proportion_can_be_painted(sent, look, fields):
    world = World()
    world.add(Sprite(look=look, **fields))
    view = debug(world)
    panel_of(view)
    assert view.state.error is None and len(sent) == 1
    assert painting.paint(compose(view.state.shown), 0.2).size == (120, 80)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda looks: looks[0].update(image="PHN2Zy8+"), r"looks\[0\], the file is not a PNG"),
        (lambda looks: looks[0].update(image="é"), r"looks\[0\]"),
        (lambda looks: looks[0].pop("name"), "'name' is missing"),
        (lambda looks: looks[1].update(color='"><script>'), "A Look has color="),
        (lambda looks: looks[1]["areas"][0][0].append([1e9, 0]), "the limit is 100"),
        (lambda looks: looks[1]["areas"][0][0].clear(), r"looks\[1\].areas\[0\]\[0\]"),
        (lambda looks: looks.pop(), r"there is no looks\[1\]"),
    ],
)
def test_a_damaged_look_in_a_file_is_refused(damage, message):
    record(stage(Sprite(look="red.png"), Set("look", LOLLY)), ticks=1).save("run.json")
    document = json.loads(Path("run.json").read_bytes())
    damage(document["looks"])
    Path("run.json").write_text(json.dumps(document))
    with pytest.raises(TreeError, match=f"is damaged: .*{message}"):
        Recording.load("run.json")


def test_text_in_a_loaded_recording_never_opens_a_file():
    alone("duck").save("run.json")
    Path("run.json").write_text(Path("run.json").read_text().replace('"duck"', '"red.png"'))
    with pytest.raises(TreeError, match=r"has look='red\.png'"):
        scene(Recording.load("run.json"))


def test_a_named_look_is_a_look_like_any_other():
    by_name, by_value = (painting.paint(scene(alone(it))) for it in ("fox", NAMED["fox"]))
    assert (abs(np.array(by_name, int) - np.array(by_value, int)) > 70).mean() < 1e-4


def crowd(*looks, count=20):
    world = World()
    for number in range(count):
        for look in looks:
            world.add(Sprite((20 * number, 50), look=look), Effect(lambda it: it.move((0, 1))))
    return world


def test_an_svg_still_holds_each_look_once():
    svg = svg_painting.paint(scene(record(crowd("red.png", "👻", LOLLY), ticks=0))).svg
    root = XML.fromstring(svg)
    ids = [f"#{each.get('id')}" for each in root.iterfind("{*}defs/{*}g")]
    assert sorted(each.get("href") for each in root.iterfind("{*}use")) == sorted(ids * 20)
    assert (len(set(ids)), svg.count("data:image/png")) == (3, 1)


@pytest.fixture
def sent(monkeypatch):
    """The names of the commands in each message to a canvas, and its bytes."""
    messages, names = [], {number: name for name, number in COMMANDS.items()}

    def send(_, __, buffers):
        commands = json.loads(buffers[0], parse_constant=pytest.fail)
        messages.append(([names[it[0]] for it in commands], sum(map(len, buffers))))

    monkeypatch.setattr(_CanvasManager, "send", send)
    return messages


def test_the_live_stage_is_sent_each_look_once(sent):
    view = debug(crowd("red.png", "🐉", LOLLY), layers=[])
    panel_of(view)
    view.step()
    view.back()
    # The stage, and at first also the ground and each look.
    assert [commands.count("switchCanvas") for commands, _ in sent] == [5, 1, 1]
    assert sent[1][1] < 60 * 120


def test_art_takes_over_only_canvases_that_the_frame_does_not_use():
    pool, many = sheets.Sheets(object), range(sheets.KEPT + 10)
    assert pool.make_room(many) == [*many]
    for new in range(1000, 1200):
        assert pool.make_room([0, new, 0]) == [new]
        assert pool[0] is not pool[new]
    assert len(pool.canvases) == len(many)
    pool.forget()
    assert pool.make_room([0, 1]) == [0, 1]


def test_a_misspelt_look_is_in_the_views_still_and_raises_nothing():
    view = debug(stage(Sprite((50, 50), look="dukc"), Wait()))
    assert "image/png" in view._repr_mimebundle_()[0]
    assert "Did you mean 'duck'?" in str(view.state.error)


@pytest.mark.parametrize(("look", "is_lit"), [("🥷", True), ("🦊", False)])
def test_a_dark_emoji_stands_on_a_pale_disc_in_the_dark_theme(look, is_lit):
    recording = record(stage(Sprite((300, 200), look=look, radius=40), Wait()), ticks=1)
    picture = painting.paint(compose(shown_frame(recording, 1, ()), dark=True))
    assert (min(picture.getpixel((345, 200))) > 120) is is_lit
