"""The report for a terminal or a log."""

from collections.abc import Iterator

from semverguard.policy.report import Diff, Finding, Report, Reports, is_undecided
from semverguard.render import phrases
from semverguard.render.cures import cure_for
from semverguard.render.plain import one_line
from semverguard.wording import some

_SHOWN = {"major": 15, "minor": 8, "patch": 4, phrases.UNDOCUMENTED: 5, phrases.WAIVED: 20}
_SHOWN[phrases.DOUBT] = 10
_WARNINGS_SHOWN = 8
_SIBLINGS_SHOWN = 12
_LONGEST_TEXT = 240
_INDENT = " " * 7
_RULE = "-" * 72
_COLOURS = {
    "major": "1;31",
    "minor": "33",
    "patch": "36",
    phrases.WAIVED: "35",
    phrases.DOUBT: "1;33",
    "warn": "33",
    "undoc": "2",
    "FAIL": "1;31",
    "INCOMPLETE": "1;33",
    "PASS": "1;32",
    "bold": "1",
    "faint": "2",
}


def render_text(report: Diff | Reports, *, colour: bool = False, everything: bool = False) -> str:
    if isinstance(report, Reports):
        pages = [render_text(one, colour=colour, everything=everything) for one in report.projects]
        label = _Page(report.projects[0], colour, everything).label(report.verdict.upper())
        return f"\n{_RULE}\n".join([*pages, f"{label}{one_line(phrases.overall(report))}\n"])
    page = _Page(report, colour, everything)
    header = f"{page.paint('bold', phrases.sides(report))}   {one_line(phrases.basis(report))}"
    blocks = [[header], *map(page.group, phrases.groups(report)), page.warnings(), page.ending()]
    return "\n\n".join(filter(None, map("\n".join, blocks))) + "\n"


def undecided_version(report: Report) -> Iterator[str]:
    """The lines that say why `next` has no answer."""
    doubts = phrases.Group(phrases.DOUBT, list(filter(is_undecided, report.changes)))
    yield from _Page(report, colour=False, everything=False).group(doubts)
    otherwise = f"{report.safe_version} if not" if report.safe_version else "none passes if not"
    yield (
        f"Cannot tell the next version of {report.project}: it is {report.next_version} if "
        f"nothing in doubt breaks, and {otherwise}. Settle that, or waive it with `check --waive`."
    )


def painted(style: str, text: str) -> str:
    return f"\x1b[{_COLOURS[style]}m{one_line(text)}\x1b[0m"


class _Page:
    def __init__(self, report: Diff, colour: bool, everything: bool) -> None:
        self._report = report
        self._colour = colour
        self._everything = everything
        self._reach = phrases.Reach(report)

    def paint(self, style: str, text: str) -> str:
        return painted(style, text) if self._colour else one_line(text)

    def group(self, group: phrases.Group) -> Iterator[str]:
        label = "undoc" if group.title == phrases.UNDOCUMENTED else group.title
        shown, rest = phrases.entries(
            group.findings, None if self._everything else _SHOWN[group.title]
        )
        for entry in shown:
            yield from self._finding(label, *entry)
        if rest:
            more = f"and {len(rest):,} more, which --all shows: {phrases.by_rule(rest)}"
            yield self.label(label) + more
        if group.title == phrases.UNDOCUMENTED:
            level = group.findings[0].level
            yield f"{_INDENT}Not in the docs, so the policy counts no more than {level}."

    def warnings(self) -> Iterator[str]:
        warnings = self._report.warnings
        shown = warnings if self._everything else warnings[:_WARNINGS_SHOWN]
        yield from (self.label("warn") + one_line(warning) for warning in shown)
        if rest := len(warnings) - len(shown):
            yield f"{self.label('warn')}and {rest:,} more, which --all shows"

    def ending(self) -> Iterator[str]:
        report = self._report
        if isinstance(report, Report):
            yield self.label(report.verdict.upper()) + one_line(report.reason)
            yield from (_INDENT + one_line(advice) for advice in report.advice)
        else:
            tally = phrases.tally(report)
            yield f"{tally[0].upper()}{tally[1:]}."

    def _finding(self, title: str, finding: Finding, siblings: tuple[str, ...]) -> Iterator[str]:
        symbol, rule = self.paint("bold", finding.symbol), self.paint("faint", f"[{finding.rule}]")
        message = self._clipped(finding.message) + one_line(self._reach.of(finding))
        yield f"{self.label(title)}{symbol}   {message}   {rule}"
        if siblings:
            names = some(siblings, len(siblings) if self._everything else _SIBLINGS_SHOWN)
            yield f"{_INDENT}{'likewise' if finding.suspected else 'also in'}: {one_line(names)}"
        if (finding.blocking or title == "major") and (place := phrases.place(finding)):
            yield f"{_INDENT}at: {one_line(place)}"
        if finding.waiver:
            yield f"{_INDENT}{finding.level}, accepted: {self._clipped(finding.waiver.reason)}"
        elif finding.witness and finding.level == "major":
            yield f"{_INDENT}breaks: {self._clipped(finding.witness)}"
        if successor := phrases.successor(finding):
            yield f"{_INDENT}probably now: {self._clipped(successor)}"
        if notice := phrases.notice(finding):
            yield _INDENT + notice
        if finding.blocking and (cure := cure_for(finding)):
            yield f"{_INDENT}cure: {self._clipped(phrases.plain(cure))}"
        if suspicion := phrases.suspicion(finding):
            yield f"{_INDENT}at worst: {suspicion}"
        if step := phrases.step(finding):
            yield f"{_INDENT}to settle: {self._clipped(phrases.plain(step))}"

    def label(self, word: str) -> str:
        return self.paint(word, word) + (_INDENT[len(word) :] or " ")

    def _clipped(self, text: str) -> str:
        fits = self._everything or len(text) <= _LONGEST_TEXT
        half = _LONGEST_TEXT // 2  # A call's last argument is often the one that breaks.
        return one_line(text if fits else f"{text[:half]} ... {text[-half:]}")
