"""What a server spends on a step that is shown: python -m benchmarks.shown_step

The widgets are built as in a notebook. Their messages are packed and signed by Jupyter's own
Session, and only the socket is a stand-in. The kB are those of every message's content and
buffers, and then with Jupyter's headers too.
"""

import math
import time
from collections.abc import Callable
from contextlib import contextmanager
from itertools import product
from statistics import mean
from typing import Any, NamedTuple
from unittest.mock import patch

import comm
from comm.base_comm import BaseComm
from ipywidgets import Button, Widget
from jupyter_client.session import Session

from btlab import World, debug
from btlab.views.output import showing
from btlab.views.panels import panel_of
from btlab.views.playback.pacer import PING_EVERY
from btlab.worlds import Flock, Pond

HEADERS = 6
"""How many parts come before a message's content and buffers."""


class Wire:
    """The kernel's end of the connection to a browser."""

    def __init__(self) -> None:
        self.session = Session(key=b"benchmark")
        self.request = self.session.msg("comm_msg")
        self.listen()

    def listen(self) -> list[tuple[int, int]]:
        """Return a list that gets the bytes of each message from now on: of data, and in all."""
        self.sent = list[tuple[int, int]]()
        return self.sent

    def publish(self, kind: str, content: dict[str, Any], **more: Any) -> None:
        self.session.send(self, kind, content, parent=self.request, ident=kind.encode(), **more)

    def send_multipart(self, parts: list[bytes], **_: object) -> None:
        sizes = [memoryview(part).nbytes for part in parts]
        self.sent.append((sum(sizes[HEADERS:]), sum(sizes)))

    def receive(self, widget: Widget, content: dict[str, Any]) -> None:
        """Handle a message from the browser, between the two status messages of any request."""
        self.publish("status", {"execution_state": "busy"})
        data = {"method": "custom", "content": content}
        widget.comm.handle_msg({"content": {"data": data}, "buffers": []})
        self.publish("status", {"execution_state": "idle"})

    @contextmanager
    def connected(self):
        """Send what widgets and stills publish down this wire."""
        wire = self

        class Comm(BaseComm):
            def publish_msg(self, msg_type, data=None, metadata=None, buffers=None, **keys):
                content = {"data": data or {}, "comm_id": self.comm_id, **keys}
                wire.publish(msg_type, content, metadata=metadata, buffers=buffers)

        def display(data, metadata, transient, update):
            content = {"data": data, "metadata": metadata, "transient": transient}
            wire.publish("update_display_data", content)

        with patch.object(comm, "create_comm", Comm):
            with patch.object(showing, "publish_display_data", display):
                yield self
            Widget.close_all()


class Cost(NamedTuple):
    seconds: float
    """The mean CPU time of a step."""
    sent: list[list[tuple[int, int]]]
    """The messages of each step."""


Make = Callable[[World, Wire], Callable[[], object]]


def bare(world: World, wire: Wire) -> Callable[[], object]:
    return world.step


def unshown(world: World, wire: Wire) -> Callable[[], object]:
    return debug(world).step


def pressing_step(world: World, wire: Wire) -> Callable[[], object]:
    view = debug(world)
    controls = panel_of(view).root.children[0].children
    (button,) = (it for it in controls if isinstance(it, Button) and it.description == "Step")

    def press() -> None:
        wire.receive(button, {"event": "click"})
        assert view.state.error is None, view.state.error

    return press


def playing(world: World, wire: Wire) -> Callable[[], object]:
    """Return one turn of the Pacer's loop, without its sleeps, and with the browser's echo."""
    view = debug(world)
    panel = panel_of(view)
    view.play()

    def frame() -> None:
        panel.guard(view.step)
        assert view.playing, view.state.error
        if view.at % PING_EVERY == 0:
            panel.bridge.send({"ping": view.at})
            wire.receive(panel.bridge, {"type": "echo", "frame": view.at})

    return frame


def saving_the_still(world: World, wire: Wire) -> Callable[[], object]:
    """Return what happens once a view has been left alone: its saved picture is painted again."""
    view = debug(world)
    still = showing.Still(view, None)
    return lambda: (view.step(), still.publish())


def costs(
    world: Callable[[], World], ways: dict[str, Make], ticks: int, rounds: int, burst: int
) -> dict[str, Cost]:
    """Step a new world in each way, over the same ticks.

    The ticks are timed in bursts. Of each burst the fastest round counts, since noise only adds.
    """
    times = {name: [math.inf] * (ticks // burst) for name in ways}
    sent = {}
    for _, (name, make) in product(range(rounds), ways.items()):
        with Wire().connected() as wire:
            step, sent[name] = make(world(), wire), []
            for index, best in enumerate(times[name]):
                start = time.process_time()
                for _ in range(burst):
                    sent[name].append(wire.listen())
                    step()
                times[name][index] = min(best, time.process_time() - start)
            wire.listen()  # Closing the widgets is no part of the last step.
    return {name: Cost(sum(times[name]) / ticks, sent[name]) for name in ways}


def report(title: str, found: dict[str, Cost], unit: float) -> None:
    print(f"{title}\n{'ms':>25}  bare steps  messages  kB  at most  with headers")
    for name, (seconds, sent) in found.items():
        data = [sum(size for size, _ in messages) / 1000 for messages in sent]
        whole = [sum(size for _, size in messages) / 1000 for messages in sent]
        print(
            f"  {name:<16}{seconds * 1000:7.2f}{seconds / unit:12.1f}{mean(map(len, sent)):8.1f}"
            f"{mean(data):6.1f}{max(data):9.1f}{mean(whole):14.1f}"
        )


def main() -> None:
    ways = {"bare": bare, "recorded": unshown, "Step": pressing_step, "Play": playing}
    # The fox goes hunting at about tick 300, so these ticks have each of the duck's behaviours.
    pond = costs(Pond, ways, ticks=600, rounds=7, burst=5)
    pond |= costs(Pond, {"the saved still": saving_the_still}, ticks=5, rounds=2, burst=1)
    report("debug(Pond()), ticks 1 to 600", pond, pond["bare"].seconds)
    flock = costs(lambda: Flock(count=1000, size=(1342, 894)), ways, ticks=12, rounds=3, burst=2)
    report("debug() of 1,000 boids, ticks 1 to 12", flock, flock["bare"].seconds)


if __name__ == "__main__":
    main()
