"""Exercises, and trying answers against them."""
