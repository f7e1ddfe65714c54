"""Fitting the step that would settle a doubt to what was compared, and how."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from semverguard.model.doubts import Doubt, MayBeField, MayBringBase, MayInherit, Step
from semverguard.policy.report import Finding, lead_of, open_doubts
from semverguard.releases.apis import Reading
from semverguard.releases.request import Request
from semverguard.releases.side import Side


def with_fitting_steps(
    findings: Sequence[Finding], request: Request, sides: Sequence[Side], reading: Reading
) -> Iterator[Finding]:
    """No step is advised that has been taken already, or that these sides rule out."""
    if not any(finding.suspected for finding in findings):
        yield from findings
        return
    importing = _way_to_import(request, sides, reading)
    are_wheels = all(side.project.is_wheel for side in sides)
    installed = {
        path.name.partition(".")[0] for folder in request.environment for path in folder.glob("*")
    }
    for finding in findings:
        if finding.suspected is None:
            yield finding
            continue
        own = finding.symbol.partition(".")[0]
        steps = {_step(doubt, installed, own) for doubt in open_doubts(finding)}
        if steps == {Step.PYTHON} or (Step.PYTHON in steps and request.options.confirm):
            step = Step.PYTHON
        elif Step.WAIVER in steps:
            step = Step.WAIVER
        elif lead_of(finding).wants_dependency:
            step = Step.PYTHON
        elif Step.WHEELS in steps and importing is Step.CONFIRM and not are_wheels:
            step = Step.WHEELS
        else:
            step = importing
        yield replace(finding, suspected=replace(finding.suspected, step=step))


def _step(doubt: Doubt, installed: set[str], own: str) -> Step | None:
    """A base that is at hand and still could not be read is compiled, or made at run time."""
    if isinstance(doubt, MayInherit | MayBringBase | MayBeField):
        package = doubt.base.partition(".")[0]
        if package in installed or package == own:
            return Step.CONFIRM
    return doubt.step


def _way_to_import(request: Request, sides: Sequence[Side], reading: Reading) -> Step:
    if len((reading.besides or reading).sources) < 2:
        return Step.WAIVER
    from semverguard.source.unread import has_uncompiled_module

    if any(has_uncompiled_module(side.project) for side in sides):
        return Step.WHEELS
    return Step.WAIVER if request.options.confirm else Step.CONFIRM
