"""A tree's diagram, to show or to save."""

from os import PathLike
from pathlib import Path

from btlab.tracing.model import Trace
from btlab.tracing.model.outline import outline
from btlab.tracing.storage.files import write_whole
from btlab.trees import Node, TreeError, check_child
from btlab.trees.browser import needs_desktop
from btlab.views.stage.pictures import Bundle, painter, still
from btlab.views.tree.diagram import Diagram, boxes_of


class Drawing:
    """A tree's diagram, which `draw` returns. A notebook shows it as a picture.

    Args:
        tree: The top node of the tree to draw.
    """

    def __init__(self, tree: Node) -> None:
        check_child(None, tree, Node, "draw was given")
        self._tree = tree
        self._diagram = Diagram(boxes_of(Trace({None: outline(tree)})))

    @property
    def svg(self) -> str:
        """The diagram as SVG text."""
        return self._diagram.svg

    def save(self, path: str | PathLike[str]) -> None:
        """Write the diagram to a file.

        Args:
            path: The file to write. Its name ends in .svg or .png, which chooses the format.
        """
        path = Path(path)
        suffix = path.suffix.lower()
        if suffix not in (".svg", ".png"):
            raise TreeError(f"Cannot tell what to write to {path.name!r}. End it in .svg or .png.")
        if suffix == ".svg":
            write_whole(path, self.svg.encode())
        else:
            needs_desktop("Saving a PNG", "End the name in .svg instead.")
            write_whole(path, painter.file_of(self._diagram.image()))

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        # A notebook that is not trusted drops SVG, and falls back on the still.
        data, metadata = still(self._diagram.image(), 2).bundle
        return {**data, "image/svg+xml": self.svg, "text/plain": repr(self)}, metadata

    def __repr__(self) -> str:
        return repr(self._tree)
