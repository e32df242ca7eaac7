"""`btlab tournament`: a class's trees play each other in the arena."""
