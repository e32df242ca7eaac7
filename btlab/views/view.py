"""What all views share: a state that methods change, and widgets that only show it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

    from btlab.views.stage.painting import Bundle
    from btlab.views.widgets.panel import Panel


class View(ABC):
    """Something to display in a notebook, which also works, and loads no widgets, without one."""

    def __init__(self) -> None:
        self._error: Exception | None = None
        self._acting, self._notice = False, ""

    def _fail(self, error: Exception) -> None:
        self._error = error

    def _announce(self, notice: str) -> None:
        """Show a sentence until the next action."""
        with self._action():
            self._notice = notice

    @contextmanager
    def _action(self) -> Iterator[None]:
        """Wrap a control: keep any error to show, and then redraw once."""
        if self._acting:
            yield
            return
        self._acting, self._error, self._notice = True, None, ""
        try:
            yield
        except Exception as error:
            self._fail(error)
            raise
        finally:
            self._acting = False
            if "_panel" in vars(self):
                self._panel.refresh()

    @cached_property
    def _panel(self) -> Panel:
        """The widgets, which are made only if the view is displayed."""
        return self._make_panel()

    @abstractmethod
    def _make_panel(self) -> Panel: ...

    @abstractmethod
    def _picture(self, scale: float) -> Image: ...

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        from btlab.views.stage.painting import still

        data, metadata = still(self._picture(1.5), 1.5)
        return {**self._panel.bundle(), **data, "text/plain": repr(self)}, metadata
