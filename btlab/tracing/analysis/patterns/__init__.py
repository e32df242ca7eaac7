"""Patterns that are legal, but seldom meant.

Each has a watcher, whose `see(tick, agent)` is called for every tick in turn and returns the
warnings that hold after it. A warning states what was seen. Since a recording cannot show what
the author meant, its advice is a question or begins with "If".
"""
