"""What a recording holds: plain data, which needs none of the classes that made it."""
