"""An impact report for programs: JSON, GitHub's annotations and SARIF."""

from typing import Literal

import msgspec

from semverguard.impact.report import Impact, Use
from semverguard.model.api import Location
from semverguard.render.github import Annotation, render_annotations
from semverguard.render.json import SCHEMA, dumped
from semverguard.render.plain import one_line
from semverguard.render.sarif import Result, render_results
from semverguard.wording import count

_FIRST_KEYS = ("verdict", "client", "project", "from", "to", "source")
_UNREAD_RULE = "file-unread"


def render_json(report: Impact) -> str:
    fields = msgspec.to_builtins(report)
    return dumped({"schema": SCHEMA, **{key: fields[key] for key in _FIRST_KEYS}, **fields})


def render_github(report: Impact) -> str:
    def note(use: Use, is_break: bool) -> Annotation:
        title = f"{'Breaks' if is_break else 'May break'}: {use.rule}"
        message = "\n".join(map(one_line, sentences(use)))
        return Annotation("error" if is_break else "warning", message, title, _location(use))

    unread = [
        Annotation(
            "error", one_line(file.message), "Not checked", Location(file.path, file.line or 1)
        )
        for file in report.unread
    ]
    return render_annotations(
        [
            *(note(use, True) for use in report.breaks),
            *unread,
            *(Annotation("warning", one_line(text), "semverguard") for text in report.warnings),
            *(note(use, False) for use in report.doubts),
            Annotation("notice", " ".join(conclusion(report)), "semverguard"),
        ]
    )


def render_sarif(report: Impact) -> str:
    def result(use: Use, is_break: bool) -> Result:
        identity = use.path, use.symbol, use.parameter or "", use.code
        message = ". ".join(line.removesuffix(".") for line in sentences(use))
        level: Literal["error", "warning"] = "error" if is_break else "warning"
        return Result(use.rule or "", level, message, _location(use), identity)

    results = [result(use, True) for use in report.breaks]
    results += [result(use, False) for use in report.doubts]
    results += [
        Result(_UNREAD_RULE, "error", f.message, Location(f.path, f.line or 1), (f.path,))
        for f in report.unread
    ]
    unresolved = [f"{count(len(report.unresolved), 'use')} could not be resolved."]
    return render_results(results, [*report.warnings, *(unresolved if report.unresolved else ())])


def sentences(use: Use) -> list[str]:
    return [f"{use.symbol}: {use.message}", *advice(use)]


def advice(use: Use) -> list[str]:
    lines = [f"Instead: {use.replacement}"] if use.replacement else []
    return lines + ([f"Its deprecation said: {use.deprecation}"] if use.deprecation else [])


def conclusion(report: Impact) -> list[str]:
    """The verdict, and then how much was and was not checked."""
    lines = len({(use.path, use.line) for use in report.breaks})
    files = count(len({use.path for use in report.breaks}), "file")
    if lines:
        verdict = f"{count(lines, 'line')} {'breaks' if lines == 1 else 'break'}, in {files}."
    else:
        doubted = len({(use.path, use.line) for use in report.doubts})
        verdict = f"No line is seen to break{f', but {doubted:,} may' if doubted else ''}."
    if report.unread:
        verdict += f" {count(len(report.unread), 'file')} could not be read."
    notes = [f"{len(report.doubts):,} in doubt"] if report.doubts else []
    notes += [f"{len(report.guarded):,} guarded"] if report.guarded else []
    checked = (
        f"{count(report.uses_checked, 'use')} checked in {count(report.files_checked, 'file')}"
    )
    detail = f" ({', '.join(notes)})" if notes else ""
    return [verdict, f"{checked}{detail}; {len(report.unresolved):,} could not be resolved."]


def _location(use: Use) -> Location:
    return Location(use.path, use.line)
