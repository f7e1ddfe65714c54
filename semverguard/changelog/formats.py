"""A release's API changes as a section in the manner of Keep a Changelog."""

from semverguard.changelog.notes import Notes, notes_on
from semverguard.changelog.syntax import MARKDOWN
from semverguard.policy.report import Diff


def render_changelog(report: Diff, date: str | None = None) -> str:
    """`date` is that of a release that is already out."""
    return render_notes(notes_on(report, date))


def render_notes(notes: Notes) -> str:
    heading = f"## [{notes.release or 'Unreleased'}]"
    if notes.release and notes.date:
        heading += f" - {notes.date}"
    return "\n\n".join([heading, *notes.blocks(MARKDOWN, "### {}".format, "- ")]) + "\n"
