"""Nodes that mirror a py_trees tree.

py_trees' own code makes every decision and calls every hook. We only stand between each parent and
its children, so that the engine sees the visits and can record or force them.
"""

from collections.abc import Iterator
from contextlib import nullcontext
from types import MethodType
from typing import Any
from warnings import warn

from py_trees import composites, decorators
from py_trees.behaviour import Behaviour
from py_trees.common import Status as Theirs
from py_trees.trees import BehaviourTree

from btlab.formats.pytrees_copy import Copy
from btlab.formats.pytrees_template import Template
from btlab.trees import MAX_DEPTH, Node, Note, Run, Status, TreeError, description, label, taps
from btlab.trees.composites import FINISHED
from btlab.trees.decorators import AGAIN, REPEATS, did_not_hold

# For each of their classes: its symbol, and the rule that explains it.
LIKENESSES: dict[Any, tuple[str, str]] = {
    composites.Sequence: ("→", description.WHILE_SUCCESS),
    composites.Selector: ("?", description.WHILE_FAILURE),
    composites.Parallel: ("⇉", description.ALL_AT_ONCE),
    decorators.Inverter: ("¬", description.CONVERTS),
    decorators.Repeat: ("↻", description.PASSES_ON),
    decorators.Retry: ("↺", description.PASSES_ON),
    decorators.EternalGuard: ("⊢", description.PASSES_ON),
    decorators.OneShot: ("①", description.PASSES_ON),
    decorators.Timeout: ("◷", description.CONVERTS),
    decorators.Decorator: ("◇", description.CONVERTS),
}


def imported(tree: Behaviour | BehaviourTree, agent: object) -> Node:
    root = tree.root if isinstance(tree, BehaviourTree) else tree
    if not isinstance(root, Behaviour):
        raise TreeError(
            f"from_py_trees was given {label(root)}. Pass a py_trees behaviour or BehaviourTree."
        )
    _check_depth(root)
    template = Template(root, agent)
    for caveat in *template.caveats(), *_handlers_left_out(tree):
        warn(caveat, stacklevel=3)
    return _mirrored(template.first.root, template)


def _mirrored(behaviour: Behaviour, template: Template) -> Node:
    below = (_mirrored(child, template) for child in behaviour.children)
    return Mirror(behaviour, template, dict(enumerate(below)))


def _handlers_left_out(tree: Behaviour | BehaviourTree) -> Iterator[str]:
    if isinstance(tree, BehaviourTree):
        for handler in *tree.pre_tick_handlers, *tree.post_tick_handlers:
            yield (
                f"btlab does not call the tick handler `{label(handler)}`. If the behaviours rely "
                "on it, do its work in a behaviour. If they do not, import `tree.root`."
            )


def _check_depth(root: Behaviour) -> None:
    level = [root]
    for _ in range(MAX_DEPTH):
        level = [child for behaviour in level for child in behaviour.children]
    if level:
        raise TreeError(f"{root.name!r} is more than {MAX_DEPTH} levels deep, which is the limit.")


class Mirror(Node):
    """Stands for one behaviour. The topmost makes the copy that its run will tick.

    `children` has the node for each of the behaviour's children, by its index. After `replace`, one
    may be missing, or be a node of any kind.
    """

    def __init__(self, behaviour: Behaviour, template: Template, children: dict[int, Node]) -> None:
        super().__init__(*children.values(), name=behaviour.name)
        self._places = tuple(children)
        self._behaviour, self._template = behaviour, template
        self.redirected_objects = template.held
        """A recording puts its own copies here while it ticks, as it does for any setting."""
        self.watch = template.originals.watch
        """A recording has its own version of what this watches."""
        if behaviour.status is Theirs.RUNNING:
            taps.begin_running(self)
        # A subclass with a tick of its own may not follow the rules of its base class.
        kind, is_composite = type(behaviour), isinstance(behaviour, composites.Composite)
        alike = (like for like in LIKENESSES if issubclass(kind, like) and kind.tick is like.tick)
        self._like = next(alike, None)
        self.symbol, self._rule = LIKENESSES.get(self._like, ("◇" if children else "", ""))
        self._memory = is_composite and bool(getattr(behaviour, "memory", False))
        self.symbol += "*" * self._memory
        if isinstance(behaviour, decorators.EternalGuard):
            condition = getattr(behaviour.condition, "func", behaviour.condition)
            self._condition = condition.__func__ if type(condition) is MethodType else condition
            self.when = label(self._condition)
        if len(children) < len(behaviour.children):
            self._check_missing()

    def _check_missing(self) -> None:
        if self._like not in (composites.Sequence, composites.Selector, composites.Parallel):
            raise TreeError("py_trees' own code may rely on each of its children")
        selected = getattr(getattr(self._behaviour, "policy", None), "children", ())
        for index, child in enumerate(self._behaviour.children):
            if index not in self._places and child in selected:
                raise TreeError(f"its policy waits for {child.name!r}")

    def _guests(self) -> dict[int, Any]:
        """Return a guest for each behaviour that has another node in its place, by its id."""
        guests: dict[int, Any] = {}
        for place, node in zip(self._places, self.children, strict=True):
            original = self._behaviour.children[place]
            if isinstance(node, Mirror) and node._behaviour is original:
                guests |= node._guests()
            else:
                guests[id(original)] = Guest(node.name)
        return guests

    def tick(self, run: Run) -> Status:
        if run.state is None:
            self._copy_for(run).resume()
        link: Link = run.state
        link.asked.clear()
        with link.copy.installed(run.brain) if link.copy else nullcontext():
            if link.forced:
                link.behaviour.status, link.forced = Theirs.INVALID, False
            for _ in link.real_tick():
                pass
        if link.copy:
            link.copy.count_tick()
        status = link.answer()
        self._explain(run, link.asked, status)
        return status

    def _explain(self, run: Run, asked: list[Run], status: Status) -> None:
        match self._like:
            case composites.Parallel:
                run.passed_over((child for child in run.children if child not in asked), FINISHED)
            case decorators.Repeat | decorators.Retry if asked and asked[-1].status is not status:
                run.because(AGAIN if status is Status.RUNNING else "", asked[-1])
            case decorators.EternalGuard if not asked:
                run.because(did_not_hold(self.when))
            case decorators.OneShot if not asked:
                run.because(REPEATS[status is Status.SUCCESS])

    def halt(self, run: Run) -> None:
        if run.state is None and self._behaviour.status is Theirs.RUNNING:
            self._copy_for(run)
        # Below the top, py_trees stops its behaviours itself and in its own order.
        if run.state is not None and run.state.copy is not None:
            with run.state.copy.installed(run.brain):
                run.state.behaviour.stop(Theirs.INVALID)

    def _copy_for(self, run: Run) -> "Link":
        copy = self._template.copy_for(
            run.brain, self._behaviour, self.redirected_objects, self._guests()
        )
        link = Link(copy.root, run, copy)
        for caveat in self._template.new_strangers(copy, [run.agent, *self.redirected_objects]):
            warn(caveat, stacklevel=2)
        return link

    def describe_node(self) -> description.Description:
        cls = type(self._behaviour)
        code = cls.tick if issubclass(cls, composites.Composite) else cls.update
        return description.Description(
            detail=self._settings_text(),
            shape="" if self.children else "action",
            rule=self._rule,
            memory=self._memory,
            functions=() if self._like and code.__module__.startswith("py_trees.") else (code,),
            gate="test" if self._like in (decorators.EternalGuard, decorators.OneShot) else "",
            type_name=cls.__name__,
        )

    def _settings_text(self) -> str:
        match self._behaviour:
            case composites.Parallel(policy=policy):
                return type(policy).__name__
            case decorators.Repeat(num_success=times) | decorators.Retry(num_failures=times):
                return f"×{times}" if times >= 0 else "for ever"
            case decorators.Timeout(duration=seconds):
                return f"{seconds:g} s"
            case decorators.EternalGuard():
                return self.when
        kind = type(self._behaviour).__name__
        return kind if self.symbol == "◇" and kind != self.name else ""


class Guest(Behaviour):
    """Lets a py_trees parent tick a node that has replaced one of its children."""

    run: Run

    def update(self) -> Theirs:
        status = self.run.tick()
        if self.run.parent:
            self.run.parent.state.asked.append(self.run)
        return Theirs[status.name]

    def terminate(self, new_status: Theirs) -> None:
        self.run.halt()


class Link:
    """Joins one copied behaviour to its run."""

    def __init__(self, behaviour: Behaviour, run: Run, copy: Copy | None = None) -> None:
        self.behaviour, self.run, self.copy = behaviour, run, copy
        self.real_tick, self.forced, self.said = behaviour.tick, False, ""
        self.asked: list[Run] = []
        """The children that the behaviour has ticked in its present tick."""
        run.state = self
        vars(behaviour)["tick"] = self.tick
        mirror: Any = run.node
        kept = [behaviour.children[place] for place in mirror._places]
        current = getattr(behaviour, "current_child", None)
        if current in behaviour.children and current not in kept:
            vars(behaviour).update(current_child=None, status=Theirs.INVALID)  # It starts again.
        behaviour.children[:] = kept
        for child, below in zip(behaviour.children, run.children, strict=True):
            if isinstance(child, Guest):
                child.parent, child.run = behaviour, below
            else:
                Link(child, below)

    def resume(self) -> None:
        """Tell the engine which behaviours were RUNNING already, so that it shows their halts."""
        for child, below in zip(self.behaviour.children, self.run.children, strict=True):
            if child.status is Theirs.RUNNING:
                taps.resume(below)
                below.state.resume()

    def tick(self) -> Iterator[Behaviour]:
        """What the parent calls in place of the behaviour's own `tick`."""
        status = self.run.tick()
        if self.run.parent:
            self.run.parent.state.asked.append(self.run)
        if taps.is_forced(self.run):  # The debugger answered in the behaviour's place.
            if self.behaviour.status is Theirs.RUNNING and not self.forced:
                self.behaviour.stop(Theirs.INVALID)
            self.behaviour.status, self.forced = Theirs[status.name], True
        yield self.behaviour

    def answer(self) -> Status:
        """Return what the behaviour has just answered, and note any new feedback."""
        behaviour = self.behaviour
        if behaviour.status is Theirs.INVALID:
            raise TreeError(
                f"{behaviour.name!r} answered INVALID. Have `update` return "
                "py_trees.common.Status.SUCCESS, FAILURE or RUNNING."
            )
        if not behaviour.children and behaviour.feedback_message not in ("", self.said):
            taps.note(self.run, Note("logged", f"{behaviour.name}: {behaviour.feedback_message}"))
        self.said = behaviour.feedback_message
        return Status[behaviour.status.name]
