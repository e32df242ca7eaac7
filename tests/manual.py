"""Examples from the manual, for tests that take them further."""

import doctest
from pathlib import Path

NODES = Path(__file__).parents[1] / "docs" / "nodes.md"


def vote_cell():
    """Return the manual's own composite and a tree of it, `fly`, as one notebook cell."""
    examples = doctest.DocTestParser().get_examples(NODES.read_text(encoding="utf-8"))
    wanted = [e.source for e in examples if e.source.startswith(("class Vote", "fly = "))]
    return "".join(["from btlab import *\n", *wanted])
