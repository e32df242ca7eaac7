"""A slider shows its field's true value, and gives it a value of the right kind."""

from dataclasses import dataclass

import numpy as np
import pytest

from btlab import Blackboard, Effect, Sprite, Stub, debug
from btlab.views.panels import panel_of
from btlab.views.widgets.sliders import SliderComponent
from btlab.worlds import Flock, Pond, Siege


def slider_of(view, index=1):
    """The tick's slider comes first."""
    rows = panel_of(view).root.children
    parts = (part for row in rows for part in getattr(row, "children", ()))
    return [part for part in parts if isinstance(part, SliderComponent)][index]


def use(slider, **what):
    kind = "slide" if "to" in what else "type"
    slider._handle_custom_msg({"type": kind, "id": str(what), **what}, [])
    assert slider.answered == str(what)


class Walker:
    pace = 0.3
    _effort = 2.5

    @property
    def effort(self):
        return self._effort

    @effort.setter
    def effort(self, value):
        self._effort = value


@dataclass
class Tuned:
    gain: float = 2


@pytest.mark.parametrize(
    ("subject", "field", "start"),
    [
        (lambda: [Stub("a"), Blackboard(rate=0.3)], "rate", "0.3"),
        (lambda: [Stub("a"), Blackboard(rate=np.float64(1234.5))], "rate", "1234.5"),
        (lambda: [Stub("a"), Walker()], "pace", "0.3"),
        (lambda: [Pond()], "duck.max_force", "0.8"),
        (lambda: [Pond()], "fox.max_speed", "3"),
        (lambda: [Siege()], "tank.turn_rate", "0.5"),
        (lambda: [Flock(count=3)], "alignment", f"{Flock(count=3).alignment:g}"),
    ],
)
def test_it_shows_the_true_value_at_first_after_a_set_a_step_and_a_rewind(subject, field, start):
    view = debug(*subject(), sliders={field: (0.1, 3)}, ticks=1)
    slider = slider_of(view)
    shown = [slider.text]
    for change in lambda: view.set(field, 0.7), view.step, lambda: view.seek(0):
        change()
        shown.append(slider.text)
    assert (shown, slider.value) == ([start, "0.7", "0.7", start], min(3, max(0.1, float(start))))
    assert len(view.runs) == 1


def test_it_follows_a_field_that_the_tree_changes_even_to_no_number():
    def spend(agent):
        agent.coins = agent.coins - 4 if agent.coins > 0 else None

    view, shown = debug(Effect(spend), Blackboard(coins=5), sliders={"coins": (0, 9)}), []
    for _ in range(3):
        view.step()
        shown.append((slider_of(view).text, slider_of(view).value))
    assert shown == [("1", 1), ("-3", 0), ("None", None)]


def test_a_property_is_not_guessed_at_on_a_past_tick():
    view = debug(Stub("a"), Walker(), sliders={"effort": (0, 5)}, ticks=2)
    use(slider_of(view), to=4)
    assert slider_of(view).text == "4"
    view.back()
    assert slider_of(view).text == "unknown"


@pytest.mark.parametrize(
    ("agent", "field", "span", "to", "value"),
    [
        (Blackboard(ammo=3), "ammo", (0, 5), 3.6, 4),
        (Blackboard(ammo=np.int64(3)), "ammo", (0, 1000), 997, 997),
        (Blackboard(ammo=3), "ammo", (0, 10, 2), 4.9, 4),
        (Blackboard(ammo=3), "ammo", (0, 5, 0.5), 3.6, 3.5),
        (Blackboard(rate=1), "rate", (0, 1), 0.07, 0.07),
        (Blackboard(rate=1), "rate", (0.5, 3), 1.5, 1.5),
        (Blackboard(rate=1.0), "rate", (0, 5), 4, 4.0),
        (Blackboard(rate=0.5), "rate", (-0.3, 0.7, 0.1), 0, 0.0),
        (Tuned(), "gain", (0, 5), 3.6, 3.6),
        (Sprite(), "max_speed", (0, 20), 3.6, 3.6),
    ],
)
def test_a_field_that_counts_stays_a_whole_number(agent, field, span, to, value):
    view = debug(Stub("a"), agent, sliders={field: span})
    use(slider_of(view), to=to)
    assert repr(getattr(view.agent, field)) == repr(value)


@pytest.mark.parametrize("text", ["2.5", "many", "", "6", "nan"])
def test_a_typed_value_that_does_not_fit_is_refused_with_the_range(text):
    view = debug(Stub("a"), Blackboard(ammo=3), sliders={"ammo": (0, 5)})
    use(slider_of(view), text=text)
    assert "Type a whole number from 0 to 5." in str(view.state.error)
    assert (view.agent.ammo, slider_of(view).text) == (3, "3")


def test_a_tick_is_chosen_by_sliding_or_typing_and_anything_else_is_refused():
    view = debug(Stub("a", "R"), ticks=9)
    slider = slider_of(view, 0)
    for sent, tick in [({"to": 3}, 3), ({"text": " 7 "}, 7), ({"text": "99"}, 9)]:
        use(slider, **sent)
        assert (view.at, slider.text, slider.span) == (tick, str(tick), (0, 9, 1))
    use(slider, text="2.5")
    assert "Type a whole number from 0 to 9" in panel_of(view).alert.value
    assert (view.at, slider.text) == (9, "9")
