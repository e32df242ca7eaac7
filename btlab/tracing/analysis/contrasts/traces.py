"""How two trees differ, and what they did differently on one tick."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise, zip_longest

from btlab.tracing.analysis.causes import VERBS, mention, topic
from btlab.tracing.analysis.contrasts.contrast import Contrast
from btlab.tracing.analysis.contrasts.values import contrast, field_contrasts
from btlab.tracing.analysis.explain import explain
from btlab.tracing.analysis.narrate import narrate
from btlab.tracing.model import Entry, Outline, Trace
from btlab.tracing.model.outline import STORED
from btlab.trees import Path

PAST = VERBS | {"running": "was running", "halted": "was halted", "idle": "did not run"}

Pair = tuple[Path | None, Path | None]
"""A leaf in one tree and its counterpart in the other, if it has one."""


def leaves(ours: Trace, theirs: Trace, shape: str, *, shared: bool = False) -> Contrast | None:
    """Find a leaf that fared differently. With `shared`, look only at names that both have."""
    pairs = list(_counterparts(ours, theirs, shape))
    if shared and _acts(ours, shape) and _acts(theirs, shape):
        names = ours.named.keys() & theirs.named.keys()
        pairs = [pair for pair in pairs if _title(ours, theirs, pair) in names]
    turns: list[dict[Path | None, int]]
    turns = [{path: turn for turn, path in enumerate(trace.states)} for trace in (ours, theirs)]
    last = len(turns[0]) + len(turns[1])
    pairs.sort(key=lambda pair: (turns[0].get(pair[0], last), turns[1].get(pair[1], last)))
    for pair in pairs:
        if _fared(ours, pair[0]) != _fared(theirs, pair[1]):
            return _fared_differently((ours, theirs), pair)
    ran = [(a, b) for a, b in pairs if a is not None and b is not None and _fared(ours, a) in VERBS]
    for (first, its_twin), (second, twin) in pairwise(ran):
        if turns[1][its_twin] > turns[1][twin]:
            order = f"{mention(ours, first)} came before {mention(ours, second)}"
            return Contrast(order, "after it")
    return None


def _counterparts(ours: Trace, theirs: Trace, shape: str) -> Iterator[Pair]:
    """Pair leaves by title, and namesakes from left to right."""
    titled: dict[str, tuple[list[Path], list[Path]]] = defaultdict(lambda: ([], []))
    for side, trace in enumerate((ours, theirs)):
        for path, node in trace.walk():
            if node.shape == shape:
                titled[node.title][side].append(path)
    for here, there in titled.values():
        if len(here) != len(there):  # Their places cannot be matched, so match what they did.
            here = [path for path in here if _fared(ours, path) != "idle"] or here[:1]
            there = [path for path in there if _fared(theirs, path) != "idle"] or there[:1]
        yield from zip_longest(here, there)


def _acts(trace: Trace, shape: str) -> bool:
    return any(trace.node(p).shape == shape and _fared(trace, p) != "idle" for p in trace.states)


def _fared(trace: Trace, path: Path | None) -> str:
    state = "idle" if path is None else trace.state(path)
    return state if state in PAST else "idle"


def _title(ours: Trace, theirs: Trace, pair: Pair) -> str:
    return (theirs.node(pair[1] or ()) if pair[0] is None else ours.node(pair[0])).title


def _fared_differently(traces: tuple[Trace, Trace], pair: Pair) -> Contrast:
    states = [_fared(trace, path) for trace, path in zip(traces, pair, strict=True)]
    sides = [(side, traces[side], path) for side, path in enumerate(pair) if path is not None]
    # If the leaf has namesakes in only one of the trees, say which it is there.
    leaf = max((mention(trace, path) for _, trace, path in sides), key=lambda text: "` (" in text)
    reasons = (
        (side, "it" + explain(trace, path).removeprefix(topic(trace, path)))
        for side, trace, path in sides
        if states[side] in ("idle", "halted")
    )
    return Contrast(f"{leaf} {PAST[states[0]]}", PAST[states[1]], next(reasons, None))


def answers(ours: Trace, theirs: Trace) -> Contrast | None:
    """Say if the top nodes answered differently."""
    if ours.status is theirs.status:
        return None
    here, there = ("nothing" if it.status is None else str(it.status) for it in (ours, theirs))
    return Contrast(f"the tree answered {here}", there)


def steps(ours: Trace, theirs: Trace) -> Contrast | None:
    """Find any difference at all in what happened inside two ticks."""
    if ours.tree != theirs.tree:
        here, there = (
            f"`{each.tree}`" if each.tree else "its only tree" for each in (ours, theirs)
        )
        return Contrast(f"the brain is in {here}", f"in {there}")
    if ours.entries == theirs.entries:
        return None
    if found := contrast("log", ours.notes("logged"), theirs.notes("logged")):
        return found
    for number, told in enumerate(zip_longest(narrate(ours), narrate(theirs)), 1):
        here, there = (f"‘{step.text[:-1]}’" if step else "the end" for step in told)
        if here != there:
            return Contrast(f"step {number} of the tick is {here}", there)
    one, other = next(p for p in zip_longest(ours.entries, theirs.entries) if p[0] != p[1])
    return Contrast(f"the trace has {_entry(ours, one)}", _entry(theirs, other))


def _entry(trace: Trace, entry: Entry | None) -> str:
    if entry is None:
        return "nothing more"
    note = " ".join(filter(None, [entry.what, entry.detail, "afresh" * entry.fresh]))
    return f"‘{note}’ for {mention(trace, entry.path)} at {entry.path}"


def same_trees(ours: Trace, theirs: Trace) -> bool:
    return ours.plans == theirs.plans and ours.spawned == theirs.spawned


def plans(ours: Trace, theirs: Trace) -> Contrast | None:
    """Find a difference in how the trees are built, whether or not that part has run."""
    if same_trees(ours, theirs):
        return None
    names = [sorted(filter(None, each.plans)) for each in (ours, theirs)]
    if found := contrast("trees", *names):
        return found
    unused = ((Trace(ours.plans, name), Trace(theirs.plans, name)) for name in names[0])
    for here, there in [(ours, theirs), *unused]:
        for (path, node), (_, other) in zip(here.walk(), there.walk(), strict=False):
            counts = len(here.children(path, node)), len(there.children(path, other))
            if found := _built(mention(here, path), node, other, counts):
                return found
    return None


def _built(name: str, ours: Outline, theirs: Outline, counts: tuple[int, int]) -> Contrast | None:
    if ours.title != theirs.title:
        return Contrast(f"the tree has {name}", f"`{theirs.title}`")
    if counts[0] != counts[1]:
        return Contrast(f"{name} has {counts[0]} child{'ren' * (counts[0] != 1)}", str(counts[1]))
    described = ({key: getattr(node, key) for key in STORED} for node in (ours, theirs))
    for _, found in chain(
        field_contrasts(ours.settings, theirs.settings), field_contrasts(*described)
    ):
        return found._replace(here=f"for {name}, {found.here}")
    return None
