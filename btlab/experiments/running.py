"""Sharing out the trials with joblib, and keeping what is done when something stops them."""

import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from btlab.experiments.packing import pack
from btlab.experiments.plan import Plan, Row
from btlab.experiments.progress import Report, progress_bar
from btlab.experiments.results import INTERRUPTED, Outcome
from btlab.experiments.trials import IN_TRIAL, run_trial
from btlab.trees import TreeError, watchdog
from btlab.trees.browser import IN_BROWSER

MAX_DEATHS = 3
DIED = "Its process died. The trial may have used too much memory, or crashed Python."

Call = tuple[int, bytes, Row, str]
"""The arguments of `run_trial`."""


def run(plan: Plan) -> tuple[dict[int, Outcome], str]:
    """Return each trial's outcome by its number, and the reason if the sweep stopped early."""
    runner = _Runner(plan)
    try:
        with progress_bar(len(plan), hidden=IN_TRIAL.get()) as report:
            return runner.outcomes, runner.run_all(report)
    except KeyboardInterrupt:
        return runner.outcomes, INTERRUPTED
    except Exception as error:
        if not runner.outcomes:
            raise
        return runner.outcomes, f"The sweep was stopped by {error!r}."


class _Runner:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.parcels, self.folder = plan, pack(plan), str(Path.cwd())
        self.outcomes: dict[int, Outcome] = {}
        self.sent: list[int] = []
        self.failed = 0

    def run_all(self, report: Report) -> str:
        # Seed by seed, so that a sweep that stops early has tried every setting equally.
        order = sorted(range(len(self.plan)), key=lambda number: number % len(self.plan.seeds))
        deaths = 0
        while not self.run_some(self.undone(order), report):
            # One death takes all the workers with it. Run their trials alone, to find the cause.
            suspects = self.undone(self.sent)
            deadly = (number for number in suspects if not self.run_some([number], report))
            if (culprit := next(deadly, None)) is not None:
                self.keep(culprit, Outcome(None, DIED), report)
            if (deaths := deaths + 1) == MAX_DEATHS and self.undone(order):
                return f"The sweep stopped after its workers had died {deaths} times."
        return ""

    def undone(self, numbers: Iterable[int]) -> list[int]:
        return [number for number in numbers if number not in self.outcomes]

    def run_some(self, numbers: list[int], report: Report) -> bool:
        """Run trials, and say whether the workers survived."""
        self.sent = []
        try:
            with warnings.catch_warnings():
                # If we are interrupted, joblib would advise us to use all that we ask for.
                warnings.filterwarnings("ignore", r"\d+ tasks ", module="joblib")
                with closing(_spread(map(self.send, numbers))) as finished:
                    for number, outcome in finished:
                        self.keep(number, outcome, report)
        except BrokenExecutor:
            return False
        return True

    def send(self, number: int) -> Call:
        self.sent.append(number)
        parcel = self.parcels[number // len(self.plan.seeds)]
        return number, parcel, self.plan.heading(number), self.folder

    def keep(self, number: int, outcome: Outcome, report: Report) -> None:
        self.outcomes[number] = outcome
        self.failed += outcome.row is None
        report(len(self.outcomes), self.failed)
        watchdog.feed()  # A check may be waiting, and the ticks are made in other processes.


def _spread(calls: Iterable[Call]) -> Generator[tuple[int, Outcome], None, None]:
    """Run trials wherever joblib is told to, and yield each as it ends."""
    if IN_BROWSER or IN_TRIAL.get():
        yield from (run_trial(*call) for call in calls)
        return
    import joblib

    backend, n_jobs = joblib.parallel.get_active_backend()
    if not backend.supports_return_generator:
        raise TreeError(
            f"sweep cannot use joblib's {type(backend).__name__}, which gives no result until all "
            "are done. Leave `backend` out of parallel_config, or use 'dask'."
        )
    cores = -1 if n_jobs is None else n_jobs
    # With larger batches, one core would stand idle while another finished the last of them.
    parallel = joblib.Parallel(cores, return_as="generator_unordered", batch_size=1)
    is_dask = type(backend).__name__ == "DaskDistributedBackend"
    with _reporting_losses(backend) if is_dask else nullcontext():
        yield from parallel(joblib.delayed(run_trial)(*call) for call in calls)


@contextmanager
def _reporting_losses(dask: Any) -> Iterator[None]:
    """Tell joblib when Dask gives up on a task. It would wait for that task for ever."""
    submit = dask.submit

    def submit_and_watch(batch: object, callback: Callable[[object], None]) -> Any:
        def report(future: Future[object]) -> None:
            if error := future.exception():
                callback(BrokenExecutor() if type(error).__name__ == "KilledWorker" else error)

        future = submit(batch, callback)
        future.add_done_callback(report)
        return future

    dask.submit = submit_and_watch
    try:
        yield
    finally:
        del dask.submit
