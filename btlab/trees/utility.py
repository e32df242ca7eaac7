"""A composite that chooses by scores. It uses only what any user's node can use."""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from numbers import Real
from reprlib import repr as brief
from typing import Annotated, Any

from btlab.trees.callback import Callback
from btlab.trees.description import Description
from btlab.trees.engine import Node, Run
from btlab.trees.errors import TreeError
from btlab.trees.status import FAILURE, RUNNING, Status

Score = Annotated[Callable[..., Any], "score"]
EXAMPLE = "Utility((fear, flee), (hunger, eat))"


class Utility(Node):
    """Score the children on every tick, and try them from the highest down until one does not fail.

    Children with equal scores keep their order.

    Args:
        options: Pairs of a score and a child. A score is a function of the agent that returns a
            finite number.
        stickiness: What is added to the score of the child that is RUNNING.
        name: What drawings and explanations call it.

    >>> from btlab import Stub, record
    >>> tree = Utility((lambda duck: 0.2, Stub("flee")), (lambda duck: 0.7, Stub("eat")))
    >>> print(record(tree, ticks=1).why("flee"))
    `flee` did not run: its Utility scored it 0.2, below 0.7 for `eat`.
    """

    symbol = "≷"
    skipped_child_answers = FAILURE

    def __init__(
        self, *options: tuple[Score, Node], stickiness: float = 0.0, name: str | None = None
    ) -> None:
        owner = repr(name or type(self).__name__)
        for option in options:
            if problem := _wrong_option(option):
                raise TreeError(f"{owner} was given {problem}")
        super().__init__(*[child for _, child in options], name=name)
        self.options = tuple(
            (Callback(score, f"The score of {child.name!r} in {owner}"), child)
            for score, child in options
        )
        self.stickiness = _as_number(stickiness)
        if isinstance(stickiness, bool) or not 0 <= self.stickiness < math.inf:
            raise TreeError(
                f"{owner} has stickiness={brief(stickiness)}. Use a finite number of 0 or more."
            )

    def tick(self, run: Run) -> Status:
        scores = [self._score(run, score, child) for score, child in self.options]
        extras = [self.stickiness if child.status is RUNNING else 0 for child in run.children]
        totals = [score + extra for score, extra in zip(scores, extras, strict=True)]
        ranked = sorted(run.children, key=lambda child: -totals[child.index])
        words = _Words(run, ranked, scores, extras) if run.is_recorded else None
        for place, child in enumerate(ranked):
            if (status := child.tick()) is not FAILURE:
                if words:
                    words.explain_choice(place)
                return status
        if words:
            words.explain_failure()
        return FAILURE

    def _score(self, run: Run, score: Callback, child: Node) -> float:
        value = score(run)
        if math.isfinite(number := _as_number(value)):
            return number
        advice = "Return a finite number."
        if value is None:
            advice = "Add the missing `return`, and give a number on every path."
        elif callable(value):
            advice = "Add the missing (), so that it returns a number."
        raise TreeError(
            f"The score {score.name!r} of {child.name!r} in {self.name!r} returned "
            f"{brief(value)}, which is not a finite number. {advice}"
        )

    def describe_node(self) -> Description:
        return Description(
            detail=f"stickiness {self.stickiness:g}" if self.stickiness else "",
            shape="control",
            roles=tuple(score.name for score, _ in self.options),
            rule="best first",
            functions=tuple(score for score, _ in self.options),
            labels=True,
        )


class _Words:
    """Tells the recording of one tick's scores."""

    def __init__(
        self, run: Run, ranked: list[Run], scores: Sequence[float], extras: Sequence[float]
    ) -> None:
        self.run, self.ranked = run, ranked
        totals = {child: scores[child.index] + extras[child.index] for child in ranked}
        digits = _digits_to_tell_apart(set(totals.values()))
        self.totals, self.quoted = totals, dict[Run, str]()
        for child, score, extra in zip(run.children, scores, extras, strict=True):
            label = quoted = _rounded(score, digits)
            if extra:
                label += f" + {_rounded(extra, digits)}"
                quoted = f"{_rounded(totals[child], digits)} ({label} for stickiness)"
            run.label(child, label)
            self.quoted[child] = quoted

    def explain_choice(self, place: int) -> None:
        chosen, *rest = self.ranked[place:]
        score, name = self.quoted[chosen], _mention(chosen.node)
        for child in rest:
            versus = f"below {score} for {name}"
            if self.totals[child] == self.totals[chosen]:
                versus = f"equal to {score} for {name}, which comes first"
            self.run.passed_over([child], f"scored {{child}} {self.quoted[child]}, {versus}")
        phrase = f"scored {name} {score}"
        if place:
            phrase = f"turned to {name}, at {score}, after {self._listed(self.ranked[:place])}"
        elif rest and self.totals[rest[0]] == self.totals[chosen]:
            phrase += ", the first of the equal highest"
        elif rest:
            phrase += f", above the next best, {self.quoted[rest[0]]}"
        self.run.because(phrase, chosen)

    def explain_failure(self) -> None:
        if self.ranked:
            self.run.because(f"had tried every child: {self._listed(self.ranked)}", self.ranked[-1])
        else:
            self.run.because("has no children, and so failed")

    def _listed(self, children: list[Run]) -> str:
        named = [f"{_mention(child.node)} at {self.quoted[child]}" for child in children]
        if len(named) > 4:
            named[3:] = [f"{len(named) - 3} more"]
        return " and ".join(filter(None, [", ".join(named[:-1]), named[-1]]))


def _mention(node: Node) -> str:
    """Name a child. A branch with no name of its own goes by the first name in it."""
    inner = node
    while inner.name == type(inner).__name__ and inner.children:
        inner = inner.children[0]
    return f"`{node.name}`" if inner is node else f"the {node.name} with `{inner.name}`"


def _rounded(number: float, digits: int) -> str:
    """Write a number with this many significant digits, or with all those before its point.

    >>> [_rounded(number, 3) for number in (2 / 3, 12345.6, -0.0)]
    ['0.667', '12346', '0']
    """
    near = float(f"{number:.{digits}g}") if abs(number) < 10**digits else round(number, 0)
    return repr(near + 0.0).removesuffix(".0")


def _digits_to_tell_apart(numbers: set[float]) -> int:
    """Return how many digits it takes for no two of the numbers to look equal. 17 always do."""
    enough = (d for d in range(3, 17) if len({_rounded(n, d) for n in numbers}) == len(numbers))
    return next(enough, 17)


def _as_number(value: Any) -> float:
    """Return a value as a float, or NaN if it is no number."""
    if getattr(value, "shape", None) == ():  # One of NumPy's.
        value = value.item()
    try:
        return float(value) if isinstance(value, Real | Decimal) else math.nan
    except (OverflowError, ValueError):
        return math.nan


def _wrong_option(option: Any) -> str:
    """Say what is wrong with a pair, and how to mend it, or return ""."""
    match option:
        case Node():
            return f"{option.name!r} with no score. Put each child in a pair, as in {EXAMPLE}."
        case [[_, _], *_] | dict() | Iterator():
            star = "*options.items()" if isinstance(option, dict) else "*options"
            return f"all its pairs in one {type(option).__name__}. Unpack it: Utility({star})."
        case [Node() as first, Node()]:
            return (
                f"the node {first.name!r} as a score. A score is a plain function that returns "
                f"a number, with no Action or Condition round it, as in {EXAMPLE}."
            )
        case [Node() as child, _]:
            return f"{child.name!r} before its score. Put the score first, as in {EXAMPLE}."
        case [score, Node() as child] if math.isfinite(_as_number(score)):
            return (
                f"the number {brief(score)} as the score of {child.name!r}. Pass the function "
                f"without calling it: fear, not fear(duck). For a score that never changes, "
                f"write lambda agent: {score}."
            )
        case [_, _]:
            return ""
    what = f"the function {option.__name__}" if hasattr(option, "__name__") else brief(option)
    return (
        f"{what}, not a pair. Put brackets round each score and its child, as in {EXAMPLE}. "
        "Settings need their keyword, such as stickiness=0.1."
    )
