"""feedback.zip, with the file names by which Canvas and Moodle hand feedback to students."""

import io
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from btlab.course.grading.feedback import feedback_notebook, feedback_page
from btlab.course.grading.rosters.upload import Upload
from btlab.course.grading.submissions import Submission
from btlab.trees import TreeError


def write_feedback_zip(
    path: Path, upload: Upload, submissions: Mapping[str, Submission], lesson: Path
) -> bool:
    """Write the zip, one student at a time, and say whether there was anything to put in it."""
    make = {"Canvas": _for_canvas, "Moodle": _for_moodle}.get(upload.roster.platform)
    try:
        with ZipFile(path, "w") as archive:
            for name, content in make(upload, submissions, lesson) if make else ():
                _add(archive, name, content)
            return bool(archive.namelist())
    except OSError as error:
        raise TreeError(
            f"Cannot write {path}: {error.strerror}. Make room there, or set TMPDIR."
        ) from error


def _for_canvas(
    upload: Upload, submissions: Mapping[str, Submission], lesson: Path
) -> Iterator[tuple[str, bytes]]:
    """Canvas shows feedback under the name of the student's file, so it must be of that kind."""
    for name, submission in submissions.items():
        outcome, sender, label = upload.outcomes[name], submission.sender, submission.label
        if outcome.status != "graded" or not label or not label.attachment:
            continue
        content, file = feedback_notebook(lesson, name, outcome), "feedback.ipynb"
        if label.file.lower().endswith(".zip"):
            with ZipFile(zipped := io.BytesIO(), "w") as archive:
                _add(archive, file, content)
            content, file = zipped.getvalue(), "feedback.zip"
        # Canvas takes the first two numbers for the ids, and ignores a last part like "linked".
        start = re.sub(r"[\W\d_]", "", sender.name)[:50] or "group"
        yield f"{start}_{sender.id}_{label.attachment}_{file}", content


def _for_moodle(
    upload: Upload, submissions: Mapping[str, Submission], lesson: Path
) -> Iterator[tuple[str, bytes]]:
    """Moodle looks up students' numbers, so each member of a group gets a copy."""
    for row, name in upload.filled.items():
        # It splits a name at underscores, and skips one that starts with "." or "~".
        start = re.sub(r"[\W_]+", " ", upload.roster.name_of(row))[:50].strip() or "Participant"
        file = f"{start}_{upload.roster.id_of(row)}_assignsubmission_file_feedback.html"
        yield file, feedback_page(lesson, name, upload.outcomes[name])


def _add(archive: ZipFile, name: str, content: bytes) -> None:
    """Add a file with no date, so that the same feedback gives the same bytes."""
    archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
