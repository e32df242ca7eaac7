import subprocess
import sys

HEAVY = ["anywidget", "graphviz", "ipycanvas", "ipywidgets", "IPython", "nbformat", "numpy", "PIL"]
HEAVY += ["lark", "pygraphviz", "py_trees", "shapely"]


def loaded_by(code):
    script = f"{code}\nimport sys; print(*{{name.partition('.')[0] for name in sys.modules}})"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    return set(done.stdout.split())


def test_btlab_loads_no_drawing_library_until_it_draws():
    code = "from btlab import *; import btlab.worlds; debug(Stub('a')).step(3)"
    assert loaded_by(code).isdisjoint(HEAVY)
    assert "graphviz" in loaded_by(code + "; draw(Stub('a'))")


def test_btlab_needs_only_the_standard_library_to_tick():
    before = loaded_by("")
    assert loaded_by("import btlab") - before - sys.stdlib_module_names <= {"btlab"}
