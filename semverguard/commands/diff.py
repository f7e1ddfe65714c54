"""The classified changes between two sides."""

from typing import NamedTuple

from packaging.version import Version

from semverguard.model.facts import Comparison
from semverguard.policy.classify import Classified, classify
from semverguard.policy.report import Diff, Side
from semverguard.releases.apis import Reading, read_apis
from semverguard.releases.built import without_built_modules
from semverguard.releases.context import Context
from semverguard.releases.revision import Revision, resolve


class Compared(NamedTuple):
    """Two sides, read and compared. Before a first release there is no old one."""

    old: Revision | None
    new: Revision
    reading: Reading
    comparison: Comparison


def diff_sides(context: Context, old: str, new: str) -> Diff:
    policy = context.policy
    before, after = resolve(context, old), resolve(context, new)
    if context.members and after.is_in_repository:
        after.warnings.append(
            "this is the root's project alone. For another, run diff in its folder."
        )
    compared = compare_revisions(context, before, after)
    classified = classify(compared.comparison.causes, policy, after.version)
    return describe(context, compared, classified, before.version, after.version)


def compare_revisions(context: Context, old: Revision | None, new: Revision) -> Compared:
    from semverguard.compare.apis import compare

    reading = read_apis(context, [old, new] if old else [new])
    if old is None:
        return Compared(old, new, reading, Comparison(()))
    comparison = without_built_modules(compare(reading.apis[0], reading.apis[1]), old, new)
    return Compared(old, new, reading, comparison)


def describe(
    context: Context,
    compared: Compared,
    classified: Classified,
    old_version: Version | None,
    new_version: Version | None,
) -> Diff:
    old, new, reading, comparison = compared
    warnings = [
        *(warning for side in (old, new) if side for warning in side.warnings),
        *reading.warnings,
        *classified.warnings,
        *comparison.warnings,
        *(warning for api in reading.apis for warning in api.warnings),
    ]
    return Diff(
        project=context.name if new.is_in_repository else new.project.name,
        old=old.side(old_version) if old else Side(),
        new=new.side(new_version),
        source=reading.source,
        symbols_checked=max(api.symbol_count for api in reading.apis),
        policy=context.policy.name,
        required=classified.required,
        warnings=tuple(dict.fromkeys(warnings)),
        changes=classified.findings,
    )
