"""A release's API changes as a section in the manner of Keep a Changelog."""

from semverguard.changelog.notes import Notes
from semverguard.changelog.syntax import MARKDOWN


def render_notes(notes: Notes) -> str:
    heading = f"## [{notes.release or 'Unreleased'}]"
    if notes.release and notes.date:
        heading += f" - {notes.date}"
    return "\n\n".join([heading, *notes.blocks(MARKDOWN, "### {}".format, "- ")]) + "\n"
