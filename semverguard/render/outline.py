"""What a report for people shows, in which order, and what it only counts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from semverguard.model.api import CONSTRUCTOR, Kind
from semverguard.model.rules import REMOVALS
from semverguard.policy.report import Diff, Finding, Report, Reports, is_note, lead_of
from semverguard.render import phrases
from semverguard.render.phrases import Entry, Group
from semverguard.wording import some

_FEW = 5  # A report with no more changes than this shows each of them in full.
_IN_FULL = 4  # Of what blocks in a longer one, this many entries have their details...
_IN_ALL = 12  # ...and up to this many have a line.
_DOUBTS = 3
_SHORTEST_FEATURE = 5  # A shorter module name, such as "io", is a part of too many names.


class Section(NamedTuple):
    title: str
    findings: list[Finding]
    entries: list[Entry]
    rest: list[Finding]  # Those that no entry tells of.


class Outline(NamedTuple):
    sections: list[Section]
    counted: str = ""  # The tally of what blocks nothing, where that is left out.


def listing(report: Diff, limits: dict[str, int] | int | None) -> Outline:
    """Every level, with up to so many entries."""
    sections = []
    for title, findings in phrases.groups(report):
        limit = limits[title] if isinstance(limits, dict) else limits
        sections.append(Section(title, findings, *phrases.entries(findings, limit)))
    return Outline(sections)


def is_shortened(report: Diff) -> bool:
    return len(report.changes) > _FEW and any(finding.blocking for finding in report.changes)


def screen(report: Diff, limits: dict[str, int] | int) -> Outline:
    """What blocks, and a count of the rest. Where nothing blocks, every level is listed."""
    if not is_shortened(report):
        return listing(report, limits)
    blocking = tuple(finding for finding in report.changes if finding.blocking)
    sections: list[Section] = []
    for group in phrases.groups(replace(report, changes=blocking)):
        if group.title == phrases.DOUBT:
            shown, rest = phrases.entries(group.findings, _DOUBTS if sections else _IN_FULL * 2)
            sections.append(Section(*group, shown, rest))
        else:
            # What needs a larger release has had the room.
            sections.append(_section(group, _IN_FULL if sections else _IN_ALL))
    others = tuple(finding for finding in report.changes if not finding.blocking)
    counted = phrases.tally(replace(report, changes=others)) if others else ""
    if notes := sum(map(is_note, others)):
        counted += f" ({notes:,} could not be checked in full)"
    return Outline(sections, counted)


class _Item(NamedTuple):
    """What is shown whole or not at all: the changes to one name, or names that went together."""

    entries: list[Entry]
    findings: list[Finding]


def _section(group: Group, limit: int) -> Section:
    """Each cause's first item is chosen before any cause's second."""
    causes = sorted(_by_cause(group.findings), key=_rank)
    items = [list(_items(cause, folds=len(group.findings) > _FEW)) for cause in causes]
    turns = sorted((turn, at) for at, own in enumerate(items) for turn in range(len(own)))
    entries = []
    for turn, at in sorted(turns[:limit], key=lambda place: place[::-1]):
        for index, entry in enumerate(items[at][turn].entries):
            leads = at < _IN_FULL and turn == index == 0
            entries.append(entry._replace(is_brief=not leads and len(turns) > _FEW))
    rest = [finding for turn, at in turns[limit:] for finding in items[at][turn].findings]
    return Section(*group, entries, rest)


def _items(cause: list[Finding], folds: bool) -> Iterator[_Item]:
    gone = [finding for finding in cause if folds and finding.rule in REMOVALS]
    gone = [each for each in gone if (each.rule, each.notice) == (gone[0].rule, gone[0].notice)]
    if gone:
        # A class or function tells more of what went than one more method does.
        names = sorted((each.symbol for each in gone[1:]), key=lambda name: name.count("."))
        yield _Item([Entry(gone[0], tuple(names))], gone)
    folded = set(map(id, gone))
    others = [finding for finding in cause if id(finding) not in folded]
    of_symbol = defaultdict(list)
    for finding in others:
        of_symbol[finding.symbol].append(finding)
    shown, _ = phrases.entries(others, len(others))
    for symbol, run in groupby(shown, lambda entry: entry.finding.symbol):
        entries = list(run)
        yield _Item(
            entries, [f for name in (symbol, *entries[0].siblings) for f in of_symbol[name]]
        )


def _by_cause(findings: list[Finding]) -> Iterator[list[Finding]]:
    """This only decides what stands together. Within a cause, the most used name is first."""
    modules = {
        finding.symbol: finding.symbol.rpartition(".")[2].replace("_", "").lower()
        for finding in findings
        if finding.rule in REMOVALS and (old := lead_of(finding).old) and old.kind is Kind.MODULE
    }
    # The search for these is bounded, so that it stays linear in a release that drops thousands.
    features = [pair for pair in modules.items() if len(pair[1]) >= _SHORTEST_FEATURE][:50]
    namesakes = Counter(map(_edit, findings))

    def cause_of(finding: Finding) -> object:
        lead = lead_of(finding)
        home = (lead.old and lead.old.origin) or finding.symbol
        while home and home not in modules:
            home = home.rpartition(".")[0]
        if home or finding.symbol in modules:
            return home or finding.symbol
        if finding.rule in REMOVALS:
            name = lead.name.replace("_", "").lower()
            if module := next((path for path, word in features if word in name), None):
                return module
        if namesakes[_edit(finding)] > 1:
            return _edit(finding)
        holder = finding.symbol.rpartition(".")[0]
        is_part = finding.rule in REMOVALS or lead.name == CONSTRUCTOR
        return holder if is_part and "." in holder else finding.symbol

    causes = defaultdict(list)
    for finding in sorted(findings, key=phrases.prominence):
        causes[cause_of(finding)].append(finding)
    yield from causes.values()


def _edit(finding: Finding) -> tuple[str, str, str]:
    """What is the same where one method or parameter changes alike in several places."""
    return finding.rule, finding.parameter or finding.symbol.rpartition(".")[2], finding.message


def _rank(cause: list[Finding]) -> tuple[object, ...]:
    """Of causes that are as well documented, the one that reaches more names comes first."""
    is_due, obscurity, *rest = phrases.prominence(cause[0])
    names = sum(1 + len(phrases.other_names(f)) for f in cause if f.documented is not False)
    return is_due, obscurity, -names, *rest


class Monorepo(NamedTuple):
    """The reports, without what they share. A project that passes has only its line."""

    refused: list[Report]
    passed: list[Report]
    shared: list[Entry]  # Changes to the distribution that several projects have.
    warnings: list[str]  # Those of several projects, and those of the ones that pass.


def monorepo(reports: Reports) -> Monorepo:
    alike: dict[object, list[Finding]] = defaultdict(list)
    for report in reports.projects:
        for finding in report.changes:
            if lead_of(finding).package and not finding.waiver:
                alike[finding.rule, finding.message, finding.level].append(finding)
    runs = [sorted(run, key=lambda f: not f.blocking) for run in alike.values() if len(run) > 1]
    told = {id(finding) for run in runs for finding in run}
    warned: dict[str, list[str]] = defaultdict(list)
    for report in reports.projects:
        for text in phrases.warnings(report):
            warned[text].append(report.project or "")
    warnings = [f"{some(names)}: {text}" for text, names in warned.items() if len(names) > 1]
    refused, passed = [], []
    for report in reports.projects:
        own = tuple(text for text in phrases.warnings(report) if len(warned[text]) == 1)
        if report.verdict == "pass":
            passed.append(report)
            warnings += (f"{report.project}: {text}" for text in own)
        else:
            changes = tuple(finding for finding in report.changes if id(finding) not in told)
            refused.append(replace(report, changes=changes, warnings=own))
    return Monorepo(refused, passed, list(map(_as_one, runs)), warnings)


def _as_one(run: Sequence[Finding]) -> Entry:
    return Entry(run[0], tuple(finding.symbol for finding in run[1:]))
