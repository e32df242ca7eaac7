"""Playing in real time, without running away from the browser.

The loop sends a number every few frames, and the browser echoes it after its next paint. The loop
never gets far ahead of the last echo, so Pause is prompt however busy the page is. A view that has
left the page sends no echo, and its loop ends.
"""

import asyncio
from contextlib import suppress
from time import monotonic
from typing import Any

from btlab.motion.garbage import collecting_later
from btlab.views.widgets.base import Message
from btlab.views.widgets.panel import Panel

PING_EVERY = 5
MOST_AHEAD = 15
GIVE_UP_AFTER = 5.0


class Pacer:
    def __init__(self, panel: Panel[Any]) -> None:
        self.view, self.panel = panel.view, panel
        self.sent = self.echoed = 0
        self.task: asyncio.Task[None] | None = None
        panel.bridge.listen(panel.guard, echo=self._echo, gone=lambda _: self.view.pause())
        panel.follow(self._start)

    def _start(self) -> None:
        """Start the loop if the view is playing and there is none. It stops by itself."""
        if self.view.playing and (self.task is None or self.task.done()):
            with suppress(RuntimeError):  # Outside a kernel there is nothing to play on.
                self.task = asyncio.get_running_loop().create_task(self._play())

    def _echo(self, message: Message) -> None:
        self.echoed = max(self.echoed, message["frame"])

    async def _play(self) -> None:
        self.echoed, last = self.sent, float("-inf")
        while self.view.playing:
            now, period = monotonic(), 1 / self.view.speed
            if self.sent - self.echoed >= MOST_AHEAD:
                if now - last > GIVE_UP_AFTER:
                    self.view.pause()
                await asyncio.sleep(0.005)
            elif now < last + period:
                await asyncio.sleep(min(0.05, last + period - now))
            else:
                # Make up for a slightly late frame, but never for a stall.
                last = max(last + period, now - period / 2)
                with collecting_later():
                    self.panel.guard(self.view.step)
                self.sent += 1
                if self.sent % PING_EVERY == 0:
                    self.panel.bridge.send({"ping": self.sent})
                await asyncio.sleep(0.001)  # Even when we are behind, clicks must get a turn.
