"""Doing once, before any child is forked, what would be the same for every student."""

import sys
from contextlib import suppress
from importlib import import_module

from btlab import Wait, World, record
from btlab.course.checks.causes import known_mistakes
from btlab.course.grading.job import Job
from btlab.course.grading.judging import import_exercise
from btlab.course.grading.replays import replay_page
from btlab.motion import Sprite


def warm_up(job: Job) -> None:
    """Load btlab and the exercises, and try their known mistakes."""
    import_module("btlab.course.grading.child")
    import_module("btlab.worlds")
    sys.path.append(job.lesson_folder)
    for exercise in map(import_exercise, job.exercises):
        for mistake in known_mistakes(exercise, job.seed):
            _ = mistake.message and mistake.behaviour
    sys.path.remove(job.lesson_folder)
    if job.exercises:
        world = World()
        world.add(Sprite(), Wait())
        with suppress(Exception):  # Then there will be no replays, which costs no marks.
            replay_page(record(world, ticks=1), 1)
