"""Every blackboard of a brain, with every key that its nodes name, for a debugger to show."""

from collections import Counter
from collections.abc import Iterator

from btlab.robots.boards import Board, key_in
from btlab.robots.runs import POSTCONDITIONS, ElementRun, XmlNode, root_board
from btlab.robots.syntax import parse
from btlab.trees import Brain, Run, taps


def entries_of(brain: Brain) -> dict[str, tuple[Board, str]]:
    """Return each entry's blackboard and key, by a full name such as "battery" or "Dock.target"."""
    named = taps.kept_by(brain, "named keys", lambda: _named_keys(brain))
    return {
        board.full_name(key): (board, key)
        for board, keys in named.items()
        for key in (*keys, *board.written())
    }


def _named_keys(brain: Brain) -> dict[Board, dict[str, None]]:
    root = root_board(brain)
    named: dict[Board, dict[str, None]] = {root: {}}
    uses: Counter[str] = Counter()
    waiting: list[Run] = [taps.top_run(brain, tree) for tree in taps.trees_of(brain)][::-1]
    while waiting:
        run = waiting.pop()
        waiting += reversed(run.children[: len(run.node.children)])
        if isinstance(run, ElementRun):
            for key in _keys_named_by(run):
                named[root if key[0] == "@" else run.board][key.removeprefix("@")] = None
            if (board := run.inner) not in named:
                named[board] = dict.fromkeys(board)
                uses[board.name] += 1
                board.name += f" #{uses[board.name]}" * (uses[board.name] > 1)
    return named


def _keys_named_by(run: ElementRun) -> Iterator[str]:
    node, ports = run.node, run.ports
    yield from filter(None, map(ports.key, ports.texts))
    scripts = [run.origin.attributes.get(key, "") for key in POSTCONDITIONS if run.origin]
    if isinstance(node, XmlNode):
        scripts.append(node.code)
        if ports.texts.get(node.key_port) and not ports.key(node.key_port):
            yield ports.texts[node.key_port]
    for text in scripts:
        if text.strip() and not key_in("code", text):
            names = parse(text, repr(node.name)).names
            yield from (name for name in names if name not in run.owner.enums)
