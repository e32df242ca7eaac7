"""What the kernel tells the browser about a tree, and what it does with the answers."""

import json
from xml.etree import ElementTree as XML

from btlab import Blackboard, LazySequence, Selector, Sequence, Stub, record
from btlab.formats import load_xml
from btlab.tracing.model import Trace, path_text
from btlab.views.tree.pane import tree_pane
from btlab.views.widgets.base import WidgetGroup
from tests.views.tree.samples import rooms_xml


class Shown:
    """A pane on a recording, with the browser's side of it."""

    def __init__(self, tree, ticks, **options):
        self.recording, self.painted = record(tree, ticks=ticks), {}
        self.group = WidgetGroup(lambda action: action())
        self.pane = tree_pane(self.group, lambda: self.trace, lambda: self.painted, **options)
        self.go_to(0)

    def go_to(self, tick):
        self.trace = self.recording[tick].trace
        self.group.refresh()

    def send(self, kind, **message):
        self.pane._handle_custom_msg({"type": kind, **message}, [])

    def having(self, attribute):
        nodes = XML.fromstring(self.pane.svg).iterfind(f".//*[@data-{attribute}]")
        return {node.get("data-path"): node.get("data-name") for node in nodes}

    def whole(self, key):
        items = self.pane.base.get(key, {}) | self.pane.paint[key]
        return {path: item for path, item in items.items() if item is not None}


def test_a_node_and_its_switch_are_different_things_to_click():
    clicked, switched = [], []
    shown = Shown(Sequence(Stub("a")), 0, on_click=clicked.append, on_switch=switched.append)
    shown.send("click", path="")
    shown.send("switch", path="0")
    assert (clicked, switched) == ([()], [(0,)])


def test_the_tree_holds_still_when_a_switch_goes():
    shown = Shown(Sequence(Stub("a"), Stub("b")), 1)
    shown.painted = {"switches": {(1,): "failure"}}
    shown.go_to(1)
    svg = shown.pane.svg
    shown.painted = {}
    shown.go_to(0)
    assert shown.pane.svg == svg
    assert shown.having("roomy") == {"1": "b"}


def test_a_fold_stays_with_its_node_and_not_with_its_path():
    def jobs(agent):
        return [Sequence(Stub("work", "RS"), name=name) for name in agent.order]

    tree, places = LazySequence(jobs), set()
    shown = Shown(tree, 0)
    for order in ("wash", "dry"), ("dry", "wash"):
        shown.recording = record(tree, Blackboard(order=order), ticks=8)
        for tick in range(1, 9):
            shown.go_to(tick)
            if not places:
                shown.send("fold", path="0")
            washes = {path: name for path, name in shown.having("path").items() if name == "wash"}
            assert shown.having("hidden") == washes
            places.update(shown.having("path").items())
    assert {("0", "wash"), ("2", "wash"), ("0", "dry")} <= places


def test_a_fold_stays_in_its_own_tree_and_is_there_on_return():
    trees = {name: Sequence(Sequence(Stub("x"), name=name)) for name in ("day", "night")}
    shown = Shown(trees, 0)
    day, night = (Trace(shown.trace.plans, name) for name in trees)
    shown.send("fold", path="0")
    for shown.trace, folded in (night, {}), (day, {"0": "day"}):
        shown.group.refresh()
        assert shown.having("hidden") == folded


def test_following_opens_the_running_subtree_unless_it_was_folded_by_hand():
    shown = Shown(load_xml(rooms_xml()), 3)
    rooms = set(map(str, range(8)))
    for tick, opened in (0, set()), (1, {"0"}), (2, {"1"}):
        shown.go_to(tick)
        assert set(shown.having("hidden")) == rooms - opened
    shown.send("follow", on=False)
    assert set(shown.having("hidden")) == rooms
    shown.send("follow", on=True)
    shown.send("fold", path="1")
    assert set(shown.having("hidden")) == rooms


def test_search_finds_and_draws_a_node_past_the_limit_of_the_picture():
    crowd = [Sequence(*[Stub("x")] * 40)] * 39
    shown = Shown(Selector(*crowd, Sequence(*[Stub("x")] * 39, Stub("Needle"))), 1)
    shown.send("find", text="needle")
    assert shown.pane.found == {"text": "needle", "paths": ["39.39"], "count": 1}
    assert "39.39" not in shown.having("path")
    shown.send("reveal", path="39.39")
    assert shown.having("path")["39.39"] == "Needle"


def test_a_message_about_a_node_that_has_gone_changes_nothing():
    shown = Shown(Sequence(Stub("a")), 0)
    svg = shown.pane.svg
    shown.send("fold", path="7.1")
    shown.send("reveal", path="7.1")
    assert shown.pane.svg == svg


def test_a_tick_sends_only_what_differs_and_the_browser_can_make_the_whole():
    steps = [
        Stub(f"step {n}", "SSF" if n == 190 else "SSSSSSF" if n == 3 else "S") for n in range(200)
    ]
    shown = Shown(Sequence(*steps), 15)
    sizes = []
    for tick in [*range(1, 16), 0, 3]:
        shown.go_to(tick)
        states = {path_text(path): state for path, state in shown.trace.states.items()}
        assert shown.whole("states") == states
        sizes.append(len(json.dumps(shown.pane.paint)))
    assert max(sizes) < 400
