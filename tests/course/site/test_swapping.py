"""A new site takes an old one's place whole, or not at all."""

import errno
from pathlib import Path

import pytest

from btlab import TreeError
from btlab.cli import main
from btlab.course.contents import student_files
from btlab.course.site import build
from btlab.course.site.swapping import LIST, replacing


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def publish(out, files):
    with replacing(out) as draft:
        write(draft, files)


def read(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != LIST)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


OLD = {"index.html": "old", "gone/page.html": "old"}


@pytest.fixture
def out(tmp_path):
    publish(tmp_path / "a site", OLD)
    return tmp_path / "a site"


def test_old_pages_go_and_what_the_user_added_stays(out):
    added = {"CNAME": "example.org", ".git/HEAD": "ref", "gone/mine.txt": "mine"}
    write(out, added)
    (out / ".git/refs").mkdir()
    for _ in range(2):
        publish(out, {"index.html": "new"})
        assert read(out) == {"index.html": "new", **added}
    assert (out / ".git/refs").is_dir()
    assert list(out.parent.iterdir()) == [out]


def test_a_users_file_is_not_replaced_by_a_new_page(out):
    write(out, {"about.html": "mine"})
    with pytest.raises(TreeError, match=r"about\.html.*Move yours"):
        publish(out, {"about.html": "new"})
    assert read(out) == {**OLD, "about.html": "mine"}


@pytest.mark.parametrize(
    ("raised", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "Full"), TreeError)],
)
@pytest.mark.parametrize("renames", [0, 1])
def test_a_failure_at_any_step_leaves_the_old_site(out, monkeypatch, raised, seen, renames):
    with pytest.raises(seen), replacing(out) as draft:
        write(draft, {"index.html": "new"})
        raise raised
    assert read(out) == OLD

    rename, calls = Path.rename, []

    def failing(path, to):
        calls.append(path)
        if len(calls) == renames + 1:
            raise raised
        return rename(path, to)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(seen):
        publish(out, {"index.html": "new"})
    assert read(out) == OLD
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize("name", ["thesis", "thesis/one.tex"])
def test_what_is_not_a_site_is_refused(tmp_path, name):
    write(tmp_path, {"thesis/one.tex": "mine"})
    with pytest.raises(TreeError, match="not a site that btlab built"):
        publish(tmp_path / name, OLD)
    assert read(tmp_path) == {"thesis/one.tex": "mine"}


def test_a_new_clone_takes_a_site(tmp_path):
    write(tmp_path, {".git/HEAD": "ref", ".nojekyll": ""})
    publish(tmp_path, {**OLD, ".nojekyll": ""})
    assert read(tmp_path) == {**OLD, ".git/HEAD": "ref", ".nojekyll": ""}


def test_the_folder_that_the_user_is_in_is_refused(out, monkeypatch):
    monkeypatch.chdir(out / "gone")
    with pytest.raises(TreeError, match="you are inside it"):
        publish(out, {})


def test_a_site_inside_the_course_is_no_part_of_the_course(out):
    lesson = "tutorials/01-ticks.ipynb"
    (out.parent / "one.ipynb").write_bytes(student_files()[lesson])
    assert list(student_files(out.parent)) == ["one.ipynb"]


def test_all_that_a_build_lacks_is_named_at_once(tmp_path, monkeypatch):
    needs = ["pytest; extra == 'site'", "not-here; extra == 'site'", "nor-this; extra == 'other'"]
    monkeypatch.setattr(build, "requires", lambda _: needs)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SystemExit, match=r"(?s)since not-here cannot.*\[site\].*needs npm"):
        main(["site", str(tmp_path / "site")])
    assert list(tmp_path.iterdir()) == []
