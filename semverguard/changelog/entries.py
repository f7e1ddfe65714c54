"""From findings to entries: what a person would say in one breath is one entry."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, get_args

from semverguard.changelog import sentences
from semverguard.changelog.markup import Code, Line, Link, Span, Strong, listed
from semverguard.model.api import Kind
from semverguard.model.phrases import Phrase
from semverguard.model.rules import RULES, Rule, Section
from semverguard.policy.report import Diff, Finding, changes_behind, is_capped, lead_of
from semverguard.versions import rank

_MANY = 3  # So many names with the same change share an entry.
_IN_ONE_LINE = 6  # Names. More are listed beneath if they break, and else counted.
_MAX_CLAUSES = 3
_ROW_LENGTH = 100
ALSO_REMOVED = "Also removed"
# A doubt about a default is still a fact about the code. The other doubts are about our reading.
_TOLD_DOUBTS = (Rule.DEFAULT_DEFERRED,)
_OF_THE_DISTRIBUTION = (
    Phrase.OF_COMMAND,
    Phrase.NEEDS_COMMAND,
    Phrase.EXTRA,
    Phrase.ENTRY_POINT,
    Phrase.MARKER,
)
_REQUIREMENTS = (Rule.REQUIREMENT_CHANGED, Rule.PYTHON_REQUIREMENT_RAISED)


class Credit(NamedTuple):
    """What brought a change."""

    commit: Link
    request: Link | None = None


Credits = Mapping[Finding, Credit]


class Entry(NamedTuple):
    text: Line
    details: tuple[Line, ...] = ()
    is_breaking: bool = False
    alone: Line | None = None  # The text where no heading says what happened, and no note follows.
    symbol: str = ""  # The first that it is about.
    is_packaging: bool = False
    credit: Sequence[Span] = ()  # It ends `text`, and is not in `alone`.
    request: str | None = None  # As "#12", if one pull request brought all of it.


def newsworthy(report: Diff) -> list[Finding]:
    """The findings that get an entry. At the patch level, doubts and annotations do not."""
    return [
        finding
        for finding in _without_echoes(report.changes)
        if not is_capped(finding)
        and (
            finding.level != "patch"
            or finding.waiver
            or finding.rule in _TOLD_DOUBTS
            or not (RULES[finding.rule].doubtful or _is_retyped(finding))
        )
    ]


def _is_retyped(finding: Finding) -> bool:
    """The value of a type alias is an annotation too."""
    member = lead_of(finding).new
    is_alias = member is not None and member.kind is Kind.UNKNOWN and member.value != "None"
    return finding.rule == Rule.ANNOTATION_CHANGED or (
        finding.rule == Rule.VALUE_CHANGED and is_alias
    )


def _without_echoes(findings: Sequence[Finding]) -> list[Finding]:
    """A parameter put before others is both an addition and a move. The graver one says it."""
    additions = {
        (finding.symbol, finding.surfaces, finding.parameter): finding
        for finding in findings
        if finding.rule in (Rule.PARAMETER_ADDED_OPTIONAL, Rule.PARAMETER_ADDED_REQUIRED)
    }
    echoes = set()
    for move in findings:
        name = lead_of(move).fact.said.slot("inserted")
        if name and (addition := additions.get((move.symbol, move.surfaces, str(name)))):
            echoes.add(min(move, addition, key=lambda finding: rank(finding.level)))
    return [finding for finding in findings if finding.waiver or finding not in echoes]


def entries_by_section(report: Diff, credits: Credits) -> tuple[dict[str, list[Entry]], list[Line]]:
    """The sections, with all that breaks first, and the notes that their entries refer to."""
    told = newsworthy(report)
    writer = _Writer(report, credits)
    sections: dict[str, list[Entry]] = {section: [] for section in get_args(Section)}
    groups = sorted(writer.groups(told), key=lambda g: (-_top_rank(g), g[0].symbol))
    reasons = Counter(reason for group in groups for reason in _reasons(group))
    shared = [reason for reason, number in reasons.items() if number > 1]
    for group in groups:
        kinds = {RULES[finding.rule].section for finding in group}
        sections[kinds.pop() if len(kinds) == 1 else "Changed"].append(writer.entry(group, shared))
    retyped = {f.symbol: f for f in report.changes if _is_retyped(f) and not is_capped(f)}
    for finding in told:
        if _is_retyped(finding):
            retyped.pop(finding.symbol, None)
    # Only a few are named, so those that users write come before `f().x` and `C.__call__`.
    plain_first = sorted(retyped.values(), key=lambda f: "()" in f.symbol or ".__" in f.symbol)
    if names := listed(map(sentences.subject, plain_first), _IN_ONE_LINE):
        alone: Line = ["Changed the type annotations of ", *names, "."]
        sections["Changed"].append(Entry(["Type annotations of ", *names, "."], alone=alone))
    notes: list[Line] = [
        [f"Note {at}: {sentences.closed(text)}"] for at, text in enumerate(shared, 1)
    ]
    return _breaks_first(sections), notes


def _breaks_first(sections: dict[str, list[Entry]]) -> dict[str, list[Entry]]:
    def kinds(section: str) -> set[bool]:
        return {entry.is_breaking for entry in sections[section]}

    if kinds("Removed") == kinds("Changed") == {True, False}:
        removed = sections["Removed"]
        sections["Removed"] = [entry for entry in removed if entry.is_breaking]
        sections[ALSO_REMOVED] = removed[len(sections["Removed"]) :]
    order = sorted(
        sections,
        key=lambda s: (
            True not in kinds(s),
            False in kinds(s),
            s != "Removed" or True not in kinds(s),
        ),
    )
    return {section: sections[section] for section in order if sections[section]}


def _reasons(group: list[Finding]) -> list[str]:
    return list(dict.fromkeys(finding.waiver.reason for finding in group if finding.waiver))


class _Writer:
    def __init__(self, report: Diff, credits: Credits) -> None:
        self._credits = credits
        self._has_surfaces = len({name for f in report.changes for name in f.surfaces}) > 1
        changes = (change for finding in report.changes for change in changes_behind(finding))
        self._added = {change.symbol for change in changes if change.fact.rule == Rule.MEMBER_ADDED}

    def groups(self, findings: Sequence[Finding]) -> Iterator[list[Finding]]:
        """Each group is the same changes to many names, or the changes to one name."""
        singles = []
        by_names: dict[Hashable, list[Finding]] = defaultdict(list)
        for alike in _grouped(findings, self._likeness):
            if len(alike) < _MANY:
                singles += alike
            elif sentences.noun(alike[0]):
                yield alike
            else:  # The same names may have lost two parameters.
                first, names = alike[0], tuple(finding.symbol for finding in alike)
                by_names[names, first.rule, first.level, first.surfaces] += alike
        yield from by_names.values()
        order = {finding: index for index, finding in enumerate(findings)}
        yield from _grouped(sorted(singles, key=order.__getitem__), self._place)

    def entry(self, group: list[Finding], shared_reasons: list[str]) -> Entry:
        first, is_breaking = group[0], _top_rank(group) == rank("major")
        mark: Line = [Strong("Breaking:"), " "] if is_breaking else []
        is_one_name = all(finding.symbol == first.symbol for finding in group)
        about, details = _about_one(group) if is_one_name else _about_many(group, is_breaking)
        surfaces = {c.surface for c in changes_behind(first) if c.symbol == first.symbol}
        about.append(
            f" ({surfaces.pop()} only)." if self._has_surfaces and len(surfaces) == 1 else "."
        )
        remarks = [remark for each in group for remark in sentences.remarks(each, self._added)]
        siblings = list(dict.fromkeys(name for each in group for name in sentences.siblings(each)))
        if is_breaking and len(siblings) > _IN_ONE_LINE:
            details += (["Also in ", *row] for row in _rows(siblings))
        elif siblings:
            remarks.insert(0, ["Also in ", *listed(siblings, _IN_ONE_LINE), "."])
        about += sentences.joined(remarks)
        line, alone = [*mark, *about], [*mark, *_with_verb(about, first)]
        for reason in _reasons(group):
            alone.append(f" {sentences.closed(reason)}")
            if reason in shared_reasons:
                line.append(f" See note {shared_reasons.index(reason) + 1}.")
            else:
                line.append(alone[-1])
        credit = self._credit(group)
        if is_one_name and any(map(_reshapes, group)) and (calls := sentences.signatures(first)):
            details += ["Before: ", calls[0]], ["After: ", calls[1]]
        is_packaging = first.rule in _REQUIREMENTS or _phrase(first) is Phrase.EXTRA
        return Entry(
            line + credit,
            tuple(details),
            is_breaking,
            alone,
            first.symbol,
            is_packaging,
            credit,
            self._request(group),
        )

    def _likeness(self, finding: Finding) -> Hashable:
        noun = sentences.noun(finding)
        what = (noun, finding.symbol.rpartition(".")[0]) if noun else lead_of(finding).fact.said
        remarks = tuple(map(tuple, sentences.remarks(finding, self._added)))
        credit = self._credits.get(finding)
        return (
            finding.rule,
            finding.level,
            finding.surfaces,
            what,
            remarks,
            credit,
            finding.waiver and finding.waiver.reason,
        )

    def _place(self, finding: Finding) -> Hashable:
        section = RULES[finding.rule].section
        said = lead_of(finding).fact.said
        topic: Hashable
        if finding.rule in _REQUIREMENTS:
            topic = ("requirements", finding.level == "major")
        elif said.phrase in _OF_THE_DISTRIBUTION:  # They share its name, and nothing else.
            topic = (finding.level, sentences.clause_kind(finding))
        elif section in ("Added", "Changed") and not sentences.noun(finding):
            topic = "shape"
        else:
            topic = (section, said)
        return finding.symbol, finding.surfaces, topic

    def _request(self, group: list[Finding]) -> str | None:
        requests = {credit.request if credit else None for credit in map(self._credits.get, group)}
        only = requests.pop() if len(requests) == 1 else None
        return only.text if only else None

    def _credit(self, group: list[Finding]) -> Line:
        commits: dict[Link | None, dict[Link, None]] = defaultdict(dict)
        for credit in filter(None, map(self._credits.get, group)):
            commits[credit.request][credit.commit] = None
        line: Line = []
        for request, own in islice(commits.items(), _MAX_CLAUSES):
            for index, link in enumerate(filter(None, (request, *islice(own, _MAX_CLAUSES)))):
                line += [", " if index else "; " if line else " (", link]
        return [*line, ")"] if line else []


def _with_verb(about: Line, finding: Finding) -> Line:
    """ "Class `A`." becomes "Removed class `A`." Any other entry has a verb already."""
    if not sentences.noun(finding):
        return about
    noun, *rest = about
    return [f"{RULES[finding.rule].section} {str(noun).lower()}", *rest]


def _about_one(group: list[Finding]) -> tuple[Line, list[Line]]:
    first = group[0]
    if noun := sentences.noun(first):
        is_new = first.rule == Rule.MEMBER_ADDED
        name = sentences.with_parameters(first) if is_new else sentences.subject(first)
        return ["" if noun == "Name" else f"{noun} ", name], []
    if command := sentences.of_command(group):
        return command, []
    clauses = _clauses(group)
    line: Line = [sentences.subject(first)]
    if len(clauses) > _MAX_CLAUSES:
        are_requirements = all(each.rule in _REQUIREMENTS for each in group)
        return [*line, " changed its requirements" if are_requirements else " changed"], clauses
    for index, clause in enumerate(clauses):
        line += ["; " if index else sentences.after_subject(first), *clause]
    return line, []


def _clauses(of_one_name: list[Finding]) -> list[Line]:
    return [
        sentences.clause(each[at : at + _IN_ONE_LINE * 2])
        for each in _grouped(of_one_name, sentences.clause_kind)
        for at in range(0, len(each), _IN_ONE_LINE * 2)
    ]


def _about_many(group: list[Finding], is_breaking: bool) -> tuple[Line, list[Line]]:
    first, noun = group[0], sentences.noun(group[0])
    holder = first.symbol.rpartition(".")[0] if noun else ""
    subjects = dict.fromkeys(sentences.subject(finding).text for finding in group)
    names = [Code(text.removeprefix(f"{holder}.") if holder else text) for text in subjects]
    plural = "Classes" if noun == "Class" else f"{noun or 'Name'}s"
    ending: Line = [" of ", Code(holder)] if holder else []
    if not noun:
        for clause in _clauses([each for each in group if each.symbol == first.symbol]):
            ending += ["; " if ending else ": ", *clause]
    # A new name is news, and a broken one must not be lost. Others may be counted.
    if len(names) > _IN_ONE_LINE + 1 and (is_breaking or (noun and len(names) <= _IN_ONE_LINE**2)):
        return [f"{len(names):,} {plural.lower()}", *ending], _rows(names)
    return [f"{plural} " if noun else "", *listed(names, _IN_ONE_LINE), *ending], []


def _rows(names: Sequence[Code]) -> list[Line]:
    """So many to a line as fit."""
    rows: list[Line] = []
    room = 0
    for name in names:
        if len(name.text) > room:
            rows.append([])
            room = _ROW_LENGTH
        rows[-1] += [", ", name] if rows[-1] else [name]
        room -= len(name.text) + 4
    return rows


def _reshapes(finding: Finding) -> bool:
    """Whether a reader has calls to rewrite. Of a default, the message says all."""
    is_change = RULES[finding.rule].section == "Changed"
    return is_change and finding.rule.startswith(("parameter-", "variadic-"))


def _phrase(finding: Finding) -> Phrase:
    return lead_of(finding).fact.said.phrase


def _top_rank(group: list[Finding]) -> int:
    return max(rank(finding.level) for finding in group)


def _grouped(
    findings: Sequence[Finding], key: Callable[[Finding], Hashable]
) -> list[list[Finding]]:
    groups: dict[Hashable, list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[key(finding)].append(finding)
    return list(groups.values())
