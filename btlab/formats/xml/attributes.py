"""The attributes that an element may have, and checks on what someone gives for them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from btlab.formats.origin import GATES, SCRIPT, Origin
from btlab.formats.xml.document import NOT_IN_XML
from btlab.formats.xml.settings import ELSE, ON_MISMATCH, THEN_SKIP, Port
from btlab.formats.xml.tags import BUILT_IN, CHECKS, CHILDREN, LEAF_TAGS, OURS, TAGS, WIRED_PORTS
from btlab.robots.runs import POSTCONDITIONS
from btlab.robots.syntax import parse
from btlab.trees import Status, TreeError, label, suggest

CONDITIONS = (*reversed(GATES), *POSTCONDITIONS)
"""In the order in which they are asked."""
PORT_NAME = re.compile(r"[A-Za-z][\w.-]*", re.ASCII)


class Attribute(NamedTuple):
    """What is known of a port before an element gives it a value."""

    default: str = ""
    """What holds if the element leaves it out."""
    first: str = ""
    """What a new element starts with, if it cannot do without the port."""
    about: str = ""


FIRST = {
    **dict.fromkeys(["num_cycles", "num_attempts"], "3"),
    **dict.fromkeys(["msec", "delay_msec"], "10000"),
    **dict.fromkeys(["queue", "entry", "variable", "value_A"], "{key}"),
    **dict.fromkeys(["key", "output_key"], "key"),
    **dict.fromkeys(["if", "ScriptCondition code"], "true"),
    **{"code": "count := 0", "value": "{item}", "SetBlackboard value": "1", "value_B": "1"},
}
"""What a new element has in each port that it cannot do without, by port or by tag and port."""
OTHER_PORTS: dict[str, tuple[Port | str, ...]] = {
    "RunOnce": (THEN_SKIP,),
    "Precondition": ("if", ELSE),
    **dict.fromkeys(CHECKS, ("value_A", "value_B", ON_MISMATCH)),
    **{
        tag: ("variable", *(f"case_{number}" for number in range(1, size)))
        for tag, (size, _) in CHILDREN.items()
        if tag.startswith("Switch")
    },
}
"""The ports that choose a node's class or its tests, and so are not in the table of tags."""


def held_settings(origin: Origin) -> dict[str, Port]:
    """Return the port that holds each of a built-in node's settings."""
    tags = (table[origin.kind] for table in (OURS, LEAF_TAGS, TAGS) if origin.kind in table)
    return {key: port for tag in tags for key, port in tag.ports.items()}


def built_in_ports(origin: Origin) -> dict[str, Attribute]:
    """Return the ports that an element has because of its tag."""
    tag = origin.kind
    if tag == "SubTree":
        return {"_autoremap": Attribute("false")}
    if origin.is_robots_leaf and tag not in WIRED_PORTS:
        return {}
    found = {}
    ports = *WIRED_PORTS.get(tag, ()), *OTHER_PORTS.get(tag, ()), *held_settings(origin).values()
    for port in ports:
        name = port if isinstance(port, str) else port.name
        case = name.partition("case_")[2]
        first = FIRST.get(f"{tag} {name}") or FIRST.get(name, case)
        default = "" if first or isinstance(port, str) else port.write(port.default)
        found[name] = Attribute(default, first)
    return found


def ports_of(origin: Origin) -> dict[str, Attribute]:
    """Return the ports of an element's model or tag, and its other attributes but conditions."""
    known = dict.fromkeys(origin.attributes, Attribute())
    for port in () if origin.model is None else origin.model:
        if name := port.get("name"):
            facts = [
                port.tag.replace("_", " "),
                port.get("type"),
                " ".join((port.text or "").split()),
            ]
            known[name] = Attribute(port.get("default", ""), about=", ".join(filter(None, facts)))
    for name, built_in in built_in_ports(origin).items():
        known[name] = built_in._replace(about=known.get(name, built_in).about)
    hidden = {"name", SCRIPT, *CONDITIONS, *["ID"] * (origin.kind == "SubTree")}
    return {key: attribute for key, attribute in known.items() if key not in hidden}


def takes_any_port(origin: Origin) -> bool:
    """Say whether an element may have ports that nothing lists."""
    return origin.kind == "SubTree" or origin.kind not in {"", *BUILT_IN}


def updated(origin: Origin, changes: Mapping[str, object]) -> dict[str, str]:
    """Return an element's attributes with some changed. None takes one away."""
    attributes, ports = dict(origin.attributes), ports_of(origin)
    known = [*ports, *CONDITIONS, "name"]
    owner = f"`{origin.name or 'This node'}`"
    for key, value in changes.items():
        if key not in known and not (takes_any_port(origin) and _is_port_name(key)):
            advice = "A port's name is a letter, then letters, digits and _."
            is_wrong = takes_any_port(origin) and not str(key).startswith("_")
            raise TreeError(
                f"{owner} cannot have a port {key!r}. {advice if is_wrong else suggest(key, known)}"
            )
        text = None if value is None else _text(owner, key, value)
        if key == "ID" and not (text or "").strip():
            raise TreeError(f"{owner} needs an ID, which says what kind of node it is.")
        if key == "ID" and origin.kind != "SubTree" and text in {*BUILT_IN, *CHILDREN}:
            raise TreeError(f"<{text}> is built in. Take it from the palette, or use another ID.")
        is_blank = not (text or "").strip()
        if is_blank and key in ports and ports[key].first and not origin.is_robots_leaf:
            raise TreeError(f"{owner} needs a value for `{key}`, such as `{ports[key].first}`.")
        if text and not is_blank and key in CONDITIONS:
            parse(text, repr(origin.name))
        if text is None or (key in (*CONDITIONS, "name") and is_blank):
            attributes.pop(key, None)
        else:
            attributes[key] = text
    return attributes


def _is_port_name(key: object) -> bool:
    return isinstance(key, str) and key != "ID" and bool(PORT_NAME.fullmatch(key))


def _text(owner: str, key: str, value: object) -> str:
    if isinstance(value, Status):
        return value.name
    if not isinstance(value, str | int | float) or NOT_IN_XML.search(str(value)):
        raise TreeError(
            f"{owner} cannot have {key}={label(value)}. Give a number, True or False, or "
            'printable text such as "{an_entry}".'
        )
    return str(value).lower() if isinstance(value, bool) else str(value)
