"""The students' Unix accounts. A student is any account whose home is in the hub's homes."""

import re
import secrets
from pathlib import Path

from btlab.course.hub.programs import run
from btlab.trees import TreeError

NAME = re.compile(r"[a-z][a-z0-9_.-]{0,31}")
LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # None of these looks like another.
MAX_BYTES = 1_000_000


def read_names(path: Path) -> list[str]:
    """Return the login names in a file that has one on each line, in lower case as the hub does."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise TreeError(f"{path} is over the limit of 1 MB. Give a list of login names.")
        lines = content.decode("utf-8-sig").lower().splitlines()
    except OSError as error:
        raise TreeError(f"Cannot read {path}: {error.strerror}. Check --students.") from error
    except UnicodeError as error:
        raise TreeError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    names: dict[str, int] = {}
    for number, line in enumerate(lines, 1):
        if not (name := line.strip()):
            continue
        if not NAME.fullmatch(name):
            raise TreeError(
                f"Line {number} of {path}, {name[:40]!r}, cannot be a login name. Put one name on "
                "each line: a letter from a to z, then up to 31 letters, digits or any of . _ -"
            )
        if names.setdefault(name, number) != number:
            raise TreeError(
                f"Lines {names[name]} and {number} of {path} both say {name}. Two students would "
                "share their work, so give each a name of their own."
            )
    if not names:
        raise TreeError(f"{path} has no names. Put one login name on each line.")
    return list(names)


def students(homes: Path) -> list[str]:
    """Return the names of the hub's students."""
    import pwd  # Windows has none.

    return [each.pw_name for each in pwd.getpwall() if Path(each.pw_dir).parent == homes]


def check_free(names: list[str], homes: Path) -> None:
    """Refuse a name that would give a student someone else's account or files."""
    import pwd

    known = students(homes)
    others = {each.pw_name for each in pwd.getpwall()}
    for name in (name for name in names if name not in known):
        if name in others:
            raise TreeError(
                f"This machine already has an account called {name}, which is not one of this "
                "hub's students. Give the student another name."
            )
        if (homes / name).exists():
            raise TreeError(
                f"{homes / name} is left from an earlier account. Move it away, or give the "
                "student another name."
            )


def enrol(names: list[str], homes: Path, passwords: Path) -> None:
    """Make the accounts that are missing, and add their first passwords to a file."""
    for name in names:
        if name not in students(homes):
            home = ["--create-home", "--base-dir", str(homes), "--key", "HOME_MODE=0700"]
            run("useradd", *home, "--shell", "/usr/sbin/nologin", name, fix="Check the name.")
            password = "".join(secrets.choice(LETTERS) for _ in range(12))
            with passwords.open("a") as file:
                file.write(f"{name},{password}\n")
            run("chpasswd", given=f"{name}:{password}\n", fix=f"Set it with: passwd {name}")
