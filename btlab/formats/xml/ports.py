"""A built-in node's settings, read from its ports and written to them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from btlab.formats.origin import Origin
from btlab.formats.xml.caveats import Caveats
from btlab.trees.errors import TreeError, finite, whole
from btlab.trees.status import FAILURE, Status


class Port(NamedTuple):
    """Where one setting is kept in a file."""

    name: str
    default: object
    read: Callable[[Ports, str], object]
    write: Callable[[Any], str] = str
    """It gives "" for a value that the port cannot hold."""
    required: bool = False


class Ports:
    """The ports of one element. Whatever has to be assumed about them becomes a caveat."""

    def __init__(self, origin: Origin, caveats: Caveats, size: int = 0) -> None:
        self.origin, self.caveats, self.unread = origin, caveats, origin.ports
        self.owner, self.size = f"<{origin.kind}>", size

    def text(self, key: str) -> str:
        return self.unread.pop(key, "").strip()

    def value(self, port: Port) -> object:
        text = self.text(port.name)
        if text.startswith(("{", "${")) or (port.required and not text):
            assumed = f'{self.origin.name} {port.name}="{text}" runs as {port.default}'
            self.caveats.add("Settings that are missing or come from the blackboard", assumed)
            return port.default
        return port.read(self, text) if text else port.default


def count(name: str, default: int) -> Port:
    return Port(name, default, lambda at, text: whole(at.owner, name, _parsed(text), 0))


def share(name: str, default: int) -> Port:
    """Return the port for a number of the children, in which -1 is all of them."""
    return Port(
        name, default, lambda at, text: whole(at.owner, name, _parsed(text), -at.size - 1, at.size)
    )


def turns(name: str, endless: int | None) -> Port:
    """Return the port for a number of repeats. The file's -1 is the setting `endless`."""

    def read(at: Ports, text: str) -> int | None:
        return times if (times := whole(at.owner, name, _parsed(text), -1)) >= 0 else endless

    return Port(name, 1, read, lambda times: str(-1 if times is None else times), required=True)


def rate(name: str, default: float) -> Port:
    return Port(name, default, lambda at, text: finite(at.owner, name, _parsed(text), 1e-9))


def milliseconds(name: str) -> Port:
    def write(seconds: object) -> str:
        if not isinstance(seconds, int | float) or not 0 <= seconds * 1000 < 2**31 - 1:
            return ""
        return str(msec) if abs((msec := round(seconds * 1000)) - seconds * 1000) < 1e-6 else ""

    return Port(name, 0, lambda at, text: finite(at.owner, name, _parsed(text)) / 1000, write, True)


def flag(name: str, default: bool) -> Port:
    return _choice(name, default, {"TRUE": True, "1": True, "FALSE": False, "0": False})


def answer(name: str) -> Port:
    """Return the port for a status, in which SKIPPED is None."""
    return _choice(name, FAILURE, {**Status.__members__, "SKIPPED": None})


def _choice(name: str, default: object, choices: Mapping[str, object]) -> Port:
    def read(at: Ports, text: str) -> object:
        if text.upper() not in choices:
            raise TreeError(f"{at.owner} has {name}={text!r}. Use one of {', '.join(choices)}.")
        return choices[text.upper()]

    return Port(name, default, read, lambda on: str(on).lower())


def _parsed(text: str) -> object:
    try:
        number = float(text)
    except ValueError:
        return text
    return int(number) if number.is_integer() else number
