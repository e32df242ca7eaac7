"""The prediction and exercises of lesson 14, the arena."""

from collections.abc import Callable
from random import Random

from btlab import Action, Condition, Node, Recording, Selector, Sequence, Sprite, Vector, record
from btlab.course.checks.exercises import exercise, expect
from btlab.views.api import debug
from btlab.views.debugger.debugger import Debugger
from btlab.worlds import Arena, Player
from btlab.worlds.arena.opponents import BANK_SIX, CHASE, FILL_UP, GO_HOME, HIDE, SIP
from btlab.worlds.arena.pieces import touching

MATCHES = {"jittery": 2, "hasty": 2, "steady": 3, "wary": 4, "champion": 8}
"""The closer the contest, the more matches it takes to tell skill from luck."""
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


def _outscore(tree: Node, opponent: str, seeds: range) -> dict[int, Player] | None:
    """Return how the player ended each match, or None if the tree did not win by enough."""
    players = {}
    for seed in seeds:
        arena = Arena(tree, opponent=opponent, seed=seed)
        try:
            for _ in range(arena.duration):
                arena.step()
        except Exception:
            _replay(tree, opponent, seed)  # The same error, but with a replay attached.
            raise
        players[seed] = arena.player
    ours = sum(player.score for player in players.values())
    theirs = sum(player.rival.score for player in players.values())
    if ours > theirs and 10 * ours >= 11 * theirs:
        return players
    worst = min(seeds, key=lambda seed: players[seed].score - players[seed].rival.score)
    scores = f"Over {len(seeds)} matches you scored {ours} and `{opponent}` scored {theirs}."
    advice = f"You need at least a tenth more than it has. Your worst match was on seed {worst}."
    expect(False, f"{scores} {advice}", replay=_replay(tree, opponent, worst))
    return None


_CHATTERS = Selector(CURFEW, SIP, BANK_SIX, CHASE)


@exercise(
    variable="climber",
    points=2,
    scenarios=1,
    leaves=LEAVES,
    hints=[
        "Start charging on one condition, and carry on for as long as another holds.",
        "Near the whistle, nothing matters more than getting home.",
    ],
    wrong={
        "With one threshold, it leaves the charger as soon as it stops being low.": _CHATTERS,
        "Nothing in the tree watches the clock.": Selector(HIDE, FILL_UP, BANK_SIX, CHASE),
        "`chase` never fails, so no branch after it gets a turn.": Selector(CHASE, CURFEW, FILL_UP),
    },
)
def first_rungs(answer: Node, seed: int) -> None:
    """Climb the first two rungs"""
    late = []
    for opponent, seeds in ("jittery", range(seed, seed + 3)), ("hasty", range(seed + 3, seed + 6)):
        if (players := _outscore(answer, opponent, seeds)) is None:
            return
        late += [(opponent, s) for s in seeds if not touching(players[s], players[s].home)]
    if len(late) > 1:
        wanted = "You should be home at the whistle in at least 5 of 6 matches"
        expect(False, f"{wanted}, and were in {6 - len(late)}.", replay=_replay(answer, *late[0]))


@exercise(
    variable="meeting_time",
    hints=[
        "After t ticks the star is at star.position + star.velocity * t.",
        "In t ticks you can reach anything within 8 * t. Try each t in turn.",
    ],
    wrong={
        "That is the time to where the star is now, and by then it has gone.": lambda start, star: (
            min(40, -(-start.distance_to(star.position) // 8))
        ),
        "Adding the two speeds is right only for a star that comes head on.": lambda start, star: (
            min(40, -(-start.distance_to(star.position) // (8 + star.velocity.length)))
        ),
    },
)
def meeting(answer: Callable[[Vector, Sprite], object], seed: int) -> None:
    """Work out when you could meet a star"""
    random = Random(seed)
    for _ in range(20):
        # Each scene is built backwards, from a meeting that falls half way between two ticks.
        ticks, bearing = random.randint(5, 50), random.uniform(0, 360)
        start = Vector(random.uniform(100, 500), random.uniform(100, 300))
        spot = start + Vector.polar(8 * (ticks - 0.5), degrees=bearing)
        velocity = Vector.polar(random.uniform(4, 8), degrees=bearing + random.uniform(60, 300))
        star = Sprite(spot - velocity * (ticks - 0.5), velocity, name="star")
        scene = f"From {start}, with a star at {star.position} and its velocity {velocity}"
        got = answer(start, star)
        expect(got == min(ticks, 40), f"{scene}, I expected {min(ticks, 40)} and got {got!r}.")


_ONLY_CHASES = Selector(CURFEW, HIDE, FILL_UP, BANK_SIX, CHASE)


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
        "`chase` aims at where a star is, and the stars are as fast as you.": _ONLY_CHASES,
        "Stars count only once they are carried home.": Action(Player.chase),
    },
)
def all_five(answer: Node, seed: int) -> None:
    """Beat all five opponents"""
    for opponent, matches in MATCHES.items():
        # These seeds are far from the ladder's, so a tree cannot be fitted to them by accident.
        first = 1000 + 10 * seed
        if _outscore(answer, opponent, range(first, first + matches)) is None:
            return
