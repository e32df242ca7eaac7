"""An element of an editor's tree is changed by giving it other attributes, and reading it again.

One element may be several parts: its *core*, a gate above that for each precondition, and a test
below the core or a gate for each of its scripts.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from btlab.formats.origin import GATES, SCRIPT, Origin
from btlab.formats.parts import GAP, Part
from btlab.formats.taking_apart import take_apart
from btlab.formats.xml.attributes import held_settings
from btlab.formats.xml.caveats import Caveats
from btlab.formats.xml.controls import UnknownControl
from btlab.formats.xml.decorators import UnknownDecorator
from btlab.formats.xml.elements import SCRIPTED, ElementReader
from btlab.formats.xml.leaves import ActionStub, Leaves, PortedAction, PortedCondition
from btlab.formats.xml.questions import one_line
from btlab.formats.xml.scripted import Question
from btlab.formats.xml.settings import Ports
from btlab.formats.xml.tags import BUILT_IN, CHILDREN, check_children
from btlab.robots.values import Enums
from btlab.trees import Function, Node
from btlab.trees.description import set_origin
from btlab.trees.leaves import Stub
from btlab.trees.taps import renamed


def is_gate(part: Part) -> bool:
    return bool(part.origin and part.origin.gate)


def tag_of(part: Part) -> Origin | None:
    """Return a part's origin, if that says which element it is."""
    return part.origin if part.origin and part.origin.tag else None


def layers(part: Part) -> list[Part]:
    """Return an element's gates, from the outermost, and then its core."""
    return [part, *layers(part.children[-1])] if is_gate(part) else [part]


def places_of_tests(part: Part) -> range:
    return range(0, 2 * len(part.origin.tests if part.origin else ()), 2)


def inner_elements(core: Part) -> list[Part]:
    """Return the children that are not tests, and not the inside of a node from `leaves`."""
    if core.origin and core.origin.is_robots_leaf:
        return []
    return [part for at, part in enumerate(core.children) if at not in places_of_tests(core)]


def attributes_of(element: Part) -> dict[str, str]:
    """Return an element's attributes. Its gates have the last word on its preconditions."""
    *gates, core = layers(element)
    held = {o.gate: o.attributes[o.gate] for gate in gates if (o := gate.origin)}
    own = core.origin.attributes if core.origin else {}
    return {k: v for k, v in own.items() if k not in GATES or k in held or not v.strip()} | held


def check_child_count(core: Part) -> None:
    """Refuse a number of children that the class would take, but the tag or a port does not."""
    if (origin := tag_of(core)) and not origin.gate and _is_built_in(core, origin):
        check_children(origin.kind, size := sum(part is not GAP for part in inner_elements(core)))
        for port in held_settings(origin).values():
            Ports(origin, Caveats(), size).value(port)


def read_again(element: Part, origin: Origin, children: Sequence[Part] | None = None) -> Part:
    """Return an element with another origin. It keeps what `leaves` gave it, and its children."""
    core, leaves = layers(element)[-1], given_to(element)
    children = inner_elements(core) if children is None else children
    if origin.tag and (origin.is_robots_leaf or not core.whole):
        new = read(origin, children, _size(core, origin, len(children)), leaves)
    else:  # No element gives this node, so only its gates are read.
        gates = read(replace(origin, tag="AlwaysSuccess"), (), 0, leaves)
        new = with_core(gates, replace(core, origin=origin, modifiers={}))
    new = with_core(new, replace(layers(new)[-1], earlier=core.earlier, beside=None))
    return replace(new, modifiers=element.modifiers, beside=element.beside)


def read(origin: Origin, children: Sequence[Part], size: int, leaves: Leaves) -> Part:
    """Read an element as if it had `size` children, since its real ones may be unfinished."""
    stubs = tuple(Part(Stub, {"name": str(index)}) for index in range(size))
    bare = replace(origin, tests=(), is_robots_leaf=False)
    element = take_apart(ElementReader(leaves, Caveats()).part(bare, stubs).node)
    if not size:
        return element
    places = places_of_tests(core := layers(element)[-1])
    fewest = size if places else CHILDREN.get(origin.kind, (0, 0))[0]
    below = [*children, *[GAP] * (fewest - len(children) if fewest > 1 else 0)]
    for place in places:
        below.insert(place, core.children[place])
    return with_core(element, replace(core, children=tuple(below)))


def adopted(part: Part, enums: Enums | None = None) -> Part:
    """Give a new node in a file's tree an origin, so that it runs as it will once saved."""
    if part is GAP or part.origin:
        return part
    children = tuple(adopted(child, enums) for child in part.children)
    return replace(part, origin=Origin("", {}, enums=enums or {}), children=children)


def with_core(element: Part, core: Part) -> Part:
    if not is_gate(element):
        return core
    test, inner = element.children
    return replace(element, children=(test, with_core(inner, core)))


def _is_built_in(core: Part, origin: Origin) -> bool:
    """Say whether a core is one of CHILDREN. A robot may use such a name for a node of its own."""
    is_own = origin.is_robots_leaf or issubclass(core.kind, UnknownControl | UnknownDecorator)
    return origin.kind in CHILDREN and not is_own


def _size(core: Part, origin: Origin, size: int) -> int:
    """Return the nearest number of children with which an element is still of the same kind."""
    if origin.is_robots_leaf or not core.room:
        return 0
    if _is_built_in(core, origin):
        fewest, most = CHILDREN[origin.kind]
        return int(min(max(size, fewest, 1), most))
    return max(size, 2) if core.kind is UnknownControl else 1


def given_to(element: Part) -> dict[str, Function | Node]:
    """Return the `leaves` that an element was read with, as far as its parts show them."""
    given: dict[str, Function | Node] = {}
    for part in layers(element):
        if (origin := part.origin) is None:
            continue
        for test in (part.children[at] for at in places_of_tests(part)):
            if test is not GAP and not issubclass(test.kind, Question):
                given[test.title] = as_given(test, origin)
        if origin.tag and not origin.gate and _was_given(part, origin):
            code = one_line(origin.ports.get("code", "")) if origin.kind in SCRIPTED else ""
            given |= dict.fromkeys(
                [code, origin.attributes.get("name", code)] if code else [origin.id],
                as_given(part, origin),
            )
    return given


def _was_given(core: Part, origin: Origin) -> bool:
    if issubclass(core.kind, ActionStub | UnknownDecorator):
        return "fn" in core.settings or core.value("script") != origin.attributes.get(SCRIPT, "S")
    is_known = origin.kind in BUILT_IN or _is_built_in(core, origin) or core.kind is UnknownControl
    return origin.is_robots_leaf or not is_known


def as_given(part: Part, origin: Origin) -> Function | Node:
    """Return the function, the node or the class that a part stands for."""
    if issubclass(part.kind, ActionStub | PortedAction | PortedCondition | UnknownDecorator):
        fn = part.value("fn")
        return _unbound(fn, origin) if fn else Stub(part.title, part.value("script"))
    if part.origin and not part.origin.is_robots_leaf:
        return part.kind
    node = renamed(replace(part, modifiers={}).node, part.title)
    set_origin(node, None)
    return node


def _unbound(fn: Function, origin: Origin) -> Function:
    """Undo the binding of a function's parameters to the ports of the same names."""
    if type(fn) is not partial:
        return fn
    own = {key: value for key, value in fn.keywords.items() if origin.wiring.get(key) != value}
    return partial(fn.func, *fn.args, **own) if own or fn.args else fn.func
