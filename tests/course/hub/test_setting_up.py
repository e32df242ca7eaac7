"""What `btlab hub` refuses, before it has changed anything."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from btlab import TreeError
from btlab.cli import main
from btlab.course.hub import accounts, installing
from btlab.course.hub.places import Places
from btlab.course.hub.programs import run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="A hub runs on Linux.")


@pytest.mark.parametrize(
    "content", [b"ana\nb.en-2\n", b"\xef\xbb\xbfAna\r\n\r\n b.en-2\t", b"ana\rb.en-2\xc2\xa0\r"]
)
def test_names_are_read_however_they_were_saved(tmp_path, content):
    (tmp_path / "names").write_bytes(content)
    assert accounts.read_names(tmp_path / "names") == ["ana", "b.en-2"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"ana\nBen Bo", "Line 2 .* 'ben bo', cannot be a login name"),
        (b"ana,Ana Ng", "Line 1"),
        (b"--system", "Line 1"),
        (b"../ana", "Line 1"),
        (b"1234", "Line 1"),
        (b"a" * 33, "Line 1"),
        (b"ana\nben\nAna", "Lines 1 and 3"),
        (b"\n", "has no names"),
        ("ana".encode("utf-16"), "Save it as UTF-8"),
        pytest.param(b"a\n" * 500_001, "limit of 1 MB", id="huge"),
        (None, "Cannot read"),
    ],
)
def test_a_bad_list_of_names_is_refused(tmp_path, content, words):
    if content:
        (tmp_path / "names").write_bytes(content)
    with pytest.raises(TreeError, match=words):
        accounts.read_names(tmp_path / "names")


@pytest.mark.parametrize(("name", "words"), [("root", "already has"), ("left-us", "is left from")])
def test_a_student_never_gets_someone_elses_account_or_home(tmp_path, name, words):
    (tmp_path / "left-us").mkdir()
    with pytest.raises(TreeError, match=words):
        accounts.check_free([name], tmp_path)


@pytest.mark.parametrize(("name", "words"), [("my hub", "has a space"), (".", "is in use")])
def test_an_unfit_folder_is_refused(tmp_path, name, words):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(TreeError, match=words):
        installing.check_folder(Places(tmp_path / name))


@pytest.mark.parametrize(
    ("changed", "words"),
    [
        ("material", "could read the solutions in .*tutorials/solutions"),
        ("own", "could read the solutions in .*own"),
        ("srv", "cannot enter .*srv"),
        ("bin", "cannot run .*python"),
    ],
)
def test_solutions_must_be_closed_and_the_hub_open(monkeypatch, changed, words):
    modes = {"material": 0o700, "own": 0o700, "srv": 0o755, "bin": 0o755}
    with TemporaryDirectory(dir="/tmp") as name:
        top = Path(name)
        (top / "material/tutorials/solutions").mkdir(parents=True)
        for path in [top, *top.rglob("*")]:
            path.chmod(0o755)
        for folder, mode in modes.items():
            (top / folder).mkdir(exist_ok=True)
            (top / folder).chmod(mode)
        monkeypatch.setattr(installing, "MATERIAL", top / "material")
        given = Places(top / "srv/hub"), top / "own", top / "bin/python"
        installing.check_rights(*given)
        (top / changed).chmod(modes[changed] ^ 0o055)
        with pytest.raises(TreeError, match=words):
            installing.check_rights(*given)


def test_only_root_sets_up_a_hub(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(SystemExit, match="Run it as root"):
        main(["hub", str(tmp_path / "hub")])
    assert not (tmp_path / "hub").exists()


def test_a_program_that_fails_or_is_missing_is_named_with_the_fix(tmp_path):
    with pytest.raises(TreeError, match="failed:\nNo room\nMake room"):
        run(sys.executable, "-c", "raise SystemExit(input())", given="No room", fix="Make room")
    with pytest.raises(TreeError, match=r"Cannot run .*npm: .*Install it"):
        run(tmp_path / "npm", fix="Install it")
