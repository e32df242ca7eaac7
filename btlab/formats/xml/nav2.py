"""The nodes that Nav2 adds to steer its navigation trees."""

from dataclasses import dataclass

from btlab.formats.origin import Ported
from btlab.formats.xml import settings
from btlab.formats.xml.controls import Control
from btlab.formats.xml.decorators import UnknownDecorator
from btlab.robots.runs import ElementRun, element, pass_on, was_skipped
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

    def keeps(self, child: ElementRun) -> bool:
        return True

    def describe_node(self) -> Description:
        return super().describe_node().but(rule=WHILE_SUCCESS)


class NonblockingSequence(Control):
    """Tick every child on every tick, until one fails or all succeed on the same tick."""

    symbol = "⇶"

    def tick(self, run: Run) -> Status:
        running = []
        for child in run.children:
            if (status := child.tick()) is FAILURE:
                run.passed_over(run.children, f"stopped when `{child.node.name}` failed")
                run.because("", child)
                return FAILURE
            running += [child] * (status is RUNNING)
        run.because("", running[0] if running else child)
        return RUNNING if running else SUCCESS

    def keeps(self, child: ElementRun) -> bool:
        return True


class PersistentSequence(Control):
    """A sequence that keeps its place in an entry, where it outlives a halt and can be moved."""

    symbol = "→**"
    skipped_child_answers = SUCCESS
    decides_skips = True

    def tick(self, run: Run) -> Status:
        place = settings.CHILD_INDEX.now(run, run.state or 0)
        run.passed_over(run.children[:place], f"resumed after it{element(run).visit.quoted()}")
        status = SUCCESS
        run.because("had no child left to run")
        for child in run.children[place:]:
            status = child.tick()
            run.because("", child)
            if status is not SUCCESS:
                break
            self._move(run, child.index + 1)
        for child in run.children:  # One that the index has moved away from is not halted yet.
            taps.keep_running(child)
        if status is not RUNNING:
            self._move(run, 0)
        return status

    def _move(self, run: Run, place: int) -> None:
        run.state, ports = place, element(run).ports
        if ports.key(settings.CHILD_INDEX.name):
            ports[settings.CHILD_INDEX.name] = place

    def describe_node(self) -> Description:
        return super().describe_node().but(rule=WHILE_SUCCESS, memory=True)


class RecoveryNode(Ported):
    """When the first child fails, run the second and try again, up to `retries` times."""

    symbol = "↺"
    decides_skips, lingers_after_a_skip = True, False

    def __init__(self, task: Node, recovery: Node, retries: int, *, name: str) -> None:
        super().__init__(task, recovery, name=name)
        self.retries = retries

    def start(self, run: Run) -> None:
        run.state = 0

    def tick(self, run: Run) -> Status:
        (task, recovery), retries = run.children, settings.RETRIES.now(run, self.retries)
        while run.state <= retries:
            if recovery.status is RUNNING:
                run.passed_over([task], "was recovering from an earlier failure")
            elif (status := task.tick()) is not FAILURE:
                run.passed_over([recovery], f"recovers only when `{task.node.name}` fails")
                return pass_on(run, task) if was_skipped(task) else status
            elif run.state == retries:
                run.passed_over([recovery], f"has no retries left{element(run).visit.quoted()}")
                return FAILURE
            if (status := recovery.tick()) is not SUCCESS:
                return status
            if was_skipped(recovery):
                run.because(f"could not recover, as `{recovery.node.name}` was skipped")
                return FAILURE
            run.state += 1
            mistakes.check_repeat(run, "One of its children must answer RUNNING")
        run.because(f"has no retries left{element(run).visit.quoted()}")
        return FAILURE

    def keeps(self, child: ElementRun) -> bool:
        return False

    def describe_node(self) -> Description:
        return super().describe_node().but(roles=("try", "recover"), rule=PASSES_ON)


class RoundRobin(Control):
    """Give each start to the next child, and after a failure try the one after that.

    Unless it `wraps`, it fails when the last child finishes, even if that child succeeded.
    """

    symbol = "⟳"
    skipped_child_answers = FAILURE
    decides_skips, lingers_after_a_skip = True, False

    def __init__(self, *children: Node, wraps: bool, name: str) -> None:
        super().__init__(*children, name=name)
        self.wraps = wraps

    def tick(self, run: Run) -> Status:
        turn = run.state = run.state or Progress()
        wraps, size, skips = settings.WRAPS.now(run, self.wraps), len(self.children), 0
        whose = f"it was the turn of `{run.children[turn.place].node.name}`"
        run.passed_over(run.children, f"takes its children in turn, and {whose}")
        while True:
            child = run.children[turn.place]
            if (status := child.tick()) is RUNNING:
                return RUNNING
            turn.place = (turn.place + 1) % size
            if was_skipped(child):
                skips += 1
            else:
                turn.failures = turn.failures + 1 if status is FAILURE else 0
            if turn.place == 0 and not wraps:
                break
            if status is SUCCESS:
                return SUCCESS
            if turn.failures + skips >= size:
                break
        run.state = None
        if status is SUCCESS:
            run.because("ends in failure after its last child", child)
        return pass_on(run, child) if skips == size else FAILURE

    def keeps(self, child: ElementRun) -> bool:
        return False

    def halt(self, run: Run) -> None:
        run.state = None

    def describe_node(self) -> Description:
        return super().describe_node().but(rule=PASSES_ON)


class RateController(Ported, Decorator):
    """After the child succeeds, answer RUNNING without ticking it until 1 / `hz` has passed.

    Most parents reset it when it finishes, and so lift the limit. A PipelineSequence does not.
    """

    symbol = "◷"

    def __init__(self, child: Node, hz: float, *, name: str) -> None:
        super().__init__(child, name=name)
        self.hz = hz

    def tick(self, run: Run) -> Status:
        child, now = run.children[0], taps.now(run)
        is_first = element(run).stored is None or run.state is None
        if is_first:
            run.state = 1 / settings.HZ.now(run, self.hz), now
        period, since = run.state
        if not (is_first or child.status is RUNNING or now.has_waited(period, since)):
            run.because(f"is resting for {period:g} s after the last success")
            return RUNNING
        if (status := child.tick()) is SUCCESS and not was_skipped(child):
            run.state = period, now
        return status


class SingleTrigger(Ported, Decorator):
    """Let the child finish once, and then fail until the parent resets this node."""

    symbol = "①"

    def tick(self, run: Run) -> Status:
        child = run.children[0]
        if run.state and element(run).stored is not None:
            run.because("has already had its one run, and its parent has not reset it")
            return FAILURE
        status = child.tick()
        run.state = status is not RUNNING and not was_skipped(child)
        return status


class GoalUpdater(UnknownDecorator):
    """Hand the goal to the child as it is. On a robot, a topic may have a newer one."""

    def tick(self, run: Run) -> Status:
        ports = element(run).ports
        for goal in "goal", "goals":
            if f"input_{goal}" in ports and ports.key(f"output_{goal}"):
                ports[f"output_{goal}"] = ports[f"input_{goal}"]
        return super().tick(run)
