"""The view that `predict` returns."""
