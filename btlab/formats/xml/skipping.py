"""Where SKIPPED can arise, which matters when a tree leaves btlab."""

from btlab.formats.xml.board_nodes import Loop, SkipUnlessUpdated
from btlab.formats.xml.decorators import Gate, RunOnce
from btlab.robots.runs import XmlNode
from btlab.trees import Node, taps
from btlab.trees.composites import Selector, Sequence
from btlab.trees.description import origin_of


def may_be_skipped(node: Node) -> bool:
    if taps.is_skippable(node) or isinstance(node, Gate | RunOnce | Loop | SkipUnlessUpdated):
        return True
    return (origin_of(node) is not None or isinstance(node, XmlNode)) and would_be_skipped(node)


def would_be_skipped(node: Node) -> bool:
    """Say whether a node's children could make it be skipped, if it were an element."""
    enough = all if type(node) in (Sequence, Selector) else any
    return bool(node.children) and enough(map(may_be_skipped, node.children))
