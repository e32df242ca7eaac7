"""The recordings that a debugger keeps: its first, a new one for each Reset, and their forks."""

from collections import Counter
from dataclasses import dataclass

from btlab.tracing import Recording

ALWAYS_KEPT = 8
"""This many are kept however long they are. More are kept while they take no more room."""
MOST_KEPT = 80


@dataclass(eq=False)
class Kept:
    name: str
    recording: Recording
    origin: str = ""
    """The name of the one that was shown when this one was made."""
    left_at: int = 0
    """The tick that was shown then."""
    is_fork: bool = False

    @property
    def label(self) -> str:
        return f"{self.name}, from tick {self.left_at}" if self.is_fork else self.name

    @property
    def story(self) -> str:
        if not self.origin:
            return f"This is {self.name}."
        if self.is_fork:
            return (
                f"This is {self.name}: the same as {self.origin} up to tick {self.left_at}, "
                "and then with your changes."
            )
        return f"This is {self.name}, which began with Reset."


class Runs:
    """`shown` is one of `kept`, which are in the order in which they were made."""

    def __init__(self, first: Recording, longest: int) -> None:
        self.shown = Kept("run 1", first)
        self.kept, self._room, self._made = [self.shown], ALWAYS_KEPT * longest, Counter(run=1)

    def of(self, recording: Recording) -> Kept | None:
        return next((each for each in self.kept if each.recording is recording), None)

    @property
    def way_back(self) -> Kept | None:
        return next((each for each in self.kept if each.name == self.shown.origin), None)

    def add(self, recording: Recording, at: int, *, is_fork: bool) -> str:
        """Keep and show a new recording. Return a sentence on any that had to make room for it."""
        kind = "fork" if is_fork else "run"
        self._made[kind] += 1
        self.shown = Kept(f"{kind} {self._made[kind]}", recording, self.shown.name, at, is_fork)
        self.kept.append(self.shown)
        dropped = []
        while self._is_crowded():
            dropped.append(next(each for each in self.kept[1:] if each is not self.way_back))
            self.kept.remove(dropped[-1])
        names = " and ".join(each.name for each in dropped)
        return names and f"To save memory, the view no longer keeps {names}."

    def _is_crowded(self) -> bool:
        frames = sum(len(each.recording) for each in self.kept)
        return len(self.kept) > (ALWAYS_KEPT if frames > self._room else MOST_KEPT)
