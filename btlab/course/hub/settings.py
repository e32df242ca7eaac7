"""The configuration of JupyterHub for a class. A hub's jupyterhub_config.py starts from it."""

import os
from math import ceil
from pathlib import Path
from typing import Any

from btlab.course.hub.accounts import students
from btlab.course.hub.places import Places

CERTBOT = Path("/etc/letsencrypt/live/btlab")
"""Where `certbot certonly --cert-name btlab` puts its certificate."""


def configure(c: Any, folder: str | Path, *, idle_minutes: float = 60) -> None:
    """Configure the hub that `btlab hub` has set up.

    Args:
        c: JupyterHub's configuration.
        folder: The hub's folder.
        idle_minutes: A kernel that is idle for this long is stopped, and a server after twice this.
    """
    places = Places(Path(folder))
    _serve(c, places)
    _log_in(c, places)
    _spawn(c, places)
    _cull(c, places, round(idle_minutes * 60))


def _serve(c: Any, places: Places) -> None:
    keys = CERTBOT if CERTBOT.is_dir() else places.private
    c.JupyterHub.bind_url = "https://:443"
    c.JupyterHub.ssl_cert = str(keys / "fullchain.pem")
    c.JupyterHub.ssl_key = str(keys / "privkey.pem")
    c.JupyterHub.db_url = f"sqlite:///{places.private / 'jupyterhub.sqlite'}"
    c.JupyterHub.upgrade_db = True
    c.JupyterHub.cookie_secret_file = str(places.private / "cookie_secret")
    c.JupyterHub.cleanup_servers = False  # Students work on through a restart of the hub.
    c.ConfigurableHTTPProxy.command = [
        str(places.proxy / "node_modules/.bin/configurable-http-proxy")
    ]


def _log_in(c: Any, places: Places) -> None:
    c.JupyterHub.authenticator_class = "pam"
    c.Authenticator.allowed_users = set(students(places.homes))
    c.Authenticator.allow_existing_users = False  # Or a student who has left could still log in.
    c.Authenticator.delete_invalid_users = True


def _spawn(c: Any, places: Places) -> None:
    c.JupyterHub.spawner_class = "systemd"
    c.SystemdSpawner.unit_name_template = "btlab-student-{USERNAME}"
    c.SystemdSpawner.isolate_tmp = c.SystemdSpawner.isolate_devices = True
    c.SystemdSpawner.unit_extra_properties = {"MemorySwapMax": "0", "TasksMax": "512"}
    c.Spawner.cmd = [str(places.python), "-I", "-m", "btlab.course.hub.server"]
    c.Spawner.environment = {
        "PATH": f"{places.env / 'bin'}:/usr/local/bin:/usr/bin:/bin",
        "BTLAB_COURSE": str(places.course) if places.course.is_dir() else "",
        "OPENBLAS_NUM_THREADS": "1",  # NumPy would start a thread for each core, in every kernel.
        # `sweep` would start a process for each core, since joblib cannot see systemd's limit.
        "LOKY_MAX_CPU_COUNT": lambda spawner: str(ceil(spawner.cpu_limit or os.cpu_count() or 1)),
    }
    c.Spawner.start_timeout = c.Spawner.http_timeout = 300  # A class logs in all at once.


def _cull(c: Any, places: Places, seconds: int) -> None:
    every = max(1, seconds // 12)
    c.Spawner.args = [
        f"--MappingKernelManager.cull_idle_timeout={seconds}",
        f"--MappingKernelManager.cull_interval={every}",
        "--MappingKernelManager.cull_connected=True",  # A forgotten tab stays connected.
    ]
    culler = [str(places.python), "-m", "jupyterhub_idle_culler"]
    culler += [f"--timeout={2 * seconds}", f"--cull-every={every}"]
    c.JupyterHub.services = [{"name": "culler", "command": culler}]
    scopes = ["list:users", "read:users:activity", "read:servers", "delete:servers"]
    c.JupyterHub.load_roles = [{"name": "culler", "services": ["culler"], "scopes": scopes}]
