"""Play each solved lesson's first view, and attach it to the lesson's first cell as a GIF.

An attachment moves before any cell has run, even in an untrusted notebook. A lesson in
tutorials/solutions is also released to tutorials/. With no arguments, every lesson is done.
"""

import ast
import linecache
import math
import re
import sys
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import nbformat
from PIL import Image, ImageOps

from btlab import Vector
from btlab.course.publishing.release import release
from btlab.course.syllabus import MATERIAL, lessons
from btlab.views.comparison.comparison import Comparison
from btlab.views.debugger.debugger import Debugger
from btlab.views.panels import picture_of
from btlab.views.playground.playground import Playground
from btlab.views.stage.pictures import side_by_side
from btlab.views.theme import STYLES

SOLUTIONS = MATERIAL / "tutorials" / "solutions"
NAME = "opening.gif"
OLD_OPENING = re.compile(rf"\n\n.*\(attachment:{NAME}\).*")
CAPTION = "This is a recording. Run the cells below, and you can take the controls."
ROOM = (800, 300)
"""The most pixels that leave the first cell of code in sight, in a window of 1366 x 768."""
MAX_BYTES = 150_000
SECONDS, FRAMES_A_SECOND, COLORS = 10, 10, 63


def first_view(notebook):
    """Run a lesson's cells until one ends with a view that can move."""
    names = {"__name__": "__main__", "display": lambda *things: None}
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        file = f"<cell {cell.id}>"
        linecache.cache[file] = 0, None, cell.source.splitlines(keepends=True), file
        code = ast.parse(cell.source)
        last = code.body.pop() if code.body and isinstance(code.body[-1], ast.Expr) else None
        exec(compile(code, file, "exec"), names)
        value = last and eval(compile(ast.Expression(last.value), file, "eval"), names)
        if isinstance(value, Debugger | Comparison | Playground):
            return value
    raise ValueError("No cell ends with debug(...), compare(...) or playground(...).")


def played(view):
    """Step from the first tick at the view's own speed, and yield each frame's milliseconds."""
    stride = max(1, round(view.speed / FRAMES_A_SECOND))
    view.reset()
    view.step()
    for _ in range(math.ceil(SECONDS * view.speed / stride)):
        yield 1000 * stride / view.speed
        view.step(stride)


def dragged(view):
    """Take each point once round a circle, and yield each frame's milliseconds."""
    radius, steps = 45 / view.state.window.scale, 3 * FRAMES_A_SECOND
    for name, home in view.points.items():
        for step in range(1, steps + 1):
            yield 1000 / FRAMES_A_SECOND
            turn = math.tau * step / steps
            view.drag(name, home + Vector(math.cos(turn) - 1, math.sin(turn)) * radius)


def frames_of(view):
    """Return the pictures, all of one size, and how long each is shown."""
    width, height = picture_of(view, 1).size
    scale = min(ROOM[0] / width, ROOM[1] / height, 1.1)
    pictures, times = [], []
    for time in dragged(view) if isinstance(view, Playground) else played(view):
        picture = picture_of(view, scale).convert("RGB")
        if pictures and picture == pictures[-1]:
            times[-1] = min(times[-1] + time, 1500)  # A long rest would look like a still.
        else:
            pictures.append(picture)
            times.append(time)
    if len(pictures) < 2:
        raise ValueError("Its first view does not move. Open the lesson with one that does.")
    # A tree that spawns changes size.
    size = [max(sides) for sides in zip(*(picture.size for picture in pictures), strict=True)]
    pictures = [picture_in(size, picture) for picture in pictures]
    return pictures, times


def picture_in(size, picture):
    sheet = Image.new("RGB", size, "white")
    sheet.paste(picture, (0, (size[1] - picture.height) // 2))
    return ImageOps.contain(sheet, ROOM) if size[0] > ROOM[0] or size[1] > ROOM[1] else sheet


def small_gif(pictures, times):
    """Return a looping GIF of as many of the frames as fit in MAX_BYTES."""
    swatches = [Image.new("RGB", (30, 300), style.color) for style in STYLES.values()]
    samples = side_by_side([*pictures[:: len(pictures) // 8 + 1], *swatches], 0)
    palette = samples.quantize(COLORS, Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    while True:
        file, duration = BytesIO(), times[: len(rest) + 1]
        first.save(file, "gif", save_all=True, append_images=rest, duration=duration, loop=0)
        if file.tell() <= MAX_BYTES:
            return file.getvalue()
        rest = rest[: int(len(rest) * MAX_BYTES / file.tell() * 0.97)]


def alt_text(view):
    if isinstance(view, Playground):
        points, results = listed(view.points), listed(view.results)
        return f"A grid on which {points} are dragged in turn, with {results} following."
    if isinstance(view, Comparison):
        return f"Several runs play together: {listed(view.recordings)}."
    if (trace := view.state.shown.trace) is None:
        return "A world in motion."
    leaves = dict.fromkeys(x.title for path, x in trace.walk() if not trace.children(path, x))
    stage = "A world in motion, beside its behaviour tree" if view.world else "A behaviour tree"
    return f"{stage}. Each tick colours the nodes by their answers. Leaves: {listed(leaves)}."


def listed(names):
    *others, last = (re.sub(r"[][<>$*`\\]", "", str(name)) for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def add_opening(path):
    """Put the picture under the lesson's title and question, in place of any that was there."""
    notebook = nbformat.read(path, as_version=4)
    view = first_view(notebook)
    content = small_gif(*frames_of(view))
    cell = next(cell for cell in notebook.cells if cell.cell_type == "markdown")
    picture = f"![{alt_text(view)}](attachment:{NAME})<br><small>{CAPTION}</small>"
    paragraphs = OLD_OPENING.sub("", cell.source).split("\n\n")
    paragraphs.insert(2, f'<span class="notebook-only">{picture}</span>')
    cell.source = "\n\n".join(paragraphs)
    cell.setdefault("attachments", {})[NAME] = {"image/gif": b64encode(content).decode()}
    nbformat.write(notebook, path)
    if path.resolve().parent == SOLUTIONS.resolve():
        release([path], SOLUTIONS.parent)
    return len(content)


if __name__ == "__main__":
    for path in [Path(name) for name in sys.argv[1:]] or [SOLUTIONS / x.file for x in lessons()]:
        try:
            print(f"{path.name}: {add_opening(path) / 1000:.0f} kB", flush=True)
        except ValueError as error:
            sys.exit(f"{path.name} has no opening. {error}")
