"""A student's first two days, with real keys, on a server that keeps progress."""

from contextlib import contextmanager

import nbformat
import pytest
from playwright.sync_api import expect

from btlab.course.start import copy_course
from tests.lab import LOADED_WIDTH, NOTEBOOK, Lab, serve, wait_until

pytestmark = pytest.mark.slow

TICKS, SELECTOR = "tutorials/01-ticks.ipynb", "tutorials/03-selector.ipynb"
SNACK = "return duck.hunger > 30"
FETCH = """if duck.sees_fox(): return FAILURE
way = duck.world["bread"].position - duck.position
if way.length <= 20: duck.hunger = 0; return SUCCESS
duck.move(way.with_length(5)); return RUNNING"""
ANSWERS = {
    "def can_snack": (SNACK, f"{SNACK} and lesson01.fox_gap(duck) > 150"),
    "def fetch_bread(": ("return RUNNING", FETCH),
}


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.delenv("BTLAB_PROGRESS")
    copy_course(tmp_path)
    return tmp_path


@contextmanager
def day(browser, course, width=1366, height=768):
    """Start a new server, and yield a new browser page on it."""
    with serve(course) as address:
        page = browser.new_page(viewport={"width": width, "height": height})
        try:
            yield (lab := Lab(page, course, address))
            assert lab.errors == []
        finally:
            page.close()


def index_of(lab, text):
    cells = enumerate(lab.cells())
    return next(i for i, cell in cells if cell["cell_type"] == "code" and text in cell["source"])


def go_to(lab, text):
    """Click the cell of code that has some text in it, and return the cell."""
    index = index_of(lab, text)
    lab.page.evaluate(f"{NOTEBOOK}.scrollToItem({index})")
    lab.cell(index).locator(".cm-line").last.click()
    wait_until(lambda: lab.active == index, "the cell is selected")
    return lab.cell(index)


def answer(lab, function, body):
    """Type over the last line of a function, run it and its check, and return the verdict."""
    go_to(lab, function)
    for key in ["End", "Shift+Home"]:
        lab.page.keyboard.press(key)
    lab.page.keyboard.type(body)
    lab.shift_enter()
    verdict = lab.shift_enter().locator(".btlab-check")
    lab.expect_on_screen(verdict)
    return verdict


def save_from(lab, view):
    view.locator(".btlab-caption, .btlab-message, [role=status]").first.click()
    lab.save()


@pytest.mark.parametrize("window", [(1366, 768), (1920, 970)], ids=str)
def test_lesson_01_by_shift_enter_shows_every_verdict_and_every_views_controls(
    browser, course, window
):
    with day(browser, course, *window) as lab:
        lab.open(TICKS, run=False)
        lab.expect_on_screen(lab.cell(0).locator("img[src^='data:image/gif']"))
        cells, views = lab.cells(), 0
        while (index := lab.active) < len(cells) - 1:
            source = cells[index]["source"]
            if function := next(filter(source.startswith, ANSWERS), None):
                wrong, right = ANSWERS[function]
                expect(answer(lab, function, wrong)).to_contain_text("Not yet")
                expect(answer(lab, function, right)).to_contain_text("Passed")
                continue
            cell = lab.shift_enter()
            last_line = source.splitlines()[-1]
            if last_line.startswith("debug("):
                lab.expect_on_screen(cell.locator(".btlab-controls"))
                views += 1
            elif last_line.startswith("predict("):
                lab.expect_on_screen(cell.locator(".btlab-options"))
        assert (views, lab.trouble()) == (4, [])
        expect(lab.page.locator(".btlab-progress")).to_contain_text("2 of 2 exercises passed")


def expect_pictures(lab, views):
    """Each view is a picture that has loaded, with a line on how to bring it to life."""
    notebook = lab.page.locator(".jp-Notebook:visible")
    for text, alt in views.items():
        cell = go_to(lab, text)
        picture = cell.locator(".jp-OutputArea img:visible")
        expect(picture).to_have_count(1)
        assert alt in picture.get_attribute("alt")
        assert picture.evaluate(LOADED_WIDTH) > 100
        expect(cell.get_by_text("To bring it to life")).to_be_visible()
        expect(cell.locator(".jp-OutputArea-child:visible")).to_have_count(1)
    expect(notebook.get_by_text("Error displaying widget").filter(visible=True)).to_have_count(0)
    expect(notebook.locator(".jupyter-widgets-disconnected:visible")).to_have_count(0)


TICKS_VIEWS = {
    "debug(Pond(tree)": "at tick 3",
    "debug(Pond(Condition(near_bread))": "at tick 1",
    "predict(": "● 120\nNot quite. The answer is: 4.",
    "debug(Pond(Action(fetch_bread_at_once))": "at tick 0",
    "debug(Stub(": "at tick 0",
}
SELECTOR_VIEWS = {"edit(": "with 3 nodes"}


def resume_at(lab, text):
    """Do as the line under a picture says, with the menu."""
    go_to(lab, text)
    lab.page.get_by_role("menuitem", name="Run", exact=True).click()
    lab.page.get_by_role("menuitem", name="Run All Above Selected Cell").click()
    lab.execute("")
    go_to(lab, text)
    return lab.shift_enter()


def expect_stored(lab, text, shown):
    """Wait until the still that a save would store has caught up with its view."""

    def stored():
        return "".join(lab.cells()[index_of(lab, text)]["outputs"][-1]["data"]["text/plain"])

    wait_until(lambda: shown in stored(), f"the still shows {shown}")


def first_day(lab):
    lab.open(SELECTOR)
    editor = go_to(lab, "edit(").locator(".btlab")
    for name in ["Selector", "Sequence", "flee"]:
        editor.get_by_role("button", name=name, exact=True).click()
    expect_stored(lab, "edit(", "with 3 nodes")
    save_from(lab, editor)
    lab.close()

    lab.open(TICKS)
    expect(answer(lab, "def can_snack", ANSWERS["def can_snack"][1])).to_contain_text("Passed")
    lab.view(0).step(3)
    prediction = go_to(lab, "predict(").locator(".btlab").first
    prediction.get_by_role("button", name="120").click()
    for text, shown in TICKS_VIEWS.items():
        expect_stored(lab, text, shown)
    save_from(lab, prediction)

    lab.page.evaluate(f"{NOTEBOOK}.parent.sessionContext.restartKernel()")
    lab.wait_for_kernel()
    expect_pictures(lab, TICKS_VIEWS)


def is_trusted(lab):
    return all(cell["metadata"].get("trusted", True) for cell in lab.cells())


def test_the_next_day_has_pictures_and_the_prediction_the_progress_and_the_editors_tree(
    browser, course
):
    with day(browser, course) as lab:
        first_day(lab)
    for path in (TICKS, SELECTOR):  # Any change made outside Jupyter ends its trust.
        notebook = nbformat.read(course / path, as_version=4)
        notebook.metadata["changed"] = True
        nbformat.write(notebook, (course / path).with_stem(f"untrusted {path[10:12]}"))

    with day(browser, course) as lab:
        for ticks, selector, trusted in [
            (TICKS, SELECTOR, True),
            ("tutorials/untrusted 01.ipynb", "tutorials/untrusted 03.ipynb", False),
        ]:
            lab.open(ticks, run=False)
            assert is_trusted(lab) == trusted
            expect_pictures(lab, TICKS_VIEWS)
            expect(go_to(lab, "progress(")).to_contain_text("1 of 2 exercises passed")
            prediction = resume_at(lab, "predict(")
            expect(prediction.get_by_role("status").first).to_contain_text("Not quite")
            expect(prediction.locator(".btlab-chosen")).to_have_text("120")
            expect(prediction.locator(".btlab-still:visible")).to_have_count(0)
            assert lab.evaluate("__import__('btlab.course').course.progress().passed") == 1
            lab.close()

            lab.open(selector, run=False)
            expect_pictures(lab, SELECTOR_VIEWS)
            nodes = resume_at(lab, "edit(").locator(".btlab-canvas [data-path]")
            expect(nodes).to_have_count(3)
            expect(nodes.and_(lab.page.locator('[data-path="0.0"]'))).to_have_attribute(
                "data-name", "flee"
            )
            lab.close()
