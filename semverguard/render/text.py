"""The report for a terminal or a log."""

from collections.abc import Iterable, Iterator, Sequence

from semverguard.policy.report import Diff, Report, Reports, is_undecided
from semverguard.render import outline, phrases
from semverguard.render.cures import cure_for
from semverguard.render.plain import one_line
from semverguard.render.wrapping import wrapped
from semverguard.wording import some

_SHOWN = {"major": 15, "minor": 8, "patch": 4, phrases.UNDOCUMENTED: 5, phrases.WAIVED: 20}
_SHOWN[phrases.DOUBT] = 10
_WARNINGS_SHOWN = 8
_SIBLINGS_SHOWN = 12
_GONE_SHOWN = 3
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


def render_text(
    report: Diff | Reports,
    *,
    colour: bool = False,
    everything: bool = False,
    width: int | None = None,
) -> str:
    def page_of(one: Diff) -> _Page:
        return _Page(one, colour, everything, width)

    if not isinstance(report, Reports):
        return page_of(report).whole()
    page = page_of(report.projects[0])
    verdict = page.line(report.verdict.upper(), one_line(phrases.overall(report)))
    if everything:
        pages = [page_of(one).whole() for one in report.projects]
        return f"\n{_RULE}\n".join([*pages, f"{verdict}\n"])
    refused, passed, shared, warnings = outline.monorepo(report)
    ending = _joined(
        (line for entry in shared for line in page.entry(entry.finding.level, entry)),
        page.warnings(warnings),
        (
            page.line("PASS", one_line(f"{phrases.sides(p)}: {phrases.in_a_line(p)}"))
            for p in passed
        ),
        [verdict],
    )
    return f"\n{_RULE}\n".join([*(page_of(one).whole() for one in refused), ending])


def _joined(*blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map("\n".join, blocks))) + "\n"


def undecided_version(report: Report) -> Iterator[str]:
    """The lines that say why `next` has no answer."""
    doubts = list(filter(is_undecided, report.changes))
    section = outline.Section(
        phrases.DOUBT, doubts, *phrases.entries(doubts, _SHOWN[phrases.DOUBT])
    )
    yield from _Page(report, colour=False, everything=False, width=None).section(section)
    otherwise = f"{report.safe_version} if not" if report.safe_version else "none passes if not"
    yield (
        f"Cannot tell the next version of {report.project}: it is {report.next_version} if "
        f"nothing in doubt breaks, and {otherwise}. Settle that, or waive it with `check --waive`."
    )


def painted(style: str, text: str) -> str:
    return f"\x1b[{_COLOURS[style]}m{one_line(text)}\x1b[0m"


class _Page:
    def __init__(self, report: Diff, colour: bool, everything: bool, width: int | None) -> None:
        self._width = width
        self._report = report
        self._colour = colour
        self._everything = everything
        self._reach = phrases.Reach(report)

    def paint(self, style: str, text: str) -> str:
        return painted(style, text) if self._colour else one_line(text)

    def whole(self) -> str:
        report = self._report
        plan = outline.listing(report, None) if self._everything else outline.screen(report, _SHOWN)
        header = f"{self.paint('bold', phrases.sides(report))}   {one_line(phrases.basis(report))}"
        counted = f"not blocking: {plan.counted}, which --all shows"
        return _joined(
            [wrapped(header, self._width, _INDENT)],
            *map(self.section, plan.sections),
            [self.line("", counted)] if plan.counted else [],
            self.warnings(phrases.warnings(report)),
            self._ending(),
        )

    def section(self, section: outline.Section) -> Iterator[str]:
        label = "undoc" if section.title == phrases.UNDOCUMENTED else section.title
        for entry in section.entries:
            yield from self.entry(label, entry)
        if rest := section.rest:
            more = f"and {len(rest):,} more, which --all shows: {phrases.by_rule(rest)}"
            yield self.line(label, more)
        if section.title == phrases.UNDOCUMENTED:
            level = section.findings[0].level
            yield self.line("", f"Not in the docs, so the policy counts no more than {level}.")

    def warnings(self, warnings: Sequence[str]) -> Iterator[str]:
        shown = warnings if self._everything else warnings[:_WARNINGS_SHOWN]
        yield from (self.line("warn", one_line(warning)) for warning in shown)
        if rest := len(warnings) - len(shown):
            yield self.line("warn", f"and {rest:,} more, which --all shows")

    def _ending(self) -> Iterator[str]:
        report = self._report
        if isinstance(report, Report):
            yield self.line(report.verdict.upper(), one_line(report.reason))
            yield from (self.line("", one_line(advice)) for advice in report.advice)
        else:
            tally = phrases.tally(report)
            yield f"{tally[0].upper()}{tally[1:]}."

    def entry(self, title: str, entry: phrases.Entry) -> Iterator[str]:
        finding, siblings, is_brief = entry
        symbol, rule = self.paint("bold", finding.symbol), self.paint("faint", f"[{finding.rule}]")
        message = self._clipped(finding.message) + one_line(self._reach.of(finding))
        yield self.line(title, f"{symbol}   {message}   {rule}")
        if self._everything and (others := phrases.other_names(finding)):
            yield self.line("", f"also as: {one_line(', '.join(others))}")
        if siblings:
            limit = _SIBLINGS_SHOWN if finding.suspected or finding.parameter else _GONE_SHOWN
            names = some(siblings, len(siblings) if self._everything else 1 if is_brief else limit)
            yield self.line("", f"{entry.link}: {one_line(names)}")
        if is_brief:
            return
        # A path and a witness are for copying, so neither is wrapped.
        if (finding.blocking or title == "major") and (place := phrases.place(finding)):
            yield f"{_INDENT}at: {one_line(place)}"
        if finding.waiver:
            yield self.line(
                "", f"{finding.level}, accepted: {self._clipped(finding.waiver.reason)}"
            )
        elif finding.witness and finding.level == "major":
            yield f"{_INDENT}breaks: {self._clipped(finding.witness)}"
        if successor := phrases.successor(finding):
            yield f"{_INDENT}probably now: {self._clipped(successor)}"
        if notice := phrases.notice(finding):
            yield self.line("", notice)
        if finding.blocking and (cure := cure_for(finding)):
            yield self.line("", f"cure: {self._clipped(phrases.plain(cure))}")
        if suspicion := phrases.suspicion(finding):
            yield self.line("", f"at worst: {suspicion}")
        if step := phrases.step(finding):
            yield self.line("", f"to settle: {self._clipped(phrases.plain(step))}")

    def line(self, label: str, text: str) -> str:
        start = self.paint(label, label) + (_INDENT[len(label) :] or " ") if label else _INDENT
        return wrapped(start + text, self._width, f"{_INDENT}  ")

    def _clipped(self, text: str) -> str:
        fits = self._everything or len(text) <= _LONGEST_TEXT
        half = _LONGEST_TEXT // 2  # A call's last argument is often the one that breaks.
        return one_line(text if fits else f"{text[:half]} ... {text[-half:]}")
