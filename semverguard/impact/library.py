"""Looking names up in one release of the library, the way that Python would."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from semverguard.compare.apis import compare
from semverguard.compare.classes import by_brevity
from semverguard.compare.pair import ApiPair
from semverguard.compare.scopes import way_through
from semverguard.model.api import Api, Form, Kind, LookUp, Member, Open, Opening, Role, Scope
from semverguard.model.types import NONE, Named, Type, union_members
from semverguard.settle.answers import Settler

_MODULE, _CLASS = Member(Kind.MODULE), Member(Kind.CLASS)


class ReleaseNames:
    """The names of one surface of one release, for look-up."""

    def __init__(
        self,
        api: Api,
        label: str,
        siblings: dict[str, "ReleaseNames"],
        pair: ApiPair,
        settlers: Sequence[Settler],
    ) -> None:
        self.api = api
        self.pair = pair
        self.settlers = settlers
        self.label = label
        self.surface = api.surfaces[label]
        self.siblings = siblings
        self._successors: dict[ReleaseNames, dict[str, str]] = {}

    def module(self, path: str) -> "Place | None":
        """A package may be known only as the parent of others, as with a namespace package."""
        scope = self.surface.get(path)
        if scope:
            return Place(self, path, _MODULE if scope.form is Form.MODULE else _CLASS, scope)
        return Place(self, path, _MODULE, None) if path in self._parents else None

    def public_class(self, origin: str, name: str) -> "Place | None":
        """The class of that origin, or else the only one of that name, by its shortest path."""
        paths = self._classes.get(name, {})
        path = paths.get(origin)
        if path is None and len(paths) == 1 and origin.partition(".")[0] in ("", *self.packages):
            [path] = paths.values()  # TensorFlow's goldens give no origins, and a class may move.
        return Place(self, path, _CLASS, self.surface[path]) if path else None

    def successors(self, new: "ReleaseNames") -> dict[str, str]:
        """Where the names that `new` lacks have probably gone."""
        if new not in self._successors:
            before, after = (replace(r.api, surfaces={"": r.surface}) for r in (self, new))
            changes = compare(before, after, self.pair.foreign).changes
            self._successors[new] = {
                change.symbol: change.successor for change in changes if change.successor
            }
        return self._successors[new]

    @cached_property
    def packages(self) -> frozenset[str]:
        return frozenset(path.partition(".")[0] for path in self.surface)

    @cached_property
    def _parents(self) -> set[str]:
        parents = set()
        for path in self.surface:
            while (path := path.rpartition(".")[0]) and path not in parents:
                parents.add(path)
        return parents

    @cached_property
    def _classes(self) -> dict[str, dict[str | None, str]]:
        found: dict[str, dict[str | None, str]] = defaultdict(dict)
        for path in sorted(self.surface, key=by_brevity):
            if self.surface[path].form is not Form.MODULE:
                found[path.rpartition(".")[2]].setdefault(self.surface[path].origin, path)
        return found


class Place(NamedTuple):
    """What a name leads to. The scope is None where what it holds is not known."""

    release: ReleaseNames
    path: str
    member: Member
    scope: Scope | None

    def __hash__(self) -> int:
        return hash(self.path)

    def child(self, name: str) -> "Place | None":
        release, scope, path = self.release, self.scope, f"{self.path}.{name}"
        member = scope and (scope.members.get(name) or scope.importable.get(name))
        if not member:
            return release.module(path) or self._other_surface(name)
        if member.kind not in (Kind.MODULE, Kind.CLASS):
            return Place(release, path, member, None)
        held = release.surface.get(path)
        if not held and member.origin and member.kind is Kind.MODULE:
            held = release.surface.get(member.origin)
            path = member.origin if held else path
        elif not held and member.origin:
            held = release.api.definitions.get(member.origin)
        return Place(release, path, member, held)

    def submodule(self, name: str) -> "Place | None":
        """What `import` finds, which is not always the attribute of that name."""
        child, own = self.child(name), self.release.module(f"{self.path}.{name}")
        if child is None or child.member.role is Role.MODULE_ALIAS:
            return None
        if child.member.kind is Kind.MODULE:
            return child
        if own and own.member.kind is Kind.MODULE:
            return own
        if eclipsed := self.release.api.eclipsed.get(child.path):
            return Place(self.release, child.path, _MODULE, eclipsed)
        # Goldens do not record such a module, but the class's origin gives it away.
        if not (child.member.origin or "").startswith(f"{child.path}."):
            return None
        scope = Scope(
            Form.MODULE, {name: child.member}, open_because=Open(Opening.OTHER, "the hidden module")
        )
        return Place(self.release, child.path, _MODULE, scope)

    def annotated(self, annotation: Type | None) -> "Place | None":
        """The one class of the library that an annotation of this member's names, if any."""
        members = [each for each in union_members(annotation or NONE) if each != NONE]
        if len(members) != 1 or not isinstance(members[0], Named):
            return None
        return self.release.public_class(members[0].origin, members[0].name)

    def handed_out(self, is_call: bool) -> "Place | None":
        """The class whose instance the member gives, by the way to it."""
        way = way_through(self.member)
        scope = self.release.api.definitions.get(self.member.gives or "")
        if scope is None or way != "()" * is_call:
            return None
        origin = scope.origin or ""
        public = self.release.public_class(origin, origin.rpartition(".")[2])
        if public and public.scope is scope:
            return public
        return Place(self.release, self.path + way, _CLASS, scope)

    def _other_surface(self, name: str) -> "Place | None":
        """A module that is named after a surface, as `pkg.compat.v1` is, has no golden."""
        sibling = self.release.siblings.get(name)
        is_module = self.member.kind is Kind.MODULE
        return sibling.module(self.path.partition(".")[0]) if sibling and is_module else None


def main_releases(
    old: Api,
    new: Api,
    look_up: LookUp,
    settlers: Sequence[Settler] = (),
    majors: Sequence[int | None] = (None, None),
) -> tuple[ReleaseNames, ReleaseNames]:
    """The surfaces that a plain import gives: those of the major versions, or else the last."""
    pair = ApiPair(old, new, look_up)

    def main(api: Api, major: int | None) -> ReleaseNames:
        releases: dict[str, ReleaseNames] = {}
        for label in api.surfaces:
            releases[label] = ReleaseNames(api, label, releases, pair, settlers)
        return releases.get(f"v{major}") or releases[max(releases, key=by_brevity)]

    return main(old, majors[0]), main(new, majors[1])
