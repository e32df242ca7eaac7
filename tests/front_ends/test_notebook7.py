"""Lesson 01 in Notebook 7. The imported tests are JupyterLab's, and run here as they are."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urljoin

import pytest
from jupyterlab.commands import get_app_dir
from playwright.sync_api import expect

from btlab.course.start import copy_course
from tests.course.test_first_lesson_in_browser import (
    DUCK,
    test_step_play_scare_the_duck_and_rewind_to_the_switch,  # noqa: F401
    test_the_stage_follows_the_theme,  # noqa: F401
)
from tests.course.test_two_days_in_browser import (
    ANSWERS,
    TICKS,
    answer,
    expect_pictures,
    expect_stored,
    go_to,
    index_of,
    save_from,
)
from tests.lab import FORGET, NOTEBOOK, ROOT, Lab, serve

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("Notebook 7")]

POND = "debug(Pond(tree)"


class Notebook7(Lab):
    """A page of Notebook 7 holds one notebook, so opening a notebook loads the page again."""

    def _note_error(self, error):
        # Notebook raises this by itself while it loads its settings, before there is any view.
        if not ("reading 'schema'" in error.message and "notebook_core" in error.stack):
            super()._note_error(error)

    def open(self, path, run=True):
        self.page.goto(urljoin(self.page.url, f"/notebooks/{path}"))
        self.wait_for_app()
        self.wait_for_kernel()
        if run:
            self.command("notebook:run-all-cells")
        assert self.trouble() == []

    def close(self, keep_kernel=False):
        """Keep the page but no widget. A reload can lose views that take 2 s to fetch."""
        self.execute(FORGET)


@pytest.fixture(scope="module")
def variables(tmp_path_factory):
    """Install Notebook 7 in a folder of its own, since it adds an extension to JupyterLab."""
    target = tmp_path_factory.mktemp("notebook")
    minor = version("jupyterlab").split(".")[1]  # Notebook 7.n is made of JupyterLab 4.n.
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", target]
    subprocess.run([*pip, f"notebook==7.{minor}.*"], check=True)
    shared = target / "share/jupyter"
    for part in "schemas", "themes":
        shutil.copytree(Path(get_app_dir(), part), shared / "lab" / part, dirs_exist_ok=True)
    yield {
        "PYTHONPATH": f"{target}{os.pathsep}{ROOT}",
        "JUPYTER_PATH": str(shared),
        "JUPYTERLAB_DIR": str(shared / "lab"),
    }
    shutil.rmtree(target)


@pytest.fixture(scope="module")
def lab_page(browser, variables, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    copy_course(folder)
    program = [sys.executable, "-m", "notebook", "--expose-app-in-browser"]
    with serve(folder, program, f"notebooks/{TICKS}", **variables) as address:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        lab = Notebook7(page, folder, address)
        assert page.evaluate("jupyterapp.name") == "Jupyter Notebook"
        lab.wait_for_kernel()
        yield lab
        page.close()


@pytest.fixture
def view(lab):
    go_to(lab, "tree = Selector(")
    lab.shift_enter()
    lab.expect_on_screen(lab.shift_enter().locator(".btlab-controls"))
    return lab.view(0)


def test_keys_inside_a_view_step_it_or_run_its_cell_and_never_change_the_cell(lab, view):
    index, sources = index_of(lab, POND), [cell["source"] for cell in lab.cells()]
    view.step()
    for key in ["x", "d", "d", "m", "ArrowRight"]:
        lab.page.keyboard.press(key)
    expect(view.readout).to_have_value("2")
    lab.shift_enter()
    assert lab.active == index + 1
    expect(view.readout).to_have_value("0")
    assert [cell["source"] for cell in lab.cells()] == sources


def test_a_saved_lesson_reopens_live_and_then_without_its_kernel_as_pictures(lab, view):
    wrong, right = ANSWERS["def can_snack"]
    expect(answer(lab, "def can_snack", wrong)).to_contain_text("Not yet")
    expect(answer(lab, "def can_snack", right)).to_contain_text("Passed")
    go_to(lab, POND)
    view.step(3)
    expect_stored(lab, POND, "at tick 3")
    save_from(lab, view.root)

    lab.open(TICKS, run=False)
    go_to(lab, POND)
    lab.view(0).wait_for(DUCK)
    lab.view(0).step()

    lab.command("docmanager:save")
    # A kernel that is ending can garble its last messages, so the page stops listening first.
    lab.page.evaluate(f"""() => {{
        const {{ id, kernel }} = {NOTEBOOK}.parent.sessionContext.session;
        kernel.dispose();
        return jupyterapp.serviceManager.sessions.shutdown(id);
    }}""")
    lab.open(TICKS, run=False)
    expect_pictures(lab, {POND: "at tick 3"})
    expect(go_to(lab, "check(lesson01.snack")).to_contain_text("Passed")
