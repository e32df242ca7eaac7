"""The course as a static website: pages to read, and JupyterLite to run them in."""
