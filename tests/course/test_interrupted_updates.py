"""An update that is killed, runs out of room or meets another program loses nothing."""

import errno
import itertools
import os
import shutil
import signal
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from btlab.cli import main
from btlab.course import contents, start
from btlab.course.copies import fingerprints
from btlab.course.copies.disk import taking_turns
from btlab.course.syllabus import lessons
from tests.course.copies_bench import edit, everything, notebook, visible, write

LESSON = "tutorials/04-memory.ipynb"
posix = pytest.mark.skipif(os.name == "nt", reason="needs fork and flock")


@pytest.fixture
def old(tmp_path):
    """A folder from the first release, with work in one lesson."""
    shutil.unpack_archive(Path(__file__).with_name("course-folder-v1.zip"), tmp_path / "old")
    edit(tmp_path / "old" / LESSON, "courier = ...", "courier = 'mine'")
    return tmp_path / "old"


def update(folder):
    start.start(folder, copy_only=True)


def killed_at(step, action):
    """Run `action` in a child that is killed at its nth change to a disk. Say whether it was."""
    if (child := os.fork()) == 0:
        steps = itertools.count()

        def count(*_):
            if next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        def audit(event, arguments):
            writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
            if writes or event in ("os.rename", "os.remove", "os.truncate"):
                count()

        try:
            sys.addaudithook(audit)
            os.fsync = count
            action()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


@posix
@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_folder_from_the_first_release_survives_a_kill_at_every_write(old, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    monkeypatch.setattr(fingerprints, "fingerprint", cache(fingerprints.fingerprint))  # For speed.
    before = everything(old)
    update(whole := shutil.copytree(old, tmp_path / "whole"))
    after, today = everything(whole), contents.student_files()
    assert after[LESSON] == before[LESSON]
    assert after["tutorials/04-memory-updated.ipynb"] == today[LESSON]
    names = {f"tutorials/{lesson.file}" for lesson in lessons()} - {LESSON}
    assert all(after[name] == today[name] for name in names)
    for step in itertools.count():
        folder = shutil.copytree(old, tmp_path / "killed")
        if not killed_at(step, lambda: update(folder)):  # noqa: B023
            break
        left = visible(folder)
        assert before.keys() <= left.keys()
        for name, content in left.items():
            assert content in (before.get(name), today.get(name), after[name]), (step, name)
        update(folder)
        assert everything(folder) == after, step
        shutil.rmtree(folder)
    assert step > 3 * len(names)


@posix
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_version_that_half_arrived_does_not_pass_for_work(tmp_path):
    course = tmp_path / "course"

    def publish(version, folder):
        write(course, dict.fromkeys(["a.ipynb", "b.ipynb"], notebook(version)))
        start.copy_course(folder, source=course)

    for step in itertools.count():
        publish("1", folder := tmp_path / str(step))
        work = edit(folder / "b.ipynb", '"1"', '"mine"')
        was_killed = killed_at(step, lambda: publish("2", folder))
        publish("3", folder)
        new = notebook("3")
        assert visible(folder) == {"a.ipynb": new, "b.ipynb": work, "b-updated.ipynb": new}
        if not was_killed:
            break
    assert step > 12


@pytest.mark.parametrize("room", [0, 1, 6])
def test_a_full_disk_loses_nothing_and_the_lab_still_opens(old, tmp_path, monkeypatch, room):
    update(whole := shutil.copytree(old, tmp_path / "whole"))
    before, writes, opened = everything(old), itertools.count(), []

    def fsync(_):
        if next(writes) >= room:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        patch.setattr(start, "open_lab", lambda *given: opened.append(given))
        with pytest.raises(SystemExit, match=r"No space left on device.*Make room"):
            update(old)
        main([str(old)])
    assert opened
    assert everything(old)[LESSON] == before[LESSON]
    assert not list(old.rglob("*.part"))
    update(old)
    assert everything(old) == everything(whole)


def test_work_that_is_saved_during_an_update_is_kept(old, monkeypatch):
    lesson = old / "tutorials/01-ticks.ipynb"
    work = lesson.read_bytes().replace(b"can_snack", b"my_snack")
    new = contents.student_files()["tutorials/01-ticks.ipynb"]

    def fsync(_):
        if any(draft.read_bytes() == new for draft in lesson.parent.glob(".*.part")):
            lesson.write_bytes(work)

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(SystemExit, match="Another program has just saved it"):
        update(old)
    update(old)
    assert lesson.read_bytes() == work
    assert lesson.with_stem("01-ticks-updated").read_bytes() == new


@posix
@pytest.mark.slow
def test_two_btlabs_take_turns_and_import_nothing_slow(old, tmp_path):
    update(whole := shutil.copytree(old, tmp_path / "whole"))
    before = everything(old)
    code = (
        "import sys, btlab.cli; btlab.cli.main(); "
        "assert not {'jupyterlab', 'jupyter_server', 'nbformat'} & sys.modules.keys()"
    )
    command = [sys.executable, "-c", code, old, "--copy-only"]
    with taking_turns(old):
        both = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
        assert all("Waiting" in process.stdout.readline() for process in both)
        assert everything(old) == before
    said = "".join(process.communicate(timeout=120)[0] for process in both)
    assert [process.returncode for process in both] == [0, 0]
    assert said.count("has a new version") == 1
    assert everything(old) == everything(whole)
