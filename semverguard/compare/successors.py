"""Where a removed name probably went. A wrong hint is worse than none, so doubt gives none."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from difflib import SequenceMatcher

from msgspec.structs import replace

from semverguard.compare.classes import by_brevity
from semverguard.model.api import Form, Kind, Member, Surface
from semverguard.model.facts import Change
from semverguard.model.rules import REMOVALS, Rule

_MIN_NAME_SIMILARITY = 0.6
_MAX_CANDIDATES = 20
_FAMILY = 3  # A word that so many names of one scope have does not make two of them alike.
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")


def with_successors(changes: list[Change], old: Surface, new: Surface) -> list[Change]:
    if not any(change.fact.rule in REMOVALS for change in changes):
        return changes
    finder = _Finder(changes, old, new)
    return [
        replace(change, successor=finder.successor(change, change.old))
        if change.fact.rule in REMOVALS and change.old
        else change
        for change in changes
    ]


class _Finder:
    def __init__(self, changes: list[Change], old: Surface, new: Surface) -> None:
        self._old = old
        self._word_counts: dict[str, Counter[str]] = {}  # By scope.
        self._survivors: dict[str, list[str]] = defaultdict(list)  # Public names by definition.
        self._namesakes: dict[Hashable, list[str]] = defaultdict(list)
        self._siblings: dict[Hashable, list[str]] = defaultdict(list)
        for path, scope in new.items():
            for name, member in scope.members.items() if scope.form is Form.MODULE else ():
                symbol = f"{path}.{name}"
                if member.origin:
                    self._survivors[member.origin].append(symbol)
                is_new = path not in old or name not in old[path].members
                if is_new and (shape := _shape(symbol, member, new)):
                    self._namesakes[name, shape].append(symbol)
        for change in changes:
            arrival = change.new if change.fact.rule == Rule.MEMBER_ADDED else None
            if arrival and (shape := _shape(change.symbol, arrival, new)):
                self._siblings[change.symbol.rpartition(".")[0], shape].append(change.name)

    def successor(self, change: Change, member: Member) -> str | None:
        shape = _shape(change.symbol, member, self._old)
        if change.form is Form.MODULE:
            moved = self._survivors.get(member.origin or "") or self._namesakes.get(
                (change.name, shape)
            )
            if moved:
                return min(moved, key=by_brevity)
        parent = change.symbol.rpartition(".")[0]
        candidates = self._siblings.get((parent, shape), [])
        if len(candidates) > _MAX_CANDIDATES:
            return None
        alike = [name for name in candidates if self._are_alike(parent, name, change.name)]
        return f"{parent}.{alike[0]}" if len(alike) == 1 else None

    def _are_alike(self, parent: str, one: str, other: str) -> bool:
        """Among many a `Lib...Warning`, only what stands between those words counts."""
        if not are_similar(one, other):
            return False
        if parent not in self._word_counts:
            names = self._old[parent].members if parent in self._old else ()
            self._word_counts[parent] = Counter(w for name in names for w in set(_words(name)))
        counts, pair = self._word_counts[parent], (_words(one), _words(other))
        common = {word for word in pair[0] if word in pair[1] and counts[word] >= _FAMILY}
        first, second = ("".join(w for w in words if w not in common) for words in pair)
        return are_similar(first, second)


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _shape(symbol: str, member: Member, surface: Surface) -> Hashable:
    """What a renaming or a move would leave as it was. None where there is too little to go by."""
    if member.kind in (Kind.MODULE, Kind.CLASS) and symbol in surface:
        return member.kind, frozenset(surface[symbol].members), len(surface[symbol].bases)
    if member.signature:
        return tuple(parameter.name for parameter in member.signature.parameters), member.style
    return member.value


def are_similar(one: str, other: str) -> bool:
    matcher = SequenceMatcher(None, one.lower().replace("_", ""), other.lower().replace("_", ""))
    return matcher.ratio() >= _MIN_NAME_SIMILARITY
