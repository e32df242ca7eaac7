"""Python for the browser: Pyodide, Graphviz, GEOS and the wheels, in one folder."""

import json
import re
import shutil
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from packaging.utils import parse_wheel_filename

from btlab.course.site.runtime.downloads import prepared
from btlab.views.stage import emoji

HERE = Path(__file__).parent
LOADED_WITH = {
    "ipython": [
        *("asttokens", "decorator", "executing", "ipython-pygments-lexers", "prompt-toolkit"),
        *("pure-eval", "pygments", "stack-data", "traitlets", "wcwidth"),
    ],
    "btlab": [
        *("anywidget", "comm", "graphviz", "ipycanvas", "ipython", "ipywidgets", "jinja2"),
        *("markupsafe", "numpy", "psygnal", "tinycss2", "typing-extensions", "webencodings"),
    ],
}
"""What the first view needs, and so is fetched at the start. The rest waits to be imported."""


def assemble(folder: Path, wheel: Path, say: Callable[[str], None]) -> None:
    """Fill a folder with all that runs btlab's `wheel`. Its `btlab.mjs` exports `loadPyodide`."""
    shutil.copytree(prepared(say), folder, dirs_exist_ok=True)
    for name in "btlab.mjs", "geometry.mjs", "on_demand.py":
        shutil.copyfile(HERE / name, folder / name)
    _copy_with_emoji_apart(wheel, folder)
    lock = folder / "pyodide-lock.json"
    packages = {entry["name"]: entry for entry in map(_entry, sorted(folder.glob("*.whl")))}
    info = json.loads(lock.read_bytes())["info"]
    lock.write_text(json.dumps({"info": info, "packages": packages}), encoding="utf-8")


def _copy_with_emoji_apart(wheel: Path, folder: Path) -> None:
    """Give the emoji a wheel of their own, which only a notebook that shows one will fetch."""
    with (
        ZipFile(wheel) as whole,
        ZipFile(folder / wheel.name, "w") as rest,
        ZipFile(folder / f"{emoji.ON_THE_SITE}-1-py3-none-any.whl", "w") as apart,
    ):
        for member in whole.infolist():
            content, is_emoji = whole.read(member), member.filename.endswith(f"/{emoji.ARCHIVE}")
            if is_emoji:
                member.filename = f"{emoji.ON_THE_SITE}/{emoji.ARCHIVE}"
            (apart if is_emoji else rest).writestr(member, content, ZIP_DEFLATED)


def _entry(wheel: Path) -> dict[str, Any]:
    """Return what Pyodide's lock file says of a wheel."""
    name, version, *_ = parse_wheel_filename(wheel.name)
    with ZipFile(wheel) as archive:
        tops = {re.sub(r"/.*|\.pyc?$", "", each) for each in archive.namelist()}
    return {
        "name": name,
        "version": str(version),
        "file_name": wheel.name,
        "sha256": sha256(wheel.read_bytes()).hexdigest(),
        "install_dir": "site",
        "package_type": "package",
        "unvendored_tests": False,
        "imports": sorted(filter(str.isidentifier, tops)),
        "depends": LOADED_WITH.get(name, []),
    }
