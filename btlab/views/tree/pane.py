"""A tree in the browser: laid out when its shape changes, and otherwise only recoloured."""

from collections.abc import Callable, Mapping
from typing import Any

import traitlets

from btlab.assets import asset
from btlab.tracing.model import Trace, parse_path, path_text
from btlab.tracing.model.trace import Identity
from btlab.trees import Path
from btlab.views.theme import MARKS
from btlab.views.tree.diagram import MAX_DRAWN, Diagram, boxes_of, paint_data
from btlab.views.tree.folds import Folds, above
from btlab.views.widgets.base import Component, Message, Widget, WidgetGroup

MAX_FOUND = 1_000
LONG = 60
"""A mapping with more entries than this is sent as its differences from a base."""


class TreeComponent(Component):
    _esm = asset("views/tree/pane.js")
    marks = traitlets.Dict(MARKS).tag(sync=True)
    svg = traitlets.Unicode().tag(sync=True)
    paint = traitlets.Dict().tag(sync=True)
    base = traitlets.Dict().tag(sync=True)
    found = traitlets.Dict().tag(sync=True)
    following = traitlets.Bool(True).tag(sync=True)


def tree_pane(
    group: WidgetGroup,
    shown: Callable[[], Trace | None],
    paint: Callable[[], Mapping[str, Any]] = dict,
    on_click: Callable[[Path], object] = lambda path: None,
    on_switch: Callable[[Path], object] = lambda path: None,
) -> Widget:
    """Return a diagram of `shown()`. `paint()` gives any of the things that tree.js paints."""
    pane = _Pane(shown, paint)
    pane.component.listen(
        group.guard,
        click=lambda message: on_click(parse_path(message["path"])),
        switch=lambda message: on_switch(parse_path(message["path"])),
        fold=pane.fold,
        reveal=pane.reveal,
        find=pane.find,
        follow=pane.follow,
    )
    group.follow(pane.update)
    return pane.component


class _Pane:
    def __init__(
        self, shown: Callable[[], Trace | None], paint: Callable[[], Mapping[str, Any]]
    ) -> None:
        self.shown, self.paint, self.component = shown, paint, TreeComponent()
        self.folds, self.folded = Folds(), set[Path]()
        self.trace: Trace | None = None
        self.shape: object = None
        self.sought = ""
        self.revealed: Path | None = None
        self.roomy, self.with_room = set[Identity](), set[Path]()
        """The nodes that have ever had a next answer, so that the tree holds still when it goes."""
        self.base: dict[str, Mapping[Path, object]] = {}

    def update(self) -> None:
        if (trace := self.shown()) is None:
            return
        painted = self.paint()
        with self.component.hold_sync():
            self._lay_out(trace, painted)
            self.component.paint = paint_data(trace, **self._shortened(trace, painted))

    def _lay_out(self, trace: Trace, painted: Mapping[str, Any]) -> None:
        active = [painted["follow"]] if painted.get("follow") else trace.running_leaves
        self.trace = trace
        self.folded = self.folds.folded(trace, active if self.component.following else ())
        opened = self.revealed or next(iter(active), ()) if trace.plan.size > MAX_DRAWN else ()
        shape = trace.tree, trace.plan, trace.spawned, self.folded, opened
        with_next = {*painted.get("switches", ()), *painted.get("tags", ())}
        if shape == self.shape and with_next <= self.with_room:
            return
        self.roomy.update(map(trace.identity, with_next))
        self.with_room = {path for node in self.roomy for path in trace.paths_of(node)}
        self.component.svg = Diagram(boxes_of(trace, self.folded, opened), self.with_room).svg
        self.component.found, self.shape = _found(trace, self.sought), shape

    def _shortened(self, trace: Trace, painted: Mapping[str, Any]) -> dict[str, Any]:
        """Leave out of long mappings whatever the browser has in its base."""
        paint, base = {"states": trace.states, **painted}, {}
        for key, now in paint.items():
            if isinstance(now, Mapping) and len(now) > LONG:
                old = self.base.get(key, {})
                changes = {path: item for path, item in now.items() if old.get(path) != item}
                changes |= dict.fromkeys(old.keys() - now.keys())
                is_stale = len(changes) > len(now) / 2
                base[key], paint[key] = (dict(now), {}) if is_stale else (old, changes)
        if base != self.base:
            self.base = base
            self.component.base = {
                key: {path_text(path): item for path, item in items.items()}
                for key, items in base.items()
            }
        return paint

    def fold(self, message: Message) -> None:
        path = parse_path(message["path"])
        if self.trace and self.trace.has(path):
            self.folds.choose(self.trace, path, path not in self.folded)
        self.update()

    def reveal(self, message: Message) -> None:
        path = parse_path(message["path"])
        if self.trace and self.trace.has(path):
            self.revealed = path
            for shut in above(path) & self.folded:
                self.folds.choose(self.trace, shut, False)
        self.update()

    def find(self, message: Message) -> None:
        self.sought = message["text"]
        if self.trace:
            self.component.found = _found(self.trace, self.sought)

    def follow(self, message: Message) -> None:
        self.component.following, self.revealed = message["on"], None
        self.update()


def _found(trace: Trace, text: str) -> dict[str, object]:
    """Return the nodes whose name or ports hold some text, whether or not they are drawn."""
    nodes = trace.walk() if text else ()
    paths = [path for path, node in nodes if text in f"{node.title}\n{node.detail}".lower()]
    return {"text": text, "paths": list(map(path_text, paths[:MAX_FOUND])), "count": len(paths)}
