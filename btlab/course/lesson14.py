"""The prediction and exercises of lesson 14, the arena."""

from collections.abc import Callable, Iterator
from math import ceil
from random import Random

from btlab import Action, Condition, Node, Recording, Selector, Sequence, Sprite, Vector, record
from btlab.course.checks.exercises import exercise, expect
from btlab.trees import Status
from btlab.views.api import debug
from btlab.views.debugger.debugger import Debugger
from btlab.worlds import Arena, Player
from btlab.worlds.arena.opponents import BANK_SIX, CHASE, FILL_UP, GO_HOME, HIDE, SIP
from btlab.worlds.arena.pieces import touching

MATCHES = {"jittery": 2, "hasty": 2, "steady": 3, "wary": 4, "champion": 8}
"""The fewest matches against each. The closer the contest, the more luck there is to outweigh."""
EXTRA = 10
"""How many more may be played, while the result is in doubt."""
BEHIND, AHEAD = -8, 15
"""The leads that leave no doubt. Luck moves the lead by about 3 stars in a match."""
CURFEW = Sequence(Condition(Player.time_is_short), GO_HOME)
LEAVES = [
    *(Player.has_star, Player.hands_full, Player.is_low, Player.is_charging, Player.is_hunted),
    *(Player.time_is_short, Player.chase, Player.go_home, Player.recharge),
]


def _replay(tree: Node, opponent: str, seed: int) -> Recording:
    arena = Arena(tree, opponent=opponent, seed=seed)
    return record(arena, ticks=arena.duration)


def telling_match(tree: Node) -> Debugger:
    """Replay the worst of three matches against the weakest opponent that outscores a tree.

    If none does, replay the best match against the strongest.
    """
    for opponent in Arena.opponents:
        scores = [Arena(tree, opponent=opponent, seed=seed).play() for seed in range(3)]
        leads = [ours - theirs for ours, theirs in scores]
        if outscored := sum(leads) < 0:
            break
    seed = leads.index(min(leads) if outscored else max(leads))
    return debug(_replay(tree, opponent, seed), plot="player.battery")


def victor(match: Debugger) -> str:
    """Name the opponent that wins a `telling_match`, if there is one."""
    arena = match.world
    if arena.player.score >= arena.rival.score:
        return "none of them"
    return next(name for name in Arena.opponents if name in arena.banner)


def _play(tree: Node, opponent: str, seed: int) -> Player:
    """Return the player as it ends a match."""
    arena = Arena(tree, opponent=opponent, seed=seed)
    try:
        arena.play()
    except Exception:
        _replay(tree, opponent, seed)  # The same error, but with a replay attached.
        raise
    return arena.player


def _beats(tree: Node, opponent: str, matches: dict[int, Player]) -> bool:
    """Expect a tree to beat an opponent, in these matches by seed and in more if it is close."""
    players = dict(matches)
    while True:
        ours = sum(player.score for player in players.values())
        theirs = sum(player.rival.score for player in players.values())
        won = sum(player.score > player.rival.score for player in players.values())
        played, lead = len(players), ours - theirs - theirs / 10
        beaten = lead >= 0 and 2 * won > played
        is_clear = lead >= AHEAD if beaten else lead <= BEHIND or ours == 0
        if is_clear or played == len(matches) + EXTRA:
            break
        seed = max(players) + 1
        players[seed] = _play(tree, opponent, seed)
    if beaten:
        return True
    worst = min(players, key=lambda seed: players[seed].score - players[seed].rival.score)
    scores = f"Against `{opponent}` you won {won} of {played} matches, with {ours} stars to its"
    wanted = "score at least a tenth more than it" if lead < 0 else "win more than half of them"
    message = f"{scores} {theirs}. You need to {wanted}. Your worst match was on seed {worst}."
    expect(False, message, replay=_replay(tree, opponent, worst))
    return False


@exercise(
    variable="climber",
    points=2,
    scenarios=1,
    leaves=LEAVES,
    hints=[
        "Start charging on one condition, and carry on for as long as another holds.",
        "Near the whistle, nothing matters more than getting home.",
        "`chase` never fails, so no branch after it gets a turn.",
    ],
    wrong={
        "It plays as `starter` does, and does not head home when time is short.": Selector(
            SIP, HIDE, BANK_SIX, CHASE
        ),
        "It charges well, but does not head home when time is short.": Selector(
            HIDE, FILL_UP, BANK_SIX, CHASE
        ),
    },
)
def first_rungs(answer: Node, seed: int) -> None:
    """Climb the first two rungs"""
    rungs = {
        opponent: {each: _play(answer, opponent, each) for each in range(first, first + 3)}
        for opponent, first in [("jittery", seed), ("hasty", seed + 3)]
    }
    late = [
        (opponent, each)
        for opponent, matches in rungs.items()
        for each, player in matches.items()
        if not touching(player, player.home)
    ]
    if len(late) > 1:
        wanted = "You should be home at the whistle in at least 5 of 6 matches"
        opponent, first = late[0]
        player = rungs[opponent][first]
        state = "dazed" if player.dazed else "on the field" if player.battery else "out of charge"
        got = (
            f"and were in {6 - len(late)}. Against `{opponent}` on seed {first} you ended {state}."
        )
        expect(False, f"{wanted}, {got}", replay=_replay(answer, opponent, first))
    elif _beats(answer, "jittery", rungs["jittery"]):
        _beats(answer, "hasty", rungs["hasty"])


def _meetings(random: Random) -> Iterator[tuple[Vector, Sprite, int]]:
    """Yield a start, a star, and the ticks until they could meet, however many that is."""
    for _ in range(20):
        # Each scene is built backwards, from a meeting that falls half way between two ticks.
        ticks, bearing = random.randint(1, 50), random.uniform(0, 360)
        start = Vector(random.uniform(100, 500), random.uniform(100, 300))
        spot = start + Vector.polar(8 * (ticks - 0.5), degrees=bearing)
        velocity = Vector.polar(random.uniform(4, 8), degrees=bearing + random.uniform(60, 300))
        yield start, Sprite(spot - velocity * (ticks - 0.5), velocity, name="star"), ticks
    # The edges are in whole numbers, so that rounding cannot decide them.
    for x, speed, ticks in (0, 4, 0), (16, -8, 1), (80, 0, 10), (312, 0, 39), (8, 8, 40):
        yield Vector(100, 200), Sprite((100 + x, 200), (speed, 0), name="star"), ticks


@exercise(
    variable="meeting_time",
    hints=[
        "After t ticks the star is at star.position + star.velocity * t.",
        "In t ticks you can reach anything within 8 * t. Try each t in turn.",
    ],
    wrong={
        "That is the time to where the star is now, and by then it has gone.": lambda start, star: (
            min(40, ceil(start.distance_to(star.position) / 8))
        ),
        "Adding the two speeds is right only for a star that comes head on.": lambda start, star: (
            min(40, ceil(start.distance_to(star.position) / (8 + star.velocity.length)))
        ),
    },
)
def meeting(answer: Callable[[Vector, Sprite], object], seed: int) -> None:
    """Work out when you could meet a star"""
    for start, star, ticks in _meetings(Random(seed)):
        before = star.position, star.velocity
        scene = f"From {start}, with a star at {star.position} and its velocity {star.velocity}"
        got = answer(start, star)
        expect(got == min(ticks, 40), f"{scene}, I expected {min(ticks, 40)} and got {got!r}.")
        message = "It changed the star, which breaks the safety rules. Use a variable of your own."
        expect((star.position, star.velocity) == before, message)


def _only_chase(player: Player) -> Status:
    """Play as `climber` does. Students can read this file, so that tree must not be in it."""
    must_leave = player.time_is_short() or player.is_hunted()
    if not must_leave and (player.is_low() or player.is_charging()):
        return player.recharge()
    return player.go_home() if must_leave or player.hands_full() else player.chase()


@exercise(
    variable="contender",
    points=4,
    scenarios=1,
    hints=[
        "Keep your priorities, and replace `chase`: seek the spot where you would meet a star.",
        "The nearest star may be flying away. Choose the one that you can meet soonest.",
        "Pass over a star that would bounce first, and start from where your momentum will have "
        "carried you in three ticks.",
    ],
    wrong={
        "It aims at where a star is, and the stars are as fast as you.": Action(_only_chase),
        "It only chases, and stars count only once they are carried home.": Action(Player.chase),
    },
)
def all_five(answer: Node, seed: int) -> None:
    """Beat all five opponents"""
    for opponent, matches in MATCHES.items():
        # These seeds are far from the ladder's, so a tree cannot be fitted to them by accident.
        seeds = range(1000 + 20 * seed, 1000 + 20 * seed + matches)
        if not _beats(answer, opponent, {each: _play(answer, opponent, each) for each in seeds}):
            return
