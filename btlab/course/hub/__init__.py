"""A class on JupyterHub: setting up the server, and collecting the work."""
