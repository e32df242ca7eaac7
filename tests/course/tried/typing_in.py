"""Short ways to write the cells of the tables beside this file."""

from textwrap import dedent, indent


def function(head, body):
    return f"import math\nfrom btlab import *\ndef {head}:\n{indent(dedent(body), '    ')}\n"


def variations(head, usual):
    """Return a maker of cells that define a function: from a body, or a change to `usual`."""

    def source(old=usual, new=None):
        assert new is None or old in usual
        return function(head, old if new is None else usual.replace(old, new))

    return source
