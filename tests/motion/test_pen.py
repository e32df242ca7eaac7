"""A pen checks each call, and its errors name who drew, the call and the fix."""

import itertools
import math

import numpy as np
import pytest

from btlab import Action, Sprite, TreeError, World, edit, record
from btlab.motion.drawing import MAX_SHAPES
from btlab.worlds import Pond, Robot, Warehouse

A, B, C = (10, 10), (90, 10), (50, 80)


def drawn(draw, sprites=1):
    class Bee(Sprite):
        def on_draw(self, pen):
            draw(pen)

    world = World()
    for _ in range(sprites):
        world.add(Bee())
    return list(record(world, ticks=0).store[0].drawings.by_owner.get("bee", ()))


@pytest.mark.parametrize(
    ("color", "recorded"),
    [
        ("gold", ("#ffd700ff", "#ffd700ff")),
        ("#FF000055", ("#ff000055", "#ff000055")),
        ("#f00", ("#ff0000ff", "#ff0000ff")),
        ("rgba(0, 0, 300, 0.2)", ("#0000ff33", "#0000ff33")),
        ("hsl(120, 100%, 50%)", ("#00ff00ff", "#00ff00ff")),
        (("black", "white"), ("#000000ff", "#ffffffff")),
    ],
)
def test_a_colour_is_css_or_one_for_each_theme(color, recorded):
    (mark,) = drawn(lambda pen: pen.circle(A, 5, color=color))
    assert mark.colors == recorded


def test_points_may_come_from_numpy_or_a_generator():
    (usual,) = drawn(lambda pen: pen.polygon([A, B, C]))
    assert drawn(lambda pen: pen.polygon(np.array([A, B, C]))) == [usual]
    assert drawn(lambda pen: pen.polygon(iter([A, B, C]))) == [usual]


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda pen: pen.circle(5, 5), "pen.circle has centre=5. Use a pair"),
        (lambda pen: pen.circle(A, -1), "pen.circle has radius=-1. Use a finite number"),
        (lambda pen: pen.circle(A, 5, width=0), "pen.circle has width=0. Use .* from 0.1"),
        (lambda pen: pen.circle(A, 5, "red"), r"Call it as pen.circle\(centre, radius, color=\."),
        (lambda pen: pen.circle(A, 5, colour="red"), "'colour'.* Call it as pen.circle"),
        (lambda pen: pen.circle(Sprite(), 5), "For a sprite, use its .position"),
        (lambda pen: pen.circle(A, 5, color="rde"), "color='rde'. Use a CSS colour"),
        (lambda pen: pen.circle(A, 5, color=(255, 0, 0)), "Use a CSS colour"),
        (lambda pen: pen.circle(A, 5, color="currentColor"), "Use a CSS colour"),
        (lambda pen: pen.circle(A, 5, layer="undr"), "layer='undr'. Did you mean 'under'"),
        (lambda pen: pen.line(A, (0, math.nan)), r"pen.line has point=\(0, nan\). Use a pair"),
        (lambda pen: pen.line([A, B]), r"Call it as pen.line\(start, end, color"),
        (lambda pen: pen.arrow(A, (10**400, 0)), "pen.arrow has point=.* Use a pair"),
        (lambda pen: pen.polygon([A, B]), "pen.polygon has corners=.* three or more"),
        (lambda pen: pen.polygon(7), "pen.polygon has corners=7. .* three or more"),
        (lambda pen: pen.polygon(itertools.repeat(A)), "limit of .* 200,000 corners"),
        (lambda pen: pen.text(A, "hello"), "pen.text has at='hello'. Use a pair"),
        (lambda pen: pen.text("hello", A, size=1e9), "pen.text has size=.* from 4 to 200"),
        (lambda pen: pen.cirle(A, 5), "A pen has no 'cirle'. Did you mean 'circle'"),
        (lambda pen: pen.reuse(print, [1]), "pen.reuse was given .* tuple in place of a list"),
        (lambda pen: 1 / 0, "1 / 0.*`: It raised ZeroDivisionError.* before the first tick"),
    ],
)
def test_a_mistake_gets_advice(draw, message):
    with pytest.raises(TreeError, match=f"In the on_draw of Bee 'bee', at `.*{message}"):
        drawn(draw)


def test_the_limit_is_for_a_whole_frame():
    def dots(count):
        return lambda pen: [pen.reuse(hundred) for _ in range(count // 100)]

    def hundred(pen):
        for _ in range(100):
            pen.circle(A, 1)

    assert len(drawn(dots(MAX_SHAPES))) == MAX_SHAPES
    with pytest.raises(TreeError, match=r"'bee'.* limit of 20,000 shapes"):
        drawn(dots(10**9))
    with pytest.raises(TreeError, match=r"'bee2'.* limit of 20,000 shapes"):
        drawn(dots(MAX_SHAPES // 2 + 100), sprites=2)


def test_reuse_calls_its_function_again_only_when_the_values_change():
    calls = []

    def ring(pen, radius):
        calls.append(radius)
        pen.circle(A, radius)

    class Target(World):
        def on_draw(self, pen):
            pen.line(A, B)
            pen.reuse(ring, self.ticks // 3)
            pen.arrow(A, B)

    frames = record(Target(), ticks=7).store
    assert calls == [0, 1, 2]
    shown = [(mark.kind, mark.numbers[-1]) for mark in frames[5].drawings.by_owner[None]]
    assert shown == [("line", 10), ("circle", 1), ("arrow", 10)]


def deal(self, card=None):
    self.cards = card
    return True


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("other", [deal, lambda self: 1 / 0, "a tie", property(lambda _: 1 / 0)])
def test_an_on_draw_that_means_something_else_is_left_alone(other):
    robot = type("Robot", (Robot,), {"on_draw": other})()
    frame = record(Warehouse(Action(Robot.work), robot=robot), ticks=2)[2]
    assert "cards" not in frame.values
    assert record(type("Own", (Pond,), {"on_draw": other})(), ticks=2).ticks == 2


def test_the_editor_offers_an_on_draw_only_if_it_is_a_leaf():
    def offered(cls):
        return "on_draw" in [it.title for it in edit(leaves=cls).state.palette.groups["Leaves"]]

    class Player(Robot):
        def on_draw(self):
            return True

    assert (offered(Robot), offered(Player)) == (False, True)


def test_a_drawing_whose_pen_has_another_name_gets_a_warning():
    class Own(World):
        def on_draw(self, p):
            p.circle(A, 5)

    with pytest.warns(UserWarning, match=r"Own has no parameter named 'pen'.*on_draw\(self, pen"):
        record(Own(), ticks=1)
