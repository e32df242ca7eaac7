"""A node that a person has picked, followed from tick to tick."""

from dataclasses import dataclass
from typing import Self

from btlab.tracing.analysis.causes import mention
from btlab.tracing.analysis.explain import Explanation, explain, explain_absence
from btlab.tracing.frame import Frame, NodeKey, Place, place_of, search
from btlab.tracing.model import Outline
from btlab.tracing.model.trace import Identity
from btlab.trees import Path


@dataclass(frozen=True)
class Selection:
    agent: str
    identity: Identity
    place: Place
    """Where it was picked."""

    @classmethod
    def of(cls, frame: Frame, node: NodeKey) -> Self:
        place = place_of(frame, node)
        return cls(frame.recording.focus, place.trace.identity(place.path), place)

    @property
    def node(self) -> Outline:
        return self.place.trace.node(self.place.path)

    @property
    def mention(self) -> str:
        return mention(*self.place)

    def path_in(self, frame: Frame) -> Path | None:
        """Return where the node stands in a frame's tree, if it is there."""
        trace = frame.agent_state.trace
        if trace is None or frame.recording.focus != self.agent:
            return None
        return trace.follow(self.identity, self.place.path)

    def why(self, frame: Frame) -> Explanation | None:
        """Explain the node on a frame's tick, unless the frame shows some other tree's agent."""
        if frame.agent_state.trace is None or frame.recording.focus != self.agent:
            return None
        if (path := self.path_in(frame)) is not None:
            return explain(frame.trace, path)
        if found := search(frame, self.identity):
            return explain_absence(frame.trace, frame.tick, *found)
        return Explanation(f"{self.mention} did not run: it is in no tick of this recording.")
