"""Stepping, playing and rewinding, which the debugger and the comparison share."""
