"""Two days with the real `btlab` command, from a new home folder."""

import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import nbformat
import pytest
from playwright.sync_api import expect

from btlab.course.start import copy_course
from tests.lab import HAS_KERNEL, wait_until

pytestmark = pytest.mark.slow

CELLS = [
    "from btlab.course import check, lesson01, progress\nprogress(lesson01)",
    "check(lesson01.snack, lambda duck: duck.hunger > 30 and lesson01.fox_gap(duck) > 150)",
]


@contextmanager
def btlab(browser, home):
    """Start btlab as a student does, and yield a page at the link that it prints."""
    env = {k: v for k, v in os.environ.items() if not k.startswith(("JUPYTER", "XDG", "BTLAB"))}
    env |= dict.fromkeys(["HOME", "USERPROFILE", "APPDATA"], str(home))
    command = [sys.executable, "-c", "from btlab.cli import main; main()", "--no-browser"]
    command += ["--port=0", "--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    log = home / "log"
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=home, env=env, stdout=output, stderr=output)
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    try:
        find = re.compile(r"http://127\.0\.0\.1:\S+(?=\s)").search
        link = wait_until(lambda: find(log.read_text()), "btlab prints its link", 120)[0]
        wait_until(lambda: is_listening(link), "Jupyter listens, just after it prints", 120)
        page.goto(link)
        wait_for_kernel(page)
        yield page
    finally:
        page.close()
        server.terminate()
        server.wait(60)


def is_listening(link):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(link).port)) == 0


def wait_for_kernel(page):
    page.wait_for_function("window.jupyterapp?.restored", timeout=120_000)
    page.wait_for_function(HAS_KERNEL, polling=200, timeout=120_000)


def test_a_pass_shows_at_once_and_is_on_the_welcome_the_next_day(browser, tmp_path):
    lesson = tmp_path / "btlab-course/tutorials/01-ticks.ipynb"
    copy_course(lesson.parents[1])  # Or btlab would take the short lesson for an outdated one.
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), lesson)

    with btlab(browser, tmp_path) as page:
        tally = page.locator(".btlab-progress:visible")
        expect(tally).to_contain_text("Start with 1. Ticks and answers.")
        tally.get_by_role("link").first.click()
        page.get_by_text("progress(lesson01)").click()
        wait_for_kernel(page)
        page.keyboard.press("Shift+Enter")
        expect(tally).to_contain_text("0 of 2 exercises passed.")
        page.keyboard.press("Shift+Enter")
        expect(tally).to_contain_text("1 of 2 exercises passed.")
        expect(page.get_by_text("official Jupyter news")).to_have_count(0)
    assert not list(tmp_path.rglob("page_config.json"))
    assert not list(tmp_path.rglob("notification.jupyterlab-settings"))

    with btlab(browser, tmp_path) as page:
        tally = page.locator(".btlab-progress:visible")
        expect(tally).to_contain_text(re.compile(r"1 of \d+ exercises passed. Carry on with 1\."))
        expect(tally).to_be_in_viewport(ratio=1)
        expect(tally.get_by_text("✓", exact=True)).to_have_css("color", "rgb(0, 158, 115)")
