"""Choosing the notebook that a student meant, and saying what became of each other file."""

import re
import shutil
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkdtemp

from btlab.course.copies.versions import original_of
from btlab.course.grading.downloads.contents import Contents, Wanted
from btlab.course.grading.downloads.layouts import Label, Sender
from btlab.course.grading.downloads.owners import OTHER_ARCHIVES, Bundle, Handed
from btlab.course.grading.downloads.unpacking import safe_name

MOST_NAMED, LONGEST_PATH = 30, 500

# What makes one notebook a better choice than another, in the order of `_rank`.
REASONS = [
    "is not this lesson's notebook",
    IS_SOLUTION := "is in a folder of solutions",
    IS_BLANK := "has no answers",
    IS_EARLIER := "is from an earlier attempt",
    "has fewer answers",
    "was uploaded earlier",
    "is an older version of the lesson",
    "is not named like the lesson",
    "has a lower number in its name",
    "comes later in the alphabet",
]


@dataclass
class Submission:
    """What one student, or one group, handed in."""

    sender: Sender
    notebook: Path | None = None
    folder: Path | None = None
    """Holds the files that came with the notebook, if any did."""
    problem: str = ""
    """If there is no notebook to run, the row's status: `missing: ...`, for example."""
    mismatch: str = ""
    """What the notebook is, if it does not look like the one that is wanted."""
    is_untouched: bool = False
    """Whether it was collected from their home with every blank still in place."""
    label: Label | None = None
    """What the platform says of the file that the notebook came in."""
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def student(self) -> str:
        """A name to show. Two submissions may have the same."""
        sender = self.sender
        return f"anon {sender.id}" if sender.is_anonymous else sender.name or sender.id


def choose(bundle: Bundle, wanted: Wanted, scratch: Path) -> tuple[Submission, Handed | None]:
    """Return a student's submission, and which of their files is its notebook."""
    submission = Submission(bundle.sender, doubts=list(bundle.doubts))
    lesson = wanted.lesson.name if wanted.lesson else ""
    ranks = {
        each: _rank(each, each.contents, lesson)
        for each in bundle.files
        if each.contents and not each.contents.error
    }
    taken = max(ranks, key=ranks.__getitem__, default=None)
    found = taken.contents if taken and taken.contents else Contents()
    failures = sorted(filter(None, map(_failure, bundle.files)))  # "unmarked" comes first.
    # A file that cannot be opened may be the real work, so a stray one beside it earns no 0.
    is_work = found.is_wanted and found.answers
    if failures and (failures[0].startswith("unmarked") or not is_work):
        submission.problem, taken = failures[0], None
    elif not taken:
        what = "What was handed in" if bundle.sender.platform else "The folder"
        submission.problem = f"missing: {what} holds no notebook."
    else:
        submission.notebook, submission.label = taken.file.path, taken.label
        submission.is_untouched = bundle.is_collected and found.is_wanted and not found.answers
        submission.doubts += [
            f"{failure.partition(': ')[2]} {taken.name} was graded." for failure in failures
        ]
        if not found.is_wanted:
            what = f"is “{found.title}”, and " if found.title else ""
            sought = "is not this lesson" if lesson else f"sets no {wanted.variables[0]}"
            submission.mismatch = f"{taken.name} {what}{sought}."
        if "solutions" in taken.parts[:-1]:
            submission.doubts.append(f"{taken.name} {IS_SOLUTION}.")
    reasons = _account(bundle, taken, ranks, submission)
    if taken:
        submission.folder = _gather(bundle, taken, scratch)
        if reasons or bundle.sender.platform:
            submission.notes.append(f"Took {taken.name}.")
    for reason, names in reasons.items():
        more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
        each = "It" if len(names) == 1 else "Each"
        submission.notes.append(
            f"Not graded: {', '.join(names[:MOST_NAMED])}{more}. {each} {reason}."
        )
    if any(each.label.is_late for each in bundle.files):
        submission.notes.append("Canvas says that it was late. btlab takes nothing off for that.")
    return submission, taken


Rank = tuple[bool, bool, bool, str, int, int, int, bool, list[int]]


def _rank(handed: Handed, found: Contents, lesson: str) -> Rank:
    return (
        found.is_wanted,
        "solutions" not in handed.parts[:-1],
        found.answers > 0,
        handed.label.attempt,
        found.answers,
        handed.label.attachment,
        original_of(handed.parts[-1])[1] if found.answers else 0,
        handed.parts[-1] == lesson,
        [int(number) for number in re.findall(r"\d{1,9}", handed.name)],
    )


def _account(
    bundle: Bundle, taken: Handed | None, ranks: dict[Handed, Rank], submission: Submission
) -> dict[str, list[str]]:
    """Return the files that are not graded, by reason, and add a doubt for each real rival."""
    reasons = defaultdict(list)
    for each in bundle.files:
        if each is taken or (each.file.path and not each.parts[-1]):
            continue
        if not (found := each.contents):
            reason = each.file.problem or "is not a notebook"
        elif found.error:
            reason = "cannot be read"
        elif not taken or not taken.contents:
            reason = "came with a file that cannot be read"
        elif found.digest == taken.contents.digest:
            reason = "has the same code"
        else:
            pairs = zip(REASONS, ranks[each], ranks[taken], strict=False)
            reason = next((text for text, its, best in pairs if its != best), REASONS[-1])
            is_settled = reason in (IS_SOLUTION, IS_BLANK, IS_EARLIER)
            if found.is_wanted and (not is_settled or found.answers > taken.contents.answers):
                submission.doubts.append(
                    f"Two notebooks could be meant. {taken.name} was graded, because {each.name} "
                    f"{reason}."
                )
        reasons[reason].append(each.name)
    return reasons


def _failure(handed: Handed) -> str:
    """Return the status for a file that may be or hold a notebook, and cannot be opened."""
    if handed.file.status:
        return f"{handed.file.status}: {handed.name} {handed.file.problem}."
    if handed.name.lower().endswith(OTHER_ARCHIVES) or handed.label.file.endswith(OTHER_ARCHIVES):
        return f"unreadable: {handed.name} is an archive, and btlab opens only zips."
    if handed.contents and handed.file.path:
        return handed.contents.error.replace(handed.file.path.name, handed.name, 1)
    return ""


def _gather(bundle: Bundle, taken: Handed, scratch: Path) -> Path | None:
    """Return a folder of the files in and below the notebook's, under the student's own names."""
    assert taken.file.path
    home, paths = taken.parts[:-1], {}
    # A later attempt may hold only what changed, so earlier files stay unless they are replaced.
    for each in sorted(bundle.files, key=lambda it: (it.label.attempt, it.label.attachment)):
        path, below = each.file.path, [safe_name(part) for part in each.parts[len(home) :] if part]
        is_beside = below and each.parts[: len(home)] == home and not each.contents
        if path and is_beside and not path.is_symlink():
            paths[Path(*below)] = path
    # A zip of data stays a zip, and so takes the place of what is in it.
    paths = {name: path for name, path in paths.items() if paths.keys().isdisjoint(name.parents)}
    if not paths:
        return None
    if all(path == taken.file.path.parent / name for name, path in paths.items()):
        return taken.file.path.parent
    folder = Path(mkdtemp(dir=scratch))
    for name, path in paths.items():
        if len(bytes(name)) <= LONGEST_PATH:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
    return folder
