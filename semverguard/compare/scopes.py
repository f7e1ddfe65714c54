"""Walking two surfaces side by side."""

from collections.abc import Collection, Iterator
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from semverguard.compare.classes import Ancestry, Lineages, by_brevity, class_facts, option_classes
from semverguard.compare.constructors import inherited_breaks
from semverguard.compare.distribution import never_imported, new_lacks, unloaded
from semverguard.compare.hooks import subclassing_facts
from semverguard.compare.members import member_facts
from semverguard.compare.pair import ApiPair
from semverguard.compare.presence import (
    added,
    addition_fact,
    inherits,
    lost_constructor,
    lost_in_handover,
    lost_value_fact,
    removal_fact,
    removed,
    unless_inherited,
)
from semverguard.compare.special_methods import is_offer, is_promised
from semverguard.compare.unlisted_names import lost_maker, unlisted_losses
from semverguard.model.api import (
    CONSTRUCTOR,
    Form,
    Kind,
    Member,
    Role,
    Scope,
    Surface,
    members_along,
)
from semverguard.model.facts import Change, Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import FOR_HEIRS, Rule
from semverguard.model.types import head, union_members
from semverguard.model.uses import Build, Call, Import, Read, Subclass

_CONTAINERS = (Kind.MODULE, Kind.CLASS)
_HOLDERS = {"list", "tuple", "set", "frozenset", "dict", "Sequence", "Mapping", "Iterable", "None"}
_HOLDERS |= {"Collection", "Iterator", "AsyncIterator", "Generator", "AsyncGenerator"}
# Most members of an edited file differ only in their lines.
_meaning = attrgetter(
    *(set(Member.__struct_fields__) - {"origin", "location", "doc", "gives", "presumed_in"})
)


class _Found(NamedTuple):
    """A fact about one member of a scope or, where the name is empty, about the scope itself."""

    name: str
    fact: Fact
    follows: Fact | None = None


class SurfaceWalk:
    """Every change between two surfaces, under every name. Each distinct pair is compared once."""

    def __init__(self, label: str, old: Surface, new: Surface, pair: ApiPair) -> None:
        self._label, self._old, self._new = label, old, new
        self._pair = pair
        self._dead = never_imported(old)
        self._lineages = Lineages(old, new, pair)
        self._by_scopes: dict[tuple[Scope, Scope], list[_Found]] = {}
        self._alike: dict[int, Member] = {}  # By the old one's identity. Most are inherited.
        self._by_members: dict[tuple[str, int, int], list[Fact]] = {}

    def changes(self, only: Collection[str] | None = None) -> Iterator[Change]:
        for path, old in self._old.items():
            if only is not None and path not in only:
                continue
            new = self._new.get(path) or self._stand_in(path)
            if self._dead and self._module_of(path) in self._dead:
                continue
            if new and self._holds_options(path):
                continue
            if lacks := list(new_lacks(old, new, self._pair)) if new else []:
                for lack, fact in lacks:
                    change = Change(
                        fact, path, self._label, form=Form.MODULE, location=lack.location
                    )
                    yield replace(change, holders=(old, new)) if new and fact.doubts else change
                if any(
                    lack.importer == path and (lack.is_foreign or not lack.target)
                    for lack, _ in lacks
                ):
                    continue  # All that it held went with it.
            if new is None:
                yield from self._scope_gone(path, old)
            elif (old.form is Form.MODULE) == (new.form is Form.MODULE):
                missing = {lack.target for lack, _ in lacks}
                yield from (c for c in self._between(path, old, new) if c.symbol not in missing)
            elif only and path in self._pair.old.eclipsed and old.form is Form.MODULE:
                said, witness = Phrase.HIDDEN_MODULE_REMOVED(), Import("dotted")
                gone = Fact(Rule.MEMBER_REMOVED, said, breaks=witness)
                yield self._change(_Found("", gone), path, old, None)
        for path in self._new.keys() - self._old.keys() if only is None else ():
            if self._stands_alone(path, self._new, self._old):
                scope = self._new[path]
                yield self._change(_Found("", added(_as_member(scope))), path, None, scope)

    def handed_out(self) -> Iterator[Change]:
        """The changes in classes that have no public name, each by the shortest way to it."""
        pair = self._pair
        public = {scope.origin for scope in self._old.values()}
        paths = sorted(self._old.keys() & self._new.keys(), key=by_brevity)
        pending = [
            (path, self._old[path], self._new[path])
            for path in paths
            if self._old[path] not in self._dead
        ]
        seen: set[object] = set()
        for path, old, new in pending:  # The list is its own queue.
            if (old, new) in seen:
                continue
            seen.add((old, new))
            for name, member in old.members.items():
                if member.gives is None or member.gives in public:
                    continue
                other = new.members.get(name)
                if (
                    not other
                    or (member.gives, other.gives) in seen
                    or way_through(member) != way_through(other)
                ):
                    continue
                before, after = (
                    pair.old.definitions.get(member.gives),
                    pair.new.definitions.get(other.gives or ""),
                )
                # An annotation that names a base or a protocol instead hands out the same object.
                if (
                    before
                    and after
                    and before.form is after.form
                    and after.origin not in before.bases
                ):
                    seen.add((member.gives, other.gives))
                    pending.append((way := f"{path}.{name}{way_through(member)}", before, after))
                    changes = self._between(way, before, after)
                    yield from filter(_concerns_instances, changes)

    def _module_of(self, path: str) -> Scope | None:
        while path and not (path in self._old and self._old[path].form is Form.MODULE):
            path = path.rpartition(".")[0]
        return self._old.get(path)

    def _holds_options(self, path: str) -> bool:
        """Whether it is such a class as a model's `Config`, which shows in the model itself."""
        parent, _, name = path.rpartition(".")
        owner = self._old.get(parent)
        bases = self._pair.foreign_bases(owner) if owner else ()
        return any(name in option_classes(base) for _, base in bases)

    def _between(self, path: str, old: Scope, new: Scope) -> Iterator[Change]:
        if (old, new) not in self._by_scopes:
            self._by_scopes[old, new] = list(self._compare(path, old, new))
        for found in self._by_scopes[old, new]:
            yield self._change(found, path, old, new)

    def _change(self, found: _Found, path: str, old: Scope | None, new: Scope | None) -> Change:
        name, fact, follows = found
        scopes = [scope for scope in (old, new) if scope]
        return Change(
            fact,
            f"{path}.{name}" if name else path,
            self._label,
            name,
            old.members.get(name) if old else None,
            new.members.get(name) if new else None,
            scopes[0].form,
            scopes[-1].locate(name),
            tuple(scope.location.path for scope in scopes if scope.location),
            follows=follows,
            lineage=(scopes[0].origin or path, *scopes[0].bases)
            * (scopes[0].form is not Form.MODULE),
            demands=old.demands if old and isinstance(fact.breaks, Subclass | Build) else (),
            holders=(scopes[0], scopes[-1]) if fact.doubts else None,
        )

    def _stand_in(self, path: str) -> Scope | None:
        return self._pair.new.stand_in(self._new, path)

    def _compare(self, path: str, old: Scope, new: Scope) -> Iterator[_Found]:
        ancestry = Ancestry()
        if old.form is not Form.MODULE:
            ancestry = self._lineages.compare(old, new)
            wholes = [*ancestry.facts, *class_facts(old, new, self._pair)]
            if not _is_final(self._old, path):  # Else users were told not to derive from it.
                wholes += subclassing_facts(old, new)
            yield from (_Found("", fact) for fact in wholes)
        yield from (_Found(*found) for found in unloaded(old, new))
        if lost := lost_maker(old, new, self._pair):
            yield _Found("", lost)
        if lost := unlisted_losses(old, new, self._pair):
            yield _Found("__getattr__", lost)
        if old.members == new.members:
            return
        alike = self._alike
        by_rule = {fact.rule: fact for fact in ancestry.facts}
        for name, before in old.members.items():
            after = new.members.get(name)
            if alike.get(id(before)) is after is not None or not is_promised(name, old):
                continue
            is_optional = after is not None and after.role is Role.CONDITIONAL is not before.role
            if name in ancestry.lost_options and (after is None or is_optional):
                yield _Found(name, removed(before, Read()), ancestry.lost_options[name])
            elif is_optional and inherits(new, name, self._pair):
                continue
            elif after is None:
                follows = by_rule.get(Rule.BASE_REMOVED) if name in ancestry.lost_members else None
                for fact in self._no_longer_public(path, name, old, new):
                    yield _Found(name, fact, follows)
            elif _meaning(after) == _meaning(before):
                alike[id(before)] = after
            elif after.role is Role.DECLARED and before.role is Role.ORDINARY:
                yield _Found(name, lost_value_fact(name, old, new, self._pair))
            else:
                facts = (
                    self._constructor_facts(path, old, new)
                    if name == CONSTRUCTOR
                    else self._member_facts(path, name, before, after)
                )
                yield from (_Found(name, fact) for fact in facts)
        for name in sorted(new.members.keys() - old.members.keys()):
            if gain := self._newly_public(path, name, old, new):
                with_base = name in ancestry.gained_members and gain.rule == Rule.MEMBER_ADDED
                yield _Found(name, gain, by_rule.get(Rule.BASE_ADDED) if with_base else None)

    def _constructor_facts(self, path: str, old: Scope, new: Scope) -> list[Fact]:
        before, after = old.members[CONSTRUCTOR], new.members[CONSTRUCTOR]
        if lost := lost_constructor(old, new, self._pair):
            return [lost]
        facts = inherited_breaks(old, new, self._pair)
        facts = facts or self._member_facts(path, CONSTRUCTOR, before, after)
        return [unless_inherited(fact, old, new, self._pair) for fact in facts]

    def _member_facts(self, path: str, name: str, old: Member, new: Member) -> list[Fact]:
        if old.kind is Kind.FUNCTION and new.kind is Kind.CLASS:
            holds = self._new.get(f"{path}.{name}") or self._stand_in(f"{path}.{name}")
            return member_facts(name, old, new, holds, self._pair)
        key = (name, id(old), id(new))
        if key not in self._by_members:
            self._by_members[key] = member_facts(name, old, new, None, self._pair)
        return self._by_members[key]

    def _no_longer_public(self, path: str, name: str, old: Scope, new: Scope) -> list[Fact]:
        before = old.members[name]
        if before.kind is Kind.MODULE and self._old.get(f"{path}.{name}") in self._dead:
            return []
        left_all = old.has_all and new.has_all and before.role is not Role.SERVED
        if name in new.importable and not left_all:
            facts = member_facts(
                name, before, new.importable[name], self._stand_in(f"{path}.{name}"), self._pair
            )
            if new.has_all and not old.has_all:
                facts.append(Fact(Rule.MEMBER_UNLISTED, Phrase.UNLISTED()))
            return facts
        if before.kind is Kind.MODULE and f"{path}.{name}" in self._new:
            return []  # Its parent stopped listing it, but it has a golden of its own.
        fact = removal_fact(name, before, old, new, self._pair)
        return [fact] if fact else []

    def _newly_public(self, path: str, name: str, old: Scope, new: Scope) -> Fact | None:
        member = new.members[name]
        if not is_offer(name, new):
            return None
        # Respelling an import, or dropping `__all__`, promises nothing new. Listing a name does.
        if not new.has_all and name in old.importable:
            return None
        if member.kind is Kind.MODULE and f"{path}.{name}" in self._old:
            return None
        return addition_fact(name, member, old, self._pair)

    def _scope_gone(self, path: str, old: Scope) -> Iterator[Change]:
        parent, _, name = path.rpartition(".")
        member = _as_member(old)
        listed = self._new[parent].members.get(name) if parent in self._new else None
        if listed and listed.kind is member.kind:
            fact = Fact(Rule.COVERAGE_LOST, Phrase.UNRECORDED())
            yield self._change(_Found(name, fact), parent, self._old.get(parent), self._new[parent])
        elif listed and listed.kind is Kind.UNKNOWN and old.form is not Form.MODULE:
            heir = listed.origin
            for found in lost_in_handover(old, heir, self._pair) if heir else ():
                change = self._change(_Found(*found), path, old, None)
                yield replace(change, location=listed.location or change.location)
        elif self._stands_alone(path, self._old, self._new):
            is_module = old.form is Form.MODULE
            witness = Import("dotted") if is_module else Read()
            yield self._change(_Found("", removed(member, witness)), path, old, None)

    def _stands_alone(self, path: str, surface: Surface, other: Surface) -> bool:
        """Whether no parent answers for a scope that only `surface` has."""
        parent, _, name = path.rpartition(".")
        if name == "__metaclass__":
            return False
        listed = surface[parent].members.get(name) if parent in surface else None
        if listed and listed.kind in _CONTAINERS:
            return False
        if parent in other and name in other[parent].members and not listed:
            return False
        while parent and parent not in surface:
            parent = parent.rpartition(".")[0]
        return not parent or parent in other


def _concerns_instances(change: Change) -> bool:
    """Nobody derives from, builds or calls through a class that they are only handed."""
    witness = change.fact.breaks
    if change.name in ("", CONSTRUCTOR) or (isinstance(witness, Call) and witness.on_class):
        return False
    return change.fact.rule not in (*FOR_HEIRS, Rule.RECORD_CHANGED)


def _is_final(surface: Surface, path: str) -> bool:
    member = members_along(surface, path).get(path)
    return member is not None and member.is_final


def _as_member(scope: Scope) -> Member:
    return Member(Kind.MODULE if scope.form is Form.MODULE else Kind.CLASS)


def way_through(member: Member) -> str:
    """What follows the member's name, to reach the class that it gives."""
    note = member.signature.returns if member.signature else member.annotation
    is_within = note is not None and all(head(each) in _HOLDERS for each in union_members(note))
    return "()" * (member.kind is Kind.FUNCTION) + "[0]" * is_within
