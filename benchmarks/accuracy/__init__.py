"""How many findings on real releases are true, and how many vanished names are found."""
