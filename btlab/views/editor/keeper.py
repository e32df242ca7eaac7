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
COPIED = "Whichever you choose, the other is kept as a copy."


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

    def load(self, shown: Part) -> Part | None:
        """Return the file's tree, to take the place of `shown`. None is no tree."""
        file, top = self.file, None
        with self._reporting(f"{self.name} was not opened, and is left as it is."):
            if content := file.content():
                self.check(found := file.decode(content))
                # Someone's comments and layout would not survive a save.
                self.wants_copy = file.encode(found)[0] != content
                text = (
                    f"Picked up from {self.name}, and not from the cell. Changes are saved there."
                )
                text = f"{text} {file.stubbed(found)}".strip()
                if self.is_unsaved:
                    text += f" The editor's tree is in `{file.set_aside(file.encode(shown)[0])}`."
                file.seen, top = content, found
                self.text, self.choices, self.is_unsaved = text, (), False
            elif self.choices:
                self.save(shown)
        return top

    def save(self, top: Part, insist: bool = False) -> None:
        """Write a tree. If the file was changed elsewhere, only `insist` does, after a copy."""
        file, copy, self.is_unsaved = self.file, "", True
        with self._reporting(f"Not saved in {self.name}."):
            (content, lack), now = file.encode(top), file.content()
            is_foreign = now not in (b"", file.seen, content)
            if is_foreign and not insist:
                raise ChangedElsewhereError
            if is_foreign or (self.wants_copy and now not in (b"", content)):
                copy, file.seen = f"What it held before is in `{file.set_aside()}`.", now
                self.wants_copy = True
            file.write(content)
            self.choices, self.is_unsaved, self.wants_copy = (), False, False
            try:
                file.decode(content)
            except TreeError as error:
                lack = f"The editor could not open it again. {error}"
            self.text = " ".join(filter(None, [f"Saved in {self.name}.", copy, lack]))

    @contextmanager
    def _reporting(self, outcome: str) -> Iterator[None]:
        try:
            yield
        except ChangedElsewhereError:
            cause = "It holds other work, from a text editor or from another view."
            self.text, self.choices = f"{outcome} {cause} {COPIED}", ("save", "load")
        except TreeError as error:
            self.text, self.choices = f"{outcome} {error}", ("save", "load")
        except OSError as error:
            advice = "Your tree is still here. Put that right, or copy the Python into a cell."
            cause = f"{error.strerror or error}: `{self.file.path}`."
            self.text = f"{outcome} {cause} {advice * self.is_unsaved}".strip()
            self.choices = ("save",) if self.is_unsaved else ("load",)
