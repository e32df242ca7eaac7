"""The lanes and charts under a view."""
