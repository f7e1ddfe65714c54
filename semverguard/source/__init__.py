"""Reading an API from Python source, without running it."""
