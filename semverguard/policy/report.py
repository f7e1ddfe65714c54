"""The results. Their fields are the keys of the JSON report, so each one is a promise."""

from collections.abc import Iterable, Sequence
from typing import Literal, TypeVar

from msgspec import Struct, field, structs

from semverguard.model.api import Location
from semverguard.model.doubts import Doubt, Step
from semverguard.model.facts import Change
from semverguard.model.rules import RULES
from semverguard.policy.schema import Waiver
from semverguard.versions import Level, rank

VerdictWord = Literal["pass", "fail", "incomplete"]


class SideSummary(Struct, frozen=True):
    """One side of a comparison. Before a first release there is none, and all is None."""

    ref: str | None = None
    commit: str | None = None
    version: str | None = None


class Notice(Struct, frozen=True):
    """How long a removed name had been deprecated, under a policy that asks for notice."""

    since: str | None
    releases: int
    needed: int

    @property
    def is_short(self) -> bool:
        return self.releases < self.needed


class Suspected(Struct, frozen=True):
    """The break that an open doubt stands for, as the policy would count it."""

    rule: str
    level: Level
    notice: Notice | None
    step: Step  # What would settle it.


# `dict` keeps `vars(finding)` working, which our own gate holds us to.
class Finding(Struct, frozen=True, cache_hash=True, dict=True):
    """One change, under every name at which the policy treats it alike."""

    rule: str
    level: Level
    symbol: str
    parameter: str | None
    also: tuple[str, ...]
    surfaces: tuple[str, ...]
    message: str
    before: str | None
    after: str | None
    witness: str | None
    location: Location | None
    waiver: Waiver | None
    notice: Notice | None
    blocking: bool = False  # Whether it stands in the way of a pass. A diff has no gate.
    documented: bool | None = None  # None where there are no docs.
    confirmed: bool | None = None  # True where importing showed the break, else None.
    suspected: Suspected | None = None
    # For our own renderers. These are no keys, and no promise.
    _changes: tuple[Change, ...] = ()
    _is_capped: bool = False
    _is_on_a_page: bool = False

    def __repr__(self) -> str:
        fields = (
            f"{name}={getattr(self, name)!r}" for name in self.__struct_fields__ if name[0] != "_"
        )
        return f"Finding({', '.join(fields)})"


class Diff(Struct, frozen=True, kw_only=True):
    """The classified changes between two sides."""

    project: str | None
    old: SideSummary = field(name="from")
    new: SideSummary = field(name="to")
    source: str
    symbols_checked: int
    policy: str
    required: Level
    warnings: tuple[str, ...]
    changes: tuple[Finding, ...]


class Report(Diff, frozen=True, kw_only=True):
    """The changes, and the gate's verdict on the proposed version."""

    verdict: VerdictWord
    bump: Level  # The kind of release that the proposal was judged as.
    next_version: str | None  # None: no version would pass, or there is none to count from.
    reason: str
    advice: tuple[str, ...]
    # `next_version` covers what is certain. This one would pass if every open doubt came true.
    safe_version: str | None = None


_One = TypeVar("_One", bound=Diff)


class Reports(Struct, frozen=True):
    """The reports of a monorepo's projects. It has the worst of their verdicts."""

    verdict: VerdictWord
    projects: tuple[Report, ...]


def each_project(result: _One | Reports) -> Sequence[_One | Report]:
    return result.projects if isinstance(result, Reports) else (result,)


def worst(verdicts: Iterable[VerdictWord]) -> VerdictWord:
    return max(verdicts, key=("pass", "incomplete", "fail").index, default="pass")


def open_doubts(finding: Finding) -> tuple[Doubt, ...]:
    suspected = lead_of(finding).fact.suspected
    return suspected.doubts if suspected else ()


def is_undecided(finding: Finding) -> bool:
    """Whether it is an open doubt that would cost more than it counts for, if it came true."""
    suspected = finding.suspected
    if suspected is None or finding.waiver:
        return False
    lacks_notice = suspected.notice is not None and suspected.notice.is_short
    return lacks_notice or rank(suspected.level) > rank(finding.level)


def is_note(finding: Finding) -> bool:
    """Whether it is a doubt that never stops a release, since it is most often harmless."""
    return RULES[finding.rule].doubtful and not finding.suspected


def at_worst(finding: Finding) -> Finding:
    """An undecided doubt as the break that it stands for. Any other finding as it is."""
    suspected = finding.suspected
    if not (suspected and is_undecided(finding)):
        return finding
    changes = (structs.replace(c, fact=c.fact.suspected or c.fact) for c in finding._changes)
    return structs.replace(
        finding,
        rule=suspected.rule,
        level=suspected.level,
        notice=suspected.notice,
        suspected=None,
        _changes=tuple(changes),
    )


def changes_behind(finding: Finding) -> tuple[Change, ...]:
    """The change under each of the finding's names and surfaces, the leading one first."""
    return finding._changes


def lead_of(finding: Finding) -> Change:
    return finding._changes[0]


def is_on_a_page(finding: Finding) -> bool:
    """Whether the docs show the name itself. It is only looked up for what blocks."""
    return finding._is_on_a_page


def is_capped(finding: Finding) -> bool:
    """Whether the policy caps its level, because the docs do not have its name."""
    return finding._is_capped
