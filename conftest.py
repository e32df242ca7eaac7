"""Settings for every test, the examples in the docs included."""

import compileall
import doctest
import gc
import os
import re
import sys

import pygal
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.notebooks", "tests.scheduling"]

# The tests keep every core busy, so NumPy's threads would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Otherwise checks would count as the progress of whoever owns the checkout.
os.environ["BTLAB_PROGRESS"] = "off"

# pygal's import hook is of a kind that Python has dropped, and pytest's importer trips over it.
sys.meta_path[:] = [hook for hook in sys.meta_path if not isinstance(hook, pygal.PluginImportFixer)]

# The same examples on every run and every machine, however slow.
settings.register_profile(
    "quick", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
# For a longer search with new examples: pytest --hypothesis-profile=thorough
settings.register_profile(
    "thorough", settings.get_profile("quick"), derandomize=False, max_examples=2_000
)
settings.load_profile("quick")

FENCE = re.compile(r"^ *```.*$", re.MULTILINE)


class MarkdownParser(doctest.DocTestParser):
    """Ends an example's output at a closing fence, as doctest does at a blank line."""

    def parse(self, string, name="<string>"):
        return super().parse(FENCE.sub("", string), name)


# pytest has no setting for the parser, and looks this name up for each text file.
doctest.DocTestParser = MarkdownParser


def pytest_sessionstart(session):
    # Hundreds of kernels and graders import btlab. Where Python is told to write no bytecode, as
    # in many containers, each of them would compile it again.
    compileall.compile_dir(session.config.rootpath / "btlab", quiet=2)


def pytest_collection_finish():
    gc.freeze()  # Otherwise every long recording makes Python search all of pytest for garbage.
