"""What the page's script lists and searches."""

import json
from collections import defaultdict
from collections.abc import Iterable

from semverguard.history.names import WRAPPING, with_deprecation
from semverguard.history.result import History, JudgedRelease, Status
from semverguard.history.sheet import STATUSES, grade
from semverguard.policy.report import Finding, Report, changes_behind, is_undecided, lead_of
from semverguard.render import phrases
from semverguard.render.plain import one_line


class _Packer:
    """Writes many names briefly. Most classes have their members in common with others."""

    def __init__(self) -> None:
        self.members: dict[tuple[str, ...], int] = {}

    def pack(self, names: Iterable[str]) -> list[tuple[str, int]]:
        """Pairs of a prefix, as "lib.Shape.", and the place in `members` of what follows it."""
        grouped = defaultdict(list)
        for name in names:
            holder, dot, last = name.rpartition(".")
            grouped[one_line(holder + dot)].append(one_line(last))
        return [
            (prefix, self.members.setdefault(tuple(lasts), len(self.members)))
            for prefix, lasts in grouped.items()
        ]


def page_data(history: History) -> str:
    packer = _Packer()
    data = {
        "releases": [_release(release, packer) for release in reversed(history.releases)],
        "lives": [
            {"story": story, "status": status, "names": packer.pack(names)}
            for (story, status), names in _lives(history).items()
        ],
        "members": list(packer.members),
        "wrapping": WRAPPING,
    }
    # Without "<", no text can end the element that holds it.
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _release(release: JudgedRelease, packer: _Packer) -> dict[str, object]:
    report, changes = release.report, []
    reason = release.problem or "There is no earlier release to compare it with."
    if report:
        reason = f"Compared with {report.old.ref}. {report.reason}"
        reach = phrases.Reach(report)
        changes = [
            _change(finding, reach, report) | {"along": packer.pack(along)}
            for finding, along in zip(report.changes, release.along, strict=True)
        ]
    return {
        "tag": release.tag,
        "version": release.version,
        "reason": one_line(reason),
        "warnings": list(map(one_line, report.warnings)) if report else [],
        "changes": changes,
    }


def _change(finding: Finding, reach: phrases.Reach, report: Report) -> dict[str, object]:
    step = phrases.plain(phrases.step(finding))
    # The step may name an option that `history` does not have.
    check = f"`semverguard check --from {report.old.ref} --to {report.new.ref}`"
    details = {
        "Breaks": finding.witness if finding.level == "major" else None,
        "Before": finding.before,
        "After": finding.after,
        "Notice": phrases.notice(finding),
        "At worst": phrases.suspicion(finding),
        "To settle": step and f"{step}, in {check}",
        "Waived": finding.waiver and finding.waiver.reason,
    }
    message = with_deprecation(finding.message, lead_of(finding))
    names = dict.fromkeys(change.symbol for change in changes_behind(finding))
    return {
        "level": grade(finding),
        "symbol": one_line(finding.symbol),
        "message": one_line(message + reach.of(finding)),
        "rule": finding.rule,
        "also": [one_line(name) for name in names if name != finding.symbol],
        "open": finding.blocking and is_undecided(finding),
        "details": {label: one_line(text) for label, text in details.items() if text},
    }


def _lives(history: History) -> dict[tuple[str, str], list[str]]:
    """Every name of any release, by when it came and went, and by how it stands now."""
    stories: dict[str, list[str]] = defaultdict(list)
    for release in history.releases:
        for name, move in release.moves.items():
            stories[name] += (f"{said.removeprefix('is ')} in {release.tag}" for said in move.said)

    # A backport is no ancestor of the latest release, so only its line of baselines counts.
    readable = {each.tag: each for each in history.releases if each.symbols is not None}
    latest = next(reversed(readable))
    statuses: dict[str, Status] = {}
    tag: str | None = latest
    while tag:
        release = readable[tag]
        for name, move in release.moves.items():
            statuses.setdefault(name, move.status)
        tag = release.report.old.ref if release.report else None

    lives = defaultdict(list)
    for name, story in stories.items():
        lives[", ".join(story), STATUSES[statuses.get(name, "absent")].format(latest)].append(name)
    return lives
