"""Two robots race to catch stars and carry them home."""

from collections.abc import Iterable, Mapping
from random import Random
from types import MappingProxyType

from btlab.motion.pen import Pen, stands_for
from btlab.motion.sprite import attach
from btlab.motion.world import World, take_step
from btlab.trees import TreeError, Trees, suggest, whole
from btlab.worlds import drawings
from btlab.worlds.arena.ladder import Ladder
from btlab.worlds.arena.opponents import OPPONENTS
from btlab.worlds.arena.pieces import HUNT, Star, line_up, settle
from btlab.worlds.arena.referee import RefereedBrain

CALM = 130, 170
"""The ticks from one hunt to the next."""


class Arena(World):
    """A match between two trees, whose robots catch stars and carry them home.

    Each half mirrors the other, so trees that swap sides swap scores.

    Args:
        tree: The tree of `player`, or a name from `Arena.opponents`. The default is "champion".
        seed: Fixes where the stars appear, when the hawks hunt, and both brains' random numbers.
        opponent: The tree of `rival`, or a name from `Arena.opponents`.
        duration: How many ticks the match lasts.

    >>> ours, theirs = Arena(opponent="hasty").play()
    >>> ours > theirs
    True
    """

    ground = "grass"
    pace = 20
    opponents = MappingProxyType(OPPONENTS)
    """The five opponents' trees by name, weakest first."""

    def __init__(
        self,
        tree: Trees | str | None = None,
        *,
        seed: int = 0,
        opponent: Trees | str = "steady",
        duration: int = 600,
    ) -> None:
        super().__init__(seed=seed)
        self.duration = whole("Arena", "duration", duration, 1)
        self._title = opponent if isinstance(opponent, str) else "rival"
        trees = _tree("champion" if tree is None else tree), _tree(opponent)
        self.player, self.rival = line_up(self)
        for player, its_tree in zip((self.player, self.rival), trees, strict=True):
            attach(player, self, RefereedBrain(its_tree, player, seed=seed))
        self._stars = [
            self.add(Star(f"{seed} {pair}", side)) for pair in (0, 1) for side in (-1, 1)
        ]
        # A tree may draw on world.random, so the hawks keep a calendar of their own.
        self._calendar = Random(f"{seed} hawks")
        self._next_hunt = self._calendar.randint(*CALM)
        self._announce()

    def play(self) -> tuple[int, int]:
        """Play to the end, without recording, and return our score and the rival's."""
        while self.ticks < self.duration:
            self.step()
        return self.player.score, self.rival.score

    @classmethod
    def ladder(
        cls,
        tree: Trees,
        *,
        seeds: Iterable[int] = range(5),
        opponents: Mapping[str, Trees] = opponents,
    ) -> Ladder:
        """Play each opponent once on each seed, and return the table of results.

        Args:
            tree: The tree to try.
            seeds: One seed for each match against an opponent.
            opponents: A dict of names and trees. The default is `Arena.opponents`.
        """
        chosen = list(seeds) if isinstance(seeds, Iterable) else []
        if not chosen:
            raise TreeError(f"The ladder has seeds={seeds!r}. Give it some: seeds=range(5).")
        if not isinstance(opponents, Mapping):
            raise TreeError('The opponents are a dict of names and trees: {"Ada": her_tree}.')
        return Ladder(
            {
                name: {seed: cls(tree, seed=seed, opponent=other).play() for seed in chosen}
                for name, other in opponents.items()
            }
        )

    def step(self, event: object = None) -> None:
        """Play one tick. After the end of the match, nothing moves."""
        if self.ticks >= self.duration:
            self.ticks += 1
            return
        # The stars move themselves, and a ladder is too many matches to move what stands still.
        take_step(self, event, skip_idle=True)
        settle((self.player, self.rival), self._stars)
        if self.ticks == self._next_hunt:
            self._next_hunt += self._calendar.randint(*CALM)
            self.player.hawk.hunting = self.rival.hawk.hunting = HUNT
        self._announce()

    def on_draw(self, pen: Pen) -> None:
        """Draw the grass, and write the score."""
        drawings.ground(pen, self, drawings.grass)
        stands_for(pen, "banner")
        drawings.banner(pen, self.size, self.banner)

    def _announce(self) -> None:
        left = self.duration - self.ticks
        clock = f"{left} to go" if left else "full time"
        self.banner = f"player {self.player.score} : {self.rival.score} {self._title}  ·  {clock}"


def _tree(given: Trees | str) -> Trees:
    if isinstance(given, str) and given not in OPPONENTS:
        raise TreeError(f"The arena has no opponent named {given!r}. {suggest(given, OPPONENTS)}")
    return OPPONENTS[given] if isinstance(given, str) else given
