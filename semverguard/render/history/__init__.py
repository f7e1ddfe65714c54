"""A history, or the life of one name, in each format."""
