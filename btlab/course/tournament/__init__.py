"""`btlab tournament`: a class's trees play each other in the arena."""

from btlab.trees.browser import needs_desktop

needs_desktop("A tournament", "Download the notebooks, and run `btlab tournament` on a computer.")
