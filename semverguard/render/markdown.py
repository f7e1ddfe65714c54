"""The report for a pull request or a job's summary."""

from collections.abc import Iterator, Sequence

from semverguard.policy.report import Diff, Report, Reports
from semverguard.render import outline, phrases
from semverguard.render.cures import cure_for
from semverguard.render.escape import code, prose
from semverguard.wording import some

SHOWN = 50  # Of each level, and of the warnings.
_OPEN_UP_TO = 10  # A longer list of compatible changes starts folded.
_SIBLINGS_SHOWN = 10
_LONGEST_TEXT = 500


def render_markdown(report: Diff | Reports, *, everything: bool = False) -> str:
    if isinstance(report, Reports):
        return _monorepo(report, everything)
    limit = None if everything else SHOWN
    blocks = [*opening(report), *changes(report, limit, is_brief=True), *warnings(report, limit)]
    return "\n\n".join(blocks) + "\n"


def _monorepo(reports: Reports, everything: bool) -> str:
    if everything:
        pages = [render_markdown(one, everything=True) for one in reports.projects]
        return "\n".join([f"{overview(reports)}\n", *pages])
    refused, passed, shared, warned = outline.monorepo(reports)
    blocks = [overview(reports), *(render_markdown(one).rstrip() for one in refused)]
    if shared:
        reach = phrases.Reach(reports.projects[0])
        items = [_item(entry, reach, whole=False) for entry in shared]
        blocks += "## In several projects", "\n".join(items)
    if passed:
        items = [f"- {code(phrases.sides(p))}: {prose(phrases.in_a_line(p))}" for p in passed]
        blocks += "## PASS", "\n".join(items)
    return "\n\n".join([*blocks, *_warnings(warned, SHOWN)]) + "\n"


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


def changes(
    report: Diff, limit: int | None, origin: str = "", is_brief: bool = False
) -> Iterator[str]:
    """A section for each level. With a limit, it says what it leaves out, and clips long text.

    Where anything blocks, a brief list has only that, and counts the rest.
    """
    reach = phrases.Reach(report)
    is_screen = is_brief and limit and limit >= SHOWN
    plan = outline.screen(report, SHOWN) if is_screen else outline.listing(report, limit)
    for title, findings, shown, rest in plan.sections:
        items = [_item(entry, reach, whole=limit is None) for entry in shown]
        if rest:
            items.append(f"- and {len(rest):,} more: {phrases.by_rule(rest)}")
        is_long = title in ("minor", "patch") and len(findings) > _OPEN_UP_TO
        is_long |= title == phrases.UNDOCUMENTED
        is_long &= not any(finding.blocking for finding in findings)
        heading = "Could not be checked" if title == phrases.DOUBT else title.capitalize()
        yield _section(f"{heading} ({len(findings):,}){origin}", items, is_long)
    if plan.counted:
        yield f"Not blocking{origin}: {plan.counted}. `--all` lists them."


def warnings(report: Diff, limit: int | None) -> Iterator[str]:
    return _warnings(phrases.warnings(report), limit)


def _warnings(texts: Sequence[str], limit: int | None) -> Iterator[str]:
    if total := len(texts):
        items = [f"- {prose(_clipped(text, limit is None))}" for text in texts[:limit]]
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
    finding, siblings, is_brief = entry
    message = prose(_clipped(finding.message, whole) + reach.of(finding))
    lines = [f"- {code(_clipped(finding.symbol, whole))}: {message} ({code(finding.rule)})"]
    if whole and (others := phrases.other_names(finding)):
        lines.append(f"Also as: {', '.join(map(code, others))}")
    if siblings:
        names = [code(_clipped(name)) for name in siblings]
        listed = some(names, len(names) if whole else _SIBLINGS_SHOWN)
        lines.append(f"{entry.link.capitalize()}: {listed}")
    if is_brief:
        return "\n  - ".join(lines)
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
