"""What `history` finds: a verdict on each release, or the life of one name."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from semverguard.policy.report import Report
from semverguard.versions import Level

Happening = Literal["present", "added", "changed", "deprecated", "removed"]
Status = Literal["present", "deprecated", "absent", "unknown"]


class Move(Struct, frozen=True):
    """A name's status in a release, and how it came to that: "added", "is deprecated"."""

    status: Status
    said: tuple[str, ...]


class JudgedRelease(Struct, frozen=True):
    """One release tag. With neither a report nor a problem, it had no baseline."""

    tag: str
    version: str
    date: str
    symbols: int | None  # None: it cannot be read.
    problem: str | None
    report: Report | None
    # Only for the page's search, since they cost time: for each finding the names that it takes
    # along, and the names whose status is not the baseline's.
    along: Sequence[tuple[str, ...]] = ()
    moves: Mapping[str, Move] = {}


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
