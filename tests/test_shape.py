"""Rules on the shape of the library that no linter checks."""

import ast
from pathlib import Path

import pytest

import btlab
from btlab import Node
from btlab.formats.blueprint import KINDS
from btlab.trees.labels import is_built_in

LIBRARY = Path(btlab.__file__).parent
LAYERS = [
    "trees",
    "motion",
    "robots",
    "copies",
    "formats",
    "tracing",
    "worlds",
    "views",
    "experiments",
    "course",
    "cli",
]
BELOW_TRACING = "btlab.trees", "btlab.motion", "btlab.formats"
PUBLIC_IN_NAMED_TUPLES = {"_asdict", "_fields", "_replace"}
# Sentences of format 1 are rebuilt from the kinds that it stored.
MAY_NAME_KINDS = {"tracing/storage/version1.py"}


def parse(folder):
    paths = sorted(folder.rglob("*.py"))
    return {p.relative_to(folder).as_posix(): ast.parse(p.read_bytes()) for p in paths}


def is_private(name):
    return isinstance(name, str) and name.isidentifier() and name[0] == "_" != name[-1]


def is_self(code):
    return ast.unparse(code) in ("self", "cls", "super()")


def defined_in(module):
    """Yield the private names that a module gives to functions, classes and its own attributes."""
    for code in ast.walk(module):
        match code:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                yield name
            case ast.Name(id=name, ctx=ast.Store()):
                yield name
            case ast.Attribute(value=owner, attr=name, ctx=ast.Store()) if is_self(owner):
                yield name


def used_in(module):
    """Yield each private name that a module reaches for: by a dot, an import or a string."""
    for code in ast.walk(module):
        match code:
            case ast.Attribute(attr=name) | ast.alias(name=name) | ast.Constant(value=name):
                if is_private(name) and name not in PUBLIC_IN_NAMED_TUPLES:
                    yield name


def foreign_reads(modules):
    """Return the uses of private names that belong to another of the library's packages.

    If two packages have a name, and the file itself does not, the lower is taken as its owner.
    """
    defined = {path: set(defined_in(module)) for path, module in modules.items()}
    owners = {}
    for path in sorted(modules, key=layer):
        for name in defined[path]:
            owners.setdefault(name, layer(path))
    return [
        (path, name)
        for path, module in modules.items()
        for name in used_in(module)
        if name not in defined[path] and owners.get(name, layer(path)) != layer(path)
    ]


def layer(path):
    package = path.partition("/")[0]
    return LAYERS.index(package) if package in LAYERS else len(LAYERS)


@pytest.mark.parametrize(
    "source",
    ["run._busy", "self._busy", "run._busy = 1", "getattr(run, '_busy')", "from a import _busy"],
)
def test_each_way_to_reach_a_private_name_is_seen(source):
    sources = {"trees/owner.py": "self._busy = 0", "views/namesake.py": "self._busy = 0"}
    sources |= {"trees/friend.py": source, "views/stranger.py": source}
    modules = {path: ast.parse(text) for path, text in sources.items()}
    assert foreign_reads(modules) == [("views/stranger.py", "_busy")]


def test_no_package_uses_the_private_names_of_another():
    assert foreign_reads(parse(LIBRARY)) == []


def test_views_has_at_most_ten_files_of_its_own():
    assert len([path for path in (LIBRARY / "views").iterdir() if path.is_file()]) <= 10


def kinds(base):
    return {cls for sub in base.__subclasses__() if is_built_in(sub) for cls in (sub, *kinds(sub))}


def named_in(module):
    """Yield what a module imports from below, reaches by a dot, or compares something with."""
    for code in ast.walk(module):
        match code:
            case ast.ImportFrom(module=source) if source.startswith(BELOW_TRACING):
                yield from (alias.name for alias in code.names)
            case ast.Attribute(attr=name):
                yield name
            case ast.Compare() | ast.MatchValue():
                yield from (c.value for c in ast.walk(code) if isinstance(c, ast.Constant))


def test_each_public_kind_of_node_can_be_made_by_name():
    public = {getattr(btlab, name) for name in btlab.__all__} & kinds(Node)
    assert set(KINDS.values()) == public - {btlab.Decorator}


def test_tracing_and_the_views_name_no_kind_of_node():
    names = {kind.__name__ for kind in kinds(Node)}
    found = [
        (path, name)
        for path, module in parse(LIBRARY).items()
        if path.startswith(("tracing/", "views/")) and path not in MAY_NAME_KINDS
        for name in named_in(module)
        if name in names
    ]
    assert found == []
