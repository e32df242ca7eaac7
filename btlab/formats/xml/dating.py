"""Whether files that do not declare their format are in format 3."""

import re
from collections.abc import Container, Iterable
from xml.etree.ElementTree import Element

from btlab.formats.origin import Origin
from btlab.formats.xml.format3 import PORTS, TAGS

OLD_TAGS = re.compile("|".join([*TAGS, "FallbackStar", "BlackboardCheck.+", "remap"]))
OLD_POINTER = re.compile(r"\$\{\w+\}")
NEW_TAGS = {
    *("Script", "ScriptCondition", "Precondition", "SequenceWithMemory", "RunOnce", "ParallelAll"),
    *("AsyncSequence", "AsyncFallback", "Sleep", "TryCatch", "UnsetBlackboard"),
}


def shows_format_3(tree: Element, subtrees: Container[str]) -> bool:
    """Say whether a tree has words of format 3 alone. `subtrees` has IDs that only trees have."""
    tags = {leaf.tag for leaf in tree.iterfind(".//*") if not len(leaf)} - {tree.get("ID")}
    return any(map(_is_old, _origins(tree))) or any(tag in subtrees for tag in tags)


def suggests_format_3(trees: Iterable[Element]) -> bool:
    """Say whether some trees make more sense in format 3, though format 4 can load them too."""
    each = [_origins(tree) for tree in trees]
    every = [origin for origins in each for origin in origins]
    # Nav2 has declared the format of its trees ever since it left format 3.
    if any(o.kind == "RoundRobin" and "wrap_around" not in o.attributes for o in every):
        return True
    return any(map(_passes_a_bare_key, each)) and not any(map(_is_new, every))


def _origins(tree: Element) -> list[Origin]:
    return [Origin(element.tag, element.attrib) for element in tree.iterfind(".//*")]


def _is_old(origin: Origin) -> bool:
    kind, attributes = origin.kind, origin.attributes
    return bool(OLD_TAGS.fullmatch(kind)) or any(
        (kind, key) in PORTS or OLD_POINTER.fullmatch(text) for key, text in attributes.items()
    )


def _is_new(origin: Origin) -> bool:
    has_braces = origin.kind == "SubTree" and "{" in "".join(origin.ports.values())
    has_condition = any(key[0] == "_" and key != "_description" for key in origin.attributes)
    return origin.kind in NEW_TAGS or has_braces or has_condition


def _passes_a_bare_key(origins: list[Origin]) -> bool:
    """Say whether a subtree is given, without braces, a word that the same tree uses as a key."""
    ports = [(origin.kind, *port) for origin in origins for port in origin.ports.items()]
    keys = {text.strip("{}") for _, key, text in ports if key == "output_key" or "{" in text}
    return any(kind == "SubTree" and text in keys for kind, _, text in ports)
