"""Reading the blackboards of a robot's tree for a frame."""

from btlab.robots.survey import entries_of
from btlab.tracing.model.fields import Seen
from btlab.tracing.model.outline import outline
from btlab.tracing.model.stored import Boards
from btlab.trees import Brain, taps


def has_boards(brain: Brain) -> bool:
    return any(outline(tree).is_from_a_file for tree in taps.trees_of(brain).values())


def read_boards(brain: Brain, last: Boards, seen: Seen) -> Boards:
    values, notes = {}, dict[str, dict[str, str]]()
    for name, (board, key) in entries_of(brain).items():
        if board.parent is not None or key.startswith("_"):  # The agent's fields have the rest.
            values[name] = board.get(key)
        source, writer = board.source(key), board.writer(key)
        facts = [f"from {source}"] * bool(source) + [f"set by {writer}"] * bool(writer)
        notes.setdefault(board.name, {})[key] = ", ".join(facts)
    return Boards(last.entries.after(values, seen=seen), last.notes.after(notes))
