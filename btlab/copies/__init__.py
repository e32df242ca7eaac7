"""Deep copies, and finding the variables through which code would still reach the original."""
