"""A release's API changes as a section in the manner of Keep a Changelog."""

from typing import get_args

from semverguard.policy.report import Finding, Report
from semverguard.render import phrases
from semverguard.render.escape import code, prose
from semverguard.rules import RULES, Section


def render_changelog(report: Report, date: str | None = None) -> str:
    """`date` is that of a release that is already out."""
    version = report.new.version
    is_new = version is not None and version != report.old.version and ".dev" not in version
    heading = f"## [{version if is_new else 'Unreleased'}]"
    blocks = [f"{heading} - {date}" if date and is_new else heading]
    reach = phrases.Reach(report)
    for section in get_args(Section):
        # Findings come highest level first, which puts the breaking entries on top.
        entries = [_entry(f, reach) for f in report.changes if RULES[f.rule].section == section]
        if entries:
            blocks += [f"### {section}", "\n".join(entries)]
    if not report.changes:
        blocks.append("No changes to the public API." if report.old.ref else "First release.")
    return "\n\n".join(blocks) + "\n"


def _entry(finding: Finding, reach: phrases.Reach) -> str:
    mark = "**Breaking:** " if finding.level == "major" else ""
    message = prose(finding.message + reach.of(finding)).removesuffix(".")
    reason = f" {prose(finding.waiver.reason)}" if finding.waiver else ""
    return f"- {mark}{code(finding.symbol)}: {message}.{reason}"
