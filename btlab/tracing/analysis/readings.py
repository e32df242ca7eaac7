"""Looking up one recorded value by a dotted name."""

from typing import Any

from btlab.tracing.model import StoredFrame

AXES = {"x": 0, "y": 1}


def reading(stored: StoredFrame, focus: str, field: str) -> Any:
    """Return a value such as "battery", "robot.battery" or "duck.position.x", or None."""
    first, *rest = field.split(".")
    value: Any
    if stored.terrain and rest and first in stored.agents:
        value = stored.agents[first].values
    elif stored.terrain and rest and first == "blackboard":
        value = stored.blackboard
    elif first in stored.world:
        value, rest = stored.world, [first, *rest]
    else:
        value, rest = stored.agent(focus).values, [first, *rest]
    for key in rest:
        if isinstance(value, list) and key in AXES and len(value) == 2:
            value = value[AXES[key]]
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value
