"""The report for a pull request or a job's summary."""

from collections.abc import Iterator

from semverguard.policy.report import Diff, Finding, Report
from semverguard.render import phrases
from semverguard.render.escape import code, prose

_SHOWN = 50  # Of each level, and of the warnings.
_OPEN_UP_TO = 10  # A longer list of compatible changes starts folded.


def render_markdown(report: Diff, *, everything: bool = False) -> str:
    limit = max(len(report.changes), len(report.warnings)) if everything else _SHOWN
    reach = phrases.Reach(report)
    blocks = list(_opening(report))
    for title, findings in phrases.groups(report):
        shown, rest = phrases.weightiest(findings, limit)
        items = [_item(finding, reach) for finding in shown]
        if rest:
            items.append(f"- and {len(rest):,} more: {phrases.by_rule(rest)}")
        folded = title in ("minor", "patch") and len(findings) > _OPEN_UP_TO
        blocks.append(_section(f"{title.capitalize()} ({len(findings):,})", items, folded))
    if warnings := report.warnings:
        items = [f"- {prose(warning)}" for warning in warnings[:limit]]
        if len(warnings) > limit:
            items.append(f"- and {len(warnings) - limit:,} more")
        blocks.append(_section(f"Warnings ({len(warnings):,})", items, len(items) > _OPEN_UP_TO))
    return "\n\n".join(blocks) + "\n"


def _opening(report: Diff) -> Iterator[str]:
    if isinstance(report, Report):
        yield f"## {report.verdict.upper()}: {code(phrases.sides(report))}"
        yield f"**{prose(report.reason)}** {prose(' '.join(report.advice))}".rstrip()
    else:
        yield f"## API changes: {code(phrases.sides(report))}"
    yield prose(f"{phrases.tally(report).capitalize()}. Read from {phrases.basis(report)}.")


def _section(title: str, items: list[str], folded: bool) -> str:
    body = "\n".join(items)
    if folded:
        return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"
    return f"### {title}\n\n{body}"


def _item(finding: Finding, reach: phrases.Reach) -> str:
    message = prose(finding.message + reach.of(finding))
    lines = [f"- {code(finding.symbol)}: {message} ({code(finding.rule)})"]
    if finding.waiver:
        lines.append(f"{finding.level.capitalize()}, accepted: {prose(finding.waiver.reason)}")
    elif finding.witness and finding.level == "major":
        lines.append(f"Breaks: {code(finding.witness)}")
    if notice := phrases.notice(finding):
        lines.append(prose(notice.capitalize()))
    return "\n  - ".join(lines)
