"""Sentences say which node they mean, where several have one name."""

from collections import Counter

import pytest
from hypothesis import given

from btlab import (
    SUCCESS,
    Condition,
    Invert,
    Selector,
    Sequence,
    Spawn,
    StateMachine,
    Stub,
    Transition,
    record,
)
from btlab.formats import load_xml
from btlab.tracing.analysis.causes import mention
from tests.random_trees import trees

GO = Stub("go")
RECOVERY = """
<root BTCPP_format="4"><BehaviorTree ID="Main">
  <RecoveryNode number_of_retries="1" name="FollowPath"><FollowPath/><Clear/></RecoveryNode>
</BehaviorTree></root>"""


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (Sequence(GO, name="go"), ["the Sequence", "the action"]),
        (Sequence(Condition(lambda _: True, name="go"), GO), ["the condition", "the action"]),
        (Selector(Invert(GO), Sequence(GO, name="b")), ["under `Invert`", "under `b`"]),
        (Sequence(GO, Stub("rest"), GO), ["before `rest`", "after `rest`"]),
        (Selector(GO, GO, GO), ["1st of 3", "2nd of 3", "3rd of 3"]),
        (Sequence(GO, Spawn(lambda _: GO, name="maker")), ["before `maker`", "under `maker`"]),
        (
            Selector(Sequence(Stub("a"), name="go"), Sequence(Stub("b"), name="go")),
            ["parent of `a`", "parent of `b`"],
        ),
    ],
)
def test_a_namesake_is_told_by_the_plainest_thing_that_fits_it_alone(tree, expected):
    trace = record(tree, ticks=1)[1].trace
    assert [mention(trace, path) for path in trace.named["go"]] == [f"`go` ({e})" for e in expected]


@given(trees())
def test_no_two_nodes_are_mentioned_alike_and_one_with_no_namesake_goes_by_its_title(tree):
    for frame in record(Sequence(tree, Selector(tree, tree)), ticks=2):
        titles = {path: node.title for path, node in frame.trace.walk()}
        mentions, counts = {p: mention(frame.trace, p) for p in titles}, Counter(titles.values())
        assert len(set(mentions.values())) == len(titles)
        for path, title in titles.items():
            assert (mentions[path] == f"`{title}`") == (counts[title] == 1)


def test_a_nodes_own_phrase_says_which_child_it_means():
    assert record(load_xml(RECOVERY), ticks=1).why("Clear") == (
        "`Clear` did not run: `FollowPath` (the RecoveryNode) recovers only when "
        "`FollowPath` (the action) fails."
    )


def test_the_steps_of_a_tick_tell_namesakes_apart():
    assert [step.text for step in record(Selector(Stub("go", "F"), GO), ticks=1)[1].steps] == [
        "`Selector` starts, and asks `go` (1st of 2).",
        "`go` (1st of 2) answers FAILURE.",
        "`go` (2nd of 2) answers SUCCESS.",
        "`Selector` stops at `go` (2nd of 2), and answers SUCCESS too.",
    ]


def test_of_two_sequences_above_a_node_the_sentence_says_which():
    tree = Sequence(Stub("a", "F"), Sequence(Stub("b"), Stub("c")))
    assert record(tree, ticks=1).why("c") == (
        "`c` did not run: `Sequence` (parent of `a`) stopped when `a` failed."
    )


def test_a_state_is_not_taken_for_the_node_that_has_its_name():
    states = {"rest": Stub("rest"), "go": GO}
    machine = StateMachine(states, Transition("rest", "go", on=SUCCESS), name="m")
    assert record(Sequence(GO, machine), ticks=1).why("m").endswith("so it moved to `go`.")
