"""Reading an API from imported packages, in a subprocess."""
