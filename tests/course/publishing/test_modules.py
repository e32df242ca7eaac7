"""Which of the teacher's modules students get, and what of them."""

import subprocess
import sys
from pathlib import Path

import pytest

from btlab.cli import main
from btlab.course.publishing.hidden import secret_modules
from btlab.course.publishing.overwriting import RECEIPT
from tests.course.publishing.solved import files_in, marked, save

HEAD = "from btlab.course import exercise\n"
SHOWN = "@exercise(variable='n')\ndef small(answer, seed):\n    pass\n"
SECRET = "@exercise(variable='n')\ndef large(answer, seed):\n    assert answer == 4217\n"
MARKED = f"{HEAD}{SHOWN}⟦\n{SECRET}⟧\n"
IMPORTS = "from btlab.course import check\nimport sums"


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(modules, folder="solved"):
    for name, source in modules.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(source if isinstance(source, bytes) else marked(source).encode())


def release(modules, *cells):
    write(modules)
    save("solved/a.ipynb", *cells)
    main(["release", "solved", "--out", "out"])
    return {name: it for name, it in files_in("out").items() if name not in ("a.ipynb", RECEIPT)}


def test_students_get_a_module_that_runs_and_has_no_hidden_exercise():
    checks = "check(sums.small, n)\n⟦\ncheck(sums.large, n)\ncheck(sums.small, n, seed=5)\n⟧"
    assert release({"sums.py": MARKED}, IMPORTS, checks) == {"sums.py": (HEAD + SHOWN).encode()}
    assert not any(b"large" in content for content in files_in("out").values())
    subprocess.run([sys.executable, "-c", "import sums; sums.small"], cwd="out", check=True)


def test_only_what_the_students_notebook_needs_is_copied():
    modules = dict.fromkeys(["deep.py", "far.py", "model.py", "unused.py", "kit/part.py"], "")
    modules |= {"near.py": "def f():\n    import deep\n⟦\nimport far\n⟧", "broken.py": ""}
    modules |= {"kit/__init__.py": "from . import part", "key.py": "import deep, lock"}
    modules |= {"lock.py": "", "kit/key.py": ""}
    cells = "%time 1\nimport near, kit", "«\nimport model\n»\n⟦\nimport key, kit.key\n⟧"
    given = release(modules, *cells, "import broken\nthis cell is wrong on purpose")
    assert set(given) == {"near.py", "deep.py", "broken.py", "kit/__init__.py", "kit/part.py"}
    secret = secret_modules(Path("solved/a.ipynb"))
    assert secret == {Path("solved", it) for it in ("far.py", "key.py", "lock.py", "kit/key.py")}


def test_a_solution_in_a_module_becomes_a_blank():
    given = release({"sums.py": "def f():\n    «\n    return 4217\n    »\n"}, IMPORTS)
    assert given == {"sums.py": b"def f():\n    raise NotImplementedError  # Your code here\n"}


@pytest.mark.parametrize(
    ("head", "encoding", "end"),
    [("", "utf-8-sig", "\r\n"), ("# coding: cp1252\n", "cp1252", "\n"), ("", "utf-8", "\r")],
)
def test_a_module_keeps_its_encoding(head, encoding, end):
    source = marked(f"{head}a = 'é'\n⟦\nb = 2\n⟧\n").replace("\n", end).encode(encoding)
    assert release({"sums.py": source}, IMPORTS)["sums.py"] == f"{head}a = 'é'\n".encode(encoding)


@pytest.mark.parametrize(
    ("more", "checks"),
    [
        ("", "⟦\ncheck(sums.large, n)\n⟧"),
        ("", "⟦\ncheck(answer=n, exercise=sums.large).require()\n⟧"),
        ("", "⟦\nfrom sums import large as big\ncheck(big, n)\n⟧"),
        ("", "from sums import *\n⟦\ncheck(large, n)\n⟧"),
        ("", "import btlab.course as c, sums as s\n⟦\nc.check(s.large, n)\n⟧"),
        ("", "large = 1\ncheck(sums.small, large)\n⟦\ncheck(sums.large, large)\n⟧"),
        ("", "⟦\nfor each in [sums.large]:\n    check(each, n)\n⟧"),
        ("ALL = [large]", "⟦\n[check(each, n) for each in sums.ALL]\n⟧"),
        ("", "⟦\nimport key\ncheck(key.large, n)\n⟧"),
    ],
)
def test_a_hidden_exercise_that_would_go_out_stops_the_release(more, checks):
    modules = {"sums.py": HEAD + SHOWN + SECRET + more, "key.py": "from sums import large"}
    with pytest.raises(SystemExit, match=r"only hidden lines check `large`.* in sums\.py\. Put"):
        release(modules, IMPORTS, checks)
    assert not Path("out").exists()


def test_a_hidden_exercise_may_share_a_name_with_one_that_is_shown():
    modules = {"sums.py": HEAD + SHOWN, "key.py": HEAD + SHOWN}
    checks = "check(sums.small, n)\n⟦\nimport key\ncheck(key.small, n)\n⟧"
    assert set(release(modules, IMPORTS, checks)) == {"sums.py"}
    with pytest.raises(SystemExit, match=r"would get its code in key\.py"):
        release(modules, IMPORTS, "import key", checks)


@pytest.mark.parametrize("use", ["from sums import small, large", "check(sums.large, n)"])
def test_a_notebook_that_would_not_run_for_students_stops_the_release(use):
    with pytest.raises(SystemExit, match="the notebook uses `large` outside hidden lines"):
        release({"sums.py": MARKED}, IMPORTS, use)


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("⟦\na = 1", "In sums.py, the block of hidden tests at line 1 never ends"),
        ("### BEGIN HIDEN TESTS", "In sums.py, line 1 looks like a mark"),
        ("a = 'é'".encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_module_that_cannot_be_followed_stops_the_release(source, complaint):
    with pytest.raises(SystemExit, match=complaint):
        release({"sums.py": source}, IMPORTS)


def test_an_earlier_copy_is_replaced_with_what_python_compiled_of_it():
    write({"sums.py": MARKED, "__pycache__/sums.cpython-311.pyc": "4217"}, "out")
    assert release({"sums.py": MARKED}, IMPORTS) == {"sums.py": (HEAD + SHOWN).encode()}
    assert release({"sums.py": "changed = 1"}, IMPORTS) == {"sums.py": b"changed = 1"}


def test_a_teachers_own_module_is_never_overwritten():
    release({"sums.py": MARKED}, IMPORTS)
    write({"sums.py": "edited = 1"}, "out")
    before = files_in(".")
    for words in "solved --out out", "out --out solved":
        with pytest.raises(SystemExit, match=r"sums\.py, which is not a copy that btlab made"):
            main(["release", *words.split()])
    assert files_in(".") == before


def test_a_secret_module_that_would_reach_students_another_way_stops_the_release():
    write({"key.py": ""}, "out")
    with pytest.raises(
        SystemExit, match=r"Only hidden lines of a\.ipynb import key\.py.*Delete it"
    ):
        release({"key.py": ""}, "⟦\nimport key\n⟧")
    save("solved/b.ipynb", "import key")
    with pytest.raises(SystemExit, match="Another notebook imports it"):
        main(["release", "solved", "--out", "fresh"])
