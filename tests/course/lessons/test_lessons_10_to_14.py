"""Lessons 10 to 14: their predictions, and what happens when a student does as the text says."""

import re
from dataclasses import replace
from functools import cache
from itertools import cycle, pairwise
from math import dist
from statistics import fmean
from types import SimpleNamespace

import nbformat
import pytest

from btlab import FAILURE, record
from btlab.course import check, lesson10, lesson11, lesson12, lesson13, lesson14
from btlab.course.checks.exercises import Exercise
from btlab.tracing.model.outline import outline
from btlab.views.debugger.debugger import Debugger
from btlab.worlds import Siege
from tests.course.lesson_cells import SOLUTIONS, run_lesson

MODULES = dict(enumerate([lesson10, lesson11, lesson12, lesson13, lesson14], 10))
solved = cache(run_lesson)

# A worker runs each lesson once, for all of these.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("lessons 10 to 14")]


def again(number, text, edit=("", "")):
    """Run one cell again, so that a test has a view of its own to press and drag."""
    lesson = solved(number)
    source, names = lesson.cell(text).source.replace(*edit), dict(lesson.names)
    *_, last = re.finditer(r"^\w", source, re.MULTILINE)
    exec(source[: last.start()], names)
    return eval(source[last.start() :], names)


def rows(number, text):
    return solved(number).cell(text).value.cells[1:]


def cells(number):
    (path,) = SOLUTIONS.glob(f"{number:02}-*.ipynb")
    return nbformat.read(path, as_version=4).cells


def first(rec, leaf, state="running", after=0):
    return rec.first(lambda frame: frame.tick > after and frame.state_of(leaf) == state)


@pytest.mark.parametrize(
    ("number", "edit", "answer"),
    [
        (
            10,
            ("kidnapped,", '{"first draft": kidnapped["finished"], "b": Siege()},'),
            "drives back",
        ),
        (12, ("60: snatch, ", ""), "After neither"),
        (
            13,
            ("[floor_first, drawer_first]", "[drawer_first, floor_first]"),
            "floor first is quick",
        ),
        (14, ("(starter)", "(Action(Player.go_home))"), "hasty"),
        (14, ("(starter)", "(contender)"), "none of them"),
    ],
)
def test_a_prediction_works_its_answer_out_from_what_it_is_given(number, edit, answer):
    guess = again(number, "predict(", edit)
    guess.choose(next(label for label in guess.state.labels if answer in label))
    assert guess.correct


@pytest.mark.parametrize(
    ("number", "telltale"),
    [
        (10, r"stale|faults|way out|drives back|attacks from"),
        (11, r"then \(10, 10\)"),
        (12, r"still needed|needless|halted|[Oo]nly after"),
        (13, r"[Ee]qually|never changes|not probability"),
        (14, r"steady|threshold|beats|`jittery` and `hasty`"),
    ],
)
def test_what_stands_round_a_prediction_does_not_tell_its_answer(number, telltale):
    lesson = cells(number)
    (at,) = (i for i, cell in enumerate(lesson) if "predict(" in cell.source)
    shown = []
    for cell in [*lesson[at - (4 if number == 10 else 2) : at], *lesson[at + 1 : at + 6]]:
        shown.append(re.sub(r"</summary>.*?</details>", "", cell.source, flags=re.DOTALL))
        shown += [out.get("text") or out.data["text/plain"] for out in cell.get("outputs", [])]
    assert re.findall(telltale, "\n".join(shown)) == []


def test_no_cell_of_lesson_14_shows_how_starter_does():
    playing = [c.source for c in cells(14) if re.search(r"(Arena|ladder)\(starter", c.source)]
    assert playing == []


@pytest.mark.parametrize("number", MODULES)
def test_a_lesson_prints_nothing_but_error_messages(number):
    printing = [cell.source for cell in solved(number).cells if cell.printed]
    assert [source for source in printing if "print(error)" not in source] == []


@pytest.mark.parametrize("number", MODULES)
def test_the_first_view_moves_and_its_tree_answers_no_exercise(number):
    view = next(cell.value for cell in solved(number).cells if isinstance(cell.value, Debugger))
    rec = view.recording.fork(view.at, ticks=view.at + 40)
    places = [frame.values["position"] for frame in rec[view.at :]]
    assert sum(dist(*step) > 1 for step in pairwise(places)) >= 30
    (tree,) = view.agent.brain._trees.values()
    exercises = [each for each in vars(MODULES[number]).values() if isinstance(each, Exercise)]
    quick = [replace(each, wrong={}, scenarios=1) for each in exercises]
    assert [each for each in quick if check(each, tree)] == []


@pytest.mark.parametrize("number", [10, 11, 12, 14])
def test_each_view_that_the_text_suggests_runs(number):
    text = "\n".join(cell.source for cell in cells(number) if cell.cell_type == "markdown")
    names = solved(number).names
    names = names | dict.fromkeys(["my_tree", "hers"], names.get("climber"))
    commands = re.findall(r"`(debug\([^`]*)`", text)
    assert len(commands) >= 2
    for command in commands:
        view = eval(command, names)
        start = view.at
        view.step(20)
        assert (view.at, view.state.error) == (start + 20, None), command


def test_10_only_the_tank_with_a_machine_carries_on_after_the_raid():
    runs = solved(10).names["runs"]
    assert [first(rec, "hide") for rec in runs.values()] == [48, 48]
    assert [first(rec, "leg 0", after=48) for rec in runs.values()] == [56, None]
    assert [first(rec, "park") for rec in runs.values()] == [115, 70]


def test_10_the_finished_tank_leaves_arrived_on_the_step_after_it_is_moved():
    rec = record(Siege(), ticks=59, script={58: solved(10).names["kidnap"]})
    assert [frame.values["seek_state"] == "ARRIVED" for frame in rec[58:]] == [True, False]


def test_10_each_broken_leaf_shows_its_fault():
    assert rows(10, "changes of mind") == [["100", "67", "0"]]
    sound, broken = solved(10).cell("pixels to go").value.series.values()
    assert sound[150] < 30 < 200 < min(broken.values())
    assert rows(10, "tow trucks") == [["drive", "0"], ["drive_and_report", "56"]]


def test_10_the_tank_hides_for_as_long_as_the_lookout_signals():
    assert rows(10, "def signal")[1].count("running") == 5


def test_11_each_sentry_shows_the_same_tree_in_another_place():
    view = again(11, "def post")
    for sentry, leaf in [("sentry", "post 1"), ("sentry2", "post 0")]:
        view.show(sentry)
        assert view.recording[view.at].state_of(leaf) == "running"


def test_11_the_other_versions_go_where_the_explanation_says():
    one, two, _ = solved(11).names["versions"].values()
    assert lesson11.first_stops({"version 3": one}) == "(0, 0), then (3, 3)"
    assert lesson11.first_stops({"version 3": two}) == "(8, 8), then (0, 0)"


def test_11_the_three_versions_part_after_the_chase():
    view = solved(11).cell("Patrol(version=n)").value
    recordings = view.recordings.values()
    assert all(rec[view.first_difference].values["hits"] == 1 for rec in recordings)
    assert len({tuple(rec[-1].values["position"]) for rec in recordings}) == 3


def test_11_help_sets_off_on_the_tick_of_the_report():
    assert rows(11, "def news") == [["sentry", "72", "never"], ["sentry2", "108", "72"]]


@pytest.mark.parametrize(("tick", "place"), [(45, (300, 300)), (60, (60, 330)), (95, (200, 120))])
def test_12_the_list_fails_when_the_key_is_dragged_away(tick, place):
    view = again(12, 'name="steps"')
    view.reset()
    view.step(tick)
    assert view.agent.has_key()
    view.drag("key", place)
    view.step(2)
    assert FAILURE in [frame.status for frame in view.recording[tick:]]


def test_12_the_key_is_snatched_before_and_after_the_door_opens():
    twice = solved(12).names["twice"]
    assert twice[60].state_of("open_door") == "running"
    assert twice[190].state_of("door_is_open") == "success"
    assert "`door_is_open` has priority" in twice.why("fetch_key", tick=191)


def test_12_luck_helps_only_the_chain_and_only_one_order_of_needs_works():
    assert [row[2] for row in rows(12, '"left alone"')] == ["102", "102"]
    assert rows(12, "trial(name, plan") == [["list", "yes", "102"], ["chain", "yes", "6"]]
    assert [row[:2] for row in rows(12, '"key first"')] == [
        ["bay first", "no"],
        ["key first", "yes"],
    ]


def test_12_the_muddled_view_opens_with_a_warning_that_does_not_advise_memory():
    (warning,) = solved(12).cell("def at_bay").value.state.warnings
    assert warning.endswith("Does `ensure has_key` undo what `go to bay` has just done?")


@pytest.mark.parametrize("seed", [0, 1, 2, 7, 99])
def test_13_with_any_seed_the_robot_moves_for_as_long_as_it_searches(seed):
    view = again(13, "def fetch_keys", ("seed=99", f"seed={seed}"))
    view.step(150)
    searching = [f for f in view.recording[1:] if f.state_of("search") == "running"]
    assert len(searching) > 50
    assert all(dist(frame.values["velocity"], (0, 0)) > 1 for frame in searching)


def test_13_the_explanation_has_the_numbers_of_the_simulation():
    floor, drawer = (solved(13).names[name] for name in ["floor_first", "drawer_first"])
    assert [len(found) / 100 for found, _ in (floor, drawer)] == pytest.approx([89, 89], abs=1)
    slow, quick = (fmean(found + missed) for found, missed in (floor, drawer))
    assert (slow, slow - quick) == pytest.approx((180, 40), abs=5)


@pytest.mark.parametrize("text", ['"within 0.02%"', '"simulated":', '"simulated p"'])
def test_13_every_row_agrees(text):
    assert {row[-1] for row in rows(13, text)} == {"yes"}


def test_13_order_changes_the_time_and_not_the_chance():
    _, chances, times = zip(*rows(13, "def every_order"), strict=True)
    assert set(chances) == {"0.888"}
    assert max(map(float, times)) > 2 * min(map(float, times))
    assert [float(row[2]) for row in rows(13, 'every_order(["two hands"')] == [15.7, 15]


def test_14_the_replay_is_hastys_worst_match_and_its_battery_is_flat_for_450_ticks():
    scores = solved(14).cell("Arena.ladder(hasty)").value.scores["wary"]
    assert min(scores, key=lambda seed: scores[seed][0] - scores[seed][1]) == 1
    match = solved(14).names["match"]
    assert match[-1].values["score"] == scores[1][0]
    assert sum(frame.values["battery"] < 0.01 for frame in match[1:]) == pytest.approx(450, abs=1)


def test_14_starter_never_fills_its_battery_in_the_match_that_the_prediction_reveals():
    match = solved(14).prediction.state.subject
    assert match.world.player.score < match.world.rival.score
    assert max(frame.values["battery"] for frame in match.recording[100:]) < 60


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [
        ([(12, 2)], ""),
        ([(11, 10)], ""),
        ([(5, 6), (5, 6), (9, 3), (9, 3), (9, 3)], ""),
        ([(12, 11)], "won 12 of 12 matches, with 144 stars to its 132. You need to score"),
        ([(9, 1), (4, 5), (4, 5)], "won 4 of 12 matches, with 68 stars to its 44. You need to win"),
        ([(2, 9)], "won 0 of 2 matches"),
    ],
    ids=["far ahead", "just a tenth", "a bad start", "under a tenth", "few wins", "far behind"],
)
def test_14_beating_takes_most_matches_and_a_tenth_more(scores, verdict, monkeypatch):
    results = cycle(scores)

    def play(*match):
        ours, theirs = next(results)
        return SimpleNamespace(score=ours, rival=SimpleNamespace(score=theirs))

    monkeypatch.setattr(lesson14, "_play", play)
    monkeypatch.setattr(lesson14, "_replay", lambda *match: None)
    result = check(replace(lesson14.all_five, wrong={}), lesson14.CURFEW)
    assert result.passed == (not verdict)
    assert verdict in result.message


def test_14_the_editors_tree_plays_and_is_there_when_the_cell_runs_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    editor = again(14, "edit(starter")
    editor.add("Sequence", (), 0)
    editor.add("time_is_short", (0,))
    editor.add("go_home", (0,))
    assert again(14, "edit(starter").source == editor.source
    assert [path.name for path in tmp_path.glob("*.py")] == ["arena_tree.py"]
    match = editor.run()
    match.step(20)
    assert (match.at, match.state.error) == (20, None)
    copied = {}
    exec(editor.source, copied)
    assert outline(copied["tree"]) == outline(editor.tree)
