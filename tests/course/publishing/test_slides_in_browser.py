"""A teacher's own notebook as slides."""

import re
from base64 import b64encode
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.course.publishing.decks import build, code, presented, text

pytestmark = pytest.mark.slow

SENTENCES = [f"Sentence {n} goes on for long enough to fill some of a line." for n in range(60)]
SKIP = {"slideshow": {"slide_type": "skip"}}


def gif(width, height):
    Image.new("RGB", (width, height), "teal").save(buffer := BytesIO(), "gif")
    return {"image/gif": b64encode(buffer.getvalue()).decode()}


def cells():
    return [
        text(
            "# Ducks\n\n```python\n# not a heading\n```\n\n![A pond](attachment:a.gif)\n\n"
            'Look.<span class="notebook-only"> Drag the fox.</span>',
            attachments={"a.gif": gif(2000, 1500)},
        ),
        code("from btlab import *\nfrom btlab.course import *\nfrom btlab.worlds import *"),
        code("import os\nswitch = os.environ['BTLAB_PROGRESS']\nprint('unseen')", metadata=SKIP),
        text("## Watch\n\nPress Play."),
        code("\n".join(f"filler_{n} = {n}" for n in range(15))),
        code("view = debug(Pond(), ticks=3, plot='duck.hunger')\nview"),
        text(" ".join(SENTENCES[:8])),
        text("## Guess"),
        code(
            "assert view.at == view.recording.ticks == 3\n"
            "predict('Well?', Stub('a', 'F'), options=[SUCCESS, FAILURE])"
        ),
        text("<details><summary>Why?</summary>\n\nIt was told to.\n\n</details>"),
        text("## Race"),
        code(
            "worlds = {str(n): Warehouse(Stub('go', 'R' * n + 'S'), battery=n) for n in (4, 9)}\n"
            "compare(worlds, ticks=20, plot='robot.battery')"
        ),
        text("## Task\n\nFind `x`.\n\n<details><summary>Hint</summary>\n\nGuess.\n\n</details>"),
        code("### BEGIN SOLUTION\nx = 42\n### END SOLUTION"),
        code("check(no_such_exercise, x)\nprint('Progress is', switch)"),
        text("## Maths\n\nSo $a_x$ and\n\n$$\\textcolor{#c2410c}{a} + {\\color{#6d28d9} b}$$"),
        text("## Big\n\n" + " ".join(SENTENCES)),
        text("\n".join(f"{n}. item {n};" for n in range(1, 41))),
        text("| key | value |\n|-|-|\n" + "\n".join(f"| row {n}; | x |" for n in range(40))),
        code("for n in range(70):\n    print(f'line {n};', 'wide ' * n)"),
        code("table([{f'column_{n}': n for n in range(11)}])"),
        text("$$" + " + ".join(f"x_{{{n}}}" for n in range(30)) + "$$"),
    ]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("BTLAB_PROGRESS")
        return build(tmp_path_factory.mktemp("talk"), cells())


@pytest.fixture
def deck(browser, path):
    with presented(browser, path) as opened:
        yield opened


@pytest.mark.parametrize("size", [(1280, 720), (800, 600)])
def test_what_is_too_big_is_split_or_scaled_and_nothing_is_lost(browser, path, size):
    with presented(browser, path, size) as deck:
        slides = deck.walk()
    assert [slide["misfits"] for slide in slides if slide["misfits"] or slide["broken"]] == []
    assert 0.69 < min(slide["smallest"] for slide in slides) < 1
    big = " ".join(slide["text"] for slide in slides if slide["heading"] == "Big")
    for word, numbers in [("Sentence", range(60)), ("item", range(1, 41)), ("row", range(40))]:
        assert re.findall(rf"{word} (\d+)", big) == list(map(str, numbers))
    assert set(re.findall(r"line (\d+);", big)) == set(map(str, range(70)))
    assert all("key" in slide["text"] for slide in slides if "row " in slide["text"])


def test_what_is_for_the_notebook_is_left_out(deck):
    shown = " ".join(slide["text"] for slide in deck.walk())
    assert all(words in shown for words in ["# not a heading", "Look.", "Progress is off"])
    assert not re.search(r"Drag|unseen|import|Guess|Hint|check\(|predict\(|SOLUTION", shown)


def test_text_stays_with_its_replay_however_long_it_is(deck):
    slides = [slide for slide in deck.walk() if slide["heading"] == "Watch" and slide["prose"]]
    assert len(slides) > 1
    assert [slide["replays"] for slide in slides] == [1] * len(slides)
    assert "Press Play." in slides[0]["prose"]
    assert SENTENCES[7] in slides[-1]["prose"]


@pytest.mark.parametrize("control", ["button[name=play]", "[name=tick]", "select"])
def test_a_clickers_keys_turn_the_slide_whichever_control_has_the_focus(deck, control):
    deck.go_to("Race")
    start, player = deck.at, deck.page.locator("main btlab-player")
    forwards = dict.fromkeys(["PageDown", "ArrowRight", "ArrowDown", "Space"], "PageUp")
    for there, back in (forwards | {"PageUp": "PageDown", "ArrowLeft": "ArrowRight"}).items():
        player.locator(control).focus()
        deck.press(there)
        assert deck.at == start + (1 if there in forwards else -1)
        deck.press(back)
        expect(player.locator("output")).to_have_text("0")
        expect(player.locator("select")).to_have_value("30")


def test_a_replay_plays_on_under_its_text_and_pauses_when_it_is_left(deck):
    deck.go_to("Press Play.")
    player = deck.page.locator("main btlab-player")
    expect(player.locator("output")).to_have_text("3")
    expect(player.locator('[data-chart="duck.hunger"]')).to_be_visible()
    player.get_by_label("Speed").select_option("1")
    player.get_by_role("button", name="Play").click()
    assert deck.press("PageDown")["heading"] == "Watch"
    expect(player.locator("[name=play]")).to_have_text("Pause")
    while deck.press("PageDown")["heading"] == "Watch":
        pass
    deck.press("PageUp")
    expect(player.locator("[name=play]")).to_have_text("Play")
    deck.press("p")
    expect(player.locator("[name=play]")).to_have_text("Pause")


def test_a_comparison_plays_as_one_in_a_window_of_any_size(browser, path):
    with presented(browser, path, (1920, 1080)) as deck:
        deck.go_to("Race")
        player = deck.page.locator("main btlab-player")
        expect(player.locator("canvas")).to_have_count(2)
        expect(player.locator("[data-chart] .series")).to_have_count(2)
        player.locator(".btlab-timeline .tick", has_text="10").click()
        expect(player.locator("output")).to_have_text("10")
        player.get_by_role("button", name="Play").click()
        expect(player.locator('.btlab-tree[data-tick="20"]')).to_have_count(2)
        player.get_by_role("button", name="Trees").click()
        expect(player.locator("[data-chart]")).to_be_hidden()
        player.locator('[data-path=""]').last.click()
        expect(player.locator(".btlab-caption")).to_have_text("go ran and succeeded.")


def test_an_answer_and_then_its_explanation_each_wait_for_a_key(deck):
    asked = deck.go_to("Well?")
    assert (asked["replays"], "Well? FAILURE" in asked["text"]) == (0, False)
    answered = deck.press("PageDown")
    assert (answered["replays"], answered["text"]) == (1, "Well? FAILURE")
    assert "It was told to." in deck.press("PageDown")["text"]


def test_a_solution_comes_on_the_next_key_and_a_reload_keeps_the_place(deck):
    assert deck.go_to("Task")["text"] == "Find x."
    assert "x = 42" in deck.press("PageDown")["text"]
    deck.page.reload()
    expect(deck.page.locator("main")).to_contain_text("x = 42")
    assert deck.press("PageUp")["text"] == "Find x."


def test_maths_is_drawn_in_its_colours(deck):
    assert deck.go_to("Maths")["text"].split() == ["So", "and"]
    fills = deck.page.locator("main svg.display path").evaluate_all(
        "(paths) => paths.map((path) => getComputedStyle(path).fill)"
    )
    assert fills == ["rgb(194, 65, 12)", "rgb(31, 41, 51)", "rgb(109, 40, 217)"]
