"""Two whole APIs."""

from typing import NamedTuple

from semverguard.compare.distribution import distribution_facts, import_warnings
from semverguard.compare.grouping import Surfaces, group
from semverguard.compare.pair import ApiPair
from semverguard.compare.revisions import across_revisions
from semverguard.compare.scopes import SurfaceWalk
from semverguard.compare.scripts import script_changes
from semverguard.compare.successors import with_successors
from semverguard.compare.unread import with_unread
from semverguard.model.api import Api, Doc, Form, LookUp, Scope, Surface, members_along
from semverguard.model.facts import Change, Comparison, Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule

_NO_SCOPES = (Scope(Form.MODULE, {}),) * 2
_PYTHONS = ["2.7", *(f"3.{minor}" for minor in range(50))]


class Differences(NamedTuple):
    """The changes under every name. Their doubts are still to be settled."""

    changes: list[Change]
    surfaces: Surfaces
    of_distribution: list[Change]
    warnings: list[str]

    def grouped(self) -> Comparison:
        alone = ((change,) for change in self.of_distribution)
        return Comparison((*group(self.changes, self.surfaces), *alone), tuple(self.warnings))


def compare(old: Api, new: Api, known: LookUp) -> Differences:
    """`known` has the standard library, and the classes that `source.libraries` describes."""
    pair = ApiPair(old, new, known)
    surfaces = _paired(dict(old.surfaces), dict(new.surfaces))
    changes: list[Change] = []
    for label, (before, after) in surfaces.items():
        walk = SurfaceWalk(label, before, after, pair)
        found = [*with_successors(list(walk.changes()), before, after), *walk.handed_out()]
        changes += (each for each in found if not _is_marked_private(each, before, after))
    if (eclipsed := {*old.eclipsed, *new.eclipsed}) and old.modules and new.modules:
        before, after = old.as_imported(), new.as_imported()
        found = list(SurfaceWalk("", before, after, pair).changes(eclipsed))
        found = with_successors(found, before, after)
        changes += (each for each in found if not _is_marked_private(each, before, after))
        surfaces[""] = {**before, **old.surfaces[""]}, {**after, **new.surfaces[""]}
    changes, warnings = across_revisions(with_unread(changes, old, new), old, new)
    warnings += (
        f"Only the {'old' if before else 'new'} side has the surface {label}."
        for label, (before, after) in surfaces.items()
        if label and not (before and after)
    )
    warnings += import_warnings(old, new)
    wholes = filter(None, (_python_requirement(old, new), *distribution_facts(pair)))
    root = _root(new if any(new.surfaces.values()) else old)
    name = new.distribution.name or old.distribution.name or root
    of_distribution = [
        Change(fact, name, package=root, holders=_NO_SCOPES if fact.doubts else None)
        for fact in wholes
    ]
    of_distribution += script_changes(old, new, name, root)
    return Differences(changes, surfaces, of_distribution, warnings)


def _is_marked_private(change: Change, old: Surface, new: Surface) -> bool:
    """The mark must have been there for users to see, on the name or on a class that holds it."""
    before, after = (members_along(side, change.symbol) for side in (old, new))
    return any(member.doc is Doc.PRIVATE for member in (after | before).values())


def _paired(old: dict[str, Surface], new: dict[str, Surface]) -> dict[str, tuple[Surface, Surface]]:
    """Namesakes first, then whichever overlap most. A surface left over faces an empty one."""
    pairs = {label: (old.pop(label), new.pop(label)) for label in old.keys() & new.keys()}
    while old and new:
        candidates = ((_overlap(old[a], new[b]), a, b) for a in sorted(old) for b in sorted(new))
        _, old_label, new_label = max(candidates, key=lambda candidate: candidate[0])
        pairs[new_label] = (old.pop(old_label), new.pop(new_label))
    pairs |= {label: (surface, {}) for label, surface in old.items()}
    pairs |= {label: ({}, surface) for label, surface in new.items()}
    return dict(sorted(pairs.items()))


def _overlap(old: Surface, new: Surface) -> int:
    shared = old.keys() & new.keys()
    return sum(1 + len(old[path].members.keys() & new[path].members.keys()) for path in shared)


def _python_requirement(old: Api, new: Api) -> Fact | None:
    before, after = old.requires_python, new.requires_python
    if before is None or after is None or before == after:
        return None
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        allowed_before, allowed_after = SpecifierSet(before), SpecifierSet(after)
    except InvalidSpecifier:
        return None
    # A late patch release stands for its series, so `>=3.9` to `>=3.9.2` drops no version.
    newest_allowed = max(
        (index for index, series in enumerate(_PYTHONS) if f"{series}.99" in allowed_after),
        default=0,
    )
    dropped = [
        series
        for series in _PYTHONS[:newest_allowed]
        if f"{series}.99" in allowed_before and f"{series}.99" not in allowed_after
    ]
    if not dropped:
        return None
    said = Phrase.PYTHON_RAISED(new=after, dropped=", ".join(dropped))
    return Fact(Rule.PYTHON_REQUIREMENT_RAISED, said, None, before, after)


def _root(api: Api) -> str:
    """The first package, which stands for a distribution that has no name."""
    paths = [path for surface in api.surfaces.values() for path in surface]
    return min(paths, key=lambda path: (path.count("."), path), default="python")
