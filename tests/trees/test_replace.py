"""`walk` and `replace` on the built-in nodes."""

import inspect
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import btlab as bt
from btlab import (
    FAILURE,
    SUCCESS,
    Blackboard,
    Brain,
    Condition,
    Guard,
    IfElse,
    Invert,
    Node,
    Parallel,
    Repeat,
    Selector,
    Sequence,
    Skip,
    StateMachine,
    Stub,
    Transition,
    TreeError,
    modify,
    record,
)
from btlab.trees import MAX_DEPTH
from tests.random_trees import GROWING, KINDS, Grower, trees

A, B, C, X = Stub("a", "RS"), Stub("b", "F"), Stub("c", "R"), Stub("x", "RF")


def yes(agent):
    return True


def machine(first, second, *transitions):
    states = {"one": first, "end": SUCCESS, "two": second}
    return StateMachine(
        {k: v for k, v in states.items() if v is not None}, *transitions, stored_in="mode"
    )


def test_walk_gives_each_place_with_parents_first():
    inner = Sequence(A, B)
    tree = Selector(inner, A)
    assert list(tree.walk()) == [((), tree), ((0,), inner), ((0, 0), A), ((0, 1), B), ((1,), A)]


@given(trees())
def test_walk_gives_the_paths_that_a_recording_uses(tree):
    plan = record(tree, ticks=0)[0].trace.plan
    assert list(tree.walk()) == [(path, outline.node) for path, outline in plan.walk()]


def test_the_old_tree_stays_and_the_rest_is_shared():
    tree = Selector(Sequence(A, B, memory=True, name="both"), Invert(C))
    before = list(tree.walk())
    new = tree.replace((0, 1), X)
    assert list(tree.walk()) == before
    assert repr(new) == repr(Selector(Sequence(A, X, memory=True, name="both"), Invert(C)))
    assert new.children[1] is tree.children[1]
    assert new.children[0].children == (A, X)
    assert tree.replace((), X) is X
    assert tree.replace([0, 1], B) is tree


def test_a_recorded_tree_gives_one_that_is_recorded_as_itself():
    tree = Sequence(A, B)
    record(tree, ticks=2)
    assert "`x`" in record(tree.replace((0,), X), ticks=2).why("Sequence", tick=2)
    with pytest.raises(TreeError, match="every agent shares"):
        A.script = "S"


def test_nodes_that_no_brain_has_can_still_be_changed():
    tree = Sequence(Stub("a"), Stub("b"))
    tree.replace((0,), X).name = "new"
    tree.children[1].name = "changed"
    assert repr(tree) == repr(Sequence(Stub("a"), Stub("changed")))


def test_what_was_set_after_a_node_was_made_is_kept():
    tree = Repeat(A, 2)
    tree.times, tree.name, tree.note = 5, "often", ["mine"]
    new = tree.replace((0,), B).replace((0,), X)
    assert (new.times, new.name, new.note, new.children) == (5, "often", ["mine"], (X,))


TEST, MOVE = Condition(yes), Transition("one", "end", on=SUCCESS)
SHARED = Sequence(A, B)


@pytest.mark.parametrize(
    ("tree", "path", "other", "expected"),
    [
        (Sequence(A, A, A), (1,), X, Sequence(A, X, A)),
        (Sequence(A, B, A), (2,), None, Sequence(A, B)),
        (Sequence(A), (0,), None, Sequence()),
        (Sequence(A, B), (0,), B, Sequence(B, B)),
        (Sequence(A, B), (0,), Invert(A), Sequence(Invert(A), B)),
        (Sequence(A, Invert(A)), (1, 0), X, Sequence(A, Invert(X))),
        (Selector(SHARED, SHARED), (1, 0), None, Selector(SHARED, Sequence(B))),
        (Parallel(A, B, C, need=2), (0,), None, Parallel(B, C, need=2)),
        (Parallel(A, B, percent=50), (0,), None, Parallel(B, percent=50)),
        (IfElse(yes, A, B, memory=True), (0,), X, IfElse(X, A, B, memory=True)),
        (IfElse(yes, A, B), (2,), None, IfElse(yes, A)),
        (IfElse(A, A, A), (1,), X, IfElse(A, X, A)),
        (Guard(TEST, when=TEST), (0,), X, Guard(X, when=TEST)),
        (Guard(A, when=lambda agent, a=A: a, name="g"), (0,), X, None),
        (modify(A, yes, 3, result="invert"), (0, 0, 0), X, modify(X, yes, 3, result="invert")),
        (machine(A, A, MOVE), (1,), X, machine(A, X, MOVE)),
        (machine(A, B, MOVE), (1,), None, machine(A, None, MOVE)),
    ],
)
def test_it_gives_the_tree_that_one_would_write(tree, path, other, expected):
    expected = expected or Guard(X, when=tree.when.fn, name="g")
    new = tree.replace(path, other)
    assert repr(new) == repr(expected)
    assert history(new) == history(expected)
    assert getattr(new, "states", None) == getattr(expected, "states", None)


def test_a_score_stays_with_its_child_after_the_tree_has_run():
    def low(agent):
        return 0

    tree = bt.Utility((low, A), (yes, A), (low, B))
    record(tree, ticks=2)
    history(tree)
    assert repr(tree.replace((1,), X)) == repr(bt.Utility((low, A), (yes, X), (low, B)))
    assert history(tree.replace((1,), None)) == history(bt.Utility((low, A), (low, B)))


def test_a_dict_of_states_may_be_used_again_for_another_machine():
    states = {"one": A, "two": B}
    first = StateMachine(states)
    states |= {"one": C, "three": C}
    assert first.replace((1,), X).states == {"one": A, "two": X}


@pytest.mark.parametrize(
    ("tree", "path", "other", "message"),
    [
        (A, (), None, "it is the top, so no tree would be left"),
        (Invert(A), (0,), None, "remove 'a' at .0,.: 'Invert' needs a child.* remove 'Invert'"),
        (Repeat(A, 3), (0,), None, "'Repeat' needs a child"),
        (Parallel(A, B, need=2), (0,), None, "need=2.*Build a new 'Parallel'"),
        (IfElse(A, B), (1,), None, "'IfElse' needs a child"),
        (IfElse(A, B, C), (1,), None, "'IfElse' needs a child"),
        (IfElse(yes, B, C), (0,), None, "'IfElse' needs a child"),
        (machine(A, B, MOVE), (0,), None, "has no state 'one'"),
        (Invert(A), (0,), Skip(X, yes), "cannot be skipped by 'Invert'"),
        (Invert(A), (0,), yes, r"replace was given the function yes.*Action\(yes\)"),
        (Invert(A), (0,), FAILURE, r"Write Always\(FAILURE\)"),
        (Sequence(A, B), (2,), X, "no node at .2,.: 'Sequence' has children 0 to 1"),
        (Sequence(A, B), (-1,), X, "no node at"),
        (Sequence(A, B), (0, 0), X, "'a' has no children"),
        *[(Sequence(A, B), path, X, "takes a path") for path in (1, "0", A, (True,), (0.0,), None)],
    ],
)
def test_what_cannot_be_right_is_refused(tree, path, other, message):
    with pytest.raises(TreeError, match=message):
        tree.replace(path, other)


def test_the_deepest_tree_can_be_changed_but_not_made_deeper():
    tree = A
    for _ in range(MAX_DEPTH - 1):
        tree = Invert(tree)
    *_, (path, _) = tree.walk()
    assert list(tree.replace(path, X).walk())[-1] == (path, X)
    assert repr(pickle.loads(pickle.dumps(tree)).replace(path, X)).endswith("[x RF]")
    with pytest.raises(TreeError, match="201 levels deep"):
        tree.replace(path, Invert(X))


@pytest.mark.parametrize("kind", [Node, Sequence, bt.Root, bt.Decorator, Repeat])
def test_help_shows_the_parameters_of_init(kind):
    of_init = list(inspect.signature(kind.__init__).parameters)
    assert list(inspect.signature(kind).parameters) == of_init[1:]


def history(tree):
    """Return every change of status, and every call of a function, in twelve ticks."""
    agent = Blackboard(log=[])
    brain = Brain(tree, agent)
    brain.subscribe(lambda tick, path, node, old, new: agent.log.append((path, node.name, new)))
    return [brain.tick() for _ in range(12)], agent.log


class Regrower(Grower):
    """Makes the same draws again, and calls each constructor with one node changed or left out."""

    def __init__(self, draw, kinds, target=None, other=None):
        super().__init__(draw, kinds)
        self.target, self.other = target, other

    def node(self, *args, **options):
        node = super().node(*args, **options)
        return self.other if node.name == self.target else node

    def nodes(self, *args):
        return [node for node in super().nodes(*args) if node is not None]


@given(st.data(), trees(depth=1), st.booleans())
def test_a_replaced_tree_runs_as_one_built_by_hand(data, other, has_run):
    drawn, kinds = [], [kind for kind in KINDS if kind not in GROWING]

    def draw(strategy):
        drawn.append(data.draw(strategy))
        return drawn[-1]

    def by_hand(target, other):
        again = iter(drawn)
        return Regrower(lambda _: next(again), kinds, target, other).node(3, may_stop=False)

    tree = Regrower(draw, kinds).node(3, may_stop=False)
    if isinstance(other, Skip):
        other = Sequence(other)
    before = history(tree if has_run else by_hand(None, None))
    places = dict(tree.walk())
    for path in data.draw(st.lists(st.sampled_from(list(places)), min_size=1, max_size=3)):
        parent = places[path[:-1]]
        is_list = type(parent).__name__ in ("Sequence", "Selector", "Root", "Race")
        for change in [other, None] if path and is_list else [other]:
            new, expected = tree.replace(path, change), by_hand(places[path].name, change)
            assert repr(new) == repr(expected)
            assert history(new) == history(expected)
    assert history(tree) == before
