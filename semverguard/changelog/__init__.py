"""A release's API changes, told in the project's changelog."""
