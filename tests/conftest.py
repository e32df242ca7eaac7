import os

import pytest
from playwright.sync_api import sync_playwright

from btlab.course.start import copy_course
from tests.lab import QUIET, Lab, find_chromium, serve


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = find_chromium(playwright)
        if chromium is None:
            reason = "No Chromium was found. Install it, or run: playwright install chromium"
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def lab_page(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    copy_course(folder, solutions=True)
    with serve(folder) as address:
        page = browser.new_page(viewport={"width": 1280, "height": 720}, has_touch=True)
        yield Lab(page, folder, address)
        page.close()


@pytest.fixture
def lab(lab_page, request):
    lab_page.errors.clear()
    failures = request.session.testsfailed
    yield lab_page
    errors = list(lab_page.errors)
    # A test that failed may have left the kernel busy or broken.
    lab_page.close(keep_kernel=request.session.testsfailed == failures)
    assert errors == []
