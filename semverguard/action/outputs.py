"""What later steps get: the outputs, the JSON report and the key of the cache."""

import hashlib
import json
import secrets
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from semverguard.commands.monorepo import together
from semverguard.commands.outcome import Outcome
from semverguard.render.escape import code
from semverguard.render.json import as_json
from semverguard.versions import rank

_CHANGELOG_BYTES = 100_000  # Linux starts no program with a variable above 128 KiB.


def outputs_of(outcomes: Sequence[Outcome], is_monorepo: bool, temporary: Path) -> dict[str, str]:
    overall = together([outcome.report for outcome in outcomes])
    documents = list(map(_document, outcomes))
    if is_monorepo:
        document = {**as_json(overall), "projects": documents}
        changelog = "\n".join(
            f"# {code(o.report.project or '')}\n\n{o.changelog}" for o in outcomes
        )
    else:
        document, changelog = documents[0], outcomes[0].changelog
    file = Path(tempfile.mkdtemp(prefix="semverguard-", dir=temporary), "report.json")
    file.write_text(json.dumps(document, indent=2) + "\n", encoding="ascii")
    return {
        "verdict": overall.verdict,
        "required": max((report.required for report in overall.projects), key=rank),
        "next-version": "" if is_monorepo else outcomes[0].report.next_version or "",
        "safe-version": "" if is_monorepo else outcomes[0].report.safe_version or "",
        "changelog": _within_limit(changelog),
        "report": str(file),
    }


def write_outputs(file: Path, outputs: Mapping[str, str]) -> None:
    """Each value ends at a line that no user's text can foresee."""
    end = f"end-{secrets.token_hex(16)}"
    append(file, "".join(f"{name}<<{end}\n{value}\n{end}\n" for name, value in outputs.items()))


def append(file: Path, text: str) -> None:
    with file.open("ab") as stream:
        stream.write(text.encode("utf-8", "backslashreplace"))


def new_cache_key(folder: Path, system: str, restored: str | None) -> str:
    """The key to save the cache under, from its content. Empty if there is nothing new to keep."""
    files = sorted(path for path in folder.glob("*") if path.is_file())
    digest = hashlib.sha256()
    for path in files:
        digest.update(path.read_bytes())
    key = f"semverguard-{system}-{digest.hexdigest()[:32]}"
    return key if files and key != restored else ""


def _document(outcome: Outcome) -> dict[str, Any]:
    document = as_json(outcome.report)
    if outcome.added is not None:
        added = set(map(id, outcome.added))
        for finding, change in zip(outcome.report.changes, document["changes"], strict=True):
            change["in_pull_request"] = id(finding) in added
            change["blocking"] &= outcome.is_release or change["in_pull_request"]
    return document


def _within_limit(changelog: str) -> str:
    content = changelog.encode("utf-8", "backslashreplace")
    if len(content) <= _CHANGELOG_BYTES:
        return changelog
    kept = content[: content.rfind(b"\n", 0, _CHANGELOG_BYTES) + 1]
    rest = content.count(b"\n", len(kept))
    return f"{kept.decode()}\nAnd {rest:,} more lines, which `semverguard changelog` prints.\n"
