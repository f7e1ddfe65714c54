"""Telling a user that a source file cannot be parsed, and what to do about it."""

import json
import re
import shlex
import sys

from semverguard.source.conventions import TEMPLATE_MARK
from semverguard.source.pythons import leading_python
from semverguard.source.summarise.summary import Problem

_COMMENT = re.compile(r"\s#\s.*")
# What a line that does not parse looks like, if it is only too new for this Python.
_NEW_SYNTAX = {
    "3.15": re.compile(r"^\s*lazy (import|from) |[\[({]\*\*?\w.* for .* in "),
    "3.14": re.compile(r"^\s*except\*? [\w.]+, *[\w.]*[A-Z]|\b[rR]?[tT][rR]?['\"]"),
    "3.13": re.compile(r"\b(def|class|type) \w+\[[^\]]*="),
    "3.12": re.compile(r"\b(def|class) \w+\[|^\s*type \w+\s*[\[=]"),
}


def problem_of(error: SyntaxError) -> Problem | None:
    """None where the file is a template, which is data."""
    line = _COMMENT.sub("", error.text or "")
    needs = next((version for version, form in _NEW_SYNTAX.items() if form.search(line)), None)
    if not needs and TEMPLATE_MARK.search(line):
        return None
    return Problem(error.msg, error.lineno or 1, needs)


def newer_python(problem: Problem, requires_python: str | None) -> int | None:
    """The minor version that may read the file, where that is later than the one which runs us."""
    by_syntax = int(problem.needs_python.partition(".")[2]) if problem.needs_python else 0
    needed = max(by_syntax, leading_python(requires_python)[1])
    return needed if needed > sys.version_info.minor else None


def problem_message(problem: Problem, requires_python: str | None) -> str:
    needed, running = newer_python(problem, requires_python), sys.version_info.minor
    if needed is None:
        cure = "Mend it or, if it is no API, list its module as `private` in [tool.semverguard]."
        stop = "" if problem.message.endswith("?") else "."
        return f"cannot be parsed: {problem.message}{stop} {cure}"
    from semverguard.model.requirements import admitted_minors

    floor = min(admitted_minors(requires_python), default=needed) if requires_python else needed
    untrue = (
        f"Nor can Python 3.{floor} import it, which the metadata admits. "
        if floor <= running
        else ""
    )
    return (
        f"cannot be parsed ({problem.message}): its syntax looks newer than Python 3.{running}, "
        f"which runs semverguard. {untrue}Run it on a newer one: "
        f"uvx --python 3.{needed} --from {shlex.quote(_installed_from())} semverguard check"
    )


def _installed_from() -> str:
    """The requirement that installs this very semverguard again."""
    from importlib import metadata

    try:
        record = json.loads(
            metadata.distribution("semverguard").read_text("direct_url.json") or "{}"
        )
    except metadata.PackageNotFoundError:
        record = {}
    url = record.get("url", "semverguard")
    vcs = record.get("vcs_info")
    return f"{vcs['vcs']}+{url}@{vcs['commit_id']}" if vcs else str(url)
