"""A tree's diagram."""
