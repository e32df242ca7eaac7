"""The view that `compare` returns."""
