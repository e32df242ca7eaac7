"""Finding out who handed in what."""

import errno
import shutil
import struct
import tempfile
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_STORED

import pytest

from btlab import TreeError
from btlab.course.grading.downloads import unpacking
from btlab.course.grading.downloads.layouts import Sender
from btlab.course.grading.downloads.unpacking import File
from btlab.course.grading.submissions import Wanted, open_download
from btlab.course.syllabus import MATERIAL, lessons
from tests.course.grading.classes import (
    BLANK,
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


@pytest.fixture(params=["folder", "zip"])
def find(request, tmp_path, monkeypatch):
    """Return a function from files to their submissions and loose files."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    wanted = Wanted(["double", "half"], write_lesson(tmp_path / "teacher"))

    def find(files, enrolled=()):
        if request.param == "zip":
            source = write(tmp_path, {"class.zip": zipped(files)}) / "class.zip"
        else:
            source = write(tmp_path / "class", files)
        opened = open_download(source)
        download = opened.__enter__()
        request.addfinalizer(lambda: opened.__exit__(None, None, None))
        return download.find(wanted, lambda it: (it.id or it.name) in enrolled)

    return find


def from_zip(content, tmp_path):
    (tmp_path / "class.zip").write_bytes(content)
    with open_download(tmp_path / "class.zip") as download:
        assert all(
            download.scratch in file.path.parents
            for file in download.files
            if any(file.parts[-1:]) and file.path
        )
        return download.find(Wanted(["double"]))


@pytest.mark.parametrize(
    ("files", "students"),
    [
        ("Bo.ipynb al.IPYNB cy.ipynb.json di", "al Bo cy di"),
        ("al/work.ipynb bo/deep/down/work.ipynb cy/essay.pdf", "al bo cy"),
        ("al/01.ipynb al/try.ipynb al/lab.ipynb bo.ipynb", "al bo"),
        ("al/hw.ipynb al/hw-1.ipynb al/hw(2).ipynb al/Untitled3.ipynb al/al_hw.ipynb", "al"),
        ("al/v1/hw.ipynb al/final/hw.ipynb al/tutorials_lab.ipynb", "al"),
        ("group/al.ipynb group/bo.ipynb", "group/al.ipynb group/bo.ipynb"),
        (
            "A/1/x.ipynb A/2/x.ipynb B/s_1.ipynb B/s_2.ipynb",
            "A/1/x.ipynb A/2/x.ipynb B/s_1.ipynb B/s_2.ipynb",
        ),
        (
            "y/A/al/lab.ipynb y/A/bo/hw.ipynb y/A/cy/a.pdf",
            "y/A/al/lab.ipynb y/A/bo/hw.ipynb y/A/cy",
        ),
        ("all/al.ipynb all/bo.ipynb all/lab.ipynb", "all/al.ipynb all/bo.ipynb all/lab.ipynb"),
        ("al.ipynb ._al.ipynb __MACOSX/al.ipynb", "al"),
        ("Zoe\u0308.ipynb", "Zoë"),
        ("al.ipynb al/work.ipynb", "al al_(al.ipynb)"),
        ("al/lab_1_2_x.ipynb bo/lab_1_2_x.ipynb", "al bo"),
        ("al_2026_11_x.ipynb bo_2026_11_x.ipynb", "al_2026_11_x bo_2026_11_x"),
        ("al_1/x.ipynb bo_2/x.ipynb", "al_1 bo_2"),
        ("source/a/lab.ipynb feedback/al/a/lab.ipynb submitted/al/a/lab.ipynb", "al"),
        ("al/a/x.ipynb al/a/timestamp.txt al/b/y.ipynb bo/a/x.ipynb", "al bo"),
    ],
)
def test_students_are_named_after_their_file_or_folder(files, students, find):
    found, _ = find(
        {name: b"" if name[-4:] in (".pdf", ".txt") else FULL for name in files.split()}
    )
    assert [name.replace(" ", "_") for name in found] == students.split()


def test_the_roster_settles_whether_a_folder_is_a_student_or_a_section(find):
    files = {"al/one.ipynb": FULL, "al/two.ipynb": ONE, "B/bo/lab.ipynb": FULL, "B/cy/a.pdf": b""}
    found, _ = find(files, enrolled=["al", "bo", "cy"])
    assert [each.student for each in found.values()] == ["al", "bo", "cy"]


def test_a_folder_that_may_be_a_section_is_in_doubt(find):
    found, _ = find({"al.ipynb": FULL, "B/bo.ipynb": FULL, "B/cy.ipynb": OTHER})
    assert "If bo.ipynb, cy.ipynb are by different students" in found["B"].doubts[0]


@pytest.mark.parametrize(
    ("name", "sender"),
    [
        ("núñezinés_4108_88214_my lab.ipynb", Sender("núñezinés", "4108", "Canvas")),
        ("de_la_cruz_LATE_4107_88213_2_lab.ipynb", Sender("de_la_cruz", "4107", "Canvas")),
        ("team_7_4107_88213_lab.ipynb", Sender("team_7", "4107", "Canvas")),
        ("a_2_b_4107_88213_lab.ipynb", Sender("a_2_b", "4107", "Canvas")),
        ("7_4107_88213_lab.ipynb", Sender("7", "4107", "Canvas")),
        ("team_7_LATE_4107_88213_lab.ipynb", Sender("team_7", "4107", "Canvas")),
        ("team_777_12_88213_lab.ipynb", Sender("team_777", "12", "Canvas")),
        ("LATE_anon_k3Qx9_88213_lab.ipynb", Sender("anon", "k3Qx9", "Canvas", True)),
        ("Ada O_731_assignsubmission_file/a/lab.ipynb", Sender("Ada O", "731", "Moodle")),
        ("Ada O_731_assignsubmission_file_/lab.ipynb", Sender("Ada O", "731", "Moodle")),
        ("Ada O_731_assignsubmission_file_1_2_x.ipynb", Sender("Ada O", "731", "Moodle")),
        ("Ada O_12/lab.ipynb", Sender("Ada O", "12", "Moodle")),
        ("No group_assignsubmission_file/lab.ipynb", Sender("No group", "", "Moodle")),
        ("Lab_1_ao_Versuch_2026-03-02-09-14-05_a_b.ipynb", Sender("", "ao", "Blackboard")),
        ("Lab_1_a_o_attempt_2026-03-02-09-14-05_a.ipynb", Sender("", "a_o", "Blackboard")),
        ("204-9 - Ada O - Mar 2, 2026 914 AM/a.ipynb", Sender("Ada O", "204", "Brightspace")),
        ("204-9 - A - B - 2 mars 2026 0914/a.ipynb", Sender("A - B", "204", "Brightspace")),
    ],
)
@pytest.mark.parametrize("wrapper", ["", "download/"])
def test_a_platforms_name_says_who_sent_the_file(name, sender, wrapper, find):
    found, loose = find({wrapper + name: FULL}, enrolled=["12", "a_o"])
    [submission] = found.values()
    assert (submission.sender, submission.notebook.read_bytes(), loose) == (sender, FULL, [])


def test_a_blackboard_receipt_settles_the_username(find):
    start = "Lab_1_x_lee_attempt_2026-03-02-09-14-05"
    files = {f"{start}.txt": b"Name: Xi Lee (x_lee)\r\n", f"{start}_a.ipynb": FULL}
    assert list(find(files, enrolled=["lee"])[0]) == ["Xi Lee (x_lee)"]


@pytest.mark.parametrize(
    ("files", "note", "is_in_doubt"),
    [
        ({"lab.ipynb": OTHER, "X.IPYNB": TWO}, "lab.ipynb. It is not this lesson's", False),
        ({"Untitled.ipynb": STRAY, "mine.txt": TWO}, "Untitled.ipynb. It is not this", False),
        ({"lab.ipynb": BLANK, "Untitled.ipynb": TWO}, "lab.ipynb. It has no answers", False),
        ({"lab.ipynb": TWO, "solutions/lab.ipynb": FULL}, "in a folder of solutions", False),
        ({"lab.ipynb": TWO, "1-2 - lab - v2.ipynb": BLANK}, "It has no answers", False),
        ({"lab.ipynb": TWO, "lab (1).ipynb": TWO}, "(1).ipynb. It has the same code", False),
        (
            {"a.zip": zipped({"b.ZIP": zipped({"c": TWO})}), "x.pdf": b""},
            "x.pdf. It is not a",
            False,
        ),
        ({"lab.ipynb": TWO, ".git/x.ipynb": FULL}, ".git. It is hidden", False),
        ({"lab.ipynb": ONE, "lab (1).ipynb": TWO}, "lab.ipynb. It has fewer answers", True),
        ({"x (9).ipynb": FULL, "x (10).ipynb": TWO}, "(9).ipynb. It has a lower number", True),
        ({"lab.ipynb": TWO, "lab-Copy1.ipynb": FULL}, "It is not named like the lesson", True),
        ({"lab.ipynb": TWO, "lab (1).ipynb": b"{"}, "(1).ipynb. It cannot be read", True),
    ],
)
def test_the_notebook_is_chosen_by_its_contents(files, note, is_in_doubt, find):
    [al] = find({f"al/{name}": content for name, content in files.items()})[0].values()
    assert (al.notebook.read_bytes(), al.mismatch, bool(al.doubts)) == (TWO, "", is_in_doubt)
    assert al.notes[0].startswith("Took ") and note in al.notes[1]


@pytest.mark.parametrize(
    ("earlier", "later", "is_in_doubt"),
    [
        ("al_41_999_lab.ipynb", "al_41_1000_lab-1.ipynb", True),
        (
            "L_al_attempt_2026-03-02-09-14-05_z.ipynb",
            "L_al_attempt_2026-03-03-01-00-00_a.ipynb",
            False,
        ),
        ("1-2 - Al - Mar 2, 2026 1259 AM/z.ipynb", "1-2 - Al - Mar 2, 2026 105 AM/a.ipynb", False),
        ("1-2 - Al - Mar 31, 2026 914 PM/z.ipynb", "1-2 - Al - Apr 1, 2026 114 AM/a.ipynb", False),
    ],
)
def test_the_later_attempt_is_graded(earlier, later, is_in_doubt, find):
    [al] = find({earlier: FULL, later: TWO})[0].values()
    assert (al.notebook.read_bytes(), bool(al.doubts)) == (TWO, is_in_doubt)


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({"essay.pdf": b""}, "missing: The folder holds no notebook."),
        ({"a.ipynb": b"", "lab.ipynb": BLANK}, "unreadable: a.ipynb is empty."),
        ({"a.zip": zipped({"a": FULL})[:-30]}, "unreadable: a.zip is damaged"),
        (
            {"a.zip": zipped({"a": FULL}, ZIP_STORED).replace(b"Sums", b"sums")},
            "a.zip/a is damaged",
        ),
        ({"a.zip": zipped({"a": FULL}, ZIP_BZIP2)}, "unreadable: a.zip/a is zipped by a rare"),
        ({"a.RAR": b"", "Untitled.ipynb": STRAY}, "unreadable: a.RAR is an archive"),
    ],
)
def test_a_student_with_nothing_to_run_has_the_reason(files, problem, find):
    found, _ = find({"bo.ipynb": FULL} | {f"al/{name}": it for name, it in files.items()})
    assert found["al"].notebook is None and problem in found["al"].problem


def test_a_blank_beside_a_folder_of_solutions_is_in_doubt(find):
    [al] = find({"al/lab.ipynb": BLANK, "al/solutions/lab.ipynb": FULL})[0].values()
    assert al.notebook.read_bytes() == BLANK and "folder of solutions" in al.doubts[0]


def test_files_of_nobodys_are_listed(find):
    _, loose = find({"al.ipynb": FULL, "index.html": b"", ".bo.ipynb": FULL, ".DS_Store": b""})
    assert [name for name, _ in loose] == [".bo.ipynb", "index.html"]


@pytest.mark.parametrize("start", ["al/", "al_41_88_", "Al_7_assignsubmission_file_"])
def test_a_students_other_files_get_their_own_names_back(start, find):
    files = {"lab.ipynb": FULL, "mine.py": b"x = 1", "data.zip": zipped({"a.csv": b"1"})}
    [al] = find({start + name: content for name, content in files.items()})[0].values()
    assert all((al.folder / name).read_bytes() == files[name] for name in ("mine.py", "data.zip"))


def test_notebooks_side_by_side_in_a_groups_folder_share_its_files(tmp_path):
    write(tmp_path, {"g/al.ipynb": FULL, "g/bo.ipynb": FULL, "g/ours.py": b"", "z.ipynb": FULL})
    with open_download(tmp_path) as download:
        found, _ = download.find(Wanted(["double"]))
    assert [each.folder for each in found.values()] == [tmp_path / "g", tmp_path / "g", None]


def test_a_download_that_was_zipped_again_is_the_same_class(find):
    found, _ = find({"again.zip": zipped({"al.ipynb": FULL, "bo.zip": zipped({"x.ipynb": ONE})})})
    assert {name: it.notebook.read_bytes() for name, it in found.items()} == {"al": FULL, "bo": ONE}


def test_the_teachers_own_files_in_the_folder_are_no_students(tmp_path):
    lesson = write_lesson(tmp_path / "solved")
    write(tmp_path, {"al.ipynb": FULL, "out/feedback/al.html": b""})
    with open_download(tmp_path, [tmp_path / "out"]) as download:
        found, loose = download.find(Wanted(["double"], lesson))
    assert (list(found), loose) == (["al"], [])


def test_each_lesson_of_the_course_is_told_from_all_the_others():
    files = {it: File((it.file,), MATERIAL / "tutorials" / it.file) for it in lessons()}
    for lesson in files:
        variables = [getattr(it, "variable", "") for it in vars(lesson.module).values()]
        wanted = Wanted(filter(None, variables), MATERIAL / "tutorials/solutions" / lesson.file)
        assert [it for it, file in files.items() if wanted.look_at(file).is_wanted] == [lesson]
        solved = wanted.look_at(File((lesson.file,), wanted.lesson))
        assert wanted.look_at(files[lesson]).answers < solved.answers == len(wanted.variables)


def test_a_notebook_of_another_lesson_is_named(find):
    found, _ = find({"al.ipynb": OTHER, "bo.ipynb": notebook("half = 1"), "cy.ipynb": lab("(")})
    mismatches = [each.mismatch for each in found.values()]
    assert mismatches == ["al.ipynb is “Trees”, and is not this lesson.", "", ""]


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("class.zip", b"<html>", "is damaged, or is not a zip"),
        ("class.zip", zipped({"a.pdf": b""}), "There are no notebooks"),
        ("class.zip", zipped({}), "There are no notebooks"),
        ("al.ipynb", FULL, "is not a folder or a zip"),
        ("nothing", None, "is not a folder or a zip"),
    ],
    ids=range(5),
)
def test_a_download_with_nothing_to_grade_is_refused(name, content, complaint, tmp_path):
    write(tmp_path, {name: content} if content else {})
    with pytest.raises(TreeError, match=complaint), open_download(tmp_path / name) as download:
        download.find(Wanted(["double"]))


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_no_name_in_a_zip_leads_out_of_the_scratch_folder_or_hides_a_file(tmp_path, monkeypatch):
    (scratch := tmp_path / "a/b").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    files = [("../../al.ipynb", FULL), (f"{tmp_path}/bo.ipynb", FULL), ("cy\\..\\x.ipynb", FULL)]
    files += [("cy/../../../m.py", b""), ("cy/m.py/n", b""), (f"cy/{'é' * 300}", b"")]
    files += [("di/x.ipynb", FULL), ("di/x.ipynb", ONE), ("e/" * 2000 + "x.ipynb", FULL)]
    found, _ = from_zip(zipped(files), tmp_path)
    assert sum(each.notebook is not None for each in found.values()) == 4
    assert found["di"].doubts and "limit of 100 folders" in found["e"].problem
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["class.zip"]


def test_names_in_utf_8_need_no_flag(tmp_path):
    content = zipped({"Zo??.ipynb": FULL}).replace(b"Zo??", "Zoë".encode())
    assert list(from_zip(content, tmp_path)[0]) == ["Zoë"]


def stating(size, count):
    """Return a small zip whose files claim to be large."""
    content = zipped({f"{n}.ipynb": b"x" * 77 for n in range(count)}, ZIP_STORED)
    return content.replace(struct.pack("<II", 77, 77), struct.pack("<II", 77, size))


def test_a_download_past_the_limit_is_refused_before_it_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "_extract", None)
    with pytest.raises(TreeError, match="limit of 20 GB or 200,000 files"):
        from_zip(stating(4 * 10**9, 6), tmp_path)


def test_the_limit_counts_the_files_of_every_zip_inside(find, monkeypatch):
    monkeypatch.setattr(unpacking, "WHOLE", (10**9, 5))
    with pytest.raises(TreeError, match="or 5 files"):
        find({f"{name}.zip": stating(77, 2) for name in "abc"})


@pytest.mark.parametrize(("depth", "limit"), [(0, "1 GB"), (2, "1 GB"), (4, "5 zips")])
def test_one_students_zip_past_a_limit_stops_nobody_else(depth, limit, find):
    content = stating(4 * 10**9, 6)
    for _ in range(depth):
        content = zipped({"x.zip": content})
    found, _ = find({"al.zip": content, "bo.zip": zipped({"x.ipynb": FULL})})
    assert found["al"].problem.startswith("unreadable: ") and limit in found["al"].problem
    assert found["bo"].notebook.read_bytes() == FULL


def test_no_damage_to_one_students_zip_stops_the_run(find):
    whole = zipped({"x.ipynb": notebook("double = 1")})
    files = {f"{at}.zip": whole[:at] + b"\xff" + whole[at + 1 :] for at in range(len(whole))}
    found, _ = find(files)
    assert len(found) == len(whole)
    assert all(it.problem or b"double = 1" in it.notebook.read_bytes() for it in found.values())


def test_a_full_disk_stops_the_run(find, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfileobj", fail)
    with pytest.raises(TreeError, match=r"Cannot unpack .*No space left"):
        find({"al.zip": zipped({"x.ipynb": FULL})})


@pytest.mark.parametrize("name", ["al", "al/lab.ipynb", "al/mine.py", "al/data"])
def test_what_the_grader_may_not_read_leaves_the_row_unmarked(name, tmp_path, monkeypatch):
    def guarded(method):
        def call(path, *more, **options):
            if path == tmp_path / name:
                raise PermissionError(errno.EACCES, "Permission denied")
            return method(path, *more, **options)

        return call

    write(tmp_path, {"al/lab.ipynb": FULL, "al/mine.py": b"", "al/data/a": b"", "bo.ipynb": FULL})
    monkeypatch.setattr(Path, "open", guarded(Path.open))  # chmod would not stop root.
    monkeypatch.setattr(Path, "iterdir", guarded(Path.iterdir))
    with open_download(tmp_path) as download:
        al, bo = download.find(Wanted(["double"]))[0].values()
    assert al.problem.startswith("unmarked: ") and "(Permission denied)" in al.problem
    assert bo.notebook and not al.notebook
