"""A script or a style sheet reaches the browser as one text, with all that it imports."""

import re
from pathlib import Path
from urllib.parse import unquote

import pytest

import btlab
from btlab.assets import asset
from btlab.views.theme import STYLES

PACKAGE = Path(btlab.__file__).parent


def names(pattern):
    return sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob(pattern))


def imports(script):
    """Return the text of each module that a script imports, failing on any other address."""
    addresses = re.findall(r"""\b(?:from|import)[\s(]*["']([^"']*/[^"']*)["']""", script)
    parts = [address.partition(",") for address in addresses]
    assert {kind for kind, _, _ in parts} <= {"data:text/javascript"}
    return [unquote(data) for _, _, data in parts]


def test_a_module_is_the_same_text_by_every_route_so_the_browser_runs_it_once():
    dom, _, tree = imports(asset("views/tree/pane.js"))
    from_tree, compact, *_ = imports(tree)
    assert from_tree == imports(compact)[0] == dom
    assert dom.startswith((PACKAGE / "views/widgets/dom.js").read_text(encoding="utf-8"))
    assert "…" in "".join(imports(asset("views/export/player.js")))


@pytest.mark.parametrize("name", names("*.js"))
def test_a_script_needs_no_other_file_and_fits_in_a_page(name):
    script = asset(name)
    imports(script)
    assert "</script" not in script.lower()
    # A module is there once for each route to it.
    assert len(script) < 100_000


@pytest.mark.parametrize("name", names("*.css"))
def test_a_style_sheet_needs_no_other_file_and_fits_in_a_page(name):
    assert not re.search(r"@import|url\(|</style", asset(name))


def test_imported_sheets_come_in_order_before_a_sheets_own_rules():
    page = asset("views/export/page.css")
    theme, tree = asset("views/widgets/theme.css"), asset("views/tree/tree.css")
    assert page.index(theme) < page.index(tree) < page.index("max-width: 1400px")


def test_states_have_the_same_colours_in_the_browser_as_in_pictures():
    found = re.findall(r'is="(\w+)"\] { --state: (#\w+);', asset("views/widgets/theme.css"))
    assert dict(found) == {state: style.color for state, style in STYLES.items()}
