"""What a recording holds: plain data, which needs none of the classes that made it.

The names that are most used from outside can be imported from here.
"""

from btlab.tracing.model.calls import ANSWERS, Call, Entry, flatten, nest
from btlab.tracing.model.fields import Fields
from btlab.tracing.model.outline import Outline
from btlab.tracing.model.stored import AgentState, Body, StoredFrame, Terrain
from btlab.tracing.model.trace import Trace, parse_path, path_text
from btlab.tracing.model.values import Values, fields_of, plain, show
