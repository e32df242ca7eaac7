"""Predictions and checked exercises. The course's own are in the modules lesson01 to lesson17."""

from btlab.course.checks.checking import check
from btlab.course.checks.exercises import exercise, expect
from btlab.course.checks.tally import progress
from btlab.course.evidence import chart, table
from btlab.course.predicting import predict

__all__ = ["chart", "check", "exercise", "expect", "predict", "progress", "table"]
