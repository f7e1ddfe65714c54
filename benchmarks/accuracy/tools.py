"""Run the product and its peer on a pair of releases, and give their findings one shape."""

import json
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import workshop

from .releases import Release

_GRIFFE = Path(__file__).with_name("run_griffe.py")


class ToolError(Exception):
    """The tool gave no report."""


class Finding(NamedTuple):
    rule: str
    symbol: str
    parameter: str | None = None
    also: Sequence[str] = ()
    text: str = ""
    level: str = "major"


class Tool(NamedTuple):
    run: Callable[[Path, Release, Release], list[Finding]]
    # It names definitions, not each public name, and gets credit for aliases and subclasses.
    names_definitions: bool


def _output(command: Sequence[str | Path], repository: Path, *exits: int) -> str:
    result = subprocess.run(command, cwd=repository, capture_output=True, text=True)
    if result.returncode not in exits or not result.stdout:
        last_line = result.stderr.strip().rpartition("\n")[2]
        raise ToolError(f"exit {result.returncode}: {last_line}")
    return result.stdout


def _semverguard(repository: Path, old: Release, new: Release) -> list[Finding]:
    refs = ["--from", f"v{old.version}", "--to", f"v{new.version}", "--python", str(new.site)]
    command = [*workshop.product(), "check", *refs, "--format", "json"]
    return [
        Finding(
            change["rule"],
            change["symbol"],
            change["parameter"],
            change["also"],
            f"{change['message']} [{change['before']} -> {change['after']}]",
            change["level"],
        )
        for change in json.loads(_output(command, repository, 0, 1, 2))["changes"]
    ]


def _griffe(repository: Path, old: Release, new: Release) -> list[Finding]:
    packages = [name for name in old.modules if "." not in name and not name.startswith("_")]
    arguments = [str(old.site), str(new.site), *packages]
    key = workshop.digest(_GRIFFE.read_bytes(), workshop.PEERS)
    findings = workshop.remembered(
        f"griffe/{old.library.name}-{old.version}-{new.version}-{key}",
        lambda: json.loads(
            _output([workshop.peer_python(), "-P", _GRIFFE, *arguments], repository, 0)
        ),
    )
    return [Finding(**finding) for finding in findings]


TOOLS = {
    "semverguard": Tool(_semverguard, False),
    "griffe": Tool(_griffe, True),
}
