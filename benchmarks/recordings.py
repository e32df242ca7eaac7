"""How crowds and long runs scale, with no browser: python -m benchmarks.recordings"""

import gc
import tracemalloc
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.timing import best_times
from btlab import Blackboard, Effect, debug, record
from btlab.motion import crowd
from btlab.worlds import Flock, Pond


def crowds() -> None:
    flocks = {
        n: Flock(count=n, size=(600 * (n / 200) ** 0.5, 400 * (n / 200) ** 0.5))
        for n in (200, 2000)
    }
    tests = {}
    for count, flock in flocks.items():
        for _ in range(100):
            flock.step()
        with patch.object(crowd, "close_pairs", wraps=crowd.close_pairs) as search:
            for _ in range(5):
                flock.step()
        tests[count] = sum(len(crowd.close_pairs(*call.args)[0]) for call in search.mock_calls) / 5
    times = best_times({count: flock.step for count, flock in flocks.items()}, rounds=10)
    for count in flocks:
        print(
            f"{count} boids: {tests[count]:,.0f} distance tests, {times[count] * 1e3:.1f} ms a step"
        )
    print(f"  ratios {tests[2000] / tests[200]:.1f} and {times[2000] / times[200]:.1f}")


def beside_mesa(count: int = 1000, size: tuple[int, int] = (1342, 894)) -> None:
    if not find_spec("mesa"):
        print("Mesa is not installed, so btlab is not timed beside it: pip install -e '.[mesa]'")
        return
    from mesa.examples.basic.boid_flockers.model import BoidFlockers

    mesa = BoidFlockers(count, *size, vision=40, seed=0)
    hidden, shown = (debug(Flock(count=count, size=size)) for _ in range(2))
    shown._repr_mimebundle_()  # From now on each step redraws every widget.
    steps = {
        f"Mesa {version('mesa')}": mesa.step,
        "debug(Flock), with no widgets": hidden.step,
        "debug(Flock), with every widget redrawn": shown.step,
        "Flock.step, not recorded": Flock(count=count, size=size).step,
    }
    # A turn is five steps, so that the garbage collector's usual share is counted.
    turns = {name: partial(_repeat, step, 5) for name, step in steps.items()}
    times = best_times(turns, rounds=20)
    for name, time in times.items():
        ratio = next(iter(times.values())) / time
        print(f"{count} boids, {name}: {time / 5 * 1e3:.1f} ms a step, {ratio:.2f} times as fast")


def _repeat(job: Callable[[], object], times: int) -> None:
    for _ in range(times):
        job()


def growing_list() -> None:
    def cost(ticks: int) -> tuple[int, int]:
        tracemalloc.start()
        recording = record(tree, Blackboard(trail=[]), ticks=ticks)
        gc.collect()
        memory = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        with TemporaryDirectory() as folder:
            recording.save(path := Path(folder, "trail.json"))
            return memory, path.stat().st_size

    tree = Effect(lambda agent: agent.trail.append((len(agent.trail) / 7, 2.0)))
    cost(5)  # What is made only once must not be counted.
    for ticks in 50, 200:
        for what, few, many in zip(("memory", "file"), cost(ticks), cost(10 * ticks), strict=True):
            sizes = f"{few / 1e3:,.0f} kB at {ticks} ticks, {many / 1e3:,.0f} kB at {10 * ticks}"
            print(f"a growing list, {what}: {sizes}; ratio {many / few:.1f}")


def jumps(panels: list[str]) -> None:
    def jump_about(ticks: int) -> Callable[[], None]:
        view = debug(Pond(), ticks=ticks, panels=panels)
        view._repr_mimebundle_()  # From now on each jump redraws every widget.
        targets = cycle(Random(0).sample(range(1, ticks + 1), 100))
        return lambda: view.seek(next(targets))

    times = best_times({ticks: jump_about(ticks) for ticks in (100, 10_000)}, rounds=10, burst=0.2)
    shown = f"{times[100] * 1e3:.1f} ms in 100 ticks, {times[10_000] * 1e3:.1f} ms in 10,000"
    print(
        f"a jump, with {panels or 'nothing'} open: {shown}; ratio {times[10_000] / times[100]:.2f}"
    )


def memory() -> None:
    view = debug(Flock(count=200), ticks=1)
    view._repr_mimebundle_()
    tracemalloc.start()
    for _ in range(4):
        for _ in range(60):
            view.step(5)
        gc.collect()
        megabytes = tracemalloc.get_traced_memory()[0] / 1e6
        print(f"200 boids, tick {view.at}: {len(view.recording)} frames, {megabytes:.1f} MB")
    tracemalloc.stop()


if __name__ == "__main__":
    beside_mesa()
    crowds()
    growing_list()
    jumps([])
    jumps(["timeline", "inspector"])
    memory()
