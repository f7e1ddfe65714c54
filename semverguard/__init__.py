"""A release gate for Python libraries."""
