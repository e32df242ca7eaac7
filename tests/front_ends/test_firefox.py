"""Lesson 01 and an exported page, in Firefox."""

import math
import os
import shutil

import pytest

from btlab import export, record
from btlab.course.start import copy_course
from btlab.worlds import Pond
from tests.front_ends.firefox import CONTROL, ENTER, SHIFT, launch
from tests.lab import FIND, HAS_KERNEL, NOTEBOOK, SHOWS_AND_LISTENS, TROUBLE, serve, wait_until

pytestmark = pytest.mark.slow

DUCK, FOX = [0xFF, 0xD8, 0x3D], [0xE8, 0x77, 0x2E]
STAGE = ".btlab-stage canvas"
SNACK = "can_snack = lambda duck: duck.hunger > 30"
FAR_FROM_THE_FOX = " and lesson01.fox_gap(duck) > 150"


@pytest.fixture
def tab(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Firefox is on the PATH.")
    with launch(program, tmp_path_factory.mktemp("profile")) as tab:
        yield tab
    assert tab.errors == []


def expect_sprite(tab, canvas, color, near):
    def is_there():
        place = tab.on(canvas, FIND, color)
        return place and math.dist(place, near) < 15

    wait_until(is_there, f"{color} is on the canvas near {near}")


def expect_state(tab, path, state):
    node = f'[data-path="{path}"]'
    wait_until(lambda: tab.on(node, "(it) => it.dataset.state") == state, f"{path} is {state}")


def run_cell(tab, start, typed=""):
    """Go to the cell whose code starts so, type over it if asked to, and press Shift+Enter."""
    select = f"""async (start) => {{
        const notebook = {NOTEBOOK};
        const has = (cell) => cell.model.sharedModel.source.startsWith(start);
        notebook.activeCellIndex = notebook.widgets.findIndex(has);
        await notebook.scrollToItem(notebook.activeCellIndex);
    }}"""
    tab.call(select, start)
    tab.click(".jp-Cell.jp-mod-active .cm-content")
    active = f"() => {NOTEBOOK}.activeCellIndex"
    index = tab.call(active)
    tab.press(*[CONTROL + "a", *typed] if typed else [], SHIFT + ENTER)
    wait_until(lambda: tab.call(active) == index + 1, "the next cell is selected")


def test_lesson_01_steps_plays_drags_and_checks(tab, tmp_path):
    def tick():
        return int(tab.on(".btlab-ticks [type=text]", "(it) => it.value"))

    copy_course(tmp_path)
    with serve(tmp_path, page="lab/tree/tutorials/01-ticks.ipynb") as address:
        tab.goto(address)
        wait_until(lambda: tab.call("() => !!window.jupyterapp?.shell"), "JupyterLab starts", 120)
        wait_until(lambda: tab.call(HAS_KERNEL), "the kernel is ready", 120)
        wait_until(lambda: not tab.on("#jupyterlab-splash", "() => true"), "the page is shown")
        run_cell(tab, "from btlab import Action")
        run_cell(tab, "debug(Pond(tree)")
        wait_until(lambda: tab.on(".btlab", SHOWS_AND_LISTENS), "the view listens")
        expect_sprite(tab, STAGE, DUCK, near=(200, 250))

        tab.click(".btlab-step")
        expect_state(tab, "2", "running")
        wait_until(lambda: tick() == 1, "the box says tick 1")
        tab.click(".btlab-play")
        wait_until(lambda: tick() > 20, "it plays on, which takes the page's echo")
        tab.click(".btlab-play")
        tab.expect_text(".btlab-play", "Play")

        tab.click(".btlab-reset")
        expect_sprite(tab, STAGE, FOX, near=(545, 45))
        expect_state(tab, "2", "idle")
        tab.drag(STAGE, (545 / 600, 45 / 400), (250 / 600, 210 / 400))
        expect_sprite(tab, STAGE, FOX, near=(250, 210))
        tab.click(".btlab-step")
        expect_state(tab, "0.1", "running")

        run_cell(tab, "def can_snack", typed=SNACK)
        run_cell(tab, "from btlab.course import check")
        tab.expect_text(".btlab-check", "Not yet")
        run_cell(tab, "can_snack =", typed=SNACK + FAR_FROM_THE_FOX)
        run_cell(tab, "from btlab.course import check")
        tab.expect_text(".btlab-check", "Passed")
        assert tab.call(TROUBLE) == []


def test_an_exported_page_plays_and_says_why_when_opened_as_a_file(tab, tmp_path):
    rec = record(Pond(), ticks=30)
    export(rec, tmp_path / "run.html")
    tab.goto((tmp_path / "run.html").as_uri())
    expect_sprite(tab, "canvas", DUCK, near=rec[0].values["position"])
    tab.click("[name=play]")
    tab.expect_text("output", "30")
    expect_sprite(tab, "canvas", DUCK, near=rec[30].values["position"])
    tab.click('[data-path="0.1"]')
    tab.expect_text(".btlab-caption", rec.why("flee", 30).replace("`", ""))
    tab.click("[name=lanes]")
    tab.expect_text(".btlab-timeline", "paddle")
