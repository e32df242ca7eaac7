"""Going through one tick node by node, with the world as each node found it and left it."""

from collections.abc import Iterator
from copy import copy

from btlab.tracing import Frame
from btlab.tracing.analysis.narrate import NodeStep
from btlab.tracing.model import ANSWERS, Call, StoredFrame, Trace, flatten
from btlab.tracing.revisit import CannotRevisit, Revisit

MACHINE_NOTES = ("in", "came", "took")


class NodeWalk:
    """`place` is the index of the step that is shown."""

    def __init__(self, frame: Frame, revisit: Revisit, place: int) -> None:
        store, self.focus = frame.recording.store, frame.recording.focus
        self.steps, self.trace, self.place = frame.steps, frame.trace, place % len(frame.steps)
        self._end, self._last = frame.stored, store[max(frame.tick - 1, store.oldest)]
        self._entries = list(_entries_of(self.steps, self.trace))
        self.doubt = ""
        """A sentence, if the stage and the fields are not those that the nodes saw."""
        try:
            self._seen = revisit.inside(frame.tick, self.focus)
        except CannotRevisit as why:
            self._seen = [(self._last, self._last)] * len(self.trace.entries)
            self.doubt = (
                f"What each node saw is not known, because {why}. "
                f"The fields and the stage are those after tick {self._last.tick}."
            )

    @property
    def so_far(self) -> list[NodeStep]:
        return self.steps[: self.place + 1]

    @property
    def stored(self) -> StoredFrame:
        """How things stand at this step. Its traces are those of the whole tick."""
        now, end = self._at(self.place), self._end
        agents = {name: it._replace(trace=end.agent(name).trace) for name, it in now.agents.items()}
        agents.setdefault(self.focus, end.agents[self.focus])  # It may have left the world.
        return now._replace(tick=end.tick, event=end.event, agents=agents)

    @property
    def before(self) -> StoredFrame:
        """How things stood one step earlier."""
        return self._at(self.place - 1) if self.place else self._last

    @property
    def trace_so_far(self) -> Trace:
        """The notes made up to this step, after those on where running machines had got to."""
        index, is_over = self._entries[self.place]
        trace, last = copy(self.trace), self._last.agent(self.focus).trace
        notes = [each for each in last.entries if each.what in MACHINE_NOTES] if last else []
        going_on = {each.path for each in trace.entries if each.what in ANSWERS and not each.fresh}
        earlier = [note for note in notes if note.path in going_on]
        vars(trace)["entries"] = earlier + trace.entries[: index + is_over]
        return trace

    def _at(self, place: int) -> StoredFrame:
        index, is_over = self._entries[place]
        return self._seen[index][is_over]


def _entries_of(steps: list[NodeStep], trace: Trace) -> Iterator[tuple[int, bool]]:
    """Yield for each step the index of an entry, and whether the step comes after it or before."""
    calls = list(flatten(trace.calls))
    index = {call: place for place, call in enumerate(calls)}
    visits = list(_visits(trace.calls))
    others = (call for call in calls if call.what in ("halted", "raised"))
    for step in steps:
        call = visits[step.number - 1] if step.number else next(others)
        entering = step.number and step.state == "visiting"
        yield (index[next(flatten([call]))], False) if entering else (index[call], True)


def _visits(calls: list[Call]) -> Iterator[Call]:
    for call in calls:
        if call.what in ANSWERS:
            yield call
        yield from _visits(call.inside)
