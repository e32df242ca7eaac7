"""Reading a download: its files, whose they are, and which notebook each student meant."""
