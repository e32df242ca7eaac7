"""What a hub runs as a student: it copies the course to their home, and starts their server.

BTLAB_COURSE may name a teacher's own folder. Any arguments go to `jupyterhub-singleuser`.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp
from urllib.parse import quote

from btlab.course.contents import first_notebook
from btlab.course.copies.receipt import read_receipt
from btlab.course.start import JUPYTER_SETTINGS

OPTIONS = [
    # On TCP, any account of the machine could listen to a kernel's code and outputs.
    "--KernelManager.transport=ipc",
    "--LabApp.extension_manager=readonly",
]


def main() -> None:
    """Bring the student's course up to date, and become their server."""
    os.umask(0o077)
    home, course = Path.home(), os.environ.get("BTLAB_COURSE")
    copy = [sys.executable, "-I", "-m", "btlab", "start", str(home), "--copy-only"]
    # If this fails, as on a full disk, it says why in the log. The student still gets in.
    subprocess.run([*copy, "--from", course] if course else copy, check=False)
    if notebooks := [name for name in read_receipt(home).files if name.endswith(".ipynb")]:
        page = f"/lab/tree/{quote(first_notebook(notebooks))}"
        os.environ.setdefault("JUPYTERHUB_DEFAULT_URL", page)
    os.environ["JUPYTER_CONFIG_PATH"] = str(JUPYTER_SETTINGS)
    # The kernels' sockets go here. In a home, their paths would be longer than Linux allows.
    os.environ["JUPYTER_RUNTIME_DIR"] = mkdtemp(prefix="btlab-")
    server = [sys.executable, "-I", "-m", "jupyterhub.singleuser", f"--ServerApp.root_dir={home}"]
    os.execv(sys.executable, [*server, *OPTIONS, *sys.argv[1:]])


if __name__ == "__main__":
    main()
