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


def shows_format_3(trees: Iterable[Element], subtrees: Container[str]) -> bool:
    """Say whether some trees have a sign of format 3. `subtrees` has IDs that only trees have."""
    is_new = names_a_key = False
    for tree in trees:
        origins = [Origin(element.tag, element.attrib) for element in tree.iterfind(".//*")]
        tags = {leaf.tag for leaf in tree.iterfind(".//*") if not len(leaf)} - {tree.get("ID")}
        if any(map(_is_old, origins)) or any(tag in subtrees for tag in tags):
            return True
        is_new |= any(map(_is_new, origins))
        names_a_key |= _passes_a_bare_key(origins)
    return names_a_key and not is_new


def _is_old(origin: Origin) -> bool:
    kind, attributes = origin.kind, origin.attributes
    return bool(
        OLD_TAGS.fullmatch(kind)
        or any((kind, key) in PORTS or OLD_POINTER.fullmatch(v) for key, v in attributes.items())
        # Nav2 has declared the format of its trees ever since it left format 3.
        or (kind == "RoundRobin" and "wrap_around" not in attributes)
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
