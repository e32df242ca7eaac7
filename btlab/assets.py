"""Scripts and style sheets, each as one text that holds whatever it imports."""

import posixpath
import re
from functools import cache
from importlib.resources import files
from urllib.parse import quote

SCRIPT_IMPORT = re.compile(r'(?<=from ")\.\.?/[^"]+(?=";$)', re.MULTILINE)
STYLE_IMPORT = re.compile(r'^@import "([^"]+)";$', re.MULTILINE)


@cache
def asset(name: str) -> str:
    """Return a .js or .css file, named by its path in the package, as in "views/tree/pane.js".

    A widget or an exported page has no address from which to fetch other files. So an imported
    script becomes a data: URL, which keeps it a module of its own, and an imported sheet is pasted.
    """

    def imported(relative: str) -> str:
        return asset(posixpath.normpath(f"{name}/../{relative}"))

    text = (files("btlab") / name).read_text(encoding="utf-8")
    if name.endswith(".css"):
        return STYLE_IMPORT.sub(lambda found: imported(found[1]), text)
    # The comment makes the browser's errors name the file, and not its long URL.
    text += f"//# sourceURL=btlab/{name}\n"
    return SCRIPT_IMPORT.sub(lambda found: _data_url(imported(found[0])), text)


def _data_url(script: str) -> str:
    # Base64 would make a module a third longer at each level of imports.
    return f"data:text/javascript,{quote(script, safe=' !$&()*+,/:;=>?@[]^`{|}')}"
