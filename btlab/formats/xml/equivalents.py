"""Which element of format 4 stands for a part that no file gave, or that has been changed."""

from dataclasses import replace

from btlab.formats.origin import RULES, SCRIPT, Origin
from btlab.formats.parts import Part
from btlab.formats.xml.tags import LEAF_TAGS, OURS, TAGS
from btlab.trees import FAILURE, RUNNING, SUCCESS, TreeError, described
from btlab.trees.composites import Parallel
from btlab.trees.decorators import Guard, Once, Swap, Timeout
from btlab.trees.leaves import Action, Always, Condition, Effect, Set, Stub
from btlab.trees.taps import successes_needed


def equivalent(part: Part) -> tuple[Origin, list[Part]]:
    """Return the element for a part, and the children that it is written with."""
    node, children = part.node, part.filled
    if isinstance(node, Action | Effect | Condition | Stub):
        tag = "Condition" if described(node).shape == "condition" else "Action"
        script = {SCRIPT: node.script} if isinstance(node, Stub) and node.script != "S" else {}
        origin: Origin | None = Origin(tag, {"name": node.name} | script)
    elif part.kind is Guard and isinstance(node, Guard):
        origin = Origin("Sequence" if node.memory else "ReactiveSequence", {})
        children.insert(0, Part(Condition, {"fn": node.when.fn, "name": node.when.name}))
    elif part.kind is Always and part.value("status") is RUNNING:
        origin = Origin("KeepRunningUntilFailure", {})
        children = [Part(Always, {"status": SUCCESS})]
    elif type(node) is Parallel and (need := successes_needed(node)):
        counts = {"success_count": str(need), "failure_count": str(len(children) - need + 1)}
        origin = Origin("Parallel", counts | {RULES: "Parallel"})
    else:
        origin = _by_settings(part)
    if origin is None:
        detail = f" ({text})" if (text := described(node).detail) else ""
        raise TreeError(
            f"Cannot write {node.name!r}: BehaviorTree.CPP has no equivalent of this "
            f"{part.kind.__name__}{detail}. Use other nodes there, or an Action."
        )
    name = {} if node.name in (part.kind.__name__, origin.tag) else {"name": node.name}
    kept = part.origin.attributes if part.origin else {}
    attributes = name | origin.attributes | {k: v for k, v in kept.items() if k[0] == "_"}
    return replace(origin, attributes=attributes), children


def _by_settings(part: Part) -> Origin | None:
    """Return the element for a part's class and settings. A subclass may have rules of its own."""
    value = part.value
    if part.kind is Swap and {value("old"), value("new")} == {SUCCESS, FAILURE}:
        return Origin(f"Force{value('new').name.title()}", {})
    if part.kind is Once:
        return Origin("RunOnce", {"then_skip": "false"})
    if part.kind is Set and isinstance(given := value("value"), str | int | float):
        text = str(given).lower() if isinstance(given, bool) else str(given)
        ports = {"output_key": str(value("key")), "value": text}
        return None if "{" in text else Origin("SetBlackboard", ports)
    if part.kind is Timeout and not value("seconds"):
        return None  # There, a Timeout of 0 is off.
    for table in (TAGS, LEAF_TAGS, OURS):
        for name, tag in table.items():
            if tag.kind is part.kind and part.whole is None:
                usual = Part(tag.kind, tag.fixed)
                others = part.blueprint.settings.keys() - {"name", *tag.ports}
                ports = {port.name: port.write(value(key)) for key, port in tag.ports.items()}
                if all(ports.values()) and all(value(key) == usual.value(key) for key in others):
                    return Origin(
                        name, ports | ({RULES: tag.kind.__name__} if table is OURS else {})
                    )
    return None


def revised(old: Part, new: Part) -> Origin | None:
    """Return what is still true of a part's origin, after a change to its kind or its settings."""
    if (origin := old.origin) is None:
        return None
    attributes = dict(origin.attributes)
    changes = {key for key in new.blueprint.settings if new.value(key) is not old.value(key)}
    if "name" in changes and new.title != old.title:
        attributes["name"] = new.title
    if new.kind is old.kind and (origin.is_robots_leaf or changes <= {"name"}):
        attributes |= {SCRIPT: str(new.value("script"))} if "script" in changes else {}
        return replace(origin, attributes=attributes)
    # It is another node now. Only what any element may carry, such as `_post`, stays with it.
    kept = {k: v for k, v in attributes.items() if k[0] == "_" and k not in (RULES, SCRIPT)}
    return Origin("", kept, tree_id=origin.tree_id, enums=origin.enums)
