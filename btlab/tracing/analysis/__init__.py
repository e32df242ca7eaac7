"""What can be read from a recording: reasons, stories, warnings and tables."""
