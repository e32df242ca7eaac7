"""Recordings of what trees did, and the questions that they can answer.

The names that are most used from outside can be imported from here.
"""

from btlab.tracing.frame import Frame, NodeKey, elsewhere
from btlab.tracing.live.setup import Script, Setup, Subject
from btlab.tracing.recording import Recording, record, replay
