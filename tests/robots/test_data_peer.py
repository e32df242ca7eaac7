"""Random files with ports, subtrees and scripts leave the same data as in BehaviorTree.CPP."""

from functools import partial
from random import Random

import pytest

from btlab import Blackboard, Brain
from btlab.formats import load_xml
from btlab.robots.runs import root_board
from btlab.robots.survey import entries_of
from tests.robots.data_trees import START, DataFile
from tests.trees.test_peers import peer
from tests.trees.traces import Tracer, player

TICKS = 10
INSIDE = {"a": 0.0, "b": 0.0, "n": 0, "s": "", "_own": 0.0}
"""A subtree's keys, each with a value of its type."""


def their_ticks(drawn):
    """Return each tick's words, and the entries of every blackboard that a leaf has shown."""
    cpp = peer("behaviortreepy")
    status, factory, words = cpp.NodeStatus, cpp.BehaviorTreeFactory(), []
    root = cpp.Blackboard.create()
    boards, kinds = {"": root}, {float: "double", int: "int", str: "string"}

    def visit(name, opening, letters, node):
        boards[drawn.homes[name]] = node.config().blackboard
        words.append(f"{opening}{name}:{(letter := letters())}")
        return {"S": status.SUCCESS, "F": status.FAILURE, "R": status.RUNNING}[letter]

    for name, script in drawn.scripts.items():
        letters = player(script)
        start, resume = partial(visit, name, "+", letters), partial(visit, name, "", letters)
        halt = partial(lambda name, node: words.append(f"!{name}"), name)
        factory.register_simple_stateful_action(name, start, resume, halt)
    for key, value in START.items():
        getattr(root, f"set_{kinds[type(value)]}")(key, value)
    tree = factory.create_tree_from_text(drawn.text, root)
    ticks = []
    for _ in range(TICKS):
        words.append(f"={tree.tick_exactly_once().name[0]}")  # SKIPPED is an S, like SUCCESS.
        entries = {
            (home, key): getattr(board, f"get_{kinds[type(like)]}")(key)
            for home, board in boards.items()
            for key, like in (INSIDE if home else START).items()
        }
        ticks.append((" ".join(words), entries))
        words.clear()
    tree.halt_tree()  # Left to its destructor, an `_onHalted` would find its blackboard gone.
    return ticks


def our_ticks(drawn):
    tracer = Tracer()
    leaves = {name: tracer.leaf(name, script) for name, script in drawn.scripts.items()}
    brain = Brain(load_xml(drawn.text, leaves), Blackboard(**START))
    boards = {"": root_board(brain)} | {it.name: it for it, _ in entries_of(brain).values()}
    for _ in range(TICKS):
        yield tracer.run(brain, 1), boards


def compare(drawn):
    both = zip(our_ticks(drawn), their_ticks(drawn), strict=True)
    for tick, ((words, boards), (their_words, entries)) in enumerate(both, 1):
        assert words == their_words, (tick, drawn.text)
        ours = {(home, key): boards[home].get(key) for home, key in entries}
        assert ours == entries, (tick, drawn.text)


@pytest.mark.filterwarnings("error")
def test_traces_and_blackboards_agree_after_every_tick():
    for seed in range(300):
        compare(DataFile(Random(seed)))
