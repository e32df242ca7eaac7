"""Large trees in JupyterLab, and the geometry of what is drawn."""

from random import Random

import pytest
from playwright.sync_api import expect

from btlab import record
from btlab.assets import asset
from btlab.views.theme import MARKS
from btlab.views.tree.diagram import Diagram, boxes_of, paint_data
from btlab.views.tree.state_diagram import state_diagrams_html
from tests.lab import View, wait_until
from tests.views.tree.samples import COURIER, labelled_tree, machine, rooms_xml

pytestmark = pytest.mark.slow

SETUP = "from btlab import *; from btlab.formats import load_xml"
# The size on the screen of each name that is wholly in the window, with nothing over it.
READABLE = """(root) => [...root.querySelectorAll("[data-path]")].flatMap((node) => {
    const name = node.querySelector("text");
    const { left, right, top, bottom } = node.querySelector(".outline").getBoundingClientRect();
    const corners = [[left + 5, top + 4], [right - 5, bottom - 4]];
    if (!corners.every((at) => node.contains(document.elementFromPoint(...at)))) return [];
    return [parseFloat(getComputedStyle(name).fontSize) * name.getScreenCTM().a];
})"""
# Keeps the state of each node in the tree's window, as it is straight after a tick is painted.
NOTE_WHAT_SHOWS = """(tree) => new MutationObserver(() => {
    const frame = tree.querySelector(".btlab-scroller").getBoundingClientRect();
    const shown = [...tree.querySelectorAll("[data-path]")].filter((node) => {
        const { top, bottom } = node.getBoundingClientRect();
        return bottom > frame.top && top < frame.bottom;
    });
    tree.shown = Object.fromEntries(shown.map(({ dataset }) => [dataset.path, dataset.state]));
}).observe(tree, { attributeFilter: ["data-tick"] })"""
# Returns how many labels and next answers there are, and each that something touches.
COLLISIONS = """(svg) => {
    const boxOf = (part) => part.getBoundingClientRect();
    const all = (selector) => [...svg.querySelectorAll(selector)];
    const points = all(".edge path").flatMap((path) => {
        const matrix = path.getScreenCTM();
        const steps = { length: Math.ceil(path.getTotalLength() / 3) };
        return Array.from(steps, (_, i) => path.getPointAtLength(3 * i).matrixTransform(matrix));
    });
    const parts = all(".edge text, .tag text, .switch rect:not(.reach)");
    const others = [...parts, ...all(".outline")].map((part) => [part, boxOf(part)]);
    const frame = boxOf(svg);
    const touched = parts.filter((part) => {
        const { left, right, top, bottom } = boxOf(part);
        const overlaps = (box) => box.left < right && left < box.right
            && box.top < bottom && top < box.bottom;
        return points.some(({ x, y }) => left < x && x < right && top < y && y < bottom)
            || others.some(([other, box]) => other !== part && overlaps(box))
            || left < frame.left || right > frame.right || top < frame.top || bottom > frame.bottom;
    });
    return [parts.length, touched.map((part) => part.parentElement.textContent.trim())];
}"""
DRAW = """async ([script, marks, trees]) => {
    const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    const { TreeView } = await import(address);
    for (const [svg, paint] of trees) for (const isCompact of [false, true]) {
        const element = document.body.appendChild(document.createElement("div"));
        const tree = new TreeView(element, marks, {});
        tree.setSvg(svg);
        tree.paint(paint);
        tree.choose(isCompact);
    }
}"""


def test_a_robots_tree_opens_whole_and_readable(lab):
    lab.run(SETUP, "debug(Stub('a'))", "")
    lab.cell(2).click()
    lab.page.keyboard.insert_text(
        f"print(*'warning', sep='\\n'); debug(load_xml({str(COURIER)!r}))"
    )
    lab.page.keyboard.press("Shift+Enter")
    root = lab.cell(2).locator(".btlab")
    wait_until(lambda: len(root.evaluate(READABLE)) == 38, "all 38 nodes are in the window")
    assert min(root.evaluate(READABLE)) >= 12
    lab.expect_on_screen(root.locator(".btlab-controls"))
    expect(lab.cell(1).locator(".btlab-compact")).to_have_count(0)

    view = View(root)
    port = view.node("0.6.0").locator(".detail", has_text="speeds = {chosen_speeds}")
    expect(view.node("0.6.0").locator("title")).to_contain_text("speeds = {chosen_speeds}")
    expect(port).to_have_count(0)
    view.press("Show ports and settings")
    expect(port).to_have_count(1)
    view.press("Show ports and settings")

    view.switch("0.0").press(" ")
    expect(view.switch("0.0")).to_have_attribute("data-next", "failure")
    view.step()
    expect(view.node("0.0")).to_have_attribute("data-state", "failure")
    states = view.states()
    view.press("Compact layout")
    expect(root.locator(".btlab-compact")).to_have_count(0)
    assert view.states() == states
    view.press("Compact layout")

    view.press("Full screen")
    wait_until(lambda: root.bounding_box()["width"] == 1280, "the view fills the screen")
    wait_until(lambda: len(root.evaluate(READABLE)) == 38, "all 38 nodes are on the screen")
    view.step()
    lab.page.keyboard.press("Shift+Enter")
    lab.page.wait_for_function("document.fullscreenElement === null")


def test_search_keeps_its_keys_and_opens_folded_branches(lab):
    view = lab.run(SETUP, f"view = debug(load_xml({rooms_xml()!r})); view")
    cells, keyboard = lab.cells(), lab.page.keyboard
    count = view.root.locator(".btlab-tree-search span")
    view.node("").press("/")
    keyboard.type("dd x a m")
    for key in "ArrowLeft", "ArrowRight", "ArrowDown", "Control+a":
        keyboard.press(key)
    expect(count).to_have_text("none")
    keyboard.type("Shelf 6.")
    expect(count).to_have_text("1 of 8")
    keyboard.press("ArrowUp")
    expect(view.node("6.0.7")).to_have_attribute("data-found", "current")
    expect(view.node("6.0.7")).to_be_in_viewport()
    assert lab.evaluate("(view.at, view.playing)") == (0, False)
    assert lab.cells() == cells

    keyboard.press("Escape")
    expect(view.node("6.0.7")).to_be_focused()
    expect(view.root.locator("[data-found]")).to_have_count(0)
    view.step(3)
    expect(view.node("2.0.8")).to_be_in_viewport()
    expect(view.node("1.0.8")).to_have_count(0)


def test_a_tall_tree_is_right_where_it_shows_at_once_and_everywhere_soon(lab):
    tall = """
def job(number):
    ready = Condition(lambda agent: agent.turn % 8 == number, name="ready")
    return Sequence(ready, *(Stub("do") for _ in range(20)), Stub("wait", "R"))
def move_on(agent):
    agent.turn += 5
view = debug(Sequence(Effect(move_on), Selector(*map(job, range(8)))), Blackboard(turn=0), ticks=1)
view"""
    view = lab.run(SETUP, tall)
    tree = view.root.locator(".btlab-tree")
    view.expect_drawn(1)
    tree.evaluate(NOTE_WHAT_SHOWS)
    for _ in range(4):
        view.step()
        right = lab.evaluate("view.state.trace.states")
        right = {".".join(map(str, path)): state for path, state in right.items()}
        shown = tree.evaluate("(tree) => tree.shown")
        assert "running" in shown.values()
        assert shown == {path: right.get(path, "idle") for path in shown}
        view.expect_states(right)


def test_a_tree_that_spawns_does_not_flip_between_layouts(lab):
    wide = "Sequence(*[Stub(f'a long chore {n}') for n in range(25)], Stub('end', 'R'))"
    view = lab.run(SETUP, f"view = debug(LazySequence(lambda a: [Stub('x', 'RRS'), {wide}])); view")
    compact, end = view.root.locator(".btlab-compact"), view.root.locator('[data-name="end"]')
    expect(view.node("")).to_be_visible()
    view.press("Play")
    expect(end).to_have_count(1)
    assert compact.count() == 0
    view.press("Pause")
    expect(view.button("Play")).to_be_visible()
    for tick, wide in (3, 1), (1, 0):
        lab.execute(f"view.seek({tick})")
        view.expect_drawn(tick)
        assert (end.count(), compact.count()) == (wide, 1)


def test_nothing_touches_a_label_or_a_next_answer(browser):
    trees = []
    for seed in range(12):
        trace = record(labelled_tree(Random(seed)), ticks=1)[-1].trace
        leaves = [path for path, node in trace.walk() if not node.children]
        switches = dict.fromkeys(leaves[::3], "success")
        tags = dict.fromkeys(leaves[1::3], "next: SUCCESS")
        svg = Diagram(boxes_of(trace), {*switches, *tags}).svg
        trees.append([svg, paint_data(trace, switches=switches, tags=tags)])
    agents = [record(machine(Random(seed)), ticks=2)[-1].agent_state for seed in range(30)]
    page = browser.new_page()
    figures = "".join(map(state_diagrams_html, agents))
    page.set_content(f'<body class="btlab"><div class="btlab-machines">{figures}</div></body>')
    page.add_style_tag(content=asset("views/widgets/panel.css"))
    page.evaluate(DRAW, [asset("views/tree/tree.js"), MARKS, trees])
    pictures = page.locator(".btlab-scroller > svg, figure > svg")
    counts, touched = zip(*pictures.evaluate_all(f"(all) => all.map({COLLISIONS})"), strict=True)
    page.close()
    assert len(counts) == 2 * 12 + 30
    assert min(counts) >= 2
    assert [(index, labels) for index, labels in enumerate(touched) if labels] == []
