"""Recorded fields, kept so that a frame takes memory only for what changed."""

from __future__ import annotations

import json
import marshal
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from btlab.motion.look import Look
from btlab.motion.look_image import Image
from btlab.tracing.model.rope import PIECE, Rope, pieces, rope_of
from btlab.tracing.model.transcript import SIMPLE
from btlab.tracing.model.values import Values, plain
from btlab.trees import TreeError

Seen = dict[int, tuple[object, "Packed"]]
"""Live values by their ids. Holding each one stops its id from being used again."""

PICTURES = Look, Image
"""These never change, so they are kept as they are. A reader gets only their names."""

_MISSING = object()
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Packed:
    """A list, a dict or a long string, as JSON text in pieces that frames share."""

    __slots__ = ("digest", "rope")

    def __init__(self, rope: Rope, digest: int | None = None) -> None:
        self.rope, self.digest = rope, digest

    def unpack(self) -> Any:
        """Return a new copy of the value."""
        try:
            return json.loads("".join(pieces(self.rope)), parse_constant=str)
        except (ValueError, RecursionError) as error:
            raise TreeError(
                f"A value in this recording's file is damaged ({error}). Save the recording again."
            ) from error

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Packed):
            return NotImplemented
        return self.rope == other.rope or bool(self.unpack() == other.unpack())


class Fields(Mapping[str, Any]):
    """Fields by name, which never change. Each list or dict that is read is a new copy.

    >>> fields = NO_FIELDS.after({"n": 1, "bag": ["key"]})
    >>> fields["bag"].clear()
    >>> dict(fields)
    {'n': 1, 'bag': ['key']}
    """

    __slots__ = ("kept",)

    def __init__(self, kept: Values) -> None:
        self.kept = kept
        """Each value as it is, if it is small and cannot change, and otherwise `Packed`."""

    def after(self, values: Values, owner: object = None, seen: Seen | None = None) -> Fields:
        """Return the fields for the next frame, which share with these whatever is the same.

        Args:
            values: The live values, by name.
            owner: The agent that has them.
            seen: What has been kept for this frame, so that a value is read once for all agents.
        """
        old, kept, seen = self.kept, {}, {} if seen is None else seen
        for key, value in values.items():
            if value is old.get(key, _MISSING):
                kept[key] = value
            elif id(value) in seen:
                kept[key] = seen[id(value)][1]
            elif isinstance(value, PICTURES):
                kept[key] = keep(_first_like(value), old.get(key))
            else:
                kept[key] = keep(plain(value, owner), old.get(key))
                if type(kept[key]) is Packed:
                    seen[id(value)] = value, kept[key]
        same = len(kept) == len(old) and all(kept[key] is old.get(key, _MISSING) for key in kept)
        return self if same else Fields(kept)

    def __getitem__(self, key: str) -> Any:
        value = self.kept[key]
        if type(value) in SIMPLE:
            return value
        return value.unpack() if type(value) is Packed else str(value)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self.kept else default

    def __contains__(self, key: object) -> bool:
        return key in self.kept

    def __iter__(self) -> Iterator[str]:
        return iter(self.kept)

    def __len__(self) -> int:
        return len(self.kept)

    def __eq__(self, other: object) -> bool:
        return self.kept == other.kept if isinstance(other, Fields) else dict(self) == other

    def __repr__(self) -> str:
        return repr(dict(self))


NO_FIELDS = Fields({})


@lru_cache(maxsize=256)
def _first_like(picture: Look | Image) -> Look | Image:
    """A property may build the same few looks again and again."""
    return picture


def keep(value: Any, old: Any = None) -> Any:
    """Return plain data as it is kept, which is `old` itself if that is the same."""
    if not isinstance(value, list | dict) and not (type(value) is str and len(value) > PIECE):
        # 1 == True, but a student who wrote one does not expect to see the other.
        return old if type(value) is type(old) and value == old else value
    # JSON is slow to write, and most values have not changed. Version 2 writes equal data alike.
    digest = hash(marshal.dumps(value, 2))
    if type(old) is not Packed:
        return Packed(rope_of(_encode(value)), digest)
    return old if old.digest == digest else Packed(rope_of(_encode(value), old.rope), digest)
