"""A tree as a Graphviz diagram: laid out once, and then coloured for any tick."""

import html
import re
import textwrap
from collections import deque
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple, cast
from xml.etree import ElementTree as XML

import graphviz

from btlab.tracing.model import Outline, Trace, parse_path, path_text
from btlab.trees import Path
from btlab.views.layout import parse_svg
from btlab.views.stage.pictures import Picture, painter
from btlab.views.theme import EDGE, FONT, INK, STYLES

MAX_DRAWN = 1_000
MAX_LINE = 60
MAX_LABEL = 40
MAX_DETAILS = 24
PAD = 10
FAINT = "#747f8c"
NEXT_WIDTH = 96
"""The width of what marks.js writes under a leaf about its next answer."""
LABEL_WIDTH, LABEL_LETTERS = 68, 12
"""The room on an edge for what `run.label` says. A text with more letters is written smaller."""

ByPath = Mapping[Path, str]


class Box(NamedTuple):
    """One node, as it is drawn."""

    path: Path
    node: Outline
    role: str
    hidden: int
    """How many nodes below it are not drawn."""
    labelled: bool = False
    """Whether its edge has room for a label that changes from tick to tick."""


def boxes_of(trace: Trace, collapsed: Collection[Path] = (), opened: Path = ()) -> list[Box]:
    """Choose the nodes to draw, level by level until the limit, starting with those at `opened`."""
    boxes, room = [], MAX_DRAWN - 1
    waiting: deque[tuple[Path, Outline, str]] = deque([((), trace.plan, "")])
    while waiting:
        path, node, role = waiting.popleft()
        children = trace.children(path, node)
        on_the_way = opened[: len(path)] == path and len(path) < len(opened)
        shown = [] if path in collapsed else children[: room // 2 if on_the_way else room]
        if on_the_way and path not in collapsed:
            shown += [item for item in children[len(shown) :] if item[0][-1] == opened[len(path)]]
        room = max(0, room - len(shown))
        hidden = sum(child.size for _, child in children) - sum(child.size for _, child in shown)
        boxes.append(Box(path, node, role, hidden, bool(path) and trace.node(path[:-1]).labels))
        for below, child in shown:
            item = below, child, node.roles[below[-1]] if below[-1] < len(node.roles) else ""
            (waiting.appendleft if opened[: len(below)] == below else waiting.append)(item)
    return sorted(boxes, key=lambda box: box.path)


def labels_of(trace: Trace) -> dict[Path, str]:
    """Return the labels of a tick, as they are drawn."""
    return {path: _printable(text) for path, text in trace.labels.items()}


def paint_data(trace: Trace, **paint: object) -> dict[str, object]:
    """Return what tree.js needs to colour a trace, with every path as text."""
    usual = {"states": trace.states, "follow": next(iter(trace.running_leaves), None)}
    assumed = {path: " ".join(f"It {it}." for it in said) for path, said in trace.assumed.items()}
    rare = {"labels": labels_of(trace), "assumed": assumed}
    paint = usual | {key: marks for key, marks in rare.items() if marks} | paint
    for key, value in paint.items():
        if isinstance(value, Mapping):
            paint[key] = {path_text(path): item for path, item in value.items()}
        elif isinstance(value, tuple):
            paint[key] = path_text(value)
    return paint


class Diagram:
    """The picture of a list of boxes, with room for a next answer under those in `roomy`."""

    def __init__(self, boxes: list[Box], roomy: Collection[Path] = ()) -> None:
        self.boxes, self.roomy = boxes, roomy
        self._planned = {box.path: len(box.node.children) for box in boxes}

    def _is_spawned(self, box: Box) -> bool:
        return bool(box.path) and box.path[-1] >= self._planned[box.path[:-1]]

    def dot(self, states: ByPath | None = None, labels: ByPath | None = None) -> str:
        """Return the DOT source, with nodes coloured by `states` and `labels` on their edges."""
        # A straight line goes through whatever label is in its way.
        splines = "spline" if any(box.role or box.labelled for box in self.boxes) else "line"
        graph = new_graph(ordering="out", nodesep="0.14", ranksep="0.38", splines=splines)
        graph.attr("edge", dir="none")
        ids = {box.path: f"n{index}" for index, box in enumerate(self.boxes)}
        for box in self.boxes:
            state = (states or {}).get(box.path, "idle")
            name, label = ids[box.path], dot_text(_lines(box))
            graph.node(name, label, id=name, **_shape(box), **node_colors(state, box.node.shape))
            if box.path:
                line = {"color": STYLES[state].color, "penwidth": "2"} if state in STYLES else {}
                line |= {"style": "dashed"} if self._is_spawned(box) else {}
                line |= {"label": edge_label(box.role)} if box.role else {}
                if box.labelled:
                    line["label"] = _role_over_label(box.role, (labels or {}).get(box.path, ""))
                graph.edge(ids[box.path[:-1]], name, id=f"e{name}", headport="n", **line)
            if box.path in self.roomy:
                # Its width keeps tall neighbours away, and a child that is not drawn their edges.
                size = {"width": f"{NEXT_WIDTH / 72:.3f}", "height": "0.02", "fixedsize": "true"}
                graph.node(name, width=size["width"])
                graph.node(f"under_{name}", "", shape="box", style="invis", **size)
                graph.edge(name, f"under_{name}", style="invis", weight="100")
        return str(graph.source)

    @cached_property
    def _document(self) -> XML.Element:
        document, groups = parse_svg(self.dot(labels=dict.fromkeys(self._planned, "0")))
        parents = {box.path[:-1] for box in self.boxes if box.path}
        for index, box in enumerate(self.boxes):
            _annotate(groups[f"n{index}"], box)
            facts = _for_compact_layout(box)
            flags = {"parent": box.path in parents, "roomy": box.path in self.roomy}
            flags |= {"spawned": self._is_spawned(box), "subtree": box.node.is_subtree}
            flags |= {"labelled": box.labelled}
            facts |= {flag: "1" for flag, is_set in flags.items() if is_set}
            groups[f"n{index}"].attrib.update({f"data-{key}": facts[key] for key in facts})
            if box.path:
                groups[f"en{index}"].set("data-edge", path_text(box.path))
            if box.labelled:  # The stand-in has shown where marks.js is to write.
                label = groups[f"en{index}"].findall("text")[-1]
                label.attrib["class"], label.text = "label", ""
        # Graphviz writes nodes in an order of its own, and the Tab key follows the document's.
        nodes = [groups[f"n{index}"] for index in range(len(self.boxes))]
        document[0][:] = nodes + [part for part in document[0] if "data-path" not in part.attrib]
        return document

    @cached_property
    def svg(self) -> str:
        """The diagram as SVG, in which each node has `data-path` and `data-state`."""
        return XML.tostring(self._document, encoding="unicode")

    @property
    def size(self) -> tuple[float, float]:
        return float(self._document.attrib["width"]), float(self._document.attrib["height"])

    def image(
        self, states: ByPath | None = None, scale: float = 2, labels: ByPath | None = None
    ) -> Picture:
        """Return a picture on white, with `scale` pixels to a point if that is not too large."""
        width, height = self.size
        image = painter.graph(self.dot(states, labels), min(scale, 8000 / max(width, height)))
        scale, parts = image.width / width, [(image, 0, 0)]
        for node in self._document.iterfind(".//g[@data-path]"):
            if (state := (states or {}).get(parse_path(node.attrib["data-path"]))) in STYLES:
                x = float(node.attrib["data-right"]) + PAD
                y = float(node.attrib["data-top"]) + height - PAD
                mark = painter.badge(state, max(1, round(16 * scale)))
                parts.append((mark, round((x - 8) * scale), round((y - 8) * scale)))
        return painter.pasted(image.width, image.height, parts)


def new_graph(**attributes: str) -> graphviz.Digraph:
    graph = graphviz.Digraph()
    graph.attr(bgcolor="transparent", pad=f"{PAD / 72:.6f}", **attributes)
    graph.attr("node", fontname=FONT, fontsize="13", fontcolor=INK, height="0.42", width="0.5")
    graph.attr("edge", fontname=FONT, fontsize="11", fontcolor=FAINT, color=EDGE, penwidth="1.2")
    return graph


def dot_text(lines: list[str]) -> str:
    """Return a DOT label that shows exactly these lines."""
    escaped = [_printable(line).replace("&", "&amp;").replace("\\", "&#92;&#92;") for line in lines]
    return cast(str, graphviz.nohtml(r"\n".join(line or " " for line in escaped)))


def edge_label(text: str) -> str:
    """Return a DOT label with a margin, which keeps edges from grazing its letters."""
    cell = f"<td>{_escaped(text)}</td>"
    return f'<<table border="0" cellspacing="0" cellpadding="4"><tr>{cell}</tr></table>>'


def _role_over_label(role: str, label: str) -> str:
    """Return a DOT label whose size does not depend on `label`."""
    size = 11 * min(1, LABEL_LETTERS / max(1, len(label)))
    text = f'<font point-size="{size:.1f}" color="{INK}"><b>{_escaped(label)}</b></font>'
    cells = [f'<td align="left">{_escaped(line)}</td>' for line in _wrapped(role) if line]
    cells += [f'<td align="left" width="{LABEL_WIDTH}" height="16" fixedsize="true">{text}</td>']
    rows = "".join(f'<tr><td width="4"></td>{cell}</tr>' for cell in cells)
    return f'<<table border="0" cellspacing="0" cellpadding="0">{rows}</table>>'


def _escaped(text: str) -> str:
    return html.escape(_printable(text), quote=False).replace("\\", "&#92;&#92;") or " "


def _printable(line: str) -> str:
    line = line if len(line) <= MAX_LINE else line[: MAX_LINE - 1] + "…"
    return "".join(c if c.isprintable() or c in "\u200d\xa0" else repr(c)[1:-1] for c in line)


def node_colors(state: str, shape: str) -> dict[str, str]:
    if state in STYLES:
        return {"color": STYLES[state].color, "fillcolor": STYLES[state].tint, "penwidth": "2"}
    return {"color": EDGE, "fillcolor": "#eef1f5" if shape == "control" else "#ffffff"}


def _shape(box: Box) -> dict[str, str]:
    if box.node.shape == "condition":
        return {"shape": "ellipse", "style": "filled", "margin": "0.02,0.02"}
    if box.node.is_subtree:
        return {"shape": "folder", "style": "filled", "margin": "0.17,0.08"}
    if box.node.shape == "action":
        return {"shape": "box", "style": "filled", "margin": "0.1,0.05"}
    return {"shape": "box", "style": "filled,rounded", "margin": "0.17,0.05"}


def _name_lines(node: Outline) -> list[str]:
    short = not node.named and len(node.title) <= 16 and not node.detail.startswith("in ")
    name = node.title if short else node.name
    lines = [part for line in name.split("\n")[:6] for part in _wrapped(line)]
    return [f"{node.symbol} {lines[0]}" if node.symbol else lines[0], *lines[1:]]


def _lines(box: Box) -> list[str]:
    lines = _name_lines(box.node)
    if box.node.detail and not lines[-1].endswith(f"{box.node.type} {box.node.detail}"):
        lines += [part for line in box.node.detail.split("\n")[:8] for part in _wrapped(line, 24)]
        lines += ["…"] * (box.node.detail.count("\n") >= 8)
    return [*lines, f"+{box.hidden:,} hidden"] if box.hidden else lines


def _wrapped(line: str, width: int = 18) -> list[str]:
    if len(line) <= width + 4:
        return [line]
    breaks = {"break_long_words": False, "break_on_hyphens": False}
    return textwrap.wrap(line, width, max_lines=4, placeholder=" …", **breaks) or [""]  # type: ignore[arg-type]


def _for_compact_layout(box: Box) -> dict[str, str]:
    """Return the texts that compact.js draws: one line for the node, and its details on demand."""
    node = box.node
    has_ports = any(key.startswith("port ") for key in node.settings)
    label = node.name if has_ports or len(node.title) > MAX_LABEL else node.title
    lines = node.detail.split("\n") if label == node.name else []
    lines = lines if len(lines) <= MAX_DETAILS else [*lines[: MAX_DETAILS - 1], "…"]
    texts = {"detail": "\n".join(map(_printable, lines)), "role": _printable(box.role)}
    texts["symbol"] = _printable(node.symbol)
    return {"label": _printable(" ".join(label.split()))} | {k: v for k, v in texts.items() if v}


def _annotate(group: XML.Element, box: Box) -> None:
    """Give a node's SVG the attributes that views and tests look for."""
    outline = group[0]
    if outline.tag == "ellipse":
        x, y, half_width, half_height = (float(outline.attrib[k]) for k in ("cx", "cy", "rx", "ry"))
        left, right, top = x - half_width * 0.85, x + half_width * 0.85, y - half_height * 0.8
        bottom = y + half_height
    else:
        corners = outline.get("points") or outline.attrib["d"]
        numbers = [float(number) for number in re.findall(r"-?[\d.]+", corners)]
        left, right = min(numbers[::2]) + 1, max(numbers[::2]) - 1
        top, bottom = min(numbers[1::2]) + 1, max(numbers[1::2])
    outline.set("class", "outline")
    data = {"path": path_text(box.path), "state": "idle", "shape": box.node.shape}
    sides = {"left": left, "right": right, "top": top, "bottom": bottom}
    data |= {side: f"{value:.1f}" for side, value in sides.items()}
    data |= {"hidden": str(box.hidden)} if box.hidden else {}
    data |= {"caveat": f"It {box.node.caveat}."} if box.node.caveat else {}
    group.attrib.update({f"data-{key}": value for key, value in data.items()})
    group.set("data-name", " ".join(map(_printable, box.node.title.split())))
    texts = group.findall("text")
    for text in texts[len(_name_lines(box.node)) :]:
        text.attrib.update({"class": "detail", "font-size": "11.5", "fill": "#56616e"})
    if (symbol := box.node.symbol) and (first := texts[0].text or "").startswith(symbol):
        span = XML.SubElement(texts[0], "tspan", {"font-weight": "bold", "font-size": "15"})
        texts[0].text, span.text, span.tail = "", symbol, first[len(symbol) :]
