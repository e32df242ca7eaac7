"""Write docs/api.md from the docstrings: python scripts/make_api_page.py

With --missing, list the public names and parameters that no docstring explains, and write nothing.
"""

import ast
import doctest
import inspect
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cached_property
from itertools import chain, groupby, pairwise
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import btlab
import btlab.course
import btlab.formats
import btlab.worlds
from btlab.course.checks.result import Result
from btlab.experiments.results import Results
from btlab.tracing.frame import Frame
from btlab.views.comparison.comparison import Comparison
from btlab.views.debugger.debugger import Debugger
from btlab.views.editor.editor import Editor
from btlab.views.playground.playground import Playground
from btlab.views.prediction.prediction import Prediction
from btlab.views.tree.drawing import Drawing
from btlab.worlds.arena.ladder import Ladder

PAGE = Path(__file__).parent.parent / "docs" / "api.md"


class Topic(NamedTuple):
    """A section of the page: the names from `module` that are defined under `home`."""

    title: str
    guide: str
    module: ModuleType = btlab
    home: str = "btlab"
    returned: tuple[type, ...] = ()
    """Users hold these but do not make them, so their constructors are left out."""


VIEWS = Comparison, Debugger, Drawing, Editor, Playground
TOPICS = [
    Topic("Leaves", "nodes.md#leaves", home="btlab.trees.leaves"),
    Topic("Composites", "nodes.md#composites", home="btlab.trees.composites"),
    Topic("Choosing by scores", "nodes.md#choosing-by-scores", home="btlab.trees.utility"),
    Topic("Decorators", "nodes.md#decorators", home="btlab.trees.decorators"),
    Topic("Nodes that grow", "nodes.md#nodes-that-grow", home="btlab.trees.dynamic"),
    Topic("State machines", "nodes.md#state-machines", home="btlab.trees.machine"),
    Topic("Brains, and nodes of your own", "nodes.md#the-brain", home="btlab.trees"),
    Topic("Recordings", "debugger.md#recordings", home="btlab.tracing", returned=(Frame,)),
    Topic("Views", "debugger.md#the-view", home="btlab.views", returned=VIEWS),
    Topic("Experiments", "experiments.md", home="btlab.experiments", returned=(Results,)),
    Topic("Drawing", "drawing.md", home="btlab.motion.pen"),
    Topic("Motion", "motion.md", home="btlab.motion"),
    Topic("Steering", "motion.md#steering", btlab.steering),
    Topic("Ready-made worlds", "worlds.md", btlab.worlds, returned=(Ladder,)),
    Topic("Formats", "formats.md", btlab.formats),
    Topic("Exercises", "exercises.md", btlab.course, returned=(Prediction, Result)),
]
"""A name goes under the first topic that fits it."""
RETURNED = [cls for topic in TOPICS for cls in topic.returned]
# Its last line stops ruff from reformatting the examples, which would make the page look stale.
INTRODUCTION = """\
# API reference

This page lists every public name, with its parameters. In a notebook, `Sequence?` shows the same
text. The [glossary](glossary.md) explains the words.

- In a signature, the parameters after `*` must be given by name, as in `memory=True`.
- A parameter such as `*children` takes any number of values, and one such as `**fields` takes any
  keywords.
- In an example, a line that starts with `#` shows the output.

`python scripts/make_api_page.py` writes this page from the docstrings, so make changes there.

<!-- fmt: off -->"""
ARGS = re.compile(r"^Args:\n((?: +.*\n?)+)", re.MULTILINE)
ARG = re.compile(r"^ {4}\**(\w+): (.*(?:\n {5,}.*)*)", re.MULTILINE)
STARS = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}


class Entry(NamedTuple):
    """A function, class or method, or with no `parameters` an attribute or a constant."""

    name: str
    text: str
    parameters: list[inspect.Parameter] | None = None
    args: dict[str, str] = {}  # noqa: RUF012 - Nothing changes it.
    members: tuple["Entry", ...] = ()
    notes: tuple[str, ...] = ()
    """Markdown that the page adds to the docstring."""


def sections() -> dict[Topic, list[Entry]]:
    """Return the entries under each heading of the page."""
    groups: dict[Topic, dict[str, object]] = {topic: {} for topic in TOPICS}
    for module in dict.fromkeys(topic.module for topic in TOPICS):
        for name in sorted(module.__all__, key=str.lower):
            if inspect.isclass(thing := getattr(module, name)) or inspect.isfunction(thing):
                fits = (t for t in TOPICS if thing.__module__.startswith(t.home))
                groups[next(topic for topic in fits if topic.module is module)][name] = thing
    for topic, group in groups.items():
        group |= {cls.__name__: cls for cls in topic.returned}
    classes = {thing for group in groups.values() for thing in group.values()}
    return {
        topic: [entry(name, thing, classes) for name, thing in group.items()]
        for topic, group in groups.items()
    }


def entry(name: str, thing: object, classes: set[object]) -> Entry:
    if not inspect.isclass(thing):
        return with_parameters(name, thing, [thing])
    listed = [base for base in thing.__mro__[1:] if base in classes]
    notes = [f"A subclass of {link(listed[0].__name__)}."] if listed else []
    found = Entry(name, docstring(thing))
    if issubclass(thing, Enum):
        notes.append(f"Import its values by name: {', '.join(f'`{v.name}`' for v in thing)}.")
    elif btlab.Sprite in listed and "__init__" not in vars(thing):
        notes.append(f"It takes the same parameters. Its fields start as {first_fields(thing)}.")
    elif thing not in RETURNED and not issubclass(thing, Exception):
        found = with_parameters(name, thing, list(thing.__mro__))
    # What a class inherits from another on the page is explained there.
    own = [cls for cls in thing.__mro__ if is_ours(cls) and not any(cls in b.mro() for b in listed)]
    return found._replace(members=tuple(members(thing, own)), notes=tuple(notes))


def first_fields(cls: type) -> str:
    fields = {key: value for key, value in vars(cls()).items() if key in vars(cls)}
    return ", ".join(f"`{key}={value!r}`" for key, value in fields.items())


def members(cls: type, own: list[type]) -> Iterator[Entry]:
    attributes = {key: text for base in own[::-1] for key, text in attribute_docstrings(base)}
    for key in sorted({*attributes, *(key for base in own for key in vars(base))}):
        name = f"{cls.__name__}.{key}"
        versions = [vars(base)[key] for base in cls.__mro__ if key in vars(base)]
        inherited = any(key in vars(base) for base in cls.__mro__ if base not in own)
        if key.startswith("_"):
            continue
        if key in attributes:
            yield Entry(name, attributes[key])
        elif inherited and not docstring(versions[0]):
            continue
        elif isinstance(versions[0], property | cached_property):
            yield Entry(name, next(filter(None, map(docstring, versions)), ""))
        elif inspect.isfunction(getattr(versions[0], "__func__", versions[0])):
            yield with_parameters(name, getattr(cls, key), versions)


def with_parameters(name: str, thing: object, versions: list[object]) -> Entry:
    """Describe something to call. What its own docstring lacks, those of its bases may give."""
    parameters = [p for p in inspect.signature(thing).parameters.values() if p.name != "self"]
    texts = [text for text in map(docstring, versions) if text] or [""]
    blocks = (found[1] for found in map(ARGS.search, texts) if found)
    args = {key: " ".join(text.split()) for key, text in ARG.findall(next(blocks, ""))}
    if not ARGS.search(texts[0]):
        args = {p.name: args[p.name] for p in parameters if p.name in args}
    return Entry(name, texts[0], parameters, args)


def is_ours(cls: type) -> bool:
    return cls.__module__.startswith("btlab")


def docstring(thing: object) -> str:
    """Return what btlab wrote about a class, function or property, and "" for anything else."""
    written = is_ours(thing) if inspect.isclass(thing) else hasattr(thing, "__get__")
    return inspect.cleandoc(thing.__doc__ or "") if written else ""


def attribute_docstrings(cls: type) -> Iterator[tuple[str, str]]:
    """Yield each attribute that has a string under it, in a class's body or in its methods."""
    for node in ast.walk(ast.parse(inspect.getsource(cls))):
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            for pair in pairwise(node.body):
                match pair:
                    case (
                        ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target),
                        ast.Expr(ast.Constant(str(text))),
                    ):
                        yield ast.unparse(target).removeprefix("self."), inspect.cleandoc(text)


def missing(entries: Iterable[Entry]) -> Iterator[str]:
    """Yield a sentence for each thing that the docstrings leave out or get wrong."""
    for top in entries:
        for name, text, parameters, args, *_ in (top, *top.members):
            names = [parameter.name for parameter in parameters or ()]
            if not text:
                yield f"{name} has no docstring."
            if unexplained := [key for key in names if key not in args]:
                yield f"{name} has no line under Args: for {', '.join(unexplained)}."
            if unknown := [key for key in args if key not in names]:
                yield f"{name} has no parameter {', '.join(unknown)}, but its Args: block has."


def page() -> str:
    groups, parts = sections(), [INTRODUCTION]
    rows = [f"| {t.title} | {', '.join(link(e.name) for e in groups[t])} |" for t in groups]
    parts.append("\n".join(["| Topic | Names |", "|---|---|", *rows]))
    for topic, entries in groups.items():
        parts += [f"## {topic.title}", preface(topic)]
        for top in entries:
            parts += [f"### {top.name}", *body(top), *listed_members(top)]
    return "\n\n".join(parts) + "\n"


def preface(topic: Topic) -> str:
    text = f"Import these from `{topic.module.__name__}`."
    if topic.module is btlab.steering:
        text = "Write `from btlab import steering`, and then `steering.seek(...)`."
    if topic.module is btlab.course:
        text += " The course's own exercises are in its modules `lesson01` to `lesson17`."
    if topic.returned:
        names = ", ".join(f"`{cls.__name__}`" for cls in topic.returned)
        text += f" Classes that you only get as results need no import: {names}."
    return f"{text} See also [the guide]({topic.guide})."


def listed_members(top: Entry) -> Iterator[str]:
    """Yield tables of attributes and of methods with no parameters, and then the other methods."""
    named = {member.name.partition(".")[2]: member for member in top.members}
    if attributes := {key: m.text for key, m in named.items() if m.parameters is None}:
        yield table("Attribute", attributes)
    if simple := {f"{key}()": m.text for key, m in named.items() if m.parameters == []}:
        yield table("Method", simple)
    for method in (member for member in top.members if member.parameters):
        yield from (f"#### {method.name}", *body(method))


def body(entry: Entry) -> Iterator[str]:
    if entry.parameters is not None:
        yield f"```python\n{signature(entry.name, entry.parameters)}\n```"
    before, *after = ARGS.split(entry.text)[::2]
    yield from paragraphs(before)
    if entry.notes:
        yield " ".join(entry.notes)
    if entry.args:
        stars = {p.name: STARS.get(p.kind, "") for p in entry.parameters or ()}
        yield table("Parameter", {stars.get(k, "") + k: text for k, text in entry.args.items()})
    yield from paragraphs("".join(after))


def signature(name: str, parameters: list[inspect.Parameter]) -> str:
    """Write a signature without its types, and with ... for a default that is too long to show."""
    bare = []
    for parameter in parameters:
        shown = repr(parameter.default)
        simple = parameter.default is parameter.empty or (len(shown) <= 30 and "<" not in shown)
        default = parameter.default if simple else ...
        bare.append(parameter.replace(annotation=parameter.empty, default=default))
    text = f"{name}{inspect.Signature(bare)}".replace("=Ellipsis", "=...")
    return textwrap.fill(text, 88, subsequent_indent="    ", break_on_hyphens=False)


def paragraphs(text: str) -> Iterator[str]:
    """Yield prose and examples. These lose their prompts: the docstrings' own tests run them."""
    pieces = filter(None, doctest.DocTestParser().parse(text))
    for is_prose, group in groupby(pieces, key=lambda piece: isinstance(piece, str)):
        if not is_prose:
            code = "".join(each.source + textwrap.indent(each.want, "# ") for each in group)
            yield f"```python\n{re.sub(r' *# doctest:.*| <BLANKLINE>', '', code)}```"
        elif prose := "".join(group).strip():
            yield escaped(prose)


def table(heading: str, cells: dict[str, str]) -> str:
    rows = [f"| {heading} | Meaning |", "|---|---|"]
    for key, text in cells.items():
        sentences = " ".join(text.partition(">>>")[0].split())
        rows.append(f"| `{key}` | " + escaped(sentences).replace("|", r"\|") + " |")
    return "\n".join(rows)


def escaped(prose: str) -> str:
    """Stop Markdown from taking a * or a < outside backticks for markup."""
    return re.sub(r"(`[^`]*`)|[*<]", lambda found: found[1] or "\\" + found[0], prose)


def link(name: str) -> str:
    # A page's second heading with the same letters is numbered, and Playground follows playground.
    return f"[`{name}`](#{name.lower()}{'-1' if name == Playground.__name__ else ''})"


if __name__ == "__main__":
    if sys.argv[1:] == ["--missing"]:
        sys.exit("\n".join(missing(chain(*sections().values()))) or None)
    PAGE.write_text(page(), encoding="utf-8")
