"""Running the programs that set up a hub."""

import subprocess
from pathlib import Path

from btlab.trees import TreeError


def run(*command: str | Path, fix: str, given: str = "") -> None:
    """Run a command on the input `given`. If it fails, raise its last words and the `fix`."""
    try:
        done = subprocess.run(
            command, input=given, capture_output=True, text=True, errors="replace", cwd="/"
        )
    except OSError as error:
        raise TreeError(f"Cannot run {command[0]}: {error.strerror}. {fix}") from error
    if done.returncode:
        said = "\n".join((done.stderr or done.stdout).splitlines()[-10:])
        raise TreeError(f"{' '.join(map(str, command))} failed:\n{said}\n{fix}")
