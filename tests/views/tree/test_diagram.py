import subprocess
import sys
from random import Random
from xml.etree import ElementTree as XML

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image

import btlab
from btlab import Action, Condition, Selector, Sequence, Stub, TreeError, draw
from btlab.tracing.model import path_text
from btlab.tracing.model.outline import outline
from btlab.views import layout
from btlab.views.theme import INK, STYLES
from btlab.views.tree.state_diagram import machines_of, state_diagram_image, state_diagrams_html
from btlab.worlds import Duck
from tests.views.tree.samples import labelled_tree

SVG = "{http://www.w3.org/2000/svg}"
TREE = Selector(
    Sequence(Condition(Duck.sees_fox), Action(Duck.flee), name="escape", memory=True),
    Action(Duck.paddle),
)


def nodes(tree):
    found = XML.fromstring(draw(tree).svg).iterfind(f".//{SVG}g[@data-path]")
    return {node.get("data-path"): node for node in found}


def lines(node):
    return ["".join(text.itertext()).replace("\xa0", " ") for text in node.iter(f"{SVG}text")]


def test_a_tree_is_drawn_in_the_usual_notation():
    drawn = {
        path: (node[0].tag.removeprefix(SVG), lines(node)) for path, node in nodes(TREE).items()
    }
    assert drawn == {
        "": ("path", ["? Selector"]),
        "0": ("path", ["→* escape"]),
        "0.0": ("ellipse", ["sees_fox"]),
        "0.1": ("polygon", ["flee"]),
        "1": ("polygon", ["paddle"]),
    }


def test_children_stand_in_order_from_left_to_right():
    drawn = nodes(Sequence(*(Sequence(*[Stub("x")] * width) for width in (3, 1, 4, 1, 5))))
    lefts = [float(drawn[str(index)].get("data-left")) for index in range(5)]
    assert lefts == sorted(lefts)


SETTINGS = {
    "Repeat(A, times=3)": "↻ Repeat ×3",
    "Repeat(A, times=3, name='quack')": "↻ quack ×3",
    "Retry(A, attempts=2)": "↺ Retry ×2",
    "RepeatWhen(A, FAILURE)": "⟳ RepeatWhen FAILURE",
    "Parallel(A, A, A, need=2)": "⇉ Parallel 2 of 3",
    "Root(A)": "∅ Root",
    "IfElse(ready, A, memory=True)": "⋔* IfElse",
    "Sequence(A, shuffle=True)": "→ Sequence shuffled",
    "Selector(A)": "? Selector",
    "Invert(A)": "¬ Invert",
    "Force(A, SUCCESS)": "≡ Force SUCCESS",
    "Swap(A, RUNNING, FAILURE)": "⇄ Swap RUNNING to FAILURE",
    "Timeout(A, 2.5)": "◷ Timeout 2.5 s",
    "Cooldown(A, 3)": "✻ Cooldown 3 s",
    "Once(A)": "① Once",
    "Guard(A, ready)": "⊢ Guard ready",
    "Skip(A, ready)": "↷ Skip unless ready",
    "MapEvent(A, max)": "↦ MapEvent max",
    "Spawn(ready)": "+ Spawn ready",
    "LazySequence(ready)": "⇢ LazySequence ready",
    "Planner(ready)": "✎ Planner ready",
    "StateMachine({'a': A}, stored_in='mode')": "◎ StateMachine in mode",
    "Wait((1, 2))": "◔ Wait 1 to 2 s",
    "Set('hunger', 0)": "≔ Set hunger = 0",
    "Log('hi')": "¶ Log 'hi'",
    "SetTree('sleep')": "⇥ SetTree sleep",
    "Always(RUNNING)": "= Always RUNNING",
    "Effect(ready)": "! ready",
}


def ready(agent):
    return True


@pytest.mark.parametrize(("source", "expected"), SETTINGS.items())
def test_each_node_shows_its_own_symbol_and_its_settings(source, expected):
    node = eval(source, vars(btlab) | {"A": Stub("a"), "ready": ready})
    assert " ".join(lines(nodes(node)[""])) == expected


@settings(max_examples=150)
@given(st.text(st.sampled_from("aNGl\\&;#9<>\"'{}|:é中%[]"), min_size=1, max_size=12))
@example('a:b\n<script>"é中')
@example("&amp;")
@example("&#92;N")
@example("<b>")
def test_a_name_is_drawn_as_exactly_that_text(name):
    assert "\n".join(lines(nodes(Action(ready, name=name))[""])) == name


def test_characters_that_xml_cannot_hold_are_spelt_out():
    assert lines(nodes(Action(ready, name="a\x00\ud800"))[""]) == ["a\\x00\\ud800"]


def test_past_a_thousand_nodes_the_rest_is_collapsed():
    drawn = nodes(Selector(*[Sequence(*[Stub("x")] * 40)] * 40))
    assert len(drawn) == 1000
    assert sum(int(node.get("data-hidden", 0)) for node in drawn.values()) == 1641 - 1000


def test_a_drawing_is_saved_by_its_suffix(tmp_path):
    draw(TREE).save(tmp_path / "tree.png")
    draw(TREE).save(str(tmp_path / "tree.svg"))
    assert Image.open(tmp_path / "tree.png").width > 200
    assert "paddle" in (tmp_path / "tree.svg").read_text(encoding="utf-8")
    with pytest.raises(TreeError, match=r"End it in \.svg or \.png"):
        draw(TREE).save(tmp_path / "tree.txt")
    with pytest.raises(TreeError, match="a folder that you can write to"):
        draw(TREE).save(tmp_path / "nowhere" / "tree.png")


def test_without_any_graphviz_the_error_says_how_to_get_one(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(TreeError, match="pip install pygraphviz"):
        layout.render("digraph { never_drawn_before }", "svg")


def test_drawing_prints_nothing():
    code = "from btlab import *; draw(Stub('é中'))._repr_mimebundle_()"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert (done.stdout, done.stderr) == (b"", b"")


@settings(max_examples=60)
@given(st.text(st.sampled_from("aNGE\\&;#9<>\"'{}|:é%[]"), min_size=1, max_size=12))
@example("</td>")
@example("\\E&amp;")
def test_a_role_is_drawn_as_exactly_that_text(role):
    svg = XML.fromstring(draw(btlab.StateMachine({role: Stub("a")})).svg)
    assert lines(svg.find(f".//{SVG}g[@data-edge]")) == [role]


def test_nodes_come_in_the_order_of_a_tick_so_that_tab_follows_it():
    tree = labelled_tree(Random(3))
    assert list(nodes(tree)) == [path_text(path) for path, _ in outline(tree).walk()]


def test_a_state_diagram_borrows_no_colour_from_a_status():
    go = btlab.Transition("out", "home", on=btlab.SUCCESS)
    machine = btlab.StateMachine({"out": Stub("a"), "home": Stub("b", "R")}, go)
    agent = btlab.record(machine, ticks=2)[-1].agent_state
    html = state_diagrams_html(agent)
    assert ("aria-current" in html, "data-last" in html, "data-is" in html) == (True, True, False)
    picture = state_diagram_image(machines_of(agent)[0], 2)
    colors = {"#{:02x}{:02x}{:02x}".format(*color) for _, color in picture.getcolors(1 << 24)}
    assert INK in colors
    assert not colors & {color for style in STYLES.values() for color in style[:2]}
