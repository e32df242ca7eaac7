from itertools import pairwise

import pytest

from btlab import Action, Effect, MoveTo, Sequence, Set, TreeError, debug, record
from btlab.views.stage.scene import compose
from btlab.views.stage.shapes import Text
from btlab.worlds import Arena, Player

TREES = Arena.opponents
IDLE = Effect(lambda player: None)


def steps(arena, count):
    for _ in range(count):
        arena.step()
    return arena


@pytest.mark.parametrize(("lower", "higher"), list(pairwise(TREES)))
def test_each_opponent_beats_the_one_below_on_most_seeds(lower, higher):
    ladder = Arena.ladder(TREES[higher], seeds=range(9), opponents={lower: TREES[lower]})
    assert ladder.beaten == [lower]


@pytest.mark.parametrize("action", [Player.chase, Player.go_home, Player.recharge])
def test_no_single_action_gets_past_the_second_rung(action):
    assert not Arena.ladder(Action(action), seeds=range(3), opponents={"h": TREES["hasty"]}).beaten


@pytest.mark.parametrize("seed", range(3))
def test_trees_that_swap_sides_swap_scores(seed):
    ours, theirs = Arena(TREES["champion"], opponent="steady", seed=seed).play()
    assert ours != theirs
    assert Arena(TREES["steady"], opponent="champion", seed=seed).play() == (theirs, ours)


def test_being_ticked_first_changes_nothing():
    usual, swapped = Arena(opponent="wary"), Arena(opponent="wary")
    swapped._sprites = {"rival": swapped.rival} | swapped._sprites
    assert usual.play() == swapped.play()
    assert [s.position for s in usual.sprites] == [swapped[s.name].position for s in usual.sprites]


@pytest.mark.parametrize(("gap", "carried"), [(-5, (0, 0)), (-6, (1, 0)), (-4, (0, 1))])
def test_the_nearer_player_takes_a_star_and_a_dead_heat_goes_to_neither(gap, carried):
    arena = Arena(IDLE, opponent=IDLE)
    arena["star"].position, arena["star"].velocity = (300, 20), (0, 0)
    arena["star"].update = lambda: None
    arena.player.position, arena.rival.position = (305, 20), (300 + gap, 20)
    arena.step()
    assert (arena.player.carrying, arena.rival.carrying) == carried


def test_a_hawk_robs_only_a_player_that_is_away_from_home():
    arena = Arena(IDLE, opponent=IDLE)
    arena.player.position, arena.player.carrying = (300, 10), 3
    steps(arena, 230)
    assert (arena.player.carrying, arena.player.dazed > 0, arena.rival.dazed) == (0, True, 0)


@pytest.mark.parametrize("seed", range(10))
def test_the_default_runs_for_long_without_a_warning(seed):
    rec = record(Arena(seed=seed, duration=2000), ticks=2000)
    assert rec.warnings == []
    assert rec[2000].values["score"] > rec[1000].values["score"] > 0


def test_a_replay_shows_the_match_that_was_played_and_stops_at_the_whistle():
    ours, theirs = Arena(duration=300, seed=4).play()
    view = debug(Arena(duration=300, seed=4), ticks=320)
    words = [shape.text for shape in compose(view.state.shown).shapes if isinstance(shape, Text)]
    assert f"player {ours} : {theirs} steady · full time" in words
    assert view.recording[320].values == view.recording[300].values


BREACHES = {
    "changed its own position": Set("position", (300, 200)),
    "changed its own velocity": Set("velocity", (8, 0)),
    "changed its own score": Set("score", 99),
    "changed its own max_force": Set("max_force", 99),
    "changed its own hands_full": Effect(lambda p: setattr(p, "hands_full", bool)),
    "asked for a speed of 50, and the limit is 8": MoveTo((300, 200), speed=50),
    "changed the battery of (rival|player)": Effect(lambda p: setattr(p.rival, "battery", 0)),
    "changed the steering of (rival|player)": Effect(lambda p: p.rival.push((1, 0))),
    "changed the brain of (rival|player)": Effect(lambda p: setattr(p.rival.brain, "paused", True)),
    "changed the position of star": Effect(lambda p: setattr(p.stars()[0], "position", p.position)),
    "changed the duration of the arena": Effect(lambda p: setattr(p.world, "duration", 1)),
    "added or removed a sprite": Effect(lambda p: p.world.remove(p.hawk)),
}


@pytest.mark.parametrize(("breach", "cheat"), BREACHES.items(), ids=BREACHES)
def test_a_breach_names_the_culprit_and_what_it_did(breach, cheat):
    for culprit, arena in ("player", Arena(cheat)), ("rival", Arena(opponent=cheat)):
        with pytest.raises(TreeError, match=f"'{culprit}' broke .* tick 1: it {breach}"):
            arena.step()


def test_a_tree_may_keep_notes_and_use_move_but_keeps_its_momentum():
    arena = steps(Arena(Sequence(Set("plan", "east"), MoveTo((300, 195)))), 2)
    assert arena.player.plan == "east"
    assert arena.player.velocity == pytest.approx((2.2, 0))


def test_the_ladder_is_a_table_in_which_names_stay_text():
    ladder = Arena.ladder(TREES["steady"], seeds=[7], opponents={"<b>": IDLE})
    ours, _ = ladder.scores["<b>"][7]
    assert repr(ladder).splitlines()[1].split() == f"<b> 1 0 0 {ours} : 0 7 ✓ yes".split()
    assert "<td>&lt;b&gt;</td>" in ladder._repr_html_()


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda: Arena(opponent="champ"), "champion"),
        (lambda: Arena(duration=0), "duration"),
        (lambda: Arena.ladder(IDLE, seeds=5), r"range\(5\)"),
        (lambda: Arena.ladder(IDLE, opponents=[IDLE]), "dict of names"),
    ],
)
def test_a_mistake_gets_advice(mistake, advice):
    with pytest.raises(TreeError, match=advice):
        mistake()
