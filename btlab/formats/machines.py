"""Changes to a state machine's states and transitions. Each returns a new part.

A state's node, and the transitions that name the state, follow it wherever it goes.
"""

from collections.abc import Hashable
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from btlab.formats.parts import GAP, Part, Settings, check_settings
from btlab.formats.taking_apart import given_as
from btlab.trees import SUCCESS, Status, TreeError, label, suggest, whole
from btlab.trees.leaves import as_test
from btlab.trees.machine import ANY, StateMachine, Transition, state_name


class State(NamedTuple):
    key: Hashable
    content: Part | Status
    """Its node or a gap, or its answer if it is final."""


def is_machine(part: Part) -> bool:
    is_plain = part.blueprint.keyed == "states" and "transitions" in part.blueprint.settings
    return is_plain and issubclass(part.kind, StateMachine)


def states_of(part: Part) -> list[State]:
    children, held = iter(part.children), part.settings.get("states")
    ends = held.items() if isinstance(held, dict) else ()
    return [State(key, next(children) if end is None else end) for key, end in ends]


def transitions_of(part: Part) -> list[dict[str, Any]]:
    """Return the arguments of each transition."""
    held = part.settings.get("transitions", ()) if is_machine(part) else ()
    return [
        {"source": move.source, "target": move.target, "on": move.on}
        | {"when": move.when and given_as(move.when)}
        for move in (held if isinstance(held, tuple | list) else ())
        if isinstance(move, Transition)
    ]


def tests_of(part: Part) -> list[object]:
    return [move["when"] for move in transitions_of(part) if move["when"]]


def is_same_test(one: Any, other: Any) -> bool:
    """Say whether two tests, each a function or a Condition, ask the same under the same name."""
    first, second = (as_test(test, "A transition") for test in (one, other))
    return (first.fn, first.name) == (second.fn, second.name)


def add_state(part: Part, name: Hashable, final: Status | None) -> Part:
    """Add a state at the end. Without a name, it gets a number."""
    states = states_of(part)
    if name is None:
        names = (f"state {number}" for number in count(len(states) + 1))
        name = next(name for name in names if name not in _names(states))
    new = State(_unused(part, name, states), _content(final))
    return _rebuilt(part, [*states, new], transitions_of(part))


def set_state(part: Part, state: Hashable, changes: Settings) -> Part:
    """Change a state's `name`, its `final` answer, or its `index` among the states."""
    check_settings("A state", changes, dict.fromkeys(["name", "final", "index"]))
    states, moves = states_of(part), transitions_of(part)
    old, content = states.pop(index := _place(part, state))
    key = _unused(part, changes.get("name", old), states)
    if "final" in changes and not isinstance(content, Part):
        content = _content(changes["final"])
    elif changes.get("final") is not None:
        if content is not GAP:
            raise TreeError(
                f"A final state has no node. Move or delete the node of `{state_name(old)}` first."
            )
        content = _content(changes["final"])
    index = whole("A state", "index", changes.get("index", index), 0, len(states))
    states.insert(index, State(key, content))
    for move in moves:
        move |= {end: key for end in ("source", "target") if move[end] == old}
    return _rebuilt(part, states, moves)


def delete_state(part: Part, state: Hashable) -> Part:
    """Remove a state, with its node and its transitions."""
    states = states_of(part)
    key, _ = states.pop(_place(part, state))
    if not states:
        raise TreeError(f"`{part.title}` needs at least one state. Add another first.")
    moves = [move for move in transitions_of(part) if key not in (move["source"], move["target"])]
    return _rebuilt(part, states, moves)


def add_transition(part: Part, changes: Settings) -> Part:
    """Add a transition at the end. By default, it goes from first to last on SUCCESS."""
    states, moves = states_of(part), transitions_of(part)
    if not states:
        raise TreeError(f"`{part.title}` has no states. Add one first.")
    new = {"source": states[0].key, "target": states[-1].key, "on": SUCCESS}
    return set_transition(_rebuilt(part, states, [*moves, new]), len(moves), changes)


def set_transition(part: Part, number: int, changes: Settings) -> Part:
    """Change a transition's arguments or its `index`. `when` and `on` replace each other."""
    known = dict.fromkeys(["source", "target", "when", "on", "index"])
    check_settings("A transition", changes, known)
    states, moves = states_of(part), transitions_of(part)
    move = moves.pop(_number(part, number))
    if changes.keys() & {"when", "on"}:
        move |= {"when": changes.get("when"), "on": changes.get("on")}
    for end in changes.keys() & {"source", "target"}:
        is_any = end == "source" and changes[end] == ANY
        move[end] = ANY if is_any else states[_place(part, changes[end])].key
    moves.insert(whole("A transition", "index", changes.get("index", number), 0, len(moves)), move)
    return _rebuilt(part, states, moves)


def delete_transition(part: Part, number: int) -> Part:
    moves = transitions_of(part)
    del moves[_number(part, number)]
    return _rebuilt(part, states_of(part), moves)


def _rebuilt(part: Part, states: list[State], moves: list[dict[str, Any]]) -> Part:
    settings = {
        **part.settings,
        "states": {key: None if isinstance(end, Part) else end for key, end in states},
        "transitions": tuple(Transition(**move) for move in moves),
    }
    nodes = [end for _, end in states if isinstance(end, Part)]
    children = (*nodes, *part.children[len(part.slots) :])
    return replace(part, settings=settings, children=children, leaf=None)


def _names(states: list[State]) -> list[str]:
    return [state_name(state.key) for state in states]


def _place(part: Part, state: Hashable) -> int:
    if state_name(state) not in (names := _names(states_of(part))):
        raise TreeError(f"`{part.title}` has no state {state!r}. {suggest(state, names)}")
    return names.index(state_name(state))


def _number(part: Part, number: int) -> int:
    if not (size := len(transitions_of(part))):
        raise TreeError(f"`{part.title}` has no transitions. Add one first.")
    return whole(f"`{part.title}`", "transition", number, 0, size - 1)


def _unused(part: Part, key: Any, others: list[State]) -> Hashable:
    if key is None or not state_name(key).strip():
        raise TreeError("A state needs a name.")
    if not isinstance(key, Hashable) or key == ANY:
        raise TreeError(f"A state cannot be named {label(key)}. Choose another name.")
    if state_name(key) in _names(others):
        raise TreeError(f"`{part.title}` already has a state {key!r}. Choose another name.")
    return key


def _content(final: object) -> Part | Status:
    if not isinstance(final, Status | None):
        raise TreeError(f"A state has final={label(final)}. Use SUCCESS, FAILURE or None.")
    return GAP if final is None else final
