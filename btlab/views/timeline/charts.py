"""A stretch of one or more recordings, as the data that timeline.js draws."""

from collections.abc import Iterable, Mapping

from btlab.tracing import Recording
from btlab.tracing.analysis.readings import reading
from btlab.tracing.model import StoredFrame
from btlab.trees import TreeError, suggest

MAX_LANES = 40
Plot = str | Iterable[str] | None
"""The field, or the fields, to chart."""


def checked_plot(plot: Plot, recordings: Iterable[Recording]) -> list[str]:
    """Return the fields to chart. One that the agent does not have yet may still appear later."""
    fields = [plot] if isinstance(plot, str) else list(plot or ())
    ends = [(each.store[at], each.focus) for each in recordings for at in (each.store.oldest, -1)]
    for field in fields:
        if not isinstance(field, str):
            raise TreeError(f'plot was given {field!r}. Name a field, as in plot="robot.battery".')
        values = [reading(stored, focus, field) for stored, focus in ends]
        if any(isinstance(value, int | float) for value in values):
            continue
        if found := next((value for value in values if value is not None), None):
            hint = f', such as "{field}.x"' if isinstance(found, list) and len(found) == 2 else ""
            raise TreeError(f"Cannot plot {field!r}, which holds {found!r}. Name a number{hint}.")
        stored, focus = ends[-1]
        agents = list(stored.agents.items())[:20]
        known = [f"{name}.{key}" for name, agent in agents for key in agent.names]
        if field in known or f"{focus}.{field}" in known:  # It may get a value later.
            continue
        known = [name.removeprefix(f"{focus}.") if "." not in field else name for name in known]
        advice = suggest(field, [*known, *stored.world])
        if advice.startswith("Did you mean") or stored.tick or stored.terrain:
            raise TreeError(f"There is no field {field!r} to plot. {advice}")
    return fields


def window(at: int, first: int, last: int, width: int) -> tuple[int, int]:
    """Return the ticks to show: `width` of them round `at`, moving in jumps so that it is calm."""
    start = max(first, min(last - width, (at - width // 4) // (width // 2) * (width // 2)))
    return start, min(last, start + width)


def plotted(stored: StoredFrame, focus: str, field: str) -> float | None:
    value = reading(stored, focus, field)
    return float(value) if isinstance(value, int | float) and abs(value) < 1e300 else None


def timeline_data(
    recordings: Mapping[str, Recording], plot: list[str], first: int, last: int
) -> dict[str, object]:
    lanes = []
    for label, recording in recordings.items():
        found = recording.timeline(max(first, 1), last)
        if len(found) > MAX_LANES:
            found = [lane for lane in found if lane.spans][:MAX_LANES]
        lanes += [lane._asdict() | {"group": label} for lane in found]

    def series(recording: Recording, field: str) -> list[float | None]:
        frames = (recording.store[tick] for tick in range(first, last + 1))
        return [plotted(stored, recording.focus, field) for stored in frames]

    charts = [
        {"name": field, "series": [[label, series(it, field)] for label, it in recordings.items()]}
        for field in plot
    ]
    return {"first": first, "last": last, "lanes": lanes, "charts": charts}
