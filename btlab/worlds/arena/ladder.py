"""The results of one tree against several opponents, as a table."""

from collections.abc import Iterator, Mapping

from btlab.templates import render

Scores = dict[int, tuple[int, int]]
HEADINGS = "opponent", "won", "drawn", "lost", "stars", "worst seed", "beaten"


class Ladder:
    """The results of `Arena.ladder`. In a notebook they show as a table."""

    def __init__(self, scores: Mapping[str, Scores]) -> None:
        self.scores = dict(scores)
        """`scores[opponent][seed]` is the tree's score in that match, and then the opponent's."""

    @property
    def beaten(self) -> list[str]:
        """The opponents against which the tree won more than half of its matches."""
        return [name for name, scores in self.scores.items() if 2 * _won(scores) > len(scores)]

    def _rows(self) -> Iterator[list[str]]:
        for name, scores in self.scores.items():
            won, lost = _won(scores), sum(ours < theirs for ours, theirs in scores.values())
            stars = " : ".join(str(sum(side)) for side in zip(*scores.values(), strict=True))
            _, worst = min((ours - theirs, seed) for seed, (ours, theirs) in scores.items())
            verdict = "✓ yes" if name in self.beaten else "✗ no"
            yield [*map(str, (name, won, len(scores) - won - lost, lost, stars, worst, verdict))]

    def __repr__(self) -> str:
        rows = [list(HEADINGS), *self._rows()]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

    def _repr_html_(self) -> str:
        return render("table.html", headings=HEADINGS, rows=self._rows(), look={})


def _won(scores: Scores) -> int:
    return sum(ours > theirs for ours, theirs in scores.values())
