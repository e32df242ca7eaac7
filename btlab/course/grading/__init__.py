"""Grading a class. Each submission runs in a child process, which imports only `child`."""

from btlab.trees.browser import needs_desktop

needs_desktop("Grading", "Download the notebooks, and run `btlab grade` on a computer.")
