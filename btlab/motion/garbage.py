"""Keeping Python's garbage collector out of a crowd's step."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

CROWD = 50
"""From this many sprites, it pays to treat them as a crowd."""


@contextmanager
def collecting_later(sprites: int = CROWD) -> Iterator[None]:
    """Put off the search for garbage until the block ends, unless there are few sprites.

    A crowd makes thousands of vectors that live for one step. The collector would take them for
    long-lived, and search the whole program every few steps, which takes a third of the time.
    """
    pausing = sprites >= CROWD and gc.isenabled()
    try:
        if pausing:
            gc.disable()
        yield
    finally:
        if pausing:
            gc.enable()
