"""The one exception that means "could not check"."""


class SemverguardError(Exception):
    """Bad input or a missing prerequisite, told in one line: file, line, cause and cure."""

    def __init__(self, message: str, path: str | None = None, line: int | None = None) -> None:
        super().__init__(message, path, line)
        self.message = message
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = "" if self.path is None else f"{self.path}:{self.line or ''}".rstrip(":") + ": "
        return " ".join(f"{place}{self.message}".splitlines())


class NotPublishedError(SemverguardError):
    """The index answered, and has no release of the project."""


class BrokenFileError(SemverguardError):
    """No Python that the project admits can parse the file."""
