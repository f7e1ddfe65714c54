"""The version. Reading it from the installed metadata would add a quarter to the start-up time."""

__version__ = "0.3.0"
