"""A tree that is being edited: changes that make a new one, and how it looks while half built."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from btlab.formats.parts import Part
from btlab.tracing.model.outline import Outline, outline
from btlab.trees.engine import Node
from btlab.trees.errors import TreeError
from btlab.trees.labels import label
from btlab.trees.leaves import Condition, Stub
from btlab.trees.trace import Path

STAND_IN = Stub("child")


def part_at(top: Part, path: Path) -> Part:
    for index in path:
        top = top.children[index]
    return top


def walk(top: Part, path: Path = ()) -> Iterator[tuple[Path, Part]]:
    """Yield every part with its path, parents first."""
    yield path, top
    for index, child in enumerate(top.children):
        yield from walk(child, (*path, index))


def spliced(top: Part, path: Path, removing: int, *parts: Part) -> Part:
    """Return `top` with `parts` at `path`, in place of that many of the siblings there."""
    index, children = path[0], list(top.children)
    if len(path) > 1:
        children[index] = spliced(children[index], path[1:], removing, *parts)
    else:
        children[index : index + removing] = parts
    return replace(top, children=tuple(children))


def has_room(part: Part) -> bool:
    return len(part.children) < part.room[1]


class Survey(NamedTuple):
    """What a draft comes to."""

    tree: Node | None
    outline: Outline
    problems: dict[Path, str]


def survey(top: Part) -> Survey:
    """Build as much as can be built, and say what each of the other nodes lacks."""
    problems: dict[Path, str] = {}

    def trace(part: Part, path: Path) -> tuple[Node, Outline]:
        below = [trace(child, (*path, index)) for index, child in enumerate(part.children)]
        try:
            node = part.assemble([node for node, _ in below])
        except Exception as error:  # Someone's own class may raise anything.
            problems[path] = str(error) if isinstance(error, TreeError) else f"{error!r}."
            node = STAND_IN
        return node, _outline(part, tuple(drawn for _, drawn in below))

    tree, drawn = trace(top, ())
    return Survey(None if problems else tree, drawn, problems)


def _outline(part: Part, children: tuple[Outline, ...]) -> Outline:
    """Describe one node over stand-ins, so that it shows its settings before it has children."""
    try:
        bare = replace(part, modifiers={})
        drawn = outline(bare.assemble([STAND_IN] * max(len(children), part.room[0])))
    except Exception:
        name, shape = part.kind.__name__, "condition" if part.kind is Condition else "action"
        drawn = Outline(str(part.title), name, part.kind.symbol, "", shape, {}, (), (), 1)
    return replace(
        drawn,
        detail="\n".join(filter(None, [drawn.detail, *_modifiers(part.modifiers)])),
        shape="control" if part.room[1] else drawn.shape,
        children=children,
        size=1 + sum(child.size for child in children),
    )


def _modifiers(modifiers: Mapping[str, object]) -> Iterator[str]:
    forms = {"precondition": "only if {}", "times": "×{}", "until": "until {}", "result": "≡ {}"}
    for key, form in forms.items():
        if key in modifiers:
            value = modifiers[key]
            yield "inverted" if value == "invert" else form.format(title_of(value))


def title_of(value: object) -> str:
    return value.name if isinstance(value, Node) else label(value)
