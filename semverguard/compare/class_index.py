"""What a comparison may look up: each side's definitions, and other projects' classes."""

from collections.abc import Iterator
from functools import cached_property

from semverguard.model.api import Api, Form, LookUp, Opening, Scope
from semverguard.model.namespaces import is_neighbour
from semverguard.model.stdlib import is_stdlib

ENUM_BASE = "enum.Enum"


class ClassIndex:
    def __init__(self, old: Api, new: Api, look_up: LookUp) -> None:
        self.old, self.new, self._look_up = old, new, look_up

    @cached_property
    def packages(self) -> frozenset[str]:
        """The top-level names under which the library defines things."""
        names = (name for api in (self.old, self.new) for name in api.definitions)
        bases = (base for scope in self.new.definitions.values() for base in scope.bases)
        # A package that was bundled, and that classes still derive from, has become a dependency.
        unbundled = set(map(_top, bases)) - self.new.modules if self.new.modules else set()
        return frozenset(map(_top, names)) - unbundled

    def is_own(self, name: str) -> bool:
        return _top(name) in self.packages and not self.is_neighbour(name)

    def is_neighbour(self, name: str) -> bool:
        """Whether it is another distribution's, in a namespace package that the library shares."""
        return is_neighbour(name, self.old, self.new) or name in self._recorded_neighbours

    @cached_property
    def _recorded_neighbours(self) -> frozenset[str]:
        """Goldens list no namespace packages, but they name a base that lies outside."""
        recorded = (api for api in (self.old, self.new) if not api.modules)
        openings = (scope.open_because for api in recorded for scope in api.definitions.values())
        names = {why.subject for why in openings if why and why.how is Opening.FOREIGN_BASE}
        return frozenset(name for name in names if _top(name) in self.packages)

    def foreign(self, name: str) -> Scope | None:
        """Another project's class or module."""
        return None if self.is_own(name) else self._look_up(name)

    def standard(self, name: str) -> Scope | None:
        return self.foreign(name) if is_stdlib(name) else None

    def unread_bases(self, scope: Scope) -> list[str]:
        """Other distributions' bases of which not every member is known."""
        return [
            name
            for name in scope.bases
            if not is_stdlib(name) and not self.is_own(name)
            if not (base := self.foreign(name)) or base.open_because
        ]

    def foreign_bases(self, scope: Scope) -> Iterator[tuple[str, Scope]]:
        for name in (*scope.bases, *[ENUM_BASE] * (scope.form is Form.ENUM)):
            if base := self.foreign(name):
                yield name, base

    def passes_for(self, scope: Scope, base: Scope) -> bool:
        """Whether `isinstance` takes the class for a standard one, by descent or by its methods."""
        lines = ((each.origin, *each.bases) for _, each in self.foreign_bases(scope))
        return any(base.origin in line for line in lines) or conforms(scope, base)


def _top(name: str) -> str:
    return name.partition(".")[0]


def conforms(scope: Scope, base: Scope) -> bool:
    return base.runtime_checkable and base.abstract_names <= scope.members.keys()
