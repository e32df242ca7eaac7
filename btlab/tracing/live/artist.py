"""Calling each `on_draw` for a frame."""

import inspect
import warnings
from collections.abc import Callable
from contextlib import nullcontext, suppress
from traceback import extract_tb
from types import FunctionType
from typing import Any

from btlab.motion import Sprite, Vector, World
from btlab.motion.drawing import BLANK, LIMITS, PenDrawing, total
from btlab.motion.pen import Pen, drawing_of, hand_on
from btlab.motion.world import named_sprites
from btlab.tracing.live.undoing import undone
from btlab.tracing.model.stored import NO_DRAWINGS, Drawings
from btlab.trees import TreeError, suggest

CALLS = [name for name in vars(Pen) if name[0] != "_"]
EMPTY_HOOKS = Sprite.on_draw, World.on_draw


class Artist:
    """Gives a frame its drawings, sharing with the last frame whatever has not changed."""

    def __init__(self) -> None:
        self._last = NO_DRAWINGS
        self._pens: dict[str | None, Pen] = {}
        self._verdicts: dict[int, tuple[object, bool]] = {}
        """Whether each `on_draw` takes a pen, by its id. Holding it keeps the id its own."""

    def draw(self, world: World, size: Vector) -> Drawings:
        owners, may_meddle = dict[str | None, Sprite | World](), False
        everyone: list[tuple[str | None, Any]] = [(None, world), *named_sprites(world).items()]
        for name, owner in everyone:
            hook = owner.__dict__.get("on_draw", type(owner).on_draw)
            if hook not in EMPTY_HOOKS and self._takes_a_pen(owner, hook):
                owners[name] = owner
                may_meddle = may_meddle or not _is_shipped(hook)
        last, earlier_pens, self._pens = self._last.by_owner, self._pens, {}
        drawings: dict[str | None, PenDrawing] = {}
        load = BLANK.load
        # Undoing takes time, and the tests show that the shipped worlds leave nothing to undo.
        with undone(world) if may_meddle else nullcontext():
            for name, owner in owners.items():
                pen = self._pens[name] = Pen(size, "under" if name is None else "over")
                hand_on(earlier_pens.get(name, pen), pen)
                _call(owner, pen)
                drawing = drawing_of(pen).after(last.get(name, BLANK))
                if drawing.sheets or drawing.is_plain or drawing.stands_for:
                    drawings[name], load = drawing, total([load, drawing.load])
                if load.is_too_much:
                    raise TreeError(
                        f"With the on_draw of {owner!r}, the world and its sprites pass the limit "
                        f"of {LIMITS}. Draw fewer."
                    )
        if drawings != last:
            self._last = Drawings(drawings)
        return self._last

    def _takes_a_pen(self, owner: object, hook: object) -> bool:
        """A class may have an `on_draw` that means something else, such as drawing a card."""
        if not callable(hook):
            return False
        if id(hook) not in self._verdicts:
            self._verdicts[id(hook)] = hook, "pen" in _parameters(hook)
            if not self._verdicts[id(hook)][1] and _seems_to_draw(hook):
                warnings.warn(
                    f"The on_draw of {type(owner).__name__} has no parameter named 'pen', so it is "
                    "not called. To draw on the stage, write def on_draw(self, pen).",
                    stacklevel=1,
                )
        return self._verdicts[id(hook)][1]


def _parameters(hook: Callable[..., object]) -> list[str]:
    with suppress(ValueError, TypeError):
        return list(inspect.signature(hook).parameters)
    return []


def _seems_to_draw(hook: object) -> bool:
    return isinstance(hook, FunctionType) and not set(CALLS).isdisjoint(hook.__code__.co_names)


def _is_shipped(hook: object) -> bool:
    home = hook.__globals__.get("__name__") if isinstance(hook, FunctionType) else None
    return str(home).startswith("btlab.worlds.")


def _call(owner: Sprite | World, pen: Pen) -> None:
    try:
        owner.on_draw(pen)
    except Exception as error:
        ours = Pen.circle.__code__.co_filename, __file__
        steps = [step for step in extract_tb(error.__traceback__) if step.filename not in ours]
        lines = [step.line for step in steps if step.filename == steps[0].filename and step.line]
        where = f", at `{lines[-1]}`" if lines else ""
        raise TreeError(f"In the on_draw of {owner!r}{where}: {_advice(error, pen)}") from error


def _advice(error: Exception, pen: Pen) -> str:
    if isinstance(error, TreeError):
        return str(error)
    if isinstance(error, AttributeError) and error.obj is pen:
        return f"A pen has no {error.name!r}. {suggest(error.name, CALLS)}"
    for name in CALLS:
        if isinstance(error, TypeError) and str(error).startswith(f"Pen.{name}()"):
            parameters = inspect.signature(getattr(pen, name)).parameters.values()
            usage = ", ".join(
                f"{each.name}=..." if each.kind is each.KEYWORD_ONLY else each.name
                for each in parameters
                if each.kind is not each.VAR_POSITIONAL
            )
            return f"{error}. Call it as pen.{name}({usage})."
    return f"It raised {error!r}. Make it work at any time, even before the first tick."
