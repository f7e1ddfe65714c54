"""Telling a user that a source file cannot be parsed, and what to do about it."""

import json
import re
import shlex
import sys

from semverguard.source.summarise.summary import Problem

_FLOOR = re.compile(r"(?:>=|~=|==)\s*3\.(\d+)")


def newer_python(problem: Problem, requires_python: str | None) -> int | None:
    """The minor version that may read the file, where that is later than the one which runs us."""
    floor = _FLOOR.search(requires_python or "")
    by_syntax = int(problem.needs_python.partition(".")[2]) if problem.needs_python else 0
    needed = max(by_syntax, int(floor[1]) if floor else 0)
    return needed if needed > sys.version_info.minor else None


def problem_message(problem: Problem, requires_python: str | None) -> str:
    needed, running = newer_python(problem, requires_python), sys.version_info.minor
    if needed is None:
        cure = "Mend it or, if it is no API, list its module as `private` in [tool.semverguard]."
        return f"cannot be parsed: {problem.message}. {cure}"
    return (
        f"cannot be parsed ({problem.message}): its syntax looks newer than Python 3.{running}, "
        f"which runs semverguard. Run it on a newer one: "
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
