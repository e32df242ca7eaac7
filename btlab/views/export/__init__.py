"""Recordings as GIFs, and as pages that need no kernel."""
