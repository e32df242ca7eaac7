"""An error in words, for a view or a check to show."""

import site
import traceback
from pathlib import Path

from btlab.trees import TreeError

PACKAGE = Path(__file__).parents[2]
STANDARD = Path(traceback.__file__).parent
"""Where the standard library is. In a browser that is a zip, of which sysconfig knows nothing."""


def error_text(error: BaseException) -> tuple[str, str]:
    """Return what went wrong, and the last line of the user's own code that it passed through."""
    kind = "" if isinstance(error, TreeError) else f"{type(error).__name__}: "
    message = " ".join([f"{kind}{error}", *getattr(error, "__notes__", [])])
    frames = traceback.extract_tb(error.__traceback__)
    libraries = str(PACKAGE), "<frozen", str(STANDARD), *site.getsitepackages()
    theirs = [frame for frame in frames if not frame.filename.startswith(libraries)]
    if not theirs or not theirs[-1].line:
        return message, ""
    return message, f"line {theirs[-1].lineno}, in {theirs[-1].name}: {theirs[-1].line}"
