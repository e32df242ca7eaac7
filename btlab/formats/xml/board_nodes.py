"""The built-in nodes that set, clear, watch or go through an entry of the blackboard."""

from collections import deque
from collections.abc import Iterable
from typing import Any

from btlab.formats.origin import Ported
from btlab.formats.xml import settings
from btlab.formats.xml.scripted import Scripted
from btlab.robots.boards import NoValue, is_same
from btlab.robots.runs import ElementRun, element, skip
from btlab.robots.values import as_text, fitted
from btlab.trees import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Decorator,
    Description,
    Node,
    Run,
    Status,
    TreeError,
)
from btlab.trees.decorators import AGAIN

ITEMS: dict[str, Any] = {"Int": 0, "Double": 0.0, "Bool": False, "String": ""}
"""For each Loop, a value of the type that it takes."""


class SetBlackboard(Scripted):
    """Write the port `value` to the entry that the port `output_key` names."""

    symbol, key_port = "≔", "output_key"

    def __init__(self, *, name: str) -> None:
        super().__init__(name=name)

    def tick(self, run: Run) -> Status:
        at = element(run)
        try:
            at.visit.write(as_text(at.ports["output_key"]), at.ports["value"], declares=False)
        except NoValue as lack:
            at.assume(f"did nothing, as {lack}")
        except ValueError as error:
            raise TreeError(f"{self.name!r} {error}") from None
        return SUCCESS


class UnsetBlackboard(SetBlackboard):
    """Remove the entry that the port `key` names, if it is this blackboard's own."""

    key_port = "key"

    def tick(self, run: Run) -> Status:
        at = element(run)
        try:
            del at.board[as_text(at.ports["key"])]
        except NoValue as lack:
            at.assume(f"did nothing, as {lack}")
        return SUCCESS


def _is_updated(at: ElementRun) -> bool:
    """Say, and give as a reason, whether `entry` has been written since this run last looked."""
    key = at.ports.key("entry") or at.ports.texts.get("entry", "").strip()
    # Code that sets the agent's field itself is not counted, and shows only by the new value.
    now = at.board.history(key).updates, at.board.get(key)
    last, at.state = at.state, now
    is_new = now[1] is not None and not (last and all(map(is_same, last, now)))
    if now[1] is None:
        at.because(f"found that `{key}` has no value")
    else:
        at.visit.read(key)
        at.because(f"found {'a' if is_new else 'no'} new write to `{key}`{at.visit.quoted()}")
    return is_new


class WasEntryUpdated(SetBlackboard):
    """Succeed if `entry` has been written since this node last looked."""

    symbol, key_port = "", "entry"

    def tick(self, run: Run) -> Status:
        return SUCCESS if _is_updated(element(run)) else FAILURE

    def describe_node(self) -> Description:
        return super().describe_node().but(shape="condition")


class WaitValueUpdate(Ported, Decorator):
    """Start the child only if `entry` has been written since this node last looked. Else wait."""

    symbol, key_port = "⊢", "entry"

    def tick(self, run: Run) -> Status:
        child = run.children[0]
        if child.status is not RUNNING and not _is_updated(element(run)):
            return self._otherwise(run)
        status = child.tick()
        run.because("", child)
        return status

    def _otherwise(self, run: Run) -> Status:
        return RUNNING


class SkipUnlessUpdated(WaitValueUpdate):
    """The same, but it is skipped and does not wait."""

    def _otherwise(self, run: Run) -> Status:
        return skip(run)


class Loop(Ported, Decorator):
    """Run the child once for each item of the port `queue`, which it writes to the port `value`.

    A literal such as "1;2;3" is refilled at each start, and a queue on the blackboard is used up.
    """

    symbol = "↻"

    def __init__(self, child: Node, item: str, if_empty: Status | None, *, name: str) -> None:
        super().__init__(child, name=name)
        self.item, self.if_empty = item, if_empty

    def tick(self, run: Run) -> Status:
        at, child = element(run), run.children[0]
        if at.stored is None or run.state is None:
            run.state = deque(_items(at.ports.texts.get("queue", "")))
        if child.status is not RUNNING:
            try:
                taken = self._take(at)
            except NoValue as lack:
                at.assume(f"ran its child once, as {lack}")
                run.state = None
                return child.tick()
            if not taken:
                run.because("has no item left")
                answer: Status | None = settings.IF_EMPTY.now(run, self.if_empty)
                return skip(run) if answer is None else answer
        status = child.tick()
        if status is not SUCCESS or (at.ports.key("queue") and "queue" not in at.ports):
            return status
        run.because(AGAIN, child)
        return RUNNING

    def _take(self, at: ElementRun) -> bool:
        """Move the first item to the port `value`, and say whether there was one."""
        queue, held = at.state, at.ports["queue"] if at.ports.key("queue") else None
        if not isinstance(held, Iterable | None):
            raise TreeError(
                f"{self.name!r} has the queue {held!r}. Give it a list, or text: 1;2;3."
            )
        if held is not None:
            queue = deque(_items(held) if isinstance(held, str) else held)
        if not queue:
            return False
        item = queue.popleft()
        if held is not None:
            at.ports["queue"] = ";".join(queue) if isinstance(held, str) else list(queue)
        try:
            item = fitted(item, ITEMS[self.item], "value")
        except ValueError:
            problem = f"has {item!r} in its queue, which a Loop{self.item} cannot take"
            advice = "Put `;` between items." if "," in str(item) else "Use the Loop for that type."
            raise TreeError(f"{self.name!r} {problem}. {advice}") from None
        if at.ports.texts.get("value"):
            at.ports["value"] = item
        return True


def _items(text: str) -> list[str]:
    return text.removesuffix(";").split(";") if text else []
