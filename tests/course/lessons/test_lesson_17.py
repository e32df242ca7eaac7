"""What lesson 17 says of its planner and of evolution is true, and not of one seed alone."""

import re
from functools import cache
from random import Random

import pytest

from btlab import SUCCESS, record
from btlab.course import check, lesson17
from btlab.course.meadow import CARROTS, CELLS, Meadow
from btlab.worlds import Warehouse
from tests.course.lesson_cells import run_lesson
from tests.course.tried.lesson17 import WRONG, prune

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("lesson 17's claims")]
UNSEEN = range(5000, 5040)


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(17)


def test_the_planned_tree_reaches_the_goal_and_the_short_one_grows_into_it(lesson):
    names = lesson.names
    assert record(Warehouse(names["planned"], battery=100), ticks=200)[-1].status is SUCCESS
    assert "has_key" not in repr(names["short"])
    assert repr(names["mended"]) == repr(names["planned"])


def test_few_mutations_help(lesson):
    assert 0 < lesson.names["outcomes"]["better"] < 20


def test_the_champion_wins_only_in_training_and_the_traveller_keeps_up(lesson):
    score, trees = lesson.names["score"], lesson.names["trees"]
    assert max(trees, key=lambda name: score(trees[name], [1])) == "champion"
    ours, champion, traveller = (score(tree, UNSEEN) for tree in trees.values())
    assert champion < ours - 2
    assert traveller == pytest.approx(ours, abs=0.5)
    assert lesson.cell("champion = evolve").printed.count("generation") == 10


def test_other_dice_overfit_too(lesson):
    score, ours = lesson.names["score"], lesson.names["by_hand"]
    champion = lesson.names["evolve"](lambda generation: [1], Random(1))
    assert score(champion, [1]) > score(ours, [1])
    assert score(champion, UNSEEN) < score(ours, UNSEEN) - 2


def test_the_short_tree_plays_as_the_champion_does_and_is_nearly_always_caught(lesson):
    play, short, champion = (lesson.names[name] for name in ("play", "in_short", "champion"))
    games = [play(champion, seed) for seed in [1, *UNSEEN]]
    assert [play(short, seed) for seed in [1, *UNSEEN]] == games
    assert not games[0]["caught"]
    assert sum(game["caught"] for game in games) > 0.8 * len(UNSEEN)
    assert len(list(short.walk())) == 9


def test_in_the_meadow_that_is_shown_a_near_carrot_lures_the_champion_to_the_fox(lesson):
    rec = lesson.cell("debug(Meadow(in_short").value.recording
    assert rec.first(lambda frame: frame.values["caught"]) == 10
    assert rec[10].state_of("carrot_is_near") == "success"
    assert lesson.names["score"](lesson.names["by_hand"], [1002]) > 3 * rec[10].values["eaten"]


def test_most_of_the_traveller_never_runs_and_nearly_all_of_the_champion_does(lesson):
    rows = lesson.cell("def usage").value.cells[2:]
    champion, traveller = (int(idle) / int(nodes) for _, nodes, idle in rows)
    assert champion < 0.1
    assert traveller > 0.5


def pruned(lesson, source, seeds):
    names = dict(lesson.names)
    exec(source, names)
    score = cache(lambda tree: names["score"](tree, range(seeds)))
    return names["prune"](names["traveller"], score)


def test_pruning_on_ten_seeds_overfits_or_not_by_the_order_of_the_cuts(lesson):
    score, ours = lesson.names["score"], lesson.names["by_hand"]
    assert repr(pruned(lesson, prune(places="list(tree.walk())[:0:-1]"), 10)) == repr(ours)
    assert score(pruned(lesson, prune(), 10), UNSEEN) < score(ours, UNSEEN) - 2
    assert repr(pruned(lesson, prune(), 30)) == repr(ours)


@pytest.mark.parametrize("exercise", ["expansion", "bloat"])
def test_a_message_prints_no_long_tree_and_no_tree_twice(lesson, exercise):
    for source, *_ in WRONG[exercise].values():
        names = dict(lesson.names)
        exec(source, names)
        task = getattr(lesson17, exercise)
        message = check(task, names[task.variable]).message
        trees = re.findall(r"`((?:Selector|Sequence)\(.*?)`", message)
        assert len(set(trees)) == len(trees)
        assert len(message) < 300


def test_the_tiles_show_where_the_carrots_are_and_a_caught_rabbit_eats_no_more(lesson):
    meadow, eaten = Meadow(lesson.names["to_carrot"], seed=0), []
    for _ in range(150):
        meadow.step()
        assert {meadow.tiles[cell] for cell in meadow.carrots} == {"c"}
        assert "".join(meadow.tiles.layout.rows).count("c") == CARROTS
        eaten += [meadow.rabbit.eaten] * meadow.rabbit.caught
    assert len(eaten) > 1
    assert len(set(eaten)) == 1


def test_the_animals_heed_a_drag_and_any_number_of_walls(lesson):
    meadow = Meadow(lesson.names["by_hand"], seed=0)
    homes = {meadow.rabbit: (0, 0), meadow.fox: (9, 6)}
    for animal, cell in homes.items():
        animal.position = meadow.centre_of(cell)
    for cell in set(CELLS) - set(homes.values()):
        meadow.tiles[cell] = "#"
    for _ in range(10):
        meadow.step()
    assert {animal: animal.cell for animal in homes} == homes
    assert meadow.rabbit.eaten == 0
