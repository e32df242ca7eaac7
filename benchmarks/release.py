"""Time this checkout beside another, such as a release: python -m benchmarks.release FOLDER"""

import gc
import multiprocessing
import statistics
import sys
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random

from benchmarks.timing import best_times

ROUNDS = 15


def jobs() -> dict[str, Callable[[], object]]:
    # Imported here, once the process has chosen which btlab it times.
    import btlab
    from benchmarks.engine import PLANS, every_node, play
    from benchmarks.peers import Scene, btlab_tree, with_btlab
    from btlab import Brain, debug, record
    from btlab.worlds import Flock, Pond

    found: dict[str, Callable[[], object]] = {}
    for title, plan in PLANS.items():
        scene = Scene()
        found[f"tick: {title}"] = play(with_btlab(plan, scene)(), scene)
    tree = btlab_tree(every_node(), Scene())

    def follow() -> None:
        brain = Brain(tree)
        record(brain)
        for _ in range(200):
            brain.tick()

    def jump(panels: list[str]) -> Callable[[], object]:
        view = debug(Pond(), ticks=1000, panels=panels)
        view._repr_mimebundle_()  # From now on each jump redraws every widget.
        targets = Random(0).sample(range(1, 1001), 10)
        return lambda: [view.seek(tick) for tick in targets]

    leaf = btlab.Stub("leaf")
    wrapped = btlab.Parallel(
        btlab.Repeat(leaf),
        btlab.Retry(btlab.Guard(leaf, lambda agent: False)),
        btlab.Repeat(btlab.Once(leaf)),
        btlab.StateMachine({state: btlab.Stub(state, "R") for state in "abc"}),
        leaf,
    )
    brain = Brain(wrapped)

    return found | {
        "tick: nodes that give reasons": lambda: [brain.tick() for _ in range(200)],
        "record them": partial(record, wrapped, ticks=200),
        "record(brain)": follow,
        "record(tree)": partial(record, tree, ticks=200),
        "record(Pond())": partial(record, Pond(), ticks=100),
        "record(Flock(count=200))": partial(record, Flock(count=200), ticks=5),
        "a jump": jump([]),
        "a jump, with drawers open": jump(["timeline", "inspector"]),
    }


def serve(folder: Path, line: Connection) -> None:
    sys.path.insert(0, str(folder))
    import btlab

    sys.path.pop(0)
    if Path(btlab.__file__).parents[1] != folder:
        raise SystemExit(f"{folder} has no btlab package. Give the top of a checkout.")
    known = jobs()
    gc.collect()
    line.send(list(known))
    while title := line.recv():
        line.send(best_times({title: known[title]}, rounds=2)[title])


def main(other: Path) -> None:
    context, lines = multiprocessing.get_context("spawn"), []
    for folder in (Path(__file__).parents[1], other):
        ours, theirs = context.Pipe()
        context.Process(target=serve, args=(folder.resolve(), theirs), daemon=True).start()
        theirs.close()
        lines.append(ours)

    def ask(line: Connection, title: str) -> float:
        line.send(title)
        return float(line.recv())

    titles, _ = (line.recv() for line in lines)
    for title in titles:
        rounds = [[ask(line, title) for line in lines] for _ in range(ROUNDS)]
        ratio = statistics.median(here / there for here, there in rounds)
        print(f"{title:30} {ratio:5.2f} × the other checkout's time")
    for line in lines:
        line.send(None)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
