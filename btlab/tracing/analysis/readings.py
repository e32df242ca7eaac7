"""Looking up one recorded value by a dotted name."""

from __future__ import annotations

from typing import Any

from btlab.tracing.frame import values_of
from btlab.tracing.model.stored import StoredFrame

AXES = {"x": 0, "y": 1}


def reading(stored: StoredFrame, focus: str, field: str) -> Any:
    """Return a value such as "battery", "robot.battery" or "duck.position.x", or None."""
    first, *rest = field.split(".")
    value: Any
    if stored.terrain and rest and first in stored.agents:
        value = values_of(stored.agents[first])
    elif stored.terrain and rest and first == "blackboard":
        value = stored.blackboard
    elif first in stored.world:
        value, rest = stored.world, [first, *rest]
    else:
        value = values_of(stored.agents[focus]) if focus in stored.agents else None
        rest = [first, *rest]
    for key in rest:
        if isinstance(value, list) and key in AXES and len(value) == 2:
            value = value[AXES[key]]
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value
