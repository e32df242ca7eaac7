"""Running JupyterLite's own builder, so that nothing else on this computer gets into the site."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import entry_points
from pathlib import Path
from tempfile import TemporaryDirectory

from btlab.course.site.runtime.downloads import cached, download_wheels
from btlab.trees import TreeError

EXTENSIONS = Path(__file__).with_name("extensions.txt")
APPS = ["notebooks", "tree", "edit"]
"""The pages of Jupyter Notebook. JupyterLab would start a kernel for each tab of the last visit."""


def run_builder(
    contents: Path, extensions: Sequence[Path], config: Mapping[str, object], out: Path
) -> None:
    """Fill `out` with JupyterLite, the files in `contents`, and the extensions in these wheels."""
    addons = entry_points(group="jupyterlite.addon.v0")
    options = {
        "apps": APPS,
        "contents": [str(contents.absolute())],
        "disable_addons": [
            it.name for it in addons if not it.module.startswith("jupyterlite_core.")
        ],
        "federated_extensions": [str(wheel.absolute()) for wheel in extensions],
        "ignore_contents": [],  # By default it leaves out folders with such names as lib and build.
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "output_dir": str(out.absolute()),
    }
    environment = {k: v for k, v in os.environ.items() if not k.startswith("JUPYTER")}
    with TemporaryDirectory() as work:
        Path(work, "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": options}))
        Path(work, "jupyter-lite.json").write_text(json.dumps({"jupyter-config-data": config}))
        done = subprocess.run(
            [sys.executable, "-m", "jupyterlite_core", "build"],
            cwd=work,
            env=environment | {"JUPYTER_NO_CONFIG": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
    if done.returncode:
        ending = "\n".join(done.stdout.splitlines()[-12:])
        raise TreeError(
            "JupyterLite could not be built. Check that the disk has room, and that the extra "
            f"btlab[site] is installed. Its last words were:\n{ending}"
        )


def extension_wheels(say: Callable[[str], None]) -> list[Path]:
    """Return the wheels of the kernel's and the widgets' extensions, which are never installed."""

    def download(folder: Path) -> None:
        say("Downloading JupyterLite's extensions with pip")
        download_wheels(EXTENSIONS, folder)

    return sorted(cached("extensions", [EXTENSIONS], download).glob("*.whl"))
