"""Stage two: what each name means, across the modules of one tree, as Python would find it."""
