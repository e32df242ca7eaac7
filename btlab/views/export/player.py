"""A player that needs no kernel. Every picture and sentence is worked out here, beforehand."""

import gzip
import json
from base64 import b64encode
from collections.abc import Collection, Mapping, Sequence

from markupsafe import Markup

from btlab.templates import render
from btlab.tracing import Frame, Recording
from btlab.tracing.model import Trace, show
from btlab.tracing.recording import warnings_on
from btlab.views.export.answers import Answers, shape_of
from btlab.views.markup.pieces import legend_html
from btlab.views.stage.scene import compose
from btlab.views.stage.shapes import Art, Layer, Scene, Shape, Stamps, Text
from btlab.views.stage.shown import ShownFrame, shown_frame
from btlab.views.stage.trails import Trails
from btlab.views.theme import FONT, MARKS
from btlab.views.timeline.charts import timeline_data
from btlab.views.tree.diagram import Diagram, boxes_of, paint_data
from btlab.views.tree.state_diagram import machines_of, state_diagrams_html


def player_html(
    recordings: Mapping[str, Recording],
    layers: Collection[str],
    *,
    at: int,
    span: tuple[int, int] | None = None,
    plot: Sequence[str] = (),
    lanes: bool = False,
    machines: bool = True,
    difference: tuple[int | None, str, str] | None = None,
    dark_too: bool = False,
) -> Markup:
    """Return an element for player.js. A user's text is only in its packed data, and stays text.

    Args:
        recordings: One recording, or several to play side by side, by label.
        layers: What the stages draw besides the sprites.
        at: The tick that it opens on.
        span: The first and last ticks, by default those of the first recording.
        plot: The fields to chart.
        lanes: Whether the timeline's lanes are open at first.
        machines: Whether the state diagrams are open at first. Only one recording can have them.
        difference: The tick on which several recordings first differ, a sentence about that, and
            one for the ticks before it.
        dark_too: Whether to include the stages of the dark theme.
    """
    leader = next(iter(recordings.values()))
    first, last = span or (leader.store.oldest, leader.ticks)
    frames = _Frames(layers, (False, True) if dark_too else (False,))
    ticks = range(first, last + 1)
    columns = [frames.column(label, each, ticks) for label, each in recordings.items()]
    deciders = (agent for tick in ticks for agent in shown_frame(leader, tick).deciders)
    has_machines = len(columns) == 1 and any(map(machines_of, deciders))
    document = {
        "columns": columns,
        "shared": [data for _, data in frames.shared.values()],
        "timeline": timeline_data(recordings, list(plot), first, last),
        "opensAt": at,
        "difference": difference,
        "pace": min(each.store.pace for each in recordings.values()),
        "marks": MARKS,
        "font": FONT,
    }
    html = render(
        "views/export/player.html",
        data=b64encode(gzip.compress(json.dumps(document).encode(), 6, mtime=0)).decode(),
        legend=legend_html(),
        columns=len(columns),
        charts=len(plot),
        staged=any(each.store[last].terrain for each in recordings.values()),
        lanes=lanes,
        has_machines=has_machines,
        machines=machines and has_machines,
        differs=difference is not None and difference[0] is not None,
    )
    return Markup(html)


class _Frames:
    """Turns frames into data. What repeats is stored once, in `shared`, and named by its number."""

    def __init__(self, layers: Collection[str], themes: Sequence[bool]) -> None:
        self.layers = layers
        self.shared: dict[str, tuple[int, object]] = {}
        self.trails = {dark: Trails() for dark in themes}
        self.grounds: dict[int, tuple[Sequence[Shape], list[int]]] = {}
        """By id, each ground with the numbers of its shapes. Keeping it keeps the id its own."""
        self.arts: dict[Art, int] = {}
        self.tiles: dict[bool, tuple[Layer | None, int | None]] = {}
        """For each theme, the last tiles and the number of the repaint that gave them."""

    def column(self, label: str, recording: Recording, ticks: range) -> dict[str, object]:
        history = recording.store.history(recording.focus, ticks)
        answers = Answers({tick: agent.trace for tick, agent in history if agent.trace}, self.share)
        frames, trees = [], dict[object, int]()
        for tick in ticks:
            shown, tree = shown_frame(recording, tick, self.layers), None
            if trace := shown.trace:
                # Equal traces may still give different reasons, so the key has every entry.
                key = shape_of(trace), trace.status, *trace.entries
                if key not in trees:
                    trees[key] = self.share(self.drawn(trace, shown.title) | answers.on(tick))
                tree = trees[key]
            frames.append(self.of(recording[tick], shown) | {"tree": tree})
        absent = answers.absences()
        return {"label": label, "agent": recording.focus, "frames": frames, "absent": absent}

    def of(self, frame: Frame, shown: ShownFrame) -> dict[str, object]:
        themes = self.trails.items() if shown.stored.terrain else ()
        scenes = [compose(shown, dark, trails=trails) for dark, trails in themes]
        fields = frame.values | dict(frame.agent_state.boards.entries)
        values = [[key, show(value)] for key, value in fields.items()]
        values += [["event", show(frame.event)]] * (frame.event is not None)
        return {
            "size": [scenes[0].width, scenes[0].height] if scenes else None,
            "scenes": list(map(self.staged, scenes, self.trails)),
            "machines": self.share(state_diagrams_html(*shown.deciders)),
            "warnings": self.share(list(map(str, warnings_on(frame.recording, frame.tick)))),
            "values": self.share(values + [["log", line] for line in frame.log]),
        }

    def staged(self, scene: Scene, dark: bool) -> list[int]:
        def numbers(shapes: Sequence[Shape]) -> list[int]:
            return [self.share(self.shape_data(shape)) for shape in shapes]

        def still(shapes: Sequence[Shape]) -> list[int]:
            if id(shapes) not in self.grounds:
                self.grounds[id(shapes)] = shapes, numbers(shapes)
            return self.grounds[id(shapes)][1]

        tiles = [self.share({"layer": self.layer(scene.tiles, dark)})] if scene.tiles else []
        return still(scene.ground) + tiles + still(scene.cover) + numbers(scene.moving)

    def layer(self, tiles: Layer, dark: bool) -> int | None:
        last, number = self.tiles.get(dark, (None, None))
        if repaint := tiles.since(last):
            shapes, after = list(map(self.shape_data, repaint.shapes)), repaint.boxes and number
            number = self.share({"after": after, "boxes": repaint.boxes, "shapes": shapes})
        self.tiles[dark] = tiles, number
        return number

    def shape_data(self, shape: Shape) -> dict[str, object]:
        if isinstance(shape, Text):
            return shape._asdict()
        if isinstance(shape, Stamps):
            return {"art": self.art(shape.art), "placings": shape.placings.round(3).tolist()}
        flat = shape.points.clip(-10_000, 10_000).round(1).reshape(len(shape.points), -1)
        return shape._asdict() | {"points": flat.tolist()}

    def art(self, art: Art) -> int:
        if art not in self.arts:
            data: dict[str, object] = {"shapes": list(map(self.shape_data, art.shapes))}
            if image := art.image:
                file = self.share({"address": image.address})
                data |= {"image": file, "box": art.box, "blocky": image.is_blocky}
            self.arts[art] = self.share(data)
        return self.arts[art]

    def drawn(self, trace: Trace, title: str) -> dict[str, object]:
        svg = Diagram(boxes_of(trace)).svg
        return {"svg": self.share(svg), "paint": paint_data(trace, title=title)}

    def share(self, data: object) -> int:
        return self.shared.setdefault(repr(data), (len(self.shared), data))[0]
