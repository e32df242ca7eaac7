"""What one student is told, as a page or as a notebook."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from btlab.course.grading.headings import tasks_of
from btlab.course.grading.job import ExerciseInfo, Mark, Outcome
from btlab.course.grading.pages import cut, page, piece

MOST_PROBLEMS, LONGEST_ANSWER, LARGEST_REPLAY = 20, 20_000, 2_000_000


class Section(NamedTuple):
    """A task, with the student's code for it and the mark of each exercise that judged that."""

    heading: str
    answers: list[str]
    marks: dict[ExerciseInfo, Mark]


def feedback_page(solved: Path, student: str, outcome: Outcome) -> bytes:
    """Return the page that tells a student what each answer earned, and why."""
    told = {"outcome": outcome, "sections": _sections(solved, outcome), **_problems(outcome)}
    return page("feedback.html", f"{solved.stem}: {student}", code=_code, replay=_replay, **told)


def feedback_notebook(solved: Path, student: str, outcome: Outcome) -> bytes:
    """Return the same feedback as a notebook. All but its replays shows without trusting it."""
    from nbformat import v4

    cells = list(_cells(solved, student, outcome))
    for index, cell in enumerate(cells):
        cell.id = f"feedback-{index}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})  # type: ignore[no-untyped-call]
    return f"{v4.writes(notebook)}\n".encode(errors="replace")  # type: ignore[no-untyped-call]


def _sections(solved: Path, outcome: Outcome) -> list[Section]:
    sections = []
    for heading, exercises in tasks_of(solved, outcome.marks):
        marks = {exercise: outcome.marks[exercise] for exercise in exercises}
        answers = dict.fromkeys(mark.answer.rstrip() for mark in marks.values())
        sections.append(Section(heading, [cut(it, LONGEST_ANSWER) for it in answers if it], marks))
    return sections


def _problems(outcome: Outcome) -> dict[str, Any]:
    problems = list(outcome.problems.values())
    return {"problems": problems[:MOST_PROBLEMS], "more": len(problems[MOST_PROBLEMS:])}


def _code(source: str) -> Markup:
    formatter = HtmlFormatter(linenos="inline")
    return Markup(highlight(source, PythonLexer(stripnl=False), formatter))


def _replay(exercise: ExerciseInfo, mark: Mark) -> Markup:
    """Return a frame with the replay in it. A student's code wrote that, so it is sandboxed."""
    if exercise.is_hidden or not mark.replay:
        return Markup()
    path, replay = Path(mark.replay), ""
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= LARGEST_REPLAY:
            replay = path.read_text(encoding="utf-8", errors="replace")
    return piece("replay.html", replay=replay)


def _cells(solved: Path, student: str, outcome: Outcome) -> Iterator[Any]:
    from nbformat import v4

    new_text: Any = v4.new_markdown_cell
    title = f"{solved.stem}: {student}"
    yield new_text(_markdown(piece("total.html", title=title, outcome=outcome)))
    for section in _sections(solved, outcome):
        blocks = [_markdown(piece("task.html", section=section)), *map(_fenced, section.answers)]
        yield new_text("\n\n".join(blocks))
        for exercise, mark in section.marks.items():
            yield new_text(_markdown(piece("mark.html", exercise=exercise, mark=mark)))
            if frame := _replay(exercise, mark):
                output = v4.new_output("display_data", {"text/html": str(frame)})  # type: ignore[no-untyped-call]
                note = "# The replay is this cell's output. Running the cell clears it."
                yield v4.new_code_cell(note, outputs=[output])  # type: ignore[no-untyped-call]
    if outcome.problems:
        yield new_text(_markdown(piece("problems.html", **_problems(outcome))))


def _markdown(html: str) -> str:
    """Return HTML as one block, in which neither Markdown nor MathJax finds anything to read."""
    inert = re.sub(r"[$\\`]|\s(?=\s*\n)|\r", lambda sign: f"&#{ord(sign[0])};", html.strip())
    return f'<div class="mathjax_ignore tex2jax_ignore">\n{inert}\n</div>'


def _fenced(source: str) -> str:
    fence = "`" * (1 + max(map(len, ["``", *re.findall("`+", source)])))
    return f"{fence}python\n{source}\n{fence}"
