"""Run each tool on a release, as its maintainer would, and give the answers one shape."""

import json
import subprocess
import tomllib
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict

from benchmarks import workshop

TOOLS = ("semverguard", "--confirm", "griffe")
_GRIFFE = Path(__file__).parents[1] / "accuracy" / "run_griffe.py"

Verdict = Literal["pass", "break", "addition", "incomplete", "no report"]


class Finding(TypedDict):
    names: list[str]
    text: str
    is_break: bool
    is_doubt: bool
    is_blocking: bool


class Answer(TypedDict):
    verdict: Verdict
    findings: list[Finding]
    remark: str


class Result(TypedDict):
    release: str
    is_major: bool
    is_compiled: bool
    answers: dict[str, Answer]


class Pair(NamedTuple):
    name: str
    old: str
    new: str
    python: Path
    sites: Sequence[Path]


def pairs(libraries: Path) -> Iterator[Pair]:
    """Whatever a pair needs is installed before it is given."""
    for name, table in tomllib.loads(libraries.read_text()).items():
        requires = table.get("requires", ())
        python = workshop.environment(name, " ".join(table["releases"]).split(), requires)
        for releases in table["releases"]:
            for old, new in pairwise(releases.split()):
                sites = [workshop.install(name, version, requires) for version in (old, new)]
                yield Pair(name, old, new, python, sites)


def measure(pair: Pair) -> Result:
    paths = workshop.source_paths(pair.name, pair.sites[0])
    answers = [_semverguard(pair), _semverguard(pair, "--confirm"), _griffe(pair, paths)]
    return Result(
        release=f"{pair.name} {pair.new}",
        is_major=pair.old.partition(".")[0] != pair.new.partition(".")[0],
        is_compiled=any(path.endswith(".so") for path in paths),
        answers=dict(zip(TOOLS, answers, strict=True)),
    )


def _run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    # `check` runs only in a clone. This one has no policy, so the default holds.
    clone = workshop.repository("blank", lambda: iter([("start", {})]))
    return subprocess.run(command, cwd=clone, capture_output=True, text=True)


def _no_report(run: subprocess.CompletedProcess[str]) -> Answer:
    return Answer(verdict="no report", findings=[], remark=run.stderr.strip().rpartition("\n")[2])


def _semverguard(pair: Pair, *options: str) -> Answer:
    sides = ["--from", f"{pair.name}=={pair.old}", "--to", f"{pair.name}=={pair.new}"]
    run = _run(
        *workshop.product(), "check", *sides, "--python", pair.python, "--format", "json", *options
    )
    if not run.stdout:
        return _no_report(run)
    report = json.loads(run.stdout)
    findings = [
        Finding(
            names=[change["symbol"], *change["also"]],
            text=f"{change['rule']}: {change['message']}",
            is_break=change["level"] == "major" and change["rule"] != "unverifiable",
            is_doubt=change["rule"] == "unverifiable",
            is_blocking=change["blocking"],
        )
        for change in report["changes"]
    ]
    verdict = report["verdict"]
    if verdict == "fail":
        verdict = "break" if any(finding["is_break"] for finding in findings) else "addition"
    return Answer(verdict=verdict, findings=findings, remark=report["reason"])


def _griffe(pair: Pair, paths: list[str]) -> Answer:
    tops = {path.partition("/")[0].partition(".")[0] for path in paths if ".libs/" not in path}
    packages = sorted(name for name in tops if name.isidentifier() and not name.startswith("_"))
    run = _run(workshop.peer_python(), "-P", _GRIFFE, *pair.sites, *packages)
    if run.returncode:
        return _no_report(run)
    findings = [
        Finding(
            names=[breakage["symbol"], *breakage["also"]],
            text=f"{breakage['rule']}: {breakage['parameter'] or breakage['text']}",
            is_break=True,
            is_doubt=False,
            is_blocking=True,
        )
        for breakage in json.loads(run.stdout)
    ]
    return Answer(verdict="break" if findings else "pass", findings=findings, remark="")
