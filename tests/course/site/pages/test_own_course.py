"""The pages of two of btlab's lessons and of the manual, as files and in a browser."""

import json
import re

import pytest
from playwright.sync_api import expect

from btlab import Sequence, Stub
from btlab.course import predict
from btlab.course.contents import solved_files, student_files
from btlab.course.site import lite
from btlab.course.syllabus import MATERIAL
from tests.course.site.pages.sites import broken_addresses, build, read, visited
from tests.static_site import serve_sites

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("pages")]

TICKS, SEQUENCE = "course/tutorials/01-ticks.html", "course/tutorials/02-sequence.html"
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
SLOWLY = {"timeout": 60_000}
CORNER = "it => [...it.getContext('2d').getImageData(20, 20, 1, 1).data].slice(0, 3)"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    out = tmp_path_factory.mktemp("site").resolve()
    files = {path: data for path, data in student_files().items() if re.search("/0[12]-", path)}
    build(files, out)
    return out


@pytest.fixture(scope="module")
def top(site):
    with serve_sites({"/some/folder/": site}) as host:
        yield f"{host.address}/some/folder/"


def ready(replay):
    replay.scroll_into_view_if_needed()
    expect(replay).to_have_attribute("ready", "", **SLOWLY)
    return replay


def expect_moving(replay):
    expect(replay.locator("[name=readout]")).to_have_text(re.compile(r"^\d\d+$"), **SLOWLY)


def test_every_page_of_the_manual_is_there_and_no_link_is_broken(site):
    names = {path.stem for path in MATERIAL.glob("docs/*.md")}
    menu = {link["href"] for link in read(site / "index.html").select(".sidebar-tree a")}
    assert {f"manual/{name}.html" for name in names} <= menu
    assert broken_addresses(site) == []


def test_every_link_within_the_manual_keeps_its_anchor(site):
    for path in MATERIAL.glob("docs/*.md"):
        written = re.findall(r"\]\((?:([\w-]+)\.md)?(#[\w-]+)\)", path.read_text(encoding="utf-8"))
        links = {it["href"] for it in read(site / f"manual/{path.stem}.html").select("article a")}
        for name, anchor in written:
            assert (
                anchor if name in ("", path.stem) else f"../manual/{name}.html{anchor}"
            ) in links


def test_the_manual_leads_to_the_students_lesson_and_to_a_file_of_the_library(site):
    assert read(site / "manual/syllabus.html").select_one("h2 a")["href"] == f"../{TICKS}"
    assert list(site.glob("manual/files/**/recording.schema.json"))


def test_no_line_of_a_solution_is_anywhere(site):
    texts = [read(path).text for path in site.rglob("*.html")]
    texts += [path.read_text(encoding="utf-8") for path in site.rglob("*.ipynb")]
    cells = json.loads(solved_files()["tutorials/solutions/02-sequence.ipynb"])["cells"]
    solved = "\n".join("".join(cell["source"]) for cell in cells)
    answers = re.findall(r"BEGIN SOLUTION\n((?:go_in|gunner) = .*)", solved)
    assert len(answers) == 2
    assert not [answer for answer in answers if any(answer in text for text in texts)]


def test_an_exercise_shows_its_blank_and_folded_hints_but_no_check(site):
    article = read(site / SEQUENCE).article
    assert "go_in = ...  # Your answer here" in article.select_one(".btlab-exercise").text
    assert "Hint" in article.details.summary.text
    assert not article.select("details[open], .btlab-check")
    assert not re.search(r"check\(|progress\(|Shift \+ Enter|Traceback", article.text)
    [printed] = [it for it in article.select(".btlab-output") if "def tick" in it.text]
    assert printed.parent.name == "details"


def test_a_lesson_can_be_run_or_downloaded(site):
    run, download = read(site / TICKS).select(".btlab-run a")
    assert run["href"] == "../../" + lite.link("tutorials/01-ticks.ipynb")
    file = (site / TICKS).parent / download["href"]
    assert file.read_bytes() == student_files()["tutorials/01-ticks.ipynb"]
    assert "in this browser only" in run.find_parent("aside").text


def test_the_duck_moves_on_the_front_page_which_leads_to_lesson_1(browser, top):
    with visited(browser, top, "") as page:
        expect_moving(page.locator("btlab-replay"))
        expect(page.locator(".btlab-primary")).to_be_in_viewport()
        page.get_by_role("link", name="Start lesson 1").click()
        expect(page.locator("h1")).to_contain_text("1. Ticks and answers")


def test_a_lesson_moves_within_a_megabyte_and_fetches_later_replays_later(browser, top, site):
    with visited(browser, top, TICKS) as page:
        expect_moving(page.locator(".btlab-opening btlab-replay"))
        names = [name.partition("?")[0] for name in page.fetched if not name.startswith("blob:")]
        assert sum((site / name).stat().st_size for name in names) < 1_000_000
        last = page.locator("btlab-replay").last
        assert last.get_attribute("src").removeprefix("../../") not in names
        ready(last).get_by_role("button", name="Step").click()
        expect(last.locator(".btlab-caption")).to_contain_text("boil the kettle ran and is running")


def test_a_replay_answers_why_and_follows_the_theme_switch(browser, top):
    with visited(browser, top, TICKS) as page:
        replay = ready(page.locator(".btlab-output btlab-replay").first)
        replay.get_by_role("button", name="Step").click()
        replay.locator('[data-path="0.1"]').click()
        why = "flee did not run: escape stopped when sees_fox failed."
        expect(replay.locator(".btlab-caption")).to_have_text(why)
        light = replay.locator("canvas").evaluate(CORNER)
        page.locator(".theme-toggle:visible").click()
        expect(page.locator("body")).to_have_attribute("data-theme", "dark")
        assert sum(replay.locator("canvas").evaluate(CORNER)) < sum(light) / 2


def test_an_option_is_chosen_before_the_answer_shows(browser, top):
    with visited(browser, top, TICKS) as page:
        quiz = page.locator("btlab-quiz")
        expect(quiz.locator("btlab-replay")).to_be_hidden()
        quiz.get_by_role("button", name="120").click()
        expect(quiz.locator("div[role=status]")).to_have_text("Not quite. The answer is: 4.")
        expect(ready(quiz.locator("btlab-replay")).locator("[name=readout]")).to_have_text("1")
        quiz.get_by_role("button", name="Guess again").click()
        expect(quiz.locator("btlab-replay")).to_be_hidden()
        quiz.get_by_role("button", name="4", exact=True).click()
        expect(quiz.locator("div[role=status]")).to_have_text("Right! The answer is: 4.")


def test_marks_get_the_verdict_that_a_notebook_gives(browser, top):
    three = Sequence(Stub("first", "S"), Stub("second", "R"), Stub("third", "F"))
    clicks = {"success": 1, "failure": 2, "running": 3}
    right = {(): "running", (0,): "success", (1,): "running"}
    with visited(browser, top, SEQUENCE) as page:
        quiz = page.locator("btlab-quiz").first
        for marks in (right, right | {(): "failure", (2,): "failure"}, {(): "running"}):
            expect(quiz.get_by_role("button", name="Reveal")).to_be_disabled()
            view = predict("?", three, must_mark="Sequence")
            for path, mark in marks.items():
                view.mark(path, mark)
                for _ in range(clicks[mark]):
                    quiz.locator(f'.btlab-marking [data-path="{"".join(map(str, path))}"]').click()
            view.reveal()
            quiz.get_by_role("button", name="Reveal").click()
            said = quiz.locator("div[role=status]").locator("b, li")
            expect(said).to_have_text([line.replace("`", "") for line in view.feedback])
            quiz.get_by_role("button", name="Guess again").click()


def test_search_finds_a_lesson_and_the_reference(browser, top):
    with visited(browser, top, "") as page:
        page.get_by_placeholder("Search").fill("teleports")
        page.keyboard.press("Enter")
        expect(page.locator("#search-results")).to_contain_text("1. Ticks and answers", **SLOWLY)
        page.goto(top + "search.html?q=LazySequence")
        page.locator("#search-results a[href*='api.html#lazysequence']").click()
        expect(page.locator("#lazysequence > h3")).to_be_in_viewport()


@pytest.mark.parametrize("place", ["", SEQUENCE, "manual/api.html"])
def test_a_phone_never_scrolls_sideways(browser, top, place):
    with visited(browser, top, place, **PHONE) as page:
        for replay in page.locator("btlab-replay:visible").all():
            ready(replay)
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_opened_as_a_file_a_lesson_plays_and_has_its_maths(browser, site):
    with visited(browser, site.as_uri() + "/", SEQUENCE) as page:
        expect_moving(page.locator(".btlab-opening btlab-replay"))
        assert page.locator("svg.formula.display").bounding_box()["width"] > 200
        assert "$" not in page.locator("article").inner_text()
