import marshal

import pytest

from btlab import RUNNING, Action, Effect, MoveTo, Selector, Sequence, TreeError, record
from btlab.motion.sprite import body_of
from btlab.worlds import Arena
from btlab.worlds.arena.remote import Pitch, Rerun, Seat

TREES = Arena.opponents


def shadow(player):
    """Read the rival, the hawk, the clock and the walls, keep a note, and draw random numbers."""
    player.bumps = getattr(player, "bumps", 0) + player.bumped
    player.push((player.rival.heading.y, -1 if player.ticks_left % 200 > 100 else 0.3))
    player.push(player.hawk.velocity * 0.01 * player.bumps * player.brain.random.random())
    return RUNNING


def play(trees, seed):
    pitch, moves = Pitch(seed), []
    seats = [Seat(tree, side, seed) for side, tree in enumerate(trees)]
    while pitch.ticks < pitch.duration:
        state = marshal.loads(marshal.dumps(pitch.state()))
        moves.append([seat.decide(state) for seat in seats])
        for side, steering in enumerate(moves[-1]):
            pitch.steer(side, steering)
        pitch.step()
    return pitch, seats, moves


def seen(arena):
    def public(thing):
        return {key: value for key, value in vars(thing).items() if key[0] != "_"}

    return [(body_of(it), public(it) | {"bumps": None}) for it in arena.sprites]


@pytest.mark.parametrize(
    "trees",
    [
        (TREES["champion"], TREES["hasty"]),
        (TREES["jittery"], Action(shadow)),
        (Sequence(MoveTo((300, 200)), MoveTo((45, 195))), Selector(TREES["wary"])),
    ],
    ids=["forces", "all that can be read", "velocities"],
)
def test_a_match_goes_exactly_as_it_does_in_one_arena(trees):
    arena = Arena(trees[0], opponent=trees[1], seed=3)
    arena.play()
    pitch, _, moves = play(trees, 3)
    rerun = Rerun(3, moves)
    rerun.play()
    assert seen(pitch) == seen(arena) == seen(rerun)


def test_a_seat_shows_every_public_field_of_the_real_match():
    pitch, seat = Pitch(1), Seat(Effect(lambda player: None), 1, 1)
    drivers = [Seat(TREES[name], side, 1) for side, name in enumerate(["hasty", "steady"])]
    for _ in range(400):
        seat.decide(state := pitch.state())
        assert seen(seat.arena) == seen(pitch)
        for side, driver in enumerate(drivers):
            pitch.steer(side, driver.decide(state))
        pitch.step()


def test_a_tree_may_turn_its_player():
    pitch = Pitch(0)
    seat = Seat(Effect(lambda p: (p.push((1, 0)), setattr(p, "heading", (0, 2)))), 0, 0)
    pitch.steer(0, seat.decide(pitch.state()))
    pitch.step()
    assert (pitch.player.heading, pitch.player.velocity) == ((0, 1), (1, 0))


def test_forces_that_overflow_are_refused_before_the_step():
    with pytest.raises(TreeError, match="'rival'"):
        Pitch(0).steer(1, [("force", 1e308, 0.0)] * 2)


def test_a_recording_of_a_rerun_ends_on_the_score():
    pitch, _, moves = play((TREES["champion"], TREES["steady"]), 0)
    banner = record(Rerun(0, moves), ticks=600).store[600].world["banner"]
    assert banner == f"{pitch.player.score} : {pitch.rival.score}"
