"""A chart as a picture, which shows with no kernel and in an untrusted notebook."""

import re
from base64 import b64encode
from collections.abc import Mapping
from numbers import Real
from typing import Any

import pygal
from pygal.style import Style

from btlab.templates import render
from btlab.views.theme import EDGE, FONT, INK, LIGHT

WIDTH, HEIGHT = 680, 300
DASHES = (None, "7 3", "2 3", "9 3 2 3")
"""So that lines are not told apart by colour alone."""
STYLE = Style(
    background="#ffffff",
    plot_background="#ffffff",
    foreground=INK,
    foreground_strong=INK,
    foreground_subtle=EDGE,
    colors=(LIGHT.violet, LIGHT.orange, LIGHT.blue, LIGHT.green, LIGHT.pink, EDGE),
    font_family=FONT,
    opacity=1,
    stroke_width=2.5,
    stroke_opacity=1,
    guide_stroke_color="#d5d9de",
    major_guide_stroke_color="#d5d9de",
    **{f"{part}_font_size": 13 for part in ("label", "major_label", "legend", "title", "value")},
)


def chart_html(series: Mapping[str, Mapping[Any, float | None]], x: str, y: str, alt: str) -> str:
    places = list(dict.fromkeys(place for points in series.values() for place in points))
    options = options_for(x, y) | {"show_legend": len(series) > 1 or not y}
    if all(isinstance(place, Real) for place in places):
        drawing = pygal.XY(show_dots=len(places) <= 30, **options)
        for index, (name, points) in enumerate(series.items()):
            line = sorted(
                (float(place), value) for place, value in points.items() if value is not None
            )
            stroke = {"dasharray": DASHES[index % len(DASHES)]}
            drawing.add(name, line, stroke_style=stroke)
    else:
        drawing = pygal.Bar(x_labels=list(map(str, places)), **options)
        if max(len(str(place)) for place in places) * len(places) > 70:
            drawing.x_label_rotation = 20
        for name, points in series.items():
            drawing.add(name, [points.get(place) for place in places])
    return image_html(drawing, alt)


def options_for(x: str, y: str) -> dict[str, Any]:
    """Return pygal's options for a chart whose axes have these titles."""
    options = {"width": WIDTH, "height": HEIGHT, "margin": 12, "style": STYLE, "js": []}
    options |= {"x_title": x, "y_title": y, "truncate_legend": -1, "truncate_label": -1}
    return options | {"include_x_axis": True, "max_scale": 6, "no_prefix": True}


def image_html(drawing: Any, alt: str) -> str:
    # pygal's id, date and script would make a stored notebook differ on every run.
    drawing.uuid = "btlab"
    svg = re.sub(
        rb"<!--.*?-->|<script.*?</script>|<desc.*?</desc>", b"", drawing.render(), flags=re.S
    )
    source = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
    return render("views/markup/chart.html", source=source, alt=alt, width=drawing.config.width)
