"""What the built site holds."""

import html
import json
import re
import zipfile
from io import BytesIO

import pytest

from btlab.course.contents import solved_files
from btlab.course.site.lite.builder import run_builder
from btlab.course.syllabus import lessons
from btlab.trees import TreeError

pytestmark = pytest.mark.slow

SOLUTION = re.compile(r"### BEGIN SOLUTION(.*?)### END SOLUTION", re.S)


def squeezed(text):
    """Return the letters and digits of code, the same from a module, from JSON and from a page."""
    text = re.sub(r"\\u00(3c|3e|26|27)", lambda found: chr(int(found[1], 16)), text, flags=re.I)
    text = html.unescape(re.sub(r"</?(span|code|pre|a|div)\b[^<>]*>|\\+n", "", text))
    return re.sub(r"[\W_]+", "", text)


def texts_in(name, content):
    if name.endswith(".whl"):
        with zipfile.ZipFile(BytesIO(content)) as wheel:
            for inner in wheel.namelist() if "btlab" in name else []:
                yield from texts_in(f"{name}/{inner}", wheel.read(inner))
    else:
        yield name, squeezed(content.decode(errors="ignore"))


def solutions_in(files):
    """Return the names of the files that hold one of the course's longer answers."""
    cells = (cell for it in solved_files().values() for cell in json.loads(it)["cells"])
    answers = {squeezed(it) for cell in cells for it in SOLUTION.findall("".join(cell["source"]))}
    answers = {answer for answer in answers if len(answer) > 40}
    texts = (each for name, content in files for each in texts_in(name, content))
    return {name: found for name, text in texts if (found := [a for a in answers if a in text])}


def test_no_solution_is_anywhere_in_the_site(built_site):
    assert len(solutions_in(solved_files().items())) == len(lessons())
    names = [it.relative_to(built_site).as_posix() for it in built_site.rglob("*") if it.is_file()]
    ours = [name for name in names if not name.startswith(("run/build/", "run/extensions/"))]
    assert any(re.search(r"btlab.*\.whl", name) for name in ours)
    assert any("search" in name for name in ours)
    assert solutions_in((name, (built_site / name).read_bytes()) for name in ours) == {}


def test_the_site_has_only_its_own_extensions_at_the_versions_of_its_wheels(built_site):
    run = built_site / "run"
    config = json.loads((run / "jupyter-lite.json").read_bytes())["jupyter-config-data"]
    assert {extension["name"] for extension in config["federated_extensions"]} == {
        "@jupyter-widgets/jupyterlab-manager",
        "@jupyterlite/pyodide-kernel-extension",
        "anywidget",
        "ipycanvas",
    }
    wheels = json.loads((run / "runtime/pyodide-lock.json").read_bytes())["packages"]
    for name in ("anywidget", "ipycanvas"):
        extension = json.loads((run / "extensions" / name / "package.json").read_bytes())
        assert extension["version"] == wheels[name]["version"]


def test_a_failure_of_jupyterlites_builder_is_explained(tmp_path):
    with pytest.raises(TreeError, match=r"(?s)JupyterLite could not be built.*missing\.whl"):
        run_builder(tmp_path, [tmp_path / "missing.whl"], {}, tmp_path / "out")
