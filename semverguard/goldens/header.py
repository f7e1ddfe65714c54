"""The comments that mark a golden as ours, and say how it was made."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from semverguard.goldens.schema import MalformedError

FORMAT = 2
Method = Literal["source", "inspect"]
Dialect = Literal["semverguard", "tensorflow"]

MARK = "# semverguard golden, format "
_FIRST_LINE = re.compile(rf"{MARK}(\d{{1,9}})(.*)")
_PACKAGES = re.compile(r"^# packages: (.*)", re.MULTILINE)
_PRIVATE = re.compile(r"^# private: (.*)", re.MULTILINE)
_REVISION = re.compile(r"^# revision: (\d{1,9})", re.MULTILINE)
_DIGEST = re.compile(r"^# source digest: (\w+)", re.MULTILINE)


class NewerFormatError(MalformedError):
    """A later semverguard wrote this golden."""


class Header(NamedTuple):
    method: Method = "source"
    dialect: Dialect = "semverguard"
    # Only the golden of a top-level package holds these.
    packages: tuple[str, ...] = ()  # Those that were asked for by name.
    digest: str | None = None  # Of the source's static API, when the package was inspected.
    private: tuple[str, ...] = ()  # Patterns of the modules that were left out.
    revision: int = 1  # Of the reader. The first wrote none.
    format: int = FORMAT

    def with_private(self, patterns: Iterable[str]) -> "Header":
        # One that holds a space or a colon matches no module, and would not read back.
        usable = {pattern for pattern in patterns if re.fullmatch(r"[^\s:]+", pattern)}
        return self._replace(private=tuple(sorted(usable)))

    def __str__(self) -> str:
        dialect = ", tensorflow dialect" if self.dialect == "tensorflow" else ""
        text = f"{MARK}{1 if dialect else self.format}, from {self.method}{dialect}. Do not edit.\n"
        if self.revision > 1:
            text += f"# revision: {self.revision}\n"
        if self.packages:
            text += f"# packages: {' '.join(self.packages)}\n"
        if self.private:
            text += f"# private: {' '.join(self.private)}\n"
        if self.digest:
            text += f"# source digest: {self.digest}\n"
        return text


def read_header(text: str) -> Header | None:
    """None for a golden that is not ours."""
    preamble = text[: max(text.find("path:"), 0) or None]
    match = _FIRST_LINE.search(preamble)
    if not match:
        return None
    if int(match[1]) > FORMAT:
        cause = f"is in golden format {match[1]}, but this semverguard reads up to {FORMAT}"
        raise NewerFormatError(cause, preamble.count("\n", 0, match.start()) + 1)
    packages, digest, private = (each.search(preamble) for each in (_PACKAGES, _DIGEST, _PRIVATE))
    return Header(
        "inspect" if "from inspect" in match[2] else "source",
        "tensorflow" if "tensorflow dialect" in match[2] else "semverguard",
        tuple(packages[1].split()) if packages else (),
        digest[1] if digest else None,
        tuple(private[1].split()) if private else (),
        int(revision[1]) if (revision := _REVISION.search(preamble)) else 1,
        int(match[1]),
    )


def fullest(headers: Iterable[Header | None]) -> Header:
    """How a set of goldens was made. The header of a top-level package says the most."""
    return max(filter(None, headers), key=lambda header: len(str(header)), default=Header())
