"""The view that `playground` returns."""
