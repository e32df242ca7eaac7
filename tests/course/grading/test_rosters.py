"""Reading a platform's gradebook, matching students to it, and filling it in."""

from zipfile import ZipFile

import pytest

from btlab import TreeError
from btlab.course.grading.downloads.layouts import Label, Sender
from btlab.course.grading.job import ExerciseInfo, Mark, Outcome
from btlab.course.grading.rosters.returns import write_feedback_zip
from btlab.course.grading.rosters.roster import Roster
from btlab.course.grading.rosters.upload import Upload
from btlab.course.grading.submissions import Submission
from tests.course.grading.classes import write_lesson

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (5521),Current Score
    Points Possible,,,,,10.00,(read only)
"Okafor, Ada",4107,S001,aokafor,A,,
"Okafor, Ada",4108,S002,aokafor2,A,1.00,
"Núñez, Inés",4109,S003,ines@example.org,A,ex,
"Lee, Bo",4110,S004,bo,A,N/A,
"""
MOODLE = """\
Identifier,Full name,Status,Gruppe,Marker,Grade,Maximum Grade,Grade can be changed
Participant 58,Ada Okafor,Submitted,Team 1,,,20.00,Yes
Participant 59,Bo Lee,Submitted,Team 3,Ada Okafor,,20.00,Yes
Participant 60,Cy Roe,Submitted,Team 3,,,20.00,Yes
Participant 61,Di Poe,Submitted,Default group,,,20.00,No
"""
ANONYMOUS = "ID,Status,Note,Max\nTeilnehmer/in58,Keine,9,9\nTeilnehmer/in59,Da,9,9\n"
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Lab 1 Points Grade,End-of-Line Indicator
#901,#ada,Okafor,Ada,,#
#902,#ada2,Okafor,Ada,,#
#903,#bo,O'Neil,Bo,,#
"""


@pytest.fixture
def read(tmp_path):
    def read(content, column=None):
        (tmp_path / "r.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return Roster(tmp_path / "r.csv", column)

    return read


def upload_of(roster, *handed):
    """Fill in a roster from pairs of a sender and a score out of 3, or a status."""
    exercise, submissions, outcomes = ExerciseInfo("sums", "halving", "half", "", 3), {}, {}
    for n, (sender, result) in enumerate(handed):
        status, score = (result, 0) if isinstance(result, str) else ("graded", result)
        outcomes[f"s{n}"] = Outcome(status, {exercise: Mark("failed", score)})
        submissions[f"s{n}"] = Submission(sender, label=Label(sender, "linked.ipynb", "", 88))
    return Upload(roster, submissions, outcomes, 3), submissions


@pytest.mark.parametrize(
    ("text", "sender", "rows", "told"),
    [
        (CANVAS, Sender("okaforada", "4108", "Canvas"), [3], ""),
        (
            "sep=,\n" + CANVAS.replace("4108", " 4108.0"),
            Sender("adaokafor", "4108", "Canvas"),
            [3],
            "",
        ),
        (BRIGHTSPACE.replace("#901", "#").replace("#902", ""), Sender("Ada Okafor"), [], "(ada2)"),
        (CANVAS, Sender("okaforada", "4000", "Canvas"), [], "nobody with the id 4000"),
        (CANVAS, Sender("team3", "4107", "Canvas"), [2], "enter the other members' marks"),
        (CANVAS, Sender("anon", "k3Qx9", "Canvas", True), [], "until they are posted"),
        (CANVAS, Sender("Ada Okafor", "4107", "Moodle"), [], "from Moodle"),
        (CANVAS, Sender("AOkafor2 (1)"), [3], ""),
        (CANVAS, Sender("ines"), [4], ""),
        (CANVAS, Sender("inés_núñez"), [4], "by name"),
        (CANVAS, Sender("Ada Okafor"), [], "could be Okafor, Ada (4107) or Okafor, Ada (4108)"),
        (MOODLE, Sender("ao1 Okafor Ada", "58", "Moodle"), [1], ""),
        (MOODLE, Sender("Team 3-Bo Lee", "59", "Moodle"), [2], ""),
        (MOODLE, Sender("Team 3", "58", "Moodle"), [2, 3], "It is for Bo Lee"),
        (MOODLE, Sender("Default group", "", "Moodle"), [4], "It is for Di Poe"),
        (MOODLE, Sender("Cy Roe", "99", "Moodle"), [], "nobody with the id 99"),
        (MOODLE, Sender("Ada Okafor", "99", "Moodle"), [], "nobody with the id 99"),
        (MOODLE, Sender("Cy Married", "60", "Moodle"), [3], "with the id of Cy Roe"),
        (MOODLE, Sender("Participant", "60", "Moodle"), [3], ""),
        (MOODLE, Sender("60"), [], "nobody called 60"),
        (ANONYMOUS, Sender("Teilnehmerin", "59", "Moodle"), [2], ""),
        (BRIGHTSPACE, Sender("Ada Okafor", "902", "Brightspace"), [2], ""),
        (BRIGHTSPACE, Sender("Ada Okafor", "20417", "Brightspace"), [], "could be"),
        (BRIGHTSPACE, Sender("Bo ONeil", "901", "Brightspace"), [3], "by name"),
    ],
    ids=lambda value: value.name if isinstance(value, Sender) else "",
)
def test_a_sender_is_matched_by_id_and_by_name_only_without_one(text, sender, rows, told, read):
    match = read(text).match(sender)
    said = match.note + match.doubt
    assert list(match.rows) == rows and told in said and bool(said) == bool(told)


@pytest.mark.parametrize(
    ("text", "mark"),
    [
        ('Student,ID,Section,A (1)\n  Punkte,,,"10,00"\nAl,al,,@\n', '"6,67"'),
        ("Student;ID;Section;A (1)\r\n  Points Possible;;;1,500.00\r\nAl;al;;@\r\n", "1000.00"),
        ("LastName,FirstName,ID,Section,A (1)\nPoints Possible,,,,3\nA,L,al,,@\n", "2.00"),
        (
            "Nom\tPrénom\tLogin\tT [Pts: jusqu'à 9 Note] |1\tA [Pts: 1,5 Note] |2\nA\tL\tal\t\t@\n",
            "1,00",
        ),
        ("Username;A Points Grade;End-of-Line Indicator\n#al;@;#\n", "2,00"),
        ("Clé,Nom,A Note <Numérique PointsMax:30 Poids:5>,Fin\n#al,Al,@,#\n", "20.00"),
        ("Identifier,Full name,Email,Grade,Max\nParticipante7,Al,al@x.org,@,100\n", "66.67"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_only_the_mark_changes_and_is_written_as_the_roster_would(text, mark, encoding, read):
    before, _, after = text.rpartition("@")
    upload, _ = upload_of(read((before + after).encode(encoding)), (Sender("al"), 2))
    assert bytes(upload) == (before + mark + after).encode(encoding)


@pytest.mark.parametrize(
    ("text", "handed", "reason"),
    [
        (CANVAS, [("ines", 3)], "it says EX"),
        (CANVAS, [("bo", 3)], "it says N/A"),
        (CANVAS, [("S002", "unfinished: slow")], "for you to mark"),
        (CANVAS, [("S002", "unmarked: busy")], "for you to mark"),
        (CANVAS, [("S002", 3), ("aokafor2", 1)], "s0 and s1 match them"),
        (MOODLE, [("Di Poe", 3)], "cannot be changed"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_row_that_should_get_no_mark_is_left_and_listed(text, handed, reason, read):
    upload, _ = upload_of(read(text), *((Sender(name), result) for name, result in handed))
    assert bytes(upload).decode() == text and reason in upload.outcomes["s0"].doubts[0]
    assert len(upload.unaccounted) == 3


def test_a_mark_that_is_replaced_is_noted(read):
    upload, _ = upload_of(read(CANVAS), (Sender("S002"), 0))
    assert bytes(upload).decode() == CANVAS.replace("A,1.00", "A,0.00")
    assert upload.outcomes["s0"].notes == [
        "It replaces the mark 1.00 of Okafor, Ada (4108).",
        "In upload.csv it is 0.00 of 10.",
    ]
    assert "It replaces 1 of the marks" in upload.advice("upload.csv", None)


def test_rounding_never_passes_the_maximum(read):
    upload, _ = upload_of(read(MOODLE.replace("20.00", "6.66667")), (Sender("Bo Lee"), 3))
    assert b"Okafor,6.66667,6.66667" in bytes(upload)


def test_nbgraders_other_assignments_stay_and_its_penalty_is_taken_off(read):
    top = "assignment,student_id,raw_score,late_submission_penalty,score,max_score\na,al,1,0,1,9\n"
    upload, _ = upload_of(read(top + "b,al,0,1.5,0,6\n", "b"), (Sender("al"), 2))
    assert bytes(upload).decode() == top + "b,al,4.00,1.5,2.50,6\n"


def test_a_name_stays_text(read):
    upload, _ = upload_of(read(MOODLE.replace("Bo Lee", "=1+1")))
    assert bytes(upload).decode() == MOODLE.replace("Bo Lee", "'=1+1")


@pytest.mark.parametrize(
    ("text", "sender", "names"),
    [
        (CANVAS, Sender("team_7", "4107", "Canvas"), ["team_4107_88_feedback.ipynb"]),
        (CANVAS, Sender("7", "4107", "Canvas"), ["group_4107_88_feedback.ipynb"]),
        (CANVAS, Sender("anon", "k3Qx9", "Canvas", True), ["anon_k3Qx9_88_feedback.ipynb"]),
        (MOODLE, Sender("Team 3", "58", "Moodle"), ["Bo Lee_59_*", "Cy Roe_60_*"]),
        (ANONYMOUS, Sender("Teilnehmerin", "59", "Moodle"), ["Participant_59_*"]),
    ],
    ids=range(5),
)
def test_feedback_reaches_groups_and_anonymous_students(text, sender, names, read, tmp_path):
    write_feedback_zip(
        tmp_path / "f.zip", *upload_of(read(text), (sender, 1)), write_lesson(tmp_path)
    )
    with ZipFile(tmp_path / "f.zip") as archive:
        ending = "assignsubmission_file_feedback.html"
        assert archive.namelist() == [name.replace("*", ending) for name in names]


TWO_LABS = CANVAS.replace("Current Score", "Lab 1 (5522)").replace("(read only)", "5.00")


@pytest.mark.parametrize("column", ["5522", "lab 1 (5522)"])
def test_a_column_is_chosen_by_its_id_or_its_header(column, read):
    assert read(TWO_LABS, column).most == 5


@pytest.mark.parametrize(
    ("content", "column", "complaint"),
    [
        (TWO_LABS, None, r'Several.*\n  --column "Lab 1 \(5521\)"\n  --column "Lab 1 \(5522\)"'),
        (TWO_LABS, "Lab 1", "Several columns"),
        (CANVAS, "Current Score", "is not an assignment in r.csv.*\n.*Lab 1"),
        (CANVAS.replace("10.00", "0.00"), None, "is 0.00. Give it points"),
        (CANVAS.replace("10.00", "1.000"), None, "can be read in two ways"),
        (CANVAS.replace("10.00", ""), None, "no row of Points Possible"),
        (CANVAS.replace('"Lee, Bo"', "Lee, Bo").replace("N/A,", "N/A,1"), None, "line 6: it has 8"),
        (CANVAS.replace('Bo"', "Bo"), None, "line 6"),
        (MOODLE.replace("20.00", "Pass/Fail"), None, "not on a scale"),
        ("Username,A [Total Pts: 9 Percentage] |4\nal,\n", None, "no column for marks in points"),
        (MOODLE + "Total,,,,,0,80,\n", None, "row 6 has no participant's number"),
        ("name,mark\nal,3\n", None, "is not a gradebook of Canvas"),
        ("Student,ID\n", None, "lists no students"),
        (b"PK\3\4\0\0", None, "is a spreadsheet"),
        (b"", None, "is empty"),
    ],
    ids=range(15),
)
def test_a_roster_that_cannot_be_filled_in_is_refused(content, column, complaint, read):
    with pytest.raises(TreeError, match=complaint):
        read(content, column)
