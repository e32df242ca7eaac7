"""What differs in a browser, tried in one JupyterLite kernel under Node."""

import json
import re
from base64 import b64decode
from random import Random
from xml.etree import ElementTree as XML

import pytest

from btlab import NavMesh
from btlab.tracing import Recording
from btlab.views.stage import painting
from btlab.views.stage.scene import compose
from btlab.views.stage.shown import shown_frame
from tests.lite_kernel import WIDGET, build_runtime, run_cells, texts
from tests.motion.test_look import on_its_side

pytestmark = pytest.mark.slow

SETUP = """
import json, os, random, sys, sysconfig, time
from btlab import *
from btlab.course import *
from btlab.course import lesson01
from btlab.formats import to_py_trees
from btlab.tracing import Recording
from btlab.trees import watchdog
from btlab.views.stage.pictures import painter
from btlab.worlds import Pond

open(".btlab-progress.jsonl", "w").close()
odd = Sequence(Stub("<b>&\\x01", "S"), Stub("second", "R"))

def spin(agent):
    while True:
        try:
            pass
        except Exception:
            pass

def doze(agent):
    while True:
        time.sleep(0.01)

def recurse(agent, depth=99):
    return depth and recurse(agent, depth - 1) + recurse(agent, depth - 1)

def spin_if_told(agent):
    return spin(agent) if getattr(agent, "told", False) else RUNNING

calm = record(Action(spin_if_told), Blackboard(), ticks=2)
"""
PICTURES = {
    "debug(Pond())": "sees_fox",
    "view = debug(odd); view.step(); view": "<b>&",
    "compare({'one': odd, 'two': Stub('other')}, ticks=2)": "two, tick",
    "playground(lambda a: {'twice': a * 2}, a=(1, 2))": "twice",
    "predict('Which run?', odd)": "Which run?",
    "edit(odd)": "Tree editor",
    "draw(odd)": "second",
    "odd": "second",
    "pond = Pond(); pond.banner = 'Hello \\x02'; pond": "Hello",
    "chart({'speed': [1, 2]}, x='tick')": "speed",
}
ENDLESS = [
    "record(Action(spin))",
    "record(Action(doze))",
    "record(Action(recurse))",
    "record(odd, script={1: spin})",
    "debug(Action(spin)).step()",
    "compare({'a': Action(spin), 'b': odd})",
    "check(lesson01.snack, spin).require()",
    "calm.fork(1, lambda agent: setattr(agent, 'told', True))",
    "calm.fork(1, spin)",
]
REFUSED = {
    "export(calm, 'a.gif')": ".html",
    "draw(odd).save('a.png')": ".svg",
    "import btlab.cli": "on a computer",
    "import btlab.course.grading.batch": "btlab grade`",
    "import btlab.course.tournament.league": "btlab tournament`",
    "from btlab.course.publishing.slides import slides; slides('a.ipynb')": "btlab slides`",
}


def random_map(seed):
    """Return the arguments of a mesh, whose obstacles may overlap and cross themselves."""
    dice = Random(seed)
    corner = lambda: (dice.uniform(-20, 320), dice.uniform(-20, 220))  # noqa: E731
    obstacles = [[corner() for _ in range(dice.randint(3, 5))] for _ in range(seed % 4)]
    return (300, 200), obstacles, dice.choice([0, 3, 12])


MAPS = [*map(random_map, range(24)), ((10, 10), [[(-5, -5), (30, -5), (-5, 30)]], 1)]
COLOURS = ["Gold", "#3b82c4", "#f80", "#3b82c480", "rgb(1, 2, 3)", "hsl(120, 100%, 50%)"]
AMONG_TILES = """
from btlab import Navigate, Sprite, TileWorld
hall = TileWorld(["     ", " ### ", "     "], obstacles=[[(60, 5), (80, 0), (70, 28)]])
scout = hall.add(Sprite((15, 15), sight=200), Navigate((135, 15)))
for _ in range(40):
    hall.step()
print(scout.position, scout.can_see((15, 15)), scout.can_see((135, 75)))
"""
LOOKS = """
world = World()
for x, look in enumerate(["👋🏽", "photo.jpg", Look("gold").circle((0, 0), 1)], 1):
    world.add(Sprite((100 * x, 100), look=look, radius=30))
record(world, ticks=1).save("looks.json")
world"""
CELLS = {
    "setup": SETUP,
    **{cell: cell for cell in PICTURES},
    "fetched": "{'pygal', 'py_trees'} & {*os.listdir(sysconfig.get_path('purelib'))}",
    "no emoji yet": "'btlab_emoji' in os.listdir(sysconfig.get_path('purelib'))",
    "looks": LOOKS,
    "colours": f"print([painter.rgb(color) for color in {COLOURS}])",
    "py_trees": "type(to_py_trees(odd)).__module__",
    "meshes": f"print(json.dumps([NavMesh(*each).triangles for each in {MAPS}]))",
    "tiles": AMONG_TILES,
    "check": "check(lesson01.snack, lambda duck: duck.hunger > 30 and "
    "duck.position.distance_to(duck.world.fox.position) > 150)",
    "progress": "progress()",
    "sweep": "sweep(lambda seed, tree: len(tree.children) / seed, 3, tree=[odd, Stub('<b>')])",
    "error": "check(lesson01.snack, lambda duck: random.choice([])).where",
    "editor": "edit(odd, file='tree.py').delete('second'); "
    "len(edit(odd, file='tree.py').tree.children)",
    "files": "calm.save('calm.json'); export(record(Pond(), ticks=2), 'page.html'); "
    "Recording.load('calm.json').ticks",
    **{cell: cell for cell in REFUSED},
    "a short limit": "watchdog.LIMIT = 0.4",
    **{cell: cell for cell in ENDLESS},
    "a slow import": """
open("slow.py", "w").write("import time\\nend = time.time() + 1.5\\nwhile time.time() < end: pass")
sys.path.append(os.getcwd())
record(Condition(lambda agent: __import__("slow") is not None), ticks=1).ticks""",
    "outside a tree": "began = time.time()\nwhile time.time() < began + 1: pass\n'not stopped'",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("drive")


@pytest.fixture(scope="module")
def outputs(tmp_path_factory, folder):
    (folder / "photo.jpg").write_bytes(on_its_side("jpeg"))
    runtime = build_runtime(tmp_path_factory.mktemp("runtime"))
    found = dict(zip(CELLS, run_cells(runtime, folder, list(CELLS.values())), strict=True))
    assert found["setup"] == []
    return found


@pytest.mark.parametrize(("cell", "words"), PICTURES.items())
def test_each_view_has_a_still_that_needs_no_trust(outputs, cell, words):
    (still,) = (each for each in outputs[cell] if WIDGET not in each.get("data", {}))
    source = re.search(r'src="data:image/svg\+xml;base64,(.*?)"', still["data"]["text/html"])
    assert words in "".join(XML.fromstring(b64decode(source[1])).itertext())


@pytest.mark.parametrize("cell", ENDLESS)
def test_an_endless_leaf_is_stopped(outputs, cell):
    assert "Stopped after 0.4 s" in outputs[cell][-1]["evalue"]


@pytest.mark.parametrize(("cell", "alternative"), REFUSED.items())
def test_what_cannot_work_names_the_alternative(outputs, cell, alternative):
    message = outputs[cell][-1]["evalue"]
    assert "does not work in a browser" in message and alternative in message


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("fetched", "{'pygal'}"),
        ("no emoji yet", "False"),
        ("py_trees", "'py_trees.composites'"),
        ("check", "Passed: Write a condition."),
        ("progress", "1 of "),
        ("error", "'line 1, in <lambda>: check("),
        ("editor", "1"),
        ("files", "2"),
        ("a slow import", "1"),
        ("outside a tree", "'not stopped'"),
    ],
)
def test_a_cell_has_just_its_one_output(outputs, cell, text):
    (output,) = texts(outputs[cell])
    assert output.startswith(text)


def test_what_is_written_there_opens_on_the_desktop(outputs, folder):
    assert Recording.load(folder / "calm.json").ticks == 2
    assert (
        json.loads((folder / ".btlab-progress.jsonl").read_text().split("\n")[0])["status"]
        == "passed"
    )
    assert "btlab-player" in (folder / "page.html").read_text(encoding="utf-8")


def test_each_kind_of_look_is_in_a_still_and_opens_on_the_desktop(outputs, folder):
    (still,) = outputs["looks"]
    svg = b64decode(re.search('base64,(.*?)"', still["data"]["text/html"])[1])
    emoji, photo, own = XML.fromstring(svg).iterfind("{*}defs/{*}g")
    assert "#d4ab88" in {each.get("fill") for each in emoji}
    assert own[0].get("fill") == "#ffd700"
    assert float(photo[0].get("width")) == 2 * float(photo[0].get("height"))
    picture = painting.paint(compose(shown_frame(Recording.load(folder / "looks.json"), 1)))
    assert picture.getpixel((185, 100)) == pytest.approx((255, 0, 0), abs=6)


def test_meshes_have_the_same_triangles_as_shapely_gives(outputs):
    def rounded(triangles):
        return sorted([[round(n, 6) for n in corner] for corner in each] for each in triangles)

    (text,) = texts(outputs["meshes"])
    assert list(map(rounded, json.loads(text))) == [rounded(NavMesh(*m).triangles) for m in MAPS]


def test_a_sprite_finds_its_way_and_sees_among_tiles_and_obstacles(outputs):
    assert texts(outputs["tiles"]) == ["Vector(135, 15) False True\n"]


def test_both_painters_read_colours_alike(outputs):
    assert texts(outputs["colours"]) == [f"{[painting.rgb(color) for color in COLOURS]}\n"]


def test_a_sweep_runs_in_one_process_and_shows_its_chart(outputs):
    shown = outputs["sweep"][-1]["data"]
    assert shown["text/plain"].startswith("Incomplete: 4 of 6 trials")
    assert "result   odd   2  1.5   -4.9 to 7.9" in shown["text/plain"]
    assert "data:image/svg+xml" in shown["text/html"]
