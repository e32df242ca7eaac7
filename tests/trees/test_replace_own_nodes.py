"""`replace` on nodes that users write, in the many ways that they write them."""

import pickle
import threading
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy
import pytest

from btlab import (
    SUCCESS,
    Condition,
    Decorator,
    Invert,
    Node,
    Parallel,
    Repeat,
    Sequence,
    StateMachine,
    Stub,
    TreeError,
    record,
)

A, B, C, X = Stub("a"), Stub("b"), Stub("c"), Stub("x")


class Mine(Node):
    def tick(self, run):
        return SUCCESS


class Patience(Decorator):
    def __init__(self, ticks, inner):
        super().__init__(inner, name=f"wait for {inner.name}")
        self.limit, self.inner = ticks * 2, inner
        self.get_inner, self.get_self = lambda: inner, lambda: self


class Slotted(Mine):
    __slots__ = ("first", "limit", "unset")

    def __init__(self, *children, limit):
        super().__init__(*children)
        self.first, self.limit = children[0], limit


@dataclass(slots=True)
class Record(Mine):
    task: Node
    rescue: Node | None = None
    tries: int = 1
    tags: dict = field(default_factory=dict)

    def __post_init__(self):
        Node.__init__(self, *filter(None, [self.task, self.rescue]))


class Counted(Mine):
    def __init__(self, children):
        children = list(children)
        super().__init__(*children, name=" + ".join(child.name for child in children))
        self.count, self.weights = len(children), [1 / len(children)] * len(children)


class Weighted(Mine):
    def __init__(self, *children, weights):
        super().__init__(*children)
        self.weights = weights


class Strict(Weighted):
    def __init__(self, *children, weights):
        super().__init__(*children, weights=dict(zip(children, weights, strict=True)))


class Option(NamedTuple):
    weight: float
    node: Node


@dataclass(frozen=True)
class Choice:
    weight: float
    node: Node


class Plain:
    def __init__(self, weight, node):
        self.weight, self.node = weight, node


class Sorted(Mine):
    def __init__(self, *children):
        super().__init__(*sorted(children, key=lambda child: child.name))
        self.names = [child.name for child in self.children]


class Paired(Mine):
    def __init__(self, *options):
        pairs = [(o.weight, o.node) if hasattr(o, "node") else o for o in options]
        super().__init__(*(node for _, node in pairs))
        self.weights = [weight for weight, _ in pairs]
        self.names = "".join(node.name for _, node in pairs)


class Favourite(Mine):
    def __init__(self, *children, favourite):
        super().__init__(*children)
        self.favourite = favourite


class Flee(Sequence):
    def __init__(self):
        self.action = Stub("flee")
        super().__init__(Stub("sees fox"), self.action, memory=True, name="flee")
        self.last = self.children[-1].name


class Not(Invert):
    def __init__(self, fn):
        test = Condition(fn)
        super().__init__(test, name=f"not {test.name}")


class Twice(Decorator):
    def __init__(self, task):
        super().__init__(Repeat(task, 2), name=f"{task.name} twice")
        self.task = task


class Sentry(StateMachine):
    def __init__(self):
        super().__init__({"patrol": Stub("walk"), "chase": Stub("run")})


class Both(Parallel):
    def __init__(self):
        super().__init__(Stub("left"), Stub("right"), need=2)


class Closed(Mine):
    def __init__(self):
        child = Stub("own")
        super().__init__(child)
        self.get = lambda: child


class Echo(Mine):
    def __init__(self, child):
        super().__init__(child, child)
        self.child = child


def hungry(agent):
    return True


def test_what_init_makes_of_the_child_is_made_again():
    new = Patience(3, A).replace((0,), X)
    assert (new.name, new.limit, new.inner, new.children) == ("wait for x", 6, X, (X,))
    assert new.get_inner() is X
    assert new.get_self() is new


def test_a_child_may_be_wrapped_in_its_own_place():
    wrapped = Invert(A)
    assert Patience(3, A).replace((0,), wrapped).inner is wrapped
    assert Favourite(A, B, favourite=A).replace((0,), wrapped).favourite is wrapped


def test_a_name_that_was_given_later_is_kept():
    old = Patience(3, A)
    old.name = "fishing"
    assert old.replace((0,), X).name == "fishing"


def test_slots_are_kept():
    old = Slotted(A, B, limit=3)
    old.limit = 4
    new = old.replace((0,), None)
    assert (new.first, new.limit, new.children, old.first) == (B, 4, (B,), A)


def test_the_fields_of_a_dataclass_are_kept():
    old = Record(A, A, 3, {"colour": "red"})
    assert old.replace((1,), X) == Record(A, X, 3, {"colour": "red"})
    assert old.replace((1,), None) == Record(A, None, 3, {"colour": "red"})


@pytest.mark.parametrize("holder", [list, tuple, iter, lambda nodes: (node for node in nodes)])
def test_counts_and_lists_that_init_works_out_follow_the_children(holder):
    new = pickle.loads(pickle.dumps(Counted(holder([A, B, C])))).replace((1,), None)
    assert (new.name, new.count, new.weights) == ("a + c", 2, [0.5, 0.5])


def test_a_list_beside_the_children_stays_when_one_is_exchanged():
    assert Weighted(A, B, weights=[1, 2]).replace((0,), X).weights == [1, 2]
    assert Strict(A, B, weights=[1, 2]).replace((0,), X).weights == {X: 1, B: 2}


def test_a_list_that_the_class_matches_to_the_children_loses_the_same_entry():
    assert Strict(A, B, C, weights=(1, 2, 3)).replace((1,), None).weights == {A: 1, C: 3}


@pytest.mark.parametrize(
    "pair", [lambda *both: both, lambda *both: list(both), Option, Choice, Plain]
)
def test_a_value_that_is_paired_with_a_child_stays_or_goes_with_it(pair):
    old = Paired(pair(1, A), pair(2, B), pair(3, A))
    new, fewer = old.replace((2,), X), old.replace((2,), None)
    assert (new.weights, new.names, new.children) == ([1, 2, 3], "abx", (A, B, X))
    assert (fewer.weights, fewer.children) == ([1, 2], (A, B))
    assert old.replace((0,), None).weights == [2, 3]


def test_children_that_init_makes_itself_can_be_changed():
    old = Flee()
    new = old.replace((1,), X)
    assert (new.name, new.memory, new.action, new.last) == ("flee", True, X, "x")
    assert new.children == (old.children[0], X)
    assert (new.replace((1,), B).last, new.replace((0,), B).last) == ("b", "x")
    assert new.replace((0,), None).children == (X,)
    sentry = Sentry()
    assert sentry.replace((1,), X).states == {"patrol": sentry.children[0], "chase": X}


def test_a_name_follows_a_child_that_init_made():
    assert Not(hungry).replace((0,), A).name == "not a"
    assert Not(hungry).replace((0,), A).replace((0,), B).name == "not b"
    new = Twice(A).replace((0, 0), X)
    assert (new.name, new.task, new.children[0].children) == ("x twice", X, (X,))


def test_a_cached_property_is_worked_out_again():
    class Listed(Sequence):
        @cached_property
        def names(self):
            return [child.name for child in self.children]

    old = Listed(A, B)
    assert (old.names, old.replace((0,), X).names) == (["a", "b"], ["x", "b"])


def test_a_setting_that_differs_each_time_is_kept():
    numbers = count()

    class Numbered(Decorator):
        def __init__(self, child):
            super().__init__(child)
            self.number = next(numbers)

    assert Numbered(A).replace((0,), X).number == 0


def test_an_init_that_changes_its_children_does_not_change_the_old_tree():
    class Marking(Sequence):
        def __init__(self, *children):
            super().__init__(*children, name=f"from {children[0].name}")
            for child in children:
                child.script += "F"

    old = Marking(Stub("a"), Stub("b"))
    before = repr(old)
    assert old.replace((0,), X).name == "from x"
    assert repr(old) == before


def test_an_init_that_changes_its_list_does_not_change_the_old_node():
    class Padded(Mine):
        def __init__(self, steps):
            steps.append(C)
            super().__init__(*steps)
            self.steps = steps

    old = Padded([A])
    assert (old.replace((0,), X).steps, old.steps) == ([X, C], [A, C])


def later(node, **settings):
    vars(node).update(settings)
    return node


@pytest.mark.parametrize(
    ("tree", "path", "other", "message"),
    [
        (Patience(3, A), (0,), None, "needs a child"),
        (Not(hungry), (0,), None, "needs a child"),
        (Record(A, B), (0,), None, "needs a child"),
        (Weighted(A, B, weights=[1, 2]), (0,), None, "`weights` to match its 2 children"),
        (later(Sequence(A, B), costs=[1, 2]), (0,), None, "`costs` to match its 2 children"),
        (later(Parallel(A, B), need=2), (0,), None, "`need` to match"),
        (Both(), (0,), None, "`need` to match"),
        (Sentry(), (0,), None, "needs a child"),
        (Flee(), (1,), None, "holds an old node in `action`"),
        (Closed(), (0,), X, "holds an old node in `get`"),
        (Twice(A), (0,), X, "holds an old node in `task`"),
        (Weighted(A, weights=lambda a=A: a), (0,), X, "holds an old node in `weights`"),
        (Strict(A, B, weights=numpy.ones(2)), (0,), None, "`weights` to match its 2 children"),
        (Sorted(A, B), (0,), X, "works out `names` from its children"),
        (Echo(A), (0,), X, "at two places, and `child` could mean either"),
    ],
)
def test_what_might_be_wrong_is_refused(tree, path, other, message):
    with pytest.raises(TreeError, match=message):
        tree.replace(path, other)


class Walker:
    def walk(self):
        return "on foot"


class Mixed(Sequence, Walker):
    replace = False


@dataclass
class Gait(Mine):
    walk: Node
    replace: bool
    speed: float

    def __post_init__(self):
        super().__init__(self.walk)


def test_a_node_may_have_its_own_walk_and_replace():
    tree = Sequence(Mixed(Gait(A, True, 2.0)))
    assert tree.children[0].walk() == "on foot"
    assert [path for path, _ in tree.walk()] == [(), (0,), (0, 0), (0, 0, 0)]
    assert tree.replace((0, 0, 0), X).children[0].children == (Gait(X, True, 2.0),)
    assert Node.replace(tree.children[0], (0,), X).children == (X,)
    assert record(tree, ticks=1)[1].status is SUCCESS


class Rated(Decorator):
    def __init__(self, child, rate):
        super().__init__(child)
        self.rating = rate(child.name)


class Logged(Decorator):
    def __init__(self, child, *, lock):
        super().__init__(child)
        self.lock = lock

    def __getstate__(self):
        return vars(self) | {"lock": None}


@pytest.mark.parametrize(
    ("node", "settings"),
    [
        (Rated(A, lambda name: 7), {"rating": 7}),
        (Logged(A, lock=threading.Lock()), {"lock": None}),
    ],
)
def test_an_argument_that_a_node_leaves_out_of_its_pickle_does_not_stop_it(node, settings):
    new = pickle.loads(pickle.dumps(node)).replace((0,), X)
    assert new.children == (X,)
    assert {key: getattr(new, key) for key in settings} == settings


def test_an_argument_that_can_be_pickled_still_works_out_the_settings():
    assert pickle.loads(pickle.dumps(Rated(A, ord))).replace((0,), X).rating == ord("x")


def test_the_deepest_tree_of_own_nodes_pickles():
    tree = A
    for _ in range(199):
        tree = Counted([tree])
    assert len(list(pickle.loads(pickle.dumps(tree)).walk())) == 200
