"""The front page, and the order of the course in the menu."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from textwrap import shorten
from urllib.parse import quote

from markupsafe import Markup

from btlab import Action, Wait, record
from btlab import Sequence as InTurn
from btlab.course.contents import first_notebook
from btlab.course.publishing.deck.markup import parsed
from btlab.course.site.pages.page import Page
from btlab.templates import render
from btlab.views.export.player import player_html
from btlab.views.stage.shown import USUAL
from btlab.worlds import Duck, Pond
from btlab.worlds.pond import DEN, SWIM, Fox

CAPTIONS = {"tutorials": "Lessons", "notebooks": "Case studies"}
Groups = dict[str, list[Page]]


def take_home(course: list[Page], source: Path | None) -> Page:
    """Return the front page. If the course has one of its own, it leaves the list."""
    for name in ("index.md", "readme.md"):
        for page in course:
            if page.path.lower() == name:
                course.remove(page)
                return page
    title = source.resolve().name if source else "Learn behaviour trees by watching them think"
    return Page("index.md", parsed(Markup("<h1>{}</h1>").format(title)))


def grouped(course: Sequence[Page], files: Mapping[str, bytes], source: Path | None) -> Groups:
    """Return the pages of each top folder by its caption. The course's beginning comes first."""
    groups: Groups = {}
    for page in course:
        folder = page.path.split("/")[0] if "/" in page.path else ""
        caption = (folder or "Lessons") if source else CAPTIONS.get(folder, folder)
        groups.setdefault(caption, []).append(page)
    first = first_notebook(files)
    order = sorted(groups, key=lambda caption: all(it.path != first for it in groups[caption]))
    return {caption: groups[caption] for caption in order}


def finish(home: Page, groups: Groups, files: Mapping[str, bytes], source: Path | None) -> None:
    """Add the way to begin, and a card for each notebook."""
    lessons = {
        caption: [page for page in pages if page.path.endswith(".ipynb")]
        for caption, pages in groups.items()
    }
    if source is None:
        # The welcome says what this page does, and how to use a notebook.
        lessons["Lessons"] = [it for it in lessons["Lessons"] if "00-welcome" not in it.path]
        first = lessons["Lessons"][0]
        top = render("course/site/pages/hero.html", first=_place(first), player=_duck())
    else:
        [first] = [it for its in lessons.values() for it in its if it.path == first_notebook(files)]
        top = render("course/site/pages/begin.html", first=_place(first), title=first.title)
    home.heading.insert_after(parsed(top))
    cards = render(
        "course/site/pages/cards.html",
        groups=lessons,
        place=_place,
        short=lambda text: shorten(text, 150, placeholder=" …"),
        own_course=source is None,
    )
    home.html.append(parsed(cards))
    home.anchor_headings()


def _place(page: Page) -> str:
    return quote(f"{page.name}.html")


def _duck() -> Markup:
    """Return a replay in which the duck paddles, feeds and flees within a few seconds."""
    pond = Pond(SWIM, duck=Duck((200, 250), (2, 0), hunger=40))
    pond.remove(pond.fox)
    hunt = InTurn(Wait(30, name="nap"), Action(Fox.stalk), memory=True)
    pond.fox = pond.add(Fox(DEN, heading=(-1, 0)), hunt)
    return player_html({"": record(pond, ticks=150)}, USUAL, at=1, dark_too=True)
