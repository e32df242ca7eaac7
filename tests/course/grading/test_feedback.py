"""What a student is told, as a page and as a notebook."""

import base64
import gzip
import json
import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell as text
from playwright.sync_api import expect

from btlab import Selector, Sprite, Stub, World, record
from btlab.course.grading.feedback import LARGEST_REPLAY, feedback_notebook, feedback_page
from btlab.course.grading.headings import tasks_of
from btlab.course.grading.job import ExerciseInfo, Mark, Outcome
from btlab.course.grading.replays import replay_page
from btlab.worlds import Maze
from tests.course.publishing.solved import marked, save

ENTER = ExerciseInfo("doors", "enter", "way_in", "Open a door.", 2, ("Unlock it first.",), 3)
QUIETLY = ExerciseInfo("doors", "quietly", "way_in", "Make no noise.", 1, (), 7, True)
LEAVE = ExerciseInfo("doors", "leave", "way_out", "Go out.", 1, ("Look behind you.",), 5)
ANSWER = "# Costs $5 or $6. ```\n\nway_in = Selector(push, '<b>')"
MESSAGE = "It paid $5, *not* $6.\n\n# <i>Why</i>?"


@pytest.fixture
def solved(tmp_path):
    first = "# Doors\n\n### Exercise 1: write `way_in`\n```python\n# A comment\n```"
    second = marked("Exercise 2\n---\n«\n## The answer\n»\n⟦\n## Secret\n⟧")
    cells = text(first), "a = 1", "check()", text(second), "check()", text("## Recap"), "check()"
    save(tmp_path / "doors.ipynb", *cells)
    return tmp_path / "doors.ipynb"


@pytest.fixture
def outcome(tmp_path):
    replay = tmp_path / "replay.html"
    recording = record(Selector(Stub("knock", "FFFS"), Stub("wait", "R")), ticks=9)
    replay.write_text(replay_page(recording, 4), encoding="utf-8")
    failed = Mark("failed", 0, MESSAGE, "It is locked.", "line 3: push()", ANSWER, str(replay))
    marks = {ENTER: failed, LEAVE: Mark("passed", 1, answer="way_out = 1")}
    marks[QUIETLY] = Mark("failed", 0, "It was heard.", answer=ANSWER, replay=str(replay))
    problems = {str(number): f"Cell {number} raised." for number in range(25)}
    return Outcome("graded", marks, problems, ["A doubt."], ["A note."])


def test_an_exercise_has_the_heading_that_students_see_above_its_check(solved):
    assert tasks_of(solved, [ENTER, LEAVE, QUIETLY]) == [
        ("Exercise 1: write `way_in`", [ENTER, QUIETLY]),
        ("Exercise 2", [LEAVE]),
    ]


def test_headings_that_are_missing_or_shared_still_tell_exercises_apart(solved):
    shared = [ENTER, LEAVE._replace(cell=3)]
    assert [task.heading[-11:] for task in tasks_of(solved, shared)] == [
        " (`way_in`)",
        "(`way_out`)",
    ]
    save(bare := solved.with_name("bare.ipynb"), "a", "b", "check()")
    assert [task.heading for task in tasks_of(bare, shared)] == ["Open a door.", "Go out."]


def test_the_page_has_all_that_a_student_needs_and_nothing_that_is_the_teachers(solved, outcome):
    page = BeautifulSoup(feedback_page(solved, "Ada", outcome), "html.parser")
    first, second = (section.get_text() for section in page.select("section"))
    told = ["Exercise 1: write way_in", MESSAGE, "line 3: push()", "A likely cause: It is locked."]
    told += ["Unlock it first.", "Hidden check: Make no noise.", "It was heard.", "0 of 2"]
    assert [each for each in told if each not in first] == []
    assert first.count("way_in = Selector(push, '<b>')") == 1
    assert "way_out = 1" in second and "Look behind you." not in second
    assert "1 of 4" in page.text and "Cell 19 raised.And 5 more." in page.text.replace("\n", "")
    assert not re.search("A doubt|A note|Secret|Recap", page.text)
    assert [frame["sandbox"] for frame in page.select("iframe")] == [["allow-scripts"]]


def test_the_notebook_is_valid_and_the_same_every_time(solved, outcome):
    content = feedback_notebook(solved, "Ada", outcome)
    nbformat.validate(notebook := nbformat.reads(content.decode(), 4))
    assert content == feedback_notebook(solved, "Ada", outcome)
    assert sum(ANSWER in cell.source for cell in notebook.cells) == 1
    assert content.count(b"<iframe") == 1 and not re.search(b"A doubt|A note", content)


@pytest.mark.parametrize("size", [None, LARGEST_REPLAY + 1])
def test_a_replay_that_is_gone_or_too_large_costs_only_the_replay(size, solved, tmp_path):
    if size:
        (tmp_path / "big").write_bytes(b"a" * size)
    marks = {ENTER: Mark("failed", 0, "It is shut.", replay=str(tmp_path / "big"))}
    page = feedback_page(solved, "Ada", Outcome(marks=marks))
    assert b"could not be kept" in page and b"It is shut." in page and len(page) < 10_000


def played(page):
    packed = re.search(r'data-packed="([^"]+)"', page)[1]
    data = json.loads(gzip.decompress(base64.b64decode(packed)))
    return data["timeline"]["first"], data["opensAt"], data["timeline"]["last"]


@pytest.mark.parametrize(
    ("tick", "shown"),
    [
        (0, (0, 0, 120)),
        (500, (410, 500, 530)),
        (1000, (880, 1000, 1000)),
        (1001, (880, 1000, 1000)),
    ],
)
def test_a_long_replay_has_the_ticks_round_the_failure(tick, shown):
    page = replay_page(record(Stub("wait", "R"), ticks=1000), tick)
    assert played(page) == shown
    assert f"ticks {shown[0]} to {shown[2]} of 1000" in page


def test_a_crowded_replay_has_fewer_ticks():
    def length(sprites):
        world = World()
        for number in range(sprites):
            world.add(Sprite(position=(number, number), velocity=(9, 3)))
        first, at, last = played(replay_page(record(world, ticks=100), 80))
        assert first < at == 80 <= last
        return last - first

    assert length(400) < length(1) / 2


@pytest.mark.slow
def test_the_replay_plays_in_its_sandbox(solved, outcome, browser, tmp_path):
    (path := tmp_path / "ada.html").write_bytes(feedback_page(solved, "Ada", outcome))
    with browser.new_page() as page:
        page.goto(path.as_uri())
        page.locator("iframe").scroll_into_view_if_needed()
        frame = page.frame_locator("iframe")
        expect(frame.locator("output")).to_have_text("4")
        expect(frame.locator('[data-path="0"]')).to_have_attribute("data-state", "success")
        frame.get_by_role("button", name="Back").click()
        expect(frame.locator('[data-path="0"]')).to_have_attribute("data-state", "failure")
        assert page.frames[1].evaluate("origin") == "null"


@pytest.mark.slow
def test_the_notebook_reads_well_before_it_is_trusted(solved, outcome, lab):
    (lab.folder / "feedback.ipynb").write_bytes(feedback_notebook(solved, "$a$ *b*", outcome))
    lab.open("feedback.ipynb", run=False)
    notebook = lab.page.locator(".jp-Notebook:visible")
    for told in "doors: $a$ *b*", "# Costs $5 or $6. ```", MESSAGE, "choose Trust Notebook":
        expect(notebook).to_contain_text(told, use_inner_text=True)
    expect(notebook.locator("mjx-container, iframe")).to_have_count(0)


def test_a_replay_can_be_made_of_a_world_with_tiles_and_looks():
    assert "btlab-player" in replay_page(record(Maze(), ticks=5), 3)
