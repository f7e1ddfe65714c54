"""Moved to `branches`."""

from semverguard.source.summarise.branches import tests_type_checking, truth_on

__all__ = ["tests_type_checking", "truth_on"]
