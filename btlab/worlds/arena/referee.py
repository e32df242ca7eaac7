"""The safety rules: a tree may look at anything, steer its own player and keep notes on it."""

from collections.abc import Iterator
from itertools import compress, count
from operator import ne

from btlab.motion.sprite import each_request, motion_of
from btlab.trees import Brain, Status, TreeError
from btlab.trees.taps import top_run
from btlab.worlds.arena.pieces import TOP_SPEED, Player

RULE = (
    "A tree may look at anything, but may only steer its own player, with player.push(force), "
    "and keep notes on it in fields of its own."
)
GIVEN = frozenset([*dir(Player), *Player.__annotations__, "name"]) - {"heading"}
"""What a tree may not change on its own player. Any other field is steering or a note."""
MOTION = "position", "velocity", "heading", "steering"
"""What errors call the four values from `motion_of`."""


class RefereedBrain(Brain):
    """A player's brain, which refuses a tick in which its tree has broken a rule."""

    def tick(self, event: object = None, *, dt: float = 1.0) -> Status:
        referee = Referee(self.agent)
        status = super().tick(event, dt=dt)
        if breach := next(referee.breaches(), None):
            raise TreeError(
                f"The tree of {self.agent.name!r} broke the safety rules on tick "
                f"{referee.world.ticks}: it {breach}. {RULE}"
            )
        return status


class Referee:
    """Notes how things stand before one player's tree ticks, to check them afterwards."""

    def __init__(self, player: Player) -> None:
        self.world, self.player, self.sprites = player.world, player, player.world.sprites
        self.fields = [thing.__dict__.copy() for thing in (self.world, *self.sprites)]
        self.motions, self.brain = list(map(motion_of, self.sprites)), _progress(player.rival)

    def breaches(self) -> Iterator[str]:
        for kind, _, vector in each_request(motion_of(self.player)[-1]):
            if kind == "velocity" and vector.length > TOP_SPEED + 1e-6:
                yield f"asked for a speed of {vector.length:g}, and the limit is {TOP_SPEED:g}"
        if self.world.sprites != self.sprites:
            yield "added or removed a sprite"
        for thing, key in self._changes():
            if thing is not self.player:
                yield f"changed the {key} of {getattr(thing, 'name', 'the arena')}"
            elif key in GIVEN:
                yield f"changed its own {key}"

    def _changes(self) -> Iterator[tuple[object, str]]:
        if _progress(self.player.rival) != self.brain:
            yield self.player.rival, "brain"
        motions = list(map(motion_of, self.sprites))
        # A ladder is many matches, so what is unchanged is passed over without a loop in Python.
        for i in compress(count(), map(ne, self.motions, motions)):
            for key in compress(MOTION, map(ne, self.motions[i], motions[i])):
                yield self.sprites[i], key
        for thing, old in zip((self.world, *self.sprites), self.fields, strict=True):
            if (new := thing.__dict__) != old:
                yield from ((thing, k) for k in old | new if old.get(k, ...) != new.get(k, ...))


def _progress(player: Player) -> object:
    brain = player.brain
    return brain and (brain.paused, brain.tree, brain.ticks, top_run(brain, brain.tree).status)
