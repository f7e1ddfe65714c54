"""Which lines of a client's code an API change breaks. The code is read, and never run."""
