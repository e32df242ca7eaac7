"""A hub on loopback, from the configuration that `btlab hub` writes. The benchmark uses it too.

As root with CI or BTLAB_REAL_ACCOUNTS set, it has real Unix accounts, named btlab-test-..., and PAM
checks their passwords. They are removed afterwards. Otherwise the login and the spawner are mocks,
and every student runs as you. Either way, systemd does not start the servers, so no limit holds.
"""

import os
import secrets
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from btlab.course.hub import accounts, installing
from btlab.course.hub.places import Places
from tests.lab import ROOT, Lab, wait_until

IS_ASKED = bool(os.environ.get("CI") or os.environ.get("BTLAB_REAL_ACCOUNTS"))
IS_REAL = sys.platform == "linux" and os.geteuid() == 0 and IS_ASKED
LOOPBACK = """
c.JupyterHub.bind_url = "https://127.0.0.1:{0}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{1}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{2}"
c.JupyterHub.cleanup_servers = True
c.Spawner.args += ["--LabApp.expose_app_in_browser=True"]
"""
REAL = 'c.JupyterHub.spawner_class = "localprocess"\n'
MOCK = """
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.Authenticator.allowed_users = {names!r}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = "{homes}/{{username}}"
c.Spawner.args += ["--allow-root"]
"""


@contextmanager
def installed(*students):
    """Yield a hub that is set up for these students, and is not running."""
    names = [f"btlab-test-{name}-{secrets.token_hex(2)}" for name in students]
    with ExitStack() as stack:
        # Students cannot enter pytest's own temporary folders.
        top = Path(stack.enter_context(TemporaryDirectory(prefix="btlab-hub-"))).resolve()
        top.chmod(0o755)
        stack.callback(remove_accounts, top / "hub/homes")
        yield Hub(top, names)


def remove_accounts(homes):
    for name in accounts.students(homes):
        subprocess.run(["userdel", "--force", name], check=True)


class Hub:
    def __init__(self, top, names):
        self.places, self.teacher, self.names = Places(top / "hub"), top / "teacher", names
        self.log = self.teacher / "hub.log"
        self.teacher.mkdir(0o700)
        for part in ("btlab", "tutorials", "notebooks"):  # The checkout itself may be open to all.
            shutil.copytree(ROOT / part, self.teacher / part)
        if IS_REAL:
            (self.teacher / "names.txt").write_text("\n".join(names))
            self.btlab("hub", self.places.top, "--students", "names.txt")
            lines = (self.places.private / "passwords.csv").read_text().split()
            self.passwords, self.changes = dict(line.split(",") for line in lines), REAL
        else:
            installing.install(self.places, None, Path(sys.executable))
            password = secrets.token_hex()
            self.passwords = dict.fromkeys(names, password)
            self.changes = MOCK.format(password=password, names=set(names), homes=self.places.homes)
            for name in names:
                (self.places.homes / name).mkdir()

    def btlab(self, *words):
        """Run the teacher's btlab, and return all that it says."""
        command = [sys.executable, "-m", "btlab", *words]
        done = subprocess.run(command, cwd=self.teacher, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    @contextmanager
    def running(self, idle_minutes=60, more=""):
        with ExitStack() as stack:
            probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
            ports = [probe.getsockname()[1] for probe in probes]
        shipped = (self.places.private / "jupyterhub_config.py").read_text()
        shipped = shipped.replace("idle_minutes=60", f"idle_minutes={idle_minutes}")
        config = self.places.private / "on_loopback.py"
        config.write_text(shipped + LOOPBACK.format(*ports) + self.changes + more)
        command = [self.places.env / "bin/jupyterhub", "--config", config]
        plain = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        self.address = f"https://127.0.0.1:{ports[0]}"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command, cwd=self.places.private, env=plain, stdout=log, stderr=log
            )
        try:
            self.wait_for_log("JupyterHub is now running")
            yield self
        finally:
            self.process.terminate()
            self.process.wait(120)
            print(self.log.read_text()[-8000:], file=sys.stderr)

    def wait_for_log(self, words):
        def is_there():
            assert self.process.poll() is None, self.log.read_text()
            return words in self.log.read_text()

        wait_until(is_there, f"the hub's log says {words!r}", 180)

    def submit_login(self, browser, name, password):
        """Fill in the login page in a browser of its own, and return that page."""
        page = browser.new_page(ignore_https_errors=True, viewport={"width": 1366, "height": 768})
        page.goto(self.address)
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Sign in").click(timeout=180_000)
        return page

    def log_in(self, browser, name):
        """Return the student's JupyterLab."""
        page = self.submit_login(browser, name, self.passwords[name])
        page.wait_for_url(f"**/user/{name}/lab**", timeout=300_000)
        return Lab(page, self.places.homes / name, None)
