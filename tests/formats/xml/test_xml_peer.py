"""Random files run as they do in BehaviorTree.CPP, which also loads what btlab writes."""

from functools import partial
from itertools import count
from random import Random

import pytest

import btlab as bt
from btlab.formats import load_xml, to_xml
from tests.formats.xml.xml_trees import TESTS, facts, file, quietly, random_file, trace
from tests.trees.test_peers import peer, their_trace
from tests.trees.traces import player


def cpp_trace(text, scripts):
    cpp = peer("behaviortreepy")
    status, factory, words, ticks = cpp.NodeStatus, cpp.BehaviorTreeFactory(), [], count(1)

    def visit(label, letters, node):
        words.append(f"{label}:{(letter := letters())}")
        return {"S": status.SUCCESS, "F": status.FAILURE, "R": status.RUNNING}[letter]

    for name, script in scripts.items():
        letters = player(script)
        start, resume = partial(visit, f"+{name}", letters), partial(visit, name, letters)
        halt = partial(lambda name, node: words.append(f"!{name}"), name)
        factory.register_simple_stateful_action(name, start, resume, halt)
    tree = factory.create_tree_from_text(text)

    def tick():
        now = facts(next(ticks))
        tree.root_blackboard().set_string("phase", str(now.pop("phase")))
        for key, value in now.items():
            tree.root_blackboard().set_bool(key, value)
        return tree.tick_exactly_once()

    return their_trace(tick, words)


def test_random_files_run_as_in_behaviortree_cpp():
    for seed in range(300):
        text, scripts = random_file(Random(seed))
        assert trace(text, scripts, **TESTS) == cpp_trace(text, scripts), text


def test_a_bare_test_is_asked_again_where_behaviortree_cpp_keeps_its_first_answer():
    text, scripts = file("<IfThenElse><A/><B/></IfThenElse>"), {"A": "F", "B": "S"}
    assert trace(text, scripts, 2) == "+A:F =F | +A:F =F"
    assert cpp_trace(text, scripts).startswith("+A:F =F | =F |")


def test_behaviortree_cpp_runs_a_rewritten_file_as_it_ran_the_original():
    for seed in range(50):
        text, scripts = random_file(Random(seed))
        assert cpp_trace(to_xml(quietly(load_xml, text)), scripts) == cpp_trace(text, scripts)


def test_behaviortree_cpp_loads_every_tag_that_btlab_writes():
    a, b = bt.Stub("open door", "RS"), bt.Condition(bool, name="b")
    tree = bt.Selector(
        *(bt.Repeat(a, 2), bt.Retry(a), bt.Parallel(a, b, need=1), bt.IfElse(b, a), bt.Once(a)),
        *(bt.Guard(a, b), bt.Timeout(a, 9), bt.Wait(0), bt.Set("x", 1), bt.Always(bt.RUNNING)),
        *(bt.Sequence(), bt.Swap(a, bt.SUCCESS, bt.FAILURE)),
        name='<"R&D">',
    )
    written = quietly(to_xml, tree)
    assert cpp_trace(written, {"open_door": "S", "b": "S"}).startswith("+open_door:S =R")


def test_behaviortree_cpp_loads_an_upgraded_format_3_file():
    body = """<SequenceStar><SubTreePlus ID="T" __autoremap="1"/><SubTree ID="T" a="b"/>
        <Parallel success_threshold="1" failure_threshold="1"><A/></Parallel></SequenceStar>"""
    old = file(body, '<BehaviorTree ID="T"><A/></BehaviorTree>', 'main_tree_to_execute="Main"')
    new = quietly(to_xml, quietly(load_xml, old))
    assert cpp_trace(new, {"A": "S"}).startswith("+A:S =R | +A:S =R | +A:S =S")
    with pytest.raises(RuntimeError):
        cpp_trace(old, {"A": "S"})
