"""A class on a real JupyterHub. tests/hub.py says what is changed, and when accounts are real."""

import csv
import json
import os
import shutil
import subprocess
import sys

import nbformat
import psutil
import pytest
from playwright.sync_api import expect

from tests.hub import IS_REAL, installed
from tests.lab import NOTEBOOK, wait_until

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("hub"),
    pytest.mark.skipif(sys.platform == "win32", reason="JupyterHub does not run on Windows."),
    pytest.mark.skipif(not os.environ.get("CI") and not shutil.which("npm"), reason="Needs npm."),
]
with_accounts = pytest.mark.skipif(
    not IS_REAL, reason="The login is a mock. As root, BTLAB_REAL_ACCOUNTS=1 makes real accounts."
)
LESSON, SOLVED = "tutorials/01-ticks.ipynb", "tutorials/solutions/01-ticks.ipynb"
WRONG = "def can_snack(duck):\n    return duck.hunger > 30"
RIGHT = WRONG + " and duck.position.distance_to(duck.world['fox'].position) > 150"
PROBE = """
import os, pathlib
def opens(path):
    try:
        os.listdir(path) if os.path.isdir(path) else open(path).close()
    except PermissionError:
        return False
    return True
def holding(top, words):
    paths = [pathlib.Path(at, name) for at, _, names in os.walk(top) for name in names]
    paths = [path for path in paths if path.suffix == ".ipynb" and opens(path)]
    return [str(path) for path in paths if words in path.read_text()]
"""


@pytest.fixture(scope="module")
def hub():
    with installed("ana", "ben", "cy") as hub:
        yield hub


def answer(lab, code):
    """Type an answer to the first exercise of lesson 1, check it, save, and return the card."""
    lab.open(LESSON, run=False)
    sources = [cell["source"] for cell in lab.cells()]
    index = next(n for n, source in enumerate(sources) if source.startswith("def can_snack"))
    lab.page.evaluate(f"{NOTEBOOK}.activeCellIndex = {index}")
    lab.command("notebook:enter-edit-mode")
    expect(lab.page.locator(".jp-Notebook:visible .jp-mod-active .cm-content")).to_be_focused()
    lab.page.keyboard.press("ControlOrMeta+A")
    lab.page.keyboard.insert_text(code)
    lab.run_cell(index)
    lab.run_cell(next(n for n, source in enumerate(sources) if "check(lesson01.snack" in source))
    lab.command("docmanager:save")
    return json.dumps(lab.cells()[lab.active]["outputs"])


@pytest.fixture(scope="class")
def labs(hub, browser):
    with hub.running():
        labs = [hub.log_in(browser, name) for name in hub.names[:2]]
        for lab in labs:
            lab.wait_for_kernel()
        yield labs
        for lab in labs:
            lab.page.close()


@pytest.fixture(scope="class")
def cards(labs):
    return [answer(lab, code) for lab, code in zip(labs, [RIGHT, WRONG], strict=True)]


@pytest.fixture(scope="class")
def snapshot(hub, cards):
    said = hub.btlab("collect", hub.places.homes, "--out", hub.places.top / "snapshots")
    assert f"{hub.names[2]}: Has no notebook" in said and "from 2 of 3 students" in said
    [snapshot] = (hub.places.top / "snapshots").iterdir()
    return snapshot


class TestTwoStudentsWork:
    def test_each_lands_on_the_welcome_page_with_no_offer_of_news(self, labs):
        for lab in labs:
            opened = lab.page.evaluate("jupyterapp.shell.currentWidget.context.path")
            assert opened == "tutorials/00-welcome.ipynb"
            news = "@jupyterlab/apputils-extension:announcements"
            assert not lab.page.evaluate(f"jupyterapp.isPluginActivated({news!r})")

    def test_checks_answer_them(self, labs, cards):
        assert ["Where is the fox?" in card for card in cards] == [False, True]
        assert [lab.trouble() + lab.errors for lab in labs] == [[], []]

    def test_they_are_collected_and_graded(self, hub, snapshot):
        hub.btlab("grade", snapshot, "--lesson", SOLVED, "--out", "results")
        with (hub.teacher / "results/grades.csv").open(encoding="utf-8-sig") as file:
            rows = {row["student"]: (row["status"], row["total"]) for row in csv.DictReader(file)}
        absent = ("missing: The folder holds no notebook.", "")
        assert rows == dict(zip(hub.names, [("graded", "1"), ("graded", "0"), absent], strict=True))

    def test_a_wrong_password_is_refused(self, hub, labs, browser):
        page = hub.submit_login(browser, hub.names[2], "not the password")
        expect(page.get_by_text("Invalid username or password")).to_be_visible()
        page.close()

    def test_a_kernel_has_no_port_on_which_a_classmate_could_listen(self, labs):
        info = "__import__('ipykernel').get_connection_info(unpack=True)['transport']"
        assert labs[0].evaluate(info) == "ipc"

    @with_accounts
    def test_the_course_is_copied_as_the_student(self, hub, labs):
        for name, lab in zip(hub.names, labs, strict=False):
            assert lab.evaluate("__import__('pwd').getpwuid(__import__('os').getuid())[0]") == name
            assert {path.owner() for path in [lab.folder, *lab.folder.rglob("*")]} == {name}

    @with_accounts
    def test_a_student_reads_no_classmates_work_and_no_solution(self, hub, labs, snapshot):
        ana, ben = labs
        ben.execute(PROBE)
        private = [hub.places.private / name for name in ("passwords.csv", "privkey.pem")]
        secret = [ana.folder / LESSON, snapshot / hub.names[0] / LESSON, hub.teacher / SOLVED]
        assert all(path.is_file() for path in [*secret, *private])
        tried = [str(path) for path in [ben.folder / LESSON, *secret, *private, hub.places.homes]]
        assert ben.evaluate(f"list(filter(opens, {tried}))") == tried[:1]
        everywhere = f"{str(hub.teacher.parent)!r}"
        assert ben.evaluate(f"holding({everywhere}, 'def can_snack')")  # The blank, in the wheel.
        for top in (everywhere, "pathlib.Path.home()"):
            assert ben.evaluate(f"holding({top}, 'BEGIN SOLUTION')") == []


@pytest.fixture(scope="module")
def own_course(hub):
    """Run `btlab hub` again, with a course of the teacher's."""
    solved = "### BEGIN SOLUTION\nway_in = 'through the cellar'\n### END SOLUTION"
    (hub.teacher / "own").mkdir()
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(solved)])
    nbformat.write(notebook, hub.teacher / "own/doors.ipynb")
    before = {path: path.read_bytes() for path in hub.places.private.iterdir()}
    hub.btlab("hub", hub.places.top, "--students", "names.txt", "--from", "own")
    assert {path: path.read_bytes() for path in hub.places.private.iterdir()} == before


@with_accounts
def test_a_teachers_course_arrives_blank_and_an_idle_server_is_stopped(hub, own_course, browser):
    name = hub.names[2]
    with hub.running(idle_minutes=0.05):
        page = hub.submit_login(browser, name, hub.passwords[name])
        hub.wait_for_log(f"User {name} took")
        page.close()
        hub.wait_for_log(f"Culling server {name}")
        owners = lambda: {each.info["username"] for each in psutil.process_iter(["username"])}  # noqa: E731
        wait_until(lambda: name not in owners(), "the student has no process", 120)
    for folder in (hub.places.course, hub.places.homes / name):
        copy = (folder / "doors.ipynb").read_text()
        assert "way_in" in copy and "cellar" not in copy


def test_the_shipped_settings_give_systemd_the_limits(hub):
    """Ask the real spawner for a server, and catch what it would tell systemd."""
    code = """
import asyncio, json, types
from jupyterhub.app import JupyterHub
from systemdspawner import systemd
app = JupyterHub()
app.load_config_file("jupyterhub_config.py")
user = types.SimpleNamespace(name="nobody", id=1)
spawner = app.spawner_class(config=app.config, user=user)
async def no(unit): return False
async def show(unit, **given):
    cores = spawner.environment["LOKY_MAX_CPU_COUNT"](spawner)
    raise SystemExit(print(json.dumps(given["properties"] | {"cores for a sweep": cores})))
systemd.service_running = systemd.service_failed = no
systemd.start_transient_service, spawner.get_env = show, dict
asyncio.run(spawner.start())
"""
    command = [hub.places.python, "-I", "-c", code]
    given = json.loads(subprocess.check_output(command, cwd=hub.places.private))
    limits = {"MemoryMax": 2**30, "MemorySwapMax": "0", "CPUQuota": "100%", "TasksMax": "512"}
    assert given.items() >= (limits | {"NoNewPrivileges": "yes", "PrivateTmp": "yes"}).items()
    assert given["cores for a sweep"] == "1"


def test_the_lines_for_oauth_are_real_settings_and_admit_only_the_class(hub):
    code = """
import pathlib
from jupyterhub.app import JupyterHub
shipped = pathlib.Path("jupyterhub_config.py").read_text()
pathlib.Path("oauth.py").write_text(shipped.replace("# c.", "c."))
app = JupyterHub()
app.load_config_file("oauth.py")
login = app.authenticator_class(config=app.config)
print(login.login_service, login.allow_all, login.allow_existing_users, login.username_claim)
print(set(app.config.GenericOAuthenticator) - set(login.trait_names(config=True)))
"""
    command = [hub.places.python, "-I", "-c", code]
    said = subprocess.check_output(command, cwd=hub.places.private, text=True)
    assert said.splitlines() == ["your school False False preferred_username", "set()"]
