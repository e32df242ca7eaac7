"""A decision layer: something above a sprite's trees that sets its fields and picks its tree."""

from collections.abc import Callable
from typing import Any

from btlab.motion.sprite import Sprite
from btlab.trees.brain import Brain
from btlab.trees.engine import Node
from btlab.trees.errors import TreeError
from btlab.trees.leaves import Set
from btlab.trees.machine import StateMachine, state_name
from btlab.trees.taps import trees_of

Decide = Callable[[Any], str | None] | StateMachine


class Decider:
    """Runs a function or a state machine on a sprite, and keeps its choice in the field `mode`."""

    def __init__(self, decide: Decide, sprite: Sprite, seed: int) -> None:
        self.field = getattr(decide, "stored_in", None) or "mode"
        self.is_machine = isinstance(decide, StateMachine)
        if isinstance(decide, StateMachine):
            layer: Node = StateMachine(
                decide.states, *decide.transitions, stored_in=self.field, name=decide.name
            )
        elif callable(decide):
            layer = Set(self.field, decide, name="decide")
        else:
            raise TreeError(
                f"decide was given a {type(decide).__name__}. Pass a StateMachine, or a function "
                'of the sprite that returns the name of a tree: lambda duck: "sleep".'
            )
        vars(sprite).setdefault(self.field, None)
        self.brain = Brain(layer, sprite, seed=seed)

    def tick(self, dt: float) -> None:
        self.brain.tick(dt=dt)
        sprite = self.brain.agent
        choice, brain = getattr(sprite, self.field), sprite.brain
        if choice is None or brain.tree is None:
            return
        # A machine's other states only set fields, but a function's wrong name is a mistake.
        if not self.is_machine or state_name(choice) in trees_of(brain):
            brain.switch(state_name(choice))
