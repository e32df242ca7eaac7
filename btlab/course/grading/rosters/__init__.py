"""A platform's gradebook: reading it, finding students in it, and making what goes back."""
