"""Long text as a tree of short pieces, so that each version shares most of them with the last."""

from collections.abc import Iterator
from typing import TypeVar

Rope = str | tuple["Rope", ...]
Whole = TypeVar("Whole", str, tuple[Rope, ...])

PIECE = 256
"""The most characters in a piece."""
BRANCHES = 16
NEAR, FAR = 32, 8 * PIECE
"""How far from its old place a piece is looked for."""


def pieces(rope: Rope) -> Iterator[str]:
    if isinstance(rope, str):
        yield rope
    else:
        for part in rope:
            yield from pieces(part)


def rope_of(text: str, old: Rope = "") -> Rope:
    """Return a rope that spells `text`, with as many of the parts of `old` as still fit.

    >>> old = rope_of("a" * 200 + "b" * 200)
    >>> new = rope_of("a" * 200 + "c" * 200, old)
    >>> new[0] is old[0], "".join(pieces(new)) == "a" * 200 + "c" * 200
    (True, True)
    """
    parts = tuple(_rebuilt(old, iter(_replacements(text, list(pieces(old))))))
    while len(parts) > BRANCHES:
        parts = tuple(_split(parts, BRANCHES))
    return parts[0] if len(parts) == 1 else parts


def _replacements(text: str, old: list[str]) -> list[list[str]]:
    """Return, for each old piece, the pieces of `text` that take its place."""
    found: list[list[str]] = [[] for _ in old]
    done = expected = first_lost = 0
    left = sum(map(len, old))
    for index, piece in enumerate(old):
        at = _place(piece, text, done, expected, len(text) - left)
        left -= len(piece)
        if at < 0:
            expected += len(piece)
            continue
        found[first_lost] += _split(text[done:at], PIECE)
        found[index].append(piece)
        done = expected = at + len(piece)
        first_lost = index + 1
    found[min(first_lost, len(old) - 1)] += _split(text[done:], PIECE)
    return found


def _place(piece: str, text: str, free: int, from_start: int, from_end: int) -> int:
    """Return where a piece now is, at or after `free`, or -1.

    The guesses are its old distances from the last piece that was found, and from the end.
    """
    if len(piece) < PIECE // 4:  # A scrap joins the new text beside it, so scraps never pile up.
        return -1
    if text.startswith(piece, from_start):
        return from_start
    for guess, reach in (from_start, NEAR), (from_end, NEAR), (from_start, FAR):
        window = max(free, guess - reach), max(0, guess + reach + len(piece))
        at = text.find(piece, *window)
        # In text that repeats, such as an empty grid, a far match may be some other row.
        if at >= 0 and (reach == NEAR or at == text.rfind(piece, *window)):
            return at
    return -1


def _rebuilt(old: Rope, replacements: Iterator[list[str]]) -> list[Rope]:
    """Return the ropes that take the place of `old`, which is itself if nothing in it changed."""
    if isinstance(old, str):
        return [old if piece == old else piece for piece in next(replacements)]
    parts = tuple([part for child in old for part in _rebuilt(child, replacements)])
    return [old] if parts == old else list(_split(parts, BRANCHES))


def _split(whole: Whole, most: int) -> list[Whole]:
    """Cut something into as few parts as the limit allows, of nearly equal lengths."""
    size = len(whole)
    count = -(-size // most)
    return [whole[size * index // count : size * (index + 1) // count] for index in range(count)]
