"""The verdict on each project, which on a pull request depends on whether it is a release."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace
from packaging.version import Version

from semverguard.commands.check import check_release, parse_proposal
from semverguard.commands.diff import diff_sides
from semverguard.commands.monorepo import (
    check_projects,
    is_monorepo,
    naming,
    open_projects,
    together,
)
from semverguard.errors import SemverguardError
from semverguard.model.rules import REMOVALS
from semverguard.policy.report import Finding, Report, Reports, changes_behind, each_project
from semverguard.project.files import POLICY_FILE
from semverguard.releases.request import Request
from semverguard.releases.side import FETCH_ALL, resolve
from semverguard.wording import count, quoted

_Identity = tuple[str, str, str | None, str]


class Asked(NamedTuple):
    """The arguments of `check`."""

    old: str | None = None
    new: str | None = None
    proposed: str | None = None
    first_release: bool = False


class Outcome(NamedTuple):
    folder: str  # The project's, within the repository.
    report: Report
    changelog: str = ""
    is_release: bool = True
    # On a pull request, the report's changes by origin: its own, and those merged before it.
    added: tuple[Finding, ...] | None = None
    earlier: tuple[Finding, ...] = ()

    @property
    def judged(self) -> Report:
        """The report, with only the changes that the verdict is about."""
        return self.report if self.is_release else replace(self.report, changes=self.added or ())


def check_branch(request: Request, asked: Asked, base: str | None) -> Report | Reports:
    """`check`. With `base`, only what the branch adds to that ref is judged."""
    if base is None:
        return check_projects(request, *asked)
    repository = request.repository
    tip, head = resolve(request, base).commit, repository.resolve(asked.new or "HEAD")
    fork = tip and head and repository.merge_base(tip, head)
    if not fork:
        cure = (
            FETCH_ALL if repository.is_shallow else "Give the branch that it will be merged into."
        )
        raise SemverguardError(f"--base {quoted(base)} shares no history with this branch. {cure}")
    reports = [outcome.judged for outcome in judge_projects(request, asked, fork)]
    return together(reports) if is_monorepo(request) else reports[0]


def judge_projects(
    request: Request,
    asked: Asked,
    base: str | None,
    notes_on: Callable[[Request, Report], str] | None = None,
) -> Iterator[Outcome]:
    """`base` is the commit that a pull request builds on. Without one, this is `check`."""
    is_level = asked.proposed is not None and isinstance(parse_proposal(asked.proposed), str)
    proposed = None if base and is_level else asked.proposed
    checked = check_projects(request, asked.old, asked.new, proposed, asked.first_release)
    for project, report in zip(
        open_projects(request, asked.old, asked.new), each_project(checked), strict=True
    ):
        with naming(project):
            outcome = Outcome(project.prefix, report, notes_on(project, report) if notes_on else "")
            if base is None:
                yield outcome
            elif proposed or _changes_version(project, asked.new, base):
                yield _by_origin(project, outcome, base, asked.new)
            else:
                yield _ordinary(project, asked, outcome, base)


def _changes_version(project: Request, new: str | None, base: str) -> bool:
    declared = resolve(project, new).declared
    try:
        former = resolve(project, base).declared
    except SemverguardError:
        former = None
    return declared is not None and (former is None or former.version != declared.version)


def _by_origin(project: Request, outcome: Outcome, base: str, new: str | None) -> Outcome:
    report, baseline = outcome.report, outcome.report.old
    known: set[_Identity] = set()
    if report.changes and baseline.ref and baseline.commit != base:
        try:
            known = set(_identities(diff_sides(project, baseline.ref, base).changes))
            # What the base had changed, and this changes again, is this pull request's.
            known -= set(_identities(diff_sides(project, base, new).changes)) if known else set()
        except SemverguardError as error:
            doubt = (
                f"every change counts as this pull request's, as its base is unreadable: {error}"
            )
            outcome = outcome._replace(report=replace(report, warnings=(doubt, *report.warnings)))
    gone = {name for rule, name, *_ in known if rule in REMOVALS}
    added: list[Finding] = []
    earlier: list[Finding] = []
    for finding in report.changes:
        is_known = all(i in known or _is_within(i[1], gone) for i in _identities([finding]))
        (earlier if is_known else added).append(finding)
    return outcome._replace(added=tuple(added), earlier=tuple(earlier))


def _identities(findings: Iterable[Finding]) -> Iterator[_Identity]:
    """Under every name, because the two comparisons may group them differently."""
    for finding in findings:
        for change in changes_behind(finding):
            yield change.fact.rule, change.symbol, change.fact.parameter, change.surface


def _is_within(symbol: str, names: set[str]) -> bool:
    while symbol and symbol not in names:
        symbol = symbol.rpartition(".")[0]
    return bool(symbol)


def _ordinary(project: Request, asked: Asked, outcome: Outcome, base: str) -> Outcome:
    """A pull request that releases nothing answers for its own changes alone."""
    report = outcome.report
    if report.old.ref is None:
        return outcome._replace(is_release=False, added=())
    old, new = report.old.version, report.new.version
    if asked.proposed is None and old and new and Version(new) > Version(old):
        release = new  # The base branch already declares its next version.
    else:
        report = _at_level(project, asked, report)
        release = f"a {report.bump} release"
    outcome = _by_origin(
        project, outcome._replace(report=report, is_release=False), base, asked.new
    )
    return outcome._replace(report=_reworded(project, outcome, release))


def _at_level(project: Request, asked: Asked, report: Report) -> Report:
    """Judged as a kind of release, with no shift below 1.0: minor means no breaking changes."""
    policy = project.policy
    is_free = policy.versioning.zero == "free" and Version(report.old.version or "1").major == 0
    versioning = replace(policy.versioning, zero="strict", overbump="allow")
    literal = project.with_options(policy=replace(policy, versioning=versioning))
    level = asked.proposed or ("major" if is_free else "minor")
    judged = check_release(literal, asked.old, asked.new, level, asked.first_release)
    return replace(judged, new=report.new, next_version=report.next_version)


def _reworded(project: Request, outcome: Outcome, release: str) -> Report:
    report, added = outcome.report, outcome.added or ()
    at_fault = [finding for finding in added if finding.blocking]
    advice = [_cure(project, report, at_fault)] if at_fault else []
    if piled := _breaks(outcome.earlier):
        then = f": the next release must be {report.next_version}" if report.next_version else ""
        advice.append(f"The base branch has {piled} since {report.old.ref}{then}.")
    if at_fault and all(finding.level == "major" for finding in at_fault):
        what = _breaks(at_fault)
    elif at_fault:
        what = f"{count(len(at_fault), 'change')} that {release} does not allow"
    elif breaks := _breaks(added):
        what = f"{breaks}, which {release} allows"
    else:
        waived = sum(finding.waiver is not None for finding in added)
        what = "no breaking change" + (f" ({waived:,} waived)" if waived else "")
    return replace(
        report,
        verdict="fail" if at_fault else "pass",
        reason=f"This pull request adds {what}.",
        advice=tuple(advice),
    )


def _breaks(findings: Iterable[Finding]) -> str:
    number = sum(finding.level == "major" and not finding.waiver for finding in findings)
    return count(number, "breaking change") if number else ""


def _cure(project: Request, report: Report, at_fault: list[Finding]) -> str:
    policy_file = project.policy.name if project.policy.files else POLICY_FILE
    if any(finding.notice and finding.notice.is_short for finding in at_fault):
        return f"Bring back and deprecate what went without notice, or waive it in {policy_file}."
    them = "it" if len(at_fault) == 1 else "them"
    if report.new.version and report.next_version:
        allow = f"set the version to {report.next_version}"
    else:
        allow = f"propose a {at_fault[0].level} release (the option or input `proposed`)"
    return f"Undo {them}, waive {them} in {policy_file}, or {allow}."
