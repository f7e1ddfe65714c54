"""What `history` finds: a verdict on each release, or the life of one name."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from semverguard.policy.report import Report
from semverguard.versions import Level

Happening = Literal["present", "added", "changed", "deprecated", "removed"]
Status = Literal["present", "deprecated", "absent", "unknown"]


class JudgedRelease(Struct, frozen=True):
    """One release tag. With neither a report nor a problem, it had no baseline."""

    tag: str
    version: str
    date: str
    symbols: int | None  # None: it cannot be read.
    problem: str | None
    report: Report | None
    # For each module or class that came or went, its own and inner paths with their members.
    within: Mapping[str, Mapping[str, tuple[str, ...]]] = {}


class History(Struct, frozen=True):
    project: str
    policy: str
    releases: tuple[JudgedRelease, ...]
    left_out: tuple[str, ...]  # The tags that stand for no release.
    warnings: tuple[str, ...]


class Event(Struct, frozen=True):
    """One thing that a release did to a name. Its fields are keys in JSON."""

    tag: str
    date: str
    event: Happening
    message: str
    # The finding in that release's report, if there is one.
    level: Level | None = None
    rule: str | None = None
    symbol: str | None = None
    waived: bool = False


class Life(Struct, frozen=True):
    history: History
    symbol: str
    events: tuple[Event, ...]
    status: Status  # In the highest release that can be read, which is `latest`.
    latest: str
