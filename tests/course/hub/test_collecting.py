"""`btlab collect`, and what `btlab grade` makes of its snapshot."""

import csv
import errno
import json
import os
import shutil
import socket
import sys
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from btlab import TreeError
from btlab.cli import main
from btlab.course.grading.submissions import Wanted, open_download
from btlab.course.hub import collecting, homes
from btlab.course.hub.collecting import collect
from btlab.course.syllabus import MATERIAL
from tests.course.grading.classes import BLANK, FULL, ONE, write, write_lesson

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="A hub runs on Linux.")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(homes, "QUIET", 0)


@pytest.fixture
def take(tmp_path):
    """Return a function that adds files to the homes, and takes a snapshot."""
    return lambda files={}: collect(write(tmp_path / "homes", files), tmp_path / "out")


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.parent != folder)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def left_out(snapshot, student="ana"):
    facts = json.loads((snapshot / "btlab-snapshot.json").read_text())
    return facts["students"][student]["left_out"]


def test_it_copies_the_work_without_hidden_files_and_says_who_has_none(take, capsys):
    work = {"ana/a/lab.ipynb": FULL, "ana/é.py": b"x = 1", "ben/notes.txt": b""}
    snapshot = take(work | {"ana/.ssh/key": b"", "ana/__pycache__/a.pyc": b"", "cy/.bashrc": b""})
    assert files_in(snapshot) == work and (snapshot / "cy").is_dir()
    assert snapshot.stat().st_mode & 0o077 == 0
    taken = datetime.strptime(snapshot.name, "%Y-%m-%dT%H-%M-%S%z")
    assert 0 <= (datetime.now(UTC) - taken).total_seconds() < 600
    said = capsys.readouterr()
    assert [line.split(":")[0] for line in said.err.splitlines()] == ["ben", "cy"]
    assert "from 1 of 3 students" in said.out


def test_links_pipes_and_sockets_are_named_and_not_opened(take, tmp_path, capsys):
    write(tmp_path, {"homes/ana/lab.ipynb": ONE, "secret/solved.ipynb": FULL})
    (tmp_path / "homes/ana/file.ipynb").symlink_to(tmp_path / "secret/solved.ipynb")
    (tmp_path / "homes/ana/folder").symlink_to(tmp_path / "secret")
    os.mkfifo("homes/ana/pipe\x1b[2J.ipynb")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("homes/ana/socket")
        snapshot = take()
    assert files_in(snapshot) == {"ana/lab.ipynb": ONE} and len(left_out(snapshot)) == 4
    said = capsys.readouterr().err
    assert "'file.ipynb'. It is a link" in said and "1 more" in said and "\x1b" not in said


@pytest.mark.parametrize("swap", ["folder", "file", "pipe"])
def test_a_name_that_changes_after_it_was_listed_leads_nowhere(take, tmp_path, monkeypatch, swap):
    write(tmp_path, {"secret/lab.ipynb": FULL})
    listing, lab = homes.Home._names, tmp_path / "homes/ana/a/lab.ipynb"

    def list_and_swap(home):
        names = listing(home)
        lab.unlink()
        if swap == "folder":
            lab.parent.rmdir()
            lab.parent.symlink_to(tmp_path / "secret")
        else:
            os.mkfifo(lab) if swap == "pipe" else lab.symlink_to(tmp_path / "secret/lab.ipynb")
        return names

    monkeypatch.setattr(homes.Home, "_names", list_and_swap)
    snapshot = take({"ana/a/lab.ipynb": ONE})
    assert files_in(snapshot) == {} and list(left_out(snapshot)) == ["a/lab.ipynb"]


def test_a_hard_link_to_another_accounts_file_is_left_out(tmp_path):
    write(tmp_path, {"ana/own.ipynb": ONE, "solved.ipynb": FULL})
    os.link("solved.ipynb", "ana/linked.ipynb")
    home = homes.Home(tmp_path / "ana")
    home.owner += 1
    assert [content for _, content in home.files()] == [ONE]
    assert "hard link" in home.left_out["linked.ipynb"]


def test_a_notebook_that_is_being_saved_is_read_again(take, tmp_path, monkeypatch):
    finish = lambda _: (tmp_path / "homes/ana/lab.ipynb").write_bytes(FULL)  # noqa: E731
    monkeypatch.setattr(homes, "time", SimpleNamespace(time=lambda: 0, sleep=finish))
    assert files_in(take({"ana/lab.ipynb": FULL[:10]})) == {"ana/lab.ipynb": FULL}


@pytest.mark.parametrize(
    ("limit", "value", "junk", "words"),
    [
        ("MAX_BYTES", 5000, {"a.bin": bytes(5001)}, "MB for a file"),
        ("MAX_TOTAL", 5000, {"a.bin": bytes(5000)}, "MB for a student"),
        ("MAX_IN_FOLDER", 3, {f"{n}.txt": b"" for n in range(5)}, "over 3 names"),
        ("MAX_NAMES", 8, {f"a/{n}/b/c.txt": b"" for n in range(9)}, "8 folders"),
        ("MAX_NAMES", 8, {f"a/{n // 4}/{n}.txt": b"" for n in range(20)}, "8 files"),
        ("MAX_DEPTH", 3, {"a/b/c/d/e.txt": b""}, "3 folders deep"),
        ("LONGEST_PATH", 50, {"a" * 51: b""}, "more than 50 bytes"),
    ],
)
def test_junk_past_a_limit_costs_nobody_a_notebook(take, monkeypatch, limit, value, junk, words):
    monkeypatch.setattr(homes, limit, value)
    work = {"ana/z/lab.ipynb": FULL, "ben/lab.ipynb": ONE}
    snapshot = take(work | {f"ana/{name}": content for name, content in junk.items()})
    assert files_in(snapshot).items() >= work.items()
    assert words in str(left_out(snapshot)) and not left_out(snapshot, "ben")


def test_a_second_snapshot_in_the_same_second_leaves_the_first(take, monkeypatch):
    monkeypatch.setattr(collecting, "datetime", SimpleNamespace(now=lambda _: datetime(2026, 3, 2)))
    first, second = take({"ana/lab.ipynb": ONE}), take({"ana/lab.ipynb": FULL})
    assert [first.name, second.name] == ["2026-03-02T00-00-00Z", "2026-03-02T00-00-00Z-2"]
    assert [files_in(it)["ana/lab.ipynb"] for it in (first, second)] == [ONE, FULL]


@pytest.mark.parametrize(
    ("trouble", "words"),
    [(KeyboardInterrupt(), "Interrupted"), (OSError(errno.ENOSPC, "Full"), "Full. None was made")],
)
def test_trouble_half_way_leaves_no_snapshot(tmp_path, monkeypatch, trouble, words):
    def fail_for_ben(path, content, write=collecting._write):
        if "ben" in path.parts:
            assert all(each.name.startswith(".") for each in (tmp_path / "out").iterdir())
            raise trouble
        write(path, content)

    monkeypatch.setattr(collecting, "_write", fail_for_ben)
    write(tmp_path / "homes", {"ana/lab.ipynb": ONE, "ben/lab.ipynb": FULL})
    with pytest.raises(SystemExit, match=words):
        main(["collect", "homes", "--out", "out"])
    assert list((tmp_path / "out").iterdir()) == []


@pytest.mark.parametrize(
    ("folder", "out", "words"),
    [
        ("nowhere", "out", "Cannot read"),
        ("hub/homes/ana", "out", "has no folders"),
        ("hub", "out", "is the whole hub"),
        ("hub/homes", "hub/homes/ana/out", "among the students' homes"),
        ("hub/homes", "hub/btlab-hub.service", "Cannot write a snapshot"),
    ],
)
def test_a_wrong_folder_is_refused(tmp_path, folder, out, words):
    write(tmp_path / "hub", {"homes/ana/lab.ipynb": ONE, "btlab-hub.service": b""})
    with pytest.raises(TreeError, match=words):
        collect(tmp_path / folder, tmp_path / out)


@pytest.mark.parametrize("form", ["folder", "parent", "zip", "zip of the parent"])
@pytest.mark.parametrize(
    "others",
    [
        ["ben.ipynb", "cy.ipynb"],
        ["ben/lab.ipynb", "cy/lab.ipynb"],
        ["Ben Bo_731_assignsubmission_file/lab.ipynb"],
        ["btlab-snapshot.json", "ben/lab.ipynb"],
    ],
)
def test_all_in_a_home_is_that_students_whatever_it_is_called(take, tmp_path, others, form):
    files = {"ana/t/lab.ipynb": FULL, "ben/t/lab.ipynb": BLANK}
    source = take(files | {f"ana/{name}": ONE for name in others})
    source = source.parent if "parent" in form else source
    if "zip" in form:
        source = tmp_path / shutil.make_archive("class", "zip", source)
    with open_download(source) as download:
        found, loose = download.find(Wanted(["double", "half"], write_lesson(tmp_path / "teacher")))
        work = {name: each.notebook.read_bytes() for name, each in found.items()}
    assert work == {"ana": FULL, "ben": BLANK} and loose == []


@pytest.mark.slow
def test_who_wrote_nothing_has_no_mark_and_who_tried_has_0(take, tmp_path):
    blank = (MATERIAL / "tutorials/02-sequence.ipynb").read_bytes()
    tries = {"idle": b"go_in = ...", "typo": b"go_in = Sequence(", "wrong": b"go_in = enter"}
    files = {f"{name}/02.ipynb": blank.replace(b"go_in = ...", it) for name, it in tries.items()}
    solved = MATERIAL / "tutorials/solutions/02-sequence.ipynb"
    main(["grade", str(take(files)), "--lesson", str(solved), "--out", "results"])
    with (tmp_path / "results/grades.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["status"], row["total"]) for row in csv.DictReader(file)]
    assert rows == [("missing: The notebook has no answers.", ""), ("graded", "0"), ("graded", "0")]
