"""Time `sweep` on one core and on two, beside Mesa's `batch_run`: python -m benchmarks.sweep"""

import multiprocessing
import time
from collections.abc import Callable
from functools import partial

import joblib

from btlab import record, sweep
from btlab.worlds import Duck, Pond

SEEDS, SIGHTS, TICKS = range(20), [60, 110, 160], 600
EMPTY_SEEDS = range(1000)
ROUNDS = 3
TARGET = 1.6


def swim(seed: int, sight: float) -> float:
    return record(Pond(duck=Duck(sight=sight), seed=seed), ticks=TICKS)[-1].values["meals"]


def nothing(seed: int, sight: float) -> float:
    return seed


def by_loop(trial: Callable[..., float], seeds: range) -> list[float]:
    return [trial(seed, sight) for sight in SIGHTS for seed in seeds]


def by_pool(trial: Callable[..., float], seeds: range) -> list[float]:
    """A bare pool of two processes shows the most that this machine's cores can give."""
    with multiprocessing.get_context("fork").Pool(2) as pool:
        calls = [(seed, sight) for sight in SIGHTS for seed in seeds]
        return pool.starmap(trial, calls, chunksize=1)


def by_sweep(trial: Callable[..., float], seeds: range, cores: int) -> list[float]:
    with joblib.parallel_config(n_jobs=cores):
        return [row["result"] for row in sweep(trial, seeds, sight=SIGHTS)]


def by_mesa(trial: Callable[..., float], seeds: range, cores: int) -> list[float]:
    import mesa

    parameters = {"trial": [trial], "sight": SIGHTS, "seed": seeds}
    rows = mesa.batch_run(Model, parameters, number_processes=cores, display_progress=False)
    return [row["result"] for row in sorted(rows, key=lambda row: row["RunId"])]


class Model:
    """The least that `batch_run` accepts: it makes the whole run in its one step."""

    def __init__(self, trial: Callable[..., float], sight: float, seed: int) -> None:
        import mesa

        self.run, self.running, self.steps = partial(trial, seed, sight), True, 0
        self.datacollector = mesa.DataCollector({"result": "result"})

    def step(self) -> None:
        self.result = self.run()
        self.datacollector.collect(self)
        self.running, self.steps = False, 1


def best_seconds(trial: Callable[..., float], seeds: range) -> dict[str, float]:
    """The ways take turns, and all must give the same numbers. Time goes by the clock."""
    ways = {"a plain loop": by_loop, "a bare pool of two": by_pool}
    for name, way in ("sweep", by_sweep), ("batch_run", by_mesa):
        ways |= {f"{name}, {cores} core(s)": partial(way, cores=cores) for cores in (1, 2)}
    best, answers = dict.fromkeys(ways, float("inf")), set()
    for _ in range(ROUNDS):
        for name, way in ways.items():
            start = time.perf_counter()
            answers.add(tuple(way(trial, seeds)))
            best[name] = min(best[name], time.perf_counter() - start)
    assert len(answers) == 1, "They gave different results."
    return best


def main() -> None:
    start = time.perf_counter()
    by_sweep(nothing, range(2), cores=2)
    print(f"Starting the workers, once for each kernel: {time.perf_counter() - start:.2f} s")
    real, empty = best_seconds(swim, SEEDS), best_seconds(nothing, EMPTY_SEEDS)
    print(f"| Way | {len(SEEDS) * len(SIGHTS)} ponds | Speed | An empty trial |\n|---|---|---|---|")
    for name, seconds in real.items():
        each = empty[name] / len(EMPTY_SEEDS) / len(SIGHTS) * 1e3
        print(
            f"| {name} | {seconds:.1f} s | {real['a plain loop'] / seconds:.2f} | {each:.3f} ms |"
        )
    gain = real["sweep, 1 core(s)"] / real["sweep, 2 core(s)"]
    print(f"Two cores are {gain:.2f} times as fast as one. The target is {TARGET}.")
    raise SystemExit(gain < TARGET)


if __name__ == "__main__":
    main()
