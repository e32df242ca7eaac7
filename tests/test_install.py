"""Installed outside the checkout, `btlab` serves the course, and `btlab site` builds a site."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import threading
import time
import venv
import zipfile
from contextlib import closing, contextmanager, suppress
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urljoin, urlsplit
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

ROOT = Path(__file__).parents[1]
WELCOME = "tutorials/00-welcome.ipynb"
LESSON = "tutorials/01-ticks.ipynb"
FOLDER = "mes leçons"

pytestmark = [pytest.mark.slow, pytest.mark.longest]
needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send signals")


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True)


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    names = (path.relative_to(folder).as_posix() for path in paths)
    return {name for name in names if not re.search(r"(^|/)(\.|__pycache__)", name)}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Build a wheel from a copy of the checkout in which Jupyter has left a checkpoint."""
    source = tmp_path_factory.mktemp("source")
    for name in ("btlab", "tutorials", "notebooks", "docs"):
        shutil.copytree(ROOT / name, source / name)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    checkpoints = source / "tutorials" / ".ipynb_checkpoints"
    checkpoints.mkdir(exist_ok=True)
    shutil.copy(ROOT / LESSON, checkpoints)
    pip("wheel", "--no-deps", "--wheel-dir", source, source)
    return next(source.glob("*.whl"))


@pytest.fixture(scope="module")
def git_url():
    """Return the address from which pip installs the last commit."""
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("this copy of btlab is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """Return an empty environment, which will get only what btlab asks for."""
    prefix = tmp_path_factory.mktemp("environment")
    venv.create(prefix, symlinks=os.name != "nt")
    yield prefix
    shutil.rmtree(prefix)  # It takes hundreds of megabytes, and pytest would keep it.


@pytest.fixture(params=["wheel", "git_url"])
def scripts(request, environment):
    """Install btlab, and return the folder of its commands. Its dependencies stay afterwards."""
    folder = Path(sysconfig.get_path("scripts", "venv", {"base": environment}))
    assert not list(folder.glob("btlab*"))
    pip("--python", environment, "install", "--no-compile", request.getfixturevalue(request.param))
    yield folder
    pip("--python", environment, "uninstall", "--yes", "btlab")


@pytest.fixture
def student(tmp_path):
    """Return the options that run a command in a new home, with nothing on the PATH."""
    env = {k: v for k, v in os.environ.items() if not k.startswith(("JUPYTER", "PYTHON", "XDG"))}
    env |= dict.fromkeys(["HOME", "USERPROFILE", "APPDATA", "PATH"], str(tmp_path))
    return {"cwd": tmp_path, "env": env | {"PYTHONUTF8": "1"}, "encoding": "utf-8"}


@contextmanager
def serving(command, student):
    """Start btlab, and yield its process and the link that it prints."""
    with psutil.Popen(
        [*command, "--port", "0", FOLDER, "--no-browser"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        **student,
    ) as process:
        deadline = threading.Timer(180, kill, [process])
        deadline.start()
        try:
            link = printed_link(process)
            while not is_listening(urlsplit(link).port):  # Jupyter prints the link a moment early.
                assert process.poll() is None, process.stdout.read()
                time.sleep(0.05)
            yield process, link
        finally:
            deadline.cancel()
            kill(process)


def printed_link(process):
    for line in process.stdout:
        print(line, end="")
        if link := re.search(r"http://127\.0\.0\.1:\S+", line):
            return link[0]
    pytest.fail("btlab ended without printing a link")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def kill(process):
    with suppress(psutil.NoSuchProcess):
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):  # One that has ended must not spare the rest.
                member.kill()


def fetch(url, body=None):
    with build_opener(ProxyHandler({})).open(url, body, timeout=60) as response:
        return response.read().decode()


def with_token(link, path):
    return urljoin(link, f"{path}?{urlsplit(link).query}")


def test_the_wheel_holds_the_package_and_the_course_and_nothing_else(wheel):
    expected = {f"btlab/{name}" for name in files_in(ROOT / "btlab")}
    for part in ("tutorials", "notebooks", "docs"):
        expected |= {f"btlab/course/material/{part}/{name}" for name in files_in(ROOT / part)}
    expected.remove("btlab/course/material/docs/pond.gif")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_once_installed_btlab_opens_the_welcome_and_the_first_lesson_runs(scripts, student):
    with serving([scripts / "btlab"], student) as (_, link):
        assert urlsplit(link).path == f"/lab/tree/{WELCOME}"
        assert "<title>JupyterLab</title>" in fetch(link)
        assert json.loads(fetch(with_token(link, f"/api/contents/{WELCOME}")))["content"]["cells"]
        with pytest.raises(HTTPError, match="403"):
            fetch(urljoin(link, f"/api/contents/{WELCOME}"))

    execute = [scripts / "python", "-m", "nbconvert", "--execute", "--to=notebook", "--stdout"]
    notebook = subprocess.check_output([*execute, f"{FOLDER}/{LESSON}"], timeout=300, **student)
    outputs = [out for cell in json.loads(notebook)["cells"] for out in cell.get("outputs", [])]
    assert any("image/png" in out.get("data", {}) for out in outputs)
    assert [out["text"] for out in outputs if out.get("name") == "stderr"] == []


def test_the_kernel_is_this_python_even_if_the_student_has_another(student, tmp_path):
    other = tmp_path / "jupyter" / "kernels" / "python3" / "kernel.json"
    other.parent.mkdir(parents=True)
    other.write_text(json.dumps({"argv": ["other"], "display_name": "Other", "language": "python"}))
    student["env"] |= {"JUPYTER_DATA_DIR": str(other.parents[2]), "JUPYTER_PREFER_ENV_PATH": "0"}
    with serving([sys.executable, "-m", "btlab"], student) as (process, link):
        fetch(with_token(link, "/api/kernels"), b"{}")
        commands = [child.cmdline()[:3] for child in process.children(recursive=True)]
        assert [sys.executable, "-m", "ipykernel_launcher"] in commands


@needs_signals
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=["Ctrl-C", "SIGTERM"])
def test_stopping_btlab_leaves_no_kernel_behind(stop, student):
    with serving([sys.executable, "-m", "btlab"], student) as (process, link):
        fetch(with_token(link, "/api/kernels"), b"{}")
        [kernel] = [child for child in process.children() if "ipykernel" in str(child.cmdline())]
        process.send_signal(stop)
        assert process.wait(timeout=60) == 0
        assert not kernel.is_running()


@needs_signals
def test_btlab_stops_even_while_a_page_is_loading(student):
    with serving([sys.executable, "-m", "btlab"], student) as (process, link):
        address = urlsplit(link)
        with closing(HTTPConnection(address.netloc)) as browser:
            browser.request("GET", f"/api/nbconvert?{address.query}")  # A page's slowest request.
            fetch(with_token(link, "/api/status"))  # Once this is answered, that one has begun.
            process.terminate()
            assert process.wait(timeout=60) == 0


def test_once_installed_with_its_extra_btlab_builds_a_site(scripts, environment, tmp_path):
    # btlab is installed already, so this adds only what its extra needs.
    pip("--python", environment, "install", "--no-compile", "btlab[site]")
    # Unlike the student's, this environment has npm, and the settings with which it downloads.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    run = partial(subprocess.run, cwd=tmp_path, env=env, check=True, timeout=1200)
    run([scripts / "btlab", "start", "course", "--copy-only"])
    (tmp_path / "mine").mkdir()
    shutil.copy(tmp_path / "course" / LESSON, tmp_path / "mine")
    run([scripts / "btlab", "site", "my site", "--from", "mine"])

    site = tmp_path / "my site"
    assert "<btlab-replay" in next(site.rglob("01-ticks.html")).read_text("utf-8")
    assert "Sequence" in next(site.rglob("api.html")).read_text("utf-8")
    assert (site / "run" / "files" / "01-ticks.ipynb").is_file()
    with zipfile.ZipFile(next(site.rglob("btlab-*.whl"))) as archive:
        assert "btlab/course/lesson01.py" in archive.namelist()
        assert [name for name in archive.namelist() if "/solutions/" in name] == []
