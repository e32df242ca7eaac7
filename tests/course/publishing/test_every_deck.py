"""Each lesson as a lecturer gets it: made from the students' copy, and turned with a clicker."""

import re
import shutil

import pytest

from btlab.cli import main
from btlab.course.syllabus import MATERIAL, lessons
from tests.course.publishing.decks import presented

# Nearly all the time goes on running the lessons, so the other browser tests need not wait for it.
pytestmark = [pytest.mark.slow, pytest.mark.longest, pytest.mark.xdist_group("decks")]

LESSONS = [MATERIAL / "tutorials" / lesson.file for lesson in lessons()]
ONLY_IN_A_NOTEBOOK = re.compile(
    r"\b(drag(?! on)|sliders?|cells?|hints?|Shift \+ Enter|Reveal|kernel)\b"
    r"|\b(Inspector|Breakpoints?|What if)\b"
    r"|\b(run (it|this|them|both) again|click (each|the|a) (leaf|leaves)|commit to"
    r"|you have (answered|chosen)|(the|that) check (gives|shows|below))\b"
    r"|(^|[.:] )((Now|Then) )?(Change|Edit|Replace|Paste|Flip|Tick the box)\b",
    re.IGNORECASE | re.MULTILINE,
)
CELL_OF_A_MAP = re.compile(r"\bcells?\b(?! (above|below))")
NEEDS_A_REPLAY = re.compile(r"\b[Pp]ress (Play|Step|Pause)\b|\bStep (through|this)\b")
NEVER_SHOWN = re.compile(
    r"Not answered yet|Passed:|Your (answer|code) here|BEGIN SOLUTION|\b(check|progress)\(lesson"
    r"|Answer first|prediction first|\$|\\[a-z]{3,}"
)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_every_slide_fits_with_the_network_blocked(lesson, browser, tmp_path, capsys):
    copy = shutil.copy(lesson, tmp_path)
    main(["slides", copy, "-o", str(tmp_path / "deck.html")])
    assert capsys.readouterr().err == ""
    with presented(browser, tmp_path / "deck.html") as deck:
        slides = deck.walk()

    faults = []
    for number, slide in enumerate(slides, 1):
        found = [f"does not fit: {text}" for text in slide["misfits"]]
        found += ["is too small to read"] * (slide["smallest"] < 0.69)
        found += ["has a broken picture"] * slide["broken"]
        found += [f"shows {it[0]}" for it in NEVER_SHOWN.finditer(slide["text"])]
        prose = slide["prose"]
        if lesson.stem == "15-tiles":
            prose = CELL_OF_A_MAP.sub("square", prose)
        for sentence in re.split(r"(?<=[.?!])\s+|\n", prose):
            if ONLY_IN_A_NOTEBOOK.search(sentence):
                found.append(f'needs <span class="notebook-only"> round: {sentence}')
            if NEEDS_A_REPLAY.search(sentence) and not slide["replays"]:
                found.append(f"has no replay for: {sentence}")
        faults += [f"Slide {number} {fault}" for fault in found]
    assert not faults, "\n".join(faults)

    solved = (lesson.parent / "solutions" / lesson.name).read_text(encoding="utf-8")
    exercises = len(re.findall(r'"#+ Exercise \d', solved))
    revealed = {it["heading"] for it in slides if re.search(r"^Solution$", it["text"], re.M)}
    assert len(revealed) == exercises
    for heading in revealed:
        first = next(slide for slide in slides if slide["heading"] == heading)
        assert "Solution" not in first["text"]
