"""What the formats for people say alike. Each format escapes it in its own way."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from msgspec.structs import replace

from semverguard.model.api import CONSTRUCTOR, Kind
from semverguard.model.doubts import MayBeField, MayBringBase, MayInherit, Step
from semverguard.model.rules import REMOVALS, RULES
from semverguard.policy.classify import warnings_of_notes
from semverguard.policy.report import (
    Diff,
    Finding,
    Report,
    Reports,
    SideSummary,
    changes_behind,
    is_capped,
    is_note,
    is_on_a_page,
    is_undecided,
    lead_of,
    open_doubts,
)
from semverguard.wording import count, some

WAIVED = "waived"
UNDOCUMENTED = "undocumented"
DOUBT = "doubt"
CONFIRMED = "confirmed by importing"
_STEPS = {
    Step.PYTHON: "pass `--python` an environment that has {packages}",
    Step.CONFIRM: "pass `--confirm`, which imports both sides",
    Step.WHEELS: "build a wheel, and pass `--confirm --from pypi --to dist/NAME.whl`",
    Step.WAIVER: 'look for yourself, and if all is well pass `--waive "REASON"`',
}


class Group(NamedTuple):
    title: str  # A level, DOUBT, UNDOCUMENTED or WAIVED.
    findings: list[Finding]


def sides(report: Diff) -> str:
    old = side(report.old) if report.old.ref else "nothing"
    project = "" if "==" in old else report.project or ""  # A published side has the name in it.
    return f"{project} {old} -> {side(report.new)}".lstrip()


def basis(report: Diff) -> str:
    return f"{report.source}, {count(report.symbols_checked, 'symbol')}, policy {report.policy}"


def overall(reports: Reports) -> str:
    """The verdict on a monorepo, in a sentence."""
    total = len(reports.projects)
    sentences = []
    for verdict, one, many in (
        ("fail", "fails", "fail"),
        ("incomplete", "is in doubt", "are in doubt"),
    ):
        if names := [each.project or "" for each in reports.projects if each.verdict == verdict]:
            verb = one if len(names) == 1 else many
            sentences.append(
                f"{len(names):,} of {count(total, 'project')} {verb}: {some(names, 10)}."
            )
    if sentences:
        return " ".join(sentences)
    return "The 1 project passes." if total == 1 else f"All {total:,} projects pass."


def groups(report: Diff) -> Iterator[Group]:
    """The findings by level, highest first, then the capped and the waived ones."""

    def title_of(finding: Finding) -> str:
        if finding.waiver:
            return WAIVED
        if is_capped(finding) and not finding.blocking:
            return UNDOCUMENTED
        return DOUBT if finding.suspected and finding.level == "patch" else finding.level

    for title in ("major", DOUBT, "minor", "patch", UNDOCUMENTED, WAIVED):
        if found := [finding for finding in report.changes if title_of(finding) == title]:
            yield Group(title, found)


class Entry(NamedTuple):
    """One line of a report. `siblings` had the same edit, or are behind the same doubt."""

    finding: Finding
    siblings: tuple[str, ...] = ()
    is_brief: bool = False  # It goes without its place, witness and cure.

    @property
    def link(self) -> str:
        """The words that lead to the siblings."""
        if self.finding.suspected:
            return "likewise"
        return "also gone" if self.finding.rule in REMOVALS else "also in"


def entries(findings: list[Finding], limit: int | None) -> tuple[list[Entry], list[Finding]]:
    """What to show, and the rest. With a limit, a function's changes are shown all or none."""
    if all(finding.suspected for finding in findings):
        return _by_doubt(findings, limit)
    if limit is None:
        return list(map(Entry, findings)), []
    of_symbol: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        of_symbol[finding.symbol].append(finding)
    alike: dict[object, list[str]] = defaultdict(list)
    for symbol, own in of_symbol.items():
        holder = symbol.removesuffix(f".{CONSTRUCTOR}").rpartition(".")[0]
        edits = tuple((lead_of(f).fact.said, f.surfaces, f.waiver) for f in own)
        alike[(holder, edits) if all(f.parameter for f in own) else symbol].append(symbol)
    siblings = {first: tuple(others) for first, *others in alike.values()}
    leads, _ = weightiest([of_symbol[symbol][0] for symbol in siblings], limit)
    shown = [
        Entry(each, siblings[lead.symbol]) for lead in leads for each in of_symbol[lead.symbol]
    ]
    told = {symbol for lead in leads for symbol in (lead.symbol, *siblings[lead.symbol])}
    return list(_condensed(shown)), [finding for finding in findings if finding.symbol not in told]


def _by_doubt(findings: list[Finding], limit: int | None) -> tuple[list[Entry], list[Finding]]:
    """One entry for all the names behind a doubt. Those that stand in the way come first."""
    alike: dict[object, list[Finding]] = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: not finding.blocking):
        key = finding.message, open_doubts(finding), finding.suspected, finding.waiver
        alike[key].append(finding)
    runs = list(alike.values())
    shown = [Entry(first, tuple(f.symbol for f in rest)) for first, *rest in runs[:limit]]
    return shown, [finding for run in runs[len(shown) :] for finding in run]


def suspicion(finding: Finding) -> str | None:
    """What an undecided doubt would be if it came true."""
    suspected = finding.suspected
    if not (suspected and is_undecided(finding)):
        return None
    is_early = suspected.notice is not None and suspected.notice.is_short
    return f"{suspected.rule}, a {suspected.level} change" + (
        " without due notice" if is_early else ""
    )


def step(finding: Finding) -> list[tuple[str, bool]]:
    """What would settle a doubt: each piece of the sentence, and whether it is code."""
    if finding.suspected is None or finding.waiver:
        return []
    packages = {
        doubt.base.partition(".")[0]
        for doubt in open_doubts(finding)
        if isinstance(doubt, MayInherit | MayBringBase | MayBeField)
    }
    pieces = enumerate(_STEPS[finding.suspected.step].split("`"))
    named = some(sorted(packages)) if packages else "the dependencies"
    return [(text.format(packages=named), at % 2 == 1) for at, text in pieces if text]


def plain(pieces: Iterable[tuple[str, bool]]) -> str:
    return "".join(f"`{text}`" if is_code else text for text, is_code in pieces)


def place(finding: Finding) -> str | None:
    return f"{at.path}:{at.line}" if (at := finding.location) else None


def weightiest(findings: list[Finding], limit: int) -> tuple[list[Finding], list[Finding]]:
    """The findings to show, and the rest. A long list shows many kinds before many of one kind."""
    if len(findings) <= limit:
        return findings, []
    seen: Counter[tuple[str, ...]] = Counter()
    repeats = {}
    for index in sorted(range(len(findings)), key=lambda i: _weight(findings[i]), reverse=True):
        kin = _kin(findings[index])
        repeats[index] = max(seen[key] for key in kin)
        seen.update(kin)
    chosen = set(sorted(repeats, key=lambda i: (*_urgency(findings[i]), repeats[i]))[:limit])
    return (
        [finding for index, finding in enumerate(findings) if index in chosen],
        [finding for index, finding in enumerate(findings) if index not in chosen],
    )


def _condensed(shown: Iterable[Entry]) -> Iterator[Entry]:
    """Neighbours that say the same of several parameters of one function, as one line."""
    for (template, *_), run in groupby(shown, _wording):
        (first, siblings, _), *others = alike = list(run)
        if template and others:
            *leading, last = (entry.finding.parameter or "" for entry in alike)
            names = f"{', '.join(leading)} and {last}"
            witness = min((entry.finding.witness or "" for entry in alike), key=len)
            pieces = lead_of(first).fact.said.phrase(name=names).pieces(template)
            message = "".join(text for text, _ in pieces)
            yield Entry(replace(first, message=message, witness=witness, parameter=names), siblings)
        else:
            yield from alike


def _wording(entry: Entry) -> tuple[Any, ...]:
    finding = entry.finding
    plural = lead_of(finding).fact.said.phrase.plural
    return plural, finding.symbol, finding.also, finding.surfaces, finding.waiver, entry.siblings


def _urgency(finding: Finding) -> tuple[bool, bool, bool]:
    """Lowest for a lack of notice. A break that the policy lets by still comes before additions."""
    is_early = finding.notice is not None and finding.notice.is_short
    return not is_early, not is_note(finding), RULES[finding.rule].section == "Added"


def _weight(finding: Finding) -> tuple[bool, bool, int, int]:
    lead = lead_of(finding)
    member = lead.old or lead.new
    is_module = member is None or member.kind is Kind.MODULE
    return finding.documented is not False, is_module, len(finding.also), -finding.symbol.count(".")


def prominence(finding: Finding) -> tuple[bool, int, int, int]:
    """Lowest for the names that are likely the most used: in the docs, and near the top."""
    depth = finding.symbol.removesuffix(f".{CONSTRUCTOR}").count(".")
    obscurity = 0 if is_on_a_page(finding) else 2 if finding.documented is False else 1
    return _urgency(finding)[0], obscurity, depth, -len(finding.also)


def other_names(finding: Finding) -> list[str]:
    """Its other names, without those that only spell out where one of them is defined."""
    homes = set()
    for change in changes_behind(finding) if finding.also else ():
        member = change.old or change.new
        if change.lineage:
            home = f"{change.lineage[0]}.{change.name}".rstrip(".")
        else:
            home = (member and member.origin) or ""
        own = -2 if change.lineage and change.name else -1
        if home != change.symbol and home.split(".")[own:] == change.symbol.split(".")[own:]:
            homes.add(home)
    return [name for name in finding.also if name not in homes]


def warnings(report: Diff) -> list[str]:
    """Without those that repeat one of the changes."""
    repeats = set(warnings_of_notes(report.changes))
    return [text for text in report.warnings if text not in repeats]


def in_a_line(report: Report) -> str:
    """What follows the sides of a project that passes."""
    return f"{tally(report)}. {report.reason}" if report.changes else report.reason


def _kin(finding: Finding) -> list[tuple[str, ...]]:
    """What it shares with findings that read much the same: its place, or its name."""
    holder, _, name = finding.symbol.rpartition(".")
    place = finding.symbol if finding.parameter else holder
    return [(finding.rule, place), (finding.rule, name, finding.parameter or "")]


def tally(report: Diff) -> str:
    counts = [
        f"{len(findings):,} {'in doubt' if title == DOUBT else title}"
        for title, findings in groups(report)
    ]
    return ", ".join(counts) or "no API changes"


def by_rule(findings: Sequence[Finding]) -> str:
    counts = sorted(Counter(f.rule for f in findings).items(), key=lambda item: (-item[1], item[0]))
    return some([f"{number:,} {rule}" for rule, number in counts], 4)


class Reach:
    """Says where else a change shows, and if it was seen: " (and 312 more names, v1 only)"."""

    def __init__(self, report: Diff) -> None:
        self._has_surfaces = len({name for f in report.changes for name in f.surfaces}) > 1

    def of(self, finding: Finding) -> str:
        notes = []
        if others := other_names(finding):
            notes.append(f"and {count(len(others), 'more name')}")
        if self._has_surfaces and len(finding.surfaces) == 1:
            notes.append(f"{finding.surfaces[0]} only")
        if finding.confirmed:
            notes.append(CONFIRMED)
        if is_note(finding):
            notes.append("cannot tell whether this breaks")
        return f" ({', '.join(notes)})" if notes else ""


def successor(finding: Finding) -> str | None:
    """The name that probably took the place of one that is gone."""
    return None if finding.parameter else lead_of(finding).successor


def notice(finding: Finding) -> str | None:
    given = finding.notice
    if given is None:
        return None
    needed = f", where the policy asks for {given.needed}" if given.is_short else ""
    if given.since is None:
        return f"never deprecated{needed} minor release{'s' * (given.needed != 1)} of notice"
    return f"deprecated since {given.since}: {count(given.releases, 'minor release')}{needed}"


def side(side: SideSummary) -> str:
    ref = side.ref or ""
    return ref if side.version is None or side.version in ref else f"{ref} ({side.version})"
