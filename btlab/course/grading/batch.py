"""`btlab grade`: from a solved lesson and a folder of submissions to a folder of results."""

import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from tqdm import tqdm

from btlab.course.grading.grader import Grader
from btlab.course.grading.job import Outcome
from btlab.course.grading.process import Limits
from btlab.course.grading.results import write_results
from btlab.course.grading.submissions import Submission, Wanted, open_download
from btlab.course.publishing.release import make_folder
from btlab.trees import TreeError


def grade(folder: Path, lesson: Path, out: Path, seed: int, jobs: int, limits: Limits) -> None:
    """Grade every notebook under `folder`, and write the results to `out` once all are in."""
    folder, lesson, out = (path.expanduser().resolve() for path in (folder, lesson, out))
    if out == folder:
        raise TreeError("The results would be mixed with the submissions. Choose another --out.")
    pool = ThreadPoolExecutor(jobs)
    try:
        with open_download(folder, [out]) as download, Grader(lesson, seed, limits) as grader:
            variables = [exercise.variable for exercise in grader.job.exercises]
            submissions, _ = download.find(Wanted(variables, lesson))
            make_folder(out / "feedback")
            futures = {name: pool.submit(_mark, it, grader) for name, it in submissions.items()}
            for future in tqdm(as_completed(futures.values()), "Grading", len(futures)):
                future.result()
            outcomes = {name: future.result() for name, future in futures.items()}
            # Ctrl-C reaches only the main thread, so it cannot leave old and new results mixed.
            with ThreadPoolExecutor(1) as writer:
                writer.submit(write_results, outcomes, grader.job, lesson, out).result()
    except KeyboardInterrupt:
        sys.exit(f"Interrupted. Any earlier results in {out} are as they were.")
    finally:
        pool.shutdown(cancel_futures=True)
    troubled = {name: each.status for name, each in outcomes.items() if each.status != "graded"}
    for name, status in troubled.items():
        print(f"{name}: {status}", file=sys.stderr)
    print(f"Graded {len(outcomes) - len(troubled)} of {len(outcomes)}. See {out / 'report.html'}")


def _mark(submission: Submission, grader: Grader) -> Outcome:
    if submission.notebook is None:
        return Outcome(submission.problem)
    return grader.mark(submission.notebook, submission.folder)
