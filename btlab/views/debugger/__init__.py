"""The view that `debug` returns."""
