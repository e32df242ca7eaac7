"""No demo or model answer raises a warning at any point, unless the text is about it."""

import re
import shutil

import nbformat
import pytest

from btlab import Node, Recording
from tests.course.lesson_cells import SOLUTIONS, run_cell

STUDIES = SOLUTIONS.parents[1] / "notebooks"
NOTEBOOKS = {path.stem: path for path in [*SOLUTIONS.glob("*.ipynb"), *STUDIES.glob("*.ipynb")]}
TICKS = 600

# For each notebook, some text from each cell that shows a fault on purpose, and the faults' kinds.
ON_PURPOSE = {
    "03-selector": {
        "predict(": "starved",
        "ticks_asked(record(pond": "starved",
        "debug(pond": "starved",
        "sleepless =": "starved",
    },
    "04-memory": {
        'plot="robot.battery")': "chatter",
        "errand = ": "restart",
        "record(Warehouse(errand)": "restart",
        "race = ": "chatter",
        "ticks=209": "chatter",
        "class Fussy": "chatter",
    },
    "08-steering": {
        "def sea": "orbit",
        "turn_rate=0.15": "orbit",
        "def distances": "orbit",
        "check(lesson08.predict_the_orbit": "orbit",
        "debug(lesson08.launch": "orbit",
    },
    "12-backchaining": {"muddled =": "restart", "key_first =": "restart"},
    "16-utility": {
        "hunger=0.9)": "chatter",  # Only its first tick is used, and it is the prediction's tree.
        "predict(": "chatter",
        "ticks at each visit": "chatter",
    },
    "17-evolution": {
        "by_hand = ": "chatter",
        "def usage": "chatter starved",
    },
    "project": {"escape = ": "chatter", "compare(runs)": "chatter"},
}
# These lessons' checks play games without recording them.
PLAYED = {
    "14-arena": [
        f"debug(Arena({answer}, opponent={opponent!r}))"
        for answer in ("climber", "contender")
        for opponent in ("jittery", "hasty", "wary")
    ],
    "15-tiles": [
        "debug(lesson15.Search(a_star))",
        "debug(lesson15.Getaway(ambush, seed=1))",
        "debug(lesson15.in_the_dark(forager, seed=1))",
    ],
}


def sources(path):
    """Yield each cell of code, and then each call of `debug` that the text asks a reader to run."""
    cells = nbformat.read(path, as_version=4).cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    yield from (each for each in code if not (path.stem in PLAYED and each.startswith("check(")))
    text = "".join(cell.source for cell in cells if cell.cell_type == "markdown")
    yield from PLAYED.get(path.stem) or re.findall(r"(?:run|with) `(debug\([^`]*\))`", text)


def cast(recording):
    """Return what kind of run this is: its sprites, and their trees."""
    agents = recording.store[recording.store.oldest].agents
    return repr([(name, agent.trace and agent.trace.plans) for name, agent in agents.items()])


@pytest.fixture
def recordings_by_cell(name, monkeypatch, tmp_path):
    made, begin = [], Recording.__init__

    def noted(recording, *arguments, **options):
        begin(recording, *arguments, **options)
        made.append(recording)

    monkeypatch.setattr(Recording, "__init__", noted)
    monkeypatch.chdir(tmp_path)
    for tree_file in STUDIES.glob("*.xml"):
        shutil.copy(tree_file, tmp_path)
    names, found = {"__name__": "__main__", "display": lambda *_: None}, []
    for source in sources(NOTEBOOKS[name]):
        run_cell(source, names)
        if checked := re.match(r"check\(\S+, (\w+)\)", source):
            # A check tries many scenarios of a kind, and the first stands for them.
            made[:] = {cast(each): each for each in reversed(made)}.values()
            assert made or not isinstance(names[checked[1]], Node), "Add its answer to PLAYED."
        found.append((source, made[:]))
        made.clear()
    return found


def kinds_raised(recording):
    """Play a recording on, and return the kinds of warning that any sprite has on any tick."""
    if recording.is_live and recording[min(1, recording.ticks)].event is None:
        recording.live.advance(TICKS - recording.ticks)  # One that has events ends as they do.
    thinkers = {name for frame in recording.store for name, it in frame.agents.items() if it.trace}
    found = [warning for name in thinkers for warning in recording.of(name).warnings]
    for name in thinkers:
        found += [
            warning for _, held in recording.store.diagnoses[name].changes for warning in held
        ]
    return {warning.kind for warning in found}


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(NOTEBOOKS))
def test_only_the_faults_that_are_shown_on_purpose_raise_warnings(name, recordings_by_cell):
    expected, raised = {}, {}
    for text, kind in ON_PURPOSE.get(name, {}).items():
        (source,) = (source for source, _ in recordings_by_cell if text in source)
        expected[source] = set(kind.split())
    for source, recordings in recordings_by_cell:
        if kinds := set().union(*map(kinds_raised, recordings)):
            raised[source] = kinds
    assert any(recordings for _, recordings in recordings_by_cell)
    assert raised == expected
