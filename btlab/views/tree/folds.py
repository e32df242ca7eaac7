"""Which branches of a large tree are folded: at first, by hand, and not while they run."""

from collections.abc import Iterable

from btlab.tracing.model import Outline, Trace
from btlab.tracing.model.trace import Identity
from btlab.trees import Path

MAX_UNFOLDED = 50


def folded_at_first(plan: Outline) -> set[Path]:
    """Return the subtrees of a large tree, except any that is most of it."""
    nodes = plan.walk() if plan.size > MAX_UNFOLDED else ()
    return {path for path, node in nodes if node.is_subtree and node.size < plan.size / 2}


def above(path: Path) -> set[Path]:
    return {path[:depth] for depth in range(len(path))}


class Folds:
    """A fold that is made by hand stays with its node, wherever that is spawned next."""

    def __init__(self) -> None:
        self._plan: Outline | None = None
        self._at_first: set[Path] = set()
        self._by_hand: dict[tuple[Identity, Path], bool] = {}

    def folded(self, trace: Trace, active: Iterable[Path] = ()) -> set[Path]:
        """Return what is folded. The way to `active` nodes is open, unless it was shut by hand."""
        if trace.plan is not self._plan:
            self._plan, self._at_first = trace.plan, folded_at_first(trace.plan)
        folded = self._at_first.difference(*map(above, active if self._at_first else ()))
        for node, is_folded in self._by_hand.items():
            if (path := trace.follow(*node)) is not None:
                (folded.add if is_folded else folded.discard)(path)
        return folded

    def choose(self, trace: Trace, path: Path, is_folded: bool) -> None:
        """Fold or open a node by hand."""
        self._by_hand = {at: was for at, was in self._by_hand.items() if trace.follow(*at) != path}
        self._by_hand[trace.identity(path), path] = is_folded
