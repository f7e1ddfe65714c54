"""Looking up in an API the dotted names that pages write."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from semverguard.model.api import Api, Doc, Form, Kind, Member, Scope


class Name(NamedTuple):
    path: str
    member: Member | None  # None for a module that is looked up by its path.


class Names:
    def __init__(self, api: Api) -> None:
        self.definitions = api.definitions
        self.scopes = {path: s for surface in api.surfaces.values() for path, s in surface.items()}
        self.by_last: dict[str, list[Name]] = defaultdict(list)
        for path, scope in self.scopes.items():
            for name, member in scope.members.items() if scope.form is Form.MODULE else ():
                self.by_last[name].append(Name(f"{path}.{name}", member))

    def key(self, name: Name) -> str:
        """What all the aliases of a definition have in common."""
        scope = self.scopes.get(name.path)
        return (name.member and name.member.origin) or (scope and scope.origin) or name.path

    def scope(self, name: Name) -> Scope | None:
        return self.scopes.get(name.path) or self.definitions.get(self.key(name))

    def is_module(self, path: str) -> bool:
        scope = self.scopes.get(path)
        return scope is not None and scope.form is Form.MODULE

    def bases(self, scope: Scope) -> list[Scope]:
        return [self.definitions[base] for base in scope.bases if base in self.definitions]

    def has_docstring(self, scope: Scope, word: str) -> bool:
        """Its own, or that of the member that it overrides."""
        if scope.members[word].doc is not Doc.NONE:
            return True
        overridden = (base.members[word] for base in self.bases(scope) if word in base.members)
        return any(member.doc is Doc.GIVEN for member in overridden)

    def gets_docstring(self, cls: Scope) -> bool:
        """Whether a class that has none gets one as it runs: a base's, or a record's signature."""
        is_foreign = (base not in self.definitions for base in cls.bases)
        return bool(cls.match_args) or any(is_foreign) or not self._described.isdisjoint(cls.bases)

    @cached_property
    def _described(self) -> set[str | None]:
        members = (name.member for names in self.by_last.values() for name in names)
        return {member.origin for member in members if member and member.doc is Doc.GIVEN}

    def walk(self, dotted: str) -> list[list[Name]]:
        """The names along each way to read it. It may start at a class, or in a private module."""
        words = dotted.split(".")
        size = next((n for n in range(len(words), 0, -1) if self.is_module(".".join(words[:n]))), 0)
        starts = [Name(".".join(words[:size]), None)] if size else []
        if not size or (words[size:] and words[size].startswith("_")):
            size = next((n for n, word in enumerate(words) if n >= size and word[:1] != "_"), 0) + 1
            starts = self.by_last.get(words[size - 1], [])
        ways = []
        for start in starts:
            way = [start]
            for word in words[size:]:
                scope = self.scope(way[-1])
                member = scope and (scope.members.get(word) or scope.importable.get(word))
                if not member:
                    break
                way.append(Name(f"{way[-1].path}.{word}", member))
            ways.append(way)
        return ways


def is_within(member: Member, module: str) -> bool:
    """False for a module that this one only imports from elsewhere."""
    if member.kind is not Kind.MODULE or member.origin is None:
        return True
    return member.origin.startswith(f"{module}.")
