"""What all views share: a state that the view's methods change, and that a panel only renders."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from btlab.trees import TreeError, suggest


class Renderer(Protocol):
    def refresh(self) -> None: ...


class ViewState:
    """All that there is to show of a view. It needs no notebook, and loads no widgets."""

    display: ClassVar[Callable[["View[Any]"], Any]]
    """Makes a view's output. display.py supplies it, so that no view imports its panel."""

    def __init__(self) -> None:
        self.error: Exception | None = None
        self.notice = ""
        self.panel: Renderer | None = None
        """The widgets, which are made only if the view is displayed."""
        self.watchers: dict[str, Callable[[], object]] = {}
        """What to call after each change, by who is watching."""
        self._acting = False

    @property
    def is_moving(self) -> bool:
        """Whether more changes are about to come by themselves."""
        return False

    @contextmanager
    def action(self) -> Iterator[None]:
        """Wrap a change: keep any error to show, and then redraw once."""
        if self._acting:
            yield
            return
        self._acting, self.error, self.notice = True, None, ""
        try:
            yield
        except Exception as error:
            self.fail(error)
            raise
        finally:
            self._acting = False
            if self.panel:
                self.panel.refresh()
            self.tell_watchers()

    def tell_watchers(self) -> None:
        for watcher in self.watchers.values():
            watcher()

    def fail(self, error: Exception) -> None:
        self.error = error


StateT = TypeVar("StateT", bound=ViewState)


class View(Generic[StateT]):
    """What a user holds: a method for each control, which also works without a notebook.

    Args:
        state: What the methods change.
    """

    def __init__(self, state: StateT) -> None:
        self.state = state
        """What the view's panel renders. What is inside it may change from release to release."""

    def _repr_mimebundle_(self, **_: object) -> Any:
        return ViewState.display(self)


def checked_names(kind: str, given: Iterable[str], known: Collection[str]) -> frozenset[str]:
    """Return the one name, or the several, that a view's option was given."""
    names = [given] if isinstance(given, str) else list(given)
    for name in names:
        if name not in known:
            raise TreeError(f"There is no {kind} {name!r}. {suggest(name, known)}")
    return frozenset(names)
