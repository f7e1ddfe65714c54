"""A pull request that releases nothing. It answers for its own changes, and may declare a break."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace
from packaging.version import Version

from semverguard.commands.branch import Merged, Pull
from semverguard.commands.check import check_release
from semverguard.commands.outcome import Asked, Outcome
from semverguard.policy.gate import breaking_release
from semverguard.policy.report import Finding, Report, at_worst, changes_behind, is_undecided
from semverguard.policy.schema import Policy
from semverguard.policy.waivers import Waivers
from semverguard.project.files import POLICY_FILE
from semverguard.releases.request import Request
from semverguard.wording import count


def next_breaking_release(policy: Policy, report: Report) -> Version | None:
    old = report.old.version
    return breaking_release(Version(old), policy.versioning) if old else None


def report_at_level(project: Request, asked: Asked, report: Report) -> tuple[Report, str]:
    """The report on the kind of release that the pull request must fit, and that in words."""
    old, new = report.old.version, report.new.version
    if asked.proposed is None and old and new and Version(new) > Version(old):
        return report, new  # The base branch already declares its next version.
    breaking = None if asked.proposed else next_breaking_release(project.policy, report)

    def literal(policy: Policy) -> Policy:
        """With no shift below 1.0: minor means no breaking changes."""
        versioning = replace(policy.versioning, zero="strict", overbump="allow")
        # Below 1.0 this is the next minor release. Its waivers declare a break, and hide none.
        waivers = (w for w in policy.waivers if not w.release or Version(w.release) != breaking)
        return replace(policy, versioning=versioning, waivers=tuple(waivers))

    is_free = project.policy.versioning.zero == "free" and Version(old or "1").major == 0
    level = asked.proposed or ("major" if is_free else "minor")
    # Doubts about the choice of the baseline are for whoever releases, so it is named here.
    baseline = asked.old or report.old.ref
    judged = check_release(project, baseline, asked.new, level, asked.first_release, literal)
    judged = replace(
        judged, new=report.new, next_version=report.next_version, safe_version=report.safe_version
    )
    return judged, f"a {judged.bump} release"


def ordinary_verdict(
    outcome: Outcome, asked: Asked, release: str, pull: Pull, merged: Merged
) -> Outcome:
    """`release` is what `report_at_level` has judged the changes as."""
    project, report = outcome.project, outcome.report
    breaking = None if asked.proposed else next_breaking_release(project.policy, report)
    declared_by, way = None, None
    if breaking:
        waived = _waived_for(breaking, project.policy, _blocking(outcome))
        outcome = _let_in(outcome, waived)
        if waived:
            declared_by = f"declared by a waiver for {breaking} in {project.policy.name}"
    # No release lets a name go without its notice, so no declaration does.
    declarable = [finding for finding in _blocking(outcome) if not _lacks_notice(finding)]
    can_declare = breaking or not (asked.proposed or report.old.version)
    if can_declare and _breaks(map(at_worst, declarable)):
        from semverguard.commands.declarations import find_declaration, way_to_declare

        if found := find_declaration(project, pull, merged):
            outcome, declared_by = _let_in(outcome, declarable), f"declared by {found}"
        elif pull.is_taken_as_declared:
            outcome, declared_by = _let_in(outcome, declarable), "taken as declared in the queue"
        else:
            way = way_to_declare(project, pull, merged)
    at_fault, doubts = _at_fault(outcome)
    advice = list(_cures(project, report, at_fault, way, asked)) if at_fault else []
    if doubts:
        advice.append(_cure_for_doubts(doubts, way, is_all=not at_fault))
    is_declared = declared_by and not (at_fault or doubts)
    if is_declared:
        advice.append(_debt(report))
    if piled := _breaks(outcome.earlier):
        is_news = report.next_version and not is_declared
        then = f": the next release must be {report.next_version}" if is_news else ""
        advice.append(f"The base branch has {piled} since {report.old.ref}{then}.")
    reworded = replace(
        outcome.report,
        verdict="fail" if at_fault else "incomplete" if doubts else "pass",
        reason=f"This pull request adds {_what_it_adds(outcome, release, declared_by)}.",
        advice=tuple(advice),
    )
    return outcome._replace(report=reworded)


def _blocking(outcome: Outcome) -> list[Finding]:
    return [finding for finding in outcome.added or () if finding.blocking]


def _at_fault(outcome: Outcome) -> tuple[list[Finding], list[Finding]]:
    """What blocks for certain, and the open doubts that may."""
    blocking = _blocking(outcome)
    return [f for f in blocking if not is_undecided(f)], list(filter(is_undecided, blocking))


def _lacks_notice(finding: Finding) -> bool:
    notice = at_worst(finding).notice
    return notice is not None and notice.is_short


def _waived_for(release: Version, policy: Policy, findings: Iterable[Finding]) -> list[Finding]:
    waivers = Waivers((waiver for waiver in policy.waivers if waiver.release), release)
    return [finding for finding in findings if all(waivers.cover(changes_behind(finding)))]


def _let_in(outcome: Outcome, findings: Iterable[Finding]) -> Outcome:
    """These block no more. They keep their level, and so the bump that they need."""
    freed = {id(finding): replace(finding, blocking=False) for finding in findings}

    def swapped(each: Iterable[Finding]) -> tuple[Finding, ...]:
        return tuple(freed.get(id(finding), finding) for finding in each)

    report = replace(outcome.report, changes=swapped(outcome.report.changes))
    return outcome._replace(report=report, added=swapped(outcome.added or ()))


def _what_it_adds(outcome: Outcome, release: str, declared_by: str | None) -> str:
    added, (at_fault, doubts) = outcome.added or (), _at_fault(outcome)
    if at_fault and all(finding.level == "major" for finding in at_fault):
        return _breaks(at_fault)
    if at_fault:
        return f"{count(len(at_fault), 'change')} that {release} does not allow"
    if doubts:
        return f"{count(len(doubts), 'change')} that could not be checked, and may break users"
    if declared_by:
        return f"{_breaks(added) or count(len(added), 'change')}, {declared_by}"
    if breaks := _breaks(added):
        return f"{breaks}, which {release} allows"
    if possible := _breaks(map(at_worst, added)):
        return f"up to {possible}, which {release} allows"
    waived = sum(finding.waiver is not None for finding in added)
    return "no breaking change" + (f" ({waived:,} waived)" if waived else "")


def _breaks(findings: Iterable[Finding]) -> str:
    number = sum(finding.level == "major" and not finding.waiver for finding in findings)
    return count(number, "breaking change") if number else ""


def _debt(report: Report) -> str:
    if report.safe_version and report.safe_version != report.next_version:
        return f"The next release must be {report.safe_version}, unless the doubt is settled."
    if report.next_version is None:
        return "The next release owes a major bump."
    if report.required != "major":
        return f"The next release must be {report.next_version}."
    if Version(report.next_version).major == 0:
        return f"The next release owes a major bump, which below 1.0 is {report.next_version}."
    return f"The next release owes a major bump: it must be {report.next_version}."


def _cure_for_doubts(doubts: Sequence[Finding], way: str | None, is_all: bool) -> str:
    them = "it" if len(doubts) == 1 else "them"
    if not is_all:
        return f"Besides, {count(len(doubts), 'change')} that could not be checked may break users."
    declare = f" If a break is meant, declare it: {way}." if way else ""
    return f'Settle {them}, or look and waive {them}: semverguard check --waive "REASON".{declare}'


def _cures(
    project: Request, report: Report, at_fault: Sequence[Finding], way: str | None, asked: Asked
) -> Iterator[str]:
    """`way` is the step that would declare the break."""
    policy_file = project.policy.name if project.policy.files else POLICY_FILE
    if any(map(_lacks_notice, at_fault)):
        yield f"Bring back and deprecate what went without notice, or waive it in {policy_file}."
        return
    them = "it" if len(at_fault) == 1 else "them"
    if way:
        yield f"If that is meant, declare it: {way}. The next release then owes a major bump."
        yield f"If not, undo {them}. What breaks nobody can be waived in {policy_file}."
    elif project.policy.versioning.scheme == "calendar":
        yield f"Deprecate first, undo {them}, or waive {them} in {policy_file}."
    else:
        if report.new.version and report.next_version:
            allow = f"set the version to {report.next_version}"
        else:
            allow = f"propose a {at_fault[0].level} release (the option or input `proposed`)"
        yield f"Undo {them}, waive {them} in {policy_file}, or {allow}."
        if asked.proposed and _breaks(at_fault):
            yield "A break can only be declared where `proposed` is not set."
