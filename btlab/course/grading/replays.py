"""The replay of a failure, as a page that needs no kernel."""

from markupsafe import Markup

from btlab.assets import asset
from btlab.templates import render
from btlab.tracing import Recording
from btlab.views.export.player import player_html
from btlab.views.stage.scene import compose
from btlab.views.stage.shapes import Fill, Stroke
from btlab.views.stage.shown import USUAL, shown_frame

# A class has over a hundred replays, so each gets only so much work. A frame costs 1 for each node,
# and this much for each shape on its stage and for each corner of a shape.
WORK, SHAPE, CORNER = 3000, 2, 0.05
FEWEST_TICKS, MOST_TICKS = 2, 120


def replay_page(recording: Recording, tick: int) -> str:
    """Return a page that opens on `tick`, and plays the ticks round it."""
    oldest, newest = recording.store.oldest, recording.ticks
    tick = min(max(tick, oldest), newest)
    first, last = _span(tick, _affordable(recording, tick), oldest, newest)
    player = player_html({"": recording}, USUAL, at=tick, span=(first, last))
    note = render("course/grading/span.html", tick=tick, first=first, last=last, ticks=newest)
    return render("views/export/page.html", asset=asset, player=Markup(note) + player)


def _affordable(recording: Recording, tick: int) -> int:
    """Return how many ticks like this one there is time for."""
    shown = shown_frame(recording, tick)
    work: float = sum(1 for _ in shown.trace.walk()) if shown.trace else 1
    if shown.stored.terrain:
        shapes = compose(shown).moving
        corners = sum(it.points.size / 2 for it in shapes if isinstance(it, Fill | Stroke))
        work += SHAPE * len(shapes) + CORNER * corners
    return min(max(int(WORK / work), FEWEST_TICKS), MOST_TICKS)


def _span(tick: int, length: int, oldest: int, newest: int) -> tuple[int, int]:
    """Return the first and last ticks to show. Most come before `tick`, where the cause is.

    >>> _span(100, 20, 0, 600), _span(1, 20, 0, 600), _span(600, 20, 0, 600), _span(3, 20, 0, 5)
    ((85, 105), (0, 20), (580, 600), (0, 5))
    """
    first = max(oldest, min(tick + length // 4, newest) - length)
    return first, min(newest, first + length)
