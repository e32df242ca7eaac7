"""What `run.label` says, on the diagram's edges: live, in stills and in an exported page."""

from xml.etree import ElementTree as XML

import pytest
from playwright.sync_api import expect

from btlab import RUNNING, Action, Blackboard, Node, Stub, TreeError, Utility, debug, export, record
from btlab.views import layout, stills
from btlab.views.tree.diagram import Diagram, boxes_of
from tests.views.export.players import Player
from tests.views.tree.test_pane import Shown

SETUP = "from btlab import *; from tests.views.tree.test_labels import DUCK, MOOD"


def eat(duck):
    duck.hunger -= 1
    return RUNNING


MOOD = Utility(
    (lambda _: 2.5, Stub("flee", "R")), (lambda it: it.hunger, Action(eat)), stickiness=1
)
DUCK = Blackboard(hunger=3)
LABELS = {0: ["", ""], 1: ["2.5", "3"], 2: ["2.5", "2 + 1"], 3: ["2.5", "1 + 1"]}


class Counter(Node):
    """Labels its child with some text and the tick."""

    def __init__(self, text):
        super().__init__(Stub("go", "R"))
        self.text = text

    def tick(self, run):
        run.label(run.children[0], self.text * run.brain.ticks)
        return run.children[0].tick()

    def describe_node(self):
        return super().describe_node().but(labels=True)


def test_a_new_label_is_sent_without_a_new_layout():
    shown = Shown(Counter("x"), ticks=20)
    svg, layouts = shown.pane.svg, layout.render.cache_info()
    for tick in range(1, 21):
        shown.go_to(tick)
        assert shown.pane.paint["labels"] == {"0": "x" * tick}
    assert (shown.pane.svg, layout.render.cache_info()) == (svg, layouts)


@pytest.mark.parametrize("text", ["0.5", "W" * 40, '<b>&"\\N', "a\nb", ""])
def test_a_label_stays_text_and_moves_nothing_in_a_still(text):
    trace = record(Counter(text), ticks=1)[1].trace
    diagram = Diagram(boxes_of(trace))
    svg = XML.fromstring(layout.render(diagram.dot(trace.states, trace.labels), "svg"))
    assert text.replace("\n", r"\n") in "".join(svg.itertext())
    assert tuple(map(float, svg.attrib["viewBox"].split()[2:])) == diagram.size


def test_the_still_of_a_view_shows_the_labels():
    def still(text):
        return stills.picture(debug(Counter(text), ticks=1).state.shown, 1).tobytes()

    assert still("1") == still("1") != still("7")


def test_an_exported_page_has_each_ticks_labels_and_one_diagram():
    player = Player(record(MOOD, DUCK, ticks=3))
    trees = [player.part("tree", tick) for tick in (1, 2, 3)]
    assert [list(it["paint"]["labels"].values()) for it in trees] == list(LABELS.values())[1:]
    assert len({it["svg"] for it in trees}) == 1


def test_a_label_that_is_not_text_is_refused():
    with pytest.raises(TreeError, match=r"run.label\(child, text\)"):
        record(Counter(1), ticks=1)


@pytest.mark.slow
def test_the_debugger_shows_the_scores_of_the_tick_shown(lab):
    view = lab.run(SETUP, "debug(MOOD, DUCK)")
    labels = view.root.locator(".edge .label")
    for tick in 1, 2, 3:
        view.step()
        expect(labels).to_have_text(LABELS[tick])
    for tick in 2, 1, 0:
        view.step(button="Back")
        expect(labels).to_have_text(LABELS[tick])


@pytest.mark.slow
def test_the_compact_layout_shows_them_too(lab):
    wide = "Utility(*[(lambda it, n=n: n, Stub(f'task {n}', 'R')) for n in range(24)])"
    view = lab.run(SETUP, f"debug({wide}, ticks=1)")
    expect(view.root.locator(".btlab-compact .edge .label")).to_have_text([*map(str, range(24))])


@pytest.mark.slow
def test_an_exported_page_shows_them_with_no_kernel(browser, tmp_path):
    export(record(MOOD, DUCK, ticks=3), tmp_path / "mood.html")
    with browser.new_page() as page:
        page.goto((tmp_path / "mood.html").as_uri())
        for tick in 3, 2:
            page.get_by_role("slider").fill(str(tick))
            expect(page.locator(".edge .label")).to_have_text(LABELS[tick])
