"""Checks and predictions in the browser, and every notebook of the course."""

import pytest
from playwright.sync_api import expect

from tests.lab import ROOT, View, wait_until

pytestmark = pytest.mark.slow

SETUP = '''
from btlab import *
from btlab.course import *
from btlab.worlds import *

@exercise(hints=["Order is priority."], wrong={"It only paddles.": Action(Duck.paddle)})
def feed(answer, seed):
    """Feed the duck."""
    rec = record(Pond(answer, seed=seed), ticks=150)
    hungry = rec.first(lambda frame: frame.values["hunger"] > 70)
    expect(hungry is None, "The duck went <b>hungry</b>.", replay=rec, tick=hungry)
'''
NOTEBOOKS = [*ROOT.glob("tutorials/*.ipynb"), *ROOT.glob("tutorials/solutions/*.ipynb")]
NOTEBOOKS += [*ROOT.glob("notebooks/*.ipynb")]
COLORS = """(canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
}"""


def test_a_failing_check_explains_and_opens_its_replay(lab):
    view = lab.run(SETUP, "check(feed, Action(Duck.paddle))", "check(feed, ...)")
    failed, unanswered = (lab.page.locator(".btlab-check").nth(index) for index in (0, 1))
    expect(failed).to_contain_text("The duck went <b>hungry</b>.")
    expect(failed).to_contain_text("A likely cause: It only paddles.")
    expect(unanswered).to_contain_text("Not answered yet")
    expect(view.readout).to_have_value("141")
    view.expect_states({"": "running"})
    view.wait_for("#ffd83d")
    view.step(button="Back")
    expect(failed.get_by_text("Order is priority.")).to_be_hidden()
    failed.get_by_text("Hint 1").click()
    expect(failed.get_by_text("Order is priority.")).to_be_visible()


def test_a_prediction_is_marked_and_then_revealed_with_its_differences(lab):
    view = lab.run(SETUP, "predict('Which run?', Sequence(Stub('a', 'F'), Stub('b')))")
    expect(view.button("Step")).to_have_count(0)
    for path, state in [("0", "success"), ("0", "failure"), ("1", "success")]:
        view.node(path).click()
        expect(view.node(path)).to_have_attribute("data-state", state)
    view.press("Reveal")
    expect(view.root.get_by_role("listitem")).to_have_text(
        [
            "You expected b to succeed, but it did not run: its Sequence stopped when a failed.",
            "Your marks: a failure, b success.",
        ]
    )
    view.expect_states({"": "failure", "0": "failure"})
    view.step()


def test_a_prediction_with_options_shows_the_run_only_after_a_choice(lab):
    view = lab.run(SETUP, "predict('And?', Pond(), options=[SUCCESS, RUNNING])")
    expect(view.button("SUCCESS")).to_be_visible()
    expect(view.canvas).to_have_count(0)
    view.press("SUCCESS")
    expect(view.root.get_by_role("status")).to_contain_text("Not quite. The answer is: RUNNING.")
    view.wait_for("#ffd83d")


@pytest.mark.longest
@pytest.mark.xdist_group("notebooks in the browser")
@pytest.mark.parametrize("path", sorted(path.relative_to(ROOT).as_posix() for path in NOTEBOOKS))
def test_a_notebook_shows_all_its_views_with_no_error_and_no_blank_canvas(lab, path):
    lab.open(path)
    count = lab.page.evaluate("""() => jupyterapp.shell.currentWidget.content.model.toJSON().cells
        .flatMap((cell) => cell.outputs ?? [])
        .filter((output) => output.data?.["application/vnd.jupyter.widget-view+json"]).length""")
    views = lab.page.locator(".jp-OutputArea-output > .btlab")
    assert count > 0
    expect(views).to_have_count(count)
    for root in views.all():
        view = View(root)
        expect(view.alert).to_have_count(0)
        for tree in root.locator(".btlab-tree").all():
            empty_editor = root.get_by_text("The tree is empty.")
            expect(tree.locator("[data-path]").first.or_(empty_editor)).to_be_visible()
        for canvas in root.locator("canvas").all():
            wait_until(lambda c=canvas: c.evaluate(COLORS) > 5, "the canvas is painted")
