"""A student's copy of the course: what in it is their work, and how corrections reach it."""
