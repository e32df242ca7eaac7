"""One match. The arena is in this process, and each tree is in a process of its own."""

import marshal
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Listener
from threading import Event
from typing import NamedTuple
from uuid import uuid4

from btlab.course.grading.marking import raise_any_shortage
from btlab.course.grading.process import Limits, Trouble
from btlab.course.tournament.contender import play
from btlab.course.tournament.cores import on_one_core
from btlab.course.tournament.entries import Entry, Home, scratch_copy
from btlab.trees import TreeError
from btlab.worlds.arena.remote import Pitch, Steering


class Fault(NamedTuple):
    """Why an entry forfeits. `reason` holds nothing of the student's, and `detail` may."""

    reason: str
    detail: str = ""

    @property
    def is_past_a_limit(self) -> bool:
        return self.reason.startswith("took more than")


class Match(NamedTuple):
    """Who plays on the left and on the right, and how it went."""

    entries: tuple[Entry, Entry]
    seed: int
    stars: tuple[int, ...] = ()
    """Each side's score, if the match was played to its end."""
    faults: tuple[Fault | None, ...] = (None, None)
    trouble: str = ""
    """What went wrong with the machine, if the match counts for nobody."""

    def result(self, side: int) -> str:
        """Return "won", "drawn", "lost", "forfeited" or "unplayed"."""
        if self.trouble:
            return "unplayed"
        if any(self.faults):
            return "forfeited" if self.faults[side] else "won"
        lead = self.stars[side] - self.stars[1 - side]
        return "won" if lead > 0 else "lost" if lead < 0 else "drawn"


Moves = list[list[Steering]]
"""Both sides' steering on each tick."""


def referee(match: Match, homes: Sequence[Home], limits: Limits) -> tuple[Match, Moves]:
    """Play a match, or raise Trouble or OSError if the machine cannot."""
    pitch, moves = Pitch(match.seed), Moves()
    with ExitStack() as stack:
        sides = [_Side(home, n, match.seed, limits, stack) for n, home in enumerate(homes)]
        for side in sides:
            side.connect()
        core = stack.enter_context(on_one_core())
        for side in sides:
            side.tell(marshal.dumps(core))
        while pitch.ticks < pitch.duration:
            state = marshal.dumps(pitch.state())
            for side in sides:
                side.tell(state)
            # Both always answer, so that being asked first changes nothing.
            moves.append([side.steer(pitch) for side in sides])
            if any(side.is_out for side in sides):
                break
            pitch.step()
        faults = tuple(side.finish() for side in sides)
    stars = () if any(faults) else (pitch.player.score, pitch.rival.score)
    return match._replace(stars=stars, faults=faults), moves


class _Side:
    """The referee's end of the line to one tree, and the thread that watches the tree's limits."""

    def __init__(self, home: Home, number: int, seed: int, limits: Limits, stack: ExitStack):
        self.number, self.stack, self.is_out = number, stack, False
        self.fault: Fault | None = None
        self.kept_waiting, self.has_started, self.is_connected = Event(), Event(), False
        limits = replace(limits, kept_waiting=self.kept_waiting)
        home.workers.prepare(limits)  # The notebook may write files that its tree needs.
        folder = scratch_copy(home.folder, stack)
        watcher = stack.enter_context(ThreadPoolExecutor(1))
        # On Linux the address is no file, so it needs neither room on the disk nor a short path.
        address = f"\0btlab-{uuid4()}" if sys.platform == "linux" else None
        self.listener, self.password = stack.enter_context(Listener(address)), uuid4().bytes
        task = partial(play, home.notebook, number, seed, self.listener.address, self.password)
        self.ending = watcher.submit(home.workers.run, task, folder, limits, self._on_report)
        self.ending.add_done_callback(lambda _: self.has_started.set())

    def connect(self) -> None:
        self.has_started.wait()
        if not self.is_connected:
            raise Trouble(f"starting up {self.ending.result().reason}")
        self.link = self.stack.enter_context(self.listener.accept())
        with suppress(EOFError):  # Then it has ended already, and `finish` will say why.
            if self.link.recv_bytes(len(self.password)) != self.password:
                raise Trouble("another program answered in a tree's place")

    def tell(self, state: bytes) -> None:
        with suppress(ConnectionError):  # Then there will be no answer either.
            self.link.send_bytes(state)

    def steer(self, pitch: Pitch) -> Steering:
        """Wait for the tree's answer, and pass it on. Only now does the tree's idling count."""
        self.kept_waiting.clear()
        try:
            answer = marshal.loads(self.link.recv_bytes())
        except (EOFError, OSError):
            self.is_out = True
            return []
        finally:
            self.kept_waiting.set()
        if "fault" in answer:
            raise_any_shortage([answer["detail"], *answer["earlier"]])
            self._forfeit(answer["fault"], answer["detail"], pitch)
        steering: Steering = answer.get("steering", [])
        try:
            pitch.steer(self.number, steering)
        except TreeError as error:
            self._forfeit("asked for impossible steering", str(error), pitch)
        return steering

    def finish(self) -> Fault | None:
        """Hang up, and return what the tree did wrong, if anything."""
        self.link.close()
        self.kept_waiting.clear()
        if reason := self.ending.result().reason:
            return self.fault or Fault(reason)
        return self.fault or (Fault("stopped answering") if self.is_out else None)

    def _forfeit(self, reason: str, detail: str, pitch: Pitch) -> None:
        self.is_out, self.fault = True, Fault(f"{reason} on tick {pitch.ticks + 1}", detail)

    def _on_report(self, _: object) -> None:
        self.is_connected = True
        self.kept_waiting.set()
        self.has_started.set()
