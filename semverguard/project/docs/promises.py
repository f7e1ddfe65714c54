"""From what the docs mention to the names of an API that they promise."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from semverguard.model.api import CONSTRUCTOR, Api, Doc, Form, Kind, Member, Role, Scope, is_private
from semverguard.model.facts import Change
from semverguard.model.rules import FOR_HEIRS, REMOVALS, Rule
from semverguard.model.types import Listed, Named, Type, Union, head
from semverguard.project.docs.mentions import Mentions
from semverguard.project.docs.names import Name, Names
from semverguard.project.docs.pages import is_readme
from semverguard.project.docs.reference import Reference
from semverguard.project.docs.sources import Sources

_RECORDS = (Form.ENUM, Form.NAMED_TUPLE, Form.TYPED_DICT, Form.PROTO, Form.PROTOCOL)
# Users reach `_Cursor` in `connect().cursor()`. Past that, a private class is the library's own.
_PRIVATE_REACH = 2


class How(Enum):
    RENDERED = auto()
    USED = auto()
    EXPORTED = auto()  # By the top-level package, or in the `__all__` of a documented module.
    TAKEN = auto()  # By a documented function.
    GIVEN = auto()  # As a documented result or attribute.


_BY_SIGNATURE = (How.TAKEN, How.GIVEN)


class Promise(NamedTuple):
    how: How
    source: str  # The page, the package, or the name whose signature has it.
    depth: int = 0  # How many signatures lie between it and a name that the docs have.
    is_direct: bool = False  # It is in the signature of a name that a page itself has.


class Promises:
    """A promise holds for a definition, and so for each of its aliases."""

    def __init__(self, mentions: Mentions, api: Api, sources: Sources) -> None:
        self._mentions, self._names = mentions, Names(api)
        self._promised: dict[str, Promise] = {}
        self._followed: dict[tuple[str, How, bool], int] = {}  # The least depth so far.
        self._within: dict[str, Promise] = {}  # The paths through which names are promised.
        self._derived: set[str] = set()  # The classes that users are led to derive from.
        self._pending: deque[tuple[Name, Promise]] = deque()
        self._public = {self._names.key(n) for each in self._names.by_last.values() for n in each}
        self.reference = Reference(mentions, self._names, sources)
        # A page that renders a class has chosen among what that inherits, too.
        self._bases = {base for s in self.reference.scopes for base in self._names.bases(s)}
        for name, page in self.reference.shown.values():
            self._add(name, Promise(How.RENDERED, page))
        self._add_uses()
        # How many names each page is the first to promise.
        self.pages = Counter(promise.source for promise in self._promised.values())
        if not self.pages:
            return
        self._add_exports()
        self._add_listed()
        while self._pending:
            self._follow(*self._pending.popleft())

    @property
    def has_reference(self) -> bool:
        """Whether a page lists the API. Guides alone leave out much that is meant for users."""
        return any(
            not (self._names.is_module(name.path) or is_readme(page))
            for name, page in self.reference.shown.values()
        )

    def unpromised(self) -> tuple[list[str], int]:
        """The definitions in modules that have no promise, and how many there are in all."""
        paths: dict[str, str] = {}
        for name in (name for each in self._names.by_last.values() for name in each):
            if name.member and name.member.kind is not Kind.MODULE:
                key = self._names.key(name)
                paths[key] = min(paths.get(key, name.path), name.path, key=len)
        return sorted(path for key, path in paths.items() if key not in self._promised), len(paths)

    def covers(self, change: Change) -> bool:
        """Nobody derives from what they are only given, or calls what they only hand in."""
        promise, rule = self.of(change.symbol), change.fact.rule
        if rule in FOR_HEIRS and self._is_derived(change.symbol.rpartition(".")[0]):
            return True  # Users may derive from it, whichever member the change is to.
        if promise and promise.how in _BY_SIGNATURE and self._goes_unnoticed(change):
            return False
        if promise and promise.how is How.GIVEN and change.old:
            return rule not in FOR_HEIRS or self._is_derived(change.symbol)
        if promise and promise.how is How.TAKEN and change.old:
            return change.old.role is not Role.ABSTRACT or rule not in REMOVALS
        return promise is not None

    def of(self, symbol: str) -> Promise | None:
        holder, _, name = re.split(r"[(\[]", symbol)[0].rpartition(".")
        symbol = f"{holder}.{name}".lstrip(".")  # What is handed out goes with what gives it.
        scope = self._names.scopes.get(holder)
        member = scope.members.get(name) if scope else None
        if found := self._promised.get(self._names.key(Name(symbol, member))):
            return found
        if scope and scope.form is not Form.MODULE:
            # What a class must gain, or an operator that it loses, is a change to the class.
            is_operator = name.startswith("__") and name != CONSTRUCTOR
            return self.of(holder) if member is None or is_operator else None
        inner = self._names.scopes.get(symbol)
        if inner and inner.form is Form.MODULE:
            # What it defines may be promised only where another module exports it.
            return self._within.get(symbol)
        return self.of(holder) if holder and not (member or inner) else None

    def _goes_unnoticed(self, change: Change) -> bool:
        """Whether it is nothing to the users of a class that only a signature shows."""
        holder, _, word = change.symbol.rpartition(".")
        if change.new is None:
            return False
        if change.new.role is Role.REQUIRED_KEY and change.old is None:
            key = self._names.key(Name(holder, None))  # Only those who make one must supply it.
            return all((key, How.TAKEN, direct) not in self._followed for direct in (True, False))
        # No page shows an operator that such a class gains.
        return change.fact.rule is Rule.MEMBER_ADDED and word.startswith("__")

    def _is_derived(self, path: str) -> bool:
        return self._names.key(Name(path, None)) in self._derived

    def _add(self, name: Name, promise: Promise) -> None:
        key = self._names.key(name)
        first = self._promised.setdefault(key, promise)
        if first is promise or promise.how not in _BY_SIGNATURE:
            holder = name.path
            while (holder := holder.rpartition(".")[0]) and holder not in self._within:
                self._within[holder] = promise
        # A class may be both taken and given, and each promises other members.
        way = (key, promise.how, promise.is_direct)
        is_nearer = promise.depth < self._followed.get(way, promise.depth + 1)
        if is_nearer and (first is promise or first.how in _BY_SIGNATURE):
            self._followed[way] = promise.depth
            self._pending.append((name, promise))

    def _add_uses(self) -> None:
        for dotted, page in sorted(self._mentions.dotted.items()):
            head = dotted.partition(".")[0]
            if head in self._names.scopes or _is_distinctive(head):
                for name in (name for way in self._names.walk(dotted) for name in way):
                    self._add(name, Promise(How.USED, page))
        for word, page in sorted(self._mentions.words.items()):
            for name in self._names.by_last.get(word, ()) if _is_distinctive(word) else ():
                self._add(name, Promise(How.USED, page))

    def _add_exports(self) -> None:
        for path, scope in self._names.scopes.items():
            above = self._names.scopes.get(path.rpartition(".")[0])
            # A namespace package has no file, and exports nothing.
            if above is None or (above.location is None and above.form is Form.MODULE):
                self._add(Name(path, None), Promise(How.EXPORTED, path))
                for name in _exports(path, scope):
                    self._add(name, Promise(How.EXPORTED, path))

    def _add_listed(self) -> None:
        """The `__all__` of each module that the reference shows, with members or without."""
        for path in (name.path for name, _ in self.reference.shown.values()):
            scope = self._names.scopes.get(path)
            for name in _exports(path, scope) if scope and scope.has_all else ():
                if self._names.key(name) not in self.reference.excluded:
                    self._add(name, Promise(How.EXPORTED, path))

    def _follow(self, name: Name, promise: Promise) -> None:
        depth, is_direct = promise.depth + 1, promise.how in (How.RENDERED, How.USED)
        for origin, how in _classes_in(name.member, promise.how):
            is_near = depth <= _PRIVATE_REACH or origin in self._public
            if origin in self._names.definitions and is_near:
                reached = Name(origin, Member(Kind.CLASS, origin=origin))
                self._add(reached, Promise(how, name.path, depth, is_direct))
                # Where the reference shows an heir of the class, users derive from that instead.
                has_heir = self._names.definitions[origin] in self._bases
                if how is How.TAKEN and is_direct and not has_heir:
                    self._derived.add(origin)
        scope = self._names.scope(name)
        if scope is None:
            return
        made = scope.members.get(CONSTRUCTOR)
        fields = {p.name for p in made.signature.parameters} if made and made.signature else set()
        for word, member in scope.members.items():
            inner = Name(f"{name.path}.{word}", member)
            page = self._mentions.words.get(word)
            if scope.form is not Form.MODULE:
                page = page or self._mentions.attributes.get(word)
                is_field = scope.form in _RECORDS or word in fields
                if is_field or self._comes_with(scope, word, promise):
                    self._add(inner, promise)
            if page and promise.how is not How.TAKEN:
                self._add(
                    inner, promise if promise.how in _BY_SIGNATURE else Promise(How.USED, page)
                )

    def _comes_with(self, scope: Scope, word: str, promise: Promise) -> bool:
        """Whether a promise of a class takes in this member."""
        member = scope.members[word]
        if word.startswith("__"):  # Nobody needs to make what is only handed to them.
            return word != CONSTRUCTOR or promise.how is not How.GIVEN
        if promise.how is How.TAKEN:  # Users make one, or derive from it. The library calls it.
            is_hook = member.body is not None and member.body.is_hook
            return member.role is Role.ABSTRACT or (is_hook and scope.origin in self._derived)
        if scope in self.reference.scopes:
            return False  # Its page has chosen.
        is_described = member.kind is not Kind.FUNCTION or self._names.has_docstring(scope, word)
        if promise.how is How.GIVEN:
            return is_described or (promise.is_direct and not _describes_methods(scope))
        return is_described or scope not in self._bases


@lru_cache(maxsize=1)  # It is asked for each member in turn.
def _describes_methods(scope: Scope) -> bool:
    """If not, the lack of a docstring does not mark a method as internal."""
    methods = (m for word, m in scope.members.items() if m.kind is Kind.FUNCTION and word[0] != "_")
    return any(method.doc is Doc.GIVEN for method in methods)


def _exports(path: str, module: Scope) -> Iterator[Name]:
    for word, member in module.members.items():
        if member.kind is not Kind.MODULE and not is_private(word):
            yield Name(f"{path}.{word}", member)


def _is_distinctive(word: str) -> bool:
    """A plain word in lower case is as likely an argument, a variable or a value."""
    return len(word) > 2 and (not word.islower() or "_" in word)


def _classes_in(member: Member | None, how: How) -> Iterator[tuple[str, How]]:
    if member is None:
        return
    held = How.TAKEN if how is How.TAKEN else How.GIVEN
    # An attribute that holds a class, and not an instance, is the library's own wiring.
    if head(member.annotation) != "type":
        yield from _classes_of(member.annotation, held)
    if member.gives and member.kind is Kind.FUNCTION:  # With no annotation, its body may show it.
        yield member.gives, How.GIVEN
    for signature in filter(None, (member.signature, *member.overloads)):
        yield from _classes_of(signature.returns, How.GIVEN)
        for parameter in signature.parameters:
            if parameter.name[0] != "_":
                yield from _classes_of(parameter.annotation, How.TAKEN)


def _classes_of(annotation: Type | None, how: How) -> Iterator[tuple[str, How]]:
    match annotation:
        case Named(origin=origin, arguments=inner):
            yield origin, how
        case Union(members=inner):
            pass
        case Listed(members=inner):  # The parameters of a callback are given to whoever writes it.
            how = How.GIVEN if how is How.TAKEN else How.TAKEN
        case _:
            return
    for each in inner:
        yield from _classes_of(each, how)
