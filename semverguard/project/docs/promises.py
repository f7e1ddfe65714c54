"""From what the docs mention to the names of an API that they promise."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from semverguard.model.api import CONSTRUCTOR, Api, Doc, Form, Kind, Member, Role, Scope, is_private
from semverguard.model.facts import Change
from semverguard.model.rules import FOR_HEIRS, REMOVALS
from semverguard.model.types import Named, head, parts
from semverguard.project.docs.mentions import Members, Mentions, Rendered
from semverguard.project.docs.pages import is_readme

_RECORDS = (Form.ENUM, Form.NAMED_TUPLE, Form.TYPED_DICT, Form.PROTO, Form.PROTOCOL)


class How(Enum):
    RENDERED = auto()
    USED = auto()
    EXPORTED = auto()  # By the top-level package.
    TAKEN = auto()  # By a documented function.
    GIVEN = auto()  # As a documented result or attribute.


_BY_SIGNATURE = (How.TAKEN, How.GIVEN)


class Promise(NamedTuple):
    how: How
    source: str  # The page, the package, or the name whose signature has it.


class _Name(NamedTuple):
    path: str
    member: Member | None  # A top-level package is no member.


class Promises:
    """A promise holds for a definition, and so for each of its aliases."""

    def __init__(self, mentions: Mentions, api: Api) -> None:
        self._mentions, self._api = mentions, api
        self._scopes = {
            path: scope for each in api.surfaces.values() for path, scope in each.items()
        }
        self._promised: dict[str, Promise] = {}
        self._followed: set[tuple[str, How]] = set()
        self._opened: set[tuple[Scope, Members]] = set()
        self._pending: deque[tuple[_Name, Promise]] = deque()
        self._by_last: dict[str, list[_Name]] = defaultdict(list)
        for path, scope in self._scopes.items():
            for name, member in scope.members.items() if scope.form is Form.MODULE else ():
                self._by_last[name].append(_Name(f"{path}.{name}", member))
        for entry in mentions.rendered:
            self._render(entry)
        self._rendered = {scope for scope, _ in self._opened}
        self._add_uses()
        # How many names each page is the first to promise.
        self.pages = Counter(promise.source for promise in self._promised.values())
        if not self.pages:
            return
        self._add_exports()
        while self._pending:
            self._follow(*self._pending.popleft())

    @property
    def is_more_than_readme(self) -> bool:
        return not all(map(is_readme, self.pages))

    def covers(self, change: Change) -> bool:
        """Nobody derives from what they are only given, or calls what they only hand in."""
        promise, rule = self.of(change.symbol), change.fact.rule
        if promise and promise.how is How.GIVEN and change.old:
            return rule not in FOR_HEIRS
        if promise and promise.how is How.TAKEN and change.old:
            return change.old.role is not Role.ABSTRACT or rule not in REMOVALS
        return promise is not None

    def of(self, symbol: str) -> Promise | None:
        holder, _, name = re.split(r"[(\[]", symbol)[0].rpartition(".")
        symbol = f"{holder}.{name}".lstrip(".")  # What is handed out goes with what gives it.
        scope = self._scopes.get(holder)
        member = scope.members.get(name) if scope else None
        if found := self._promised.get(self._key(_Name(symbol, member))):
            return found
        if scope and scope.form is not Form.MODULE:
            # What a class must gain, or an operator that it loses, is a change to the class.
            is_operator = name.startswith("__") and name != CONSTRUCTOR
            return self.of(holder) if member is None or is_operator else None
        inner = self._scopes.get(symbol)
        if inner and inner.form is Form.MODULE:
            paths = (
                f"{symbol}.{name}"
                for name, each in inner.members.items()
                if self._is_at(each, symbol)
            )
            return next(filter(None, map(self.of, paths)), None)
        return self.of(holder) if holder and not (member or inner) else None

    def _is_at(self, member: Member, module: str) -> bool:
        return member.kind is not Kind.MODULE or (member.origin or f"{module}.").startswith(
            f"{module}."
        )

    def _key(self, name: _Name) -> str:
        scope = self._scopes.get(name.path)
        return (name.member and name.member.origin) or (scope and scope.origin) or name.path

    def _scope(self, name: _Name) -> Scope | None:
        return self._scopes.get(name.path) or self._api.definitions.get(self._key(name))

    def _add(self, name: _Name, promise: Promise) -> None:
        key = self._key(name)
        first = self._promised.setdefault(key, promise)
        # A class may be both taken and given, and each promises other members.
        if (first is promise or first.how in _BY_SIGNATURE) and (
            key,
            promise.how,
        ) not in self._followed:
            self._followed.add((key, promise.how))
            self._pending.append((name, promise))

    def _walk(self, dotted: str) -> list[list[_Name]]:
        """The names along each way to read it. It may start at a class, or in a private module."""
        words = dotted.split(".")
        size = next((n for n in range(len(words), 0, -1) if self._is_module(words[:n])), 0)
        starts = [_Name(".".join(words[:size]), None)] if size else []
        if not size or (words[size:] and words[size].startswith("_")):
            size = next((n for n, word in enumerate(words) if n >= size and word[:1] != "_"), 0) + 1
            starts = self._by_last.get(words[size - 1], [])
        ways = []
        for start in starts:
            way = [start]
            for word in words[size:]:
                scope = self._scope(way[-1])
                if not (
                    member := scope and (scope.members.get(word) or scope.importable.get(word))
                ):
                    break
                way.append(_Name(f"{way[-1].path}.{word}", member))
            ways.append(way)
        return ways

    def _is_module(self, words: list[str]) -> bool:
        scope = self._scopes.get(".".join(words))
        return scope is not None and scope.form is Form.MODULE

    def _render(self, entry: Rendered) -> None:
        promise = Promise(How.RENDERED, entry.page)
        found = (
            [_Name(path, None) for path in self._scopes if self._is_module([path])]
            if not entry.names
            else []
        )
        for dotted in entry.names:
            last = dotted.rpartition(".")[2]
            ways = [way for way in self._walk(dotted) if f".{way[-1].path}".endswith(f".{last}")]
            if found := [way[-1] for way in ways]:
                break
        else:  # A module may import what it shows without making it public.
            found = found or [
                n
                for name in entry.names[-1:]
                for n in self._by_last.get(name.rpartition(".")[2], ())
            ]
        for name in found:
            self._show(name, entry, promise)

    def _show(self, name: _Name, entry: Rendered, promise: Promise) -> None:
        self._add(name, promise)
        scope = self._scope(name)
        if scope is None or ((scope, entry.members) in self._opened and not entry.listed):
            return
        self._opened.add((scope, entry.members))
        inner = entry._replace(
            listed=(), members=Members.DESCRIBED if entry.members is Members.NONE else entry.members
        )
        for word, member in scope.members.items():
            if member.kind is Kind.MODULE:
                is_shown = entry.has_submodules and self._is_at(member, name.path)
            elif entry.members is Members.NONE or (entry.is_hidden and entry.is_hidden(word)):
                is_shown = False
            else:
                is_shown = entry.members is Members.ALL or self._is_described(scope, word, member)
            if is_shown or word in entry.listed:
                self._show(_Name(f"{name.path}.{word}", member), inner, promise)

    def _is_described(self, scope: Scope, word: str, member: Member) -> bool:
        """An override inherits its docstring. A name in `__all__` is meant, with or without one."""
        if member.doc is not Doc.NONE or scope.has_all:
            return True
        bases = filter(None, map(self._api.definitions.get, scope.bases))
        return any(base.members[word].doc is Doc.GIVEN for base in bases if word in base.members)

    def _add_uses(self) -> None:
        for dotted, page in sorted(self._mentions.dotted.items()):
            head = dotted.partition(".")[0]
            if head in self._scopes or _is_distinctive(head):
                for name in (name for way in self._walk(dotted) for name in way):
                    self._add(name, Promise(How.USED, page))
        for word, page in sorted(self._mentions.words.items()):
            for name in self._by_last.get(word, ()) if _is_distinctive(word) else ():
                self._add(name, Promise(How.USED, page))

    def _add_exports(self) -> None:
        for path, scope in self._scopes.items():
            above = self._scopes.get(path.rpartition(".")[0])
            # A namespace package has no file, and exports nothing.
            if above is None or (above.location is None and above.form is Form.MODULE):
                promise = Promise(How.EXPORTED, path)
                self._add(_Name(path, None), promise)
                for word, member in scope.members.items():
                    if member.kind is not Kind.MODULE and not is_private(word):
                        self._add(_Name(f"{path}.{word}", member), promise)

    def _follow(self, name: _Name, promise: Promise) -> None:
        for origin, how in _classes_in(name.member, promise.how):
            if origin in self._api.definitions:
                self._add(_Name(origin, Member(Kind.CLASS, origin=origin)), Promise(how, name.path))
        scope = self._scope(name)
        if scope is None:
            return
        made = scope.members.get(CONSTRUCTOR)
        fields = {p.name for p in made.signature.parameters} if made and made.signature else set()
        for word, member in scope.members.items():
            inner = _Name(f"{name.path}.{word}", member)
            page = self._mentions.words.get(word)
            if scope.form is not Form.MODULE:
                page = page or self._mentions.attributes.get(word)
                if (
                    scope.form in _RECORDS
                    or word in fields
                    or self._comes_with(scope, word, promise)
                ):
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
        if promise.how not in _BY_SIGNATURE:
            return scope not in self._rendered
        if promise.how is How.TAKEN:  # Users make one, or derive from it. The library calls it.
            return member.role is Role.ABSTRACT
        return member.kind is not Kind.FUNCTION or self._is_described(scope, word, member)


def _is_distinctive(word: str) -> bool:
    """A plain word in lower case is as likely an argument, a variable or a value."""
    return len(word) > 2 and (not word.islower() or "_" in word)


def _classes_in(member: Member | None, how: How) -> Iterator[tuple[str, How]]:
    if member is None:
        return
    # An attribute that holds a class, and not an instance, is the library's own wiring.
    held = None if head(member.annotation) == "type" else member.annotation
    notes = [(held, How.TAKEN if how is How.TAKEN else How.GIVEN)]
    for signature in filter(None, (member.signature, *member.overloads)):
        notes.append((signature.returns, How.GIVEN))
        notes += ((p.annotation, How.TAKEN) for p in signature.parameters if p.name[0] != "_")
    for note, way in notes:
        yield from ((part.origin, way) for part in parts(note) if isinstance(part, Named))
