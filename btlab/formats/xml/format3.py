"""Format 3's spellings, turned into format 4's."""

from dataclasses import replace
from xml.etree.ElementTree import Element

from btlab.formats.origin import CATEGORIES, RULES, Origin

TAGS = {
    "SequenceStar": "SequenceWithMemory",
    "RetryUntilSuccesful": "RetryUntilSuccessful",
    "SubTreePlus": "SubTree",
}
PORTS = {
    ("Parallel", "threshold"): "success_count",
    ("Parallel", "success_threshold"): "success_count",
    ("Parallel", "failure_threshold"): "failure_count",
    ("SubTree", "__autoremap"): "_autoremap",
    ("SubTree", "__shared_blackboard"): "_autoremap",
}


def upgraded(element: Element, is_format_3: bool) -> Origin:
    """Return an element as format 4 writes it."""
    origin = Origin(element.tag, dict(element.attrib))
    was, attributes = origin.kind, origin.attributes
    if was in TAGS:
        if origin.tag in CATEGORIES:
            del attributes["ID"]
        origin = replace(origin, tag=TAGS[was])
    if was == "SequenceStar":
        attributes |= {"name": attributes.get("name") or was, RULES: was}
    if was == "Parallel" and "threshold" in attributes:
        attributes["failure_count"] = "-1"
    if was == "RoundRobin" and is_format_3:
        attributes.setdefault("wrap_around", "true")
    if was == "SetBlackboard" and is_format_3 and "output_key" in attributes:
        attributes["output_key"] = attributes["output_key"].strip("${}")  # Braces changed nothing.
    if was == "SubTree":
        for remap in element:
            if (key := remap.get("internal", "")).isidentifier():
                attributes[key] = remap.get("external", "")
        if is_format_3:  # There, a subtree's port names a key without braces.
            attributes |= {k: f"{{{v}}}" for k, v in origin.ports.items() if v.isidentifier()}
    return Origin(origin.tag, {PORTS.get((origin.kind, k), k): v for k, v in attributes.items()})
