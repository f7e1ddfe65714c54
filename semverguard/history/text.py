"""For a terminal or a log."""

from semverguard.history.result import History, Life
from semverguard.history.sheet import NOT_JUDGED, NUMERIC, Sheet, sheet_of
from semverguard.render.plain import one_line
from semverguard.render.text import painted

_STYLES = {
    word: word for word in ("major", "minor", "patch", "waived", "PASS", "FAIL", "INCOMPLETE")
}
_STYLES[NOT_JUDGED] = "warn"
_COLOURED = ("needed", "verdict", "level")


def render_text(result: History | Life, *, colour: bool = False) -> str:
    sheet = sheet_of(result)
    subject = one_line(sheet.subject)
    header = f"{painted('bold', subject) if colour else subject}   {one_line(sheet.basis)}"
    ending = [sheet.conclusion, *_hint(result)]
    blocks = [[header], _table(sheet, colour), map(one_line, sheet.notes), map(one_line, ending)]
    return "\n\n".join(filter(None, map("\n".join, blocks))) + "\n"


def _table(sheet: Sheet, colour: bool) -> list[str]:
    rows = [{name: name for name in sheet.headings}, *sheet.rows]
    widths = {name: max(len(one_line(row[name])) for row in rows) for name in sheet.headings}

    def cell(name: str, text: str) -> str:
        padding = " " * (widths[name] - len(text))
        if colour and name in _COLOURED and text in _STYLES:
            text = painted(_STYLES[text], text)
        return padding + text if name in NUMERIC else text + padding

    return ["  ".join(cell(name, one_line(row[name])) for name in widths).rstrip() for row in rows]


def _hint(result: History | Life) -> list[str]:
    releases = result.releases if isinstance(result, History) else ()
    failed = [r.report for r in releases if r.report and r.report.verdict != "pass"]
    if not failed:
        return []
    old, new = failed[-1].old.ref, failed[-1].new.ref
    return [
        f"--format html lists the changes, as does `semverguard check --from {old} --to {new}`."
    ]
