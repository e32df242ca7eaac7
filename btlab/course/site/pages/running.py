"""Running a course's notebooks, several at a time, each in its own copy of the files."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from tempfile import TemporaryDirectory

from btlab.course.publishing.deck.running import Runner
from btlab.course.writing import write_files

MOST_KERNELS = 8


def run_all(
    runners: Mapping[str, Runner], files: Mapping[str, bytes], say: Callable[[str], None]
) -> None:
    """Run the notebook at each path. The first error stops them all."""

    def run(path: str) -> str:
        with TemporaryDirectory(prefix="btlab-", ignore_cleanup_errors=True) as folder:
            write_files(files, Path(folder))
            runners[path].run(Path(folder, path).parent, path)
        return path

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_KERNELS)) as pool:
        try:
            runs = [pool.submit(run, path) for path in runners]
            for count, done in enumerate(as_completed(runs), 1):
                say(f"Ran {done.result()} ({count} of {len(runs)})")
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            for runner in runners.values():
                runner.stop()
            raise
