"""`btlab hub`: making a folder from which JupyterHub serves a class, or bringing it up to date."""

import os
import re
import shutil
import stat
import sys
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from btlab.course import student_wheel
from btlab.course.contents import student_files
from btlab.course.hub import accounts
from btlab.course.hub.places import Places
from btlab.course.hub.programs import run
from btlab.course.syllabus import MATERIAL
from btlab.course.writing import write_files
from btlab.trees import TreeError

PROXY = "configurable-http-proxy@5.3.0"
PACKAGES = [
    "jupyterhub>=6.1,<7",
    "jupyterhub-idle-culler>=2,<3",
    "jupyterhub-systemdspawner>=1.0.2,<2",
    "oauthenticator>=17,<18",
]
CONFIG, SERVICE, PASSWORDS = "jupyterhub_config.py", "btlab-hub.service", "passwords.csv"
APT = "On Debian or Ubuntu, run: apt install python3-venv npm openssl"


def set_up(folder: Path, students: Path | None, source: Path | None, python: Path) -> None:
    """Check that nothing would be exposed, then install the hub and make the students' accounts."""
    if sys.platform != "linux" or os.geteuid() != 0:
        raise TreeError("btlab hub makes Unix accounts. Run it as root, on a Linux server.")
    places = Places(folder.expanduser().resolve())
    names = accounts.read_names(students.expanduser()) if students else []
    course = student_files(source) if source else None
    check_folder(places)
    check_rights(places, source, python)
    accounts.check_free(names, places.homes)
    os.umask(0o022)  # Students must be able to read what is installed.
    try:
        install(places, course, python)
        accounts.enrol(names, places.homes, places.private / PASSWORDS)
    except OSError as error:
        raise TreeError(
            f"Cannot write {error.filename or places.top}: {error.strerror}. Mend that, and run "
            "the command again. The students' work is as it was."
        ) from error
    print(f"The hub is in {places.top}")
    if count := len(accounts.students(places.homes)):
        print(f"Students: {count}. Their first passwords are in {places.private / PASSWORDS}")
    else:
        print("It has no students yet. Add them with --students.")
    print("Start it, or start it again, with:")
    print(f"    systemctl enable {places.top / SERVICE} && systemctl restart btlab-hub")


def check_folder(places: Places) -> None:
    """Refuse a folder that holds something else, or that systemd could not be told of."""
    top = places.top
    if not re.fullmatch(r"[\w/.+-]+", str(top), re.ASCII):
        raise TreeError(f"{top} has a space or an unusual sign. Choose a name such as /srv/btlab.")
    if top.exists() and not (top / SERVICE).is_file() and (top.is_file() or any(top.iterdir())):
        raise TreeError(f"{top} is in use, and is not a hub. Name a new or empty folder.")


def check_rights(places: Places, source: Path | None, python: Path) -> None:
    """Refuse if students could open a solution, or could not open what they need."""
    for secret in filter(None, [MATERIAL / "tutorials/solutions", source and source.expanduser()]):
        if secret.exists() and not _closed_above(secret):
            raise TreeError(
                f"Students could read the solutions in {secret}. Move that folder into /root, or "
                f"close it with: chmod go= {secret}"
            )
    if closed := _closed_above(places.top):
        raise TreeError(f"Students cannot enter {closed}. Put the hub elsewhere, as in /srv/btlab.")
    if closed := _closed_above(python):
        raise TreeError(
            f"Students cannot run {python}, since {closed} is closed to them. Give --python one "
            "that is installed for everyone."
        )


def _closed_above(path: Path) -> Path | None:
    """Return a folder on the way to `path`, or `path` itself, that other accounts cannot enter."""
    way = [path.resolve(), *path.resolve().parents]
    return next((it for it in way if it.exists() and not it.stat().st_mode & stat.S_IXOTH), None)


def install(places: Places, course: dict[str, bytes] | None, python: Path) -> None:
    """Fill the hub's folder. The homes, the settings and, if `course` is None, the course stay."""
    places.top.mkdir(parents=True, exist_ok=True)
    (places.top / SERVICE).write_text(_filled(SERVICE, places))
    places.private.mkdir(0o700, exist_ok=True)
    places.homes.mkdir(0o711, exist_ok=True)
    if not (places.private / CONFIG).exists():
        (places.private / CONFIG).write_text(_filled("jupyterhub_config.txt", places))
    if not (places.private / "fullchain.pem").exists():
        _sign_own_certificate(places.private)
    _install_proxy(places)
    _install_packages(places, python)
    if course:
        _replace_course(places, course)


def _filled(name: str, places: Places) -> str:
    return Template(Path(__file__).with_name(name).read_text()).substitute(folder=places.top)


def _sign_own_certificate(folder: Path) -> None:
    """Make a certificate, so that no password is sent in the clear while there is no real one."""
    request = "req -x509 -newkey rsa:2048 -nodes -days 365 -subj /CN=btlab"
    files = ["-keyout", str(folder / "privkey.pem"), "-out", str(folder / "fullchain.pem")]
    run("openssl", *request.split(), *files, fix=APT)


def _install_proxy(places: Places) -> None:
    print("Installing the proxy, with npm.", flush=True)
    quiet = ["--ignore-scripts", "--no-audit", "--no-fund"]
    fix = f"It needs npm and the network. {APT}"
    run("npm", "install", "--prefix", places.proxy, *quiet, PROXY, fix=fix)


def _install_packages(places: Places, python: Path) -> None:
    print("Installing JupyterHub and a btlab without solutions, with pip.", flush=True)
    if not (places.env / "bin/pip").exists():
        fix = f"It needs Python 3.11 or later, which --python can name. {APT}"
        run(python, "-m", "venv", places.env, fix=fix)
    # With -I, pip cannot take a btlab on PYTHONPATH for one that is installed.
    pip = places.python, "-I", "-m", "pip", "install"
    fix = "It needs the network, room on the disk, and Python 3.11 or later."
    with TemporaryDirectory() as scratch:
        wheel = student_wheel.build(Path(scratch))
        if (places.env / "bin/btlab").exists():  # A newer btlab may have the same version number.
            run(*pip, "--force-reinstall", "--no-deps", wheel, fix=fix)
        run(*pip, wheel, *PACKAGES, fix=fix)


def _replace_course(places: Places, course: dict[str, bytes]) -> None:
    with TemporaryDirectory(prefix=".", dir=places.top) as scratch:
        write_files(course, Path(scratch, "new"))
        if places.course.exists():
            shutil.move(places.course, scratch)
        Path(scratch, "new").rename(places.course)
