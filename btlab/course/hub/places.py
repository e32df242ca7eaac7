"""Where a hub keeps each thing, inside its one folder."""

from pathlib import Path
from typing import NamedTuple


class Places(NamedTuple):
    """The parts of a hub's folder."""

    top: Path

    @property
    def env(self) -> Path:
        """The virtual environment of the hub and its students. Its btlab has no solutions."""
        return self.top / "env"

    @property
    def python(self) -> Path:
        return self.env / "bin/python"

    @property
    def proxy(self) -> Path:
        """The npm project that has JupyterHub's proxy."""
        return self.top / "proxy"

    @property
    def course(self) -> Path:
        """The students' version of a teacher's own course, if there is one."""
        return self.top / "course"

    @property
    def homes(self) -> Path:
        return self.top / "homes"

    @property
    def private(self) -> Path:
        """What only root may read: the settings, the passwords, and the hub's database and keys."""
        return self.top / "private"
