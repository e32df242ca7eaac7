"""Reading the data of a player, as player.js does."""

import gzip
import json
from base64 import b64decode

from bs4 import BeautifulSoup

from btlab.tracing.model import parse_path
from btlab.views.export.exporting import page


def data_of(html):
    player = BeautifulSoup(html, "html.parser").find("btlab-player")
    return json.loads(gzip.decompress(b64decode(player["data-packed"])))


class Player:
    """The exported page of a recording. Paths are tuples."""

    def __init__(self, recording):
        data = data_of(page(recording, layers=()))
        self.shared, (self.column,) = data["shared"], data["columns"]
        self.first = data["timeline"]["first"]

    def part(self, name, tick):
        return self.shared[self.column["frames"][tick - self.first][name]]

    def nodes(self, tick):
        """Return the number of the node at each path."""
        return {parse_path(at): node for node, at in self.shared[self.part("tree", tick)["nodes"]]}

    def states(self, tick):
        states = self.part("tree", tick)["paint"]["states"]
        return {parse_path(path): state for path, state in states.items()}

    def follow(self, clicked, on, tick):
        """Click a path on one tick. Return the ringed path, or None, and the caption on another."""
        node = self.nodes(on)[clicked]
        paths = [path for path, number in self.nodes(tick).items() if number == node]
        if not paths:
            said = [text for since, text in self.column["absent"][node] if since <= tick]
            return None, self.shared[said[-1]]
        tops = [clicked[:depth] for depth in range(len(clicked) + 1)]
        path = max(reversed(paths), key=lambda path: sum(path[: len(t)] == t for t in tops))
        return path, self.shared[self.part("tree", tick)["why"][".".join(map(str, path))][0]]
