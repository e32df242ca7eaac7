"""How two trees differ, and what they did differently on one tick."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise, zip_longest

from btlab.tracing.analysis.causes import VERBS, mention, name, topic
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
    # Only leaves that are matched one to one have an order that can be compared.
    uses = Counter(each for pair in set(pairs) for each in enumerate(pair))
    matched = [(a, b) for a, b in pairs if uses[0, a] == uses[1, b] == 1]
    ran = [(a, b) for a, b in matched if a is not None and _fared(ours, a) in VERBS]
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
        if len(here) == len(there):
            yield from zip(here, there, strict=True)
            continue
        # Their places cannot be matched, so each that ran is matched with one that did the same.
        for path in (path for path in here if _fared(ours, path) != "idle"):
            yield path, _most_like(_fared(ours, path), theirs, there)
        for path in (path for path in there if _fared(theirs, path) != "idle"):
            yield _most_like(_fared(theirs, path), ours, here), path


def _most_like(state: str, trace: Trace, paths: list[Path]) -> Path | None:
    def likeness(path: Path) -> tuple[bool, bool]:
        return _fared(trace, path) == state, _fared(trace, path) != "idle"

    return max(paths, key=likeness, default=None)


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
    """Find any difference inside two ticks. Of trees that are built differently, in the leaves."""
    if ours.tree != theirs.tree:
        here, there = (f"`{it.tree}`" if it.tree else "its only tree" for it in (ours, theirs))
        return Contrast(f"the brain is in {here}", f"in {there}")
    if found := contrast("log", ours.notes("logged"), theirs.notes("logged")):
        return found
    if not same_trees(ours, theirs):
        return _first_apart("leaf {} of the tick is", _leaf_steps(ours), _leaf_steps(theirs))
    if ours.entries == theirs.entries:
        return None
    for path in sorted(ours.labels.keys() & theirs.labels.keys()):
        if (here := ours.labels[path]) != (there := theirs.labels[path]):
            return Contrast(f"the edge to {mention(ours, path)} shows {here}", there)
    told = ([step.text[:-1] for step in narrate(it)] for it in (ours, theirs))
    noted = ([_entry(it, entry) for entry in it.entries] for it in (ours, theirs))
    return _first_apart("step {} of the tick is", *told) or _first_apart("entry {} is", *noted)


def _first_apart(opening: str, ours: list[str], theirs: list[str]) -> Contrast | None:
    for number, pair in enumerate(zip_longest(ours, theirs), 1):
        if pair[0] != pair[1]:
            here, there = (f"‘{text}’" if text else "missing" for text in pair)
            return Contrast(f"{opening.format(number)} {here}", there)
    return None


def _leaf_steps(trace: Trace) -> list[str]:
    steps = ((trace.node(entry.path), entry.what) for entry in trace.entries if entry.what in PAST)
    return [f"{name(node)} {PAST[what]}" for node, what in steps if node.shape != "control"]


def _entry(trace: Trace, entry: Entry) -> str:
    words = [mention(trace, entry.path), entry.what, entry.detail, "afresh" * entry.fresh]
    return " ".join(filter(None, words))


def same_trees(ours: Trace, theirs: Trace) -> bool:
    return ours.plans == theirs.plans and ours.spawned == theirs.spawned


def plans(ours: Trace, theirs: Trace) -> Contrast | None:
    """Find a difference in how the trees are built, whether or not that part has run."""
    if same_trees(ours, theirs):
        return None
    names = [sorted(filter(None, each.plans)) for each in (ours, theirs)]
    if found := contrast("trees", *names):
        return found
    unused = ((Trace(ours.plans, tree), Trace(theirs.plans, tree)) for tree in names[0])
    for here, there in [(ours, theirs), *unused]:
        for (path, node), (_, other) in zip(here.walk(), there.walk(), strict=False):
            counts = len(here.children(path, node)), len(there.children(path, other))
            if found := _built(mention(here, path), node, other, counts):
                return found
    return None


def _built(who: str, ours: Outline, theirs: Outline, counts: tuple[int, int]) -> Contrast | None:
    if ours.title != theirs.title:
        return Contrast(f"the tree has {who}", f"`{theirs.title}`")
    if counts[0] != counts[1]:
        return Contrast(f"{who} has {counts[0]} child{'ren' * (counts[0] != 1)}", str(counts[1]))
    here, there = ({key: getattr(node, key) for key in STORED} for node in (ours, theirs))
    for _, found in chain(
        field_contrasts(ours.settings, theirs.settings), field_contrasts(here, there)
    ):
        return found._replace(here=f"for {who}, {found.here}")
    return None
