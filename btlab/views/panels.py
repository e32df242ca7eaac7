"""Which panel renders which view."""

from typing import Any

from btlab.views.comparison.comparison import Comparison
from btlab.views.comparison.panel import ComparisonPanel
from btlab.views.debugger.debugger import Debugger
from btlab.views.debugger.panel import DebuggerPanel
from btlab.views.editor.editor import Editor
from btlab.views.editor.panel import EditorPanel
from btlab.views.playground.panel import PlaygroundPanel
from btlab.views.playground.playground import Playground
from btlab.views.prediction.panel import PredictionPanel
from btlab.views.prediction.prediction import Prediction
from btlab.views.stage.pictures import Picture
from btlab.views.view import View
from btlab.views.widgets.panel import Panel

PANELS: dict[type, type[Panel[Any]]] = {
    Comparison: ComparisonPanel,
    Debugger: DebuggerPanel,
    Editor: EditorPanel,
    Playground: PlaygroundPanel,
    Prediction: PredictionPanel,
}


def panel_of(view: View[Any]) -> Panel[Any]:
    """Return a view's widgets, which are made the first time."""
    made = view.state.panel
    return made if isinstance(made, Panel) else PANELS[type(view)](view, panel_of)


def picture_of(view: View[Any], scale: float) -> Picture:
    """Return a still picture of a view, without making its widgets."""
    return PANELS[type(view)].picture(view, scale)
