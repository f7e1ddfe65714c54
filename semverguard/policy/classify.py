"""From facts to findings: each change gets its level under its own name, and is then grouped."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace
from packaging.version import Version

from semverguard.model.facts import Cause, Change, Fact, loses_deprecated_parameter
from semverguard.model.rules import REMOVALS, Rule
from semverguard.model.witness import witness_of
from semverguard.policy.report import Finding, Notice, Suspected, at_worst, is_note
from semverguard.policy.schema import Override, Policy, Waiver, at_or_beneath
from semverguard.policy.waivers import Waivers, describe
from semverguard.versions import Level, rank
from semverguard.wording import count, some

_DOUBTS_TOLD_SINGLY = 3
_NO_DOCS = "found no docs that name this API, so every name counts as documented."

NoticeOf = Callable[[str, str | None], Notice]  # Of a name, or of one of its parameters.


class Classified(NamedTuple):
    findings: tuple[Finding, ...]
    warnings: tuple[str, ...]

    @property
    def standing(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.waiver is None]

    @property
    def required(self) -> Level:
        return max((finding.level for finding in self.standing), key=rank, default="none")

    @property
    def at_worst(self) -> "Classified":
        """As if every open doubt came true. The findings keep their order."""
        return self._replace(findings=tuple(map(at_worst, self.findings)))


class _Treatment(NamedTuple):
    level: Level
    notice: Notice | None
    waiver: Waiver | None
    suspected: Suspected | None
    documented: bool | None = None
    is_capped: bool = False


def classify(
    causes: Iterable[Cause],
    policy: Policy,
    version: Version | None = None,
    notice_of: NoticeOf | None = None,
    is_documented: Callable[[Cause], bool | None] = lambda _: None,
) -> Classified:
    """`version` picks the waivers that hold. `notice_of` tells how long a name was deprecated."""
    grader = _Grader(policy, notice_of)
    waivers = Waivers(policy.waivers, version)
    groups: dict[tuple[str, Fact, _Treatment], list[Change]] = defaultdict(list)
    warnings: list[str] = []
    for cause in causes:
        parts = _split(cause, grader, waivers)
        warnings += _partly_waived(parts)
        documented = is_documented(cause) if parts else None
        for graded, changes in parts.items():
            treatment = _capped(graded._replace(documented=documented), policy)
            level = (treatment.suspected or treatment).level
            if documented is None and rank(level) > rank(policy.undocumented):
                warnings.append(_NO_DOCS)
            groups[changes[0].symbol, changes[0].fact, treatment] += changes
    findings = in_order(_finding(changes, how) for (_, _, how), changes in groups.items())
    warnings += [*waivers.unused(findings), *warnings_of_notes(findings)]
    return Classified(findings, tuple(dict.fromkeys(warnings)))


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    def key(f: Finding) -> tuple[object, ...]:
        return -rank(f.level), f.symbol, f.rule, f.parameter or "", f.surfaces, f.message

    return tuple(sorted(findings, key=key))


class _Grader:
    def __init__(self, policy: Policy, notice_of: NoticeOf | None) -> None:
        self._levels = policy.levels
        self._overrides = policy.overrides[::-1]
        self._ignored = at_or_beneath(policy.ignore) if policy.ignore else None
        self._notice_of = notice_of
        self._stops_at_doubts = policy.stops_at_doubts

    def grade(self, change: Change) -> tuple[Level, Notice | None]:
        if self._ignored and any(map(self._ignored.match, change.policy_names)):
            return "none", None
        rule = change.fact.rule
        level, override = self._level(rule, change)
        if loses_deprecated_parameter(change.fact) and level != "none":
            return self._after_warning(change, level)
        if not self._notice_of or rule not in REMOVALS:
            return level, None
        if level == "none" or (override and level != "major"):
            return level, None  # The policy makes no promise about this name.
        # Notice given through the name's class or module counts, and too little counts as none.
        notice = self._notice_of(change.symbol, None)
        rule = Rule.MEMBER_REMOVED if notice.is_short else Rule.DEPRECATED_MEMBER_REMOVED
        return self._level(rule, change)[0], notice

    def suspect(self, change: Change) -> Suspected | None:
        """None for what is certain, and for a doubt that is only a note."""
        fact = change.fact.suspected
        steps = [doubt.step for doubt in fact.doubts] if fact else []
        if not (fact and steps[0] and all(steps)):
            return None
        level, override = self._level(Rule.UNVERIFIABLE, change)
        if not self._stops_at_doubts or (override and Rule.UNVERIFIABLE in override.levels):
            return Suspected(fact.rule.value, level, None, steps[0])  # The policy has decided.
        return Suspected(fact.rule.value, *self.grade(replace(change, fact=fact)), steps[0])

    def _after_warning(self, change: Change, level: Level) -> tuple[Level, Notice | None]:
        """A parameter that had its notice may go as a deprecated name may. It needs none."""
        notice = self._notice_of(change.symbol, change.fact.parameter) if self._notice_of else None
        if notice and notice.is_short:
            return level, None
        return min(level, self._level(Rule.DEPRECATED_MEMBER_REMOVED, change)[0], key=rank), notice

    def _level(self, rule: Rule, change: Change) -> tuple[Level, Override | None]:
        for override in self._overrides:
            if any(
                override.applies(rule, name, change.fact.parameter) for name in change.policy_names
            ):
                return override.level(rule, self._levels[rule]), override
        return self._levels[rule], None


def _split(cause: Cause, grader: _Grader, waivers: Waivers) -> dict[_Treatment, list[Change]]:
    """The cause's changes by how the policy treats them, without those that it ignores."""
    parts = defaultdict(list)
    for change, waiver in zip(cause, waivers.cover(cause), strict=True):
        level, notice = grader.grade(change)
        if level != "none":
            parts[level, notice, waiver, grader.suspect(change)].append(change)
    return {_Treatment(*treatment): changes for treatment, changes in parts.items()}


def _capped(treatment: _Treatment, policy: Policy) -> _Treatment:
    if treatment.documented is not False or policy.undocumented == "major":
        return treatment
    if suspected := treatment.suspected:
        level = min(suspected.level, policy.undocumented, key=rank)
        suspected = replace(suspected, level=level, notice=None)
    level = min(treatment.level, policy.undocumented, key=rank)
    return treatment._replace(level=level, notice=None, suspected=suspected, is_capped=True)


def _finding(changes: list[Change], treatment: _Treatment) -> Finding:
    lead = changes[0]
    return Finding(
        rule=lead.fact.rule.value,
        level=treatment.level,
        symbol=lead.symbol,
        parameter=lead.fact.parameter,
        also=tuple(sorted({change.symbol for change in changes} - {lead.symbol})),
        surfaces=tuple(sorted({change.surface for change in changes} - {""})),
        message=str(lead.fact.said),
        before=lead.fact.before,
        after=lead.fact.after,
        witness=witness_of(lead),
        location=lead.location,
        waiver=treatment.waiver,
        notice=treatment.notice,
        documented=treatment.documented,
        confirmed=any(change.confirmed for change in changes) or None,
        suspected=treatment.suspected,
        _changes=tuple(changes),
        _is_capped=treatment.is_capped,
    )


def _partly_waived(parts: dict[_Treatment, list[Change]]) -> Iterator[str]:
    waived = next((treatment for treatment in parts if treatment.waiver), None)
    if waived is None or waived.waiver is None:
        return
    left = {
        change.symbol
        for treatment, changes in parts.items()
        if not treatment.waiver and rank(treatment.level) >= rank(waived.level)
        for change in changes
    }
    if left:
        yield (
            f"{describe(waived.waiver)} leaves out {some(sorted(left))}, where the same change "
            "shows. Add `also: true` to cover every name."
        )


def warnings_of_notes(findings: Sequence[Finding]) -> Iterator[str]:
    """For programs. A report for people says this on the change's own line."""
    by_rule = defaultdict(list)
    for finding in findings:
        if is_note(finding):
            by_rule[finding.rule].append(finding)
    for rule, found in sorted(by_rule.items()):
        if len(found) <= _DOUBTS_TOLD_SINGLY:
            yield from (f"cannot tell whether this breaks. {f.symbol}: {f.message}" for f in found)
        else:
            names = some(list(dict.fromkeys(finding.symbol for finding in found)))
            yield f"cannot tell whether {count(len(found), 'change')} to {names} break ({rule})"
