"""The results. Their fields are the keys of the JSON report, so each one is a promise."""

from typing import Literal

from msgspec import Struct, field

from semverguard.policy.report import SideSummary


class Use(Struct, frozen=True):
    """One use of the library, and what became of it."""

    path: str
    line: int
    column: int
    code: str
    rule: str | None  # None for a use that could not be resolved.
    symbol: str
    parameter: str | None
    message: str
    replacement: str | None
    deprecation: str | None


class Unread(Struct, frozen=True):
    """A file or folder of the client's that was not checked."""

    path: str
    line: int | None
    message: str


class Outcome(Struct, frozen=True, kw_only=True):
    files_checked: int
    uses_checked: int
    breaks: tuple[Use, ...]
    doubts: tuple[Use, ...]  # A change reaches them, but they may well survive it.
    guarded: tuple[Use, ...]  # A change reaches them, but a check stands around them.
    unresolved: tuple[Use, ...]
    unread: tuple[Unread, ...]


class Impact(Outcome, frozen=True, kw_only=True):
    """What the changes between two sides do to one client."""

    verdict: Literal["pass", "fail", "incomplete"]
    client: str
    project: str | None
    old: SideSummary = field(name="from")
    new: SideSummary = field(name="to")
    source: str
    warnings: tuple[str, ...]
