"""The report for a pull request or a job's summary."""

from collections.abc import Iterator, Sequence

from semverguard.policy.report import Diff, Report, Reports
from semverguard.render import phrases
from semverguard.render.cures import cure_for
from semverguard.render.escape import code, prose
from semverguard.wording import some

SHOWN = 50  # Of each level, and of the warnings.
_OPEN_UP_TO = 10  # A longer list of compatible changes starts folded.
_LONGEST_TEXT = 500


def render_markdown(report: Diff | Reports, *, everything: bool = False) -> str:
    if isinstance(report, Reports):
        pages = [render_markdown(one, everything=everything) for one in report.projects]
        return "\n".join([f"{overview(report)}\n", *pages])
    limit = None if everything else SHOWN
    return "\n\n".join([*opening(report), *changes(report, limit), *warnings(report, limit)]) + "\n"


def overview(reports: Reports) -> str:
    return f"# {reports.verdict.upper()}: {prose(phrases.overall(reports))}"


def opening(report: Diff) -> Iterator[str]:
    sides = code(_clipped(phrases.sides(report)))
    if isinstance(report, Report):
        yield f"## {report.verdict.upper()}: {sides}"
        advice = " ".join(map(_clipped, report.advice))
        yield f"**{prose(_clipped(report.reason))}** {prose(advice)}".rstrip()
    else:
        yield f"## API changes: {sides}"
    tally = phrases.tally(report) if report.changes else "No API changes"
    yield prose(f"{tally}. Read from {phrases.basis(report)}.")


def changes(report: Diff, limit: int | None, origin: str = "") -> Iterator[str]:
    """A section for each level. With a limit, it says what it leaves out, and clips long text."""
    reach = phrases.Reach(report)
    for title, findings in phrases.groups(report):
        shown, rest = phrases.entries(findings, limit)
        items = [_item(entry, reach, whole=limit is None) for entry in shown]
        if rest:
            items.append(f"- and {len(rest):,} more: {phrases.by_rule(rest)}")
        is_long = title in ("minor", "patch") and len(findings) > _OPEN_UP_TO
        is_long |= title == phrases.UNDOCUMENTED
        heading = "Could not be checked" if title == phrases.DOUBT else title.capitalize()
        yield _section(f"{heading} ({len(findings):,}){origin}", items, is_long)


def warnings(report: Diff, limit: int | None) -> Iterator[str]:
    if total := len(report.warnings):
        items = [f"- {prose(_clipped(text, limit is None))}" for text in report.warnings[:limit]]
        if total > len(items):
            items.append(f"- and {total - len(items):,} more")
        yield _section(f"Warnings ({total:,})", items, total > _OPEN_UP_TO)


def folded(title: str, body: str) -> str:
    """`title` is our own text, since it is written as HTML."""
    return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"


def _section(title: str, items: Sequence[str], is_folded: bool) -> str:
    body = "\n".join(items)
    return folded(title, body) if is_folded else f"### {title}\n\n{body}"


def _item(entry: phrases.Entry, reach: phrases.Reach, whole: bool) -> str:
    finding, siblings = entry
    message = prose(_clipped(finding.message, whole) + reach.of(finding))
    lines = [f"- {code(_clipped(finding.symbol, whole))}: {message} ({code(finding.rule)})"]
    if siblings:
        names = [code(_clipped(name)) for name in siblings]
        listed = some(names, len(names) if whole else _OPEN_UP_TO)
        lines.append(f"{'Likewise' if finding.suspected else 'Also in'}: {listed}")
    if (finding.blocking or finding.level == "major") and (place := phrases.place(finding)):
        lines.append(f"At: {code(_clipped(place))}")
    if finding.waiver:
        reason = prose(_clipped(finding.waiver.reason, whole))
        lines.append(f"{finding.level.capitalize()}, accepted: {reason}")
    elif finding.witness and finding.level == "major":
        lines.append(f"Breaks: {code(_clipped(finding.witness, whole))}")
    if successor := phrases.successor(finding):
        lines.append(f"Probably now: {code(_clipped(successor, whole))}")
    if notice := phrases.notice(finding):
        lines.append(prose(notice.capitalize()))
    if finding.blocking and (cure := cure_for(finding)):
        lines.append(f"Cure: {_sentence(cure)}")
    if suspicion := phrases.suspicion(finding):
        lines.append(f"At worst: {prose(suspicion)}")
    if step := phrases.step(finding):
        lines.append(f"To settle: {_sentence(step)}")
    return "\n  - ".join(lines)


def _sentence(pieces: Sequence[tuple[str, bool]]) -> str:
    words = (code(_clipped(text)) if is_code else prose(text) for text, is_code in pieces)
    return " ".join(words).replace("` ,", "`,")


def _clipped(text: str, whole: bool = False) -> str:
    return text if whole or len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}..."
