"""Making students' copies and slides from solved lessons."""
