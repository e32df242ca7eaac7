"""Finding out who handed in what.

    with open_download(source, leave_out=[out]) as download:
        submissions, loose = download.find(Wanted(["contender"]))

A submission's files last until the block ends.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from btlab.course.grading.downloads.choosing import Submission, choose
from btlab.course.grading.downloads.contents import Wanted
from btlab.course.grading.downloads.layouts import IsEnrolled
from btlab.course.grading.downloads.owners import Bundle, Handed, Owners
from btlab.course.grading.downloads.unpacking import File, scratch_error, unpack
from btlab.trees import TreeError

__all__ = ["Download", "Submission", "Wanted", "open_download"]


@dataclass
class Download:
    """The files of a folder or a zip, and a scratch folder that lasts as long as they do."""

    source: Path
    files: list[File]
    scratch: Path

    def find(
        self, wanted: Wanted, is_enrolled: IsEnrolled = lambda _: False
    ) -> tuple[dict[str, Submission], list[tuple[str, str]]]:
        """Return the submissions by distinct names, and each file of nobody's with the reason."""
        try:
            contents = {file: wanted.look_at(file) for file in self.own_files(wanted.lesson)}
            owners = Owners(contents, wanted.lesson.name if wanted.lesson else "", is_enrolled)
            chosen = [(it, *choose(it, wanted, self.scratch)) for it in owners.bundles.values()]
        except OSError as error:
            raise scratch_error(self.source, error) from error
        if not any(map(owners.is_work, contents)):
            raise TreeError(
                f"There are no notebooks in {self.source}. Name the folder or the zip of "
                "submissions."
            )
        submissions: dict[str, Submission] = {}
        for bundle, submission, taken in chosen:
            notebook = submission.notebook
            if len(bundle.place) > 1 and notebook and self.source in notebook.parents:
                submission.folder = notebook.parent  # A group's notebooks may share a module.
            name = _row_name(bundle, submission, taken)
            while name in submissions:
                name += f" ({bundle.place[-1] if bundle.place else bundle.sender.platform})"
            submissions[name] = submission
        in_order = sorted(submissions, key=lambda name: (name.casefold(), name))
        return {name: submissions[name] for name in in_order}, owners.loose

    def own_files(self, lesson: Path | None) -> list[File]:
        """Return all but the solved lesson, and its folder if no other notebook is there."""
        files = [file for file in self.files if not lesson or file.path != lesson]
        if not lesson or self.source not in lesson.parent.parents:
            return files
        top = lesson.relative_to(self.source).parts[0]
        if any(file.parts[0] == top and ".ipynb" in file.parts[-1].lower() for file in files):
            return files
        return [file for file in files if file.parts[0] != top]


@contextmanager
def open_download(source: Path, leave_out: Collection[Path] = ()) -> Iterator[Download]:
    """Unpack a folder or a zip of submissions, without the files and folders in `leave_out`."""
    source = source.expanduser().resolve()
    try:
        temporary = TemporaryDirectory(prefix="btlab-", ignore_cleanup_errors=True)
    except OSError as error:
        raise scratch_error(source, error) from error
    with temporary as name:
        files = unpack(source, Path(name), {path.expanduser().resolve() for path in leave_out})
        yield Download(source, files, Path(name))


def _row_name(bundle: Bundle, submission: Submission, taken: Handed | None) -> str:
    sender = bundle.sender
    if len(bundle.place) > 1:
        inside = taken.parts if taken and not taken.label.file else ()
        return "/".join(bundle.place + inside)
    if sender.name and sender.id and not sender.is_anonymous:
        return f"{sender.name} ({sender.id})"
    return submission.student
