"""The report as GitHub Actions workflow commands, which show as annotations on file and line."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from semverguard.model.api import Location
from semverguard.policy.report import Diff, Finding, Report, Reports, each_project, is_undecided
from semverguard.render import phrases
from semverguard.render.plain import one_line
from semverguard.wording import some

Severity = Literal["error", "warning", "notice"]

_PER_SEVERITY = 10  # The runner drops what a step writes beyond this,
_LONGEST_MESSAGE = 4000  # and cuts a message at 4,096 characters.
_LONGEST_TITLE = 200
_DATA = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({"\r": "%0D", ":": "%3A", ",": "%2C"})


class Annotation(NamedTuple):
    severity: Severity
    message: str
    title: str | None = None
    location: Location | None = None


def render_github(report: Diff | Reports) -> str:
    reports = each_project(report)
    return render_annotations(annotations_for(reports))


def annotation(note: Annotation) -> str:
    """One workflow command, without its line end. The message may have several lines."""
    properties = {}
    if note.location:
        properties = {"file": note.location.path, "line": str(note.location.line)}
    if note.title:
        properties["title"] = one_line(note.title)[:_LONGEST_TITLE]
    listed = ",".join(f"{key}={value.translate(_PROPERTY)}" for key, value in properties.items())
    message = "\n".join(map(one_line, note.message.splitlines()))[:_LONGEST_MESSAGE]
    return f"::{note.severity} {listed}".rstrip() + f"::{message.translate(_DATA)}"


def render_annotations(notes: Iterable[Annotation]) -> str:
    """As many as GitHub shows. Give the most important first."""
    by_severity: dict[Severity, list[Annotation]] = defaultdict(list)
    for note in notes:
        by_severity[note.severity].append(note)
    shown = []
    for severity in ("error", "warning", "notice"):
        alike = by_severity[severity]
        if len(alike) > _PER_SEVERITY:
            rest = len(alike) - _PER_SEVERITY + 1
            cut = f"And {rest:,} more: GitHub shows {_PER_SEVERITY} {severity}s for a step."
            alike = [*alike[: _PER_SEVERITY - 1], Annotation(severity, cut, "semverguard")]
        shown += alike
    return "".join(f"{annotation(note)}\n" for note in shown)


def annotations_for(reports: Iterable[Diff]) -> list[Annotation]:
    """The verdicts, then the breaks, the warnings and the rest, with the projects taking turns."""
    ranked = [
        (stage, turn, note)
        for report in reports
        for stage, notes in enumerate(_stages(report))
        for turn, note in enumerate(notes)
    ]
    return [note for *_, note in sorted(ranked, key=lambda entry: entry[:2])]


def severity_of(finding: Finding) -> Severity:
    """An error keeps the gate shut, and a warning is a break that does not, or may be one."""
    if finding.blocking:
        return "error"
    if is_undecided(finding):
        return "warning"
    return "warning" if finding.level == "major" and not finding.waiver else "notice"


def sentences(finding: Finding, reach: phrases.Reach) -> list[str]:
    """A finding in plain text, one line each."""
    lines = [f"{finding.symbol}: {finding.message}{reach.of(finding)}"]
    if finding.waiver:
        lines.append(f"Accepted: {finding.waiver.reason}")
    elif finding.witness and finding.level == "major":
        lines.append(f"Breaks: {finding.witness}")
    if successor := phrases.successor(finding):
        lines.append(f"Probably now: {successor}")
    if notice := phrases.notice(finding):
        lines.append(notice.capitalize())
    if suspicion := phrases.suspicion(finding):
        lines.append(f"At worst: {suspicion}")
    if step := phrases.step(finding):
        lines.append(f"To settle: {phrases.plain(step)}")
    return list(map(one_line, lines))


def _stages(report: Diff) -> Iterator[list[Annotation]]:
    title = f"semverguard: {phrases.sides(report)}"
    if isinstance(report, Report):
        verdict = one_line(" ".join((f"{report.verdict.upper()}:", report.reason, *report.advice)))
        yield [Annotation("notice" if report.verdict == "pass" else "error", verdict, title)]
    else:
        yield [Annotation("notice", f"Found {phrases.tally(report)}.", title)]
    groups = {group.title: group.findings for group in phrases.groups(report)}
    yield _notes(report, groups.pop("major", []))
    yield _doubts(report, groups.pop(phrases.DOUBT, []))
    yield [Annotation("warning", one_line(warning), title) for warning in phrases.warnings(report)]
    yield from (_notes(report, findings) for findings in groups.values())


def _doubts(report: Diff, findings: list[Finding]) -> list[Annotation]:
    reach = phrases.Reach(report)
    notes = []
    for finding, siblings, _ in phrases.entries(findings, None)[0]:
        lines = sentences(finding, reach)
        if siblings:
            lines.append(f"Likewise: {one_line(some(siblings, _PER_SEVERITY))}")
        title = f"Could not be checked: {finding.rule}"
        notes.append(Annotation(severity_of(finding), "\n".join(lines), title, finding.location))
    return notes


def _notes(report: Diff, findings: list[Finding]) -> list[Annotation]:
    reach = phrases.Reach(report)
    first, rest = phrases.weightiest(findings, _PER_SEVERITY - 2)
    return [
        Annotation(
            severity_of(finding),
            "\n".join(sentences(finding, reach)),
            f"{finding.level.capitalize()} API change: {finding.rule}",
            finding.location,
        )
        for finding in (*first, *rest)
    ]
