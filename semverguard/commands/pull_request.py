"""The verdict on each project, which on a pull request depends on whether it is a release."""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from semverguard.commands.branch import Merged, Pull, as_merged, local_pull
from semverguard.commands.check import check_release, parse_proposal
from semverguard.commands.diff import diff_sides
from semverguard.commands.monorepo import check_projects, is_monorepo, open_projects, together
from semverguard.commands.ordinary import ordinary_verdict, report_at_level
from semverguard.commands.outcome import Asked, Outcome
from semverguard.commands.release_names import named_release
from semverguard.commands.siblings import siblings_tag, unjudged
from semverguard.errors import SemverguardError
from semverguard.model.rules import REMOVALS
from semverguard.policy.report import Finding, Report, Reports, changes_behind, each_project
from semverguard.releases.request import Request
from semverguard.releases.side import resolve
from semverguard.releases.tag_job import as_tagged
from semverguard.releases.tags import Tag

_Identity = tuple[str, str, str | None, str]
NotesOn = Callable[[Request, Report], str]


def check_branch(request: Request, asked: Asked, base: str | None) -> Report | Reports:
    """`check`. With `base`, only what the branch adds to that ref is judged."""
    pull = None if base is None else local_pull(request, base, asked.new)
    reports = [outcome.judged for outcome in judge_projects(request, asked, pull)]
    return together(reports) if is_monorepo(request) else reports[0]


def judge_projects(
    request: Request, asked: Asked, pull: Pull | None, notes_on: NotesOn = lambda *_: ""
) -> list[Outcome]:
    """Without a pull request, this is `check`. `notes_on` writes a release's changelog."""
    merged = pull and as_merged(request.repository, pull, asked.new)
    projects = open_projects(request, asked.old, asked.new)
    outcomes = []

    def check(project: Request, *_: object) -> Report:
        if pull and merged:
            with merged.named_in_errors():
                outcomes.append(_judge_pull(project, asked, pull, merged, notes_on))
        elif asked.proposed is None and (tag := siblings_tag(project, projects, asked.new)):
            outcomes.append(Outcome(project, unjudged(project, asked.old, asked.new, tag)))
        else:
            report = _with_commit_advised(project, check_release(project, *asked))
            outcomes.append(Outcome(project, report, notes_on(project, report)))
        return outcomes[-1].report

    # These are the same reports, with warnings about the projects that were left out.
    reports = each_project(check_projects(request, *asked, check=check))
    return [o._replace(report=report) for o, report in zip(outcomes, reports, strict=True)]


def _with_commit_advised(project: Request, report: Report) -> Report:
    """Where a tool works the version out from the commits, nobody can just type a higher one."""
    levels = {finding.level for finding in report.changes if finding.blocking}
    if not (report.next_version and levels & {"major", "minor"}):
        return report
    from semverguard.commands.declarations import commits_set_version

    if not commits_set_version(project):
        return report
    subject = "feat!: ..." if "major" in levels else "feat: ..."
    advice = (
        f'For your commits to give that version, add one: git commit --allow-empty -m "{subject}"'
    )
    return replace(report, advice=(*report.advice, advice))


def _judge_pull(
    project: Request, asked: Asked, pull: Pull, merged: Merged, notes_on: NotesOn
) -> Outcome:
    is_level = asked.proposed is not None and isinstance(parse_proposal(asked.proposed), str)
    version = None if is_level else asked.proposed
    tag = _new_tag(project, pull, asked.new)
    if tag:
        merged = Merged(tag.name, merged.base)  # What is released is the tag, and not its merge.
    is_release = bool(version or tag) or _changes_version(project, merged)
    named = None
    if not is_release and _has_no_version(project, merged.new):
        named = named_release(project, pull)
        version = str(named.version) if named else None
    report = check_release(project, asked.old, merged.new, version, asked.first_release)
    outcome = Outcome(project, report, notes_on(project, report), is_release or bool(named))
    if named:
        advice = (f"{named.where} says that this is release {named.version}.", *report.advice)
        outcome = outcome._replace(report=replace(report, advice=advice))
    if outcome.is_release:
        outcome = _by_origin(outcome, merged)
    elif report.old.ref is None:
        outcome = outcome._replace(added=())
    else:
        asked = asked._replace(new=merged.new)
        at_level, release = report_at_level(project, asked, report)
        outcome = _by_origin(outcome._replace(report=at_level), merged)
        outcome = ordinary_verdict(outcome, asked, release, pull, merged)
    report = outcome.report
    if merged.label:
        report = replace(report, new=replace(report.new, ref=merged.label, commit=None))
    return outcome._replace(report=replace(report, warnings=(*merged.warnings, *report.warnings)))


def _new_tag(project: Request, pull: Pull, new: str | None) -> Tag | None:
    """A release tag on the pull request's last commit."""
    repository = project.repository
    if repository.resolve(new or "HEAD") != pull.head:  # The new side is a merge.
        return project.tags.find(None, pull.head)
    side = resolve(project, new)
    if side.tag is None:
        return as_tagged(side).tag
    is_at_base = new is None and repository.branch and repository.is_ancestor(pull.head, pull.base)
    # Work that starts at an earlier release is not that release.
    return None if is_at_base and any(repository.status()) else side.tag


def _changes_version(project: Request, merged: Merged) -> bool:
    declared = resolve(project, merged.new).declared
    try:
        former = resolve(project, merged.base).declared
    except SemverguardError:
        former = None
    return declared is not None and (former is None or former.version != declared.version)


def _has_no_version(project: Request, new: str | None) -> bool:
    """0.0.0 holds the place of the version that the release's job will stamp."""
    declared = resolve(project, new).declared
    return declared is None or not any(declared.version.release)


def _by_origin(outcome: Outcome, merged: Merged) -> Outcome:
    project, report, baseline = outcome.project, outcome.report, outcome.report.old
    known: set[_Identity] = set()
    if report.changes and baseline.ref and baseline.commit != merged.base:
        try:
            known = set(_identities(diff_sides(project, baseline.ref, merged.base).changes))
            if known:  # What the base had changed, and this changes again, is this pull request's.
                known -= set(_identities(diff_sides(project, merged.base, merged.new).changes))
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
