"""Telling a user that a source file cannot be parsed, and what to do about it."""

import json
import re
import shlex
import sys

from semverguard.source.summarise.summary import Problem

_FLOOR = re.compile(r"(?:>=|~=|==)\s*3\.(\d+)")


def problem_message(problem: Problem, requires_python: str | None) -> str:
    floor = _FLOOR.search(requires_python or "")
    by_syntax = int(problem.needs_python.partition(".")[2]) if problem.needs_python else 0
    needed, running = max(by_syntax, int(floor[1]) if floor else 0), sys.version_info.minor
    if needed <= running:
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
