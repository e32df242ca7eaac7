"""What a sweep takes, what it refuses, and what it does when a trial fails."""

import json
import pickle
import random
import threading
from enum import Enum
from fractions import Fraction
from functools import partial, singledispatch
from itertools import count

import joblib
import numpy as np
import pandas as pd
import pytest

from btlab import RUNNING, Selector, Sequence, Sprite, Stub, TreeError, Vector, sweep
from btlab.worlds import Pond


def anything(seed, value=None):
    return seed


def never(seed, sight, speed=1):
    pytest.exit("A trial ran.")


def test_rows_go_by_setting_and_then_by_seed():
    rows = sweep(lambda seed, a, b: {"sum": seed + a}, seeds=[7, 3], a=[20, 10], b=["x", "y"])
    assert rows == [
        {"seed": seed, "a": a, "b": b, "sum": seed + a}
        for a in (20, 10)
        for b in "xy"
        for seed in (7, 3)
    ]
    assert isinstance(rows, list) and rows.complete and rows.failures == []


def test_a_number_of_seeds_counts_from_zero():
    assert [row["seed"] for row in sweep(anything, seeds=200)] == list(range(200))


class Mood(Enum):
    CALM = 1
    WILD = 2


@pytest.mark.parametrize(
    ("_given", "labels"),
    [
        (110, [110]),
        ("fast", ["fast"]),
        (None, [None]),
        ((True, False), [True, False]),
        ({10, 9, 100}, [9, 10, 100]),
        (np.arange(2), [0, 1]),
        (iter([0.5, 1.5]), [0.5, 1.5]),
        (Vector(1, 2), ["Vector(1, 2)"]),
        ([(1, 2), [3]], ["(1, 2)", "[3]"]),
        (Mood, ["CALM", "WILD"]),
        (RUNNING, ["RUNNING"]),
        (Pond(), ["Pond"]),
        ([anything, Sprite, partial(round, ndigits=1)], ["anything", "Sprite", "round(ndigits=1)"]),
        ([lambda d: d.hunger > 30, lambda d: not d], ["d.hunger > 30", "not d"]),
        (Selector(Stub("a"), name="careful"), ["careful"]),
        ([Selector(Stub("a")), Selector(Stub("b"))], ["Selector #1", "Selector #2"]),
        ({"bold": Stub("a"), "shy": Stub("a")}, ["bold", "shy"]),
    ],
)
def test_each_value_of_a_setting_has_a_readable_label(_given, labels):
    rows = sweep(anything, seeds=1, value=_given)  # A variable with an underscore gives no label.
    assert json.dumps([row["value"] for row in rows]) == json.dumps(labels)


def test_a_tree_with_no_name_is_called_by_its_variable_and_the_trial_gets_the_tree():
    bold, careful = Sequence(Stub("a")), Sequence(Stub("a"), Stub("b"))
    rows = sweep(lambda seed, tree: len(tree.children), seeds=1, tree=[bold, careful])
    assert [(row["tree"], row["result"]) for row in rows] == [("bold", 1), ("careful", 2)]


@pytest.mark.parametrize(
    ("trial", "arguments", "words"),
    [
        (never, {"sihgt": [1]}, "'never' has no parameter 'sihgt'. Did you mean 'sight'?"),
        (never, {"sight": 1, "sedes": 3}, "Did you mean 'seeds'?"),
        (never, {"sight": 1, "seed": 3}, "Write seeds="),
        (never, {"sight": 1, "n_jobs": 2}, "parallel_config"),
        (never, {}, "nothing to pass for 'sight'"),
        (never, {"sight": []}, "no values for sight"),
        (never, {"sight": [60, 60.0]}, "60 more than once in sight"),
        (never, {"sight": 1, "seeds": [1, 2, 1]}, "1 more than once in seeds"),
        (never, {"sight": 1, "seeds": 0}, "whole number of 1 or more"),
        (never, {"sight": 1, "seeds": "200"}, "whole number of 1 or more"),
        (never, {"sight": 1, "seeds": [0.5]}, "Use whole numbers"),
        (never, {"sight": 1, "seeds": 10**12}, "1,000,000 trials at most"),
        (never, {"sight": count()}, "1,000,000 trials at most"),
        (never, {"sight": range(1001), "seeds": 1000}, "1,000,000 trials at most"),
        (never, {"sight": [1, threading.Lock()]}, "cannot copy `sight`"),
        (lambda sight: 1, {"sight": 1}, "Write `def trial(seed, sight)`"),
        ({"meals": 3}, {}, "without calling it"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs(trial, arguments, words):
    with pytest.raises(TreeError) as refusal:
        sweep(trial, **arguments)
    assert words in str(refusal.value)


def test_a_variable_that_cannot_be_copied_is_named():
    posts = (post for post in range(3))

    class Sentry:
        def walk(self):
            return next(posts)

    with pytest.raises(TreeError, match=r"cannot copy `posts`: .*generator"):
        sweep(lambda seed: Sentry().walk())


def test_a_field_of_a_class_that_cannot_be_copied_is_named(monkeypatch):
    monkeypatch.setattr(Pond, "lock", threading.Lock(), raising=False)
    with pytest.raises(TreeError, match=r"cannot copy `Pond.lock`"):
        sweep(lambda seed: 1)


def test_a_librarys_wrapper_that_cannot_be_copied_goes_by_the_users_name_for_it():
    helper = singledispatch(lambda value: value)
    helper(1)
    with pytest.raises(TreeError, match=r"cannot copy `helper`"):
        sweep(lambda seed: helper(seed))


def test_a_backend_that_holds_results_back_is_refused():
    with joblib.parallel_config("multiprocessing"), pytest.raises(TreeError, match="'dask'"):
        sweep(anything)


@pytest.mark.parametrize(
    ("answer", "measures"),
    [
        (3, {"result": 3}),
        (False, {"result": False}),
        (Vector(1, 2), {"x": 1, "y": 2}),
        (np.float32(0.5), {"result": 0.5}),
        (Fraction(1, 4), {"result": 0.25}),
        ({"won": np.True_, "n": np.int64(2)}, {"won": True, "n": 2}),
        ({"gap": float("inf"), "at": None}, {"gap": float("inf"), "at": None}),
        ({"status": RUNNING, "at": Vector(1, 2)}, {"status": "RUNNING", "at": [1, 2]}),
        ({"value": 5, "seed": 0, "n": 1}, {"n": 1}),
    ],
)
def test_what_a_trial_returns_becomes_plain_data(answer, measures):
    rows = sweep(lambda seed, value: answer, seeds=1, value=5)
    assert json.dumps(rows) == json.dumps([{"seed": 0, "value": 5} | measures])


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (None, "returned None"),
        ({}, "returned {}"),
        ((1, 2), "returned a tuple"),
        ("won", "To count a word, compare it"),
        ({"value": 6}, "such as 'final_value'"),
    ],
)
def test_a_wrong_return_is_explained_once(answer, words):
    with pytest.raises(TreeError, match="Every trial failed") as error:
        sweep(lambda seed, value: answer, value=5)
    assert str(error.value).count(words) == 1


def fragile(seed, sight):
    if (seed, sight) == (0, 60):
        raise SystemExit("enough")
    return {"speed": sight / (seed - 1)}


def test_a_trial_that_raises_is_reported_and_the_other_rows_are_kept(capsys):
    results = sweep(fragile, seeds=3, sight=[60, 110])
    assert [(row["seed"], row["sight"]) for row in results] == [(2, 60), (0, 110), (2, 110)]
    assert [it[:3] for it in results.failures] == [
        (0, {"sight": 60}, "SystemExit: enough"),
        (1, {"sight": 60}, "ZeroDivisionError: division by zero"),
        (1, {"sight": 110}, "ZeroDivisionError: division by zero"),
    ]
    assert not results.complete
    for said in capsys.readouterr().err, repr(pickle.loads(pickle.dumps(results))):
        assert said.startswith("Incomplete: 3 of 6 trials gave a result.")
        assert "seed=1, sight=60 failed, and so did 1 more" in said
        assert f"in fragile, line {fragile.__code__.co_firstlineno + 3}: return {{" in said


def test_a_trial_can_change_a_node_that_was_made_with_a_lambda():
    class Rated(Sequence):
        def __init__(self, child, rate):
            super().__init__(child)
            self.rating = rate(child.name)

    tree = Rated(Stub("eat"), lambda name: len(name))
    assert sweep(lambda seed: tree.replace((0,), Stub("sleep")).rating, seeds=1)[0]["result"] == 5


def test_an_interrupt_leaves_each_setting_with_the_same_seeds():
    def trial(seed, sight):
        if seed == 2:
            raise KeyboardInterrupt
        return seed

    results = sweep(trial, sight=[60, 110])
    assert [row["seed"] for row in results] == [0, 1, 0, 1]
    assert repr(results).startswith("Incomplete: 4 of 40 trials gave a result. The sweep was inter")


def test_the_callers_random_numbers_are_left_alone():
    before = random.getstate()
    sweep(lambda seed: random.random())
    assert random.getstate() == before


def test_pandas_gets_a_typed_column_for_each_setting_and_measure():
    def trial(seed, sight, tree):
        return {"meals": seed, "mean": np.mean([seed]), "won": seed > 0, "at": seed or None}

    table = pd.DataFrame(sweep(trial, seeds=2, sight=np.array([0.5]), tree=[Stub("a"), Stub("b")]))
    kinds = {name: column.dtype.kind for name, column in table.items()}
    assert kinds == dict(zip(table, "ifOifbf", strict=True))
    assert list(table) == ["seed", "sight", "tree", "meals", "mean", "won", "at"]
    assert table.groupby("tree").won.mean().to_dict() == {"a": 0.5, "b": 0.5}
