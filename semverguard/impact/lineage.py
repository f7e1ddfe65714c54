"""The client's classes: where a name is found among their ancestors."""

from collections.abc import Sequence

from semverguard.compare.outcomes import Status
from semverguard.impact import names
from semverguard.impact.frames import Memory
from semverguard.impact.ledger import Issue, unresolved
from semverguard.impact.values import (
    OTHER,
    ClientClass,
    Foreign,
    Symbol,
    Value,
    is_of_library,
    join,
)
from semverguard.model.api import CONSTRUCTOR
from semverguard.model.dunders import OF_EVERY_OBJECT
from semverguard.source.resolve.mro import c3_merge

# Not classes to Python, but bases all the same.
_TYPING_BASES = ("NamedTuple", "TypedDict", "Protocol", "Generic")


def ancestors_of(bases: Sequence[Value]) -> tuple[Value, ...]:
    """In resolution order. A class of the library's stands for its own ancestors too."""
    real = [
        base
        for base in bases
        if not (isinstance(base, Foreign) and base.name.rpartition(".")[2] in _TYPING_BASES)
    ]
    lines = [(base, *base.ancestors) if isinstance(base, ClientClass) else (base,) for base in real]
    return c3_merge([*lines, real])


def inherited(
    cls: ClientClass, name: str, owner: Value, memory: Memory | None, skip_own: bool = False
) -> Value | Issue:
    """The member `name`. With a memory, what the client assigns to instances counts too."""
    order = cls.ancestors if skip_own else (cls, *cls.ancestors)
    own = [each for each in order if isinstance(each, ClientClass)]
    if memory and (assigned := _assigned(own, name, memory)):
        return assigned
    lost: Issue | None = None
    for index, ancestor in enumerate(order):
        if isinstance(ancestor, ClientClass):
            if name in ancestor.members:
                return ancestor.members[name]
        elif isinstance(ancestor, Symbol) and ancestor.is_class:
            found = names.attribute(ancestor, name, owner)
            if isinstance(found, Symbol):
                later = order[index + 1 :]
                if any(_overrides(each, found, ancestor, name) for each in later):
                    continue
                if _is_first(found, later, name):
                    return found
                return unresolved(found.name, "more than one base class may supply it")
            if found is None and name != CONSTRUCTOR:
                return OTHER
            if found and (lost is None or lost.status is Status.UNRESOLVED):
                lost = found
        elif isinstance(ancestor, Foreign) and ancestor.scope:
            if name in ancestor.scope.members or (
                name in OF_EVERY_OBJECT and ancestor.name != "object"
            ):
                return OTHER
        elif lost and lost.status is not Status.UNRESOLVED:
            return _doubted(lost, "another base class")
        elif is_of_library(cls):
            return unresolved(f"{cls.node.name}.{name}", "a base class is not known")
    if lost and lost.status is Status.BREAK:
        if memory and any("__getattr__" in each.members for each in own):
            return _doubted(lost, "the subclass's __getattr__")
        if memory and any(name in heir.members for heir in cls.heirs):
            return _doubted(lost, "a subclass")
    return lost or OTHER


def is_opaque(ancestor: Value) -> bool:
    if isinstance(ancestor, Symbol):
        return not ancestor.is_class or ancestor.new.scope is None
    return not (
        isinstance(ancestor, ClientClass) or (isinstance(ancestor, Foreign) and ancestor.scope)
    )


def _assigned(classes: Sequence[ClientClass], name: str, memory: Memory) -> Value | None:
    value = None
    for cls in classes:
        if stored := memory.recall(cls, name):
            value = join(value, stored)
    declared = next((cls.members[name] for cls in classes if name in cls.members), None)
    return join(declared, value) if value else None


def _overrides(later: Value, found: Symbol, base: Symbol, name: str) -> bool:
    """A library class lists what it inherits, and in a diamond a later heir of the definer wins."""
    member, scope = found.new.member, base.new.scope
    definer = (member.origin or "").rpartition(".")[0]
    if scope is None or definer == scope.origin:
        return False
    if isinstance(later, ClientClass):
        scopes = (each.new.scope for each in later.ancestors if isinstance(each, Symbol))
        is_heir = any(each and definer in (each.origin, *each.bases) for each in scopes)
        return is_heir and name in later.members
    if not (isinstance(later, Symbol) and later.new.scope and definer in later.new.scope.bases):
        return False
    rival = later.new.child(name)
    return rival is not None and rival.member != member


def _is_first(found: Symbol, later: Sequence[Value], name: str) -> bool:
    """False where the listing does not show which class defines the member."""
    member = found.new.member
    rivals = [each.new.child(name) for each in later if isinstance(each, Symbol)]
    if name == CONSTRUCTOR and member.signature and not member.signature.parameters:
        # A class without a constructor is listed with an empty one.
        others = (each for each in later if not isinstance(each, Symbol))
        return all(each and each.member.signature == member.signature for each in rivals) and all(
            isinstance(each, ClientClass) and name not in each.members for each in others
        )
    return bool(member.origin) or all(rival.member == member for rival in rivals if rival)


def _doubted(issue: Issue, supplier: str) -> Issue:
    if issue.status is not Status.BREAK:
        return issue
    return issue.suffixed(f", though {supplier} may supply it", Status.DOUBT)
