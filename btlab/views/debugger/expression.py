"""A test that is typed into the debugger, such as `battery < 20`."""

import ast
import builtins
from collections.abc import Collection, Mapping

from btlab.tracing.model import fields_of
from btlab.trees import TreeError, suggest
from btlab.trees.blackboard import read


class Expression:
    """A function of the agent. Its names are the agent's attributes, and `agent` itself."""

    def __init__(self, text: str) -> None:
        self.__name__ = text = text.strip()
        try:
            tree = ast.parse(text, "<breakpoint>", "eval")
        except SyntaxError:
            advice = "To compare, write ==." if "=" in text else "Try: hunger > 50"
            raise TreeError(f"{text!r} is not a Python expression. {advice}") from None
        self._code, nodes = compile(tree, "<breakpoint>", "eval"), list(ast.walk(tree))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        self._names = sorted({name.id for name in names} - own)
        self._later: set[str] = set()

    def check(self, agent: object, who: str, later: Collection[str]) -> None:
        """Refuse a name that the agent neither has nor will get `later`."""
        self._later = set(later) & set(self._names)
        for name in self._names:
            if not (_has(agent, name) or name in later or name in ("agent", *dir(builtins))):
                methods = [] if isinstance(agent, Mapping) else dir(agent)
                known = [*fields_of(agent), *later, *(it for it in methods if it[0] != "_")]
                raise TreeError(f"{who} has no `{name}`. {suggest(name, known)}")

    def __call__(self, agent: object) -> object:
        names = {name: read(agent, name) for name in self._names if _has(agent, name)}
        if not self._later <= names.keys():
            return False
        try:
            answer = eval(self._code, {"agent": agent, **names})
        except (TypeError, AttributeError) as error:
            # `target.x > 3` does not hold while there is no target.
            if "'NoneType'" in str(error) and any(value is None for value in names.values()):
                return False
            raise
        if callable(answer):
            raise TreeError(f"That is a method. Call it: {self.__name__}()")
        return answer


def _has(agent: object, name: str) -> bool:
    return name in agent if isinstance(agent, Mapping) else hasattr(agent, name)
