"""Accepting the changes that fail the gate today, by adding waivers to the policy."""

import glob
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from packaging.version import Version

from semverguard.commands.branch import base_of_topic_branch, local_pull
from semverguard.commands.ordinary import next_breaking_release
from semverguard.commands.outcome import Asked
from semverguard.commands.pull_request import judge_projects
from semverguard.errors import SemverguardError
from semverguard.files import relative_path, write_atomically
from semverguard.model.rules import RULES
from semverguard.policy.edit import Entry, with_waivers
from semverguard.policy.report import Finding, Report, is_undecided, lead_of
from semverguard.policy.schema import at_or_beneath
from semverguard.policy.waivers import result_of
from semverguard.project.files import POLICY_FILE
from semverguard.releases.request import Request
from semverguard.versions import BUMPS, release_of


class Waived(NamedTuple):
    counts: dict[str, int]  # The number added to each file.
    owed: list[str]  # The breaking releases that they were tied to, for want of a named one.
    base: str | None  # The `--base` under which they show.


def waive_blocking(
    request: Request,
    reason: str,
    asked: Asked,
    base: str | None = None,
    symbols: Sequence[str] = (),
) -> Waived:
    """Waive the breaks that fail this check, or all that fails it at `symbols`."""
    reason = reason.strip().encode("utf-8", "replace").decode()
    if not reason:
        raise SemverguardError('--waive needs a reason. Give one, such as "It never worked."')
    pull = None if base is None else local_pull(request, base, asked.new)
    outcomes = judge_projects(request, asked, pull)
    target = base if base or asked.new else base_of_topic_branch(request.repository)
    added: dict[Path, list[Entry]] = defaultdict(list)
    starts: dict[Path, bytes] = {}
    owed = set()
    for outcome in outcomes:
        project, report = outcome.project, outcome.judged
        blocking = [f for f in report.changes if f.blocking and _is_meant(f, symbols)]
        if not blocking:
            continue
        release = _release(report, asked.proposed) if outcome.is_release else None
        # Who waives a doubt says that it is no break, so no breaking release is owed for it.
        doubts = [
            _entry(f, reason, release, report.old.version) for f in blocking if is_undecided(f)
        ]
        breaks = [finding for finding in blocking if not is_undecided(finding)]
        is_unnamed = breaks and target and not (release or asked.proposed)
        if is_unnamed and (breaking := next_breaking_release(project.policy, report)):
            # The branch may then be merged, and no smaller release can ship the break.
            release = str(breaking)
            owed.add(release)
        file, starts[file] = _policy_file(project)
        added[file] += (_entry(f, reason, release, report.old.version) for f in breaks)
        added[file] += doubts
    edits = {}
    counts = {}
    for file, entries in added.items():
        name = relative_path(file, request.folder)
        distinct = list({tuple(entry.items()): entry for entry in entries}.values())
        content = file.read_bytes() if file.exists() else starts[file]
        edits[file], counts[name] = with_waivers(content, name, distinct), len(distinct)
    for file, content in edits.items():
        write_atomically(file, content)
    return Waived(counts, sorted(owed), target if owed else base)


def _is_meant(finding: Finding, symbols: Sequence[str]) -> bool:
    if symbols:
        return any(map(at_or_beneath(symbols).match, (finding.symbol, *finding.also)))
    return finding.level == "major" or RULES[finding.rule].section != "Added"


def _policy_file(request: Request) -> tuple[Path, bytes]:
    """The file that the next check will read, and how to start it if it is not there."""
    policy = request.policy
    if policy.files:
        return policy.files[-1], b""
    if request.options.policy is not None or request.settings.policy:
        named_by = "--policy" if request.options.policy else "policy from [tool.semverguard]"
        raise SemverguardError(
            f'a preset cannot hold waivers. Write "extends: {policy.name}" in {POLICY_FILE}, '
            f"and drop {named_by}."
        )
    return request.root / POLICY_FILE, f"extends: {policy.name}\n".encode()


def _release(report: Report, proposed: str | None) -> str | None:
    """The release to tie waivers to, so that they lapse with it. None until it has a number."""
    version = report.new.version
    if version is None or (proposed or "").strip().lower() in BUMPS:
        return None
    return None if version == report.old.version else str(release_of(Version(version)))


def _entry(finding: Finding, reason: str, release: str | None, baseline: str | None) -> Entry:
    entry = {
        "symbol": re.sub(r"[\s,]", "?", glob.escape(finding.symbol)),
        "rule": finding.rule,
        "parameter": None if re.search(r"[\s,]", finding.parameter or "") else finding.parameter,
        "to": result_of(lead_of(finding)),
        "also": "true" if finding.also else None,
        "release": release,
        "baseline": None if release else baseline,
        "reason": reason,
    }
    return {key: value for key, value in entry.items() if value}
