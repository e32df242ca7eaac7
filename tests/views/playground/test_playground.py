import math

import numpy as np
import pytest

from btlab import TreeError, Vector, playground
from btlab.views.playground.dragging import PointDragging
from btlab.views.playground.graph_paper import plot
from btlab.views.playground.window import STAGE
from btlab.views.stage.shapes import Fill, Stroke
from btlab.views.theme import VECTOR_COLORS
from tests.views.stage.labels import overlaps, texts_of


def test_a_playground_recomputes_as_points_move():
    view = playground(lambda a, b: {"from a": (a, b - a), "dot": a.dot(b)}, a=(1, 0), b=(0, 2))
    view.drag("a", (1, 1))
    assert repr(view) == "from a = (-1, 1)\ndot = 2"


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: playground(lambda a: {}, b=(0, 0)), "one point for each parameter"),
        (lambda: playground(lambda a: a, a=(0, 0)), "Return a dict"),
        (lambda: playground(lambda a: {"v": a * float("nan")}, a=(1, 0)), "finite numbers"),
    ],
)
def test_a_mistake_is_told_its_fix(attempt, message):
    with pytest.raises(TreeError, match=message):
        attempt()


def figures(a, b):
    built = {"a + b": ("sum", "a", "b"), "θ": ("angle", "a", "b"), "a × b": ("area", "a", "b")}
    return {"a": a, "b": b, **built, "from x": ("angle", "a"), "far": (b, a * 3)}


def points_of(view, kind, color):
    """Return the corners of each shape of a kind and a colour, in the grid's coordinates."""
    shapes = [s for s in plot(view.state).shapes if isinstance(s, kind) and s.color == color]
    on_grid = view.state.window.from_stage
    return [np.array([on_grid(Vector(*p)) for p in s.points.reshape(-1, 2)]) for s in shapes]


@pytest.mark.parametrize(
    ("a", "b", "texts"),
    [
        ((4, 0), (3, 3), ["(7, 3)", "45°", "12", "0°"]),
        ((0, 2), (3, 0), ["(3, 2)", "-90°", "-6", "90°"]),
        ((-1, 0), (1, 0), ["(0, 0)", "180°", "0", "180°"]),
        ((1, 1), (0, 0), ["(1, 1)", "no angle: a length is 0", "0", "45°"]),
    ],
)
def test_a_figure_lists_its_value(a, b, texts):
    assert [each.text for each in playground(figures, a=a, b=b).state.quantities[2:6]] == texts


@pytest.mark.parametrize("y_up", [False, True])
def test_figures_are_drawn_between_their_arrows(y_up):
    view = playground(figures, a=(4, 0), b=(3, 3), y_up=y_up)
    a, b, total, angle, area = map(VECTOR_COLORS.get, ["a", "b", "a + b", "θ", "a × b"])
    assert points_of(view, Fill, area)[0] == pytest.approx(
        np.array([(0, 0), (4, 0), (7, 3), (3, 3)])
    )
    rim = points_of(view, Stroke, angle)[0]
    assert [Vector(*rim[end]).degrees for end in (0, -1)] == pytest.approx([0, 45], abs=1e-6)
    heads = {
        color: [tuple(head[0].round(6)) for head in points_of(view, Fill, color) if len(head) == 3]
        for color in (a, b, total)
    }
    assert (heads[a], sorted(heads[b]), heads[total]) == ([(4, 0)], [(3, 3), (7, 3)], [(7, 3)])


def test_a_sum_starts_at_its_first_arrow_and_moves_only_those_that_are_elsewhere():
    def walk(p):
        legs = {"east": (p, (2, 0)), "south": (p + (2, 0), (0, 2)), "west": (-1, 0)}
        return legs | {"all": ("sum", "east", "south", "west")}

    total = playground(walk, p=(1, 1)).state.quantities[-1]
    assert (total.arrow, total.moved) == (("all", (1, 1), (1, 2)), (("west", (3, 3), (-1, 0)),))


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (("angel", "a"), "Did you mean 'angle'"),
        (("area", "a"), "needs the labels of two arrows"),
        (("sum", "a", "later"), "'later', which is not the label of an earlier arrow"),
        (("sum", "a", "number"), "'number', which is not the label of an earlier arrow"),
        (("angle", Vector(1, 0), Vector(0, 1)), "and then give its label"),
        ((1e308, 1e308), "too long to draw"),
    ],
)
def test_a_wrong_figure_is_told_its_fix(value, message):
    with pytest.raises(TreeError, match=message):
        playground(lambda a: {"a": a, "number": 1, "it": value, "later": a}, a=(1, 0))


def assert_all_in_view(view):
    for quantity in view.state.quantities:
        for x, y in map(view.state.window.to_stage, quantity.points):
            assert 0 < x < STAGE.x
            assert 0 < y < STAGE.y


@pytest.mark.parametrize("to", [(40, 3), (-1e6, 1e7), (1e99, 0), (1e-300, 0), (0, 0), (1, 3)])
@pytest.mark.parametrize("y_up", [False, True])
def test_every_arrow_stays_in_view_with_a_label_of_its_own(to, y_up):
    view = playground(figures, a=(4, 1), b=(1, 3), y_up=y_up)
    first = view.state.window
    view.drag("a", to)
    assert_all_in_view(view)
    scene = plot(view.state, listed=True)
    assert {"a", "b", "a + b", "far"} <= {text.text for text in texts_of(scene)}
    assert overlaps(scene) == []
    view.drag("a", (4, 1))
    assert view.state.window == first


def on_stage(view, name):
    return view.state.window.to_stage(view.points[name])


def share(place):
    return Vector(place.x / STAGE.x, place.y / STAGE.y)


@pytest.mark.parametrize("corner", [(60, 60), (540, 60), (540, 340), (60, 340)])
@pytest.mark.parametrize("onwards", [lambda a: a * 2, lambda a: a.with_length(3)])
def test_the_grid_zooms_out_round_a_point_that_is_held(corner, onwards):
    view = playground(lambda a: {"a": a, "onwards": (a, onwards(a))}, a=(4, 1))
    dragging, start, first = PointDragging(view), on_stage(view, "a"), view.state.window
    dragging.press(share(start + (9, 0)))
    for step in range(201):
        pointer, before = start.lerp(corner, step / 200), view.state.window
        dragging.move(share(pointer + (9, 0)))
        assert on_stage(view, "a").distance_to(pointer) < 6
        assert view.state.window.to_stage((0, 0)).distance_to(before.to_stage((0, 0))) < 30
        assert_all_in_view(view)
    assert view.state.window.scale < first.scale
    dragging.release()
    assert_all_in_view(view)


def test_a_point_can_be_pulled_past_the_edge_and_back():
    view = playground(lambda a, b: {"a": a, "b": b, "a + b": a + b}, a=(4, 1), b=(1, 3))
    dragging, start, first = PointDragging(view), on_stage(view, "b"), view.state.window
    assert not first.holds([Vector(-4, -1)], 0)
    dragging.press(share(start))
    for _ in range(3):  # A trembling hand must not carry it any further.
        dragging.move(share(first.to_stage((-4, -1))))
        assert view.points["b"] == (-4, -1)
        assert_all_in_view(view)
    dragging.move(share(start))
    assert (view.points["b"], view.state.window) == ((1, 3), first)


def test_an_error_outlasts_the_drag_that_caused_it():
    view = playground(lambda a: {"root": math.sqrt(a.x)}, a=(3, 2))
    dragging = PointDragging(view)
    dragging.press(share(on_stage(view, "a")))
    with pytest.raises(ValueError, match=r"math domain|nonnegative"):
        dragging.move(Vector(0, 0))
    dragging.release()
    assert isinstance(view.state.error, ValueError)
