"""A view as a cell's output: live while there is a kernel, and a picture afterwards."""
