"""Nodes that mirror a py_trees tree.

py_trees' own code makes every decision and calls every hook. We only stand between each parent and
its children, so that the engine sees the visits and can record or force them.
"""

from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any
from warnings import warn

from py_trees import blackboard, composites, decorators
from py_trees.behaviour import Behaviour
from py_trees.common import Status as Theirs
from py_trees.trees import BehaviourTree

from btlab.formats.pytrees_copy import Copy, Fields
from btlab.trees import MAX_DEPTH, Node, Note, Run, Status, TreeError, description, label, taps
from btlab.trees.blackboard import Blackboard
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


def imported(root: Behaviour | BehaviourTree, agent: object) -> Node:
    root = root.root if isinstance(root, BehaviourTree) else root
    if not isinstance(root, Behaviour):
        raise TreeError(
            f"from_py_trees was given {label(root)}. Pass a py_trees behaviour or BehaviourTree."
        )
    _check_depth(root)
    template = Copy(root, blackboard.Blackboard, {id(agent): agent})
    if template.shared:
        warn(
            f"Every brain shares {', '.join(sorted(template.shared))}, which cannot be copied. "
            "If a tick changes that, recording again or forking may give another result.",
            stacklevel=3,
        )
    return _mirrored(template.root, template, agent)


def _mirrored(behaviour: Behaviour, template: Copy, agent: object) -> Node:
    below = (_mirrored(child, template, agent) for child in behaviour.children)
    return Mirror(behaviour, template, agent, dict(enumerate(below)))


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

    def __init__(
        self, behaviour: Behaviour, template: Copy, agent: object, children: dict[int, Node]
    ) -> None:
        super().__init__(*children.values(), name=behaviour.name)
        self._places = tuple(children)
        self._behaviour, self._template, self._agent = behaviour, template, agent
        # A subclass with a tick of its own may not follow the rules of its base class.
        kind, is_composite = type(behaviour), isinstance(behaviour, composites.Composite)
        alike = (like for like in LIKENESSES if issubclass(kind, like) and kind.tick is like.tick)
        self._like = next(alike, None)
        self.symbol, self._rule = LIKENESSES.get(self._like, ("◇" if children else "", ""))
        self._memory = is_composite and bool(getattr(behaviour, "memory", False))
        self.symbol += "*" * self._memory
        if isinstance(behaviour, decorators.EternalGuard):
            self._condition = getattr(behaviour.condition, "func", behaviour.condition)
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
            self._copy_for(run)
        link: Link = run.state
        link.asked.clear()
        with link.copy.installed(run.brain) if link.copy else nullcontext():
            if link.forced:
                link.behaviour.status, link.forced = Theirs.INVALID, False
            for _ in link.real_tick():
                pass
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
        # Below the top, py_trees stops its behaviours itself and in its own order.
        if run.state is not None and run.state.copy is not None:
            with run.state.copy.installed(run.brain):
                run.state.behaviour.stop(Theirs.INVALID)

    def _copy_for(self, run: Run) -> None:
        copy = Copy(self._behaviour, self._template, self._stand_in(run.agent) | self._guests())
        fields = Fields(run.agent)
        for key, value in copy.storage.items():
            fields.setdefault(key, value)
        copy.memo.clear()
        Link(copy.root, run, copy)

    def _stand_in(self, agent: object) -> dict[int, Any]:
        """Return what puts the run's agent in place of the one that the behaviours hold."""
        held, cls = self._agent, type(agent)
        if held is not None:
            if not isinstance(agent, type(held)):
                raise TreeError(
                    f"The behaviours of {self.name!r} work on a {type(held).__name__}, but the "
                    f"agent is a {cls.__name__}. Pass it here too, as in record(tree, agent)."
                )
            return {id(held): agent}
        plain = cls is Blackboard or cls.__module__ == "builtins"
        if not plain and any(type(thing) is cls for thing in self._template.memo.values()):
            warn(
                f"The behaviours of {self.name!r} hold a {cls.__name__} of their own, and will not "
                "see the agent. If the two should be one, write from_py_trees(root, agent).",
                stacklevel=2,
            )
        return {}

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
        behaviour.children[:] = [behaviour.children[place] for place in mirror._places]
        for child, below in zip(behaviour.children, run.children, strict=True):
            if isinstance(child, Guest):
                child.parent, child.run = behaviour, below
            else:
                Link(child, below)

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
