"""Looking up one recorded value by a dotted name."""

from collections.abc import Mapping
from typing import Any

from btlab.tracing.model import AgentState, StoredFrame

AXES = {"x": 0, "y": 1}


def reading(stored: StoredFrame, focus: str, field: str, missing: object = None) -> Any:
    """Return a value such as "battery", "robot.battery" or "duck.position.x", or `missing`."""
    first, *rest = field.split(".")
    value: Any
    if stored.terrain and rest and first in stored.agents:
        if (entry := ".".join(rest)) in stored.agents[first].boards.entries:
            return stored.agents[first].boards.entries[entry]
        value = _fields(stored.agents[first], rest[0])
    elif stored.terrain and rest and first == "blackboard":
        value = stored.blackboard
    elif field in stored.agent(focus).boards.entries:
        return stored.agent(focus).boards.entries[field]
    elif first in stored.world:
        value, rest = stored.world, [first, *rest]
    else:
        value, rest = _fields(stored.agent(focus), first), [first, *rest]
    for key in rest:
        if isinstance(value, list) and key in AXES and len(value) == 2:
            value = value[AXES[key]]
        else:
            value = value.get(key, missing) if isinstance(value, Mapping) else missing
    return value


def _fields(agent: AgentState, key: str) -> Mapping[str, Any]:
    """A chart reads one field on every tick, so the others must not be unpacked."""
    return agent.fields if key in agent.fields else agent.pose
