"""The leaves that run a script or compare two ports."""

from btlab.formats.origin import Ported
from btlab.robots.boards import NoValue, Visit, key_in
from btlab.robots.runs import ElementRun, element
from btlab.robots.syntax import WORDS
from btlab.robots.values import as_text, match
from btlab.trees import FAILURE, SUCCESS, Description, Run, Status, taps
from btlab.trees.leaves import LETTERS, Leaf


class Scripted(Ported, Leaf):
    """A leaf that works on the blackboard."""

    symbol = ""


class Script(Scripted):
    """Run `code`, and succeed."""

    def __init__(self, code: str, *, name: str) -> None:
        super().__init__(name=name)
        self.code = code

    def tick(self, run: Run) -> Status:
        at = element(run)
        try:
            at.evaluation(text_of("code", self.code, at.visit)).perform()
        except NoValue as lack:
            at.assume(f"did nothing, as {lack}")
        run.because(f"succeeded{at.visit.quoted()}")
        return SUCCESS


class Question(Scripted):
    """A condition. While an entry that it needs has no value, it gives the `usual` answer.

    A switch can overrule it. Its state is what it last found, in words that follow its name.
    """

    usual: str

    def tick(self, run: Run) -> Status:
        at = element(run)
        owner = at.owner
        visit = Visit(at.board, owner.visit.who, run.brain.ticks, at.assume)
        try:
            holds = self._holds(owner, visit)
            run.state = f"was {str(holds).lower()}{visit.quoted()}"
        except NoValue as lack:
            holds = LETTERS[self.usual] is SUCCESS
            run.state = f"was taken to be {str(holds).lower()}, as {lack}"
            at.assume(run.state)
        run.because(run.state)
        return SUCCESS if holds else FAILURE

    def _holds(self, owner: ElementRun, visit: Visit) -> bool:
        raise NotImplementedError

    def describe_node(self) -> Description:
        return super().describe_node().but(shape="condition", next_answer=lambda run: None)


class ScriptCondition(Question):
    """Succeed if `code` is true."""

    def __init__(self, code: str, usual: str = "S", *, name: str) -> None:
        super().__init__(name=name)
        self.code, self.usual = code, usual

    def _holds(self, owner: ElementRun, visit: Visit) -> bool:
        return owner.evaluation(text_of("code", self.code, visit), visit).holds()


class SameValue(Question):
    """Succeed if two ports, each a literal or a `{key}`, are the same as text or as numbers."""

    usual = "S"

    def __init__(self, left: str, right: str, is_flag: bool = False, *, name: str) -> None:
        super().__init__(name=name)
        self.left, self.right, self.is_flag = left, right, is_flag

    def _holds(self, owner: ElementRun, visit: Visit) -> bool:
        left, right = text_of("variable", self.left, visit), text_of("case", self.right, visit)
        if self.is_flag:
            return match(left.lower(), right.lower(), WORDS)
        return match(left, right, owner.enums)


def text_of(port: str, text: str, visit: Visit) -> str:
    """Return a literal, or the value of the entry that a `{key}` points at, as text."""
    return as_text(visit.read(key)) if (key := key_in(port, text)) else text


def finding(test: Run) -> str:
    """Return a clause on what a condition has just found, or "" if it is of another kind."""
    is_own = isinstance(test.node, Question) and not taps.is_forced(test)
    return f"`{test.node.name}` {test.state}" if is_own else ""
