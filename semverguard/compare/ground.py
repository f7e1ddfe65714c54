"""What a comparison may look up: each side's definitions, and other projects' classes."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from semverguard.model.api import Api, Form, Role, Scope
from semverguard.model.stdlib import is_stdlib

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

    def standard_bases(self, scope: Scope) -> Iterator[tuple[str, Scope]]:
        for name in (*scope.bases, *[ENUM_BASE] * (scope.form is Form.ENUM)):
            if name in self.foreign and is_stdlib(name):
                yield name, self.foreign[name]

    def passes_for(self, scope: Scope, base: Scope) -> bool:
        """Whether `isinstance` takes the class for a standard one, by descent or by its methods."""
        lines = ((each.origin, *each.bases) for _, each in self.standard_bases(scope))
        return any(base.origin in line for line in lines) or conforms(scope, base)


def conforms(scope: Scope, base: Scope) -> bool:
    return base.runtime_checkable and base.abstract_names <= scope.members.keys()


def standard_names(old: Api, new: Api) -> set[str]:
    """The standard classes that comparing the two can ask about."""
    names: set[str] = set()
    for before, after in _namesakes(old, new):
        if before.bases != after.bases or (before.bases and _roles(before) != _roles(after)):
            names.update(before.bases, after.bases, [ENUM_BASE] * (after.form is Form.ENUM))
    return set(filter(is_stdlib, names))


def _roles(scope: Scope) -> dict[str, Role]:
    return {name: member.role for name, member in scope.members.items()}


def _namesakes(old: Api, new: Api) -> set[tuple[Scope, Scope]]:
    """Every pair of classes that may be compared, and some more where there are many surfaces."""
    return {
        (scope, other)
        for one in old.surfaces.values()
        for another in new.surfaces.values()
        for path, scope in one.items()
        if scope.form is not Form.MODULE
        and (other := another.get(path) or new.stand_in(another, path))
        and other is not scope
    }
