"""Composites: the nodes that choose which of their children to tick."""

import math

from btlab.trees.decorators import was_skipped
from btlab.trees.description import ALL_AT_ONCE, BY_TEST, WHILE_FAILURE, WHILE_SUCCESS, Description
from btlab.trees.engine import Node, Run
from btlab.trees.errors import TreeError, finite, whole
from btlab.trees.leaves import Condition, Test
from btlab.trees.status import FAILURE, RUNNING, SUCCESS, Status
from btlab.trees.trace import Note

FINISHED = "{child} had already finished, and {node} ticks only unfinished children"
FINISHED_OR_SKIPPED = FINISHED.replace("finished,", "finished or been skipped,")


class InTurn(Node):
    """What Sequence and Selector share: the order in which they try their children."""

    def __init__(
        self, *children: Node, memory: bool = False, shuffle: bool = False, name: str | None = None
    ) -> None:
        super().__init__(*children, name=name)
        self.memory, self.shuffle = memory, shuffle
        if memory:
            self.symbol += "*"

    def _in_turn(self, run: Run) -> tuple[Run, ...]:
        """Return the children to try on this tick."""
        children = run._children or run.children  # Spares a call on all but the first tick.
        if self.shuffle:
            if run.status is not RUNNING:
                run.state = tuple(run.brain.random.sample(children, len(children)))
            children = run.state
            run._note(Note("order", " ".join(str(child.index) for child in children)))
        if self.memory and run.status is RUNNING:
            for index, child in enumerate(children):
                if child.status is RUNNING:
                    return children[index:]
        return children

    def describe_node(self) -> Description:
        detail = "shuffled" if self.shuffle else ""
        return Description(detail=detail, shape="control", memory=self.memory)


class Sequence(InTurn):
    """Tick the children in turn, and stop at the first that does not succeed.

    Args:
        children: The nodes to tick, from left to right.
        memory: Whether to resume at the RUNNING child, and not start again from the first.
        shuffle: Whether to draw a new order of children each time that it starts.
        name: What drawings and explanations call it.
    """

    symbol = "→"
    skipped_child_answers = SUCCESS

    def tick(self, run: Run) -> Status:
        for child in self._in_turn(run):
            status = child.tick()
            if status is not SUCCESS:
                return status
        return SUCCESS

    def describe_node(self) -> Description:
        return super().describe_node().but(rule=WHILE_SUCCESS)


class Selector(InTurn):
    """Tick the children in turn, and stop at the first that does not fail.

    Args:
        children: The nodes to tick, from left to right.
        memory: Whether to resume at the RUNNING child, and not start again from the first.
        shuffle: Whether to draw a new order of children each time that it starts.
        name: What drawings and explanations call it.
    """

    symbol = "?"
    skipped_child_answers = FAILURE

    def tick(self, run: Run) -> Status:
        for child in self._in_turn(run):
            status = child.tick()
            if status is not FAILURE:
                return status
        return FAILURE

    def describe_node(self) -> Description:
        return super().describe_node().but(rule=WHILE_FAILURE)


class Parallel(Node):
    """Tick every unfinished child, and then decide.

    It succeeds once `need` children have (all of them by default; a `percent` rounds up), and
    fails once that is out of reach.

    Args:
        children: The nodes to tick, from left to right.
        need: How many children must succeed.
        percent: What share of the children must succeed, in place of `need`.
        name: What drawings and explanations call it.
    """

    symbol = "⇉"
    skipped_child_answers = SUCCESS

    def __init__(
        self,
        *children: Node,
        need: int | None = None,
        percent: float | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(*children, name=name)
        owner = repr(self.name)
        if need is not None and percent is not None:
            raise TreeError(f"{owner} has both need= and percent=. Keep one of them.")
        self.need = None if need is None else whole(owner, "need", need, 0, len(children))
        self.percent = None if percent is None else finite(owner, "percent", percent, 0, 100)

    def tick(self, run: Run) -> Status:
        for child in run.children:
            if run.status is not RUNNING or child.status is RUNNING:
                child.tick()
            elif run.brain._trace is not None:
                run.passed_over([child], FINISHED_OR_SKIPPED if child.node._skippable else FINISHED)
        answers = [child.status for child in run.children if not was_skipped(child)]
        need = self._needed(len(answers))
        if answers.count(SUCCESS) >= need:
            return SUCCESS
        return FAILURE if answers.count(SUCCESS) + answers.count(RUNNING) < need else RUNNING

    def _needed(self, taking_part: int) -> int:
        if self.percent is not None:
            # Rounding first stops 100 / 3 percent of three from creeping up to two.
            return math.ceil(round(self.percent * taking_part / 100, 9))
        return taking_part if self.need is None else min(self.need, taking_part)

    def describe_node(self) -> Description:
        need = "" if self.need is None else f"{self.need} of {len(self.children)}"
        detail = need if self.percent is None else f"{self.percent:g}%"
        return Description(detail=detail, rule=ALL_AT_ONCE)


class Root(Node):
    """Tick every child on every tick: RUNNING if any is, else FAILURE if any is, else SUCCESS.

    Args:
        children: The nodes to tick, from left to right.
        name: What drawings and explanations call it.
    """

    symbol = "∅"
    skipped_child_answers = SUCCESS

    def tick(self, run: Run) -> Status:
        answers = [child.tick() for child in run.children]
        return RUNNING if RUNNING in answers else FAILURE if FAILURE in answers else SUCCESS

    def describe_node(self) -> Description:
        return Description(rule=ALL_AT_ONCE)


class IfElse(Node):
    """Tick `then` if `test` succeeds, and `otherwise` if it fails; with no `otherwise`, fail.

    Args:
        test: A function of the agent, or a node.
        then: The node to tick if the test succeeds.
        otherwise: The node to tick if the test fails.
        memory: Whether to let a RUNNING branch finish without testing again.
        name: What drawings and explanations call it.
    """

    symbol = "⋔"

    def __init__(
        self,
        test: Test | Node,
        then: Node,
        otherwise: Node | None = None,
        *,
        memory: bool = False,
        name: str | None = None,
    ) -> None:
        branches = [then] if otherwise is None else [then, otherwise]
        super().__init__(test if isinstance(test, Node) else Condition(test), *branches, name=name)
        self.memory = memory
        if memory:
            self.symbol += "*"

    def tick(self, run: Run) -> Status:
        test, *branches = run.children
        if self.memory:
            for branch in branches:
                if branch.status is RUNNING:
                    return branch.tick()
        answer = test.tick()
        if answer is SUCCESS:
            return branches[0].tick()
        return branches[1].tick() if answer is FAILURE and len(branches) == 2 else answer

    def describe_node(self) -> Description:
        return Description(roles=("if", "then", "else"), rule=BY_TEST, memory=self.memory)
