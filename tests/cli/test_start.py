"""What the `btlab` command does, up to the moment that JupyterLab takes over."""

import shlex
from importlib.metadata import version
from pathlib import Path

import pytest

from btlab.cli import main, parse
from btlab.course import contents, start

WELCOME = "tutorials/00-welcome.ipynb"
COURSE = {
    ".btlab-course.json",
    "notebooks/sandbox.ipynb",
    "tutorials/00-welcome.ipynb",
    "tutorials/01-first.ipynb",
    "tutorials/02-second.ipynb",
    "tutorials/pictures/duck.png",
}
SOLUTIONS = {"tutorials/solutions/01-first.ipynb"}
CLUTTER = {
    "README.md",
    "notebooks/__pycache__/helper.pyc",
    "tutorials/.ipynb_checkpoints/01-first-checkpoint.ipynb",
}


@pytest.fixture(autouse=True)
def opened(tmp_path, monkeypatch):
    """Stand in a small course for the real one, and a list of its calls for JupyterLab."""
    material = tmp_path / ".venv" / "solutions"  # Only the names below it may count.
    for name in COURSE | SOLUTIONS | CLUTTER:
        (material / name).parent.mkdir(parents=True, exist_ok=True)
        (material / name).write_text(f"original {name}")
    calls = []
    monkeypatch.setattr(contents, "MATERIAL", material)
    monkeypatch.setattr(start, "open_lab", lambda *arguments: calls.append(arguments))
    monkeypatch.chdir(tmp_path)
    return calls


def files_in(folder):
    paths = Path(folder).rglob("*")
    return {path.relative_to(folder).as_posix() for path in paths if path.is_file()}


@pytest.mark.parametrize(
    ("typed", "folder", "for_jupyter"),
    [
        ("", "btlab-course", ""),
        ("start", "btlab-course", ""),
        ("work", "work", ""),
        ("start work", "work", ""),
        ("start start", "start", ""),
        ("port", "port", ""),
        ("week.1", "week.1", ""),
        ("--port 9999", "btlab-course", "--port 9999"),
        ("--port 9999 work", "work", "--port 9999"),
        ("--port=9999 work", "work", "--port=9999"),
        ("work --no-browser", "work", "--no-browser"),
        ("--no-browser work", "work", "--no-browser"),
        ("--solutions -y work --ip 127.0.0.1", "work", "-y --ip 127.0.0.1"),
        ("--ServerApp.port 9999 work", "work", "--ServerApp.port 9999"),
        ("'--browser=open -a Safari %s'", "btlab-course", "'--browser=open -a Safari %s'"),
        ("'mes leçons'", "mes leçons", ""),
    ],
)
def test_the_folder_is_told_from_jupyters_options(typed, folder, for_jupyter, opened):
    main(shlex.split(typed))
    assert opened == [(Path.cwd() / folder, shlex.split(for_jupyter), WELCOME)]


@pytest.mark.parametrize(("words", "stray"), [(["--prot=1"], "--prot=1"), (["my", "work"], "work")])
def test_a_word_that_nobody_knows_is_refused(words, stray, capsys):
    with pytest.raises(SystemExit, match="2"):
        parse(words)
    assert f"unrecognized arguments: {stray}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("--version", f"btlab {version('btlab')}"),
        ("--help", "--solutions"),
        ("start --help", "--no-browser"),
        ("work -h", "--no-browser"),
    ],
)
def test_help_and_version_answer_and_stop(typed, answer, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(typed.split())
    assert answer in capsys.readouterr().out


@pytest.mark.parametrize(("words", "files"), [([], COURSE), (["--solutions"], COURSE | SOLUTIONS)])
def test_the_copy_mirrors_the_course_with_solutions_only_on_request(words, files):
    main(["term 1/é中", *words])
    assert files_in("term 1/é中") == files


def test_starting_again_keeps_edits_and_restores_what_was_deleted():
    main(["work"])
    edited, deleted = Path("work/tutorials/01-first.ipynb"), Path("work/notebooks/sandbox.ipynb")
    edited.write_text("my answer")
    deleted.unlink()
    main(["work"])
    assert edited.read_text() == "my answer"
    assert deleted.read_text() == "original notebooks/sandbox.ipynb"


def test_a_tilde_means_home_even_where_the_shell_leaves_it(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    main(["~/work"])
    assert files_in("home/work") == COURSE


@pytest.mark.parametrize("obstacle", ["work", "work/tutorials"])
def test_a_file_in_the_way_is_named_with_the_fix(obstacle, opened):
    Path(obstacle).parent.mkdir(exist_ok=True)
    Path(obstacle).write_text("my essay")
    with pytest.raises(SystemExit, match=r"Cannot copy the course to .*work.*Name a folder"):
        main(["work"])
    assert Path(obstacle).read_text() == "my essay"
    assert not opened


def test_the_course_opens_on_its_first_notebook_by_name():
    assert start.first_lesson() == "tutorials/00-welcome.ipynb"
