"""What runs first in the kernel that makes a page."""

from base64 import b64encode
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from markupsafe import Markup

from btlab.course.publishing.deck import kernel
from btlab.course.site.pages.quiz import quiz_html
from btlab.templates import render
from btlab.trees import Node
from btlab.views.api import draw
from btlab.views.debugger.debugger import Debugger
from btlab.views.debugger.drawers import DRAWERS
from btlab.views.export.replays import stand_ins
from btlab.views.prediction.prediction import Prediction
from btlab.views.stage.painting import paint
from btlab.views.stage.scene import compose
from btlab.views.tree.drawing import Drawing
from btlab.views.view import View

THUMBNAIL_WIDTH = 480


def prepare(shell: Any) -> None:
    """Make each view and each tree display as HTML that follows the page's theme."""
    has_thumbnail = False

    def html_of(view: View[Any]) -> Iterator[str]:
        nonlocal has_thumbnail
        html = _view_html(view)
        if not has_thumbnail and isinstance(view, Debugger) and view.state.stored.terrain:
            html, has_thumbnail = html + _thumbnail(view), True
        yield html

    kernel.prepare(shell, html_of)
    formatter = shell.display_formatter.mimebundle_formatter
    formatter.for_type(Drawing, _drawing)
    # Importing btlab has given trees a picture already, which this replaces.
    formatter.for_type(Node, lambda tree: _drawing(draw(tree)))


def _view_html(view: View[Any]) -> Markup:
    if isinstance(view, Prediction):
        return quiz_html(view, _view_html)
    [html] = stand_ins(view, dark_too=True)
    lacks = []
    if isinstance(view, Debugger):
        opened = view.state.opened - {"timeline", "states"}
        lacks = ["this view's sliders"] * bool(view.state.sliders)
        lacks += [f"the {each.title} panel" for each in DRAWERS if each.name in opened]
    is_still = "<btlab-player" not in html
    return Markup(render("course/site/pages/view.html", html=html, lacks=lacks, is_still=is_still))


def _drawing(drawing: Drawing) -> dict[str, str]:
    svg = b64encode(drawing.svg.encode()).decode()
    return {"text/html": render("course/site/pages/drawing.html", svg=svg, text=repr(drawing))}


def _thumbnail(view: Debugger) -> Markup:
    scene, file = compose(view.state.shown), BytesIO()
    paint(scene, THUMBNAIL_WIDTH / scene.width).save(file, "webp", quality=85)
    mark = Markup('<i data-thumbnail="data:image/webp;base64,{}"></i>')
    return mark.format(b64encode(file.getvalue()).decode())
