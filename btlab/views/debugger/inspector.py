"""The inspector's page: fields with their changes marked, the event, the log, and one node."""

from btlab.templates import render
from btlab.tracing import Frame
from btlab.tracing.model import Values, show
from btlab.views.debugger.state import DebuggerState

MAX_ROWS = 100
LOG_TICKS, LOG_LINES = 50, 8
STANDARD = ("name", "look", "color", "radius", "max_speed", "max_force", "mass", "heading")


def inspector_html(state: DebuggerState) -> str:
    """Inside a tick, the changes, the log and the node are those of the step that is shown."""
    frame, recording, walk = state.frame, state.recording, state.walk
    values, before = frame.values, recording[max(frame.tick - 1, recording.store.oldest)]
    node, lines = state.selected, frame.log
    if walk:
        before, node = Frame(recording, walk.before), walk.trace.node(walk.so_far[-1].path)
        lines = walk.trace_so_far.notes("logged")
    if frame.agent_state.body:  # A sprite's own fields matter most.
        values = dict(sorted(values.items(), key=lambda item: item[0] in STANDARD))
    recent = recording[max(0, frame.tick - LOG_TICKS) : frame.tick]
    log = [(past.tick, line) for past in recent for line in past.log]
    log = (log + [(frame.tick, line) for line in lines])[-LOG_LINES:]
    return render(
        "views/debugger/inspector.html",
        agent=recording.focus,
        fields=_board_rows("", frame, before, values),
        boards={name: _board_rows(name, frame, before, {}) for name in frame.blackboards},
        blackboard=frame.blackboard and _rows(frame.blackboard, before.blackboard),
        event="none" if frame.event is None else show(frame.event, 400),
        log=[(f"tick {tick}", line[:400], tick == frame.tick) for tick, line in log],
        node=node,
        settings=node and _rows({"type": node.type} | node.settings, None),
    )


class NoValue:
    def __repr__(self) -> str:
        return "no value"


NO_VALUE = NoValue()


def _board_rows(name: str, frame: Frame, before: Frame, fields: Values) -> list[tuple[object, ...]]:
    """Return the rows of a blackboard, each with where its key leads and who set it."""
    now, then = (
        {key: NO_VALUE if it is None else it for key, it in each.agent_state.board(name).items()}
        for each in (frame, before)
    )
    notes = frame.agent_state.boards.notes.get(name, {})
    rows = _rows(fields | now, ({} if name else before.values) | then)
    return [(*row, notes.get(row[0], "")) for row in rows]


def _rows(values: Values, before: Values | None) -> list[tuple[str, str, bool]]:
    """Return each value's name, its text, and whether it has changed."""
    rows = []
    for key, value in list(values.items())[:MAX_ROWS]:
        changed = before is not None and (key not in before or before[key] != value)
        old = f"{show(before[key], 40)} → " if before and changed and key in before else ""
        rows.append((key, old + show(value), changed))
    return rows + [(key, "removed", True) for key in before or () if key not in values]
