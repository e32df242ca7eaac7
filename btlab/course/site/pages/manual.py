"""The manual, from the folder docs, and its place in the site's menu."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import btlab
from btlab.course.site.pages.page import Page, markdown_page
from btlab.course.syllabus import MATERIAL

GROUPS = {
    "Manual": "starting nodes debugger big-trees comparing warnings sharing notebooks browser "
    "agents values motion looks drawing tiles worlds experiments formats other-libraries",
    "For teachers": "syllabus teaching site pages hub slides exercises releasing marking platforms "
    "feedback tournament project",
    "Reference": "api glossary limits performance architecture contributing",
}
"""The names of the pages, in order. Any other page goes at the end of the first group."""


def pages() -> list[Page]:
    paths = sorted(MATERIAL.glob("docs/*.md"))
    return [markdown_page(f"docs/{path.name}", path.read_bytes()) for path in paths]


def grouped(guide: Sequence[Page]) -> dict[str, list[Page]]:
    left = {PurePosixPath(page.path).stem: page for page in guide}
    groups = {
        caption: [left.pop(name) for name in names.split() if name in left]
        for caption, names in GROUPS.items()
    }
    groups["Manual"] += left.values()
    return groups


def file(path: str) -> bytes | None:
    """Return a picture of the manual or a file of the library, by its path in the repository."""
    root = {"docs": MATERIAL, "btlab": Path(btlab.__file__).parents[1]}.get(path.split("/")[0])
    # The modules of the lessons hold what the checks compare an answer with.
    if root is None or path.startswith("btlab/course/lesson") or not (root / path).is_file():
        return None
    return (root / path).read_bytes()
