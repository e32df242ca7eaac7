"""`btlab grade`: from a solved lesson and a class's submissions to a folder of results."""

import sys
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from pathlib import Path

from tqdm import tqdm

from btlab.course.grading.grader import Grader
from btlab.course.grading.job import Outcome
from btlab.course.grading.process import Limits
from btlab.course.grading.results import write_results
from btlab.course.grading.rosters.returns import write_feedback_zip
from btlab.course.grading.rosters.roster import Roster
from btlab.course.grading.rosters.upload import Upload
from btlab.course.grading.submissions import Download, Submission, Wanted, open_download
from btlab.course.publishing.release import make_folder
from btlab.trees import TreeError

UPLOAD, FEEDBACK = "upload.csv", "feedback.zip"
NO_ANSWERS = "It has no answers. It may have been handed in before it was saved."


def grade(
    folder: Path,
    lesson: Path,
    out: Path,
    seed: int,
    jobs: int,
    limits: Limits,
    roster: Path | None = None,
    column: str | None = None,
) -> None:
    """Grade a folder or a zip of submissions, and write the results to `out` once all are in."""
    folder, lesson, out = (path.expanduser().resolve() for path in (folder, lesson, out))
    roster = roster and roster.expanduser().resolve()
    if out == folder or {folder, roster} & {out / UPLOAD, out / FEEDBACK, out / "grades.csv"}:
        raise TreeError(
            "The results would be mixed with the submissions or the roster. Choose another --out."
        )
    if column and not roster:
        raise TreeError("--column names a column of the roster. Give --roster too.")
    book = Roster(roster, column) if roster else None
    try:
        with ExitStack() as stack:
            download = stack.enter_context(open_download(folder, [out, roster or out]))
            pool = ThreadPoolExecutor(jobs)
            stack.callback(pool.shutdown, cancel_futures=True)
            grader = stack.enter_context(Grader(lesson, seed, limits))
            wanted = Wanted((exercise.variable for exercise in grader.job.exercises), lesson)
            submissions, unaccounted = _find(download, wanted, book)
            make_folder(out / "feedback")
            futures = {name: pool.submit(_mark, it, grader) for name, it in submissions.items()}
            for future in tqdm(as_completed(futures.values()), "Grading", len(futures)):
                future.result()
            outcomes = {name: future.result() for name, future in futures.items()}
            uploads: dict[str, bytes | Path] = {}
            if book:
                out_of = sum(exercise.points for exercise in grader.job.exercises)
                upload = Upload(book, submissions, outcomes, out_of)
                unaccounted = upload.unaccounted + unaccounted
                uploads[UPLOAD] = bytes(upload)
                if write_feedback_zip(download.scratch / FEEDBACK, upload, submissions, lesson):
                    uploads[FEEDBACK] = download.scratch / FEEDBACK
            more = _in_place_of_earlier(uploads, out)
            # Ctrl-C reaches only the main thread, so it cannot leave old and new results mixed.
            with ThreadPoolExecutor(1) as writer:
                results = outcomes, grader.job, lesson, out, unaccounted, more
                writer.submit(write_results, *results).result()
    except KeyboardInterrupt:
        sys.exit(f"Interrupted. Any earlier results in {out} are as they were.")
    _tell(outcomes, unaccounted, out)
    if book:
        feedback = out / FEEDBACK if FEEDBACK in uploads else None
        print(upload.advice(out / UPLOAD, feedback), file=sys.stderr)


def _find(
    download: Download, wanted: Wanted, roster: Roster | None
) -> tuple[dict[str, Submission], list[tuple[str, str]]]:
    """Find the submissions. A platform shortens names, so the roster's are used where they fit."""
    if not roster:
        return download.find(wanted)
    submissions, loose = download.find(wanted, roster.is_enrolled)
    platforms = {each.sender.platform for each in submissions.values()}
    if platforms and not platforms & {"", roster.platform}:
        raise TreeError(
            f"The submissions are from {min(platforms)}, and the roster is {roster.platform}'s. "
            "Give the gradebook of the same platform."
        )
    better = {name: roster.full_name(each.sender) or name for name, each in submissions.items()}
    uses = Counter([*better.values(), *better])
    renamed = {
        better[name] if uses[better[name]] == 1 else name: it for name, it in submissions.items()
    }
    return dict(sorted(renamed.items(), key=lambda item: item[0].casefold())), loose


def _mark(submission: Submission, grader: Grader) -> Outcome:
    if submission.notebook is None:
        outcome = Outcome(submission.problem)
    else:
        outcome = grader.mark(submission.notebook, submission.folder)
    # It is run all the same, since answers can be pasted into any notebook.
    if submission.mismatch and outcome.total:
        outcome.doubts.append(f"{submission.mismatch} It earns marks all the same.")
    elif submission.mismatch and outcome.marks:
        outcome = Outcome(f"wrong lesson: {submission.mismatch}")
    elif {mark.status for mark in outcome.marks.values()} == {"unanswered"}:
        if submission.is_untouched:  # On a hub, everyone has the notebook.
            outcome = Outcome("missing: The notebook has no answers.")
        else:
            outcome.doubts.append(NO_ANSWERS)
    outcome.doubts += submission.doubts
    outcome.notes += submission.notes
    return outcome


def _in_place_of_earlier(
    uploads: Mapping[str, bytes | Path], out: Path
) -> dict[Path, bytes | Path | None]:
    """Return what to write. An upload that is not replaced is renamed, so that nobody sends it."""
    files: dict[Path, bytes | Path | None] = {out / name: it for name, it in uploads.items()}
    for name in (UPLOAD, FEEDBACK):
        if name not in uploads and (out / name).is_file():
            files |= {out / f"outdated-{name}": out / name, out / name: None}
    return files


def _tell(outcomes: Mapping[str, Outcome], unaccounted: list[tuple[str, str]], out: Path) -> None:
    for name, outcome in outcomes.items():
        status = [] if outcome.status == "graded" else [outcome.status]
        if status or outcome.doubts:
            print(f"{name}:", *status, *outcome.doubts, file=sys.stderr)
    for name, reason in unaccounted:
        print(f"{name}: {reason}", file=sys.stderr)
    graded = sum(outcome.status == "graded" for outcome in outcomes.values())
    print(f"Graded {graded} of {len(outcomes)}. See {out / 'report.html'}")
