"""Giving one node another kind, or other settings, ports and conditions.

Each function takes a whole element, with the gates of its preconditions, and returns another.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from btlab.formats.blueprint import KINDS, Setting
from btlab.formats.origin import RULES, SCRIPT, Origin
from btlab.formats.parts import GAP, Part, Settings, check_settings
from btlab.formats.xml.attributes import (
    CONDITIONS,
    held_settings,
    ports_of,
    takes_any_port,
    updated,
)
from btlab.formats.xml.elements import SCRIPTED
from btlab.formats.xml.equivalents import revised
from btlab.formats.xml.rereading import (
    attributes_of,
    inner_elements,
    layers,
    read_again,
    tag_of,
    with_core,
)
from btlab.trees import Node, TreeError, label, suggest
from btlab.trees.leaves import Stub

Kind = type[Node] | str
"""A class of node, or the ID of an element."""

KEEP_SETTINGS = "Change it in code, or have __init__ keep each in an attribute of the same name."


def kind_of(part: Part) -> Kind:
    return origin.id if (origin := tag_of(part)) else part.kind


def open_settings(core: Part) -> dict[str, Setting]:
    """Return the settings that `set` takes. Those of an element's class are mostly its tag's."""
    if not (origin := tag_of(core)):
        return core.blueprint.settings
    is_given = origin.is_robots_leaf and origin.kind not in SCRIPTED
    taken = () if is_given else ports_of(origin)
    return {
        key: setting
        for key, setting in core.blueprint.settings.items()
        if key not in (*taken, "name")
        and (origin.is_robots_leaf or core.kind in KINDS.values() or key in held_settings(origin))
    }


def with_settings(element: Part, changes: Settings) -> Part:
    """Return a node with other settings, ports or conditions. None takes one away."""
    core = layers(element)[-1]
    settings, attributes = _sorted_out(core, changes)
    if settings:
        merged, known = {**core.settings, **settings}.items(), core.blueprint.settings
        gone = [key for key, value in settings.items() if value is None]
        kept = {k: v for k, v in merged if v is not known[k].default and k not in gone}
        element = with_core(element, core := changed(core, core.kind, kept))
        if tag_of(core) and "script" in settings:
            Stub(core.title, core.value("script"))  # It goes in the file, so it must load.
    if core.origin and (attributes or (tag_of(core) and "fn" in settings)):
        origin = replace(core.origin, attributes=attributes_of(element))
        new = replace(origin, attributes=updated(origin, attributes))
        element = read_again(element, new if new.id == origin.id else replace(new, model=None))
    core = layers(element)[-1]
    return with_core(element, replace(core, earlier=_forms(core))) if core.earlier else element


def _sorted_out(core: Part, changes: Settings) -> tuple[Settings, Settings]:
    """Return those of the changes that are to the class's settings, and those to attributes."""
    origin, known = core.origin, open_settings(core)
    settings, attributes = dict[str, object](), dict[str, object]()
    listed = [*ports_of(origin), *CONDITIONS, *["name"] * bool(origin.tag)] if origin else []
    held = held_settings(origin) if origin and not origin.is_robots_leaf else {}
    for key, value in changes.items():
        if key in known and key in held and (text := held[key].write(value)):
            attributes[held[key].name] = None if text == "None" else text
        elif key in known:
            settings[key] = value
        elif key in listed:
            attributes[key] = value
        elif key == "ports" and origin:
            if not isinstance(value, Mapping):
                raise TreeError(f'ports={label(value)} is not a dict, such as {{"goal": "dock"}}.')
            attributes |= value
        elif origin and origin.tag:
            advice = f' To add a port, pass ports={{"{key}": ...}}.' * takes_any_port(origin)
            hint = suggest(key, [*listed, *known])
            raise TreeError(f"`{core.title}` has no setting or port {key!r}. {hint}{advice}")
        else:
            _check_open(core)
            check_settings(f"`{core.title}`", [key], {**known, **dict.fromkeys(listed)})
    return settings, attributes


def with_kind(element: Part, blank: Part) -> Part:
    """Return a node of the same kind as `blank`, with the settings or ports that the two share.

    It remembers the kinds that it was given or set up as, and has all of theirs on coming back.
    """
    core = layers(element)[-1]
    if kind_of(blank) in (kind_of(core), core.kind):
        return element
    is_passing = core.earlier and kind_of(core) not in map(kind_of, core.earlier)
    earlier = core.earlier if is_passing else _forms(core)
    back = next((form for form in earlier if kind_of(form) == kind_of(blank)), None)
    if origin := tag_of(back or blank):
        element = _retagged(element, back or blank, origin, () if back else earlier)
    else:
        _check_open(core)
        settings = dict((back or blank).settings)
        for form in () if back else earlier:
            settings |= {key: value for key, value in form.settings.items() if key != "name"}
        if "name" in (latest := earlier[-1]).settings:
            settings["name"] = latest.settings["name"]
        elif back and "name" in latest.blueprint.settings and back.kind is not KINDS["Stub"]:
            settings.pop("name", None)
        settings = {k: v for k, v in settings.items() if k in blank.blueprint.settings}
        bare = replace(core, children=tuple(inner_elements(core))) if tag_of(core) else core
        element = with_core(element, changed(bare, blank.kind, settings))
    return with_core(element, replace(layers(element)[-1], earlier=earlier))


def _forms(core: Part) -> tuple[Part, ...]:
    """Return what a node has been, and last what it is."""
    others = (form for form in core.earlier if kind_of(form) != kind_of(core))
    return (*others, replace(core, earlier=()))


def _retagged(element: Part, base: Part, tag: Origin, earlier: tuple[Part, ...]) -> Part:
    """Return an element as `base` is, but with its own name, conditions and children."""
    core = layers(element)[-1]
    old, children = core.origin or Origin("", {}), inner_elements(core)
    while children and children[-1] is GAP:
        children.pop()
    if tag.kind == "SubTree" or tag.is_robots_leaf or not base.room:
        if children and old.kind != "SubTree":
            raise TreeError(f"`{tag.id}` is a leaf. Move the children of `{core.title}` first.")
        children = inner_elements(base)
    stays = {k: v for k, v in attributes_of(element).items() if _is_general(k)}
    if not old.tag and "name" in core.settings:
        stays["name"] = core.title
    own = {k: v for k, v in tag.attributes.items() if k in stays or not _is_general(k)} | stays
    ports = {k: v for form in earlier if form.origin for k, v in form.origin.ports.items()}
    carried = {key: text for key, text in ports.items() if key in ports_of(tag)}
    origin = replace(old, tag=tag.tag, model=tag.model, is_robots_leaf=tag.is_robots_leaf)
    start = with_core(element, replace(base, modifiers=core.modifiers, beside=core.beside))
    with suppress(TreeError):  # A port of the same name may take other values.
        return read_again(start, replace(origin, attributes=own | carried), children)
    return read_again(start, replace(origin, attributes=own), children)


def _is_general(key: str) -> bool:
    """Say whether an attribute means the same on every tag."""
    return key == "name" or (key[0] == "_" and key not in (RULES, SCRIPT, "_autoremap"))


def _check_open(part: Part) -> None:
    if part.whole is not None:
        raise TreeError(f"`{part.title}` does not show its settings. {KEEP_SETTINGS}")


def changed(part: Part, kind: type[Node], settings: Settings) -> Part:
    """Return a part with another kind or other settings, and its children and origin to match."""
    new = replace(part, kind=kind, settings=settings, children=(), leaf=None)
    new = replace(new, children=_refitted(part, new))
    return replace(new, origin=revised(part, new))


def _refitted(old: Part, new: Part) -> tuple[Part, ...]:
    """Return the children of `old` in the slots of `new`, which has another kind or other states.

    A child with a role keeps it or is left over, after the slots. Those without fill the slots in
    order. A gap among them stays, so that changing the kind and changing it back changes nothing.
    """
    was, now = ([slot.name for slot in part.slots] for part in (old, new))
    is_renamed = old.kind is new.kind and len(was) == len(now)
    is_renamed = is_renamed and all(name == was[i] or name not in was for i, name in enumerate(now))
    children = list(old.children)
    if len(was) > 1 and now and not is_renamed:
        held, children = dict(zip(was, children, strict=False)), children[len(was) :]
        if any(child is not GAP for child in held.values()):
            children = [*(held.pop(name, GAP) for name in now), *held.values(), *children]
    while children and children[-1] is GAP and old.kind is not new.kind:
        children.pop()
    return tuple(children)
