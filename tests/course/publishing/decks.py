"""Making a deck, and turning its slides in a browser as a lecturer does."""

from contextlib import contextmanager

import nbformat
from playwright.sync_api import expect

from btlab.cli import main

# What is on the screen once its replay has been drawn. Sizes are in the window's pixels.
LOOK = """() => {
  const shown = [...document.querySelectorAll("main > section > :not(.waiting)")];
  const players = shown.flatMap((block) => [...block.querySelectorAll("btlab-player")]);
  const isDrawn = (player) => player.querySelector("output").value
    && [...player.querySelectorAll(".btlab-scroller > svg")]
      .every((svg) => svg.style.width || !svg.checkVisibility());
  if (!players.every(isDrawn)) return null;
  const parts = [...document.querySelectorAll("main > header > *"), ...shown];
  const bar = document.querySelector("main > nav").getBoundingClientRect();
  const isOutside = (element) => {
    const box = element.getBoundingClientRect();
    return box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > bar.top + 1;
  };
  const overflows = (element) =>
    element.scrollWidth > element.clientWidth + 1
    || element.scrollHeight > element.clientHeight + 8;
  const overlap = (a, b) => a.left < b.right - 1 && b.left < a.right - 1
    && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const collides = (index) => boxes.some((box, i) => i !== index && overlap(box, boxes[index]));
  const inner = ".btlab-caption, :not(:has([name=lanes][aria-pressed=true])) > .btlab-timeline";
  const cutOff = players.flatMap((player) => [...player.querySelectorAll(inner)])
    .filter((part) => part.scrollHeight > part.clientHeight + 1);
  const texts = (blocks) => blocks.map((block) => block.innerText).join("\\n");
  return {
    heading: document.querySelector("main > header").innerText,
    text: texts(shown.filter((block) => !block.querySelector("btlab-player"))),
    prose: texts(shown.filter((block) => block.dataset.kind === "text")),
    replays: players.length,
    misfits: parts.filter((part, index) => isOutside(part) || overflows(part) || collides(index))
      .concat(cutOff).map((part) => part.innerText.slice(0, 60)),
    smallest: Math.min(1, ...shown.map((block) => block.currentCSSZoom)),
    broken: [...document.querySelectorAll("main img")].filter((it) => !it.naturalWidth).length,
  };
}"""


def text(source, **more):
    return nbformat.v4.new_markdown_cell(source, **more)


def code(source, **more):
    return nbformat.v4.new_code_cell(source, **more)


def build(folder, cells):
    """Write a notebook of these cells, and return the path of its deck."""
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "talk.ipynb")
    main(["slides", str(folder / "talk.ipynb")])
    return folder / "talk.html"


class Deck:
    def __init__(self, page):
        self.page, self.place = page, page.locator("main > nav output")
        expect(self.place).to_contain_text("1 /")
        self.length = int(self.place.inner_text().partition("/")[2])

    @property
    def at(self):
        return int(self.place.inner_text().partition("/")[0])

    def look(self):
        return self.page.wait_for_function(LOOK).json_value()

    def press(self, key):
        self.page.keyboard.press(key)
        return self.look()

    def walk(self):
        """Return what each press of PageDown shows, from the first slide to the last."""
        seen = [self.press("Home"), *(self.press("PageDown") for _ in range(self.length - 1))]
        assert self.at == self.length
        return seen

    def go_to(self, words):
        """Turn to the first slide that shows these words."""
        seen = self.press("Home")
        while words not in seen["heading"] + seen["text"]:
            assert self.at < self.length, f"No slide shows {words!r}."
            seen = self.press("PageDown")
        return seen


@contextmanager
def presented(browser, path, size=(1280, 720)):
    """Open a deck from disk. Any other request is blocked, and fails the test as any error does."""
    problems = []

    def route(asked):
        if asked.request.url.partition("#")[0] == path.as_uri():
            return asked.continue_()
        problems.append(asked.request.url)
        return asked.abort()

    with browser.new_page(viewport=dict(zip(("width", "height"), size, strict=True))) as page:
        page.route("**/*", route)
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on("console", lambda message: problems.append(message.text))
        page.goto(path.as_uri())
        yield Deck(page)
    assert problems == []
