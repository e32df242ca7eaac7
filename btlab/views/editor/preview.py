"""What a draft comes to: how it looks while half built, and what each node still lacks."""

from __future__ import annotations

from dataclasses import replace
from enum import Enum
from typing import NamedTuple

from btlab.formats.palette import chip
from btlab.formats.parts import GAP, Part
from btlab.formats.roles import roles_of, sketch, stand_in
from btlab.tracing.model.outline import Outline, outline
from btlab.trees.engine import Node
from btlab.trees.errors import TreeError
from btlab.trees.labels import label
from btlab.trees.trace import Path

FORMS = {"precondition": "only if {}", "times": "×{}", "until": "until {}", "result": "≡ {}"}


class Preview(NamedTuple):
    outline: Outline
    problems: dict[Path, str]


def preview(top: Part) -> Preview:
    """Build as much as can be built, and say what each of the other nodes lacks."""
    problems: dict[Path, str] = {}

    def visit(part: Part, path: Path) -> tuple[Node | None, Outline]:
        if part is GAP:
            return None, Outline("empty", "empty", "+", "", "action", {}, (), (), 1)
        below = [visit(child, (*path, index)) for index, child in enumerate(part.children)]
        try:
            node = part.assemble(node for node, _ in below)
        except Exception as error:  # Someone's own class may raise anything.
            problems[path] = str(error) if isinstance(error, TreeError) else f"{error!r}."
            node = stand_in()
        return node, _outline(part, tuple(drawn for _, drawn in below))

    return Preview(visit(top, ())[1], problems)


def _outline(part: Part, children: tuple[Outline, ...]) -> Outline:
    """Describe one node over stand-ins, so that it shows its settings before it has children."""
    if node := sketch(part, [stand_in() for _ in children]):
        drawn = outline(node)
    else:
        title, shape = str(part.title), chip(part)["shape"]
        drawn = Outline(title, part.kind.__name__, part.kind.symbol, "", shape, {}, (), (), 1)
    modifiers = [
        "inverted" if value == "invert" else FORMS[key].format(title_of(value))
        for key, value in part.modifiers.items()
    ]
    # A decorator's one slot needs a label only while it is empty.
    is_labelled = children and (part.blueprint.keyed or part.room > 1 or not part.filled)
    return replace(
        drawn,
        detail="\n".join(filter(None, [drawn.detail, *modifiers])),
        shape="control" if part.room else drawn.shape,
        roles=tuple(roles_of(part)) if is_labelled else drawn.roles,
        children=children,
        size=1 + sum(child.size for child in children),
    )


def title_of(value: object) -> str:
    return value.name if isinstance(value, Node | Enum) else label(value)
