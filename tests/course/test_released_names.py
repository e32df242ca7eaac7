"""A student's course folder outlives an upgrade, so what its notebooks import must stay."""

from importlib import import_module
from pathlib import Path

import pytest

LINES = (Path(__file__).parent / "lesson-names-v1.txt").read_text(encoding="utf-8").splitlines()
RELEASED = dict(line.split(": ") for line in LINES)


@pytest.mark.parametrize("lesson", RELEASED)
def test_a_lesson_keeps_every_name_that_it_was_released_with(lesson):
    module = import_module(f"btlab.course.{lesson}")
    assert [name for name in RELEASED[lesson].split() if not hasattr(module, name)] == []
