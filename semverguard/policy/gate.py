"""The gate: whether a proposed version is enough for the changes, and which one would be."""

from collections.abc import Callable, Collection
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace
from packaging.version import Version

from semverguard.model.facts import loses_deprecated_parameter
from semverguard.model.rules import Rule
from semverguard.policy.classify import Classified
from semverguard.policy.report import Finding, VerdictWord, is_undecided, lead_of
from semverguard.policy.schema import Policy, Versioning
from semverguard.project.files import POLICY_FILE
from semverguard.versions import (
    BUMPS,
    Level,
    bumped,
    kind_of_release,
    leads_to_release,
    rank,
    release_of,
    spell,
    step,
)
from semverguard.wording import count, some

Proposal = Version | Level | None
# Waivers can be tied to a release, so the findings depend on the version.
ClassifyFor = Callable[[Version | None], Classified]


class Verdict(NamedTuple):
    passed: bool
    reason: str
    advice: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    blocking: tuple[Finding, ...] = ()
    is_incomplete: bool = False  # It has not passed, though nothing certain fails it.

    @property
    def word(self) -> VerdictWord:
        return "pass" if self.passed else "incomplete" if self.is_incomplete else "fail"


class Judgement(NamedTuple):
    verdict: Verdict
    bump: Level
    version: Version | None  # The proposal as a version.
    next_version: Version | None
    classified: Classified
    safe_version: Version | None  # `next_version`, if every open doubt came true.


class _Claim(NamedTuple):
    """How a proposal is taken."""

    bump: Level
    version: Version | None  # The release that is judged.
    words: str  # "1.1.0 is a minor release"
    frozen: bool = False
    assumed: bool = False  # No new version was proposed.


def judge(
    old: Version | None,
    proposal: Proposal,
    policy: Policy,
    classify_for: ClassifyFor,
    taken: Collection[Version] = (),
) -> Judgement:
    """Judge `proposal`. Without an `old` version, it can only be a level or nothing."""
    claim = _claim(old, proposal, policy.versioning)
    classified = classify_for(claim.version)
    lowest = _lowest_passing(old, policy, classify_for, taken) if old else None
    safe = _lowest_passing(old, policy, lambda v: classify_for(v).at_worst, taken) if old else None
    if old and claim.version and claim.version < old:
        reason = f"{spell(claim.version)} is below {spell(old)}: the version goes down."
        cure = f"Release {lowest or 'a higher version'}, or name an earlier baseline with --from."
        verdict = Verdict(False, reason, (cure,))
    else:
        # A bump that an open doubt may call for is not too large.
        verdict = _verdict(old, claim, lowest, safe or lowest, policy, classified)
        if doubts := _doubts_in_the_way(old, claim, policy, classified):
            verdict = _with_doubts(verdict, doubts, claim, safe, policy)
    classified = _marked(classified, verdict.blocking)
    shown = claim.version if isinstance(proposal, str) else proposal
    return Judgement(verdict, claim.bump, shown, lowest, classified, safe)


def _verdict(
    old: Version | None,
    claim: _Claim,
    lowest: Version | None,
    enough: Version | None,
    policy: Policy,
    found: Classified,
) -> Verdict:
    """On what `found` takes as certain."""
    if policy.versioning.scheme == "calendar" and not claim.frozen:
        return _by_calendar(policy, found)
    return _weigh(old, claim, lowest, enough, policy, found)


def _doubts_in_the_way(
    old: Version | None, claim: _Claim, policy: Policy, found: Classified
) -> list[Finding]:
    """The open doubts that would fail the gate if they came true."""
    doubts = tuple(filter(is_undecided, found.findings))
    breaks = Classified(doubts, ()).at_worst
    failing = set(map(id, _verdict(old, claim, None, None, policy, breaks).blocking))
    return [each for each, true in zip(doubts, breaks.findings, strict=True) if id(true) in failing]


def _with_doubts(
    verdict: Verdict, doubts: list[Finding], claim: _Claim, safe: Version | None, policy: Policy
) -> Verdict:
    """They block beside a certain break too, so that one `--waive` covers all."""
    verdict = verdict._replace(blocking=(*verdict.blocking, *doubts))
    unchecked = f"{count(len(doubts), 'change')} that could not be checked"
    them = "it" if len(doubts) == 1 else "them"
    if not verdict.passed:
        either_way = f" {safe} would pass either way." if safe else ""
        besides = f"Besides, {unchecked} may break users.{either_way}"
        return verdict._replace(advice=(*verdict.advice, besides))
    is_calendar = policy.versioning.scheme == "calendar"
    premise = "Versions follow the calendar" if is_calendar and not claim.frozen else claim.words
    release = f", release {safe}," if safe else ","
    cure = f'Settle {them}{release} or look and waive {them}: semverguard check --waive "REASON"'
    return verdict._replace(
        passed=False,
        is_incomplete=True,
        reason=f"{premise}. Nothing certain fails it, but {unchecked} may.",
        advice=(cure, *verdict.advice),
    )


def is_frozen(old: Version, versioning: Versioning) -> bool:
    """Whether `old` is a release candidate whose API may no longer change."""
    return versioning.prerelease == "frozen" and old.pre is not None and old.pre[0] == "rc"


def breaking_release(old: Version, versioning: Versioning) -> Version | None:
    """The lowest release after `old` whose number allows a break. A calendar's never does."""
    if versioning.scheme == "calendar":
        return None
    for level in BUMPS:
        version = bumped(old, level)
        if _allowed(old, _claim(old, version, versioning), versioning) == "major":
            return version
    return None


def _marked(classified: Classified, blocking: tuple[Finding, ...]) -> Classified:
    ids = set(map(id, blocking))
    findings = (replace(f, blocking=True) if id(f) in ids else f for f in classified.findings)
    return classified._replace(findings=tuple(findings))


def _claim(old: Version | None, proposal: Proposal, versioning: Versioning) -> _Claim:
    if isinstance(proposal, str):
        version = bumped(old, proposal) if old else None
        if old and version and is_frozen(old, versioning):
            return _claim(old, version, versioning)
        return _Claim(proposal, version, f"A {proposal} release is proposed")
    # A development version stays the same over many commits, and still names the next release.
    if old is None or proposal is None or (proposal == old and not old.is_devrelease):
        what = f"The version is still {spell(proposal)}" if proposal else "No version is proposed"
        version = bumped(old, "patch") if old else None
        frozen = old is not None and is_frozen(old, versioning)
        return _Claim("patch", version, f"{what}, so this is judged as a patch", frozen, True)
    bump = step(old, proposal)
    if is_frozen(old, versioning):
        if bump == "none":
            return _Claim("patch", proposal, f"The API is frozen since {old}", frozen=True)
    elif leads_to_release(old):
        bump = max(bump, kind_of_release(old), key=rank)
    bump = max(bump, "patch", key=rank)
    verb = "leads to" if leads_to_release(proposal) else "is"
    return _Claim(bump, proposal, f"{spell(proposal)} {verb} a {bump} release")


def _allowed(old: Version | None, claim: _Claim, versioning: Versioning) -> Level:
    """The highest level of change that the claim covers."""
    if claim.frozen or old is None or old.major > 0 or versioning.zero == "strict":
        return claim.bump
    return "minor" if versioning.zero == "shifted" and claim.bump == "patch" else "major"


def _unannounced(classified: Classified) -> list[Finding]:
    return [f for f in classified.standing if f.notice and f.notice.is_short]


def _lowest_passing(
    old: Version, policy: Policy, classify_for: ClassifyFor, taken: Collection[Version]
) -> Version | None:
    start = release_of(old)
    candidates = set()
    for version, level in product((old, start), BUMPS):
        while (version := bumped(version, level)) in taken:
            continue
        candidates.add(version)
    waived = {Version(waiver.release) for waiver in policy.waivers if waiver.release}
    for version in sorted(v for v in candidates | waived if v > old and v not in taken):
        classified = classify_for(version)
        allowed = _allowed(old, _claim(old, version, policy.versioning), policy.versioning)
        if policy.versioning.scheme == "calendar":
            if _by_calendar(policy, classified).passed:
                return version
        elif rank(classified.required) <= rank(allowed) and not _unannounced(classified):
            return version
    return None


def _weigh(
    old: Version | None,
    claim: _Claim,
    lowest: Version | None,
    enough: Version | None,
    policy: Policy,
    found: Classified,
) -> Verdict:
    """A release larger than `enough` is an overbump."""
    policy_file = policy.name if policy.files else POLICY_FILE
    allowed = _allowed(old, claim, policy.versioning)
    at_fault = [f for f in found.standing if rank(f.level) > rank(allowed)]
    if unannounced := _unannounced(found):
        verdict = _too_little_notice(unannounced, policy.notice, lowest, policy_file)
        others = [f for f in at_fault if not (f.notice and f.notice.is_short)]
        verdict = verdict._replace(blocking=(*unannounced, *others))
        if others:
            besides = f"{claim.words}, but besides that {_need(others, claim, allowed)}."
            return verdict._replace(advice=(*verdict.advice, besides))
        return verdict
    how = ("Set the new version, or name it with --proposed.",) if claim.assumed else ()
    if at_fault:
        them = "the change, or waive it" if len(at_fault) == 1 else "the changes, or waive them"
        release = f"Release {lowest}" if lowest else f"Make a {found.required} release"
        reason = f"{claim.words}, but {_need(at_fault, claim, allowed)}."
        cure = f"{release}, undo {them} in {policy_file}."
        return Verdict(False, reason, (cure, *how), blocking=tuple(at_fault))
    if policy.versioning.overbump != "allow" and _is_overbump(old, claim.version, enough):
        reason = f"{claim.words}, but {enough} would be enough."
        if policy.versioning.overbump == "fail":
            cure = f"Release {enough}, or change versioning.overbump in {policy_file}."
            return Verdict(False, reason, (cure,))
        return Verdict(True, _enough(claim, found), how, (reason,))
    return Verdict(True, _enough(claim, found), how)


def _by_calendar(policy: Policy, found: Classified) -> Verdict:
    """No number warns users of a break, so a deprecation has to."""

    def had_notice(finding: Finding) -> bool:
        change = lead_of(finding)
        if finding.notice:
            return not finding.notice.is_short
        if loses_deprecated_parameter(change.fact):
            return not policy.notice  # With enough of what the policy asks for, it has a notice.
        if change.fact.rule is Rule.PARAMETER_REMOVED:  # A decorator kept it, and warned.
            return change.old is not None and change.fact.parameter in change.old.shims
        return change.fact.rule is Rule.DEPRECATED_MEMBER_REMOVED

    breaks = [f for f in found.standing if f.level == "major" or (f.notice and f.notice.is_short)]
    if sudden := tuple(finding for finding in breaks if not had_notice(finding)):
        reason = (
            f"Versions follow the calendar, and {count(len(sudden), 'break')} had no due notice."
        )
        cure = f"Deprecate first, undo, or waive in {policy.name if policy.files else POLICY_FILE}."
        return Verdict(False, reason, (cure,), blocking=sudden)
    return Verdict(True, "Versions follow the calendar, and nothing breaks without notice.")


def _need(at_fault: list[Finding], claim: _Claim, allowed: Level) -> str:
    if claim.frozen:
        return f"it has {count(len(at_fault), 'change')}"
    level = at_fault[0].level
    number = sum(finding.level == level for finding in at_fault)
    need = f"{count(number, 'change')} {'needs' if number == 1 else 'need'}"
    if allowed != claim.bump:
        return f"{need} a minor one, as every break does below 1.0"
    rest = len(at_fault) - number
    return f"{need} a {level} one" + (f" and {rest:,} a minor one" if rest else "")


def _enough(claim: _Claim, found: Classified) -> str:
    if not found.findings:
        return f"{claim.words}, and there is no API change to report."
    if not found.standing:
        return f"{claim.words}, and every change is waived."
    if rank(found.required) > rank(claim.bump):
        return f"{claim.words}, which below 1.0 covers {found.required} changes."
    waived = len(found.findings) - len(found.standing)
    return f"{claim.words}, which covers the changes" + (
        f" ({waived:,} waived)." if waived else "."
    )


def _is_overbump(old: Version | None, new: Version | None, lowest: Version | None) -> bool:
    if not (old and new and lowest):
        return False
    leaves_zero = old.major == 0 and new.major == 1  # A promise of stability, whatever changed.
    return not leaves_zero and rank(step(old, new)) > max(rank(step(old, lowest)), rank("patch"))


def _too_little_notice(
    removals: list[Finding], needed: int, lowest: Version | None, policy_file: str
) -> Verdict:
    names = some([finding.symbol for finding in removals])
    notice = count(needed, "minor release")
    reason = f"A name must be deprecated for {notice} before it goes, which is not so for {names}."
    cure = f"Bring back and deprecate what went early, or waive it in {policy_file}."
    other = f"The waivers would let {lowest} pass." if lowest else "No version passes until then."
    return Verdict(False, reason, (cure, other))
