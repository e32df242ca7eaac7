"""Running a function over seeds and settings, and summing up what it measured."""
