"""From goldens of format 2, which record each definition once, to every name with all it has."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from semverguard.goldens.schema import MalformedError
from semverguard.model.api import MAX_CLASS_NESTING, Form, Kind, Member, Scope

_Item = TypeVar("_Item")
LEADS_TO = " = "
MAX_ANCESTRY = 1000
# What an heir has of its first base, unless its golden says otherwise.
INHERITED_TRAITS = ("open_because", "hashable", "has_dict", "has_weakref", "sets_attributes")
# The traits of a class that has no base, unless its golden says otherwise.
PLAIN_CLASS = Scope(Form.CLASS, {}, hashable=True, has_dict=True, has_weakref=True)


class Written(NamedTuple):
    """A module or class as its golden has it: its own members, and its direct bases."""

    scope: Scope
    aliases: Mapping[str, str] = {}
    without: frozenset[str] = frozenset()
    stated: frozenset[str] = frozenset()  # Of the inherited traits.
    is_unlisted: bool = False


def inherited(parents: Iterable[Mapping[str, _Item]]) -> dict[str, _Item]:
    """The first parent that has a name gives it."""
    found: dict[str, _Item] = {}
    for members in reversed(list(parents)):
        found |= members
    return found


class Linker:
    def __init__(self, written: Mapping[str, Written]) -> None:
        self._written = written
        self.scopes: dict[str, Scope] = {}  # By the path of the golden.
        for path in written:
            self._link_with_bases(path)

    def surface(self) -> dict[str, Scope]:
        surface = {
            path: self.scopes[path] for path, each in self._written.items() if not each.is_unlisted
        }
        pending = [(path, scope, 0) for path, scope in surface.items() if scope.form is Form.MODULE]
        while pending:
            path, scope, depth = pending.pop()
            for name, member in scope.members.items() if depth <= MAX_CLASS_NESTING else ():
                held = self.scopes.get(member.origin or "") if member.kind is Kind.CLASS else None
                # Only a class's own nested classes go deeper: aliases could lead round for ever.
                if held and (depth < 2 or member.origin == f"{scope.origin}.{name}"):
                    pending.append(
                        (f"{path}.{name}", surface.setdefault(f"{path}.{name}", held), depth + 1)
                    )
        return dict(sorted(surface.items()))

    def _link_with_bases(self, path: str) -> None:
        trail = [path]
        while trail:
            bases = self._written[trail[-1]].scope.bases
            waiting = next(
                (base for base in bases if base in self._written and base not in self.scopes), None
            )
            if waiting is None:
                if (ready := trail.pop()) not in self.scopes:
                    self.scopes[ready] = self._linked(ready)
            elif len(trail) > MAX_ANCESTRY:
                raise MalformedError(
                    f"{path} derives from itself, or from over {MAX_ANCESTRY} classes"
                )
            else:
                trail.append(waiting)

    def _linked(self, path: str) -> Scope:
        scope, aliases, without, stated, _ = self._written[path]
        own = {name: self._member(path, name) for name in (*aliases, *scope.members)}
        parents = [self.scopes[base] for base in scope.bases if base in self.scopes]
        members = inherited(parent.members for parent in parents)
        lines = (
            (base, *(self.scopes[base].bases if base in self.scopes else ()))
            for base in scope.bases
        )
        ancestry = [name for line in lines for name in line]
        traits = {
            key: getattr(parents[0], key)
            for key in INHERITED_TRAITS
            if parents and key not in stated
        }
        return replace(
            scope,
            members={name: member for name, member in members.items() if name not in without} | own,
            bases=tuple(dict.fromkeys(ancestry[::-1]))[::-1],  # A shared base follows its heirs.
            origin=path,
            **traits,
        )

    def _member(self, path: str, name: str) -> Member:
        if home := self._written[path].aliases.get(name):
            path, _, name = home.rpartition(".")
            if home in self._written and self._written[home].scope.form is not Form.MODULE:
                listed = (
                    self._written[path].scope.members.get(name) if path in self._written else None
                )
                return replace(listed or Member(Kind.CLASS), origin=home)
        member = self._written[path].scope.members.get(name) if path in self._written else None
        if member is None:
            raise MalformedError(f"an alias leads to {home}, which no golden records")
        return (
            member
            if member.origin or member.kind is Kind.MODULE
            else replace(member, origin=f"{path}.{name}")
        )
