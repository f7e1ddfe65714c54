"""Runs in a subprocess with one release on its path, and uses the standard library alone."""
