"""A match whose trees are elsewhere, each in an arena of its own.

The `Pitch` is the real match. On each tick it gives every `Seat` the state of play, and takes back
only that player's steering. Whatever else a tree does, it does to its own copy.
"""

from collections.abc import Sequence
from typing import cast

from btlab.motion import Sprite
from btlab.motion.sprite import attach, body_of, each_request, motion_of, set_body
from btlab.motion.stepping import forget_requests, requested_velocity
from btlab.motion.vector import finite_vector
from btlab.trees import Brain, Trees
from btlab.trees.leaves import Effect
from btlab.worlds.arena.game import Arena
from btlab.worlds.arena.pieces import Hawk, Player, Star

FIELDS: dict[type, tuple[str, ...]] = {
    Player: ("battery", "carrying", "score", "dazed", "max_speed", "look"),
    Hawk: ("hunting",),
    Star: (),
}
"""What play changes in each kind of piece, besides its motion."""

Steering = Sequence[tuple[str, float, float]]
"""One player's wishes on one tick. Each is a "force", a "velocity" or a "heading", with x and y."""
State = tuple[int, str, list[tuple[tuple[float, ...], dict[str, object]]]]
"""The ticks so far, the banner, and each piece's motion and fields. All are built-in types."""


class Pitch(Arena):
    """An arena with no trees. Before each step, `steer` both players."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed=seed, opponent=Arena.opponents["steady"])
        for player in self.player, self.rival:
            attach(player, self, None)
        self._pieces = _pieces(self)

    def state(self) -> State:
        pieces = [
            (body_of(piece), {key: getattr(piece, key) for key in FIELDS[type(piece)]})
            for piece in self._pieces
        ]
        return self.ticks, self.banner, pieces

    def steer(self, side: int, steering: Steering) -> None:
        """Pass on the wishes of side 0 or 1, or raise TreeError if they cannot be followed."""
        player = (self.player, self.rival)[side]
        for kind, x, y in steering:
            if kind == "heading":
                player.heading = x, y
            elif kind == "velocity":
                player.move((x, y))
            elif kind == "force":
                player.push((x, y))
        # Forces may overflow when they are added, and in `step` that would be nobody's error.
        finite_vector(player, "steering", requested_velocity(player, self.dt))


class Seat:
    """One tree's copy of a match, on side 0 or 1. The safety rules hold in it as usual."""

    def __init__(self, tree: Trees, side: int, seed: int) -> None:
        stand_in = Arena.opponents["steady"]
        left, right = (stand_in, tree) if side else (tree, stand_in)
        self.arena = Arena(left, opponent=right, seed=seed)
        self.player, self.pieces = (self.arena.player, self.arena.rival)[side], _pieces(self.arena)

    def decide(self, state: State) -> Steering:
        """Tick the tree as things stand, and return what it asks for."""
        ticks, self.arena.banner, pieces = state
        self.arena.ticks = ticks + 1
        for piece, (body, fields) in zip(self.pieces, pieces, strict=True):
            set_body(piece, body)
            vars(piece).update(fields)
        player, before = self.player, self.player.heading
        assert player.brain
        player.brain.tick(dt=self.arena.dt)
        _, _, heading, requests = motion_of(player)
        forget_requests([player])
        wishes = [(kind, vector) for kind, _, vector in each_request(requests)]
        wishes += [("heading", heading)] * (heading is not before)
        return [(kind, float(x), float(y)) for kind, (x, y) in wishes]


class Rerun(Pitch):
    """A match played again from its steering. Its banner names nobody."""

    def __init__(self, seed: int, moves: Sequence[Sequence[Steering]]) -> None:
        super().__init__(seed)
        self._moves = moves
        for player in self.player, self.rival:  # With a tree, a player is drawn above its home.
            attach(player, self, Brain(Effect(_repeat), player))

    def repeat(self, player: Player) -> None:
        side = int(player is self.rival)
        self.steer(side, self._moves[self.ticks - 1][side])

    def _announce(self) -> None:
        self.banner = f"{self.player.score} : {self.rival.score}"


def _repeat(player: Player) -> None:
    cast(Rerun, player.world).repeat(player)


def _pieces(arena: Arena) -> list[Sprite]:
    return [sprite for sprite in arena.sprites if type(sprite) in FIELDS]
