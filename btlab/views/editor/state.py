"""All that there is to show of an editor: the draft, its history, the palette and the debugger."""

import warnings
from collections.abc import Callable
from dataclasses import replace

from btlab.formats.draft import EMPTY, Draft
from btlab.formats.palette import Leaves, NodePalette, chip
from btlab.formats.parts import GAP, Part, stand_in
from btlab.formats.taking_apart import take_apart
from btlab.formats.tree_file import TreeFile
from btlab.formats.vocabulary import Vocabulary
from btlab.formats.xml.rereading import check_child_count
from btlab.motion import World
from btlab.tracing.model import Trace
from btlab.tracing.model.outline import Outline, outline
from btlab.trees import MAX_DEPTH, Node, Path, TreeError, check_child, label
from btlab.trees.taps import size_and_depth, trees_of
from btlab.views.debugger.debugger import Debugger
from btlab.views.editor.fields import title_of
from btlab.views.editor.keeper import Keeper
from btlab.views.tree.diagram import MAX_DRAWN, Diagram, boxes_of
from btlab.views.view import ViewState

WorldMaker = Callable[[Node], World]

FORMS = {"precondition": "only if {}", "times": "×{}", "until": "until {}", "result": "≡ {}"}


class EditorState(ViewState):
    def __init__(
        self,
        tree: Node | None,
        leaves: Leaves | None,
        world: WorldMaker | None,
        agent: object,
        file: object = None,
    ) -> None:
        super().__init__()
        if tree is not None:
            check_child(None, tree, Node, "edit was given")
            _check_size(*size_and_depth(tree))
        if world is not None and agent is not None:
            raise TreeError("A world has its own agent. Give edit either world= or agent=.")
        top = GAP if tree is None else take_apart(tree)
        self.world, self.agent = world, agent
        self.start = top
        """The tree that `edit` was given."""
        self.palette = NodePalette(leaves, agent if world is None else _driven_in(world), top)
        self.keeper: Keeper | None = None
        if file is not None:
            words = Vocabulary([*self.palette.nodes, top])
            self.keeper = Keeper(TreeFile(file, words), _check_parts)
            top = self.keeper.load(top) or top
            self.palette.offer(top, is_xml=self.keeper.file.xml.opened is not None)
        self.past: list[Draft] = []
        self.future: list[Draft] = []
        self._show(Draft(top))

    @property
    def message(self) -> str:
        """What the selected node lacks, or else the first that lacks anything."""
        if self.draft.top is GAP:
            return EMPTY
        path = self.draft.selected
        owner = path[:-1] if self.draft.at(path) is GAP else path
        return self.problems.get(owner) or next(iter(self.problems.values()), "")

    def commit(self, draft: Draft) -> None:
        """Make a change, which can then be undone, and save it."""
        if draft is not self.draft:
            self.take(draft)
            self.save()

    def take(self, draft: Draft) -> None:
        """Make a change, which can then be undone."""
        _check_parts(draft.top)
        self.past.append(self.draft)
        self.future.clear()
        self._show(draft)

    def save(self, insist: bool = False) -> None:
        if self.keeper:
            self.keeper.save(self.draft.top, insist)
            if self.keeper.choices and not self.panel:  # There is no view to say it.
                warnings.warn(self.keeper.text, stacklevel=2)

    def travel(self, source: list[Draft], other: list[Draft]) -> None:
        """Go to the nearest draft of the past or of the future."""
        with self.action():
            if source:
                other.append(self.draft)
                self._show(source.pop())
                self.save()

    def _show(self, draft: Draft) -> None:
        self.problems: dict[Path, str] = {}
        """What each unfinished node lacks."""
        _, plan = self._build(draft.top, ())
        boxes = boxes_of(Trace({None: plan}))
        self.draft, self.diagram = draft, Diagram(boxes)
        self.debugger: Debugger | None = None

    def _build(self, part: Part, path: Path) -> tuple[Node | None, Outline]:
        """Return a part's node, or a stand-in if it lacks something, and how it looks."""
        if part is GAP:
            return None, Outline("empty", "empty", "+", "", "action", {}, (), (), 1)
        below = [self._build(child, (*path, index)) for index, child in enumerate(part.children)]
        try:
            if GAP not in part.children:
                check_child_count(part)
            node = part.assemble(node for node, _ in below)
        except Exception as error:  # Someone's own class may raise anything.
            self.problems[path] = str(error) if isinstance(error, TreeError) else f"{error!r}."
            node = stand_in()
        return node, _outline(part, tuple(drawn for _, drawn in below))


def _outline(part: Part, children: tuple[Outline, ...]) -> Outline:
    """Describe one node over stand-ins, so that it shows its settings before it has children."""
    if node := part.sketch():
        drawn = outline(node)
    else:
        title, shape = str(part.title), chip(part)["shape"]
        drawn = Outline(title, part.kind.__name__, part.kind.symbol, "", shape, {}, (), (), 1)
    modifiers = [
        "inverted" if value == "invert" else FORMS[key].format(title_of(value))
        for key, value in part.modifiers.items()
    ]
    # A decorator's one slot needs a label only while it is empty.
    is_labelled = children and (part.blueprint.keyed or part.room > 1 or not part.filled)
    roles = tuple(part.roles()) if is_labelled else drawn.roles
    if paired := part.blueprint.paired:
        values = part.besides[len(part.slots) :]
        said = (f"no {paired.name}" if value is None else title_of(value) for value in values)
        roles = (*roles[: len(part.slots)], *said)
    return replace(
        drawn,
        detail="\n".join(filter(None, [drawn.detail, *modifiers])),
        shape="control" if part.room else drawn.shape,
        roles=roles,
        labels=False,
        children=children,
        size=1 + sum(child.size for child in children),
    )


def _check_parts(top: Part) -> None:
    paths = (path for path, part in top.walk() if part is not GAP)
    for size, path in enumerate(paths, 1):
        _check_size(size, len(path) + 1)


def _check_size(size: int, depth: int) -> None:
    if size > MAX_DRAWN or depth > MAX_DEPTH:
        raise TreeError(
            f"The editor's limits are {MAX_DRAWN:,} nodes and {MAX_DEPTH} levels. "
            "Edit one subtree at a time."
        )


def _driven_in(world: WorldMaker) -> object:
    """Return the sprite that a world gives its tree to, if there is one."""
    tree = stand_in()
    made = world(tree) if callable(world) else world
    if not callable(world) or not isinstance(made, World):
        raise TreeError(
            f"edit has world={label(world)}. Pass what makes a world from a tree, without calling "
            "it: world=Pond, or world=lambda tree: Pond(tree, seed=1)."
        )
    return next((s for s in made.sprites if s.brain and tree in trees_of(s.brain).values()), None)
