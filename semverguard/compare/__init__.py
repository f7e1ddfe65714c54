"""Comparing two APIs: pure functions that state facts, and leave levels to the policy."""
