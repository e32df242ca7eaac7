"""The pages to read: a front page, each notebook and the manual. They need no kernel."""

from collections.abc import Callable, Mapping
from pathlib import Path


def build(
    files: Mapping[str, bytes], out: Path, say: Callable[[str], None], *, source: Path | None
) -> None:
    """Fill the folder `out` with the pages, and put index.html at its top.

    Args:
        files: What a student gets, by relative path.
        out: The site's folder.
        say: Is told of progress, and of whatever a page cannot show.
        source: The teacher's folder that the files came from, or None for btlab's own course.
    """
    # Here, since each notebook's kernel imports this package too, and has no use for Sphinx.
    from btlab.course.site.pages.building import build_pages

    build_pages(files, out, say, source)
