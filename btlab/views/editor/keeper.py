"""Whether an editor's work is safe in its file, and the sentence that says so."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from btlab.formats.parts import Part
from btlab.formats.tree_file import ChangedElsewhereError, TreeFile
from btlab.trees import TreeError

NOT_KEPT = (
    "This work is not kept: running the cell again clears it. "
    'To keep it, copy the Python, or give `edit` a `file="my_tree.py"`.'
)
ELSEWHERE = (
    "It holds other work, from a text editor or from another view. "
    "Whichever you choose, the other is kept as a copy."
)
REPLACING = "Or give `edit` another `file=`. If you save over this one, it is kept as a copy."
REWRITING = "The first change will rewrite it with only the tree, and keep it as a copy."
OVERTAKEN = (
    "It was changed elsewhere, so the editor's unfinished draft in it is not shown. "
    "The first change will keep the file, with that draft, as a copy."
)


class Keeper:
    """Reads and saves a file. What goes wrong becomes `text`, and is never raised."""

    def __init__(self, file: TreeFile, check: Callable[[Part], None]) -> None:
        self.file, self.name, self.check = file, f"`{file.name}`", check
        self.text = f"Each change will be saved in {self.name}."
        self.choices: tuple[str, ...] = ()
        """The ways out of the trouble that there is: "save", "load", or both."""
        self.is_unsaved = False
        """Whether the editor has changes that the file has not."""
        self.wants_copy = False
        """Whether the file must be copied before it is next written."""
        self.copied = ""
        """Where the latest copy is. The next change must not take that news off the screen."""

    def load(self, shown: Part) -> Part | None:
        """Return the file's tree, to take the place of `shown`. None is no tree."""
        file, top = self.file, None
        with self._reporting(f"{self.name} was not opened, and is left as it is."):
            if content := file.content():
                found, xml = file.decode(content, shown)
                self.check(found)
                if self.is_unsaved:
                    copy = file.set_aside(file.encode(shown)[0])
                    self.copied = f"The tree that was not saved is in `{copy}`."
                file.xml = xml
                self.wants_copy = file.has_more(content, found)
                file.seen, top = content, found
                warning = OVERTAKEN if xml.has_stale_draft else REWRITING
                self._all_is_well(
                    f"Picked up from {self.name}, and not from the cell.",
                    warning if self.wants_copy else "Changes are saved there.",
                    file.stubbed(found),
                )
            elif self.choices:
                self.save(shown)
        return top

    def save(self, top: Part, insist: bool = False) -> None:
        """Write a tree. If the file was changed elsewhere, only `insist` does, after a copy."""
        file, self.is_unsaved = self.file, True
        with self._reporting(f"Not saved in {self.name}."):
            (content, lack), now = file.encode(top), file.content()
            is_foreign = now not in (b"", file.seen, content)
            if is_foreign and not insist:
                raise ChangedElsewhereError
            if is_foreign or (self.wants_copy and now not in (b"", content)):
                self.copied = f"What it held before is in `{file.set_aside()}`."
                file.seen = now
            if now != content:
                file.write(content)
            file.seen, self.wants_copy = content, False
            try:
                file.decode(content)
            except TreeError as error:
                lack = f"The editor could not open it again. {error}"
            self._all_is_well(f"Saved in {self.name}.", lack)

    def _all_is_well(self, *sentences: str) -> None:
        self.text = " ".join(filter(None, [*sentences, self.copied]))
        self.choices, self.is_unsaved = (), False

    @contextmanager
    def _reporting(self, outcome: str) -> Iterator[None]:
        try:
            yield
        except ChangedElsewhereError:
            self.text, self.choices = f"{outcome} {ELSEWHERE}", ("save", "load")
        except TreeError as error:
            self.text, self.choices = f"{outcome} {error} {REPLACING}", ("save", "load")
        except OSError as error:
            advice = "Your tree is still here. Put that right, or copy the Python into a cell."
            cause = f"{error.strerror or error}: `{self.file.path}`."
            self.text = f"{outcome} {cause} {advice * self.is_unsaved}".strip()
            self.choices = ("save",) if self.is_unsaved else ("load",)
