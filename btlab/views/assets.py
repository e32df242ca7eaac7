"""The scripts and style sheets beside the Python that uses them."""

from functools import cache
from importlib.resources import files


@cache
def asset(*names: str) -> str:
    """Return the named files, joined. They need no build step, and so cannot import each other."""
    folder = files("btlab")
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)
