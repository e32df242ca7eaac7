"""Words that tell apart the nodes of one tree that have the same title."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from btlab.tracing.model import Outline, Trace
from btlab.trees import Path


def distinctions(trace: Trace) -> dict[Path, str]:
    """Return words such as "under `feed`" for each node that has a namesake."""
    # The plan holds them for all the ticks on which nothing was spawned.
    kept = vars(trace if trace.spawned else trace.plan)
    if "_distinctions" not in kept:
        kept["_distinctions"] = dict(_distinctions(dict(trace.walk())))
    found: dict[Path, str] = kept["_distinctions"]
    return found


def _distinctions(nodes: dict[Path, Outline]) -> Iterator[tuple[Path, str]]:
    """Give each namesake the first of its clues that fits no other, or else its place in order."""
    groups = defaultdict(list)
    for path, node in nodes.items():
        groups[node.title].append(path)
    landmarks = {paths[0]: title for title, paths in groups.items() if len(paths) == 1}
    for paths in (paths for paths in groups.values() if len(paths) > 1):
        clues = {path: list(_clues(path, nodes[path], landmarks)) for path in paths}
        fits = Counter(clue for each in clues.values() for clue in each)
        for place, path in enumerate(paths, 1):
            telling = (clue for clue in clues[path] if fits[clue] == 1)
            yield path, next(telling, f"{_ordinal(place)} of {len(paths)}")


def _clues(path: Path, node: Outline, landmarks: dict[Path, str]) -> Iterator[str]:
    """Yield what is true of a node, the most helpful first. A landmark has no namesake."""
    yield f"the {node.type if node.shape == 'control' else node.shape}"
    near = [("parent of", (*path, index)) for index in range(len(node.children))]
    near += [("under", path[:depth]) for depth in reversed(range(len(path)))]
    if path:
        near += [("after", (*path[:-1], path[-1] - 1)), ("before", (*path[:-1], path[-1] + 1))]
    yield from (f"{word} `{landmarks[other]}`" for word, other in near if other in landmarks)


def _ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"
