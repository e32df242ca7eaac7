"""The inspector's page: fields with their changes marked, the event, the log, and one node."""

from __future__ import annotations

from html import escape

from btlab.tracing.frame import Frame
from btlab.tracing.model.outline import Outline
from btlab.tracing.model.values import Values, show

MAX_ROWS = 100
LOG_TICKS, LOG_LINES = 50, 8
STANDARD = ("name", "look", "color", "radius", "max_speed", "max_force", "mass", "heading")


def inspector_html(frame: Frame, node: Outline | None) -> str:
    run = frame.recording
    before = run[max(frame.tick - 1, run.store.oldest)]
    values = frame.values
    if frame.agent_state.body:  # A sprite's own fields matter most.
        values = dict(sorted(values.items(), key=lambda item: item[0] in STANDARD))
    sections = [_section(run.focus, _table(values, before.values))]
    if frame.blackboard:
        sections.append(_section("blackboard", _table(frame.blackboard, before.blackboard)))
    event = "none" if frame.event is None else show(frame.event, 400)
    recent = run[max(0, frame.tick - LOG_TICKS) : frame.tick + 1]
    log = [(f"tick {past.tick}", line) for past in recent for line in past.log][-LOG_LINES:]
    rows = "".join(_row(when, line[:400], when == f"tick {frame.tick}") for when, line in log)
    log_html = f"<h4>log</h4><table>{rows}</table>" if log else ""
    sections.append(_section("event", f'<p class="btlab-event">{escape(event)}</p>{log_html}'))
    sections.append(
        _node(node) if node else _section("node", "<p>Click a node to see it here.</p>")
    )
    return f'<div class="btlab-inspector">{"".join(sections)}</div>'


def _node(node: Outline) -> str:
    source = f"<pre>{escape(node.source)}</pre>" if node.source else ""
    return _section(node.name, _table({"type": node.type} | node.settings, None) + source)


def _section(title: str, body: str) -> str:
    return f"<section><h4>{escape(title)}</h4>{body}</section>"


def _table(values: Values, before: Values | None) -> str:
    rows = []
    for key, value in list(values.items())[:MAX_ROWS]:
        changed = before is not None and (key not in before or before[key] != value)
        old = f"{show(before[key], 40)} → " if before and changed and key in before else ""
        rows.append(_row(key, old + show(value), changed))
    rows += [_row(key, "removed", True) for key in before or () if key not in values]
    return f"<table>{''.join(rows)}</table>" if rows else "<p>It has no fields.</p>"


def _row(key: str, text: str, changed: bool) -> str:
    mark = " data-changed" if changed else ""
    return f"<tr{mark}><th>{escape(key)}</th><td>{escape(text)}</td></tr>"
