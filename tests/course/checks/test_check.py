import sys

import numpy
import pytest

from btlab import (
    RUNNING,
    SUCCESS,
    Action,
    Blackboard,
    Condition,
    Guard,
    Node,
    Selector,
    Sequence,
    Set,
    StateMachine,
    Transition,
    TreeError,
    Wait,
    record,
)
from btlab.course import check, exercise, expect
from btlab.formats import from_py_trees
from btlab.trees import watchdog


def is_low(robot):
    return robot.battery < 20


def is_full(robot):
    return robot.battery >= 40


def charge(robot):
    robot.battery += 3
    robot.plugged += not robot.was_charging
    robot.was_charging = True
    return SUCCESS if is_full(robot) else RUNNING


def work(robot):
    robot.battery -= 1
    robot.was_charging = False
    return RUNNING


GOOD = Selector(Sequence(Condition(is_low), Action(charge), memory=True), Action(work))
DITHERS = Selector(Sequence(Condition(is_low), Action(charge)), Action(work))
STARVED = Selector(Action(work), Action(charge))
WRONG = {"One threshold dithers.": DITHERS, "Work comes first.": STARVED}


def trial(answer, seed):
    """Keep the battery up."""
    for battery in (60, 25 + seed % 2, 45):
        rec = record(answer, Blackboard(battery=battery, plugged=0, was_charging=False), ticks=90)
        flat = rec.first(lambda frame: frame.values["battery"] <= 0)
        expect(flat is None, f"From {battery}% the battery ran flat.", replay=rec, tick=flat)
        busy = rec.first(lambda frame: frame.values["plugged"] > 4)
        expect(busy is None, "It plugged in five times.", replay=rec, tick=busy)


anything = exercise(variable="charger", points=2, hints=["Try <memory>."], wrong=WRONG)(trial)
held = exercise(leaves=[is_low, is_full, charge, work])(trial)


@pytest.fixture
def shown(monkeypatch):
    """Return a function that gives what a notebook shows for a result: its card, and any view."""

    def show(result):
        outputs = []
        monkeypatch.setattr("IPython.display.display", lambda output, **_: outputs.append(output))
        result._ipython_display_()
        return outputs

    return show


def test_any_tree_that_behaves_passes():
    machine = StateMachine(
        {"work": Action(work), "charge": Action(charge)},
        Transition("work", "charge", when=is_low),
        Transition("charge", "work", on=SUCCESS),
    )
    for answer in (GOOD, machine):
        result = check(held, answer)
        result.require()
        assert (result.passed, result.score, repr(result)) == (
            True,
            1,
            "Passed: Keep the battery up.",
        )


def test_a_failure_opens_the_shortest_scenario_at_the_tick_that_went_wrong(shown):
    result = check(anything, STARVED)
    assert (result.passed, result.score) == (False, 0)
    assert (result.message, result.tick) == ("From 25% the battery ran flat.", 25)
    card, debugger = shown(result)
    assert debugger.at == 25
    assert "Try &lt;memory&gt;." in card["text/html"]
    assert result.replay[25].values["battery"] == 0
    with pytest.raises(AssertionError, match="ran flat"):
        result.require()


@pytest.mark.parametrize(
    ("answer", "misconception"),
    [
        (DITHERS, "One threshold dithers."),
        (
            Selector(Guard(Action(charge), lambda r: r.battery <= 19), Action(work)),
            "One threshold dithers.",
        ),
        (Selector(Guard(Action(charge), lambda r: r.battery < 23), Action(work)), None),
        (Sequence(Action(work), Action(charge)), "Work comes first."),
        (Action(work), None),
        (Sequence(Set("battery", -5), Wait()), None),
    ],
)
def test_a_misconception_is_recognised_by_behaviour_and_never_guessed(answer, misconception):
    assert check(anything, answer).misconception == misconception


def test_the_seed_reaches_the_exercise_and_grading_seeds_are_new_ones():
    seen = []

    @exercise(scenarios=2)
    def spy(answer, seed):
        seen.append(seed)

    for seed in (0, 1):
        check(spy, "anything", seed=seed)
    assert (seen[0], seen[2], len(set(seen))) == (0, 1, 4)


def unwritten(robot):
    raise NotImplementedError


@pytest.mark.parametrize("answer", [..., None, Action(unwritten)])
def test_an_unanswered_exercise_says_so_calmly(answer, shown):
    result = check(anything, answer)
    assert (result.status, result.passed) == ("unanswered", False)
    assert "Write `charger`" in result.message
    assert "Hint" not in shown(result)[0]["text/html"]


def spin(robot):
    while True:
        pass


def trip(robot):
    robot.battery -= 1
    return 1 / (robot.battery - 57) and RUNNING


@pytest.mark.parametrize(
    ("answer", "message", "tick"),
    [
        (Action(trip), "ZeroDivisionError: division by zero (in 'trip' on tick 3)", 2),
        (Action(spin), "return RUNNING instead", 0),
        (Action(lambda robot: sys.exit(3)), "SystemExit: 3", 0),
        (Action(lambda robot: None), "returned None", 0),
        (work, "`charger` should be a tree, and is the function work", None),
        (42, "`charger` should be a tree, and is 42", None),
    ],
)
def test_an_error_a_wrong_type_or_an_endless_loop_is_feedback(answer, message, tick, monkeypatch):
    monkeypatch.setattr(watchdog, "LIMIT", 0.5)
    result = check(anything, answer)
    assert (result.status, result.tick) == ("failed", tick)
    assert message in result.message


def test_an_error_shows_the_students_line(shown):
    card, _ = shown(check(anything, Action(trip)))
    assert "opens on tick 2, the last before the error" in card["text/html"]
    assert check(anything, Action(trip)).where.endswith(
        "return 1 / (robot.battery - 57) and RUNNING"
    )


def everything(robot):
    return (
        charge(robot)
        if is_low(robot) or (robot.was_charging and not is_full(robot))
        else work(robot)
    )


class Smuggler(Node):
    def tick(self, run):
        return everything(run.agent)


@pytest.mark.parametrize(
    "answer",
    [
        Action(everything),
        Smuggler(),
        Sequence(Set("battery", 99), Action(work)),
        Guard(Wait(), lambda robot: everything(robot) is not None),
        Action(work, on_start=lambda robot: setattr(robot, "battery", 999)),
    ],
)
def test_leaves_hold_an_answer_to_what_was_given(answer):
    assert check(anything, answer).passed
    assert "is not one of the given leaves" in check(held, answer).message


def test_outside_a_check_expect_is_an_assertion():
    with pytest.raises(AssertionError, match="Too slow"):
        expect(False, "Too slow.", replay=record(Wait()))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: check(GOOD, anything), "The exercise comes first"),
        (lambda: exercise(trial), "brackets and keywords"),
        (lambda: exercise()(work), r"two parameters: \(answer, seed\)"),
        (lambda: exercise(points=-1)(trial), "0 or more"),
        (lambda: exercise(variable="my tree")(trial), "name of a Python variable"),
    ],
)
def test_a_teachers_mistake_is_told_its_fix(attempt, message):
    with pytest.raises(TreeError, match=message):
        attempt()


def test_a_fixed_message_does_not_pin_a_misconception_on_every_wrong_answer():
    @exercise(wrong={"That is the square.": lambda x: x**2})
    def double(answer, seed):
        expect(answer(3) == 6, "Twice three is six.")

    assert check(double, lambda x: x * x).misconception == "That is the square."
    assert check(double, abs).misconception is None


def test_a_py_trees_leaf_that_was_not_given_is_refused_by_its_name():
    py_trees = pytest.importorskip("py_trees")
    answer = from_py_trees(py_trees.behaviours.Running("dawdle"))
    assert check(held, answer).message.startswith("`dawdle` is not one of the given leaves")


def test_an_answer_that_only_starts_like_a_known_mistake_is_given_no_cause():
    @exercise(wrong={"That is the square.": lambda x: x**2})
    def double(answer, seed):
        for x in 3, 5:
            expect(answer(x) == 2 * x, f"Twice {x} is not {answer(x)}.")

    square, triple = check(double, lambda x: x * x), check(double, lambda x: 3 * x)
    assert square.message == triple.message == "Twice 3 is not 9."
    assert (square.misconception, triple.misconception) == ("That is the square.", None)


def test_two_known_mistakes_that_behave_alike_give_no_cause():
    @exercise(wrong={"That is the square.": lambda x: x**2, "That is thrice.": lambda x: 3 * x})
    def double(answer, seed):
        expect(answer(3) == 6, "Twice three is six.")

    assert check(double, lambda x: x * x).misconception is None


@pytest.mark.parametrize("number", [int, numpy.int64])
def test_an_exercise_that_returns_false_has_failed_the_answer(number):
    @exercise(points=4)
    def meaning(answer, seed):
        return number(answer) == 42

    assert [check(meaning, answer).score for answer in (1, 42)] == [0, 4]
    assert check(meaning, 1).message == "`meaning` does not do what was asked."


def test_an_exercise_that_would_never_run_is_refused():
    def yields(answer, seed):
        yield answer == 42

    with pytest.raises(TreeError, match="without `yield`"):
        exercise()(yields)


def half_returns(x):  # noqa: RET503
    if x < 4:
        return 2 * x


def test_a_missing_return_is_named_even_inside_a_recording():
    @exercise(wrong={"That is the square.": lambda x: x**2})
    def double(answer, seed):
        tree = Action(lambda agent: [answer(x) + 0 for x in (3, 5)] == [6, 10])
        rec = record(tree, ticks=1)
        expect(rec[1].status is SUCCESS, "It should double.", replay=rec)

    assert check(double, half_returns).message.startswith("`double` returned None. Every way")
    assert "'NoneType' and 'int'" in check(double, lambda x: None + x).message


def test_a_plain_function_that_never_ends_is_not_told_about_ticks(monkeypatch):
    monkeypatch.setattr(watchdog, "LIMIT", 0.3)
    calling = exercise(variable="f")(lambda answer, seed: answer(seed))
    assert check(calling, spin).message.startswith("Stopped after 0.3 s. Look for a loop")
