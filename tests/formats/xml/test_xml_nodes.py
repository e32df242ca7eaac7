"""What the tags do that BehaviorTree.CPP cannot be asked about, and how `why` explains them."""

from random import Random

import pytest

from btlab import FAILURE, Recording, Stub, debug, draw, record
from btlab.formats import load_xml
from btlab.tracing.model.outline import outline
from btlab.views.debugger.answers import switch
from btlab.views.tree.folds import folded_at_first
from tests.formats.xml.xml_trees import NAV2, file, quietly, random_file, trace

PIPELINE = "<PipelineSequence><A/><B/></PipelineSequence>"
RECOVERY = '<RecoveryNode number_of_retries="2"><A/><B/></RecoveryNode>'
RATE = '<RateController hz="0.5"><A/></RateController>'
ROBIN = "<RoundRobin><A/><B/></RoundRobin>"
WRAPS = '<RoundRobin wrap_around="true"><A/><B/></RoundRobin>'
STAR = "<SequenceStar><A/><B/></SequenceStar>"

TRACES = [
    (PIPELINE, "SRR RRS", "+A:S +B:R =R | +A:R B:R =R | A:R B:S !A =S | +A:R =R"),
    (PIPELINE, "SF R", "+A:S +B:R =R | +A:F !B =F"),
    (RECOVERY, "F S", "+A:F +B:S +A:F +B:S +A:F =F | +A:F +B:S +A:F +B:S +A:F =F"),
    (RECOVERY, "FS RS", "+A:F +B:R =R | B:S +A:S =S"),
    (RECOVERY, "F F", "+A:F +B:F =F"),
    (
        f"<PipelineSequence>{RATE}<B/></PipelineSequence>",
        "SRS R",
        "+A:S +B:R =R | B:R =R | +A:R B:R =R | A:S B:R =R | B:R =R",
    ),
    (f"<PipelineSequence>{RATE}<B/></PipelineSequence>", "S S", "+A:S +B:S =S | +A:S +B:S =S"),
    (f"<ReactiveSequence>{RATE}<B/></ReactiveSequence>", "S R", "+A:S +B:R =R | +A:S B:R =R"),
    (WRAPS, "S S", "+A:S =S | +B:S =S | +A:S =S"),
    (WRAPS, "SF F", "+A:S =S | +B:F +A:F =F | +A:F +B:F =F"),
    (ROBIN, "S S", "+A:S =S | +B:S =F | +A:S =S"),
    (f'<Timeout msec="1000">{WRAPS}</Timeout>', "F R", "+A:F +B:R =R | !B =F | +A:F +B:R =R"),
    (STAR, "S FS", "+A:S +B:F =F | +B:S =S | +A:S +B:S =S"),
    (f'<Timeout msec="1000">{STAR}</Timeout>', "S R", "+A:S +B:R =R | !B =F | +A:S +B:R =R"),
    ('<Timeout msec="0"><A/></Timeout>', "R S", "+A:R =R | A:R =R"),
    ('<Delay delay_msec="1500"><A/></Delay>', "RS S", "=R | =R | +A:R =R | A:S =S | =R"),
    ('<Sequence><Sleep msec="1000"/><A/><AlwaysFailure/></Sequence>', "S S", "=R | +A:S =F"),
    ('<Parallel threshold="1"><A/><B/></Parallel>', "F S", "+A:F +B:S =S"),
    ('<Parallel success_threshold="1" failure_threshold="1"><A/><B/></Parallel>', "F S", "+A:F =F"),
    (
        '<Decorator ID="RetryUntilSuccesful" num_attempts="2"><A/></Decorator>',
        "F S",
        "+A:F =R | +A:F =F",
    ),
    ('<Control ID="Fallback"><Action ID="A"/><B/></Control>', "F S", "+A:F +B:S =S"),
    ("<Mystery><A/><Riddle><B/></Riddle></Mystery>", "S RF", "+A:S +B:R =R | B:F =F"),
    ('<A _failureIf="a" _successIf="b" _skipIf="c" _while="d"/>', "RF S", "+A:R =R | A:F =F"),
]


@pytest.mark.parametrize(("body", "scripts", "expected"), TRACES)
def test_each_tag_keeps_its_rules(body, scripts, expected):
    leaves = dict(zip("AB", scripts.split(), strict=True))
    assert trace(file(body), leaves, expected.count("|") + 1) == expected


def test_round_robin_wraps_in_format_3():
    assert trace(file(ROBIN, root=""), {"A": "S", "B": "S"}, 2) == "+A:S =S | +B:S =S"


WHILE = '<Sequence><A _while="go"/><B/></Sequence>'
EAGER = '<Parallel success_count="1"><A/><B/></Parallel>'
WHY = [
    (RECOVERY, "F S", (), 1, "`RecoveryNode number_of_retries = 2` failed because `A` failed."),
    (RECOVERY, "S S", "B", 1, "`B` did not run: its RecoveryNode recovers only when `A` fails."),
    (
        RECOVERY,
        "F R",
        "A",
        2,
        "`A` did not run: its RecoveryNode was recovering from an earlier failure.",
    ),
    (PIPELINE, "SF R", "B", 2, "`B` was halted: its PipelineSequence stopped when `A` failed."),
    (
        f"<PipelineSequence>{RATE}<B/></PipelineSequence>",
        "S R",
        "A",
        2,
        "`A` did not run: its RateController is resting for 2 s after the last success.",
    ),
    (
        WRAPS,
        "S S",
        "A",
        2,
        "`A` did not run: its RoundRobin takes its children in turn, and it was the turn of `B`.",
    ),
    (
        ROBIN,
        "S S",
        (),
        2,
        "`RoundRobin` failed because `B` succeeded, and it ends in failure after its last child.",
    ),
    (EAGER, "RS R", "B", 2, "`B` was halted: `Parallel` was decided by `A`, which comes first."),
    (
        "<ParallelAll><A/><B/></ParallelAll>",
        "F RS",
        (),
        2,
        "`ParallelAll` failed: it saw 1 of its 2 children fail.",
    ),
    (
        "<WhileDoElse><A/><B/><C/></WhileDoElse>",
        "SF R",
        "B",
        2,
        "`B` was halted: `WhileDoElse` chose `C` when `A` failed.",
    ),
    (
        "<SequenceWithMemory><A/><B/></SequenceWithMemory>",
        "S S",
        "B",
        1,
        "`B` did not run: its SequenceWithMemory goes on with the next tick.",
    ),
    (STAR, "S F", "A", 2, "`A` did not run: its SequenceStar has memory and resumed at `B`."),
    (
        "<Sequence><RunOnce><A/></RunOnce><B/></Sequence>",
        "S S",
        "A",
        2,
        "`A` was skipped: its RunOnce has already had its one run.",
    ),
    (WHILE, "S S", "A", 2, "`A` was skipped: `_while` found that `go` did not hold."),
    (WHILE, "R S", "A", 2, "`A` was halted: `_while` found that `go` did not hold."),
    (WHILE, "R S", "go", 2, "`go` ran and failed."),
]


@pytest.mark.parametrize(("body", "scripts", "node", "tick", "sentence"), WHY)
def test_why_gives_each_tags_own_reason(body, scripts, node, tick, sentence):
    stubs = zip(["A", "B", "go"], [*scripts.split(), "SF"], strict=True)
    tree = quietly(load_xml, file(body), {name: Stub(name, script) for name, script in stubs})
    assert record(tree, ticks=2).why(node, tick) == sentence


def test_every_node_of_a_random_file_is_explained_alike_after_saving(tmp_path):
    for seed in range(25):
        text, scripts = random_file(random := Random(seed), also=NAV2)
        scripts |= {key: "".join(random.choices("SSF", k=9)) for key in ("odd", "early", "third")}
        tree = quietly(load_xml, text, {name: Stub(name, s) for name, s in scripts.items()})
        rec = record(tree, ticks=5)
        rec.save(tmp_path / "run.json")
        again = Recording.load(tmp_path / "run.json")
        for path, _ in outline(tree).walk():
            for tick in range(1, 6):
                assert rec.why(path, tick) == again.why(path, tick)
                assert "did not tick" not in rec.why(path, tick)


def test_a_click_turns_a_switch_off_and_on():
    view = debug(quietly(load_xml, file('<A _failureIf="stuck"/>')))
    states = []
    for _ in range(3):
        view.step()
        states.append(view.recording[view.at].state_of("A"))
        switch(view.state, (0,))
    assert states == ["success", "idle", "success"]


def test_a_click_sets_a_leafs_answer():
    view = debug(load_xml(file('<Spin angle="90"/>')))
    switch(view.state, ())
    view.step()
    assert view.recording[1].status is FAILURE


def test_a_diagram_says_when_it_leaves_ports_out():
    for size in (8, 9):
        ports = " ".join(f'p{number}="1"' for number in range(size))
        assert (">…<" in draw(load_xml(file(f"<A {ports}/>"))).svg) == (size == 9)


def test_ports_are_drawn_and_inspected():
    tree = load_xml(file('<Spin name="look round" angle="&lt;90"/>'))
    assert all(f">{text}<" in draw(tree).svg for text in ["look round", "Spin", "angle = &lt;90"])
    assert outline(tree).settings["port angle"] == "<90"


@pytest.mark.parametrize(("size", "folded"), [(3, set()), (60, {(1,)})])
def test_a_large_tree_opens_with_its_lesser_subtrees_folded(size, folded):
    trees = f'<BehaviorTree ID="big"><Sequence>{"<A/>" * size}</Sequence></BehaviorTree>'
    trees += '<BehaviorTree ID="small"><A/></BehaviorTree>'
    tree = load_xml(file('<Sequence><SubTree ID="big"/><SubTree ID="small"/></Sequence>', trees))
    assert folded_at_first(outline(tree)) == folded
