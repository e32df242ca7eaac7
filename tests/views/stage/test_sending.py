"""A stage sends little, and what it remembers never changes the picture."""

import json
import random

import numpy as np
import pytest
from ipycanvas.canvas import COMMANDS, _CanvasManager

from btlab import Effect, Sprite, Vector, World, debug
from btlab.views.panels import panel_of
from btlab.views.stage.scene import compose
from btlab.views.stage.shapes import Figures
from btlab.views.stage.trails import Trails
from btlab.worlds import Pond


@pytest.fixture
def sent(monkeypatch):
    """The buffers of each message to a canvas. The first holds the commands."""
    messages = []
    monkeypatch.setattr(_CanvasManager, "send", lambda _, __, buffers: messages.append(buffers))
    return messages


def canvases_painted(message):
    return sum(command[0] == COMMANDS["switchCanvas"] for command in json.loads(message[0]))


def test_no_frame_of_the_pond_after_the_first_is_much_over_7_kb(sent):
    view = debug(Pond())
    panel_of(view)
    for _ in range(450):  # Until the fox has hunted.
        view.step()
    assert len(sent) == 451
    assert max(sum(map(len, buffers)) for buffers in sent[1:]) < 7_200


@pytest.mark.parametrize(
    ("change", "has_ground"),
    [
        (lambda view: view.step(), False),
        (lambda view: view.back(), False),
        (lambda view: view.drag("fox", (300, 300)), False),
        (lambda view: view.drag(0, (300, 300)), True),
        (lambda view: view.set("ground", "sand"), True),
        (lambda view: setattr(view, "layers", ["mesh"]), True),
    ],
)
def test_the_ground_is_sent_again_only_when_it_changes(sent, change, has_ground):
    view = debug(Pond(), ticks=3)
    panel_of(view)
    change(view)
    assert [canvases_painted(message) for message in sent] == [2, 1 + has_ground]


@pytest.mark.parametrize(
    ("field", "value"), [("radius", 1e-9), ("radius", 1e300), ("position", (1e300, 0))]
)
def test_a_sprite_out_of_all_proportion_is_sent_as_finite_numbers(sent, field, value):
    world = World()
    world.add(Sprite((50, 50), look="duck", name="duck"))
    setattr(world["duck"], field, value)
    view = debug(world)
    panel_of(view)
    assert view.state.error is None
    commands, *buffers = sent[0]
    batches = [each[1] for each in json.loads(commands, parse_constant=pytest.fail) if each[2:]]
    assert len(batches) > 8
    for (count, kind, corners), buffer in zip(batches, buffers, strict=True):
        numbers = np.frombuffer(buffer, kind["dtype"])
        assert (len(numbers), np.isfinite(numbers).all()) == (2 * count * corners, True)


def test_a_look_that_changes_on_every_tick_makes_no_new_widgets(sent):
    def grow(blob):
        blob.look = [(0, 0), (5, 0), (0, 1 + blob.world.ticks)]

    world = World()
    world.add(Sprite((50, 50)), Effect(grow))
    view = debug(world, ticks=1)
    panel_of(view)
    view.step()
    assert COMMANDS["fillPath"] not in [command[0] for command in json.loads(sent[-1][0])]


@pytest.mark.parametrize("look", ["arrow", "duck", "star"])
def test_a_sprite_in_a_crowd_stands_as_it_would_alone(look):
    def bodies(numbers):
        world = World()
        for n in numbers:
            heading = Vector.polar(1, degrees=25 * n)
            world.add(Sprite((20 * n, 50), heading=heading, look=look, radius=5 + n))
        (figures,) = (it for it in compose(debug(world).state.shown).parts if type(it) is Figures)
        return figures.shapes[0].points

    assert bodies(range(15)) == pytest.approx(np.concatenate([bodies([n]) for n in range(15)]))


def test_remembered_trails_are_those_that_are_read_afresh():
    view, trails, dice = debug(Pond(), keep=70), Trails(), random.Random(0)
    moves = [view.back, view.next_node, view.reset, lambda: view.drag("duck", (300, 300))]
    moves += [lambda: view.step(40), lambda: setattr(view, "layers", view.layers ^ {"trails"})]
    lengths = set()
    for move in dice.choices([view.step, *moves], [40, 2, 2, 0.3, 1, 2, 1], k=400):
        move()
        shown = view.state.shown
        kept, fresh = (
            [it.points.tolist() for it in scene.shapes if getattr(it, "alpha", 1) == 0.22]
            for scene in (compose(shown, trails=trails), compose(shown))
        )
        assert kept == fresh
        lengths.update(map(len, fresh))
    assert {1, 59, 60} <= lengths
