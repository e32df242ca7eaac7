"""A view survives what people do to notebooks."""

import pytest
from playwright.sync_api import expect

from tests.lab import wait_until

pytestmark = pytest.mark.slow

IMPORTS = "from btlab import *; from btlab.worlds import *"
DUCK = "#ffd83d"


def test_running_the_cell_again_during_play_leaves_no_loop_running(lab):
    view = lab.run(IMPORTS + "; views = []", "views.append(debug(Pond())); views[-1]")
    view.press("Play")
    wait_until(lambda: view.tick > 5, "it plays")
    assert lab.evaluate("not views[0].state.panel.pacer.task.done()")
    lab.run_cell(1)
    wait_until(lambda: lab.evaluate("views[0].state.panel.pacer.task.done()"), "the old loop ends")
    assert lab.evaluate("[view.playing for view in views]") == [False, False]
    wait_until(
        lambda: lab.evaluate("views[0].state.panel.stage._on_pages") == 0, "its stage is let go"
    )
    view = lab.view(0)
    view.step()
    view.wait_for(DUCK)


def test_a_reload_during_play_draws_again_and_the_controls_work(lab):
    view = lab.run(IMPORTS, "view = debug(Pond(), ticks=20); view")
    view.wait_for(DUCK)
    view.press("Play")
    wait_until(lambda: view.tick > 22, "it plays")
    lab.reload()
    view = lab.view(0)
    view.wait_for(DUCK)
    view.press("Reset")
    view.wait_for(DUCK, near=(200, 250))
    expect(view.readout).to_have_value("0")
    view.step()
    expect(view.node("2")).to_have_attribute("data-state", "running")


def test_two_views_do_not_disturb_each_other(lab):
    first = lab.run(IMPORTS + "; pond = Pond()", "debug(pond)", "debug(pond)")
    second = lab.view(1)
    start = second.wait_for(DUCK)
    first.bring_into_view()
    first.press("Play")
    wait_until(lambda: first.tick > 15, "the first plays")
    second.bring_into_view()
    assert (second.tick, second.states(), second.find(DUCK)) == (0, {}, start)
    second.step()
    before = first.tick
    wait_until(lambda: first.tick > before + 3, "the first plays on")
    assert second.tick == 1


def test_an_error_shows_with_its_line_and_the_earlier_ticks_remain(lab):
    leaf = "def dive(duck):\n    duck.depth -= 1\n    duck.air = 6 / duck.depth\n    return RUNNING"
    view = lab.run(IMPORTS, leaf, "debug(Action(dive), Blackboard(depth=3))")
    view.step(2)
    view.press("Play")
    expect(view.alert).to_contain_text("ZeroDivisionError: division by zero (in 'dive' on tick 3)")
    expect(view.alert).to_contain_text("line 3, in dive: duck.air = 6 / duck.depth")
    expect(view.button("Play")).to_be_visible()
    view.step(button="Back")
    view.expect_states({"": "running"})
    assert view.tick == 1


def test_an_endless_leaf_is_stopped_with_the_cure(lab):
    leaf = "def wait(agent):\n    while True:\n        agent.n = 1"
    view = lab.run(IMPORTS, leaf, "debug(Action(wait))")
    view.press("Step")
    expect(view.alert).to_contain_text("return RUNNING instead")
    expect(view.alert).to_contain_text("in 'wait' on tick 1")
    assert lab.evaluate("1 + 1") == 2


def test_a_nan_position_gives_a_message_and_kills_no_canvas(lab):
    leaf = "def vanish(duck):\n    duck.position = (float('nan'), 0)"
    broken = lab.run(IMPORTS, leaf, "debug(Pond(Effect(vanish)))", "debug(Pond())")
    broken.press("Step")
    expect(broken.alert).to_contain_text("Duck 'duck' has position=(nan, 0)")
    broken.drag((200, 250), (250, 250), release=False)
    broken.wait_for(DUCK, near=(250, 250))
    expect(broken.alert).to_have_count(1)  # If it went now, the stage would move under the pointer.
    lab.page.mouse.move(*broken.on_screen((300, 200)))
    lab.page.mouse.up()
    expect(broken.alert).to_have_count(0)
    broken.wait_for(DUCK, near=(300, 200))
    healthy = lab.view(1)
    healthy.drag((200, 250), (100, 200))
    healthy.wait_for(DUCK, near=(100, 200))


def test_a_scene_that_cannot_be_drawn_gives_a_message_and_the_canvas_recovers(lab):
    view = lab.run(IMPORTS, "debug(Pond(Set('color', 'blurple')))")
    view.press("Step")
    expect(view.alert).to_contain_text("'duck' has color='blurple'")
    view.step(button="Back")
    expect(view.alert).to_have_count(0)
    view.drag((200, 250), (300, 200))
    view.wait_for(DUCK, near=(300, 200))


def test_numpy_numbers_reach_the_canvas(lab):
    move = "lambda duck: setattr(duck, 'position', np.float32([300, 200]))"
    view = lab.run(IMPORTS + "; import numpy as np", f"debug(Pond(Effect({move})))")
    view.step()
    view.wait_for(DUCK, near=(300, 200))


def test_the_wheel_scrolls_the_page_over_a_stage(lab):
    view = lab.run(IMPORTS, "debug(Pond())", "print('\\n' * 80)")
    top = view.canvas.bounding_box()["y"]
    view.canvas.hover()
    lab.page.mouse.wheel(0, 200)
    wait_until(lambda: view.canvas.bounding_box()["y"] < top - 50, "the page scrolls")


def test_arrow_keys_and_space_work_when_the_view_has_focus(lab):
    view = lab.run(IMPORTS, "debug(Pond())")
    view.canvas.click(position={"x": 5, "y": 5})
    for key, tick in [("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1)]:
        lab.page.keyboard.press(key)
        expect(view.readout).to_have_value(str(tick))
    lab.page.keyboard.press("Space")
    wait_until(lambda: view.tick > 4, "it plays")
    lab.page.keyboard.press("Space")
    expect(view.button("Play")).to_be_visible()


def test_the_slider_goes_to_a_tick(lab):
    view = lab.run(IMPORTS, "debug(Stub('walk', 'RFS'), ticks=3)")
    view.root.get_by_role("slider", name="Tick").press("ArrowLeft")
    view.expect_states({"": "failure"})
    expect(view.readout).to_have_value("2")


@pytest.mark.parametrize("name", ['a:b\n<script>"é中', 'a:b\\n<script>"é中'])
def test_a_hostile_name_is_drawn_as_exactly_that_text(lab, name):
    view = lab.run(IMPORTS, f"debug(Always(SUCCESS, name={name!r}))")
    lines = view.node("").locator("text:not(.detail)").all_text_contents()
    assert "\n".join(lines) == f"= {name}"
    expect(view.root.locator("script")).to_have_count(0)
