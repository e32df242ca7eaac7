"""A view shares the page with Jupyter: its keys, its scrolling and its tabs."""

import pytest
from playwright.sync_api import expect

from tests.lab import LATE, NOTEBOOK, wait_until

pytestmark = pytest.mark.slow

IMPORTS = """
from btlab import *; from btlab.worlds import *; from btlab.course import *
from btlab.course import lesson01
tree = Sequence(Stub("aim"), Stub("fire"))
"""
DUCK = "#ffd83d"
TALL = "print('\\n' * 80)"
DEBUG = "debug(Pond(), panels=['breakpoints'])"
CLICKS = {
    "a button": (DEBUG, lambda view: view.press("Step")),
    "a node": (DEBUG, lambda view: view.node("2").click()),
    "a stage": (DEBUG, lambda view: view.canvas.click()),
    "a text box": (DEBUG, lambda view: view.root.get_by_label("Stop when").click()),
    "an option": ("predict('?', tree, options=[SUCCESS, FAILURE])", lambda v: answer(v, "FAILURE")),
    "Reveal": ("predict('?', tree)", lambda view: answer(view, "Reveal")),
    "an editor's node": ("edit(tree)", lambda view: view.node("0").click()),
}


def answer(view, button):
    """The button that was pressed is disabled or removed, and cannot keep the focus."""
    view.press(button)
    expect(view.root.get_by_role("status")).to_contain_text("Not quite")


@pytest.mark.parametrize("clicked", CLICKS)
def test_jupyter_gets_the_keys_that_save_run_and_leave_but_no_bare_letter(lab, clicked):
    code, click = CLICKS[clicked]
    view, keys = lab.run(IMPORTS, code, "pass"), lab.page.keyboard
    click(view)
    for key in ["x", "d", "d", "m", "b", "Shift+M"]:
        keys.press(key)
    assert not lab.is_saved
    lab.save()
    cells = [(cell["cell_type"], cell["source"]) for cell in lab.cells()]
    assert cells == [("code", IMPORTS.strip()), ("code", code), ("code", "pass")]

    before = lab.cells()[1]["execution_count"]
    lab.shift_enter()
    assert (lab.active, lab.cells()[1]["execution_count"]) == (2, before + 2)

    lab.view(0).root.click(position={"x": 1, "y": 1})
    keys.press("Escape")
    expect(lab.cell(1)).to_be_focused()
    keys.press("ArrowDown")
    wait_until(lambda: lab.active == 2, "the arrow keys are Jupyter's again")


@pytest.mark.parametrize(
    ("code", "part"),
    [
        ("check(lesson01.snack, lambda duck: duck.hunger > 30)", ".btlab-check"),
        ("check(lesson01.snack, ...)", ".btlab-check"),
        ("debug(Pond(), panels=['timeline', 'inspector', 'what if'])", ".btlab-controls"),
    ],
    ids=["with a replay", "a card alone", "a view taller than the window"],
)
def test_shift_enter_shows_the_verdict_or_the_controls_from_anywhere(lab, code, part):
    lab.run(IMPORTS + TALL, "debug(tree)", code, "1\n" * 60)
    scroll = "(page, share) => { page.scrollTop = share * page.scrollHeight }"
    for share in (0, 0.45, 1):
        lab.cell(2).locator(".cm-content").click()
        lab.page.locator(".jp-WindowedPanel-outer").evaluate(scroll, share)
        lab.expect_on_screen(lab.shift_enter().locator(part))


def test_once_the_user_scrolls_the_page_stays_where_they_put_it(lab):
    lab.run(IMPORTS, "debug(Pond())", TALL)
    lab.cell(1).locator(".cm-content").click()
    lab.expect_on_screen(lab.shift_enter().locator(".btlab-controls"))
    lab.page.mouse.wheel(0, 900)
    expect(lab.cell(1).locator(".btlab-controls")).not_to_be_in_viewport()


def swipe_up(lab, view, start):
    finger, (x, y) = view.page.context.new_cdp_session(view.page), view.on_screen(start)
    for step in range(11):
        touch = {"type": "touchMove" if step else "touchStart"}
        finger.send(
            "Input.dispatchTouchEvent", touch | {"touchPoints": [{"x": x, "y": y - 10 * step}]}
        )
        view.page.evaluate("new Promise(requestAnimationFrame)")
        if step == 2:
            lab.execute("")  # A busy kernel could say what was touched only after the swipe.
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("code", ["debug(Pond())", "compare({'a': Pond(), 'b': Pond(seed=1)})"])
def test_a_swipe_on_empty_ground_scrolls_the_page(lab, code):
    view = lab.run(IMPORTS, code, TALL)
    view.wait_for(DUCK)
    top = view.canvas.bounding_box()["y"]
    swipe_up(lab, view, (300, 380))
    wait_until(lambda: view.canvas.bounding_box()["y"] < top - 10, "the page scrolls")


def test_a_swipe_on_a_sprite_moves_it_and_not_the_page(lab):
    view = lab.run(IMPORTS, "debug(Pond())", TALL)
    duck, top = view.wait_for(DUCK), view.canvas.bounding_box()["y"]
    swipe_up(lab, view, duck)
    wait_until(lambda: view.wait_for(DUCK)[1] < 180, "the duck has moved up")
    assert view.canvas.bounding_box()["y"] == top


def test_a_view_in_a_hidden_tab_stops_playing(lab):
    view = lab.run(IMPORTS, "debug(Pond())")
    view.press("Play")
    wait_until(lambda: view.tick > 3, "it plays")
    lab.command("launcher:create")
    expect(view.root.locator(".btlab-play")).to_have_text("Play")
    lab.command("application:close")


def test_a_view_is_seen_live_or_as_its_still_and_never_both(lab):
    view = lab.run(IMPORTS, "print('before'); view = debug(tree); view", "view.recording")
    stills = lab.page.locator(".btlab-still img")
    view.step(2)
    expect(stills.first).to_have_attribute("alt", "<Debugger at tick 2>")
    expect(stills.filter(visible=True)).to_have_count(0)
    lab.page.evaluate(f"{NOTEBOOK}.parent.sessionContext.shutdown()")
    lab.kernel = {"name": "python3"}
    expect(stills.filter(visible=True)).to_have_count(2)
    expect(lab.page.locator(".btlab:visible")).to_have_count(0)
    expect(lab.page.get_by_text("before", exact=True)).to_be_visible()
    lab.close()
    lab.run(IMPORTS, "debug(tree)")


def test_four_worlds_are_big_enough_to_read_and_fit_the_window_with_their_trees(lab):
    robots = "{str(n): Warehouse(Selector(tree, Stub('work')), seed=n) for n in range(4)}"
    view = lab.run(IMPORTS, f"compare({robots}, ticks=400, plot='robot.battery')")
    expect(view.root.locator(".btlab-scroller > svg")).to_have_count(4)
    expect(view.root.locator(".btlab-stage canvas")).to_have_count(4)
    window = lab.page.locator(".jp-WindowedPanel-outer").bounding_box()
    assert view.root.locator(".btlab-recordings").bounding_box()["height"] < window["height"] - 50
    for canvas in view.root.locator("canvas").all():
        shown, painted = canvas.bounding_box()["width"], canvas.evaluate("(it) => it.width / 2")
        assert shown > 280
        assert 14 * shown / painted > 10.5, "A sprite's words are this many pixels high."
    expect(view.root.locator(".btlab-timeline .tick").last).to_have_text("400")


def test_views_work_even_if_their_scripts_load_too_late_for_anywidget(lab):
    """On a slow machine, Run All keeps the browser busy for longer than anywidget waits."""
    late = lab.page.evaluate_handle(
        """(message) => {
        const late = { count: 0, timeout: AbortSignal.timeout };
        const count = ({ reason }) => (late.count += reason.message === message);
        addEventListener("unhandledrejection", count);
        AbortSignal.timeout = () => ({ addEventListener: (_, giveUp) => giveUp() });
        return late;
    }""",
        LATE,
    )
    try:
        view = lab.run(IMPORTS, "debug(Pond(), plot='hunger')", "edit(tree)")
        view.step(2)
        view.expect_states(
            {
                "": "running",
                "0": "failure",
                "0.0": "failure",
                "1": "failure",
                "1.0": "failure",
                "2": "running",
            }
        )
        expect(view.root.locator(".btlab-timeline .btlab-legend")).to_contain_text("hunger: 1")
        view.press("Play")
        wait_until(lambda: view.tick > 60, "it plays on, which takes the page's echo")
        view.press("Pause")
        editor = lab.view(1)
        editor.press("Selector")
        expect(editor.root.locator(".btlab-canvas [data-path]")).to_have_count(4)
        assert late.evaluate("(late) => late.count") > 0
    finally:
        late.evaluate("(late) => { AbortSignal.timeout = late.timeout }")


def test_jupyters_other_shortcuts_still_work_from_inside_a_view(lab):
    lab.run(IMPORTS, "debug(tree)").step()
    lab.page.keyboard.press("ControlOrMeta+Shift+c")
    palette = lab.page.locator(".jp-ModalCommandPalette input")
    expect(palette).to_be_focused()
    palette.press("Escape")
    expect(palette).to_be_hidden()
