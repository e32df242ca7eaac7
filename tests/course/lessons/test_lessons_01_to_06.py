"""Lessons 01 to 06: their predictions, and what happens when a student does as the text says."""

import re
from functools import cache
from math import dist

import nbformat
import pytest

from btlab import FAILURE, RUNNING, SUCCESS, Action, Selector, Sequence, Stub, record
from btlab.course import check, lesson01, lesson02, lesson03, lesson04, lesson05, lesson06
from btlab.course.checks.exercises import Exercise
from btlab.views.debugger.debugger import Debugger
from btlab.worlds import Pond
from tests.course.lesson_cells import SOLUTIONS, run_lesson

MODULES = dict(enumerate([lesson01, lesson02, lesson03, lesson04, lesson05, lesson06], 1))
solved = cache(run_lesson)


def view(number, text):
    """Run one cell again, so that a test has a view of its own to press and drag."""
    lesson = solved(number)
    *before, last = lesson.cell(text).source.splitlines()
    names = dict(lesson.names)
    exec("\n".join(before), names)
    return eval(last, names)


def now(view):
    return view.recording[view.at]


def step_until(view, leaf, state, within=400):
    for _ in range(within):
        view.step()
        if now(view).state_of(leaf) == state:
            return
    pytest.fail(f"`{leaf}` was not {state} within {within} ticks.")


def near(view, x, y):
    return view.agent.position + (x, y)


def cells(number):
    (path,) = SOLUTIONS.glob(f"{number:02}-*.ipynb")
    return nbformat.read(path, as_version=4).cells


@pytest.mark.parametrize(
    ("number", "telltale"),
    [
        (1, r"swim_east|position\.x|4 pixels|204"),
        (2, r"\bthird\b|stops at"),
        (3, r"[Nn]ever|starve|flee"),
        (4, r"remembers|memory|surviv|run flat"),
        (5, r"motor|undoes|trouble|[Tt]idy|clean-up"),
        (6, r"RUNNING|Invert"),
    ],
)
def test_what_follows_a_prediction_does_not_tell_its_answer_unless_it_is_unfolded(number, telltale):
    lesson = cells(number)
    (at,) = (i for i, cell in enumerate(lesson) if "predict(" in cell.source)
    shown = []
    for cell in lesson[at + 1 : at + (3 if number in (2, 6) else 4)]:
        shown.append(re.sub(r"</summary>.*?</details>", "", cell.source, flags=re.DOTALL))
        shown += [out.get("text") or out.data["text/plain"] for out in cell.get("outputs", [])]
    assert re.findall(telltale, "\n".join(shown)) == []


@pytest.mark.parametrize("number", MODULES)
def test_a_lesson_prints_nothing_but_source_code(number):
    printing = [cell.source for cell in solved(number).cells if cell.printed]
    assert [source for source in printing if "getsource" not in source] == []


@pytest.mark.parametrize("number", MODULES)
def test_the_first_view_moves_and_its_tree_answers_no_exercise(number):
    first = next(cell.value for cell in solved(number).cells if isinstance(cell.value, Debugger))
    rec = first.recording.fork(first.at, ticks=first.at + 15)
    assert dist(rec[first.at].values["position"], rec[-1].values["position"]) > 15
    exercises = [each for each in vars(MODULES[number]).values() if isinstance(each, Exercise)]
    assert [each for each in exercises if check(each, first.agent.brain.tree)] == []


def test_every_view_in_lesson_01_is_simple():
    lesson = solved(1)
    views = [cell.value for cell in lesson.cells if isinstance(cell.value, Debugger)]
    assert [each.state.simple for each in [*views, lesson.prediction.state.subject]] == [True] * 5


@pytest.mark.parametrize("fox", [None, (60, 0), (-70, 70)])
def test_01_the_duck_escapes_whether_the_fox_comes_or_is_dragged(fox):
    pond = view(1, "debug(Pond(tree)")
    pond.step(5)
    if fox:
        pond.drag("fox", near(pond, *fox))
    step_until(pond, "flee", "running", within=1 if fox else 450)
    pond.select("eat")
    assert "did not run: `escape` has priority" in pond.caption


def test_01_the_condition_succeeds_once_the_bread_is_dragged_up():
    pond = view(1, "def near_bread")
    assert now(pond).status is FAILURE
    pond.drag("bread", near(pond, 30, 0))
    pond.step()
    assert now(pond).status is SUCCESS


def test_01_the_folded_table_is_what_the_duck_does():
    (text,) = (cell.source for cell in cells(1) if "$x$ afterwards" in cell.source)
    ticks, _, signs, places = (line.split("|")[2:-1] for line in re.findall(r"^\|.*", text, re.M))
    rec = record(Pond(Action(solved(1).names["swim_east"])), ticks=31)
    for tick, sign, x in zip(ticks, signs, places, strict=True):
        if "…" not in tick:
            assert rec[int(tick)].status is {"▶": RUNNING, "✓": SUCCESS}[sign.strip()]
            assert rec[int(tick)].values["position"][0] == int(x)


def test_01_the_answer_is_worked_out_from_the_students_own_action():
    guess = run_lesson(1, edit=("move((4, 0))", "move((0, 0))"), to_prediction=True).prediction
    guess.choose(0)
    assert guess.correct


def test_01_the_duck_with_a_loop_teleports():
    pond = view(1, "def fetch_bread_at_once")
    pond.step()
    assert dist(now(pond).values["position"], pond.world.bread.position) <= 20


@pytest.mark.parametrize("place", [(100, 80), (500, 350)])
def test_02_the_robot_goes_back_for_its_crate_and_waits_for_its_battery(place):
    yard = view(2, "def yard")
    step_until(yard, "haul", "running")
    yard.drag("crate", place)
    step_until(yard, "reach", "running", within=1)
    yard.set("robot.battery", 0)
    step_until(yard, "has_power", "failure", within=1)
    assert not any(now(yard).values["velocity"])
    yard.set("robot.battery", 10)
    step_until(yard, "haul", "success")


def test_02_clicking_the_stubs_gets_the_third_asked_and_leaves_the_prediction_alone():
    lesson = run_lesson(2)
    stubs = lesson.cell('panels=["nodes"]').value
    stubs.force("second", SUCCESS)
    step_until(stubs, "third", "failure", within=1)
    assert lesson.prediction.state.outcome().recording[1].state_of("third") == "idle"


def test_02_with_the_steps_swapped_the_crate_arrives_before_the_robot_reaches_it():
    yard = view(2, "Action(haul), Action(reach)")
    step_until(yard, "reach", "running")
    assert now(yard).state_of("haul") == "success"
    step_until(yard, "reach", "success")


def test_03_the_fox_follows_the_duck_and_its_own_sight():
    meadow = view(3, "def meadow")
    step_until(meadow, "get duck", "running")
    meadow.drag("duck", (580, 20))
    step_until(meadow, "get bread", "running", within=1)
    meadow.drag("duck", near(meadow, 0, -100))
    step_until(meadow, "get duck", "running", within=1)
    meadow.set("fox.sight", 0)
    step_until(meadow, "nap", "running", within=1)


@pytest.mark.parametrize("plan", ["plan A", "plan B"])
def test_03_either_earlier_plan_takes_over_from_plan_c(plan):
    plans = view(3, '"plan A"')
    plans.force("plan B", FAILURE)
    step_until(plans, "plan C", "running", within=1)
    plans.force(plan, RUNNING)
    step_until(plans, "plan C", "halted", within=1)


@pytest.mark.parametrize(
    ("tree", "answer"),
    [
        (Selector(lesson03.escape, lesson03.eat), "At once"),
        (Selector(Sequence(lesson03.is_starving, lesson03.eat), lesson03.flee), "After a meal"),
    ],
)
def test_03_the_answer_is_worked_out_from_the_run(tree, answer):
    pond = Pond(tree)
    pond.duck.hunger, pond.fox.position = 95, pond.duck.position + (70, 30)
    assert lesson03.when_it_flees(pond) == answer


def test_03_a_duck_built_in_the_editor_runs_and_is_there_the_next_time(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    editor = view(3, "edit(")
    assert list(tmp_path.iterdir()) == []
    for node in ["Selector", "Sequence", "is_starving", "eat"]:
        editor.add(node)
    editor.select("Selector")
    editor.add("paddle")
    pond = view(3, "edit(").run()
    step_until(pond, "paddle", "running", within=1)
    step_until(pond, "eat", "running")
    assert pond.agent.hunger > 90
    assert [path.name for path in tmp_path.iterdir()] == ["my_duck.py"]


def test_03_the_debugger_warns_of_the_starved_branch():
    assert "`escape` is starved" in solved(3).cell("debug(pond").value.state.warnings[0]


def test_04_the_first_robot_chatters_and_the_debugger_says_so():
    warehouse = view(4, 'plot="robot.battery")')
    warehouse.step(200)
    assert warehouse.agent.battery <= 21
    assert "chatter" in warehouse.state.warnings[0]


def test_04_the_four_robots_fare_as_the_folded_text_says():
    race = run_lesson(4, to_prediction=True).prediction.state.outcome()
    assert race.at == 400
    assert lesson04.crates_delivered(race) == {
        "no memory": 0,
        "Selector remembers": 1,
        "Sequence remembers": 3,
        "both remember": 1,
    }
    flat = [name for name, rec in race.recordings.items() if rec[-1].values["battery"] == 0]
    assert flat == ["Selector remembers", "both remember"]


def test_04_the_charts_show_the_worker_run_over_and_chatter_at_every_threshold():
    names = solved(4).names
    assert min(names["gaps"]) < 5
    for threshold in (20, 50, 80):
        battery = names["batteries"][f"low under {threshold}%"]
        assert battery[-50:] == pytest.approx([threshold] * 50, abs=3)


def test_04_the_obvious_place_for_give_way_fails_with_a_replay():
    charge = Sequence(lesson04.is_low, lesson04.recharge, memory=True)
    result = check(lesson04.charge, Selector(solved(4).names["give_way"], charge, lesson04.work))
    assert result.status == "failed"
    assert "wipes its memory" in result.misconception


@pytest.mark.parametrize("cell", ["debug(Warehouse(polite)", "debug(Warehouse(tidy)"])
def test_05_the_robot_stops_and_starts_as_the_worker_is_dragged(cell):
    warehouse = view(5, cell)
    for _ in range(2):
        step_until(warehouse, "wait", "running")
        assert not any(now(warehouse).values["velocity"])
        warehouse.drag("worker", (560, 60))
        warehouse.step()
        assert any(now(warehouse).values["velocity"])
        warehouse.drag("worker", near(warehouse, 50, 0))


def test_05_the_robot_of_the_prediction_rolls_over_the_worker():
    warehouse = run_lesson(5, to_prediction=True).prediction.state.outcome()
    assert warehouse.recording[65].state_of("drive") == "halted"
    warehouse.step(13)
    assert now(warehouse).state_of("wait") == "running"
    assert warehouse.agent.position.distance_to(warehouse.world.worker.position) < 5


def planted(view, robot="robot"):
    return view.recording.of(robot)[-1].values["planted"]


@pytest.mark.parametrize(("seconds", "flowers"), [(1, 30), (5, 6), (20, 2), (100, 1)])
def test_06_changing_seconds_changes_the_first_garden_and_nothing_later(seconds, flowers):
    first = "gardener = Selector(Cooldown(Action(plant), seconds="
    lesson = run_lesson(6, edit=(f"{first}12", f"{first}{seconds}"))
    assert planted(lesson.cell(first).value) == flowers
    rationed = lesson.cell("rationed").value
    assert planted(rationed) == planted(rationed, "helper") == 5
    assert planted(lesson.cell("keep_planting").value) == 3
    assert lesson.cell("gardens").value.first_difference == 2


def test_06_only_the_ration_stops_the_robots_at_five_flowers():
    lesson = run_lesson(6, edit=("used == 5", "used == 50"))
    assert planted(lesson.cell("rationed").value) > 5


@pytest.mark.parametrize(
    ("child", "flowers"), [("Force(now_and_then, SUCCESS)", 11), ("now_and_then", 1)]
)
def test_06_without_force_the_gardener_plants_one_flower(child, flowers):
    garden = run_lesson(6, edit=("Force(now_and_then, SUCCESS)", child)).cell("keep_planting").value
    garden.step(120)
    assert (garden.agent.position.x, planted(garden)) == (540, flowers)


def test_06_a_rota_answers_as_the_exercise_says():
    names = solved(6).names
    answers = names["answers"](names["Rota"](Stub("water", "RS"), Stub("weed", "F")))
    assert list(answers.values()) == [RUNNING, SUCCESS, FAILURE, SUCCESS, FAILURE, SUCCESS]


@pytest.mark.parametrize("number", [1, 2, 3])
def test_the_code_that_an_exercise_offers_for_watching_an_answer_runs(number):
    text = "\n".join(cell.source for cell in cells(number))
    (code,) = re.findall(r"To watch it, run `(.*?)`", text)
    watched = eval(code, solved(number).names)
    watched.step(20)
    assert now(watched).status is RUNNING
