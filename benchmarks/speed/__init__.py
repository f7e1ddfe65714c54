"""Time and memory, beside the peers and at ten times the size."""
