"""The report as a SARIF 2.1.0 log, for code scanning."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PureWindowsPath
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

from semverguard.about import __version__
from semverguard.model.api import Location
from semverguard.model.rules import RULES
from semverguard.policy.report import Diff, Report, Reports, each_project, is_undecided
from semverguard.render import phrases
from semverguard.render.github import sentences, severity_of
from semverguard.render.json import dumped
from semverguard.render.plain import one_line

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = ("error", "warning", "note")
_MAX_RESULTS = 25_000  # GitHub rejects a run with more.
_PROJECT_FILE = Location("pyproject.toml")  # GitHub rejects a result that has no location.
_VERSION_RULE = "version-rejected"
_VERSION_SUMMARY = "The proposed version fails the gate, though no single change is the cause."


class Result(NamedTuple):
    rule: str
    level: Literal["error", "warning", "note"]
    message: str
    location: Location | None
    identity: tuple[str, ...]  # What makes it the same result in another run: no line or wording.
    waived: str | None = None  # The reason.


def render_sarif(report: Diff | Reports) -> str:
    reports = each_project(report)
    results = [result for one in reports for result in _results(one)]
    verdicts = [
        f"INCOMPLETE: {phrases.sides(one)}: {one.reason}"
        for one in reports
        if isinstance(one, Report) and one.verdict == "incomplete"
    ]
    return render_results(results, [*verdicts, *(text for one in reports for text in one.warnings)])


def render_results(results: Iterable[Result], warnings: Sequence[str] = ()) -> str:
    """A whole log with one run, errors first."""
    ordered = sorted(results, key=lambda result: _LEVELS.index(result.level))
    if rest := len(ordered[_MAX_RESULTS:]):
        warnings = [*warnings, f"{rest:,} more results are left out. The JSON report has all."]
        del ordered[_MAX_RESULTS:]
    rules = sorted({result.rule for result in ordered})
    driver = {"name": "semverguard", "version": __version__}
    notifications = [{"level": "warning", "message": _message(text)} for text in warnings]
    run = {
        "tool": {"driver": {**driver, "rules": list(map(_rule, rules))}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": list(map(_result, ordered, _fingerprints(ordered))),
    }
    return dumped({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _results(report: Diff) -> list[Result]:
    reach, project = phrases.Reach(report), report.project or ""
    results = []
    for finding in report.changes:
        severity = severity_of(finding)
        results.append(
            Result(
                finding.rule,
                "note" if severity == "notice" else severity,
                ". ".join(line.removesuffix(".") for line in sentences(finding, reach)),
                finding.location,
                (finding.symbol, finding.parameter or ""),
                finding.waiver.reason if finding.waiver else None,
            )
        )
    is_explained = any(f.blocking and not is_undecided(f) for f in report.changes)
    if isinstance(report, Report) and report.verdict == "fail" and not is_explained:
        message = " ".join((f"{phrases.sides(report)}:", report.reason, *report.advice))
        results.append(Result(_VERSION_RULE, "error", message, None, (project,)))
    return results


def _fingerprints(results: Iterable[Result]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for result in results:
        digest = hashlib.sha256(json.dumps([result.rule, *result.identity]).encode()).hexdigest()
        seen[digest] += 1
        yield f"{digest[:32]}:{seen[digest]}"


def _rule(name: str) -> dict[str, Any]:
    rule = RULES.get(name)
    summary = rule.summary if rule else _VERSION_SUMMARY if name == _VERSION_RULE else name
    explained = f"{summary} {rule.reason}" if rule else summary
    return {
        "id": name,
        "shortDescription": _message(summary),
        "fullDescription": _message(explained),
        "help": _message(explained),
    }


def _result(result: Result, fingerprint: str) -> dict[str, Any]:
    location = result.location or _PROJECT_FILE
    place = {
        "artifactLocation": {"uri": _uri(location.path)},
        "region": {"startLine": location.line},
    }
    written = {
        "ruleId": result.rule,
        "level": result.level,
        "message": _message(result.message),
        "locations": [{"physicalLocation": place}],
        # GitHub reads this key alone, and would otherwise fill it from the text of the line.
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        "fingerprints": {"semverguard/v1": fingerprint},
    }
    if result.waived is not None:
        written["suppressions"] = [{"kind": "external", "justification": result.waived}]
    return written


def _uri(path: str) -> str:
    """A path that starts at a Windows drive or share cannot be a relative reference."""
    windows = PureWindowsPath(path)
    if not windows.is_absolute():
        return quote(path, errors="surrogateescape")
    start = "file:///" if windows.drive.endswith(":") else "file:"
    return start + quote(windows.as_posix(), safe="/:", errors="surrogateescape")


def _message(text: str) -> dict[str, str]:
    """In SARIF's plain text, braces mark placeholders and `[a](b)` is a link."""
    return {"text": one_line(text).replace("{", "{{").replace("}", "}}").replace("](", "] (")}
