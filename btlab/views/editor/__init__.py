"""The view that `edit` returns."""
