"""The mistakes that people make with nodes, and what we tell them."""

from __future__ import annotations

import inspect
from reprlib import repr as brief
from typing import TYPE_CHECKING
from warnings import warn

from btlab.trees.errors import MAX_DEPTH, MAX_NODES, MAX_REPEATS, TreeError
from btlab.trees.labels import is_built_in
from btlab.trees.status import Status

if TYPE_CHECKING:
    from btlab.trees.engine import Node, Run

NAMES_ELSEWHERE = {
    "start": ("initialise", "initialize", "on_start", "onStart"),
    "tick": ("update", "on_tick", "onRunning"),
    "halt": ("terminate", "on_halt", "onHalted"),
}
HOOKS = "The hooks are start(self, run), tick(self, run) and halt(self, run)."
USE_RUNS = "ticks the nodes in self.children. Write `for child in run.children: child.tick()`."


def check_node(node: Node, children: tuple[Node, ...], base: type[Node]) -> tuple[int, int]:
    """Check a new node and its children, and return the depth and size of its tree."""
    kind = type(node).__name__
    if not isinstance(node.name, str):
        raise TreeError(f"{kind} has name={brief(node.name)}. Use a string.")
    if type(node).tick is base.tick:
        raise TreeError(f"{kind} has no tick method. {HOOKS}")
    for child in children:
        check_child(node, child, base, f"{node.name!r} was given")
    depth = 1 + max((child._depth for child in children), default=0)
    size = 1 + sum(child._size for child in children)
    _check_depth(node, depth)
    if size > MAX_NODES:
        raise TreeError(
            f"{node.name!r} has {size:,} nodes, counting each reuse of a subtree, and the limit is "
            f"{MAX_NODES:,}. Use Repeat or LazySequence in place of copies."
        )
    return depth, size


def check_child(parent: Node | None, child: object, base: type[Node], blurb: str) -> None:
    """Check that `child` is a finished node which may stand under `parent`."""
    if not isinstance(child, base):
        raise TreeError(f"{blurb} {_instead_of_node(child, base)}")
    if not hasattr(child, "_depth"):
        raise _no_super(child)
    if parent is not None and child._skippable and parent.skipped_child_answers is None:
        raise TreeError(
            f"{child.name!r} cannot be skipped by {parent.name!r}. Use Guard, which fails instead, "
            "or a parent that sets skipped_child_answers: Sequence, Selector, Parallel or Root."
        )


def _instead_of_node(thing: object, base: type[Node]) -> str:
    name = getattr(thing, "__name__", "...")
    if isinstance(thing, type) and issubclass(thing, base):
        return f"the class {name}, not a node. Add the brackets: {name}(...)."
    if isinstance(thing, type):
        return f"the class {name}, not a node. A node class inherits from Node, and needs its ()."
    if callable(thing):
        return f"the function {name}, not a node. Wrap it: Action({name}) or Condition({name})."
    if isinstance(thing, str):
        return f"the string {brief(thing)}, not a node. To name a node, write name={brief(thing)}."
    if isinstance(thing, Status):
        return f"{thing}, not a node. Write Always({thing})."
    if isinstance(thing, bool):
        flag = f"Flags need their keyword, such as memory={thing}."
        return f"{thing}, not a node. {flag} In place of `not node`, write Invert(node)."
    if thing is None:
        return "None, not a node. If a function builds the node, check that it has a `return`."
    if hasattr(thing, "__iter__") and not is_built_in(type(thing)):
        return f"a {type(thing).__name__}, not a node. Unpack it, as in Sequence(*children)."
    return f"{brief(thing)}, not a node. Use a node, such as an Action or a Sequence."


def check_one_child(node: Node) -> None:
    if len(node.children) != 1:
        raise TreeError(
            f"{node.name!r} is a decorator and has {len(node.children)} children. "
            "Give it exactly one; a Sequence or a Selector can group several."
        )


def check_spawn(run: Run, child: Node, base: type[Node]) -> None:
    """Check a child that `run` is about to spawn, and count it."""
    check_child(run.node, child, base, f"{run.node.name!r} tried to spawn")
    _check_depth(run.node, len(run.path) + 1 + child._depth)
    if _count(run) > MAX_REPEATS:
        raise TreeError(
            f"{run.node.name!r} spawned more than {MAX_REPEATS:,} children in one tick, which is "
            "the limit. One of them must answer RUNNING, so that the tick can end."
        )


def wrong_reason(node: Node) -> TreeError:
    return TreeError(
        f"{node.name!r} gave a reason in the wrong form. Write run.because(phrase, child) "
        "or run.passed_over([child, ...], phrase) or run.label(child, text), with children from "
        "run.children."
    )


def check_repeat(run: Run, advice: str) -> None:
    """Count a further run of the child within this tick."""
    if _count(run) >= MAX_REPEATS:
        raise TreeError(
            f"{run.node.name!r} ran its child {MAX_REPEATS:,} times in one tick, which is the "
            f"limit. {advice}, so that the tick can end."
        )


def _count(run: Run) -> int:
    # The count is for the whole tick, or loops within loops would multiply past the limit.
    counts = run.brain._repeats
    counts[run] = counts.get(run, 0) + 1
    return counts[run]


def _check_depth(node: Node, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise TreeError(
            f"{node.name!r} makes the tree {depth} levels deep, and the limit is {MAX_DEPTH}. "
            "Put nodes side by side in one Sequence or Selector instead of nesting them."
        )


def check_hooks(cls: type[Node]) -> None:
    """Catch a hook that is misspelt, has another library's name, or does not take the run."""
    theirs = {
        name for base in cls.__mro__ if not is_built_in(base)
        for name, value in vars(base).items() if callable(value)
    }  # fmt: skip
    for hook, aliases in NAMES_ELSEWHERE.items():
        if hook in theirs:
            _check_parameters(cls, hook)
            continue
        for name in sorted(theirs):
            if name in aliases or sorted(name.lower()) == sorted(hook):
                raise TreeError(
                    f"{cls.__name__} defines {name}, which is never called; "
                    f"did you mean {hook}? {HOOKS}"
                )
    if "tick" in theirs and _ticks_nodes(cls):
        warn(f"{cls.__name__}.tick {USE_RUNS}", stacklevel=3)


def _ticks_nodes(cls: type[Node]) -> bool:
    """Say whether `tick` seems to tick its children's nodes and not their runs.

    They would all share its state, and answer wrongly with no error. Reading the source finds this
    at no cost to a tick.
    """
    try:
        code = inspect.getsource(cls.tick)
    except (OSError, TypeError):
        return False
    lacks_runs = code.count(".children") == code.count("self.children") > code.count(".spawn")
    return lacks_runs and code.count(".tick(") > code.count("super().tick(")


def _check_parameters(cls: type[Node], hook: str) -> None:
    try:
        inspect.signature(getattr(cls, hook)).bind("self", "run")
    except TypeError:
        raise TreeError(f"{cls.__name__}.{hook} has the wrong parameters. {HOOKS}") from None
    if inspect.isgeneratorfunction(getattr(cls, hook)):
        raise TreeError(
            f"{cls.__name__}.{hook} cannot `yield`. Keep progress in run.state, and have tick "
            "return RUNNING; or give a generator function to Action."
        )


def changed_node(node: Node, key: str) -> TreeError:
    if not hasattr(node, "_depth"):
        return _no_super(node)
    if key == "children":
        return TreeError(f"The children of {node.name!r} are fixed. Build a new node instead.")
    return TreeError(
        f"{node.name!r} cannot set self.{key}, because every agent shares this node. "
        "Keep progress in run.state, or build a new node to change a setting."
    )


def _no_super(node: Node) -> TreeError:
    kind = type(node).__name__
    return TreeError(f"{kind}.__init__ must call super().__init__(*children, name=name).")


def not_a_status(node: Node, answer: object, otherwise: str = "") -> TreeError:
    quotes = isinstance(answer, str) and answer.upper() in Status.__members__
    return TreeError(
        f"{node.name!r} returned {brief(answer)}. Return SUCCESS, FAILURE or RUNNING"
        f"{' without quotes' if quotes else ''}{otherwise}."
    )
