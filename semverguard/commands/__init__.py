"""The use cases, which put the stages together."""
