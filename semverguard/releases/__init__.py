"""Which two things to compare: sides, tags and the baseline."""
