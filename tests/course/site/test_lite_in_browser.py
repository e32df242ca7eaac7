"""The site's JupyterLite, as a student meets it. Every other host is blocked."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from functools import partial

import pytest
from playwright.sync_api import expect

from btlab.course.site import lite
from btlab.course.syllabus import MATERIAL
from tests.lab import NOTEBOOK, wait_until
from tests.static_site import INSECURE_HOST, Lite, own_browser, serve_sites

pytestmark = pytest.mark.slow

LESSON, DUCK = "tutorials/01-ticks.ipynb", "#ffd83d"
WRONG = "def can_snack(duck):\nreturn duck.hunger > 30"
RIGHT = f'{WRONG} and duck.position.distance_to(duck.world["fox"].position) > 150'
# Saves now overlap, as on a slow computer. Jupyter must not take that for a change from outside.
SLOW_STORAGE = """() => {
    const { contents } = jupyterapp.serviceManager, save = contents.save.bind(contents);
    const after = (time, value) => new Promise((resolve) => setTimeout(resolve, time, value));
    contents.save = async (...file) => after(1500, await save(...file));
    window.saveAfter = (time) => after(time).then(() => {
        jupyterapp.shell.currentWidget.context.save();
    });
}"""


@pytest.fixture
def open_browser(browser, tmp_path):
    """Opens the student's browser, which has the same profile each time."""
    return partial(own_browser, browser.browser_type, tmp_path / "profile")


def visit(context, address, path=LESSON):
    page = Lite(context.new_page())
    page.page.goto(address + lite.link(path))
    page.wait_for_notebook()
    return page


def run(page, text):
    page.click_into(text)
    return page.shift_enter()


def test_from_a_link_to_a_mark(open_browser, site_host, site_address, tmp_path):
    with open_browser() as context:
        tab = context.new_page()
        page = Lite(tab)
        tab.goto(site_address + "index.html")
        tab.locator("[role=main] a[href$='01-ticks.html']:visible").first.click()
        replay = tab.locator("btlab-replay:not(.btlab-opening *)").first
        replay.scroll_into_view_if_needed()
        tick = replay.locator("[name=tick]")
        replay.get_by_role("button", name="Reset").click()
        replay.get_by_role("button", name="Play").click()
        wait_until(lambda: int(tick.input_value()) > 5, "the replay plays")

        lesson_page = tab.url
        tab.get_by_role("link", name="Run this lesson").first.click()
        expect(page.python).to_contain_text("Python is loading")
        expect(tab.locator(".jp-Notebook img[src^='data:image/gif']")).to_be_in_viewport()
        expect(tab.get_by_role("link", name="Course pages")).to_have_attribute("href", lesson_page)
        # A student does not wait for the kernel.
        page.click_into("tree = Selector")
        tab.keyboard.press("Shift+Enter")
        tab.keyboard.press("Shift+Enter")
        page.wait_for_kernel()
        view = page.view(0)
        view.wait_for(DUCK)
        view.step(2)
        expect(view.node("2")).to_have_attribute("data-state", "running")

        for answer, verdict in [(WRONG, "Not yet"), (RIGHT, "Passed")]:
            page.retype("def can_snack", answer)
            page.shift_enter()
            expect(page.shift_enter().locator(".btlab-check")).to_contain_text(verdict)

        run(page, "def swim_east")
        prediction = page.shift_enter()
        prediction.get_by_role("button", name="4", exact=True).click()
        expect(prediction).to_contain_text("Right")
        assert page.trouble() == []

        wait_until(lambda: page.is_saved, "it is saved, with no Ctrl+S")
        tab.reload()
        page.wait_for_notebook()
        page.click_into("debug(Pond(tree), simple=True)")
        expect(page.cell(2).locator(".btlab-still")).to_be_visible()
        expect(tab.get_by_text("Loading widget").locator("visible=true")).to_have_count(0)
        with tab.expect_download() as download:
            tab.get_by_role("button", name="Download to hand in").click()
        download.value.save_as(tmp_path / "class/ada" / download.value.suggested_filename)
        assert page.errors == []

    with open_browser() as context:
        page = visit(context, site_address)
        expect(page.click_into("def can_snack")).to_contain_text("> 150")
        page.wait_for_kernel()
        expect(run(page, "progress(lesson01)")).to_contain_text("1 of 2")
        expect(page.page.get_by_text("displaying widget").locator("visible=true")).to_have_count(0)
    assert site_host.missing == []

    solved = MATERIAL / "tutorials/solutions/01-ticks.ipynb"
    command = [sys.executable, "-c", "from btlab.cli import main; main()", "grade", "class"]
    subprocess.run([*command, "--lesson", solved, "--out", "marks"], cwd=tmp_path, check=True)
    with (tmp_path / "marks/grades.csv").open(encoding="utf-8-sig") as file:
        [row] = csv.DictReader(file)
    assert (row["student"], row["status"], row["snack"], row["fetch"]) == (
        "ada",
        "graded",
        "1",
        "0",
    )


def test_the_editor_keeps_its_file_through_an_endless_loop(open_browser, site_address):
    cell = "from btlab import edit; from btlab.worlds import Pond; edit(world=Pond, file='duck.py')"
    with open_browser() as context:
        page = visit(context, site_address, "tutorials/03-selector.ipynb")
        tab = page.page
        # A reload with Shift passes by the service worker, through which Python has its files.
        with tab.expect_navigation():
            context.new_cdp_session(tab).send("Page.reload", {"ignoreCache": True})
        page.wait_for_notebook()
        page.retype("import", cell)
        page.wait_for_kernel()
        # anywidget now gives up at once, as it does when a script loads late.
        tab.evaluate("() => { AbortSignal.timeout = () => ({ addEventListener: (_, f) => f() }) }")
        page.shift_enter()
        editor = page.view(0)
        for path, name in [("", "Selector"), ("0", "flee"), ("1", "paddle")]:
            editor.press(name)
            expect(editor.node(path)).to_have_attribute("data-name", name)
        editor.press("Run")
        page.view(1).step()
        page.view(1).wait_for(DUCK)
        editor.press("Back to the editor")

        other = page.index_of("check(")
        page.retype("check(", "Pond.__subclassh")
        tab.keyboard.press("Tab")
        expect(tab.locator(".jp-Completer:visible")).to_contain_text("__subclasshook__")
        tab.keyboard.press("Enter")
        expect(page.cell(other)).to_contain_text("Pond.__subclasshook__")
        page.retype("Pond.__subclasshook__", "while True: pass")
        tab.keyboard.press("Shift+Enter")
        expect(page.python).to_contain_text("Restart Kernel", timeout=60_000)
        tab.get_by_role("menuitem", name="Kernel").click()
        tab.get_by_role("menuitem", name="Restart Kernel…").click()
        tab.locator(".jp-Dialog .jp-mod-accept").click()
        page.wait_for_kernel()
        run(page, "duck.py")
        expect(page.view(0).node("1")).to_have_attribute("data-name", "paddle")

        page = visit(context, site_address, "tutorials/duck.py")
        expect(page.page.locator(".cm-content")).to_contain_text("Selector(")


@pytest.fixture
def kernelless(built_site, tmp_path):
    """A copy of the site that has no Python, which these tests need not wait for."""
    ignore = shutil.ignore_patterns("runtime")
    shutil.copytree(built_site / "run", tmp_path / "site/run", ignore=ignore, copy_function=os.link)
    return tmp_path / "site"


def publish_correction(site, words):
    """Change the lesson's first cell, as a new build would."""
    file, page = site / "run/files" / LESSON, site / "run/notebooks/index.html"
    notebook, html = json.loads(file.read_bytes()), page.read_bytes()
    old = notebook["metadata"]["btlab_edition"]
    notebook["cells"][0]["source"] = words
    new = notebook["metadata"]["btlab_edition"] = lite.edition_of(notebook)
    for path in (file, page):
        path.unlink()  # It is a link to the shared site's file.
    file.write_text(json.dumps(notebook))
    page.write_bytes(html.replace(old.encode(), new.encode()))


def test_a_correction_arrives_and_no_work_is_lost_or_shared(open_browser, kernelless):
    sites = {"/one/": kernelless, "/two/": kernelless}
    with serve_sites(sites) as host, open_browser() as context:
        worked, untouched = (visit(context, host.address + folder) for folder in sites)
        untouched.command("docmanager:save")
        worked.page.evaluate(SLOW_STORAGE)
        worked.retype("def can_snack", "mine = 1")
        worked.page.evaluate("Promise.all([1, 2].map((n) => saveAfter(n * 700)))")
        wait_until(lambda: worked.is_saved, "it is saved")
        expect(worked.page.get_by_role("dialog")).to_have_count(0)
        publish_correction(kernelless, "Mended, café")
        for page in (worked, untouched):
            page.page.reload()
            page.wait_for_notebook()

        expect(untouched.cell(0)).to_contain_text("Mended, café")
        assert "mine = 1" not in str(untouched.cells())
        expect(untouched.page.get_by_text("has been corrected")).to_be_hidden()

        worked.page.get_by_role("button", name="Open the new copy").click()
        worked.page.wait_for_url(re.compile("01-ticks-new"))
        worked.wait_for_notebook()
        expect(worked.cell(0)).to_contain_text("Mended, café")
        worked.page.go_back()
        worked.wait_for_notebook()
        assert "mine = 1" in worked.page.evaluate(f"{NOTEBOOK}.model.toString()")


def test_the_page_says_why_python_cannot_work(open_browser, built_site, site_address):
    insecure = site_address.replace("127.0.0.1", INSECURE_HOST)
    with open_browser() as context:
        tab = context.new_page()
        tab.add_init_script("ServiceWorkerContainer.prototype.register = () => Promise.reject()")
        for address, words in [
            (f"{built_site.as_uri()}/", "opened as a file"),
            (insecure, "address is not secure"),
            (site_address, "Allow this site to store data"),
        ]:
            tab.goto(address + lite.link(LESSON))
            expect(tab.locator(".btlab-notice:visible")).to_contain_text(words)
