"""One untidy class, from each platform's download to its upload."""

import csv
import io
import json
from zipfile import ZipFile

import pytest

from btlab.cli import main
from tests.course.grading.classes import (
    BLANK,
    DOUBLE,
    FULL,
    ONE,
    OTHER,
    STRAY,
    TWO,
    lab,
    notebook,
    write,
    write_lesson,
    zipped,
)

OWN_MODULE = lab(DOUBLE, "mine.half", "import mine")
# First name, last name, login, what they handed in, and their mark out of 10.
CLASS = [
    ("Ada", "Okafor", "ada", {"tutorials_lab.ipynb": FULL, "Untitled.ipynb": STRAY}, "10.00"),
    ("Ada", "Okafor", "ada_2", {"LAB.IPYNB": ONE, "lab.ipynb": BLANK}, "3.33"),
    ("Inés", "Núñez-Vega", "ines", {"work.zip": zipped({"a/linked.ipynb": TWO})}, "6.67"),
    ("Bo", "O'Neil", "bo", {"1_2.ipynb": OWN_MODULE, "mine.py": b"half = lambda x: 4"}, "10.00"),
    ("Cy", "Wrong", "cy", {"lab.ipynb": OTHER}, None),
    ("Di", "Broken", "di", {"lab.ipynb": FULL[:50]}, None),
    ("Ed", "Absent", "ed", {}, None),
    ("Flo", "Left", "flo", {"lab.ipynb": BLANK}, "not enrolled"),
]
STATUSES = [
    "graded 0",
    "graded 1",
    "graded 2",
    "graded 3",
    "graded 3",
    "unreadable",
    "wrong lesson",
]
# The name of a file, the top of the roster, and a row of it.
PLATFORMS = {
    "Canvas": (
        "{squashed}_LATE_410{n}_88{n}{k}_{file}",
        "\ufeffStudent,ID,Section,Quiz (5520),Lab 1 (5521),Current Score\r\n"
        ",,,,Manual Posting,\r\n    Points Possible,,,5.00,10.00,(read only)\r\n",
        '"{last}, {first}",410{n},A,4.00,{mark},80.00\r\n',
    ),
    "Moodle": (
        "{first} {last}_73{n}_assignsubmission_file/{file}",
        "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Änderbar;Geändert;Kommentar\n",
        'Teilnehmer/in73{n};{first} {last};Abgegeben;{comma};10,00;Ja;-;"Gut;\nweiter"\n',
    ),
    "Blackboard": (
        "Lab_1_{login}_attempt_2026-03-02-09-14-05_{file}",
        '"Last Name","First Name","Username","Lab 1 [Total Pts: 10 Score] |40417"\n',
        '"{last}","{first}","{login}","{mark}"\n',
    ),
    "Brightspace": (
        "90{n}-31 - {first} {last} - Mar 2, 2026 914 AM/{file}",
        "OrgDefinedId,Last Name,First Name,Lab 1 Points Grade <Numeric MaxPoints:10>,"
        "End-of-Line Indicator\r\n",
        "#90{n},{last},{first},{mark},#\r\n",
    ),
    "nbgrader": (
        "submitted/{login}/lab1/{file}",
        "assignment,student_id,last_name,raw_score,late_submission_penalty,score,max_score\n",
        "Lab 1,{login},{last},{mark},0.0,{mark},10.0\n",
    ),
}


def fill(template, n, mark="", **more):
    first, last, login, *_ = CLASS[n]
    squashed = "".join(filter(str.isalpha, last + first)).lower()
    words = {"first": first, "last": last, "login": login, "squashed": squashed}
    return template.format(n=n, mark=mark, comma=mark.replace(".", ","), **words, **more)


def roster(platform, marks):
    _, top, row = PLATFORMS[platform]
    return (top + "".join(fill(row, n, mark) for n, mark in enumerate(marks))).encode()


def command(root, *more):
    lesson = write_lesson(root / "teacher")
    words = ["grade", root / "class.zip", "--lesson", lesson, "--out", root / "out", *more]
    return list(map(str, words))


def rows_of(root):
    with (root / "out/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    roots = {}

    def graded(platform):
        if platform not in roots:
            root = roots[platform] = tmp_path_factory.mktemp(platform)
            files = {
                fill(PLATFORMS[platform][0], n, k=k, file=file): content
                for n, student in enumerate(CLASS)
                for k, (file, content) in enumerate(student[3].items())
            }
            before = roster(platform, ["", "", "", "", "", "1.50", "2.00"])
            write(root, {"class.zip": zipped(files | {"index.html": b""}), "roster.csv": before})
            column = [] if platform == "Moodle" else ["--column", "lab 1"]
            main(command(root, "--roster", root / "roster.csv", *column))
        return roots[platform]

    return graded


@pytest.mark.parametrize("platform", PLATFORMS)
def test_every_platform_gives_the_same_marks_and_gets_its_own_roster_back(platform, graded):
    root = graded(platform)
    results = [f"{row['status'].split(':')[0]} {row['total']}".strip() for row in rows_of(root)]
    assert sorted(results) == STATUSES
    marks = [*(student[4] for student in CLASS[:4]), "", "1.50", "2.00"]
    assert (root / "out/upload.csv").read_bytes() == roster(platform, marks)
    assert (root / "out/feedback.zip").exists() == (platform in ("Canvas", "Moodle"))
    first = (root / "out/report.html").read_text(encoding="utf-8").partition("Pass rates")[0]
    assert "It has no answers" in first
    for told in ("Absent", "The roster has nobody", "index.html", "is “Trees”", "not valid JSON"):
        assert told in first


def test_canvas_gets_feedback_of_the_same_kind_as_the_students_file(graded):
    with ZipFile(graded("Canvas") / "out/feedback.zip") as archive:
        files = {name.split("_", 1)[1]: archive.read(name) for name in archive.namelist()}
    inner = ZipFile(io.BytesIO(files.pop("4102_8820_feedback.zip"))).read("feedback.ipynb")
    assert "It did not double." in str(json.loads(inner)["cells"])
    assert sorted(files) == [f"410{n}_88{n}0_feedback.ipynb" for n in (0, 1, 3, 7)]
    assert "1 of 3" in str(json.loads(files["4101_8810_feedback.ipynb"])["cells"])


def test_moodle_gets_a_page_for_each_student_with_a_mark(graded):
    names = ["Ada Okafor_730", "Ada Okafor_731", "Inés Núñez Vega_732", "Bo O Neil_733"]
    with ZipFile(graded("Moodle") / "out/feedback.zip") as archive:
        assert archive.namelist() == [f"{it}_assignsubmission_file_feedback.html" for it in names]
        assert b"1 of 3" in archive.read(archive.namelist()[1])


def test_a_run_with_no_roster_tells_the_terminal_and_sets_old_uploads_aside(tmp_path, capsys):
    pasted = notebook(f"double = {DOUBLE}", "check(trees.growing, tree)")
    files = {"al.ipynb": pasted, "bo.ipynb": STRAY, "notes.txt": b""}
    write(tmp_path, {"class.zip": zipped(files), "out/upload.csv": b"1", "out/feedback.zip": b"2"})
    main(command(tmp_path))
    assert [row["total"] for row in rows_of(tmp_path)] == ["1", ""]
    told = capsys.readouterr().err
    assert "earns marks all the same" in told and "bo: wrong lesson" in told and "notes.txt" in told
    uploads = [*(tmp_path / "out").glob("*upload.csv"), *(tmp_path / "out").glob("*.zip")]
    kept = {path.name: path.read_bytes() for path in uploads}
    assert kept == {"outdated-upload.csv": b"1", "outdated-feedback.zip": b"2"}


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--column x", "Give --roster too"),
        ("--roster out/upload.csv", "Choose another --out"),
        ("--roster none.csv", "Cannot read"),
        ("--roster moodle.csv", "from Canvas, and the roster is Moodle's"),
    ],
)
def test_options_that_cannot_work_are_refused(options, complaint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"class.zip": zipped({"al_41_88_a.ipynb": FULL}), "moodle.csv": roster("Moodle", [""])}
    with pytest.raises(SystemExit, match=complaint):
        main(command(write(tmp_path, files), *options.split()))
    assert not (tmp_path / "out").exists()
