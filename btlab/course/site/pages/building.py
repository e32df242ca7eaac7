"""The steps from a student's files to finished pages."""

from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath

from btlab.course.site.pages import front, generator, manual
from btlab.course.site.pages.links import Links
from btlab.course.site.pages.media import Media
from btlab.course.site.pages.notebooks import notebook_pages
from btlab.course.site.pages.page import Page, in_order, markdown_page, name_pages


def build_pages(
    files: Mapping[str, bytes], out: Path, say: Callable[[str], None], source: Path | None
) -> None:
    paths = in_order(files)
    texts = [path for path in paths if PurePosixPath(path).suffix.lower() == ".md"]
    made = {path: markdown_page(path, files[path]) for path in texts}
    made |= notebook_pages(files, [path for path in paths if path.endswith(".ipynb")], say)
    course = [made[path] for path in paths if path in made]
    home = front.take_home(course, source)
    guide = manual.pages()
    name_pages(course, "course")
    name_pages(guide, "manual", inside="docs")
    groups = front.grouped(course, files, source)
    front.finish(home, groups, files, source)

    say("Writing the pages")
    pages: list[Page] = [home, *course, *guide]
    links, media = Links(files, [home, *course], guide, out, own_course=source is None), Media(out)
    for page in pages:
        links.mend(page)
        media.move_out(page)
        for note in dict.fromkeys(page.notes):
            say(f"In {page.path}, {note}")
    generator.generate(home, groups | manual.grouped(guide), out)
