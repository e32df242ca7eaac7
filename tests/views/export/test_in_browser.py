"""The exported page, opened from disk."""

import pytest
from playwright.sync_api import expect

from btlab import (
    SUCCESS,
    Blackboard,
    Log,
    Selector,
    Sequence,
    StateMachine,
    Stub,
    Transition,
    export,
    record,
)
from btlab.tracing.model import path_text
from btlab.worlds import Patrol, Pond
from btlab.worlds.drawings.water import BANK
from tests.course.lesson_cells import defined
from tests.lab import FIND, wait_until

pytestmark = pytest.mark.slow

# Chromium warns of a canvas that is read again and again, so this reads a copy.
COLOR_AT = """(canvas, [x, y]) => {
  const copy = new OffscreenCanvas(1, 1).getContext("2d");
  copy.drawImage(canvas, -Math.round(2 * x), -Math.round(2 * y));
  const bytes = [...copy.getImageData(0, 0, 1, 1).data].slice(0, 3);
  return "#" + bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}"""
CORNER_IS = f"(color) => color === ({COLOR_AT})(document.querySelector('canvas'), [1, 1])"
SLOW_UNPACKING = """{
  const { json } = Response.prototype;
  const finished = new Promise((finish) => (window.finishUnpacking = finish));
  Response.prototype.json = function () { return finished.then(() => json.call(this)) };
}"""
MARKUP = "<img src=x onerror=window.hacked=1></script><b>"


@pytest.fixture
def exported(browser, tmp_path):
    """Export a recording, and open the page from disk with every other request blocked."""
    page, problems, path = browser.new_page(), [], tmp_path / "run.html"

    def route(request):
        if request.request.url == path.as_uri():
            return request.continue_()
        problems.append(request.request.url)
        return request.abort()

    page.route("**/*", route)
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on("console", lambda message: problems.append(message.text))

    def open_page(recording):
        export(recording, path)
        page.goto(path.as_uri())
        expect(page.locator("output")).to_have_text("0")
        return page

    yield open_page
    page.close()
    assert problems == []


def test_the_exported_page_plays_scrubs_and_explains(exported):
    rec = record(
        Pond(), script={10: lambda p: setattr(p.fox, "position", p.duck.position + (60, 0))}
    )
    page = exported(rec)
    expect(page.locator(".btlab-caption")).to_have_text("No tick has run yet. Press Step or Play.")
    page.get_by_label("Tick").fill("11")
    page.locator('[data-path="2"]').click()
    expect(page.locator(".btlab-caption")).to_have_text(rec.why("paddle", 11).replace("`", ""))
    expect(page.locator('[data-path="2"]')).to_have_attribute("data-state", "halted")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".btlab-caption")).to_have_text("paddle ran and is running.")
    page.get_by_label("Speed").select_option("60")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("output")).to_have_text("50")
    duck = page.locator("canvas").evaluate(FIND, [0xFF, 0xD8, 0x3D])
    assert duck == pytest.approx(rec[50].values["position"], abs=10)


def test_the_controls_are_off_until_the_frames_are_unpacked(browser, tmp_path):
    export(record(Stub("walk", "RRS"), ticks=3), tmp_path / "run.html")
    with browser.new_page() as page:
        page.add_init_script(SLOW_UNPACKING)
        page.goto((tmp_path / "run.html").as_uri())
        controls = page.locator(".btlab-controls :is(button, input, select)")
        assert {control.is_enabled() for control in controls.all()} == {False}
        page.evaluate("finishUnpacking()")
        page.get_by_label("Tick").fill("2")
        expect(page.locator("output")).to_have_text("2")
        assert {control.is_enabled() for control in controls.all()} == {True}


def test_the_stealth_games_fork_plays_to_its_end_in_the_exported_page(exported):
    page = exported(defined("stealth", "covered =")["covered"])
    canvas, cover = page.locator("canvas"), (11.5 * 600 / 19, 6.5 * 600 / 19)
    assert canvas.evaluate(COLOR_AT, cover) != "#708090"
    page.get_by_label("Speed").select_option("60")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("output")).to_have_text("250", timeout=60_000)
    expect(page.locator('[data-path="0"]')).to_have_attribute("data-state", "success")
    assert canvas.evaluate(COLOR_AT, cover) == "#708090"


def test_markup_stays_text_in_the_exported_page(exported):
    tree = Selector(Sequence(Log(MARKUP), Stub(MARKUP, "F")), Stub("b"))
    page = exported(record({MARKUP: tree}, Blackboard(**{MARKUP: MARKUP}), ticks=2))
    page.get_by_role("button", name="Step").click()
    page.locator('[data-path="0.1"]').click()
    expect(page.locator(".btlab-caption")).to_have_text(f"{MARKUP} ran and failed.")
    expect(page.locator("td")).to_have_text([repr(MARKUP), MARKUP])
    expect(page.locator("main").locator("img, b, script")).to_have_count(0)


def test_the_stage_follows_the_readers_dark_setting(exported):
    page = exported(record(Pond(), ticks=1))
    for scheme in ("light", "dark", "light"):
        page.emulate_media(color_scheme=scheme)
        page.wait_for_function(CORNER_IS, arg=BANK[scheme == "dark"])


def test_the_timeline_opens_and_a_click_on_it_goes_to_that_tick(exported):
    page = exported(record(Stub("walk", "RRS"), ticks=20))
    expect(page.locator("[data-lane]")).to_have_count(0)
    page.get_by_role("button", name="Timeline").click()
    expect(page.locator("[data-lane]")).to_have_attribute("data-lane", "walk")
    page.locator(".btlab-timeline .tick", has_text="10").click()
    expect(page.locator("output")).to_have_text("10")


def test_a_clicked_node_is_followed_as_it_is_spawned_again(exported):
    rec = record(Patrol(), ticks=300)
    page = exported(rec)
    page.get_by_label("Tick").fill("3")
    page.locator('[data-name="post 1"]').click()
    ring, places = page.locator('[data-ring="chosen"]'), set()
    absent = next(frame.tick for frame in rec[4:] if frame.path_of("post 1") is None)
    for tick in (0, 89, absent, 300):
        page.get_by_label("Tick").fill(str(tick))
        why, path = rec.why("post 1", tick), rec[tick].path_of("post 1")
        expect(page.locator(".btlab-caption")).to_have_text(why.replace("`", ""))
        if path is None:
            expect(ring).to_have_count(0)
        else:
            expect(ring).to_have_attribute("data-path", path_text(path))
        places.add(path)
    assert len(places) == 3
    expect(page.locator(".btlab-tree-title")).to_have_text("sentry")
    ring.click()
    expect(ring).to_have_count(0)


NOTE_STATES = """() => {
    window.seen = [];
    const note = () => seen.push(document.querySelector("[aria-current]")?.textContent.trim());
    const changes = { subtree: true, childList: true, attributes: true };
    new MutationObserver(note).observe(document.querySelector(".btlab-machines"), changes);
}"""


def test_the_state_diagram_follows_the_ticks_and_play_at_the_end_starts_again(exported):
    states = {"shut": Stub("push", "RS"), MARKUP: Stub("swing", "R")}
    machine = StateMachine(states, Transition("shut", MARKUP, on=SUCCESS), name=MARKUP)
    page = exported(record(machine, ticks=3))
    live = page.locator(".btlab-machines [aria-current]")
    page.get_by_label("Tick").fill("3")
    expect(live).to_have_text(MARKUP)
    expect(page.locator("main").locator("img, b, script")).to_have_count(0)
    page.evaluate(NOTE_STATES)  # The first state lasts too short a time to be waited for.
    page.get_by_role("button", name="Play").click()
    wait_until(lambda: "shut" in page.evaluate("seen"), "it has started again")
    expect(live).to_have_text(MARKUP)
    page.get_by_role("button", name="States").click()
    expect(live).to_be_hidden()
