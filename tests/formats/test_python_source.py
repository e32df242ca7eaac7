from enum import Enum
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

import btlab as bt
from btlab import SUCCESS, Blackboard, Brain, TreeError, record
from btlab.formats import to_python
from btlab.worlds import Duck, Flock, Maze, Patrol, Pond, Siege, Warehouse
from btlab.worlds.pond import SWIM


def rebuilt(tree, **scope):
    exec(to_python(tree), scope)
    return scope["tree"]


def test_the_duck_comes_out_as_a_person_would_write_it():
    assert to_python(SWIM).splitlines() == [
        "from btlab import Action, Condition, Selector, Sequence",
        "from btlab.worlds import Duck",
        "",
        "tree = Selector(",
        '    Sequence(Condition(Duck.sees_fox), Action(Duck.flee), name="escape"),',
        '    Sequence(Condition(Duck.is_hungry), Action(Duck.eat), name="feed"),',
        "    Action(Duck.paddle),",
        ")",
    ]


@pytest.mark.parametrize("world", [Pond, Siege, Patrol, Warehouse, Flock, Maze])
def test_each_worlds_own_tree_is_rebuilt(world):
    tree, *_ = next(s.brain for s in world().sprites if s.brain)._trees.values()
    assert record(world(rebuilt(tree)), ticks=10) == record(world(tree), ticks=10)


@pytest.mark.parametrize(
    "source",
    [
        "Wait(2)",
        "Wait((1, 2.5), until=Duck.sees_fox)",
        'Set("x", 1.0)',
        'Set("x", None)',
        'Set("x", {"a": [(1,), set(), float("inf")]})',
        "MoveTo(Vector(1.0, 2.0), speed=3)",
        'Guard(Stub("a"), when=Condition(Duck.sees_fox, name="danger"), memory=True)',
        'RepeatWhen(Stub("a"), when=Condition(Duck.sees_fox))',
        'Swap(Stub("a"), RUNNING, FAILURE)',
        'IfElse(Condition(Duck.sees_fox), Stub("a"), memory=True)',
        'Action(partial(Sprite.push, force=(1, 0), label="east"), name="Action")',
        'StateMachine({"a": Stub("a"), "b": SUCCESS}, Transition("a", "b", on=SUCCESS))',
    ],
)
def test_settings_are_written_as_they_were_given(source):
    tree = eval(source, {**vars(bt), "Duck": Duck, "partial": partial})
    assert to_python(tree).splitlines()[-1] == f"tree = {source}"


@given(st.text())
def test_any_text_stays_text(text):
    shared = bt.Invert(bt.Set(text, text), name=text)
    leaf = rebuilt(bt.Sequence(shared, shared)).children[1].children[0]
    assert (leaf.key, leaf.value) == (text, text)


def test_a_lambda_takes_along_what_it_captured():
    def below(limit):
        return bt.Condition(lambda agent, scale=2: agent.x * scale < limit**2)

    tree = rebuilt(bt.Sequence(below(-3), bt.Invert(below(1))))
    assert [Brain(tree, Blackboard(x=x)).tick() is SUCCESS for x in (0, 4, 5)] == [
        False,
        True,
        False,
    ]


def test_what_cannot_be_written_is_asked_for_by_name():
    def go(place):
        def walk(agent):
            return agent.place == place

        return walk

    seen, mode = [], Enum("Mode", "calm")
    tree = bt.Sequence(
        bt.Action(go("a")),
        bt.Action(go("b")),
        bt.Effect(lambda a: seen.append(a)),
        bt.Set("m", mode.calm),
    )
    assert "# Define these first: walk, walk_2, seen, Mode\n" in to_python(tree)


def test_a_class_that_hides_how_it_was_made_is_never_guessed_at():
    class Doubled(bt.Repeat):
        def __init__(self, child, times):
            super().__init__(child, 2 * times)

    assert to_python(Doubled(bt.Stub("a"), 2)) == "# Define these first: doubled\n\ntree = doubled"


def test_a_shared_subtree_is_written_once():
    tree = bt.Stub("a")
    for _ in range(15):
        tree = bt.Sequence(tree, tree)
    assert len(to_python(tree).splitlines()) < 70
    assert rebuilt(tree)._size == tree._size


def test_the_deepest_tree_can_be_read_back():
    tree = bt.Stub("a")
    for _ in range(199):
        tree = bt.Invert(tree)
    assert repr(rebuilt(tree)) == repr(tree)


def test_only_a_tree_is_accepted():
    with pytest.raises(TreeError, match="to_python was given the function flee"):
        to_python(Duck.flee)
