"""What a leaf's function is given as `ports`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, Protocol

from btlab.robots.boards import NoValue, Visit, key_in
from btlab.trees import TreeError, suggest


class Visitor(Protocol):
    @property
    def visit(self) -> Visit: ...


class PortMap(Mapping[str, Any]):
    """A node's ports: the text of a literal, or the value of the entry that `{key}` points at.

    A port that has no value is not in it.
    """

    def __init__(self, run: Visitor, texts: Mapping[str, str]) -> None:
        self._run, self.texts = run, texts

    def key(self, port: str) -> str | None:
        """Return the key that a port points at, or None if it points at none."""
        return key_in(port, self.texts.get(port, ""))

    def __getitem__(self, port: str) -> Any:
        if port not in self.texts:
            advice = suggest(port, self.texts) if self.texts else f'Add {port}="..." to its tag.'
            raise NoValue(f"{self._run.visit.who!r} has no port {port!r}. {advice}")
        return self._run.visit.read(key, port) if (key := self.key(port)) else self.texts[port]

    def __setitem__(self, port: str, value: object) -> None:
        visit, owner = self._run.visit, repr(self._run.visit.who)
        if key := self.key(port):
            try:
                visit.write(key, value)
            except ValueError as error:
                raise TreeError(f"{owner} {error}") from None
        elif self.texts.get(port):
            raise TreeError(
                f'{owner} cannot write to {port}="{self.texts[port]}", which is a literal. '
                f'Point the port at an entry, as in {port}="{{{port}}}".'
            )
        else:
            visit.assume(f"wrote to its port `{port}`, which the file connects to nothing")

    def __iter__(self) -> Iterator[str]:
        keys, board = {port: self.key(port) for port in self.texts}, self._run.visit.board
        return (port for port, key in keys.items() if key is None or key in board)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))
