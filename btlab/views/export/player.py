"""A player that needs no kernel. Every picture and sentence is worked out here, beforehand."""

import gzip
import json
from base64 import b64encode
from collections.abc import Collection, Mapping, Sequence

from markupsafe import Markup

from btlab.templates import render
from btlab.tracing import Recording
from btlab.tracing.analysis.explain import explain
from btlab.tracing.model import Trace, path_text, show
from btlab.views.markup.pieces import legend_html
from btlab.views.stage.scene import compose
from btlab.views.stage.shapes import Shape, Text
from btlab.views.stage.shown import shown_frame
from btlab.views.theme import FONT, MARKS
from btlab.views.timeline.charts import timeline_data
from btlab.views.tree.diagram import Diagram, boxes_of, paint_data


def player_html(
    recordings: Mapping[str, Recording],
    layers: Collection[str],
    *,
    at: int,
    span: tuple[int, int] | None = None,
    plot: Sequence[str] = (),
    lanes: bool = False,
    difference: tuple[int | None, str] | None = None,
    dark_too: bool = False,
) -> Markup:
    """Return an element for player.js. A user's text is only in its packed data, never markup.

    Args:
        recordings: One recording, or several to play side by side, by label.
        layers: What the stages draw besides the sprites.
        at: The tick that it opens on.
        span: The first and last ticks, by default those of the first recording.
        plot: The fields to chart.
        lanes: Whether the timeline's lanes are open at first.
        difference: The tick on which several recordings first differ, and a sentence about that.
        dark_too: Whether to include the stages of the dark theme.
    """
    leader = next(iter(recordings.values()))
    first, last = span or (leader.store.oldest, leader.ticks)
    frames = _Frames(layers, (False, True) if dark_too else (False,))
    columns = [
        {"label": label, "frames": [frames.of(each, tick) for tick in range(first, last + 1)]}
        for label, each in recordings.items()
    ]
    document = {
        "columns": columns,
        "shared": [data for _, data in frames.shared.values()],
        "timeline": timeline_data(recordings, list(plot), first, last),
        "opensAt": at,
        "difference": difference,
        "pace": min(each.store.pace for each in recordings.values()),
        "marks": MARKS,
        "font": FONT,
        "warnings": [] if difference else leader.warnings,
    }
    html = render(
        "views/export/player.html",
        data=b64encode(gzip.compress(json.dumps(document).encode(), 6, mtime=0)).decode(),
        legend=legend_html(),
        columns=len(columns),
        charts=len(plot),
        staged=any(each.store[last].terrain for each in recordings.values()),
        lanes=lanes,
        differs=difference is not None and difference[0] is not None,
    )
    return Markup(html)


def shape_of(trace: Trace | None) -> object:
    """Return a key that is equal for traces whose trees are laid out alike."""
    return trace and (trace.tree, *((path, repr(node)) for path, node in trace.spawned.items()))


class _Frames:
    """Turns frames into data. What repeats is stored once, in `shared`, and named by its number."""

    def __init__(self, layers: Collection[str], themes: Sequence[bool]) -> None:
        self.layers, self.themes = layers, themes
        self.shared: dict[str, tuple[int, object]] = {}
        self.explained: dict[object, int] = {}

    def of(self, recording: Recording, tick: int) -> dict[str, object]:
        frame, shown = recording[tick], shown_frame(recording, tick, self.layers)
        scenes = [compose(shown, dark) for dark in self.themes if shown.stored.terrain]
        values = [[key, show(value)] for key, value in frame.values.items()]
        values += [["event", show(frame.event)]] * (frame.event is not None)
        return {
            "size": [scenes[0].width, scenes[0].height] if scenes else None,
            "scenes": [[self.share(_shape_data(it)) for it in each.shapes] for each in scenes],
            "tree": shown.trace and self.tree(recording, shown.trace),
            "values": self.share(values + [["log", line] for line in frame.log]),
        }

    def share(self, data: object) -> int:
        return self.shared.setdefault(repr(data), (len(self.shared), data))[0]

    def tree(self, recording: Recording, trace: Trace) -> int:
        # Traces that are equal may still give different reasons, so the key has every entry.
        key = id(recording), shape_of(trace), trace.status, *trace.entries
        if key not in self.explained:
            boxes, why = boxes_of(trace), {}
            for box in boxes:
                text = explain(trace, box.path)
                blamed = None if text.blames is None else path_text(text.blames)
                why[path_text(box.path)] = self.share(str(text)), blamed
            svg, paint = self.share(Diagram(boxes).svg), paint_data(trace, title=trace.tree or "")
            self.explained[key] = self.share({"svg": svg, "paint": paint, "why": why})
        return self.explained[key]


def _shape_data(shape: Shape) -> dict[str, object]:
    if isinstance(shape, Text):
        return shape._asdict()
    flat = shape.points.clip(-10_000, 10_000).round(1).reshape(len(shape.points), -1)
    return shape._asdict() | {"points": flat.tolist()}
