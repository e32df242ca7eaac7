"""What BehaviorTree.CPP does round every node: blackboards, SKIPPED and postconditions.

`Status` has no SKIPPED. A skipped run has a flag, and answers whatever makes its parent go on.
"""

from __future__ import annotations

from typing import Any, cast

from btlab.robots.boards import Board, Visit, Writing, is_same
from btlab.robots.evaluation import Evaluation
from btlab.robots.port_map import PortMap
from btlab.robots.syntax import parse
from btlab.robots.values import Enums
from btlab.trees import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Brain,
    Node,
    Note,
    Run,
    Status,
    TreeError,
    decorators,
    taps,
)
from btlab.trees.description import origin_of
from btlab.trees.leaves import Stub
from btlab.trees.trace import ASSUMED, PASSED_ON, SKIPPED
from btlab.trees.wrapping import WrappedNode, WrappedRun

POSTCONDITIONS = ("_onSuccess", "_onFailure", "_onHalted", "_post")
AFTER = {SUCCESS: ("_onSuccess", "_post"), FAILURE: ("_onFailure", "_post")}
VERBS = {SUCCESS: "succeeded", FAILURE: "failed", RUNNING: "is running"}
NO_SKIPS = {"IfThenElse": 1, "WhileDoElse": 1, "NonblockingSequence": float("inf")}
"""How many of a tag's first children it is an error to skip."""


class ElementRun(WrappedRun):
    """The run of a node that came from a file, whichever class the node has."""

    __slots__ = (
        *("_last", "_starts", "_ticked_in", "_visit"),
        *("board", "inner", "origin", "ports", "skipped", "stored"),
    )

    def __init__(self, node: Node, brain: Brain, parent: Run | None = None, index: int = 0) -> None:
        super().__init__(node, brain, parent, index)
        self.origin: Any = origin_of(node)
        """The element's Origin, or None for a node that was made in code."""
        origin, texts = self.origin, self.origin.wiring if self.origin else {}
        self.ports = PortMap(self, texts)
        self.board = self.inner = board_under(parent, brain)
        """The element's own blackboard, and that of its children."""
        if origin and origin.kind == "SubTree" and not origin.gate:
            self.inner = self.board.below(node.name, texts, origin.autoremap)
        self.skipped = False
        """Whether its last answer stood for SKIPPED."""
        self.stored: Status | None = None
        """The status that the robot's node would hold. It is None once the parent has reset it."""
        self._last: ElementRun | None = None
        self._starts = self._ticked_in = 0
        self._visit: Visit | None = None

    @staticmethod
    def around(node: Node, run: Any) -> Status:
        state, fields = run.state, run._prepare()
        status: Status = run.inner_tick(node, run)
        if fields is not None:
            run._review(status, fields)
        if run._last and run._last.skipped and status is not RUNNING and run._passes_skips():
            # A node of btlab's own took the skip for an answer. Once, for one, has not had its run.
            run.state = run.state if isinstance(node, XmlNode) else state
            status = pass_on(run, run._last)
        if not (run.is_gate and run._last and run._last.index):  # Else the element has done this.
            run._conclude(status)
        if (status is not RUNNING or run.skipped) and not run._is_kept():
            run.reset()
        return status

    def _conclude(self, status: Status) -> None:
        core, rules = self.core, _rules_of(self.node)
        if not self.skipped:
            if status is not RUNNING and not self.is_gate:
                self._reset_children(only_running=self._last is None)
            core.stored = status
            self.follow_with(*AFTER.get(status, ()))
        elif self._last and not self.is_gate and rules.lingers_after_a_skip:
            # A skip is not stored, so this stays RUNNING there, and is not asked its conditions.
            core.stored = RUNNING
            if len(self.children) > 1 and not rules.decides_skips:
                self._reset_children()

    def _is_kept(self) -> bool:
        """Say whether the parent leaves this element's last answer in place for now."""
        if not isinstance(above := self.parent, ElementRun):
            return above is None and self.skipped
        if above.is_gate:
            return True
        if isinstance(above.node, XmlNode):
            return above.node.keeps(self)
        return self.skipped and getattr(above.node, "memory", True)

    def reset(self) -> None:
        """Make the element idle, as its parent does when it is done with it."""
        core = self.core
        if core.stored is RUNNING:
            core._stop()
        core.stored = None

    def halt(self) -> None:
        if self.status is not RUNNING:
            return
        try:
            if isinstance(self.node, XmlNode):
                self.node.before_halt(self)
        finally:
            super().halt()
        if self.stored is RUNNING:
            self._stop()
        elif not self.is_gate:  # An error has cut its first tick short.
            self._reset_children()

    def _stop(self) -> None:
        self._reset_children()
        self.stored = None
        self.follow_with("_onHalted")

    def _reset_children(self, only_running: bool = False) -> None:
        for child in self.children:
            child.halt()
            if isinstance(child, ElementRun) and not only_running:
                child.reset()

    @property
    def core(self) -> ElementRun:
        """The run of the element itself, which is below its gates."""
        below = self.children[-1] if self.is_gate else None
        return below.core if isinstance(below, ElementRun) else self

    @property
    def is_gate(self) -> bool:
        """Whether the node stands only for a precondition of the element below it."""
        return bool(self.origin and self.origin.gate)

    @property
    def owner(self) -> ElementRun:
        """Itself, or for the test of a condition, the run of the element that has it."""
        return self if self.origin or not isinstance(self.parent, ElementRun) else self.parent

    @property
    def visit(self) -> Visit:
        """What the node has read and written on this tick."""
        if self._visit is None or self._visit.tick != self.brain.ticks:
            who = self.origin.name if self.origin and self.is_gate else self.node.name
            self._visit = Visit(self.board, who, self.brain.ticks, self.assume)
        return self._visit

    def assume(self, phrase: str) -> None:
        """Record, in words that follow the node's name, where it parts from the robot."""
        taps.note(self, Note(ASSUMED, phrase))

    def evaluation(self, text: str, visit: Visit | None = None) -> Evaluation:
        owner = repr(self.origin.name if self.origin else self.node.name)
        return Evaluation(parse(text, owner), owner, visit or self.visit, self.enums)

    @property
    def enums(self) -> Enums:
        return self.origin.enums if self.origin else {}

    def follow_with(self, *postconditions: str) -> None:
        for key in postconditions if self.origin else ():
            if text := self.origin.attributes.get(key, "").strip():
                self.evaluation(text).perform()

    def skipped_all(self) -> bool:
        """Say whether every child has been skipped since this run started."""
        children = cast(tuple[ElementRun, ...], self.children)
        return all(was_skipped(c) and getattr(c, "_ticked_in", 0) == self._starts for c in children)

    def _prepare(self) -> dict[str, object] | None:
        """Get ready for a tick. If the user's code will run, return the agent's fields."""
        above = self.parent if isinstance(self.parent, ElementRun) else None
        self._starts += self.status is not RUNNING
        if above:
            above._last, self._ticked_in = self, above._starts
        self.skipped, self._last, self._visit = False, None, None
        if self.origin and self.origin.is_robots_leaf and type(self.node).tick is not Stub.tick:
            return dict(root_board(self.brain).own())
        return None

    def _review(self, status: Status, before: dict[str, object]) -> None:
        """Note what a leaf's function has read, and which of the agent's fields it set itself."""
        root = root_board(self.brain)
        for key, value in root.own().items():
            if isinstance(key, str) and not is_same(value, before.get(key)):
                root.history(key).last = Writing(self.visit.signature, value)
        is_told = self.is_recorded and not self.node.children
        if is_told and (found := self.visit.quoted() + self.visit.missed()):
            self.because(VERBS[status] + found)

    def _passes_skips(self) -> bool:
        if _rules_of(self.node).decides_skips:
            return False
        return self.node.skipped_child_answers is None or self.skipped_all()


class XmlNode(WrappedNode):
    """A node that only BehaviorTree.CPP or Nav2 has."""

    run_class = ElementRun
    decides_skips = False
    """Whether it calls `pass_on` itself. If not, it is skipped with its one child or with all."""
    lingers_after_a_skip = True
    """Whether the robot's node is left marked as RUNNING when it passes a child's skip on."""
    code = ""
    """The script that it runs."""
    key_port = ""
    """The port, if any, that names a key without braces."""

    def before_halt(self, run: Run) -> None:
        """Do what must come while the node still counts as RUNNING, such as tick a child."""

    def keeps(self, child: ElementRun) -> bool:
        """Say whether it leaves a child that is not RUNNING as it is, until it finishes itself."""
        return child.skipped


def _rules_of(node: Node) -> type[XmlNode]:
    return type(node) if isinstance(node, XmlNode) else XmlNode


def element(run: Run) -> ElementRun:
    """Return the run of an XmlNode under its real type."""
    return cast(ElementRun, run)


def root_board(brain: Brain) -> Board:
    return taps.kept_by(brain, "root board", lambda: Board(brain.agent))


def board_under(run: Run | None, brain: Brain) -> Board:
    """Return the blackboard that a run's children use."""
    while run is not None and not isinstance(run, ElementRun):
        run = run.parent
    return root_board(brain) if run is None else run.inner


def was_skipped(run: Run) -> bool:
    return (isinstance(run, ElementRun) and run.skipped) or decorators.was_skipped(run)


def skip(run: Run, note: Note = SKIPPED) -> Status:
    """Make a run answer SKIPPED, and return the status that stands for that."""
    element(run).skipped, above = True, run.parent
    origin = above.origin if isinstance(above, ElementRun) else None
    if origin and not origin.gate and run.index < NO_SKIPS.get(origin.kind, 0):
        raise TreeError(
            f"A child of {origin.name!r} was skipped, which is an error under <{origin.kind}>. "
            "Use _successIf or _failureIf there."
        )
    taps.note(run, note)
    carry_on = above.node.skipped_child_answers if above else None
    return SUCCESS if carry_on is None else carry_on


def pass_on(run: Run, child: Run) -> Status:
    """Make a run answer SKIPPED because its children did, the last of which was `child`."""
    has_several = run.node.skipped_child_answers is not None and len(run.children) > 1
    run.because("had only skipped children" * has_several, child)
    return skip(run, PASSED_ON)
