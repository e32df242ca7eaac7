"""Making the downloads smaller and quicker to load. This runs inside Pyodide, under Node.

A browser keeps no bytecode, so each kernel would compile all that it imports. But bytecode is twice
the size of source. So what every kernel imports travels as bytecode, and the rest as source.
"""

import marshal
import re
import sys
from importlib import import_module, invalidate_caches
from importlib.util import MAGIC_NUMBER
from io import BytesIO
from pathlib import Path
from site import getsitepackages
from zipfile import ZIP_DEFLATED, ZipFile

UNUSED = re.compile(
    r"(^|/)tests/|/$|\.data/|\.(pyi|pxd|pyx|a|c|h|map)$|-linux-gnu\.so$|_tests\.cpython"
    r"|^numpy/(f2py|_pyinstaller|random/_examples)/|^(anywidget|ipycanvas)/(nb|lab)extension/"
    # IPython colours only Python, and the languages of its cell magics.
    r"|^pygments/lexers/(?!(__init__|_mapping|_css_builtins|css|data|diff|html|javascript|jvm|lisp"
    r"|_scheme_builtins|markup|perl|python|ruby|shell|special)\.py)"
)
AT_THE_START = [
    *("IPython.core.application", "IPython.core.shellapp", "anywidget", "graphviz", "jinja2"),
    *("micropip", "numpy.typing", "tinycss2.color3", "difflib", "gzip", "secrets", "statistics"),
    "xml.etree.ElementTree",
]
"""These, and what they import, are loaded before the first view shows."""
HEADER = MAGIC_NUMBER + bytes(12)
"""How a .pyc file begins, if there is no source to compare it with."""


def shrink_all(folder: Path) -> None:
    wheels, site = list(folder.glob("*.whl")), getsitepackages()[0]
    for wheel in wheels:
        with ZipFile(wheel) as archive:
            archive.extractall(site, [it for it in archive.namelist() if not UNUSED.search(it)])
    invalidate_caches()
    for name in AT_THE_START:
        import_module(name)
    import_module("IPython").InteractiveShell.instance()
    loaded = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    for wheel in wheels:
        shrink(wheel, site, loaded)
    shrink(folder / "python_stdlib.zip", "/lib/python314.zip", loaded)


def shrink(archive: Path, home: str, loaded: set[str | None]) -> None:
    """Rewrite an archive, whose files are in the folder `home` once it is installed."""
    with ZipFile(BytesIO(archive.read_bytes())) as old, ZipFile(archive, "w") as new:
        for member in old.infolist():
            if UNUSED.search(member.filename):
                continue
            content, path = old.read(member), f"{home}/{member.filename}"
            if path.endswith(".py") and path in loaded:
                code = compile(content, path, "exec", dont_inherit=True)
                member.filename, content = f"{member.filename}c", HEADER + marshal.dumps(code)
            new.writestr(member, content, ZIP_DEFLATED)
