"""A summary as charts and a table, which show with no kernel and in an untrusted notebook."""

from collections.abc import Iterator
from itertools import islice, product
from numbers import Real
from typing import Any

import pygal
from markupsafe import Markup

from btlab.experiments.intervals import Estimate
from btlab.experiments.plan import Row
from btlab.experiments.summary import Summary, text_of
from btlab.templates import render
from btlab.views.markup.chart import DASHES, STYLE, WIDTH, image_html, options_for
from btlab.views.markup.pieces import sentence_html, table_html
from btlab.views.theme import INK

MAX_CHARTS = 8
MAX_PLACES = 200
FEWEST_FOR_A_LINE = 3
WHISKERS = (
    "inline:.ci, .ci path { stroke: inherit !important; stroke-width: 1.5px !important; "
    f"stroke-dasharray: none }} .bar-graph .ci path {{ stroke: {INK} !important }} "
    ".bar .rect { fill-opacity: 0.45 !important }"
)
"""A line's whiskers have its colour. A bar is pale, so that a dark whisker shows inside it."""


def summary_html(summary: Summary, caution: str, shortfall: list[str]) -> str:
    """`caution` is written in each chart, so that it stays there when the picture is copied."""
    notes, charts = summary.notes(), []
    if any(len(labels) > MAX_PLACES for labels in summary.levels.values()):
        notes.append(f"There is no chart, since a setting has more than {MAX_PLACES} values.")
    else:
        try:
            charts = list(islice(_charts(summary, caution), MAX_CHARTS + 1))
        except OverflowError:
            notes.append("There is no chart, since the numbers are too large to draw.")
    if len(charts) > MAX_CHARTS:
        notes.append(f"Only the first {MAX_CHARTS} charts are drawn.")
    table = summary.table()
    return render(
        "experiments/results.html",
        shortfall=shortfall,
        charts=map(Markup, charts[:MAX_CHARTS]),
        table=Markup(table_html(table)) if table else "",
        notes=map(sentence_html, notes),
    )


def _charts(summary: Summary, caution: str) -> Iterator[str]:
    """One setting goes along the x-axis, and one has colours. Any other gets a chart per value."""
    levels = summary.levels
    x, *rest = sorted(levels, key=lambda n: (not _is_scale(levels[n]), -len(levels[n]))) or [""]
    colour = next((name for name in rest if len(levels[name]) <= len(STYLE.colors)), "")
    rest = [name for name in rest if name != colour]
    for measure, labels in product(summary.measures, product(*map(levels.__getitem__, rest))):
        fixed: Row = dict(zip(rest, labels, strict=True))
        series = {}
        for shade in levels.get(colour, [""]):
            cases = {place: fixed | {colour: shade, x: place} for place in levels.get(x, [""])}
            series[shade if isinstance(shade, str) else f"{colour} = {text_of(shade)}"] = {
                place: summary.estimates[measure].get(tuple(case[name] for name in levels))
                for place, case in cases.items()
            }
        parts = [f"{name} = {text_of(label)}" for name, label in fixed.items()]
        y = f"{measure} ({'share' if measure in summary.shares else 'mean'})"
        yield _chart(series, x, y, "\n".join(filter(None, [caution, ", ".join(parts)])))


def _is_scale(labels: list[Any]) -> bool:
    are_numbers = all(isinstance(it, Real) and abs(float(it)) < float("inf") for it in labels)
    return are_numbers and len(labels) >= FEWEST_FOR_A_LINE


def _chart(series: dict[str, dict[Any, Estimate | None]], x: str, y: str, title: str) -> str:
    places = list(next(iter(series.values())))
    found = [each for points in series.values() for each in points.values() if each]
    ends = [0, *(end for each in found for end in each.interval or [each.mean])]
    options = options_for(x, y)
    options |= {"title": title or None, "show_legend": len(series) > 1, "css": [..., WHISKERS]}
    options |= {"range": (min(ends), max(ends) if any(ends) else 1)}  # pygal ignores the whiskers.
    if _is_scale(places):
        drawing = _Lines(dots_size=4, allow_interruptions=True, **options)
        if len(places) <= 8:
            drawing.x_labels = [{"value": it, "label": text_of(it)} for it in places]
        for index, (name, points) in enumerate(series.items()):
            line = [_point((at, it.mean), it) for at, it in sorted(points.items()) if it]
            drawing.add(_short(name), line, stroke_style={"dasharray": DASHES[index % len(DASHES)]})
    else:
        names = [_short(text_of(place)) for place in places]
        options["width"] = min(WIDTH, 300 + 70 * len(places) * len(series))
        drawing = pygal.Bar(x_labels=names, **options)
        if max(map(len, names)) * len(names) > options["width"] / 10:
            drawing.x_label_rotation = 30 if len(names) <= 12 else 90
        for name, points in series.items():
            drawing.add(_short(name), [it and _point(it.mean, it) for it in points.values()])
    alt = f"A chart of {y}{f' by {x}' if x else ''}, with 95% confidence intervals. {title}"
    return image_html(drawing, alt.strip())


def _short(name: str) -> str:
    return name if len(name) <= 30 else f"{name[:19]}…{name[-10:]}"


def _point(value: object, estimate: Estimate) -> dict[str, object]:
    if estimate.interval is None:
        return {"value": value}
    return {"value": value, "ci": dict(zip(("low", "high"), estimate.interval, strict=True))}


class _Lines(pygal.XY):  # type: ignore[misc]
    def _confidence_interval(self, node: Any, x: float, y: float, value: Any, data: Any) -> None:
        """pygal would take the whole point for its y."""
        super()._confidence_interval(node, x, y, value[1], data)
