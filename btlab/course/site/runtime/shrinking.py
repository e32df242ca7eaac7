"""Making the downloads smaller and quicker to load. This runs inside Pyodide, under Node.

A browser keeps no bytecode, so each kernel would compile all that it imports. The libraries
therefore travel as bytecode alone. btlab keeps its source, which students read.
"""

import marshal
import re
import sysconfig
import warnings
from importlib.util import MAGIC_NUMBER
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

UNUSED = re.compile(
    r"(^|/)tests/|/$|\.data/|\.(pyi|pxd|pyx|a|c|h|map)$|-linux-gnu\.so$|_tests\.cpython"
    r"|^numpy/(f2py|_pyinstaller|random/_examples)/|^(anywidget|ipycanvas)/(nb|lab)extension/"
    # IPython colours only Python, and the languages of its cell magics.
    r"|^pygments/lexers/(?!(__init__|_mapping|_css_builtins|css|data|diff|html|javascript|jvm|lisp"
    r"|_scheme_builtins|markup|perl|python|ruby|shell|special)\.py)"
)
HEADER = MAGIC_NUMBER + bytes(12)
"""How a .pyc file begins, if there is no source to compare it with."""


def shrink_all(folder: Path) -> None:
    warnings.simplefilter("ignore", SyntaxWarning)
    for wheel in folder.glob("*.whl"):
        shrink(wheel, sysconfig.get_path("purelib"))
    shrink(folder / "python_stdlib.zip", sysconfig.get_path("stdlib"))


def shrink(archive: Path, home: str) -> None:
    """Rewrite an archive. Tracebacks will place its files in the folder `home`."""
    with ZipFile(BytesIO(archive.read_bytes())) as old, ZipFile(archive, "w") as new:
        for member in old.infolist():
            if UNUSED.search(member.filename):
                continue
            content = old.read(member)
            if member.filename.endswith(".py"):
                code = compile(content, f"{home}/{member.filename}", "exec", dont_inherit=True)
                member.filename, content = f"{member.filename}c", HEADER + marshal.dumps(code)
            new.writestr(member, content, ZIP_DEFLATED, 9)
