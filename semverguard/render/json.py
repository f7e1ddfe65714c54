"""The report for programs."""

import json
from typing import Any

import msgspec
from msgspec.structs import replace

from semverguard.policy.report import Diff, Reports

SCHEMA = 1
_FIRST_KEYS = ("verdict", "required", "next_version", "safe_version", "bump", "reason", "advice")


def as_json(report: Diff | Reports) -> dict[str, Any]:
    if isinstance(report, Reports):
        projects = list(map(as_json, report.projects))
        return {"schema": SCHEMA, "verdict": report.verdict, "projects": projects}
    bare = tuple(replace(finding, _changes=()) for finding in report.changes)
    fields = msgspec.to_builtins(replace(report, changes=bare))
    for change in fields["changes"]:
        del change["_changes"], change["_is_capped"], change["_is_on_a_page"]
    first = {key: fields[key] for key in _FIRST_KEYS if key in fields}
    return {"schema": SCHEMA, **first, **fields}


def render_json(report: Diff | Reports) -> str:
    return dumped(as_json(report))


def dumped(document: object) -> str:
    """ASCII only, so that it reads the same whatever the encoding of the output."""
    # CI runners obey "##[" anywhere in a line of the log.
    return json.dumps(document, indent=2).replace("##[", "#\\u0023[") + "\n"
