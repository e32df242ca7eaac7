"""Checking a recording's JSON against recording.schema.json."""

import json
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from reprlib import repr as brief


def check(data: object, place: str = "", definition: str = "") -> None:
    """Raise a ValueError with the place and the cause, unless `data` fits the schema or a part."""
    from fastjsonschema import JsonSchemaValueException  # `import btlab` must not load it.

    try:
        _validator(definition)(data)
    except JsonSchemaValueException as error:
        where = (place + str(error.name).removeprefix("data")).lstrip(".") or "the file"
        if error.rule == "required":
            key = next(key for key in error.rule_definition if key not in error.value)
            raise ValueError(f"{key!r} is missing from {where}") from error
        cause = error.message.removeprefix(str(error.name))
        found = "of no known kind: it" if error.rule == "enum" else f"{brief(error.value)}, but"
        raise ValueError(f"{where} is {found}{cause}") from error


@cache
def _validator(definition: str) -> Callable[[object], object]:
    import fastjsonschema

    schema = json.loads((files(__package__) / "recording.schema.json").read_bytes())
    part = schema["definitions"][definition] if definition else {}
    shared = {key: schema[key] for key in ("$schema", "definitions")}
    validate: Callable[[object], object] = fastjsonschema.compile(shared | part if part else schema)
    return validate
