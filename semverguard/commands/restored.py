"""Additions that only put back what the last release took away or left out. A patch may do so."""

import dataclasses
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace
from packaging.version import Version

from semverguard.commands.diff import Compared
from semverguard.errors import SemverguardError
from semverguard.model.facts import Change
from semverguard.model.rules import Rule
from semverguard.policy.classify import Classified, in_order
from semverguard.policy.report import Finding, changes_behind
from semverguard.releases.apis import read_apis
from semverguard.releases.request import Request
from semverguard.releases.side import Side, at_commit
from semverguard.source.lacks import lacks_in

_WIDENINGS = (Rule.BASE_ADDED, Rule.PARAMETER_KIND_WIDENED, Rule.PARAMETER_MADE_OPTIONAL)
_Place = tuple[str, str, str | None]  # A surface, a symbol and a parameter.


class Earlier(NamedTuple):
    """What the release before the last one had."""

    label: str
    lost: set[_Place]  # The last release took these away.
    unlike: set[_Place]  # The new side has more here, or something else.

    def applied_to(self, classified: Classified) -> Classified:
        findings = (
            replace(each, level="patch", message=f"{each.message}, as in {self.label}")
            if _is_addition(each) and self._had(each)
            else each
            for each in classified.findings
        )
        return classified._replace(findings=in_order(findings))

    def _had(self, finding: Finding) -> bool:
        changes = changes_behind(finding)
        back = {_place(each) for each in changes} & self.lost
        names = {each.name for each in changes if _place(each) in back}
        # A newer subclass inherits what comes back, but a new alias is new.
        are_old = all(
            _place(each) in back or (each.lineage and each.name in names) for each in changes
        )
        return are_old and back.isdisjoint(self.unlike)


def with_left_out_modules(classified: Classified, compared: Compared) -> Classified:
    """A module that the last release imported, but did not ship, was meant to be in it."""
    surfaces = compared.reading.apis[0].surfaces.values()
    missed = {lack.target for each in surfaces for lack in lacks_in(each) if lack.is_certain}
    findings = (
        replace(each, level="patch", message=f"{each.message}, which the last release left out")
        if _is_addition(each) and each.symbol in missed
        else each
        for each in classified.findings
    )
    return classified._replace(findings=in_order(findings))


def needs_minor_for_additions(classified: Classified) -> bool:
    above_patch = [finding for finding in classified.standing if finding.level != "patch"]
    return bool(above_patch) and all(map(_is_addition, above_patch))


def earlier_release(request: Request, compared: Compared, version: Version) -> Earlier | None:
    """None if there is none that can be read. Then every addition counts as new."""
    old, new = compared.old, compared.new
    if old is None or version.is_prerelease or not new.is_in_repository:
        return None
    try:
        tag = next((tag for tag in reversed(request.tags.finals) if tag.version < version), None)
        if tag is None:
            return None
        side = at_commit(request, tag.commit, tag.name)
        lost = {_place(each) for each in _changes(request, side, old) if each.fact.breaks}
        since = list(_changes(request, side, new)) if lost else []
    except SemverguardError:
        return None
    unlike = set()
    for change in since:
        if change.fact.breaks or change.fact.suspected or _adds(change):
            unlike.add(_place(change))
            holder = change.symbol
            while holder:  # What comes back as a whole differs if any part of it does.
                unlike.add((change.surface, holder, None))
                holder = holder.rpartition(".")[0]
    return Earlier(tag.name, lost, unlike)


def _changes(request: Request, old: Side, new: Side) -> Iterator[Change]:
    # What there is to warn of here is no part of the report.
    sides = [dataclasses.replace(side, warnings=[]) for side in (old, new)]
    for cause in read_apis(request, sides).compared(request.readers, request.environment).causes:
        yield from cause


def _is_addition(finding: Finding) -> bool:
    return finding.level == "minor" and all(map(_adds, changes_behind(finding)))


def _adds(change: Change) -> bool:
    fact = change.fact
    return fact.breaks is None and (fact.rule.section == "Added" or fact.rule in _WIDENINGS)


def _place(change: Change) -> _Place:
    return change.surface, change.symbol, change.fact.parameter
