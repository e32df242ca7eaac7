"""Running a copy of a subject, to extend a recording or to replay it."""
