"""For programs."""

from typing import Any

import msgspec

from semverguard.history.result import History, JudgedRelease, Life
from semverguard.render.json import SCHEMA, as_json, dumped


def render_json(result: History | Life) -> str:
    history = result.history if isinstance(result, Life) else result
    document: dict[str, Any] = {
        "schema": SCHEMA,
        "project": history.project,
        "policy": history.policy,
        "tags": list(map(_tag, history.releases)),
        "left_out": history.left_out,
        "warnings": history.warnings,
    }
    if isinstance(result, Life):
        events = msgspec.to_builtins(result.events)
        document |= {"symbol": result.symbol, "status": result.status, "events": events}
    else:
        document["releases"] = [as_json(each.report) for each in history.releases if each.report]
    return dumped(document)


def _tag(release: JudgedRelease) -> dict[str, Any]:
    return {key: getattr(release, key) for key in ("tag", "version", "date", "symbols", "problem")}
