"""What to tell someone whose image or map is not where they said."""

from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path


def advice_for_missing(path: Path, endings: Collection[str]) -> str:
    """Return a sentence with the likeliest fix. It may offer a file with one of `endings`."""
    if not str(path).isprintable():
        return "Python reads a backslash as the start of a code, such as \\n. Write / instead."
    files = sorted(it for it in path.parent.glob("*") if it.suffix.lower() in endings)
    others = {_bare(it.name): it.name for it in files if it.is_file()}
    if close := get_close_matches(_bare(path.name), others, n=1):
        return f"Did you mean {others[close[0]]!r}?"
    return "Put it there, or give its whole path."


def _bare(name: str) -> str:
    """Leave out the endings, which would make any two short names look alike."""
    return name.partition(".")[0].lower()
