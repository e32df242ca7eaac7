"""The reference says what the docstrings say, and the manual's links lead somewhere."""

import re
from collections import Counter
from itertools import chain
from pathlib import Path

import pytest

import btlab
from scripts import make_api_page as api

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """Yield the names that GitHub gives to a page's headings."""
    seen = Counter()
    for heading in re.findall(r"(?m)^#+ (.*)", prose(page)):
        name = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        yield f"{name}-{seen[name]}" if seen[name] else name
        seen[name] += 1


def test_the_reference_is_up_to_date():
    is_fresh = api.PAGE.read_text(encoding="utf-8") == api.page()
    assert is_fresh, "A docstring has changed. Run `python scripts/make_api_page.py`."


def test_every_public_name_and_parameter_is_explained():
    assert list(api.missing(chain(*api.sections().values()))) == []


def test_the_reference_has_every_exported_name():
    modules = btlab, btlab.steering, btlab.worlds, btlab.formats, btlab.course
    exported = {name for module in modules for name in module.__all__}
    listed = re.findall(r"(?m)^### (\w+)$", api.page())
    assert exported - set(listed) == {"SUCCESS", "FAILURE", "RUNNING", "steering"}
    assert "`SUCCESS`, `FAILURE`, `RUNNING`" in api.page()


@pytest.mark.parametrize(
    ("owner", "member", "old", "new", "complaint"),
    [
        (btlab, "record", "seed:", "", "record has no line under Args: for seed."),
        (btlab, "Wait", "until:", "", "Wait has no line under Args: for until."),
        (btlab.World, "add", "tree:", "", "World.add has no line under Args: for tree."),
        (btlab.Vector, "lerp", "fraction:", "size:", "Vector.lerp has no parameter size"),
        (btlab.Brain, "reset", "(?s).*", "", "Brain.reset has no docstring."),
    ],
)
def test_a_gap_in_a_docstring_is_found(monkeypatch, owner, member, old, new, complaint):
    thing = getattr(owner, member)
    monkeypatch.setattr(thing, "__doc__", re.sub(old, new, thing.__doc__))
    assert complaint in "\n".join(api.missing(chain(*api.sections().values())))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_within_the_project_leads_to_a_file_and_a_heading(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    assert [
        page.name for page in PAGES[1:] if f"](docs/{page.name}) |" not in prose(PAGES[0])
    ] == []
