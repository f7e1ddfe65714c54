"""What two classes are as wholes: their ancestry, length and capabilities."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from semverguard.compare.class_index import conforms
from semverguard.compare.pair import ApiPair
from semverguard.compare.slots import slots_fact
from semverguard.compare.special_methods import is_promised
from semverguard.model.api import CONSTRUCTOR, Form, Kind, Scope, Surface, is_private
from semverguard.model.doubts import MayBeRespelled, MayBringBase, MayHaveBeenUnhashable
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.model.stdlib import is_stdlib
from semverguard.model.uses import Hash, IsInstance, Match, Read, Subscript, Unpack, Way

# Bases that say how a class is built, and that nobody tests for.
_SCAFFOLDING = {"object", "abc.ABC", "typing.Generic", "typing.Protocol", "enum.ReprEnum"}
_SIX_TYPES = {"six.text_type": "str", "six.binary_type": "bytes"}
_NO_CLASS = Scope(Form.CLASS, {})
_OLD_VERSION = re.compile(r"\.v\d+\.")


def by_brevity(name: str) -> tuple[int, int, str]:
    return name.count("."), len(name), name


def _short(name: str) -> str:
    return name.rpartition(".")[2]


def option_classes(base: Scope) -> list[str]:
    """The nested classes, such as `Config`, from which another project's base reads its options."""
    return [name for name, member in base.members.items() if member.kind is Kind.CLASS]


class Ancestry(NamedTuple):
    facts: tuple[Fact, ...] = ()
    # The members of the public bases that were lost, and of those that were gained.
    lost_members: frozenset[str] = frozenset()
    gained_members: frozenset[str] = frozenset()
    # The classes of options, such as `Config`, that only a superseded base read, with that fact.
    lost_options: Mapping[str, Fact] = {}


class Lineages:
    """Compares ancestry between two surfaces, by the bases' public names."""

    def __init__(self, old: Surface, new: Surface, pair: ApiPair) -> None:
        self._pair = pair
        self._old, self._new = _Classes(old, pair), _Classes(new, pair)
        before, after = self._old.public_names, self._new.public_names
        self._renamed = {origin for origin in {*before, *after} if before[origin] != after[origin]}

    def compare(self, old: Scope, new: Scope) -> Ancestry:
        if old.form is new.form is Form.TYPED_DICT:
            return Ancestry()  # Only its keys count, to a type checker and at run time.
        old, new = _respelled(old), _respelled(new)
        superseded = dict(_other_versions(self._old.third_party(old).values(), old, new))
        facts = list(superseded.values())
        options = {
            name: fact
            for base, fact in superseded.items()
            if _OLD_VERSION.search(base)
            for name in option_classes(self._pair.foreign(base) or _NO_CLASS)
        }
        is_alike = old.bases == new.bases and bool(old.open_because) == bool(new.open_because)
        if is_alike and self._renamed.isdisjoint(old.bases):
            return Ancestry(tuple(facts), lost_options=options)
        lost, lost_members = self._old.bases_missing_from(self._new, old, new)
        gained, gained_members = self._new.bases_missing_from(self._old, new, old)
        gained = [base for base in gained if not self._is_unproven(base, new)]
        if lost and all(self._is_unproven(base, old) or self._new.decides(base) for base in lost):
            facts.append(Fact(Rule.UNVERIFIABLE, Phrase.BASE_ACCEPTED(base=lost[0])))
            lost = []
        lost, unread = self._beyond_dependencies(lost, old, new)
        if unread:  # Each may be settled in its own way.
            for base in lost:
                doubts = tuple(MayBringBase(each, base) for each in unread)
                facts.append(replace(_bases_removed([base]), doubts=doubts))
        elif lost:
            facts.append(_bases_removed(lost))
        if gained:
            names, may_be_old = ", ".join(gained), tuple(map(MayBeRespelled, unread))
            said = Phrase.BASE_ADDED(bases=names)
            facts.append(Fact(Rule.BASE_ADDED, said, after=names, doubts=may_be_old))
        return Ancestry(tuple(facts), lost_members, gained_members, options)

    def _beyond_dependencies(
        self, lost: list[str], old: Scope, new: Scope
    ) -> tuple[list[str], list[str]]:
        """The lost bases that no known class of a dependency brings in, and the unread classes."""
        had, homes = self._old.third_party(old), {base.partition(".")[0] for base in lost}
        brought, unread = set(), []
        for name, base in sorted(self._new.third_party(new).items()):
            if name not in had or base.partition(".")[0] in homes:
                if known := self._pair.foreign(base):
                    brought |= brought_bases(known)
                else:
                    unread.append(base)
        lost = [base for base in lost if _short(base) not in brought]
        return lost, unread if lost else []

    def _is_unproven(self, name: str, scope: Scope) -> bool:
        """Whether a base goes by special methods alone, and the reader did not record those."""
        base = self._pair.standard(name)
        return base is not None and base.runtime_checkable and not conforms(scope, base)


def brought_bases(scope: Scope) -> set[str]:
    """The short names of what a class's heirs derive from too."""
    names = set(map(_short, scope.bases))
    return names | {"dict"} if scope.form is Form.TYPED_DICT else names


def _bases_removed(lost: list[str]) -> Fact:
    names = ", ".join(lost)
    said = Phrase.BASE_REMOVED(bases=names)
    return Fact(Rule.BASE_REMOVED, said, before=names, breaks=IsInstance(lost[0]))


def _respelled(scope: Scope) -> Scope:
    if _SIX_TYPES.keys().isdisjoint(scope.bases):
        return scope
    return replace(scope, bases=tuple(_SIX_TYPES.get(base, base) for base in scope.bases))


def _other_versions(bases: Iterable[str], old: Scope, new: Scope) -> Iterator[tuple[str, Fact]]:
    """`wire.v1.Model` is kept for old code, and is another class than `wire.Model`.

    Which of them a base is may also depend on the release of `wire` that the project requires.
    """
    for base in bases:
        current = _OLD_VERSION.sub(".", base)
        twins = (each for each in new.bases if _OLD_VERSION.sub(".", each) == current)
        twin = base if base in new.bases else next(twins, "")
        was, now = old.base_origins.get(base), new.base_origins.get(twin)
        if not (was and now):  # Then only a move away from the old one is sure.
            was, now = base, twin if twin == current else base
        if was != now:
            said = Phrase.BASE_SUPERSEDED(old=was, new=now)
            yield was, Fact(Rule.BASE_REMOVED, said, None, was, now, IsInstance(was))


def class_facts(old: Scope, new: Scope, pair: ApiPair) -> list[Fact]:
    facts = []
    if old.form is new.form is Form.NAMED_TUPLE and len(old.fields) != len(new.fields):
        said = Phrase.RESIZED(new=len(new.fields), old=len(old.fields))
        before, after = ", ".join(old.fields), ", ".join(new.fields)
        facts.append(Fact(Rule.RECORD_CHANGED, said, None, before, after, Unpack(old.fields)))
    was_dictionary = old.form is Form.TYPED_DICT and new.form is Form.CLASS
    if was_dictionary and "dict" not in new.bases and new.bases_complete:
        facts.append(_dictionary_fact(new, pair))
    facts += filter(None, (_match_fact(old, new), _subscript_fact(old, new), slots_fact(old, new)))
    if new.hashable is False and (unhashable := _hash_fact(old, pair)):
        facts.append(unhashable)
    elif old.runtime_checkable and new.form is Form.PROTOCOL and not new.runtime_checkable:
        facts.append(Fact(Rule.CAPABILITY_LOST, Phrase.NOT_CHECKABLE(), breaks=Read(Way.AS_CLASS)))
    return facts


def _dictionary_fact(new: Scope, pair: ApiPair) -> Fact:
    """A TypedDict has become a class, unless a dependency's base keeps it one."""
    doubts = tuple(MayBringBase(base, "dict") for base in pair.unread_bases(new))
    witness = IsInstance("dict")
    return Fact(Rule.RECORD_CHANGED, Phrase.NO_DICTIONARY(), breaks=witness, doubts=doubts)


def _hash_fact(old: Scope, pair: ApiPair) -> Fact | None:
    """For a class that is unhashable now."""
    lost = Fact(Rule.CAPABILITY_LOST, Phrase.UNHASHABLE(), breaks=Hash())
    if old.hashable is not None or old.form is not Form.CLASS or not old.bases_complete:
        return lost if old.hashable else None
    unread = pair.unread_bases(old)
    known = [base.hashable for _, base in pair.foreign_bases(old)]
    if not (known or unread) or not all(known):
        return None
    return replace(lost, doubts=tuple(map(MayHaveBeenUnhashable, unread)))


def _match_fact(old: Scope, new: Scope) -> Fact | None:
    # Nobody was promised a private field's place.
    before = tuple(takewhile(lambda name: not is_private(name), old.match_args or ()))
    after = new.match_args
    if not before or after is None or after[: len(before)] == before:
        return None
    made = [scope.members.get(CONSTRUCTOR) for scope in (old, new)]
    if len({member and member.signature for member in made}) > 1:
        return None  # The change to the constructor says it.
    return Fact(
        Rule.CAPABILITY_LOST, Phrase.MATCH_CHANGED(old=", ".join(before)), breaks=Match(before)
    )


def _subscript_fact(old: Scope, new: Scope) -> Fact | None:
    before, after = old.type_parameters, new.type_parameters
    # With a standard generic for its only base, a class takes any subscript.
    is_checked = not {"typing.Generic", "typing.Protocol"}.isdisjoint(new.bases)
    if not (before and after and (is_checked or after[0].variance == "unknown")):
        return None
    needed, needs = (sum(not each.has_default for each in side) for side in (before, after))
    if needs <= needed and len(before) <= len(after):
        return None
    count = len(before) if len(before) > len(after) else max(needed, 1)
    said = Phrase.REPARAMETRISED(old=count, new=needs if needs > count else len(after))
    return (
        Fact(Rule.CAPABILITY_LOST, said, breaks=Subscript(count))
        if not needs <= count <= len(after)
        else None
    )


class _Classes:
    def __init__(self, surface: Surface, pair: ApiPair) -> None:
        self.surface, self._pair = surface, pair
        self.public_names: dict[str, list[str]] = defaultdict(list)
        for path, scope in surface.items():
            if scope.origin and scope.form is not Form.MODULE:
                self.public_names[scope.origin].append(path)

    def bases_missing_from(
        self, other_side: "_Classes", scope: Scope, other: Scope
    ) -> tuple[list[str], frozenset[str]]:
        """The bases of `scope` that callers could test for and `other` lacks, and their members."""
        if not other.bases_complete and other.bases[-1:] != scope.bases[-1:]:
            return [], frozenset()  # The other list was cut short, so it proves nothing.
        held = {
            name
            for origin in (other.origin, *other.bases)
            for name in other_side.public_names.get(origin or "", ())
        }
        other_bases = set(other.bases)
        newcomers = {_short(base) for base in other_bases.difference(scope.bases)}
        missing: list[str] = []
        members: set[str] = set()
        implied: set[str] = set()
        for origin in scope.bases:
            names = [name for name in self.public_names.get(origin, ()) if name not in held]
            if not names:
                continue
            base = self.surface[names[0]]
            testable = list(filter(other_side.has_class, names))
            has_moved = _short(origin) in newcomers
            # A base that is gone altogether matters only for the members that went with it.
            went = base.members.keys() - other.members
            is_missed = any(is_promised(name, base) for name in went)
            if testable or (origin not in other_bases and not has_moved and is_missed):
                members.update(base.members)
                if origin not in implied:
                    missing.append(min(testable or names, key=by_brevity))
                implied.update(base.bases)
        foreign = [base for base in scope.bases if base not in implied and base not in other_bases]
        missing += self._missing_standard(foreign, other)
        kept = other_side.third_party(other)
        missing += [
            base
            for name, base in self.third_party(scope).items()
            if name not in kept and name not in newcomers and base in foreign
        ]
        return missing, frozenset(members)

    def has_class(self, path: str) -> bool:
        return path in self.surface and self.surface[path].form is not Form.MODULE

    def decides(self, path: str) -> bool:
        """Whether a class counts others as its heirs by a test of its own."""
        return path in self.surface and self.surface[path].runtime_checkable

    def third_party(self, scope: Scope) -> dict[str, str]:
        """Other distributions' bases, by short name, since their modules are often respelled."""
        return {
            _short(base): base
            for base in (scope.bases if scope.open_because else ())
            if not is_stdlib(base) and not self._pair.is_own(base)
        }

    def _missing_standard(self, bases: Iterable[str], other: Scope) -> list[str]:
        pair = self._pair
        missing = {
            base.origin: (name, base)
            for name in bases
            if name not in _SCAFFOLDING and not is_private(_short(name))
            if not pair.is_own(name) and (base := pair.standard(name))
            if not pair.passes_for(other, base)
        }
        implied = {origin for _, base in missing.values() for origin in base.bases}
        # `typing.List` only stands for `list`.
        return [
            origin if origin and "." not in origin else name
            for origin, (name, _) in missing.items()
            if origin not in implied
        ]
