"""One spelling for each element, and which elements of a changed tree were there before."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from functools import cache
from xml.etree.ElementTree import Element

from btlab.formats.origin import CATEGORIES, Origin
from btlab.formats.xml.library import SPELLINGS
from btlab.formats.xml.tags import CHILDREN

TAG = re.compile(r"[A-Za-z]\w*", re.ASCII)
EMPTY = {"Sequence": "AlwaysSuccess", "Fallback": "AlwaysFailure"}
Key = Callable[[Element], Hashable]


def spelled(origin: Origin, has_children: bool) -> Element:
    """Return an element, without its children, as `to_xml` writes a new one."""
    kind, element = origin.kind, Element(origin.tag, origin.attributes)
    # Release 4.8 refuses <Action ID="X"/> under a ReactiveSequence, but takes <X/> anywhere.
    is_plain = TAG.fullmatch(kind) and kind not in (*CATEGORIES, "SubTree", "BehaviorTree")
    reads_alike = (
        SPELLINGS.get(kind.lower(), kind) == kind if has_children else kind not in CHILDREN
    )
    if origin.tag in CATEGORIES and is_plain and reads_alike:
        element.tag = element.attrib.pop("ID")
    if not has_children:
        element.tag = EMPTY.get(element.tag.removeprefix("Reactive"), element.tag)
    return element


def head(element: Element) -> Hashable:
    """Return what an element says of itself."""
    return element.tag, frozenset(element.items())


def fingerprint(element: Element) -> Hashable:
    """Return what an element and all those inside it say."""
    return tuple((head(part), len(part)) for part in element.iter())


def matched(old: Element, new: Element) -> dict[Element, Element]:
    """Return, for the elements of `new`, those of `old` whose comments and layout they inherit."""
    found: dict[Element, Element] = {}
    taken: set[Element] = set()
    numbers: dict[Hashable, int] = {}
    # The count of siblings before each element, and after it.
    places = {
        child: (index, len(above) - index)
        for above in (*old.iter(), *new.iter())
        for index, child in enumerate(above)
    }

    @cache
    def whole(element: Element) -> int:
        return numbers.setdefault((head(element), *map(whole, element)), len(numbers))

    def tag(element: Element) -> Hashable:
        """Match by tag, unless it is an old element that may only have moved."""
        return element if element in survivors else element.tag

    def placed(key: Key) -> list[Key]:
        return [lambda e: (key(e), places[e][0]), lambda e: (key(e), places[e][1]), key]

    def pair(was: Element, now: Element) -> None:
        found[now] = was
        taken.add(was)
        among(was, now, [*placed(whole), *placed(head), *placed(tag)])

    def among(olds: Iterable[Element], news: Iterable[Element], keys: list[Key]) -> None:
        for key in keys:
            waiting = defaultdict[Hashable, deque[Element]](deque)
            for was in (was for was in olds if was not in taken):
                waiting[key(was)].append(was)
            if not waiting:
                return
            for now in (now for now in news if now not in found):
                alike = waiting[key(now)]
                while alike and alike[0] in taken:
                    alike.popleft()
                if alike:
                    pair(alike.popleft(), now)

    wholes = {*map(whole, new.iter())}
    survivors = {element for element in old.iter() if whole(element) in wholes}
    pair(old, new)
    among([*old.iter()], [*new.iter()], [whole, head])  # Those that have another parent now.
    for now in new.iter():  # Those that have become another kind of node.
        if now in found:
            among(found[now], now, [lambda e: places[e][0], lambda e: places[e][1]])
    return found
