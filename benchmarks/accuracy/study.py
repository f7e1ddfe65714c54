"""Run the tools on one library's pairs, and count what the judge says."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from benchmarks import workshop

from .judge import judge
from .probe.census import is_test
from .recall import coverage, lineage, vanished_names
from .releases import Library, Release
from .tools import TOOLS, Finding, ToolError

_NOT_BREAKS = ("value-changed", "annotation-changed")


class Note(NamedTuple):
    tool: str
    outcome: str
    text: str


class Study:
    def __init__(self) -> None:
        self.counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.notes: list[Note] = []

    def record(self, tool: str, outcome: str, text: str | None) -> None:
        self.counts[tool][outcome] += 1
        if text:
            self.notes.append(Note(tool, outcome, text))


def study(library: Library, tools: Sequence[str]) -> Study:
    result = Study()
    repository = workshop.wheel_repository(library.name, library.releases, library.requires)
    releases = [Release(library, version) for version in library.releases]
    for release in releases:
        modules, failed = release.census["modules"], len(release.census["failed"])
        result.counts["releases"].update(modules=modules, failed=failed)
    for old, new in pairwise(releases):
        result.counts["releases"]["pairs"] += 1
        pair = f"{library.name} {old.version}..{new.version}"
        for tool in tools:
            try:
                findings = TOOLS[tool].run(repository, old, new)
            except ToolError as error:
                findings = []
                result.record(tool, "no report", f"{pair}: {error}")
            for outcome, text in _outcomes(findings, old, new, TOOLS[tool].names_definitions):
                result.record(tool, outcome, text and f"{pair} {text}")
    return result


def _outcomes(
    findings: list[Finding], old: Release, new: Release, names_definitions: bool
) -> Iterator[tuple[str, str | None]]:
    judged = []
    tests = set(filter(is_test, old.modules))
    for finding in findings:
        if finding.level != "major":
            continue
        if not tests.isdisjoint(lineage(finding.symbol)):
            yield "in tests", None
        elif finding.rule in _NOT_BREAKS:
            yield finding.rule, None
        else:
            judged.append(finding)
    verdicts = judge(judged, old, new, any_name=names_definitions)
    for finding, (outcome, evidence) in zip(judged, verdicts, strict=True):
        subject = finding.symbol + (f"({finding.parameter})" if finding.parameter else "")
        yield outcome, f"{finding.rule} {subject}\n    says: {finding.text}\n    seen: {evidence}"
    gone = vanished_names(old, new)
    statuses = coverage(list(gone), findings, old, by_definition=names_definitions)
    by_definition = defaultdict(list)
    for name, status in statuses.items():
        yield status, None if status == "reported" else f"{name}\n    seen: {gone[name]}"
        by_definition[old[name].get("definition", name)].append(status)
    for group in by_definition.values():
        yield "definition", None
        if set(group) != {"missed"}:
            yield "definition reported", None
