"""A state machine that is a node, and whose states are nodes."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from reprlib import repr as brief

from btlab.trees.blackboard import read, write
from btlab.trees.description import PASSES_ON, Description, Machine
from btlab.trees.engine import Node, Run
from btlab.trees.errors import TreeError, suggest
from btlab.trees.leaves import Test, as_test
from btlab.trees.status import FAILURE, RUNNING, SUCCESS, Status, one_of
from btlab.trees.trace import Note

ANY = "*"
OTHER_STATE = "it belongs to the state `{{role}}`, and {{node}} is in `{}`"
LEFT = "left `{}` for `{}` when `{}` held"
JUST_MOVED = "has only just moved to `{}`, which runs from the next tick"
MOVED = "so {{node}} moved to `{}`"
FINAL = "is in its final state `{}`"


class Transition:
    """A move from `source` to `target`: `when` a test holds, or `on` the source's answer.

    The source "*" stands for every state but the target.

    Args:
        source: The state to leave.
        target: The state to enter.
        when: A test of the agent, asked before the source is ticked.
        on: The source's answer, SUCCESS or FAILURE, that causes the move.
    """

    def __init__(
        self,
        source: Hashable,
        target: Hashable,
        *,
        when: Test | None = None,
        on: Status | None = None,
    ) -> None:
        owner = f"The transition from {source!r} to {target!r}"
        if (when is None) == (on is None):
            raise TreeError(f"{owner} needs either when=a_test or on=a_status, and not both.")
        self.source, self.target = source, target
        self.when = None if when is None else as_test(when, owner)
        self.on = None if on is None else one_of(owner, "on", on, SUCCESS, FAILURE)

    def _leaves(self, state: Hashable) -> bool:
        return state != self.target if self.source == ANY else state == self.source

    def _cause(self) -> str:
        return self.when.name if self.when else str(self.on)

    def __repr__(self) -> str:
        cause = f"{'when' if self.when else 'on'}={self._cause()}"
        return f"Transition({self.source!r}, {self.target!r}, {cause})"


@dataclass
class _Place:
    current: Hashable = None
    last_move: str = ""
    """For recordings: the index of the last transition taken, and the state that it left."""


class StateMachine(Node):
    """Tick one of several states, and move between them by transitions.

    The first state is the start, and a state that is a status is final. With `stored_in`, the
    current state's name is that field of the agent, where it outlives halts and finishes.

    Args:
        states: Each state's name with its node, or with a status if it is final.
        transitions: The moves between states. The first that applies is taken.
        stored_in: The field of the agent that holds the current state's name.
        name: What drawings and explanations call it.
    """

    symbol = "◎"

    def __init__(
        self,
        states: Mapping[str, Node | Status] | Mapping[Hashable, Node | Status],
        *transitions: Transition,
        stored_in: str | None = None,
        name: str | None = None,
    ) -> None:
        if not isinstance(states, Mapping) or not states:
            raise TreeError('A StateMachine takes a dict of states first: {"patrol": tree, ...}.')
        self.states: dict[Hashable, Node | Status] = dict(states.items())
        nodes = {key: node for key, node in self.states.items() if not isinstance(node, Status)}
        super().__init__(*nodes.values(), name=name)
        self.transitions, self.stored_in = transitions, stored_in
        self._index = {key: index for index, key in enumerate(nodes)}
        if stored_in is not None and not isinstance(stored_in, str):
            raise TreeError(f"{self.name!r} has stored_in={stored_in!r}. Name a field, in quotes.")
        for reserved in {None, ANY} & self.states.keys():
            raise TreeError(f"{self.name!r} has a state named {reserved!r}. Choose another name.")
        for transition in transitions:
            if not isinstance(transition, Transition):
                raise TreeError(
                    f"{self.name!r} was given {brief(transition)}. After the states, pass each "
                    "Transition(source, target, ...) as its own argument, or write *transitions."
                )
            self._known(transition.target)
            if transition.source != ANY:
                self._known(transition.source)

    def start(self, run: Run) -> None:
        if run.state is None or not self.stored_in:
            run.state = _Place()

    def tick(self, run: Run) -> Status:
        if run.state.last_move:
            run._note(Note("came", run.state.last_move))
        state = first = self._current(run)
        tested = None
        for transition in self.transitions:
            if transition.when and transition._leaves(state) and transition.when.holds(run):
                self._halt_states(run)
                state, tested = self._take(run, transition, state), transition
                break
        self._halt_states(run, keep=state)
        self._enter(run, state)
        if run.brain._trace is not None:
            here = state_name(state)
            run.passed_over(run.children, OTHER_STATE.format(here))
            if tested:
                self._pass_over(run, first, LEFT.format(state_name(first), here, tested._cause()))
        if isinstance(final := self.states[state], Status):
            run.because(FINAL.format(state_name(state)))
            return final
        child = run.children[self._index[state]]
        status = child.tick()
        for transition in self.transitions:
            if transition.on is status and transition._leaves(state):
                target = self._take(run, transition, state)
                self._enter(run, target)
                run.because(MOVED.format(state_name(target)), child)
                if target not in (first, state):
                    self._pass_over(run, target, JUST_MOVED.format(state_name(target)))
                return final if isinstance(final := self.states[target], Status) else RUNNING
        return status

    def _pass_over(self, run: Run, state: Hashable, phrase: str) -> None:
        if state in self._index:  # A final state has no node.
            run.passed_over([run.children[self._index[state]]], phrase)

    def _current(self, run: Run) -> Hashable:
        state = read(run.agent, self.stored_in) if self.stored_in else run.state.current
        return next(iter(self.states)) if state is None else self._known(state)

    def _halt_states(self, run: Run, keep: Hashable = None) -> None:
        # The engine would halt the old state too, but only after the new one had been ticked.
        for state, index in self._index.items():
            if state != keep:
                run.children[index].halt()

    def _take(self, run: Run, transition: Transition, state: Hashable) -> Hashable:
        run.state.last_move = f"{self.transitions.index(transition)} {state_name(state)}"
        run._note(Note("took", run.state.last_move))
        return transition.target

    def _enter(self, run: Run, state: Hashable) -> None:
        run.state.current = state
        run._note(Note("in", state_name(state)))
        if self.stored_in:
            write(run.agent, self.stored_in, state)

    def _known(self, state: Hashable) -> Hashable:
        if not isinstance(state, Hashable) or state not in self.states:
            raise TreeError(f"{self.name!r} has no state {state!r}. {suggest(state, self.states)}")
        return state

    def describe_node(self) -> Description:
        states = {
            state_name(key): str(state) if isinstance(state, Status) else None
            for key, state in self.states.items()
        }
        moves = [
            (state_name(move.source), state_name(move.target), move._cause(), bool(move.when))
            for move in self.transitions
        ]
        return Description(
            detail=f"in {self.stored_in}" if self.stored_in else "",
            roles=tuple(map(state_name, self._index)),
            rule=PASSES_ON,
            functions=tuple(move.when for move in self.transitions if move.when),
            machine=Machine(states, moves, self.stored_in),
        )


def state_name(state: Hashable) -> str:
    """Return the text for a state's key, which may be a string or a member of an Enum."""
    return str(getattr(state, "name", state))
