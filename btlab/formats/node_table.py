"""A tree as a flat list of rows, as entity-component engines store it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import dropwhile, starmap
from numbers import Integral
from typing import Any, NamedTuple

from btlab.formats.blueprint import kind_named
from btlab.formats.parts import GAP, Part, check_settings
from btlab.formats.taking_apart import take_apart
from btlab.templates import render
from btlab.trees import MAX_NODES, Function, Node, TreeError, check_child, label

HEADINGS = ("index", "kind", "function", "children", "settings")


class Row(NamedTuple):
    """One node, whose children are the indices of other rows."""

    kind: str
    fn: Function | None
    children: tuple[int, ...]
    settings: dict[str, Any]


def _cells(index: int, row: Row) -> tuple[str, ...]:
    function = "" if row.fn is None else label(row.fn)
    settings = ", ".join(f"{key}={label(value)}" for key, value in row.settings.items())
    return str(index), row.kind, function, ", ".join(map(str, row.children)), settings


class NodeTable:
    """A tree as a list of rows, with the root at index 0.

    >>> table = NodeTable()
    >>> root = table.add("Sequence", memory=True)
    >>> table.add("Wait", root, seconds=2)
    1
    >>> table
    index  kind      function  children  settings
    0      Sequence            1         memory=True
    1      Wait                          seconds=2
    """

    def __init__(self) -> None:
        self._parts: list[Part] = []
        self._children: list[list[int]] = []
        self._parents: list[int | None] = []

    def add(
        self,
        kind: str | type[Node],
        parent: int | None = None,
        fn: Function | None = None,
        **settings: object,
    ) -> int:
        """Add a row, and return its index.

        Args:
            kind: A class of node, or a built-in one's name in any case, such as "sequence".
            parent: The index of the row whose last child this will be. The root has none.
            fn: The function of the agent that an Action, a Condition or the like calls.
            settings: The node's other settings, such as `name="escape"` or `seconds=2`.
                A child of a Utility also takes its `score`.
        """
        self._check_parent(parent)
        key = self._paired_name(parent)
        beside = settings.pop(key, None) if key else None
        settings = settings if fn is None else {"fn": fn, **settings}
        part = Part(kind_named(kind), settings, beside=beside)
        known, name = part.blueprint.settings, part.kind.__name__
        if fn is not None and "fn" not in known:
            role = "is an inner node, which only directs its children"
            raise TreeError(
                f"{name} {role if part.room else 'has settings of its own'}, so it takes no "
                "function. Give the function to an Action or a Condition."
            )
        check_settings(name, part.settings, known)
        if not part.room:
            part.assemble([])  # A leaf is complete already, so its mistakes need not wait.
        return self._append(part, parent)

    def _paired_name(self, parent: int | None) -> str:
        """Return what a row calls the value that it pairs with each child, or ""."""
        paired = None if parent is None else self._parts[parent].blueprint.paired
        return paired.name if paired else ""

    def _check_parent(self, parent: int | None) -> None:
        if len(self) >= MAX_NODES:
            raise TreeError(f"The table has {MAX_NODES:,} rows, which is the limit.")
        if parent is None:
            if self._parts:
                raise TreeError("Row 0 is the root already. Give a parent, such as parent=0.")
            return
        if not self._parts:
            raise TreeError("The first row is the root, and has no parent. Leave parent out.")
        is_whole = isinstance(parent, Integral) and not isinstance(parent, bool)
        if not (is_whole and 0 <= parent < len(self)):
            raise TreeError(
                f"There is no row {parent!r} to be the parent. Use an index that `add` "
                f"returned, from 0 to {len(self) - 1}."
            )
        above = self._parts[parent]
        if len(self._children[parent]) >= (most := above.room):
            problem = f"has room for only {most}" if most else "is a leaf"
            raise TreeError(
                f"Row {parent}, `{above.title}`, {problem}, so it cannot take this child. "
                "Add the child to a Sequence or a Selector."
            )

    def _append(self, part: Part, parent: int | None) -> int:
        if parent is not None:
            self._children[parent].append(len(self))
        self._parts.append(part)
        self._children.append([])
        self._parents.append(parent)
        return len(self) - 1

    @classmethod
    def from_tree(cls, tree: Node) -> NodeTable:
        """Return a tree's rows, parents first.

        Args:
            tree: The tree to take apart.
        """
        check_child(None, tree, Node, "from_tree was given")
        table = cls()
        waiting: list[tuple[Part, int | None]] = [(take_apart(tree), None)]
        while waiting:
            part, parent = waiting.pop()
            index = table._append(part, parent)
            # A gap needs a row only to keep a later child in its slot.
            children = dropwhile(lambda child: child is GAP, reversed(part.children))
            waiting += [(child, index) for child in children]
        return table

    def to_tree(self) -> Node:
        """Return the tree that the rows describe."""
        if not self._parts:
            raise TreeError('The table has no rows. Add a root first: table.add("Selector").')
        nodes: dict[int, Node] = {}
        for index, part in reversed([*enumerate(self._parts)]):  # A child comes after its parent.
            try:
                if part is not GAP:
                    below = self._children[index]
                    besides = [self._parts[child].beside for child in below]
                    nodes[index] = part.assemble(map(nodes.get, below), besides)
            except TreeError as error:
                raise TreeError(f"Row {index}: {error}") from None
        return nodes[0]

    def __len__(self) -> int:
        return len(self._parts)

    def __getitem__(self, index: int) -> Row:
        part = self._parts[index]
        settings: dict[str, Any] = {"name": part.whole.name} if part.whole else dict(part.settings)
        fn = settings.pop("fn", None)
        if part.beside is not None:
            settings[self._paired_name(self._parents[index])] = part.beside
        return Row(part.kind.__name__, fn, tuple(self._children[index]), settings)

    def __iter__(self) -> Iterator[Row]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        cells = [HEADINGS, *starmap(_cells, enumerate(self))]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)

    def _repr_html_(self) -> str:
        rows, look = starmap(_cells, enumerate(self)), {"style": "text-align: left"}
        return render("table.html", headings=HEADINGS, rows=rows, look=look)
