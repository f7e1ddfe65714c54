"""What a comparison may look up: each side's definitions, and other projects' classes."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from semverguard.model.api import Api, Form, Member, Role, Scope
from semverguard.model.stdlib import is_stdlib
from semverguard.model.types import LiteralOf, Named, Type, parts

if TYPE_CHECKING:
    from semverguard.compare.subtypes import Subtyping

ENUM_BASE = "enum.Enum"


class Ground:
    """`foreign` describes other projects' classes, under the names that the sides have for them."""

    def __init__(self, old: Api, new: Api, foreign: Mapping[str, Scope]) -> None:
        self.old, self.new, self.foreign = old, new, dict(foreign)

    @cached_property
    def packages(self) -> frozenset[str]:
        """The top-level names under which the library defines things."""
        names = (name for api in (self.old, self.new) for name in api.definitions)
        return frozenset(name.partition(".")[0] for name in names)

    @cached_property
    def revision(self) -> int:
        """What only a later one records cannot be compared."""
        return min(self.old.revision, self.new.revision)

    @cached_property
    def subtyping(self) -> "Subtyping":
        from semverguard.compare.subtypes import Subtyping

        return Subtyping(self)

    def unread_bases(self, scope: Scope) -> list[str]:
        """Other distributions' bases of which not every member is known."""
        others = (
            b for b in scope.bases if not is_stdlib(b) and b.partition(".")[0] not in self.packages
        )
        return [
            name for name in others if name not in self.foreign or self.foreign[name].open_because
        ]

    def foreign_bases(self, scope: Scope) -> Iterator[tuple[str, Scope]]:
        for name in (*scope.bases, *[ENUM_BASE] * (scope.form is Form.ENUM)):
            if name in self.foreign:
                yield name, self.foreign[name]

    def passes_for(self, scope: Scope, base: Scope) -> bool:
        """Whether `isinstance` takes the class for a standard one, by descent or by its methods."""
        lines = ((each.origin, *each.bases) for _, each in self.foreign_bases(scope))
        return any(base.origin in line for line in lines) or conforms(scope, base)


def conforms(scope: Scope, base: Scope) -> bool:
    return base.runtime_checkable and base.abstract_names <= scope.members.keys()


def foreign_names(old: Api, new: Api) -> set[str]:
    """The other projects' classes and modules that comparing the two can ask about."""
    names: set[str] = set()
    types: set[Type | None] = set()
    seen: set[int] = set()  # Most members are inherited, and so met again and again.
    for before, after in _namesakes(old, new):
        is_doubted = (
            not after.members.keys() >= before.members.keys() or before.hashable != after.hashable
        )
        if is_doubted and after.open_because:
            names.update(after.bases, after.open_because.through)
        if (
            is_doubted
            or before.bases != after.bases
            or (before.bases and _roles(before) != _roles(after))
        ):
            bases = (*before.bases, *after.bases, *[ENUM_BASE] * (after.form is Form.ENUM))
            names.update(filter(is_stdlib, bases))
        for name in [name for name, member in before.members.items() if id(member) not in seen]:
            member, other = before.members[name], after.members.get(name)
            if other and other.origin == member.origin:
                seen.add(id(member))
            if other and (member.signature, member.annotation, member.overloads) != (
                other.signature,
                other.annotation,
                other.overloads,
            ):
                types |= _retyped(member, other)
    for part in (part for each in types for part in parts(each)):
        for name in standard_meanings(part):
            own = new.definitions.get(name) or old.definitions.get(name)
            names.update(filter(is_stdlib, own.bases if own else [name]))
    own_tops = {name.partition(".")[0] for name in new.definitions}
    return {name for name in names if name.partition(".")[0] not in own_tops}


def standard_meanings(part: Type) -> list[str]:
    """The classes that a type may be of. A golden's types have lost their modules."""
    if isinstance(part, LiteralOf):
        return ["str", "bytes", "int", "bool"]
    if not isinstance(part, Named):
        return []
    return [part.origin] if part.origin else [part.name, f"typing.{part.name}"]


def _retyped(old: Member, new: Member) -> set[Type | None]:
    """The annotations that differ."""

    def notes(member: Member) -> set[tuple[str, Type | None]]:
        forms = list(filter(None, (member.signature, *member.overloads)))
        found = {(p.name, p.annotation) for form in forms for p in form.parameters}
        return found | {("", form.returns) for form in forms} | {("", member.annotation)}

    if old.overloads != new.overloads:
        return {note for _, note in notes(old) | notes(new)}
    lost, gained = notes(old) - notes(new), notes(new) - notes(old)
    return {note for _, note in lost | gained} if lost and gained else set()


def _roles(scope: Scope) -> dict[str, Role]:
    return {name: member.role for name, member in scope.members.items()}


def _namesakes(old: Api, new: Api) -> set[tuple[Scope, Scope]]:
    """Every pair of scopes that may be compared, and some more where there are many surfaces."""
    pairs = {
        (scope, other)
        for one in old.surfaces.values()
        for another in new.surfaces.values()
        for path, scope in one.items()
        if (other := another.get(path) or new.stand_in(another, path))
    }
    twins = ((scope, new.definitions.get(name)) for name, scope in old.definitions.items())
    pairs.update((scope, other) for scope, other in twins if other)
    return {(scope, other) for scope, other in pairs if other is not scope}
