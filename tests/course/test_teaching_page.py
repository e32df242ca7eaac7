"""The assignment of docs/teaching.md, from writing to upload, with the page's own commands."""

import csv
import json
import re
from pathlib import Path
from zipfile import ZipFile

import pytest

from btlab.cli import main
from tests.course.grading.test_grading import save

PAGE = (Path(__file__).parents[2] / "docs/teaching.md").read_text(encoding="utf-8")
ROSTER = """Student,ID,Section,Doors (5521)
    Points Possible,,,6.00
"Okafor, Ada",1,A,
"Berg, Ben",2,A,
"Cho, Cat",3,A,
"""


@pytest.mark.slow
def test_the_pages_assignment_goes_from_writing_to_upload(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module, *cells = re.findall(r"(?ms)^```python\n(.*?)^```", PAGE)
    release, grade = (line.split() for line in re.findall(r"(?m)^    btlab (.*)", PAGE))
    save(Path("solved/doors.ipynb"), cells)
    Path("solved/door_exercises.py").write_text(module)

    main(release)
    handout = {path.name: path.read_text() for path in Path("handout").glob("[!.]*")}
    assert set(handout) == {"doors.ipynb", "door_exercises.py"}
    assert "walk_in" not in "".join(handout.values())

    def answered(tree):
        return handout["doors.ipynb"].replace("way_in = ...", json.dumps(f"way_in = {tree}")[1:-1])

    half = "Sequence(Action(unlock), Action(push))"
    with ZipFile("submissions.zip", "w") as download:
        download.writestr("okaforada_1_71_doors.ipynb", answered(f"Selector(Action(push), {half})"))
        download.writestr("bergben_2_72_doors.ipynb", answered(half))
    Path("gradebook.csv").write_text(ROSTER)
    main(grade)
    with Path("results/upload.csv").open(encoding="utf-8-sig") as upload:
        assert [row[-1] for row in csv.reader(upload)][2:] == ["6.00", "4.00", ""]
    with ZipFile("results/feedback.zip") as feedback:
        assert len(feedback.namelist()) == 2
        assert not any(b"locked=False" in feedback.read(name) for name in feedback.namelist())


@pytest.mark.parametrize("has_marks", [True, False])
def test_an_answer_without_its_marks_is_released_with_a_warning(has_marks, tmp_path, capsys):
    _, _, answer, checks = re.findall(r"(?ms)^```python\n(.*?)^```", PAGE)
    answer = answer if has_marks else re.sub("###.*", "", answer)
    save(solved := tmp_path / "doors.ipynb", [answer, checks])
    main(["release", str(solved), "--out", str(tmp_path / "handout")])
    assert ("checks `way_in`, and students get its value" in capsys.readouterr().err) != has_marks
