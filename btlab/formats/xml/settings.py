"""The ports of the built-in tags, and how the text of each becomes a setting."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from btlab.formats.origin import Origin
from btlab.formats.xml.caveats import Caveats
from btlab.robots.boards import NoValue, key_in
from btlab.robots.runs import element
from btlab.robots.values import scripts_view
from btlab.trees import FAILURE, SUCCESS, Run, Status, TreeError, finite, whole

MISSING = "Ports that are missing, which is an error on a robot"


class Port(NamedTuple):
    """Where one setting is kept in a file."""

    name: str
    default: object
    read: Callable[[Ports, str], object]
    write: Callable[[Any], str] = str
    """It gives "" for a value that the port cannot hold."""
    required: bool = False

    def now(self, run: Run, usual: Any) -> Any:
        """Return the setting for this tick: the blackboard's if it is `{key}`, and else `usual`."""
        at = element(run)
        if at.origin is None or not at.ports.key(self.name):
            return usual
        try:
            value = at.ports[self.name]
        except NoValue as lack:
            at.assume(f"ran with {self.name} = {self.write(usual)}, as {lack}")
            return usual
        text = value.name if isinstance(value, Status) else str(scripts_view(value))
        try:
            ports = Ports(at.origin, Caveats(), len(at.node.children))
            return self.read(ports, text.removesuffix(".0"))
        except TreeError as error:
            key = at.ports.key(self.name)
            raise TreeError(
                f"{run.node.name!r} read `{key}` from the blackboard: {error}"
            ) from None


class Ports:
    """The ports of one element. Whatever has to be assumed about them becomes a caveat."""

    def __init__(self, origin: Origin, caveats: Caveats, size: int = 0) -> None:
        self.origin, self.caveats, self.unread = origin, caveats, origin.ports
        self.owner, self.size = f"<{origin.kind}>", size

    def text(self, key: str) -> str:
        return self.unread.pop(key, "").strip()

    def value(self, port: Port) -> object:
        text = self.text(port.name)
        if port.required and not text:
            assumed = f"{self.origin.name} runs with {port.name} = {port.write(port.default)}"
            self.caveats.add(MISSING, assumed)
        try:
            return port.read(self, text) if text and not key_in(port.name, text) else port.default
        except TreeError as error:
            advice = f' To read an entry, write "{{{text}}}".' * text.isidentifier()
            raise TreeError(f"{error}{advice}") from None


def _count(name: str, default: int) -> Port:
    return Port(name, default, lambda at, text: whole(at.owner, name, _parsed(text), 0))


def _share(name: str, default: int) -> Port:
    """Return the port for a number of the children, in which -1 is all of them."""

    def read(at: Ports, text: str) -> int:
        return whole(at.owner, name, _parsed(text), -at.size - 1, at.size)

    return Port(name, default, read)


def _turns(name: str, endless: int | None) -> Port:
    """Return the port for a number of repeats. The file's -1 is the setting `endless`."""

    def read(at: Ports, text: str) -> int | None:
        return times if (times := whole(at.owner, name, _parsed(text), -1)) >= 0 else endless

    return Port(name, 1, read, lambda times: str(-1 if times is None else times), required=True)


def _rate(name: str, default: float) -> Port:
    return Port(name, default, lambda at, text: finite(at.owner, name, _parsed(text), 1e-9))


def _milliseconds(name: str) -> Port:
    def write(seconds: object) -> str:
        if not isinstance(seconds, int | float) or not 0 <= seconds * 1000 < 2**31 - 1:
            return ""
        return str(msec) if abs((msec := round(seconds * 1000)) - seconds * 1000) < 1e-6 else ""

    def read(at: Ports, text: str) -> float:
        seconds = finite(at.owner, name, _parsed(text)) / 1000
        if not text.isdigit():
            at.caveats.add("Times of which a robot reads only the first digits", f'{name}="{text}"')
        return seconds

    return Port(name, 0, read, write, required=True)


def _flag(name: str, default: bool) -> Port:
    return _choice(name, default, {"TRUE": True, "1": True, "FALSE": False, "0": False})


def _answer(name: str, default: Status = FAILURE) -> Port:
    """Return the port for a status, in which SKIPPED is None."""
    port = _choice(name, default, {**Status.__members__, "SKIPPED": None})
    return port._replace(write=lambda status: "SKIPPED" if status is None else status.name)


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


SUCCESS_COUNT, FAILURE_COUNT = _share("success_count", -1), _share("failure_count", 1)
MAX_FAILURES = _share("max_failures", 1)
CYCLES, ATTEMPTS = _turns("num_cycles", -1), _turns("num_attempts", -1)
OUR_CYCLES, OUR_ATTEMPTS = _turns("num_cycles", None), _turns("num_attempts", None)
MSEC, DELAY = _milliseconds("msec"), _milliseconds("delay_msec")
THEN_SKIP, CATCH_ON_HALT = _flag("then_skip", True), _flag("catch_on_halt", False)
AUTOREMAP = _flag("_autoremap", False)
ELSE, ON_MISMATCH = _answer("else"), _answer("return_on_mismatch")
IF_EMPTY = _answer("if_empty", SUCCESS)
RETRIES, WRAPS, HZ = _count("number_of_retries", 1), _flag("wrap_around", False), _rate("hz", 10)
CHILD_INDEX = _count("current_child_idx", 0)
