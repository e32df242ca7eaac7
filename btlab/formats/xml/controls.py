"""The control nodes of BehaviorTree.CPP that no node of btlab's matches."""

from btlab.formats.origin import Ported
from btlab.formats.xml import settings
from btlab.formats.xml.scripted import finding
from btlab.robots.runs import VERBS, ElementRun, XmlNode, pass_on, was_skipped
from btlab.trees import FAILURE, RUNNING, SUCCESS, Node, Run, Status, TreeError, taps, whole
from btlab.trees.composites import Sequence
from btlab.trees.description import PASSES_ON, WHILE_FAILURE, WHILE_SUCCESS, Description


class UnknownControl(Ported, Sequence):
    """A robot's own control node, whose rules the file does not give."""


class Control(Ported):
    """A control node that has no meaning without children."""

    def __init__(self, *children: Node, name: str | None = None) -> None:
        super().__init__(*children, name=name)
        if not children:
            raise TreeError(f"{self.name!r} has no children. Give it at least one.")


class AsyncSequence(Control):
    """A sequence with memory that ends the tick after each child that succeeds at once."""

    symbol = "→*"
    skipped_child_answers: Status = SUCCESS
    _pauses, _survives_failure, _survives_halt = True, False, False

    def tick(self, run: Run) -> Status:
        last = run.children[-1]
        for child in run.children[run.state or 0 :]:
            run.state, at_once = child.index, child.status is not RUNNING
            status = child.tick()
            if status is not self.skipped_child_answers or child is last:
                break
            if self._pauses and at_once and not was_skipped(child):
                run.state += 1
                run.passed_over(run.children[run.state :], "goes on with the next tick")
                run.because("goes on with the next tick", child)
                return RUNNING
        keeps_place = status is RUNNING or self._survives_failure
        if status is self.skipped_child_answers or not keeps_place:
            run.state = 0
        run.because("", child)
        return status

    def halt(self, run: Run) -> None:
        if not self._survives_halt:
            run.state = 0

    def describe_node(self) -> Description:
        rule = WHILE_SUCCESS if self.skipped_child_answers is SUCCESS else WHILE_FAILURE
        return super().describe_node().but(rule=rule, memory=True)


class AsyncFallback(AsyncSequence):
    """A selector with memory that ends the tick after each child that fails at once."""

    symbol = "?*"
    skipped_child_answers = FAILURE


class SequenceWithMemory(AsyncSequence):
    """An AsyncSequence that keeps its place after a failure and after a halt."""

    symbol = "→**"
    _survives_failure = _survives_halt = True


class SequenceStar(AsyncSequence):
    """Format 3's sequence that keeps its place after a failure, but not after a halt."""

    symbol = "→**"
    _pauses, _survives_failure = False, True


class Counting(Control):
    """What the two parallels share. The state holds the answers of the finished children."""

    symbol = "⇉"
    skipped_child_answers = SUCCESS
    decides_skips = True

    def __init__(self, *children: Node, successes: int = -1, failures: int, name: str) -> None:
        super().__init__(*children, name=name)
        owner, size = repr(self.name), len(children)
        self.successes = whole(owner, "successes", successes, -size - 1, size)
        self.failures = whole(owner, "failures", failures, -size - 1, size)

    def start(self, run: Run) -> None:
        run.state = {}

    def _out_of_all(self, count: int) -> int:
        return count if count >= 0 else max(0, len(self.children) + count + 1)

    def _unfinished(self, run: Run) -> list[Run]:
        run.passed_over(run.state, "ticks only unfinished children, and this one had finished")
        return [child for child in run.children if child not in run.state]

    def _ask(self, run: Run, child: Run) -> Status | None:
        """Tick a child, and return its answer, or None if it was skipped."""
        status = child.tick()
        if was_skipped(child):
            return None
        if status is not RUNNING:
            run.state[child] = status
        return status


class EagerParallel(Counting):
    """Tick the unfinished children, and stop at the first that settles the outcome."""

    def tick(self, run: Run) -> Status:
        wanted = settings.SUCCESS_COUNT.now(run, self.successes)
        fatal = self._out_of_all(settings.FAILURE_COUNT.now(run, self.failures))
        need = self._out_of_all(wanted)
        successes = sum(status is SUCCESS for status in run.state.values())
        failures, waiting = len(run.state) - successes, self._unfinished(run)
        for place, child in enumerate(waiting, 1):
            status = self._ask(run, child)
            successes += status is SUCCESS or (status is None and wanted < 0)
            failures += status is FAILURE
            if successes >= need or failures == fatal or len(self.children) - failures < need:
                phrase = f"was decided by `{child.node.name}`, which comes first"
                run.passed_over(waiting[place:], phrase)
                run.because("", child)
                return SUCCESS if successes >= need else FAILURE
        for child in waiting:
            if child.status is RUNNING:
                run.because("", child)
                return RUNNING
        if not run.state:
            return pass_on(run, waiting[-1])
        run.because("is waiting for children that were skipped")
        return RUNNING


class ParallelAll(Counting):
    """Wait for every child, and then fail if too many have."""

    def tick(self, run: Run) -> Status:
        fatal = self._out_of_all(settings.MAX_FAILURES.now(run, self.failures))
        running = [child for child in self._unfinished(run) if self._ask(run, child) is RUNNING]
        if running:
            run.because("", running[0])
            return RUNNING
        if not run.state:
            return pass_on(run, run.children[-1])
        failures = list(run.state.values()).count(FAILURE)
        status = FAILURE if failures >= fatal else SUCCESS
        run.because(f"saw {failures} of its {len(self.children)} children fail")
        return status


class TryCatch(Control):
    """A sequence of all but the last child, which is run after a failure. The node then fails."""

    symbol = "⤼"
    skipped_child_answers = SUCCESS
    decides_skips = True

    def __init__(self, *children: Node, catch_on_halt: bool = False, name: str) -> None:
        super().__init__(*children, name=name)
        self.catch_on_halt = catch_on_halt

    def start(self, run: Run) -> None:
        run.state = 0

    def tick(self, run: Run) -> Status:
        *tries, catch = run.children
        run.passed_over(tries[: run.state], "had already got past it")
        for child in tries[run.state :]:
            run.state, status = child.index, child.tick()
            if status is FAILURE:
                run.passed_over(tries[run.state + 1 :], f"stopped when `{child.node.name}` failed")
                run.state = catch.index
                break
            if status is RUNNING or child is tries[-1]:
                run.passed_over(tries[run.state + 1 :], f"is waiting for `{child.node.name}`")
                run.passed_over([catch], "runs it only after a failure")
                run.because("", child)
                return pass_on(run, child) if all(map(was_skipped, tries)) else status
        if catch.tick() is RUNNING:
            run.because("", catch)
            return RUNNING
        run.because(f"has run `{catch.node.name}` after a failure")
        return FAILURE

    def before_halt(self, run: Run) -> None:
        catch = run.children[-1]
        if run.state != catch.index and settings.CATCH_ON_HALT.now(run, self.catch_on_halt):
            run.children[run.state].halt()
            catch.tick()
            catch.halt()

    def describe_node(self) -> Description:
        return super().describe_node().but(roles=("",) * (len(self.children) - 1) + ("catch",))


class Cases(XmlNode):
    """WhileDoElse and Switch: test on every tick, and halt the old branch before the new starts.

    The children are pairs of a test and its branch, and then perhaps a branch for when all fail.
    """

    symbol = "⋔"
    lingers_after_a_skip = False

    def describe_node(self) -> Description:
        roles = ("if", "then") * (len(self.children) // 2) + ("else",)
        return Description(roles=roles, rule=PASSES_ON)

    def keeps(self, child: ElementRun) -> bool:
        return child.index == 0 or child.skipped

    def tick(self, run: Run) -> Status:
        children = run.children
        chosen = children[-1] if len(children) % 2 else None
        for test, branch in zip(children[::2], children[1::2], strict=False):
            if (answer := test.tick()) is RUNNING:
                run.passed_over(children, f"is waiting for `{test.node.name}`")
                for child in children:  # A branch is not ticked meanwhile, but nor is it halted.
                    taps.keep_running(child)
                return RUNNING
            if answer is SUCCESS:
                chosen = branch
                break
        found = finding(test) or f"`{test.node.name}` {VERBS[answer]}"
        choice = f"`{chosen.node.name}`" if chosen else "nothing"
        run.passed_over(children, f"chose {choice} when {found}")
        for child in children:
            if child is not chosen:
                child.halt()
        return chosen.tick() if chosen else FAILURE
