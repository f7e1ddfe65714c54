"""Holding a release's code against its metadata: whether it still imports once it is installed."""
