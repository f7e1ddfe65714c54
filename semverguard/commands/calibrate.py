"""Replaying a project's last releases, to find the policy that fits it."""

from collections import Counter
from typing import NamedTuple

from msgspec.structs import replace

from semverguard.commands.pairs import map_pairs, release_tags
from semverguard.model.api import Form
from semverguard.policy.load import load_policy
from semverguard.policy.report import Finding, is_undecided, lead_of
from semverguard.releases.apis import read_apis
from semverguard.releases.documented import promises_of
from semverguard.releases.readers import Progress
from semverguard.releases.request import Request
from semverguard.releases.side import resolve

RELEASES = 10
_TELLING_HISTORY = 3  # With fewer releases, that the cap would have freed none says little.


class Calibration(NamedTuple):
    preset: str
    is_calendar: bool
    page: str | None  # The one that promises the most names.
    has_reference: bool
    unguarded: list[str]  # The definitions in modules that the cap would free...
    definitions: int  # ...and how many there are in all.
    replayed: int
    refused: int
    refused_with_cap: int
    incomplete: int
    # How many releases each module had refused, by whether the names were documented.
    documented: Counter[str]
    undocumented: Counter[str]

    @property
    def wants_cap(self) -> bool:
        helps = self.refused_with_cap < self.refused or self.replayed < _TELLING_HISTORY
        return self.has_reference and helps


def calibrate(request: Request, progress: Progress | None = None) -> Calibration:
    side = resolve(request, None)
    [api] = read_apis(request, [side]).apis
    is_foreign = any(goldens and not goldens.header for goldens in side.goldens.values())
    preset = "tensorflow" if is_foreign and api.source == "goldens" else "default"
    is_calendar = _follows_calendar(request)
    policy = request.policy if request.policy.files else load_policy(preset)
    versioning = replace(policy.versioning, scheme="calendar") if is_calendar else policy.versioning
    uncapped = request.with_options(
        policy=replace(policy, versioning=versioning, undocumented="major")
    )
    tags = release_tags(request)[-RELEASES - 1 :]
    reports = list(filter(None, map_pairs(uncapped, lambda each: each.report, progress, tags)))
    modules: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    refused = freed = 0
    for report in (report for report in reports if report.verdict == "fail"):
        breaks = (f for f in report.changes if f.blocking and not is_undecided(f))
        places = {(f.documented is not False, _module_of(f)) for f in breaks}
        for is_documented, module in places:
            modules[is_documented][module] += 1
        refused += 1
        freed += bool(places) and not any(is_documented for is_documented, _ in places)
    promises = promises_of(side, api)
    unguarded, definitions = promises.unpromised() if promises else ([], 0)
    return Calibration(
        preset,
        is_calendar,
        promises.pages.most_common(1)[0][0] if promises else None,
        bool(promises and promises.has_reference),
        unguarded,
        definitions,
        len(reports),
        refused,
        refused - freed,
        sum(report.verdict == "incomplete" for report in reports),
        modules[True],
        modules[False],
    )


def _follows_calendar(request: Request) -> bool:
    """Whether each of the last releases is numbered with about the year of its tag."""
    days = request.repository.tagging_days
    tags = request.tags.finals[-RELEASES // 2 :]
    gaps = [(int(days.get(tag.name, "0")[:4]) - tag.version.major) % 2000 for tag in tags]
    by_century = bool(tags) and tags[-1].version.major >= 2000
    return by_century or (len(tags) > 1 and all(gap in (0, 1, 1999) for gap in gaps))


def _module_of(finding: Finding) -> str:
    lead = lead_of(finding)
    return (
        lead.scope_path if lead.form in (None, Form.MODULE) else lead.scope_path.rpartition(".")[0]
    )
