"""From findings to entries: what a person would say in one breath is one entry."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple, get_args

from semverguard.changelog import sentences
from semverguard.changelog.markup import Code, Line, Link, Strong, listed
from semverguard.model.rules import RULES, Rule, Section
from semverguard.policy.report import Diff, Finding, changes_behind, lead_of
from semverguard.versions import rank

_MANY = 3  # So many names with the same change share an entry.
_MAX_RETYPED = 12
_RETYPED = Rule.ANNOTATION_CHANGED
# A doubt about a default is still a fact about the code. The other doubts are about our reading.
_TOLD_DOUBTS = (Rule.DEFAULT_DEFERRED,)


class Credit(NamedTuple):
    """What brought a change."""

    commit: Link
    request: Link | None = None


Credits = Mapping[Finding, Credit]


class Entry(NamedTuple):
    text: Line
    details: tuple[Line, ...] = ()


def newsworthy(report: Diff) -> list[Finding]:
    """The findings that get an entry. At the patch level, doubts and annotations do not."""
    return [
        finding
        for finding in _without_echoes(report.changes)
        if finding.level != "patch"
        or finding.waiver
        or finding.rule in _TOLD_DOUBTS
        or not (RULES[finding.rule].doubtful or finding.rule == _RETYPED)
    ]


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


def entries_by_section(report: Diff, credits: Credits) -> dict[Section, list[Entry]]:
    """In each section, the breaking entries come first."""
    told = newsworthy(report)
    writer = _Writer(report, credits)
    sections: dict[Section, list[Entry]] = {section: [] for section in get_args(Section)}
    for group in sorted(writer.groups(told), key=lambda g: (-_top_rank(g), g[0].symbol)):
        kinds = {RULES[finding.rule].section for finding in group}
        sections[kinds.pop() if len(kinds) == 1 else "Changed"].append(writer.entry(group))
    retyped = {f.symbol: f for f in report.changes if f.rule == _RETYPED}
    for finding in told:
        if finding.rule == _RETYPED:
            retyped.pop(finding.symbol, None)
    if names := listed(map(sentences.subject, retyped.values()), _MAX_RETYPED):
        sections["Changed"].append(Entry(["Type annotations of ", *names, "."]))
    return {section: entries for section, entries in sections.items() if entries}


class _Writer:
    def __init__(self, report: Diff, credits: Credits) -> None:
        self._credits = credits
        self._has_surfaces = len({name for f in report.changes for name in f.surfaces}) > 1
        changes = (change for finding in report.changes for change in changes_behind(finding))
        self._added = {change.symbol for change in changes if change.fact.rule == Rule.MEMBER_ADDED}

    def groups(self, findings: Sequence[Finding]) -> Iterator[list[Finding]]:
        """Each group is one change to many names, or the changes to one name."""
        singles = []
        for alike in _grouped(findings, self._likeness):
            if len(alike) >= _MANY:
                yield alike
            else:
                singles += alike
        order = {finding: index for index, finding in enumerate(findings)}
        yield from _grouped(sorted(singles, key=order.__getitem__), self._place)

    def entry(self, group: list[Finding]) -> Entry:
        first = group[0]
        line: Line = [Strong("Breaking:"), " "] if _top_rank(group) == rank("major") else []
        is_one_name = all(finding.symbol == first.symbol for finding in group)
        line += _about_one(group) if is_one_name else _about_many(group)
        if self._has_surfaces and len(first.surfaces) == 1:
            line.append(f" ({first.surfaces[0]} only)")
        line.append(".")
        remarks = (
            tuple(remark) for finding in group for remark in sentences.remarks(finding, self._added)
        )
        for remark in dict.fromkeys(remarks):
            line += [" ", *remark]
        line += self._credit(group)
        is_reshaped = is_one_name and any(map(_reshapes, group))
        if is_reshaped and (calls := sentences.signatures(first)):
            return Entry(line, (["Before: ", calls[0]], ["After: ", calls[1]]))
        return Entry(line)

    def _likeness(self, finding: Finding) -> Hashable:
        noun = sentences.noun(finding)
        what = (noun, finding.symbol.rpartition(".")[0]) if noun else lead_of(finding).fact.said
        remarks = tuple(map(tuple, sentences.remarks(finding, self._added)))
        credit = self._credits.get(finding)
        return finding.rule, finding.level, finding.surfaces, what, remarks, credit

    def _place(self, finding: Finding) -> Hashable:
        section = RULES[finding.rule].section
        is_of_its_shape = section in ("Added", "Changed") and not sentences.noun(finding)
        return (
            finding.symbol,
            finding.surfaces,
            is_of_its_shape or (section, lead_of(finding).fact.said),
        )

    def _credit(self, group: list[Finding]) -> Line:
        commits: dict[Link | None, dict[Link, None]] = defaultdict(dict)
        for credit in filter(None, map(self._credits.get, group)):
            commits[credit.request][credit.commit] = None
        line: Line = []
        for request, own in commits.items():
            for index, link in enumerate(filter(None, (request, *own))):
                line += [", " if index else "; " if line else " (", link]
        return [*line, ")"] if line else []


def _about_one(group: list[Finding]) -> Line:
    first = group[0]
    if noun := sentences.noun(first):
        is_new = first.rule == Rule.MEMBER_ADDED
        return [
            "" if noun == "Name" else f"{noun} ",
            sentences.with_parameters(first) if is_new else sentences.subject(first),
        ]
    line: Line = [sentences.subject(first)]
    for index, alike in enumerate(
        _grouped(group, lambda f: lead_of(f).fact.said.phrase.plural or f)
    ):
        line += ["; " if index else sentences.after_subject(first), *sentences.clause(alike)]
    return line


def _about_many(group: list[Finding]) -> Line:
    first = group[0]
    subjects = [sentences.subject(finding) for finding in group]
    noun = sentences.noun(first)
    if noun is None:
        return [*listed(subjects), ": ", *sentences.clause([first])]
    holder = first.symbol.rpartition(".")[0]
    plural = "Classes" if noun == "Class" else f"{noun}s"
    if not holder:
        return [f"{plural} ", *listed(subjects)]
    names = (Code(subject.text.removeprefix(f"{holder}.")) for subject in subjects)
    return [f"{plural} ", *listed(names), " of ", Code(holder)]


def _reshapes(finding: Finding) -> bool:
    """Whether a reader has calls to rewrite. Of a default, the message says all."""
    is_change = RULES[finding.rule].section == "Changed"
    return is_change and finding.rule.startswith(("parameter-", "variadic-"))


def _top_rank(group: list[Finding]) -> int:
    return max(rank(finding.level) for finding in group)


def _grouped(
    findings: Sequence[Finding], key: Callable[[Finding], Hashable]
) -> list[list[Finding]]:
    groups: dict[Hashable, list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[key(finding)].append(finding)
    return list(groups.values())
