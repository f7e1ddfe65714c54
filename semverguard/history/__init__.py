"""A verdict on every release, or the life of one name."""
