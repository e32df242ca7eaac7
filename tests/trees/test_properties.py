"""What holds for every tree."""

import copy
from collections import defaultdict
from contextlib import suppress

from hypothesis import example, given, settings
from hypothesis import strategies as st

import btlab
from btlab import RUNNING, Blackboard, Brain, Decorator, Node, Stub, Wait
from btlab.trees.trace import in_threes
from btlab.trees.walking import distinct
from tests.random_trees import Blown, forests, trees

TICKS = 15
subjects = trees() | forests()
seeds = st.integers(0, 3)
fuses = st.integers(0, 40)  # A fuse of 0 never blows.


def new_brain(tree, seed=0, **fields):
    return Brain(tree, Blackboard(log=[], **fields), seed=seed)


def history(brain):
    return [brain.tick(tick) for tick in range(TICKS)], brain.agent.log


@settings(max_examples=max(300, settings().max_examples))
@given(subjects, fuses)
def test_every_start_is_matched_by_one_finish_or_halt(tree, fuse):
    brain, blown = new_brain(tree, fuse=fuse), None
    for step in [brain.tick] * TICKS + [brain.halt]:
        try:
            step()
        except Blown as error:
            blown = error.args
    log = brain.agent.log
    if blown and blown[1] == "finish":
        del log[fuse - 1]  # A finish that raises is cut short, and the node is halted instead.
    hooks = defaultdict(list)
    for name, what in log:
        if what in ("start", "finish", "halt"):
            hooks[name].append(what == "start")
    for starts in hooks.values():
        # A Planner starts its new child before it halts the old, which may be the same node.
        assert starts.count(True) == starts.count(False)
        assert all(2 * sum(starts[:end]) >= end for end in range(len(starts)))


@given(subjects, fuses)
def test_a_running_node_was_just_ticked_by_a_running_parent(tree, fuse):
    brain, reports, seen = new_brain(tree, fuse=fuse), [], set()
    brain._watch(brain._recorders, reports.append)
    for _ in range(TICKS):
        with suppress(Blown):
            brain.tick()
        ticked = {run for run, old, new in in_threes(reports[-1].trace) if new is RUNNING}
        seen |= {run for run, old, new in in_threes(reports[-1].trace)}
        for run in seen:
            if run.status is RUNNING:
                assert run in ticked
                assert run.parent is None or run.parent.status is RUNNING
                assert reports[-1].status is RUNNING


@given(subjects)
def test_the_changes_that_a_listener_hears_join_up(tree):
    brain, statuses = new_brain(tree), {}

    def listener(tick, path, node, old, new):
        assert old is not new
        assert (old is RUNNING) == (statuses.get((path, node)) is RUNNING)
        statuses[path, node] = new

    brain.subscribe(listener)
    history(brain)
    brain.halt()
    assert statuses
    assert RUNNING not in statuses.values()


@given(subjects, seeds)
def test_two_agents_on_one_tree_never_affect_each_other(tree, seed):
    alone = history(new_brain(tree, seed))
    brain, other, answers = new_brain(tree, seed), new_brain(tree, seed + 1), []
    for tick in range(TICKS):
        other.tick(dt=0.3)
        answers.append(brain.tick(tick))
        other.halt() if tick % 4 == 3 else other.tick()
    assert (answers, brain.agent.log) == alone


@given(subjects, seeds)
@example(Wait((0, 4)), 1)
def test_one_seed_gives_one_trace_even_after_a_reset(tree, seed):
    brain = new_brain(tree, seed)
    first = copy.deepcopy(history(brain))
    assert history(new_brain(tree, seed)) == first
    brain.reset()
    vars(brain.agent).clear()
    brain.agent.log = []
    assert history(brain) == first


@given(subjects, seeds)
def test_recording_and_listening_change_nothing(tree, seed):
    watched = new_brain(tree, seed)
    watched.subscribe(lambda change: None)
    recording = btlab.record(watched)
    answers, log = history(new_brain(tree, seed))
    assert history(watched) == (answers, log)
    assert [recording[tick + 1].status for tick in range(TICKS)] == answers


def test_random_trees_hold_every_kind_of_node_and_no_name_twice():
    met = set()

    @settings(max_examples=200)
    @given(forests())
    def look(forest):
        nodes = [node for tree in forest.values() for node in distinct(tree)]
        assert len({node.name for node in nodes}) == len(nodes)
        met.update(type(node) for node in nodes)

    look()
    public = (getattr(btlab, name) for name in btlab.__all__)
    kinds = {kind for kind in public if isinstance(kind, type) and issubclass(kind, Node)}
    assert Stub in kinds
    assert {k for k in kinds - met if k.__module__.startswith("btlab.trees")} == {Node, Decorator}
