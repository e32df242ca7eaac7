"""Write btlab/course/copies/earlier.json from git's history.

It has the fingerprints of every version of the course that btlab copied without keeping a list in
the student's folder. That history is closed, so a new or corrected lesson needs no new run.
"""

import json
import subprocess
from collections import defaultdict
from pathlib import Path

from btlab.course.copies.fingerprints import EARLIER, fingerprint

LAST_WITHOUT_A_LIST = "457e25a"


def git(*words: str) -> bytes:
    return subprocess.check_output(["git", *words], cwd=Path(__file__).parent.parent)


if __name__ == "__main__":
    versions = set()
    for commit in git("rev-list", LAST_WITHOUT_A_LIST).decode().split():
        for line in git("ls-tree", "-r", commit, "tutorials", "notebooks").decode().splitlines():
            versions.add(tuple(line.split(maxsplit=3)[2:]))
    found = defaultdict(set)
    for blob, name in versions:
        found[name].add(fingerprint(name, git("cat-file", "blob", blob)))
    listed = {name: sorted(prints) for name, prints in sorted(found.items())}
    EARLIER.write_text(json.dumps(listed, indent=1) + "\n", encoding="utf-8")
