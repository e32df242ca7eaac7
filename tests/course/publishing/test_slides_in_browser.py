import nbformat
import pytest
from playwright.sync_api import expect

from btlab.cli import main

pytestmark = pytest.mark.slow

CELLS = [
    "# Ducks\n\n```python\n# not a heading\n```\n\n## Watch\n\nPress Play.",
    "from btlab import *; from btlab.course import *; from btlab.worlds import *",
    "view = debug(Pond(), ticks=3); view",
    "assert view.at == view.recording.ticks == 3\n"
    "predict('Well?', Stub('a', 'F'), options=[SUCCESS, FAILURE])",
]


def test_a_lesson_becomes_slides_whose_replays_need_no_kernel_or_network(browser, tmp_path):
    cells = [nbformat.v4.new_markdown_cell(CELLS[0]), *map(nbformat.v4.new_code_cell, CELLS[1:])]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "ducks.ipynb")
    main(["slides", str(tmp_path / "ducks.ipynb")])

    page = browser.new_page()
    page.route("http*://**", lambda route: route.abort())
    page.goto((tmp_path / "ducks.html").as_uri())
    expect(page.locator(".btlab-slide-bar output")).to_have_text("1 / 4")
    expect(page.get_by_text("Press Play.")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("Press Play.")).to_be_visible()

    page.keyboard.press("ArrowRight")
    replay = page.frame_locator("iframe").first
    expect(replay.locator("#readout")).to_have_text("3")
    replay.get_by_role("button", name="Step").click()
    replay.locator('[data-path="0.1"]').click()
    expect(replay.locator(".btlab-caption")).to_contain_text("flee did not run")

    page.get_by_role("button", name="Next slide").click()
    answer = page.locator("details b")
    expect(answer).to_be_hidden()
    page.get_by_text("Reveal").click()
    expect(answer).to_have_text("FAILURE")
    page.close()
