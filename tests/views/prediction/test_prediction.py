import pytest

from btlab import FAILURE, RUNNING, SUCCESS, Action, Invert, Sequence, Stub, TreeError, record
from btlab.course import predict
from btlab.views.prediction.prediction import commit, guess_again, restore
from btlab.worlds import Pond

TREE = Sequence(Stub("a", "S"), Stub("b", "RF"), Stub("c", "F"))
UNMARKED = "You did not mark `Sequence`. It is running because `b` is running."


def test_marks_are_compared_with_the_run_and_each_difference_is_explained():
    guess = predict("Which leaves run?", TREE)
    for node, state in [("a", SUCCESS), ("b", RUNNING), ("c", FAILURE), ((), FAILURE)]:
        guess.mark(node, state)
    assert guess.correct is None
    guess.reveal()
    assert guess.feedback == [
        "Not quite.",
        "You expected `Sequence` to fail, but it is running because `b` is running.",
        "You expected `c` to fail, but it did not run: its Sequence is waiting: `b` is running.",
    ]
    with pytest.raises(TreeError, match="has been revealed"):
        guess.mark("c", "idle")


def test_inner_nodes_count_only_if_they_are_marked():
    guess = predict("And on tick 2?", TREE, tick=2)
    guess.mark("a", SUCCESS)
    guess.mark("b", "failure")
    guess.reveal()
    assert (guess.correct, guess.state.revealed.at) == (True, 2)


@pytest.mark.parametrize(
    ("must_mark", "root", "correct", "feedback"),
    [
        (None, "idle", True, ["Right, as far as you marked.", UNMARKED]),
        ("Sequence", "idle", False, ["Not quite.", UNMARKED]),
        ([()], "running", True, ["Right! That is just what happens."]),
    ],
)
def test_a_verdict_claims_no_more_than_was_marked(must_mark, root, correct, feedback):
    guess = predict("And the Sequence?", TREE, must_mark=must_mark)
    for node, state in {"a": "success", "b": "running", "Sequence": root}.items():
        guess.mark(node, state)
    guess.reveal()
    assert (guess.correct, guess.feedback) == (correct, feedback)


def test_of_scored_options_the_highest_is_right_and_a_tie_is_refused():
    guess = predict("Who?", TREE, options="xyz", answer=lambda _: {"x": 1, "y": 3, "z": 1})
    guess.choose("y")
    assert guess.correct
    tied = predict("Who?", TREE, options="xyz", answer=lambda _: {"x": 3, "y": 3, "z": 1})
    with pytest.raises(TreeError, match="no single answer"):
        tied.choose("x")
    assert tied.correct is None


def test_nothing_runs_and_nothing_is_shown_before_the_student_commits():
    calls = []
    tree = Action(lambda agent: calls.append("tick") or RUNNING, name="go")
    guess = predict(
        "Well?", tree, options=["yes", "no"], answer=lambda _: calls.append("answer") or "no"
    )
    guess._repr_mimebundle_()
    assert (calls, repr(guess)) == ([], "Predict: Well?\n  ○ yes\n  ○ no")
    guess.choose("yes")
    assert (calls, guess.feedback) == (["answer", "tick"], ["Not quite. The answer is: no."])


def test_by_default_the_right_option_is_the_trees_status():
    guess = predict("Inverted?", Invert(Stub("a", "R")), options=[SUCCESS, FAILURE, RUNNING])
    guess.choose(RUNNING)
    assert guess.correct


def test_an_answer_that_steps_the_world_spoils_neither_it_nor_the_view():
    pond = Pond()
    guess = predict(
        "Ticks?", pond, options=[1, 2], answer=lambda world: world.step() or world.ticks
    )
    guess.choose(1)
    assert (guess.correct, pond.ticks, guess.state.revealed.world.ticks) == (True, 0, 1)


def test_several_subjects_are_revealed_side_by_side():
    subjects = {"quick": Stub("go", "S"), "slow": Stub("go", "RS")}
    first = lambda them: next(k for k in them if record(them[k])[1].status is SUCCESS)  # noqa: E731
    guess = predict("Who wins?", subjects, options=subjects, answer=first)
    guess.choose("quick")
    assert (guess.correct, guess.state.revealed.first_difference) == (True, 1)


def asked_again(first, subject, **options):
    again = predict("?", subject, **options)
    again.state.earlier = first.state.guess
    restore(again)
    return again


def test_a_guess_made_on_the_page_is_back_when_the_cell_runs_again():
    first = predict("?", TREE)
    first.mark("a", "failure")
    commit(first)
    again = asked_again(first, TREE)
    assert (again.correct, repr(again)) == (False, repr(first))
    assert "Your marks: `a` failure." in repr(again)
    guess_again(again)
    assert (again.correct, again.state.revealed, repr(again)) == (None, None, "Predict: ?")
    assert asked_again(again, TREE).correct is None


@pytest.mark.parametrize("changed", [Stub("a", "F"), Sequence(Stub("a", "F"), Stub("b"))])
def test_a_changed_subject_is_a_new_question(changed):
    first = predict("?", TREE)
    first.mark("b", "running")
    commit(first)
    again = asked_again(first, changed)
    assert (again.correct, again.state.marks, again.state.error) == (None, {}, None)


def test_code_can_guess_although_a_guess_was_restored():
    first = predict("?", TREE, options=[SUCCESS, RUNNING])
    commit(first, SUCCESS)
    again = asked_again(first, TREE, options=[SUCCESS, RUNNING])
    assert "● SUCCESS" in repr(again)
    again.choose(RUNNING)
    assert again.correct


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: predict("?", TREE, options=["a", "b"], answer="a"), "is a function"),
        (lambda: predict("?", TREE, options=["a", "b"]).choose("a"), "not one of the options"),
        (lambda: predict("?", TREE, options=[1, "1"]), "read the same"),
        (lambda: predict("?", TREE, must_mark="d"), "no node 'd'"),
        (lambda: predict("?", TREE, options="ab", must_mark="a"), "Leave out either"),
        (lambda: predict("?", 3), "must be a tree"),
        (lambda: predict("?", TREE).mark("d", SUCCESS), "no node 'd'"),
        (lambda: predict("?", record(TREE, ticks=2), tick=5), "no tick 5"),
    ],
)
def test_a_mistake_is_told_its_fix(attempt, message):
    with pytest.raises(TreeError, match=message):
        attempt()
