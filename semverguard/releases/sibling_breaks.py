"""In a monorepo, a break in one project reaches those that import, re-export or subclass it.

A project's own API ends at its files, as it does in its goldens and its wheel. So it is compared
once more, with names followed into its siblings, and only the breaks are taken from that.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from semverguard.errors import SemverguardError
from semverguard.model.api import Api, Form
from semverguard.model.facts import Change, Comparison
from semverguard.model.rules import Rule
from semverguard.project.distribution import distribution_of
from semverguard.releases.apis import Reading, from_source
from semverguard.releases.request import Request
from semverguard.releases.side import Commit, Side, at_commit, resolve
from semverguard.source.importable import Source
from semverguard.trees.tree import Tree
from semverguard.versions import parse_version
from semverguard.wording import some

_UNSURE = (Rule.UNVERIFIABLE, Rule.SIGNATURE_HIDDEN, Rule.SIGNATURE_REVEALED)
_Needs = dict[str, SpecifierSet]  # By a distribution's canonical name.


def with_sibling_breaks(
    comparison: Comparison, request: Request, sides: Sequence[Side], reading: Reading
) -> Comparison:
    top = request.monorepo or request
    if len(reading.sources) < 2 or not all(side.is_in_repository for side in sides):
        return comparison
    try:
        others = [top.member(root) for root in top.members if root != request.root]
        siblings = _sibling_trees(others, sides, reading.apis) if others else []
        if not any(siblings):
            return comparison
        readers, trees = request.readers, [side.tree for side in sides]
        read = readers.source.read_among(
            trees, siblings, request.packages, request.settings.private
        )
        among = _compared(request, list(filter(None, read)))
    except SemverguardError as error:
        warning = f"what it takes from the repository's other projects was not checked: {error}"
        return comparison._replace(warnings=(*comparison.warnings, warning))
    return _merged(comparison, _compared(request, reading.sources), among, reading.apis[0])


def _compared(request: Request, sources: Sequence[Source]) -> Comparison:
    old, new = from_source(sources).apis
    readers = request.readers
    return readers.compare(old, new, readers.settlers(old, new, (), request.environment))


def _merged(found: Comparison, alone: Comparison, among: Comparison, old: Api) -> Comparison:
    """`found`, with the difference that the siblings make between two like comparisons."""
    settled = _unsure(alone) - _unsure(among)
    kept = [cause for cause in found.causes if not settled.issuperset(map(_identity, cause))]
    told = {_identity(each) for cause in (*kept, *alone.causes) for each in cause}
    added = []
    for cause in among.causes:
        breaks = [each for each in cause if each.fact.breaks and _was_offered(each.symbol, old)]
        if fresh := tuple(each for each in breaks if _identity(each) not in told):
            added.append(fresh)
    warnings = list(found.warnings)
    if added:
        warnings.append(
            f"{some(sorted({cause[0].symbol for cause in added}))} changed by way of another "
            "project here. An upper bound on that requirement keeps its breaks out."
        )
    return Comparison((*kept, *added), tuple(warnings))


def _unsure(comparison: Comparison) -> set[tuple[object, ...]]:
    """Whether a sibling is installed at all is not among what reading it can tell."""
    changes = (each for cause in comparison.causes for each in cause if each.fact.rule in _UNSURE)
    facts = ((each, each.fact.suspected or each.fact) for each in changes)
    return {_identity(each) for each, fact in facts if fact.rule is not Rule.IMPORT_BROKEN}


def _identity(change: Change) -> tuple[object, ...]:
    return change.symbol, change.fact.rule, change.fact.parameter


def _was_offered(symbol: str, old: Api) -> bool:
    """Reading the sibling does not make public what the project only imports from it."""
    surface = old.as_imported()
    holder, name = symbol, ""
    while holder and holder not in surface:
        holder, _, name = holder.rpartition(".")
    scope = surface.get(holder)
    if scope is None or not name or scope.form is not Form.MODULE:
        return scope is not None
    return name in scope.members or bool(scope.open_because)


def _sibling_trees(
    others: Sequence[Request], sides: Sequence[Side], apis: Sequence[Api]
) -> list[list[Tree]]:
    """For each side, the projects that either side needs, directly or through one another."""
    waiting = {canonicalize_name(each.name): each for each in others}
    needs = [_needs(side) for side in sides]
    imported = {name for api in apis for name in _imported(api)}
    found: list[list[Tree]] = [[] for _ in sides]
    while wanted := [
        name
        for name, member in waiting.items()
        if any(name in each for each in needs) or member.project.import_name in imported
    ]:
        member, name = waiting.pop(wanted[0]), wanted[0]
        seen = [_as_seen(member, s, each.get(name)) for s, each in zip(sides, needs, strict=True)]
        # Were it read on one side and only named on the other, all of it would seem to change.
        if any(each is None and name in needed for each, needed in zip(seen, needs, strict=True)):
            continue
        for sibling, trees, needed in zip(seen, found, needs, strict=True):
            if sibling:
                trees.append(sibling.tree)
                for other, versions in _needs(sibling).items():
                    needed[other] = needed.get(other, SpecifierSet()) & versions
    return found


def _as_seen(member: Request, side: Side, versions: SpecifierSet | None) -> Side | None:
    """At the same ref, unless the requirement holds it back. Then, the last release it admits."""
    if isinstance(side.place, Commit):
        sibling = at_commit(member, side.place.commit, side.label)
    else:
        sibling = resolve(member, None)
    if not sibling.tree.paths:
        return None
    version = sibling.version
    if not (versions and version):
        return sibling
    # A floor above its version only shows that the version is still to be raised.
    ceilings = (each for each in versions if not each.operator.startswith(">"))
    if all(each.contains(version, prereleases=True) for each in ceilings):
        return sibling
    for tag in reversed(member.tags.ordered):
        if tag.version < version and versions.contains(tag.version, prereleases=True):
            return at_commit(member, tag.commit, tag.name)
    return None if _is_below(versions, version) else sibling


def _is_below(versions: SpecifierSet, version: Version) -> bool:
    """Whether what rules the version out is a bound beneath it, and no pin to one still to come."""
    bounds = (parse_version(each.version.removesuffix(".*")) for each in versions)
    return all(bound <= version for bound in bounds if bound)


def _needs(side: Side) -> _Needs:
    distribution = distribution_of(side.project)
    found: _Needs = {}
    # An extra's bounds count only where no installation needs it anyway.
    for text in (*distribution.optional, *(distribution.requirements or ())):
        with suppress(InvalidRequirement):
            requirement = Requirement(text)
            found[canonicalize_name(requirement.name)] = requirement.specifier
    return found


def _imported(api: Api) -> Iterator[str]:
    """A workspace installs all its members, so one may use another without requiring it."""
    for scope in api.surfaces[""].values():
        yield from scope.loading.outside if scope.loading else ()
