"""One cause is one change: finding the changes that a single edit brought about."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property

from semverguard.compare.classes import by_brevity
from semverguard.model.api import Form, Kind, Scope, Surface
from semverguard.model.facts import Cause, Change, Fact
from semverguard.model.rules import Rule

Surfaces = Mapping[str, tuple[Surface, Surface]]


def group(changes: Sequence[Change], surfaces: Surfaces) -> tuple[Cause, ...]:
    """Changes are joined where they share a mark, or where one is a base's and one its heir's."""
    evidence = _Evidence(surfaces)
    leaders = list(range(len(changes)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = index = leaders[leaders[index]]
        return index

    holders: dict[Hashable, int] = {}
    for index, change in enumerate(changes):
        for mark in evidence.marks(change):
            leaders[leader(index)] = leader(holders.setdefault(mark, index))
    for index, change in enumerate(changes):
        for mark in evidence.marks_in_bases(change):
            if mark in holders:
                leaders[leader(index)] = leader(holders[mark])
    causes: dict[int, list[Change]] = defaultdict(list)
    for index, change in enumerate(changes):
        causes[leader(index)].append(change)
    ordered = map(evidence.ordered, causes.values())
    return tuple(sorted(ordered, key=lambda cause: _identity(cause[0])))


def _identity(change: Change) -> tuple[str, ...]:
    fact = change.fact
    return change.symbol, fact.rule, fact.parameter or "", change.surface, str(fact.said)


def _essence(fact: Fact) -> Hashable:
    return fact.rule, fact.parameter, fact.said


class _Evidence:
    def __init__(self, surfaces: Surfaces) -> None:
        self._surfaces = surfaces
        self._explains: dict[tuple[str, str, str], bool] = {}

    def marks(self, change: Change) -> Iterator[Hashable]:
        if change.follows:
            yield "symbol", _essence(change.follows), change.symbol.rpartition(".")[0]
            return
        essence = _essence(change.fact)
        yield "symbol", essence, change.symbol
        if lack := change.fact.lack:
            yield "missing", lack.target or lack
            return
        if change.fact.rule == Rule.BASE_REMOVED:
            old, new = self._surfaces[change.surface]
            # Where the class's own bases are as they were, it is the base's name that changed.
            is_rebound = (
                change.symbol in new and old[change.symbol].bases == new[change.symbol].bases
            )
            is_gone = change.fact.before in old and (change.fact.before not in new or is_rebound)
            if is_gone or change.fact.after:  # Or another version of it took its place.
                yield "removed base", essence
        member = change.old or change.new
        if member and member.origin:
            yield "definition", essence, member.origin
        if owner := self._class_of(change):
            if owner.origin:
                yield "class", essence, change.name, owner.origin
            if member and not member.origin:
                for base in owner.bases:
                    if self._is_inherited_from(base, change):
                        yield "hidden base", essence, change.name, base
        elif member and not member.origin:
            # Goldens record no definitions, so a namesake that looks the same is taken as an alias.
            yield "namesake", essence, self._likeness(change)

    def marks_in_bases(self, change: Change) -> Iterator[Hashable]:
        if change.follows is None and (owner := self._class_of(change)):
            essence = _essence(change.fact)
            for base in owner.bases:
                yield "class", essence, change.name, base

    def ordered(self, cause: list[Change]) -> Cause:
        """The base's name comes first: on every surface if it can be, and as it is defined."""
        reach = Counter(change.symbol for change in cause)
        return tuple(sorted(cause, key=lambda each: self._prominence(each, reach[each.symbol])))

    def _prominence(self, change: Change, surfaces: int) -> tuple[object, ...]:
        owner = self._class_of(change)
        depth = len(owner.bases) if owner else 0
        if change.fact.lack:  # The module at fault comes first.
            depth = change.symbol != change.fact.lack.importer
        member = change.old or change.new
        defined = (owner.origin if owner else member and member.origin) or ""
        used = change.scope_path if owner else change.symbol
        is_alias = defined.rpartition(".")[2] != used.rpartition(".")[2]
        is_alias |= bool(
            owner and member and member.origin and not member.origin.endswith(f".{change.name}")
        )
        return (
            change.follows is not None,
            depth,
            -surfaces,
            is_alias,
            by_brevity(change.symbol),
            change.surface,
        )

    def _class_of(self, change: Change) -> Scope | None:
        if change.form is Form.MODULE:
            return None
        old, new = self._surfaces[change.surface]
        return old.get(change.scope_path) or new.get(change.scope_path)

    def _likeness(self, change: Change) -> Hashable:
        old, new = self._surfaces[change.surface]
        scope = old.get(change.symbol) or new.get(change.symbol)
        if scope:
            return scope.origin or (change.name, frozenset(scope.members))
        member = change.old or change.new
        if member and member.kind is Kind.MODULE:
            return change.symbol
        return change.name, change.old, change.new

    def _is_inherited_from(self, base: str, change: Change) -> bool:
        """A base with no golden explains a change if all its heirs have the member."""
        key = (change.surface, base, change.name)
        if key not in self._explains:
            heirs = self._heirs.get((change.surface, base), ())
            self._explains[key] = (
                "." in base
                and bool(heirs)
                and all(
                    change.name in old.members or change.name in new.members for old, new in heirs
                )
            )
        return self._explains[key] and change.name != "__init__"

    @cached_property
    def _heirs(self) -> dict[tuple[str, str], list[tuple[Scope, Scope]]]:
        heirs: dict[tuple[str, str], list[tuple[Scope, Scope]]] = defaultdict(list)
        for label, (old, new) in self._surfaces.items():
            public = {scope.origin for scope in old.values()}
            for path, scope in old.items():
                for base in scope.bases if path in new else ():
                    if base not in public:
                        heirs[label, base].append((scope, new[path]))
        return heirs
