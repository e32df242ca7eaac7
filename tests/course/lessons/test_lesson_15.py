"""Lesson 15: what its cells show, and what happens when a student does as the text says."""

from functools import cache

import pytest

from btlab import record
from btlab.course import lesson15
from tests.course.lesson_cells import run_lesson

solved = cache(run_lesson)

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("lesson 15")]


def rows(text):
    return [[str(cell) for cell in row] for row in solved(15).cell(text).value.cells[1:]]


@pytest.mark.parametrize(
    ("edit", "answer"),
    [
        (("440, 70", "300, 70"), "Nowhere"),
        (("440, 70", "300, 360"), "At B"),
        (("440, 70", "440, 360"), "At B and C"),
        (("#   #A", "#    A"), "At A and C"),
    ],
)
def test_each_of_the_three_tests_of_sight_decides_one_place(edit, answer):
    museum = run_lesson(15, edit=edit, to_prediction=True).prediction.state.subject
    assert lesson15.places_in_sight(museum) == answer


def test_the_coin_comes_back_on_rewinding():
    view = solved(15).cell("def corner").value
    view.step(60)
    assert len(view.world.tiles.find("*")) == 1
    assert view.recording.store[0].tiles != view.recording.store[60].tiles


def test_the_nearest_coin_for_a_crow_is_the_furthest_on_foot():
    assert rows("def crow") == [["(1, 1)", "6", "6"], ["(9, 1)", "2", "14"]]


def test_only_the_thief_that_counts_steps_gets_the_coins():
    assert rows("def coins_left") == [["crow", "2"], ["steps", "0"]]


def test_a_star_mends_both_faults_of_breadth_first_search():
    wide, star = (lesson15.Search(solved(15).names[name]) for name in ("breadth_first", "a_star"))
    assert wide.steps == len(wide.path(wide.start, wide.goal)) - 1
    assert wide.looked_at > len(wide.tiles.find(" ~SX")) / 2
    assert star.cost < wide.cost
    assert star.looked_at < wide.looked_at / 2


def test_the_cell_whose_moves_are_shown_has_mud_on_its_right():
    assert solved(15).cell("field_moves").value == {(11, 5): 4, (9, 5): 1, (10, 4): 1, (10, 6): 1}


def test_the_time_limit_is_the_one_in_the_text():
    assert lesson15.in_the_dark(solved(15).names["forager"]).duration == 990


def test_a_forager_that_counts_ticks_in_place_of_steps_is_mostly_caught():
    edit = "mine[cell] < its[cell]", "3 * mine[cell] < 5 * its[cell]"
    tree = run_lesson(15, edit=edit).names["forager"]
    games = [lesson15.in_the_dark(tree, seed=seed).play() for seed in range(1000, 1005)]
    assert games.count("caught") > 3


def test_a_search_is_shown_to_its_end():
    search = lesson15.Search(solved(15).names["a_star"])
    last = record(search, ticks=100)[-1]
    assert last.values["position"] == list(search.centre_of(search.goal))


def test_the_model_ambush_works_in_other_scenes():
    games = (lesson15.Getaway(solved(15).names["ambush"], seed=seed) for seed in range(100, 120))
    assert {game.play() for game in games} == {"caught"}


def test_the_game_that_the_text_suggests_is_won():
    assert lesson15.in_the_dark(solved(15).names["forager"], seed=1).play() == "won"
