"""The manual's own composite, from one cell, in JupyterLab."""

import pytest
from playwright.sync_api import expect

from btlab import Stub, export, record
from tests.manual import vote_cell

pytestmark = pytest.mark.slow

PASSED_OVER = "restless did not run: fly south already had enough votes."


def test_it_is_drawn_explained_and_broken_on(lab):
    view = lab.run(vote_cell() + "debug(fly, panels=['breakpoints'])")
    expect(view.node("")).to_contain_text("needs 2")
    view.node("").click()
    view.press("fails")
    view.press("Play")
    expect(view.caption).to_have_text("Stopped on tick 2: fly south fails.")
    view.step(button="Back")
    view.node("2").click()
    expect(view.caption).to_have_text(PASSED_OVER)


def test_it_is_loaded_without_its_class_and_exported(lab, browser):
    save = "record(fly, ticks=2).save('fly.json')"
    load = "from btlab import *; rec = Recording.load('fly.json'); export(rec, 'fly.html'); rec"
    view = lab.run(vote_cell() + save, "%reset -f", load)
    view.node("2").click()
    view.root.press("Home")
    view.step()
    expect(view.caption).to_have_text(PASSED_OVER)
    with browser.new_page() as page:
        page.goto((lab.folder / "fly.html").as_uri())
        page.get_by_label("Tick").fill("1")
        page.locator('[data-path="2"]').click()
        expect(page.locator(".btlab-caption")).to_have_text(PASSED_OVER)


def test_it_is_edited(lab):
    view = lab.run(vote_cell() + "editor = edit(fly); editor")
    view.root.get_by_label("need", exact=True).fill("3")
    lab.page.keyboard.press("Enter")
    expect(view.node("")).to_contain_text("needs 3")
    expect(view.root.get_by_label("Python source")).to_contain_text("need=3")
    assert lab.evaluate("type(editor.tree) is Vote")


def test_an_exported_page_that_may_not_run_its_script_says_what_to_press(browser, tmp_path):
    export(record(Stub("a"), ticks=1), tmp_path / "a.html")
    with browser.new_page(java_script_enabled=False) as page:
        page.goto((tmp_path / "a.html").as_uri())
        expect(page.locator("noscript p")).to_be_visible()
        assert "press Trust HTML" in page.locator("main").inner_text()
