"""btlab on Colab's versions of the kernel and the widgets. Colab's own page cannot be run here.

The page is the classic Notebook. The imported tests are JupyterLab's, and run here as they are.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from playwright.sync_api import expect

from btlab.course.start import copy_course
from tests.course.test_first_lesson_in_browser import (
    DUCK,
    test_step_play_scare_the_duck_and_rewind_to_the_switch,  # noqa: F401
)
from tests.course.test_in_browser import (  # noqa: F401
    test_a_failing_check_explains_and_opens_its_replay,
    test_a_prediction_is_marked_and_then_revealed_with_its_differences,
)
from tests.front_ends.classic import Classic
from tests.lab import LOADED_WIDTH, ROOT, serve
from tests.views.debugger.test_in_browser import (  # noqa: F401
    test_a_click_on_the_timeline_moves_tree_stage_and_inspector,
    test_changing_the_past_forks_and_keeps_the_first_run,
    test_compare_plays_and_jumps_to_the_first_difference,
    test_play_stops_at_breakpoints,
    test_stepping_by_node_narrates_while_the_world_stands_still,
)
from tests.views.stage.test_in_browser import (  # noqa: F401
    test_a_playground_follows_its_points_and_its_axis,
)

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("Colab's versions")]

IMPORTS = "from btlab import *; from btlab.worlds import *"


def pip(python, *arguments):
    command = [sys.executable, "-m", "pip", "--python", python, *arguments]
    return subprocess.check_output(command, text=True)


def installed(python):
    return {it["name"]: it["version"] for it in json.loads(pip(python, "list", "--format=json"))}


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    """Install Colab's versions and then btlab. Yield that Python, and what it had before btlab."""
    if sys.version_info >= (3, 14):
        pytest.skip("Colab's versions have no wheels for this Python.")
    prefix = tmp_path_factory.mktemp("colab")
    venv.create(prefix, symlinks=os.name != "nt")
    python = shutil.which("python", path=sysconfig.get_path("scripts", "venv", {"base": prefix}))
    pip(python, "install", "--no-compile", "-r", Path(__file__).with_name("colab.txt"))
    before = installed(python)
    pip(python, "install", "--no-compile", ROOT)
    yield python, before
    shutil.rmtree(prefix)  # It takes hundreds of megabytes, and pytest would keep it.


@pytest.fixture(scope="module")
def lab_page(browser, colab, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    copy_course(folder)
    program = [colab[0], "-m", "notebook"]
    with serve(folder, program, "notebooks/tutorials/01-ticks.ipynb") as address:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.on("dialog", lambda dialog: dialog.accept())  # It asks before leaving a notebook.
        yield Classic(page, folder, address)
        page.close()


@pytest.fixture
def view(lab):
    lab.open("tutorials/01-ticks.ipynb")
    return lab.view(0)


def test_installing_btlab_changes_no_package_that_was_there(colab):
    python, before = colab
    after = installed(python)
    assert {name: after.get(name) for name in before} == before
    assert (after["ipykernel"], after["ipywidgets"]) == ("6.17.1", "7.7.1")
    assert {"btlab", "jupyterlab"} <= after.keys()


def test_kernels_that_run_callbacks_on_another_thread_are_kept_out():
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    [kernel] = [it for it in map(Requirement, needs) if it.name == "ipykernel"]
    versions = ["6.17.1", "7.0.0", "7.0.1", "7.1.0", "7.2.0", "7.3.0", "7.4.0"]
    assert list(kernel.specifier.filter(versions)) == ["6.17.1", "7.4.0"]


def test_the_editor_builds_a_tree_and_runs_it(lab):
    view = lab.run(IMPORTS, "editor = edit(world=Pond); editor")
    for name in ["Selector", "flee", "Undo", "paddle"]:
        view.press(name)
    expect(view.node("0")).to_have_attribute("data-name", "paddle")
    view.press("Run")
    lab.view(1).step()
    lab.view(1).wait_for(DUCK)
    assert lab.evaluate("[leaf.name for leaf in editor.tree.children]") == ["paddle"]


def test_a_pass_shows_in_the_progress_above_it(lab):
    answer = "lambda duck: duck.hunger > 30 and lesson01.fox_gap(duck) > 150"
    imports = f"{IMPORTS}; from btlab.course import check, lesson01, progress"
    lab.run(imports, "debug(Stub('a'))", "progress(lesson01)", f"check(lesson01.snack, {answer})")
    expect(lab.cell(3).locator(".btlab-check")).to_contain_text("Passed")
    expect(lab.cell(2).locator(".btlab-progress")).to_contain_text("1 of 2 exercises passed")


def test_keys_inside_a_view_step_it_or_go_to_jupyter_and_never_change_the_cell(lab):
    cells, keys = [IMPORTS, "debug(Stub('a'))", "pass"], lab.page.keyboard
    view = lab.run(*cells)
    view.step()
    for key in ["x", "d", "d", "m", "ArrowRight"]:
        keys.press(key)
    expect(view.readout).to_have_value("2")
    keys.press("Shift+Enter")
    expect(view.readout).to_have_value("0")
    assert lab.active == 2
    view.step()
    keys.press("Escape")
    expect(lab.cell(1)).to_be_focused()
    assert [cell["source"] for cell in lab.cells()] == cells
    assert not lab.is_saved
    lab.save()


def test_a_view_is_seen_live_or_as_its_still_and_never_both(lab):
    view = lab.run(IMPORTS, "debug(Pond())")
    still = lab.page.locator(".btlab-still img")
    view.step(2)
    expect(still).to_have_attribute("alt", "<Debugger at tick 2>")
    expect(still).to_be_hidden()
    lab.page.evaluate("new Promise((done) => Jupyter.notebook.kernel.restart(() => done()))")
    expect(still).to_be_visible()
    expect(view.root).to_be_hidden()
    lab.reload()
    expect(still).to_be_visible()
    assert still.evaluate(LOADED_WIDTH) > 100
    complaint = lab.page.get_by_text("widget could not be displayed")
    expect(complaint).to_have_count(1)
    expect(complaint).to_be_hidden()


def test_the_btlab_command_says_that_jupyterlab_needs_newer_widgets(colab, tmp_path):
    command = [colab[0], "-m", "btlab", tmp_path, "--no-browser", "--port=0"]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert ended.returncode == 1
    assert "cannot show views with ipywidgets 7.7.1" in ended.stderr
    assert "-m pip install --upgrade ipywidgets" in ended.stderr
