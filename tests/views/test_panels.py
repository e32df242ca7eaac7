"""A panel renders its view's state. Its widgets can be read and pressed with no browser."""

import ipywidgets
import pytest

from btlab import Blackboard, Effect, Log, Sequence, Set, Stub, compare, debug, playground
from btlab.course import predict
from btlab.views.debugger.drawers import DRAWERS
from btlab.views.debugger.panel import DebuggerPanel
from btlab.views.panels import PANELS, panel_of
from btlab.views.playback.drawer import Drawer
from btlab.views.playback.playback import Playback
from btlab.views.view import View
from btlab.worlds import Pond

TAG = "<img src=x>"
EVERY_DRAWER = [drawer.name for drawer in DRAWERS]


def widgets_in(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from widgets_in(child)


def html_of(view):
    found = widgets_in(panel_of(view).root)
    return "".join(widget.value for widget in found if isinstance(widget, ipywidgets.HTML))


def control(view, label):
    found = widgets_in(panel_of(view).root)
    return next(widget for widget in found if getattr(widget, "description", "") == label)


def test_every_view_has_a_panel():
    assert set(PANELS) == {*View.__subclasses__(), *Playback.__subclasses__()} - {Playback}


def inspected():
    tree = Sequence(Log(TAG), Stub(TAG, "R"))
    view = debug(tree, Blackboard(**{TAG: TAG}), ticks=1, events=[TAG], panels=EVERY_DRAWER)
    view.select((1,))
    view.break_on((1,))
    return view


def broken():
    def fail(agent):
        raise ValueError("<img src=x>")

    return debug(Effect(fail), ticks=1)


def answered():
    view = predict(TAG, Stub(TAG), options=[TAG, "no"], answer=lambda _: TAG)
    view.choose(TAG)
    return view


@pytest.mark.parametrize(
    "make",
    [
        inspected,
        broken,
        answered,
        lambda: compare({TAG: Stub(TAG, "S"), "other": Stub(TAG, "F")}),
        lambda: playground(lambda **points: {f"{TAG} label": TAG}, **{TAG: (1, 1)}),
    ],
)
def test_a_users_text_stays_text(make):
    html = html_of(make())
    assert "<img" not in html
    assert "&lt;img src=x&gt;" in html
    assert "&amp;lt;" not in html


def test_a_drawer_is_made_when_it_is_opened_and_then_follows_the_state():
    view = debug(Stub("a", "R"), Blackboard(hunger=1))
    assert "hunger" not in html_of(view)
    control(view, "Inspector").value = True
    view.set("hunger", 42)
    assert "<td>1 → 42</td>" in html_of(view)


@pytest.mark.parametrize(("beside", "holder"), [(False, "btlab-drawers"), (True, "btlab-panes")])
def test_one_record_adds_a_drawer(monkeypatch, beside, holder):
    def make(group, view):
        return group.sentence(lambda: f"Now on tick {view.at}.")

    drawer = Drawer("clock", "Clock", make, beside_the_tree=beside)
    monkeypatch.setattr(DebuggerPanel, "drawers", (*DRAWERS, drawer))
    view = debug(Stub("a", "R"))
    control(view, "Clock").value = True
    view.step(2)
    (box,) = (each for each in widgets_in(panel_of(view).root) if holder in each._dom_classes)
    assert "Now on tick 2." in [getattr(child, "value", None) for child in widgets_in(box)]


def test_showing_a_value_is_not_taken_for_a_persons_change():
    view = debug(Stub("a", "R"), Blackboard(hunger=1), sliders={"hunger": (0, 10)}, ticks=1)
    panel_of(view)
    view.set("hunger", 7)
    view.step()
    view.seek(0)
    view.speed = 3
    view.play()
    view.step()
    shown = [control(view, label).value for label in ("Tick", "Speed", "hunger")]
    assert (shown, view.playing, len(view.runs)) == ([1, 3, 1], True, 1)


def test_a_frame_that_cannot_be_drawn_stops_the_play_and_the_button_says_so():
    view = debug(Pond(Set("color", "blurple")))
    button = control(view, "Play")
    button.click()
    assert button.description == "Pause"
    view.step()
    assert (view.playing, button.description) == (False, "Play")
    assert "blurple" in panel_of(view).alert.value


def test_a_buttons_error_is_shown_in_its_drawer_until_the_next_action():
    view = debug(Stub("a"), panels="inspector")
    top, own = (it for it in widgets_in(panel_of(view).root) if "btlab-alert" in it._dom_classes)
    control(view, "Send").click()
    assert (top.value, "Type a value first" in own.value) == ("", True)
    control(view, "Step").click()
    assert (view.at, top.value, own.value) == (1, "", "")


def test_the_menu_of_forks_lists_them_all_and_shows_the_one_that_is_chosen():
    view = debug(Stub("a", "R"), ticks=2, panels="what if")
    first, menu = view.recording, control(view, "Recording")
    for _ in range(9):
        view.fork()
    labels = ["run 1", *(f"fork {number}, from tick 2" for number in range(1, 10))]
    assert ([label for label, _ in menu.options], menu.value) == (labels, "fork 9")
    menu.value = "run 1"
    assert view.recording is first


def test_a_menu_that_gains_an_option_never_shows_the_wrong_one(monkeypatch):
    view = debug(Stub("a", "R"), ticks=2, panels="what if")
    menu, sent = control(view, "Recording"), []
    view.fork()
    monkeypatch.setattr(menu, "_send", lambda message, buffers: sent.append(message["state"]))
    view.fork()
    assert [state["index"] for state in sent if "index" in state] == [2]
