"""`btlab grade`: from a solved lesson and a folder of submissions to a folder of results."""

import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from btlab.course.grading.cells import read_cells
from btlab.course.grading.demos import Demos
from btlab.course.grading.job import Cell, Job, Outcome
from btlab.course.grading.marking import Marking
from btlab.course.grading.process import Limits
from btlab.course.grading.results import write_results
from btlab.course.grading.submissions import Submission, find_submissions
from btlab.course.publishing.release import make_folder
from btlab.trees import TreeError


def grade(folder: Path, lesson: Path, out: Path, seed: int, jobs: int, limits: Limits) -> None:
    """Grade every notebook under `folder`, and write the results to `out` once all are in."""
    folder, lesson, out = (path.expanduser().resolve() for path in (folder, lesson, out))
    if out == folder:
        raise TreeError("The results would be mixed with the submissions. Choose another --out.")
    submissions = find_submissions(folder, lesson, out)
    pool = ThreadPoolExecutor(jobs)
    try:
        job = _make_job(lesson, seed, limits)
        demos = _find_demos(job, limits)
        make_folder(out / "feedback")
        futures = [pool.submit(_mark, each, job, demos, limits) for each in submissions.values()]
        for future in tqdm(as_completed(futures), "Grading", len(futures), unit="notebook"):
            future.result()
    except KeyboardInterrupt:
        sys.exit(f"Interrupted. Any earlier results in {out} are as they were.")
    finally:
        limits.cancelled.set()
        pool.shutdown(cancel_futures=True)
    outcomes = {name: future.result() for name, future in zip(submissions, futures, strict=True)}
    # Ctrl-C reaches only the main thread, so it cannot leave old and new results mixed.
    with ThreadPoolExecutor(1) as writer:
        writer.submit(write_results, outcomes, job, lesson.stem, out).result()
    troubled = {name: each.status for name, each in outcomes.items() if each.status != "graded"}
    for name, status in troubled.items():
        print(f"{name}: {status}", file=sys.stderr)
    print(f"Graded {len(outcomes) - len(troubled)} of {len(outcomes)}. See {out / 'report.html'}")


def _make_job(lesson: Path, seed: int, limits: Limits) -> Job:
    """Return the job of the solved lesson, once it has shown that full marks can be had."""
    job = Job(read_cells(lesson), [], str(lesson.parent), seed)
    search = Marking(job, limits)
    outcome = search.run()
    job = replace(job, exercises=list(dict.fromkeys(search.found)))
    # A check that is never reached would drop its exercise from the gradebook without a word.
    checking = {f"Cell {cell.number}" for cell in job.cells if "check(" in cell.source}
    if outcome.status != "graded" or checking & {step.split(",")[0] for step in outcome.problems}:
        raise TreeError(
            f"{lesson.name} does not get through its checks. Mend it, or raise --timeout or "
            "--memory." + _problems(outcome, outcome.status.partition(": ")[2])
        )
    if not job.exercises:
        raise TreeError(
            f"{lesson.name} checks no exercise. Name a solved lesson that calls check."
            + _problems(outcome)
        )
    for exercise in job.exercises:
        if exercise.module == "__main__":
            raise TreeError(
                f"The exercise {exercise.name} is defined in {lesson.name}, where students could "
                "change it. Move it to a .py file beside the lesson."
            )
    # A student's right answer may be slower than the teacher's.
    outcome = Marking(job, replace(limits, seconds=limits.seconds / 2)).run()
    for exercise, mark in outcome.marks.items():
        if mark.status != "passed":
            raise TreeError(
                f"{lesson.name} does not earn full marks on seed {seed}: {exercise.name} is "
                f"marked {mark.status}. Name the solved lesson, and mend its answer or choose "
                "another --seed. It has half of --timeout for each step."
                + _problems(outcome, mark.message)
            )
    return job


def _find_demos(job: Job, limits: Limits) -> Demos:
    """Return the lesson's demonstrations, or none if its own answers turn out to need them."""
    demos = Demos(job.cells)
    outcome = Marking(_job_for(job.cells, job, demos), limits).run()
    return demos if all(each.status == "passed" for each in outcome.marks.values()) else Demos()


def _mark(submission: Submission, job: Job, demos: Demos, limits: Limits) -> Outcome:
    """Return how one submission does on the lesson's exercises."""
    if submission.notebook is None:
        return Outcome("missing: The folder holds no notebook.")
    try:
        cells = read_cells(submission.notebook)
    except TreeError as error:
        return Outcome(f"unreadable: {error}")
    return Marking(_job_for(cells, job, demos), limits, submission.folder).run()


def _job_for(cells: list[Cell], job: Job, demos: Demos) -> Job:
    skip = demos.unused(cells, (exercise.variable for exercise in job.exercises))
    return replace(job, cells=cells, skip=skip)


def _problems(outcome: Outcome, message: str = "") -> str:
    return "".join(f"\n  {text}" for text in [message, *outcome.problems.values()][:6] if text)
