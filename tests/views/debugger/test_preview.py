"""After a change by hand, a paused stage draws the arrows of the next tick."""

import random
import threading
from itertools import count

import pytest

from btlab import RUNNING, Action, Effect, Spawn, Sprite, World, debug, record
from btlab.tracing.live import rehearsal
from btlab.views.debugger import preview
from btlab.views.stage.scene import compose
from btlab.views.theme import VECTOR_COLORS
from btlab.worlds import Flock, Pond, Siege


def row(boat):
    boat.strokes.append(boat.power)
    boat.push((boat.power, boat.world.random.random()), "seek")


def keep_rowing(boat):
    while True:
        row(boat)
        yield


def spawn_a_closure(boat):
    return Action(lambda _: row(boat) or RUNNING)


def lake(tree, **fields):
    world = World()
    world.add(Sprite((100, 100), name="boat", power=1, strokes=[], **fields), tree)
    return world


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A busy machine must not decide what these tests see."""
    monkeypatch.setattr(preview, "PATIENCE", 60)


@pytest.mark.parametrize("back", [0, 3])
@pytest.mark.parametrize(
    ("world", "field"),
    [
        (lake(Effect(row)), "boat.power"),
        (lake(Action(keep_rowing)), "boat.power"),
        (lake(Spawn(spawn_a_closure)), "boat.power"),
        (Pond(), "duck.max_speed"),
        (Siege(), "tank.turn_rate"),
        (Flock(count=8), "alignment"),
    ],
)
def test_the_arrows_are_those_of_the_next_tick_and_the_recording_is_untouched(world, field, back):
    view, unseen = debug(world, ticks=9), debug(world, ticks=9)
    for each in view, unseen:
        each.back(back)
    for value in (0.9, 0.2, 0.5):
        view.set(field, value)
        coming = view.state.shown.coming
    assert view.caption.startswith(f"The arrows show what tick {10 - back} will do.")
    assert view.runs[0] == record(world, ticks=9)
    unseen.set(field, 0.5)
    for each in view, unseen:
        each.step()
    assert [a.body for a in coming.agents.values()] == [
        a.body for a in view.state.stored.agents.values()
    ]
    assert view.recording == unseen.recording
    assert view.state.shown.coming is None


def test_the_stage_draws_them_from_where_the_sprite_stands():
    view = debug(lake(Effect(row)), ticks=5)
    view.set("boat.power", -8)
    view.drag("boat", (300, 200))
    shapes = compose(view.state.shown).shapes
    start, end = next(s for s in shapes if s.color == VECTOR_COLORS["seek"]).points[0]
    assert (tuple(start), end[0] < 250) == ((300, 200), True)
    assert "arrows of tick 6, not yet run" in [getattr(shape, "text", "") for shape in shapes]
    view.play()
    assert view.state.shown.coming is None


def test_a_world_that_can_be_copied_is_not_replayed(monkeypatch):
    monkeypatch.setattr(preview, "PATIENCE", 0)
    view = debug(Flock(count=8, hawk=False), ticks=9)
    view.set("alignment", 0.5)
    assert view.state.shown.coming.tick == 10


def test_a_rehearsal_prints_nothing_and_uses_up_no_random_numbers(capsys):
    def drift(boat):
        print("splash")
        boat.push((random.random(), 0))

    view = debug(lake(Effect(drift)))
    view.set("boat.power", 2)
    coming = view.state.shown.coming
    assert capsys.readouterr().out == ""
    view.step()
    assert coming.agents["boat"].body == view.state.stored.agents["boat"].body


def row_by_a_global(boat, numbers=count()):  # noqa: B008
    while True:
        boat.push((next(numbers) / 100, 0))
        yield


@pytest.mark.parametrize(
    "world",
    [
        lake(Effect(row), lock=threading.Lock()),
        lake(Effect(lambda boat: boat.push((1 / boat.power, 0)))),
        lake(Action(row_by_a_global)),
    ],
    ids=["no copy", "an error", "a replay that departs"],
)
@pytest.mark.filterwarnings("ignore:btlab runs the original")
def test_where_the_next_tick_is_unknown_the_caption_says_that_the_arrows_are_old(world):
    view = debug(world, ticks=3)
    view.set("boat.power", 0)
    assert (view.state.shown.coming, view.state.error) == (None, None)
    assert view.caption.startswith("The arrows are still those of tick 3.")


@pytest.mark.parametrize(
    ("seconds", "while_held", "at_last"), [(0.01, 1, 1), (1, 0, 1), (99, 0, 0)]
)
def test_a_slow_replay_waits_for_the_end_of_a_drag_or_is_given_up(
    monkeypatch, seconds, while_held, at_last
):
    clock = count(step=seconds / 5)
    for module in preview, rehearsal:
        monkeypatch.setattr(module, "monotonic", lambda: next(clock))
    state = debug(lake(Action(keep_rowing)), ticks=5).state
    for x in (200, 210):
        state.hold("boat", (x, 50))
        coming = state.shown.coming
    state.hold(None)
    assert (bool(coming), bool(state.shown.coming)) == (while_held, at_last)


def test_an_error_in_mid_drag_stops_the_play_and_shows_on_release():
    view = debug(lake(Effect(lambda boat: 1 / boat.position.x)))
    view.play()
    view.state.hold("boat", (0, 50))
    with pytest.raises(ZeroDivisionError):
        view.step()
    assert (view.playing, view.state.error) == (False, None)
    view.state.hold(None)
    assert isinstance(view.state.error, ZeroDivisionError)
