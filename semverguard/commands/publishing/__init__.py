"""Where a project publishes from, and what `init` tells it to put before the upload."""
