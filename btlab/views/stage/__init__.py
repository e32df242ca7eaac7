"""The stage on which a world is drawn."""
