"""Stage one: what a module says, from its bytes alone, so that it can be cached and shared."""
