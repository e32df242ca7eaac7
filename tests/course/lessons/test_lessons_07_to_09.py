"""What lessons 7, 8 and 9 say is true, also after their instructions have been followed."""

import re
from functools import cache

import nbformat
import pytest

from btlab import FAILURE, Vector, playground
from btlab.views.playground.graph_paper import plot
from btlab.views.playground.playground import Playground
from btlab.views.stage.scene import compose
from btlab.views.theme import VECTOR_COLORS
from tests.course.lesson_cells import SOLUTIONS, run_lesson
from tests.views.stage.labels import overlaps, texts_of

lesson = cache(run_lesson)
SYMBOLS = {
    7: {r"\mathbf a": "a", r"\mathbf b": "b", r"\theta": "θ", r"\mathbf a'": "turned"}
    | {r"\hat{\mathbf a}": "unit", "a_x": "a", "a_y": "a", "b_x": "b", "b_y": "b"},
    8: {r"\mathbf v": "current", r"\mathbf d": "desired", r"\mathbf u": "u"}
    | {r"\text{steering}": "steering"},
    9: {rf"\mathbf F_{{\text{{{rule}}}}}": rule for rule in ("separate", "align", "cohere")},
}
"""The label of the arrow that each symbol stands for."""
COLORED = re.compile(r"\\textcolor\{(#\w{6})\}\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}")


def prose(number):
    (path,) = SOLUTIONS.glob(f"{number:02}-*.ipynb")
    cells = nbformat.read(path, as_version=4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def shown(number, text):
    """Return a fresh copy of what a cell shows."""
    cell = lesson(number).cell(text)
    return eval(cell.source.splitlines()[-1], lesson(number).names)


def listed(view):
    return {each.label: each.text for each in view.state.quantities}


@pytest.mark.parametrize("number", SYMBOLS)
def test_a_symbol_has_the_colour_of_its_arrow_in_every_formula(number):
    maths = " ".join(re.findall(r"\$\$.+?\$\$|\$.+?\$", prose(number)))
    wanted = {(VECTOR_COLORS[label], symbol) for symbol, label in SYMBOLS[number].items()}
    assert set(COLORED.findall(maths)) == wanted
    plain = COLORED.sub("", maths).replace(r"\mathbf v'", "")
    assert [symbol for symbol in SYMBOLS[number] if symbol in plain] == []


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize("number", SYMBOLS)
def test_a_playground_labels_its_arrows_in_those_colours(number, dark):
    views = [cell.value for cell in lesson(number).cells if isinstance(cell.value, Playground)]
    assert views
    for view in views:
        scene = plot(view.state, dark)
        colors = {text.text: text.color for text in texts_of(scene)}
        arrows = [each.label for each in view.state.quantities if each.arrow]
        assert len({colors[label] for label in arrows}) == len(arrows)
        assert all(VECTOR_COLORS.get(label) in (colors[label], None) for label in arrows)
        assert overlaps(scene) == []


def test_the_stage_and_the_playground_colour_the_triangle_alike():
    scenes = compose(shown(8, "def sea").state.shown), plot(shown(8, "def one_tick").state)
    stage, grid = ({text.text: text.color for text in texts_of(scene)} for scene in scenes)
    for label in ("current", "desired", "steering", "next"):
        assert stage[label] == grid[label]


def test_the_duck_keeps_swimming_to_new_bread():
    view = shown(7, "def swim")
    view.drag("bread", view.world["duck"].position + (30, 40))
    assert view.state.stored.world["banner"] == "offset (30, 40), distance 50"
    view.step(300)
    assert view.world.meals > 2


def test_the_sum_vanishes_when_b_is_minus_a():
    view = shown(7, "def addition")
    view.drag("b", -view.points["a"])
    assert listed(view)["a + b"] == "(0, 0)"


def test_the_figure_after_the_ant_turns_as_in_school_and_its_switch_changes_no_number():
    view = shown(7, "def turns")
    before = view.y_up, listed(view)
    view.y_up = False
    assert before == (True, listed(view))


@pytest.mark.parametrize("bread", [(400, 300), (0.1, 0)])
def test_a_stroke_is_as_long_however_far_the_bread_is(bread):
    view = shown(7, "def stroke")
    view.drag("bread", bread)
    assert view.results["stroke"].length == pytest.approx(3)


@pytest.mark.parametrize(
    ("b", "dot", "cross"), [((0, 2), "0", "10"), ((0, -2), "0", "-10"), ((-1, 4), "-5", "20")]
)
def test_the_products_follow_b(b, dot, cross):
    shadow, span = shown(7, "def shadow"), shown(7, "def span")
    for view in shadow, span:
        view.drag("b", b)
    assert (listed(shadow)["a · b"], listed(span)["a × b"]) == (dot, cross)


def test_the_thief_can_sneak_past():
    code = re.search(r"`(playground\(.*?)`", prose(7))[1]
    view = eval(code, lesson(7).names | {"playground": playground})
    seen = view.results["seen"]
    view.drag("thief", (1, 2))
    assert (seen, view.results["seen"]) == (True, False)


@pytest.mark.parametrize(("rate", "side"), [(0, 0), (1, 1)])
def test_the_slider_swings_the_next_velocity_from_current_to_desired(rate, side):
    view = shown(8, "def sea")
    view.step(5)
    view.set("ship.turn_rate", rate)
    body = view.state.shown.coming.agents["ship"].body
    sides = body.velocity_before, [*body.requests][-1].vector
    assert body.velocity == pytest.approx(sides[side])


def test_the_turn_stops_growing_before_the_steering_does():
    view, turns = shown(8, "def one_tick"), []
    for degrees in (30, 110, 170):
        view.drag("target", Vector.polar(6, degrees=degrees))
        turns.append(view.results["next"].degrees)
    assert turns[1] > max(turns[0], turns[2])


@pytest.mark.parametrize(("rate", "radius"), [(0.1, 90), (0.12, 73), (0.15, 57)])
def test_a_lower_rate_gives_a_wider_orbit_and_a_warning(rate, radius):
    view = shown(8, "turn_rate=0.15")
    (slider,) = view.state.sliders
    assert "is orbiting" in view.state.warnings[0]
    view.set(slider.field, slider.notch(rate))
    view.reset()
    view.step(600)
    assert view.agent.position.distance_to((250, 190)) == pytest.approx(radius, abs=3)
    assert "is orbiting" in view.recording.warnings[0]


def test_seek_never_settles_and_arrive_does():
    gaps = lesson(8).cell('{"seek": distances').value.series
    seek, arrive = (max([*gaps[name].values()][200:]) for name in ("seek", "arrive"))
    assert (seek > 30, arrive < 1) == (True, True)


def test_each_rule_of_the_flock_does_what_the_text_says():
    whole, piled, jumbled, loose = lesson(9).names["rows"]
    assert min(whole["order"], loose["order"]) > 0.6 > jumbled["order"]
    assert piled["spacing"] < 5 < whole["spacing"] < loose["spacing"] < 2 * whole["spacing"]


def test_the_forces_cancel_with_the_cat_on_the_line():
    view = shown(9, "def torn")
    view.drag("cat", (3, 0))
    assert listed(view)["sum"] == "(0, 0)"


@pytest.mark.parametrize(
    ("cell", "fed"), [("careful =", ["a little aside", "far aside"]), ('{"steering"', ["route"])]
)
def test_the_charts_show_who_eats(cell, fed):
    gaps = lesson(9).cell(cell).value.series
    assert [name for name in gaps if min(gaps[name].values()) < 15] == fed


def test_cheese_on_the_wall_has_no_route():
    view = shown(9, "planned =")
    view.drag("cheese", (388, 200))
    view.step()
    assert view.recording[-1].status is FAILURE
