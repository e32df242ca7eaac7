"""Utility's scores, errors and sentences. Its ticks and halts are in cases/details.txt."""

import ast
import math
import re
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from random import Random

import numpy as np
import pytest

import btlab
from btlab import (
    RUNNING,
    SUCCESS,
    Action,
    Blackboard,
    Brain,
    Condition,
    Recording,
    Sequence,
    Sprite,
    Stub,
    TreeError,
    Utility,
    World,
    compare,
    record,
)
from btlab.trees import utility

FLEE, EAT = Stub("flee", "R"), Stub("eat", "R")


def fear(duck):
    return duck.fear


def hunger(duck):
    return duck.hunger


def eat(duck):
    duck.hunger -= 1
    return RUNNING


def mood(**settings):
    return Utility((fear, FLEE), (hunger, Action(eat)), name="mood", **settings)


def fixed(*options, **settings):
    return Utility(*[(lambda _, n=n: n, child) for n, child in options], name="mood", **settings)


def test_it_uses_only_public_names():
    module = ast.parse(Path(utility.__file__).read_bytes())
    imports = [code for code in module.body if isinstance(code, ast.ImportFrom)]
    ours = {alias.name for code in imports if "btlab" in code.module for alias in code.names}
    reached = [code for code in ast.walk(module) if isinstance(code, ast.Attribute)]
    private = {ast.unparse(code.value) for code in reached if re.match("_[a-z]", code.attr)}
    assert ours <= set(btlab.__all__)
    assert private <= {"self"}


@pytest.mark.parametrize(
    "one",
    [1, True, np.float32(1), np.int64(1), np.True_, np.array(1.0), Fraction(1), Decimal(1)],
    ids=repr,
)
def test_any_real_number_is_a_score(one):
    frame = record(fixed((0.5, FLEE), (one, EAT)), ticks=1)[-1]
    assert frame.trace.labels == {(0,): "0.5", (1,): "1"}
    assert frame.trace.running_leaves == [(1,)]


@pytest.mark.parametrize(
    ("value", "advice"),
    [
        *[(it, "Return a finite") for it in (math.nan, math.inf, -math.inf, 10**400, "0.5", 1j)],
        *[(it, "Return a finite") for it in (np.nan * np.ones(()), np.ones(2), np.str_("1"))],
        (SUCCESS, "Return a finite"),
        (Decimal("sNaN"), "Return a finite"),
        (None, "missing `return`"),
        (hunger, r"missing \(\)"),
    ],
    ids=lambda value: repr(value)[:12],
)
def test_a_score_that_is_no_finite_number_is_named_and_the_tree_is_halted(value, advice):
    halted, duck = [], Blackboard(fear=0, hunger=1)
    chew = Action(lambda duck: RUNNING, on_halt=halted.append)
    brain = Brain(Utility((hunger, chew), (fear, FLEE), name="mood"), duck)
    brain.tick()
    duck.fear = value
    with pytest.raises(TreeError, match=f"score 'fear' of 'flee' in 'mood' returned .*{advice}"):
        brain.tick()
    assert halted == [duck]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([(FLEE, fear)], "'flee' before its score. Put the score first"),
        ([FLEE], "'flee' with no score. Put each child in a pair"),
        ([fear, FLEE], "the function fear, not a pair. Put brackets"),
        ([(0.3, FLEE)], r"score of 'flee'.*fear, not fear\(duck\).*lambda agent: 0.3"),
        ([(None, FLEE)], "score of 'flee'.*without calling it"),
        ([(Condition(fear), FLEE)], "the node 'fear' as a score"),
        ([(fear, eat)], r"Wrap it: Action\(eat\)"),
        ([(lambda: 1, FLEE)], "score of 'flee'.*takes the agent"),
        ([[(fear, FLEE), (hunger, EAT)]], r"Utility\(\*options\)"),
        ([{fear: FLEE}], r"Utility\(\*options.items\(\)\)"),
        ([((fear, FLEE) for _ in "ab")], r"Utility\(\*options\)"),
        ([(fear, FLEE, EAT)], "not a pair"),
        ([(fear, FLEE), 0.1], "stickiness=0.1"),
    ],
)
def test_a_usual_mistake_gets_its_fix(options, message):
    with pytest.raises(TreeError, match=message):
        Utility(*options)


@pytest.mark.parametrize("stickiness", [-1, math.nan, math.inf, "0.1", None, True])
def test_stickiness_is_a_finite_number_of_zero_or_more(stickiness):
    with pytest.raises(TreeError, match=r"stickiness=.*finite number of 0 or more"):
        mood(stickiness=stickiness)


def test_a_score_is_called_as_any_function_of_a_node_is():
    class Duck:
        def fear(self):
            return 0

    class Timid(Duck):
        def fear(self):
            return 2

    tree = Utility((Duck.fear, Stub("flee", "S")), (lambda duck, event: event, EAT))
    answers = [Brain(tree, duck).tick(n) for duck, n in [(Duck(), 1), (Timid(), 1), (Timid(), 3)]]
    assert answers == [RUNNING, SUCCESS, RUNNING]


@pytest.mark.parametrize(
    ("tree", "node", "sentence"),
    [
        (
            fixed((0.25, FLEE), (2 / 3, EAT)),
            "flee",
            "`mood` scored it 0.25, below 0.667 for `eat`.",
        ),
        (fixed((0.25, FLEE), (3, EAT)), "mood", "it scored `eat` 3, above the next best, 0.25."),
        (fixed((1, FLEE), (1, EAT)), "eat", "it 1, equal to 1 for `flee`, which comes first."),
        (fixed((1, FLEE), (1, EAT)), "mood", "`flee` 1, the first of the equal highest."),
        (fixed((0.50001, FLEE), (0.5, EAT)), "eat", "it 0.5, below 0.50001 for `flee`."),
        (fixed((1, FLEE), (0, Sequence(EAT))), "eat", "its branch 0, below 1 for `flee`."),
        (fixed((2, Stub("hide", "F")), (1, EAT)), "mood", "to `eat`, at 1, after `hide` at 2."),
        (fixed((1, Stub("a", "F")), (2, Stub("b", "F"))), "mood", "child: `b` at 2 and `a` at 1."),
        (fixed((0, FLEE), (1, Sequence(EAT))), "flee", "below 1 for the Sequence with `eat`."),
        (fixed(), "mood", "`mood` has no children, and so failed."),
    ],
)
def test_why_quotes_the_scores(tree, node, sentence):
    assert record(tree, ticks=1).why(node).endswith(sentence)


def test_why_quotes_stickiness_on_both_sides_of_a_change():
    rec = record(mood(stickiness=1.5), Blackboard(fear=4, hunger=5), ticks=4)
    assert rec.why("flee", tick=3).endswith("4, below 4.5 (3 + 1.5 for stickiness) for `eat`.")
    assert rec.why("eat", tick=4) == (
        "`eat` was halted: `mood` scored it 3.5 (2 + 1.5 for stickiness), below 4 for `flee`."
    )


def test_a_score_that_is_called_lower_is_printed_lower():
    random = Random(0)
    for _ in range(300):
        low = random.choice([1, -1]) * random.choice([random.random(), 0.9995, 1])
        low *= 10.0 ** random.choice([-300, -5, 0, 0, 3, 4, 15, 300])
        high = math.nextafter(low + abs(low) * 10.0 ** -random.randrange(20), math.inf)
        rec = record(fixed((low, FLEE), (high, EAT)), ticks=1)
        printed = re.search(r"it (\S+), below (\S+) for", rec.why("flee")).groups()
        assert float(printed[0]) < float(printed[1])
        assert list(map(float, printed)) == pytest.approx([low, high], rel=0.006, abs=0)
        assert tuple(rec[1].trace.labels.values()) == printed


def test_scores_read_the_copy_of_a_recording_and_of_its_fork():
    rec = record(mood(), duck := Blackboard(fear=0, hunger=5), ticks=3)
    fork = rec.fork(2, lambda duck: setattr(duck, "fear", 9))
    assert list(rec[3].trace.labels.values()) == ["0", "3"]
    assert list(fork[3].trace.labels.values()) == ["9", "3"]
    assert fork.why("eat", tick=3).startswith("`eat` was halted")
    assert duck.hunger == 5


def test_a_score_that_holds_the_original_agent_is_refused_as_a_leaf_is():
    duck = Blackboard(hunger=5)
    with pytest.raises(TreeError, match="uses `duck` from outside"):
        record(Utility((lambda _: duck.hunger, EAT)), duck)


def test_a_loaded_recording_has_the_same_scores_and_sentences(tmp_path):
    rec = record(mood(stickiness=1.5), Blackboard(fear=4, hunger=5), ticks=4)
    rec.save(path := tmp_path / "mood.json")
    loaded = Recording.load(path)
    for tick in range(1, 5):
        assert loaded[tick].trace.labels == rec[tick].trace.labels != {}
        assert loaded.why("eat", tick=tick) == rec.why("eat", tick=tick)
    assert loaded[1].trace.plan.labels
    for wrong in "7:4", "x:4":
        (broken := tmp_path / "broken.json").write_text(path.read_text().replace("0:4", wrong))
        with pytest.raises(TreeError, match="damaged"):
            Recording.load(broken)


@pytest.mark.parametrize(
    ("path", "other", "expected"),
    [
        ((0,), EAT, [("fear", "eat"), ("hunger", "flee"), ("2", "feed")]),
        ((0,), None, [("hunger", "flee"), ("2", "feed")]),
        ((1,), None, [("fear", "flee"), ("2", "feed")]),
        ((2, 0), FLEE, [("fear", "flee"), ("hunger", "flee"), ("2", "feed")]),
    ],
)
def test_replace_keeps_each_score_with_its_child(path, other, expected):
    options = (fear, FLEE), (hunger, FLEE), (lambda _: 2, Sequence(EAT, name="feed"))
    new = Utility(*options, stickiness=0.5, name="mood").replace(path, other)
    assert [(score.name, child.name) for score, child in new.options] == expected
    assert tuple(child for _, child in new.options) == new.children
    assert (new.name, new.stickiness) == ("mood", 0.5)


def test_a_comparison_names_a_score_that_differs():
    def world(k):
        made = World()
        made.add(Sprite(), fixed((1, FLEE), (k, EAT)))
        return made

    assert record(world(0.2)) == record(world(0.2)) != record(world(0.3))
    difference = compare({"a": world(0.2), "b": world(0.3)}).difference
    assert "the edge to `eat` shows 0.2 in “a” but 0.3 in “b”" in difference


def test_dithering_is_chatter_and_stickiness_cures_it():
    def rest(duck):
        duck.hunger += 1
        return RUNNING

    def warnings(stickiness):
        tree = Utility((fear, Action(rest)), (hunger, Action(eat)), stickiness=stickiness)
        return record(tree, Blackboard(fear=4.5, hunger=5), ticks=60).warnings

    (warning,) = warnings(0)
    assert "`rest` and `eat` chatter" in warning
    assert "stickiness" in warning
    assert not warnings(5)


def test_chatter_that_a_condition_causes_is_not_blamed_on_the_scores():
    tree = fixed((2, Sequence(Stub("sees fox", "SF" * 10), FLEE)), (1, EAT))
    (warning,) = record(tree, ticks=20).warnings
    assert "two thresholds" in warning
