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

# Not classes to Python, but bases all the same.
_TYPING_BASES = ("NamedTuple", "TypedDict", "Protocol", "Generic")


def ancestors_of(bases: Sequence[Value]) -> tuple[Value, ...]:
    """Depth first, with a shared ancestor after its last heir, which is near enough to C3."""
    found: list[Value] = []
    for base in bases:
        if isinstance(base, Foreign) and base.name.rpartition(".")[2] in _TYPING_BASES:
            continue
        found += [base, *base.ancestors] if isinstance(base, ClientClass) else [base]
    return tuple(reversed(dict.fromkeys(reversed(found))))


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
                if _is_first(found, ancestor, order[index + 1 :], name):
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


def _is_first(found: Symbol, base: Symbol, later: Sequence[Value], name: str) -> bool:
    """A library class lists what it inherits, which a later base may override in a diamond."""
    member, scope = found.new.member, base.new.scope
    if name == CONSTRUCTOR and member.signature and not member.signature.parameters:
        # A class without a constructor is listed with an empty one.
        return all(isinstance(each, ClientClass) and name not in each.members for each in later)
    definer = (member.origin or "").rpartition(".")[0]
    if scope is None or definer == scope.origin:
        return True
    for other in later:
        rival = other.new.child(name) if isinstance(other, Symbol) else None
        bases = other.new.scope.bases if isinstance(other, Symbol) and other.new.scope else ()
        if rival and rival.member != member and (definer in bases or not definer):
            return False
    return True


def _doubted(issue: Issue, supplier: str) -> Issue:
    if issue.status is not Status.BREAK:
        return issue
    return issue.suffixed(f", though {supplier} may supply it", Status.DOUBT)
