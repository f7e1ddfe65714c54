"""The classified changes between two sides."""

from typing import NamedTuple

from packaging.version import Version

from semverguard.commands.steps import with_fitting_steps
from semverguard.model.facts import Change, Comparison
from semverguard.model.rules import REMOVALS, Rule
from semverguard.policy import report
from semverguard.policy.classify import Classified, classify
from semverguard.policy.report import Diff
from semverguard.policy.waivers import without_lapsed
from semverguard.releases.apis import Reading, read_apis
from semverguard.releases.built import without_built_modules
from semverguard.releases.documented import Documentation
from semverguard.releases.request import Request
from semverguard.releases.side import Side, resolve_both


class Compared(NamedTuple):
    """Two sides, read and compared. Before a first release there is no old one."""

    old: Side | None
    new: Side
    reading: Reading
    comparison: Comparison

    @property
    def docs(self) -> Documentation:
        return Documentation([self.old or self.new, self.new], self.reading.apis)


def diff_sides(request: Request, old: str, new: str | None) -> Diff:
    policy = request.policy
    before, after = resolve_both(request, old, new)
    if request.members and after.is_in_repository:
        after.warnings.append(
            "this is the root's project alone. For another, run diff in its folder."
        )
    compared = compare_sides(request, before, after)
    classified = classify(
        compared.comparison.causes,
        without_lapsed(policy, before.version),
        after.version,
        None,
        compared.docs.covers,
    )
    return describe(request, compared, classified, before.version, after.version)


def compare_sides(request: Request, old: Side | None, new: Side) -> Compared:
    reading = read_apis(request, [old, new] if old else [new])
    if old is None:
        return Compared(old, new, reading, Comparison(()))
    comparison = _compared(request, [old, new], reading)
    if reading.besides:
        comparison = _with_missed(
            comparison, _compared(request, [old, new], reading.besides), reading
        )
    if request.monorepo or request.members:
        from semverguard.releases.sibling_breaks import with_sibling_breaks

        comparison = with_sibling_breaks(
            comparison, request, [old, new], reading.besides or reading
        )
    if request.options.confirm and len((reading.besides or reading).sources) < 2:
        new.warnings.append("--confirm has no effect: it needs Python source on both sides.")
    return Compared(old, new, reading, without_built_modules(comparison, old, new))


def _compared(request: Request, sides: list[Side], reading: Reading) -> Comparison:
    if request.options.confirm and len(reading.sources) == 2:
        from semverguard.releases.confirming import confirm

        return confirm(request, sides, reading)
    return reading.compared(request.readers, request.environment)


def _with_missed(of_goldens: Comparison, of_source: Comparison, reading: Reading) -> Comparison:
    seen = {(each.symbol, each.fact.rule) for cause in of_goldens.causes for each in cause}

    def is_missed(change: Change) -> bool:
        rule = (change.fact.suspected or change.fact).rule
        if rule in (*REMOVALS, Rule.MEMBER_ADDED) and not change.confirmed:
            return change.symbol.partition(".")[0] not in reading.recorded
        return True

    missed = (
        (lead, *rest)
        for lead, *rest in of_source.causes
        if (lead.symbol, lead.fact.rule) not in seen and is_missed(lead)
    )
    return Comparison((*of_goldens.causes, *missed), (*of_goldens.warnings, *of_source.warnings))


def describe(
    request: Request,
    compared: Compared,
    classified: Classified,
    old_version: Version | None,
    new_version: Version | None,
) -> Diff:
    old, new, reading, comparison = compared
    sides = [old, new] if old else [new]
    warnings = [
        *(warning for side in sides for warning in side.warnings),
        *reading.warnings,
        *classified.warnings,
        *comparison.warnings,
        *(warning for api in reading.apis for warning in api.warnings),
    ]
    return Diff(
        project=request.name if new.is_in_repository else new.project.name,
        old=old.shown(old_version) if old else report.SideSummary(),
        new=new.shown(new_version),
        source=reading.source,
        symbols_checked=max(api.symbol_count for api in reading.apis),
        policy=request.policy.name,
        required=classified.required,
        warnings=tuple(dict.fromkeys(warnings)),
        changes=tuple(with_fitting_steps(classified.findings, request, sides, reading)),
    )
