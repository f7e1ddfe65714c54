"""pydantic 1 and 2, and pydantic-settings."""
