"""One tick of one tree: which nodes it visited, in what order, and how each answered."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from btlab.tracing.model.calls import ANSWERS, REASONS, Call, Entry, nest
from btlab.tracing.model.outline import Outline, outline
from btlab.trees import RUNNING, Run, Status
from btlab.trees.description import ALL_AT_ONCE
from btlab.trees.trace import ASSUMED, PASSED_ON, Note, Path, RawTrace, in_threes

STATES = (*ANSWERS, "halted", "skipped", "idle")

Plans = Mapping[str | None, Outline]


class Identity(NamedTuple):
    """Which node this is. A path alone will not do: trees switch, and spawned nodes come and go."""

    tree: str | None
    path: Path | None
    """None for a spawned node, whose path changes with each spawn. It goes by what follows."""
    title: str = ""
    type: str = ""
    namesakes: int = 0
    """How many nodes of that title and type come before it, in the tree that was spawned."""
    branch: Path = ()
    """The child of a Parallel that it is under. What the other children spawn runs beside it."""


@dataclass(eq=False, repr=False)
class Trace:
    """What a brain did on one tick. Ticks that went the same way share one.

    Reading the raw trace is put off until someone asks, since most ticks are never looked at.
    """

    plans: Plans
    tree: str | None = None
    status: Status | None = None
    raw: RawTrace = field(default_factory=list)
    top: Run | None = None

    @cached_property
    def entries(self) -> list[Entry]:
        ours = ((run, old, new) for run, old, new in in_threes(self.raw) if self.is_ours(run))
        return [Entry(run.path, *_as_note(new), old is not RUNNING) for run, old, new in ours]

    @cached_property
    def spawned(self) -> dict[Path, Outline]:
        """The children that took part in this tick and are not in the plan."""
        return {
            run.path: outline(run.node)
            for run in self.raw[::3]
            if run.parent and run.index >= len(run.parent.node.children) and self.is_ours(run)
        }

    def is_ours(self, run: Run) -> bool:
        """Tell this tree's runs from those of a tree that was halted just before the tick."""
        while run.parent is not None:
            run = run.parent
        return run is self.top

    @property
    def plan(self) -> Outline:
        return self.plans[self.tree]

    @cached_property
    def states(self) -> dict[Path, str]:
        """How each node that took part was left."""
        states: dict[Path, str] = {}
        skipping = None
        for place, (path, what, detail, _) in enumerate(self.entries):
            if what == "skipped":
                skipping, states[path] = path, what
                if detail != PASSED_ON.detail:
                    tested = set(self._just_below(place))
                    below = (it for it, _ in self.node(path).walk(path) if it not in tested)
                    states.update(dict.fromkeys(below, what))
            elif what in STATES:
                if path != skipping:
                    states[path] = what
                skipping = None
        return states

    def _just_below(self, place: int) -> Iterator[Path]:
        """Yield the nodes that a node had ticked or halted, in its call, before this entry."""
        top = self.entries[place].path
        for before in reversed(range(place)):
            path, what, _, _ = self.entries[before]
            if path[: len(top)] != top or (path == top and what in STATES):
                return
            yield path

    @cached_property
    def calls(self) -> list[Call]:
        """The tick as nested calls: the top node's, and any halts before or after it."""
        return nest(self.entries)

    def state(self, path: Path) -> str:
        return self.states.get(path, "idle")

    def node(self, path: Path) -> Outline:
        """Return the node at a path. Raises IndexError if there is none."""
        node = self.plan
        for depth, index in enumerate(path, 1):
            node = self.spawned.get(path[:depth]) or node.children[index]
        return node

    def has(self, path: Path) -> bool:
        try:
            self.node(path)
        except IndexError:
            return False
        return True

    def identity(self, path: Path) -> Identity:
        """Return what tells the node at a path from every other, on any tick."""
        return self._spawned_identities.get(path) or Identity(self.tree, path)

    def paths_of(self, identity: Identity) -> list[Path]:
        """Return where a node stands. One that was spawned more than once has several places."""
        if identity.path is not None:
            return [identity.path] if identity.tree == self.tree else []
        return sorted(path for path, it in self._spawned_identities.items() if it == identity)

    def follow(self, identity: Identity, was_at: Path) -> Path | None:
        """Return a node's place: of several, the nearest to where it was, and then the newest."""

        def nearness(path: Path) -> int:
            return sum(path[:depth] == was_at[:depth] for depth in range(1, len(path) + 1))

        return max(reversed(self.paths_of(identity)), key=nearness, default=None)

    def identities_in(self, top: Path, spawned: Outline) -> Iterator[tuple[Path, Identity]]:
        """Yield each node of a tree that is spawned at `top`: its path from there, and identity."""
        node, branch = self.plan, top[:0]
        for depth, index in enumerate(top, 1):
            if index >= len(node.children):
                break
            branch = top[:depth] if node.rule == ALL_AT_ONCE else branch
            node = node.children[index]
        seen: Counter[tuple[str, str]] = Counter()
        for path, node in spawned.walk():
            kind = node.title, node.type
            yield path, Identity(self.tree, None, *kind, seen[kind], branch)
            seen[kind] += 1

    @cached_property
    def _spawned_identities(self) -> dict[Path, Identity]:
        return {
            top + below: identity
            for top, node in self.spawned.items()
            for below, identity in self.identities_in(top, node)
        }

    def children(self, path: Path, node: Outline) -> list[tuple[Path, Outline]]:
        """Return a node's planned children, and then its spawned ones."""
        planned = [((*path, index), child) for index, child in enumerate(node.children)]
        return planned + sorted(item for item in self.spawned.items() if item[0][:-1] == path)

    def walk(self) -> Iterator[tuple[Path, Outline]]:
        """Yield every node of the runtime tree with its path, parents first."""
        waiting: list[tuple[Path, Outline]] = [((), self.plan)]
        while waiting:
            path, node = waiting.pop()
            yield path, node
            waiting += reversed(self.children(path, node))

    @cached_property
    def named(self) -> dict[str, list[Path]]:
        """The paths at which each name stands."""
        named: dict[str, list[Path]] = {}
        for path, node in self.walk():
            for name in {node.name, node.title}:
                named.setdefault(name, []).append(path)
        return named

    def notes(self, what: str, path: Path | None = None) -> list[str]:
        """Return the details of the notes of one sort, from one node or from all."""
        return [s.detail for s in self.entries if s.what == what and path in (None, s.path)]

    @cached_property
    def labels(self) -> dict[Path, str]:
        """What each node's parent last told `run.label` of it."""
        notes = ((it.path, it.detail.partition(":")) for it in self.entries if it.what == "label")
        return {(*path, int(index)): text for path, (index, _, text) in notes}

    @cached_property
    def assumed(self) -> dict[Path, list[str]]:
        """Where each node could not do as the robot would, in words that follow its name."""
        assumed: dict[Path, list[str]] = {}
        for path, phrase in {(e.path, e.detail): None for e in self.entries if e.what == ASSUMED}:
            assumed.setdefault(path, []).append(phrase)
        return assumed

    @cached_property
    def running_leaves(self) -> list[Path]:
        running = [path for path, state in self.states.items() if state == "running"]
        parents = {path[:-1] for path in running if path}
        return [path for path in running if path not in parents]

    def __getstate__(self) -> dict[str, object]:
        # The raw trace leads to the brain and the agent, so a pickle takes only its reading.
        kept = "plans", "tree", "status", "entries", "spawned"
        return {"raw": [], "top": None, **{key: getattr(self, key) for key in kept}}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Trace) and self._facts() == other._facts()

    def _facts(self) -> tuple[object, ...]:
        spawned = tuple((path, node.title) for path, node in self.spawned.items())
        happened = tuple(entry for entry in self.entries if entry.what not in REASONS)
        return self.tree, self.status, happened, spawned


def _as_note(happened: Status | Note) -> tuple[str, str]:
    return happened if isinstance(happened, Note) else (happened.value, "")


def path_text(path: Path) -> str:
    """Write a path as the views do.

    >>> path_text((1, 0))
    '1.0'
    """
    return ".".join(map(str, path))


def parse_path(text: str) -> Path:
    return tuple(int(index) for index in text.split(".") if index)
