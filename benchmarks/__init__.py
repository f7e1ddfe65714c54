"""Measuring instruments: each module or package here runs with `python -m`."""
