"""What lesson 17 says of its planner and of evolution is true, and not of one seed alone."""

from random import Random

import pytest

from btlab import SUCCESS, record
from btlab.course.meadow import CARROTS, CELLS, Meadow
from btlab.worlds import Warehouse
from tests.course.lesson_cells import run_lesson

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


def test_the_pruned_traveller_is_small_and_starts_as_the_tree_written_by_hand(lesson):
    names = lesson.names
    pruned = names["prune"](names["traveller"], lambda tree: names["score"](tree, range(10)))
    assert len(list(pruned.walk())) < len(list(names["traveller"].walk())) / 2
    assert repr(pruned.children[0]) == repr(names["by_hand"].children[0])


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
