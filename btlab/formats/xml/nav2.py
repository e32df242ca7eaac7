"""The four nodes that Nav2 adds to steer its navigation trees."""

from dataclasses import dataclass

from btlab.formats.origin import Ported
from btlab.formats.xml.controls import Control
from btlab.formats.xml.decorators import Gate
from btlab.trees import FAILURE, RUNNING, SUCCESS, Decorator, Node, Run, Status, mistakes, taps
from btlab.trees.description import PASSES_ON, WHILE_SUCCESS, Description


@dataclass
class Progress:
    """How far a node has got, and how many failures it has met."""

    place: int = 0
    failures: int = 0


class PipelineSequence(Control):
    """Tick the children from the first, and wait only for the furthest that has been RUNNING."""

    symbol = "⇛"
    skipped_child_answers = SUCCESS

    def start(self, run: Run) -> None:
        run.state = Progress()

    def tick(self, run: Run) -> Status:
        for place, child in enumerate(run.children):
            status = child.tick()
            if status is FAILURE or (status is RUNNING and place >= run.state.place):
                run.state.place = place
                break
        else:
            status = SUCCESS
        run.because("", child)
        return status

    def describe_node(self) -> Description:
        return super().describe_node().but(rule=WHILE_SUCCESS)


class RecoveryNode(Ported):
    """When the first child fails, run the second and try again, up to `retries` times."""

    symbol = "↺"

    def __init__(self, task: Node, recovery: Node, retries: int, *, name: str) -> None:
        super().__init__(task, recovery, name=name)
        self.retries = retries

    def start(self, run: Run) -> None:
        run.state = 0

    def tick(self, run: Run) -> Status:
        task, recovery = run.children
        while True:
            if recovery.status is RUNNING:
                run.passed_over([task], "was recovering from an earlier failure")
            elif (status := task.tick()) is not FAILURE:
                run.passed_over([recovery], f"recovers only when `{task.node.name}` fails")
                return status
            elif run.state >= self.retries:
                run.passed_over([recovery], "has no retries left")
                return FAILURE
            if (status := recovery.tick()) is not SUCCESS:
                return status
            run.state += 1
            mistakes.check_repeat(run, "One of its children must answer RUNNING")

    def describe_node(self) -> Description:
        return super().describe_node().but(roles=("try", "recover"), rule=PASSES_ON)


class RoundRobin(Control):
    """Give each start to the next child, and after a failure try the one after that.

    Unless it `wraps`, it fails when the last child finishes, even if that child succeeded.
    """

    symbol = "⟳"

    def __init__(self, *children: Node, wraps: bool, name: str) -> None:
        super().__init__(*children, name=name)
        self.wraps = wraps

    def tick(self, run: Run) -> Status:
        turn = run.state = run.state or Progress()
        whose = f"it was the turn of `{run.children[turn.place].node.name}`"
        run.passed_over(run.children, f"takes its children in turn, and {whose}")
        while True:
            child = run.children[turn.place]
            if (status := child.tick()) is RUNNING:
                return RUNNING
            turn.place = (turn.place + 1) % len(self.children)
            turn.failures = turn.failures + 1 if status is FAILURE else 0
            if turn.failures == len(self.children) or (turn.place == 0 and not self.wraps):
                run.state = None
                if status is SUCCESS:
                    run.because("ends in failure after its last child", child)
                return FAILURE
            if status is SUCCESS:
                return SUCCESS

    def halt(self, run: Run) -> None:
        run.state = None

    def describe_node(self) -> Description:
        return super().describe_node().but(rule=PASSES_ON)


class RateController(Ported, Decorator):
    """After the child succeeds, answer RUNNING without ticking it until 1 / `hz` has passed.

    Any parent but a PipelineSequence resets it when it finishes, and so lifts the limit.
    """

    symbol = "◷"

    def __init__(self, child: Node, hz: float, *, name: str) -> None:
        super().__init__(child, name=name)
        self.hz = hz

    def tick(self, run: Run) -> Status:
        child, now, above = run.children[0], taps.now(run), run.parent
        while above and isinstance(above.node, Gate):
            above = above.parent
        # A pipeline has a new state for each start, which tells this run of it from the last.
        pipeline = above.state if above and isinstance(above.node, PipelineSequence) else None
        limited = pipeline and run.state and run.state[0] is pipeline
        if limited and not now.has_waited(1 / self.hz, since=run.state[1]):
            run.because(f"is resting for {1 / self.hz:g} s after the last success")
            return RUNNING
        status = child.tick()
        run.state = (pipeline, now) if status is SUCCESS else None
        return status
