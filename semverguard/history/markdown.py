"""For an issue, a wiki or a job's summary."""

from collections.abc import Iterable

from semverguard.history.result import History, Life
from semverguard.history.sheet import NUMERIC, sheet_of
from semverguard.render.escape import code, prose


def render_markdown(result: History | Life) -> str:
    sheet = sheet_of(result)
    table = [
        _line(name.capitalize() for name in sheet.headings),
        _line("--:" if name in NUMERIC else "---" for name in sheet.headings),
        *(_line(_cell(name, row[name]) for name in sheet.headings) for row in sheet.rows),
    ]
    blocks = [
        f"## API history: {code(sheet.subject)}",
        f"**{prose(sheet.conclusion)}** {prose(sheet.basis)}.",
        "\n".join(table),
        "\n".join(f"- {prose(note)}" for note in sheet.notes),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _cell(name: str, text: str) -> str:
    if name == "verdict" and text in ("FAIL", "INCOMPLETE"):
        return f"**{text}**"
    # Each piece apart, since a `|` ends the cell even in a code span that `prose` makes.
    return " \\| ".join(map(prose, text.split("|")))


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
