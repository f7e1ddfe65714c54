"""What may still supply a name that a module or class no longer shows."""

from collections.abc import Iterator

from msgspec.structs import replace

from semverguard.compare.pair import ApiPair
from semverguard.model.api import (
    CONSTRUCTOR,
    PATCHES,
    Form,
    Kind,
    Member,
    Open,
    Opening,
    Role,
    Scope,
)
from semverguard.model.doubts import Doubt, MayBeServed, MayBeSet, MayInherit, NeverCertain
from semverguard.model.stdlib import is_stdlib


def doubts_about(name: str, member: Member, old: Scope, new: Scope, pair: ApiPair) -> list[Doubt]:
    """Each reason why the name may exist, although `new` does not show it."""
    listers = (each.get(member.presumed_in or "") for each in pair.new.surfaces.values())
    if any(lister and lister.has_all for lister in listers):  # The list is now written out.
        return [NeverCertain(by_computed_all=True)]
    why = new.open_because
    if old.has_all and new.has_all and member.role is not Role.SERVED and name != "__version__":
        # An old name leaves `__all__` as it moves into a table of deprecated ones. Only the
        # source can show that.
        if why and why.how is Opening.MODULE_GETATTR and pair.new.source == "python":
            return [MayBeServed(replace(why, through=(), is_inward=True), is_old=True)]
        return []
    if member.kind is Kind.MODULE and member.role is Role.ORDINARY:
        return []  # `import` asks no `__getattr__`.
    if member.role is Role.DECLARED:
        return [NeverCertain(), *map(MayInherit, pair.unread_bases(new))]
    if member.role is Role.ENUM_VALUE and new.form is Form.ENUM:
        return own_openings(name, old, new)  # An enum that has values can be no base.
    doubts = [*_from_bases(name, member, old, new, pair), *own_openings(name, old, new)]
    is_value = member.kind in (Kind.ATTRIBUTE, Kind.UNKNOWN)
    if is_value and new.sets_attributes and not old.sets_attributes:
        doubts.append(MayBeSet(by_setattr=True))
    return doubts


def _from_bases(
    name: str, member: Member, old: Scope, new: Scope, pair: ApiPair
) -> Iterator[Doubt]:
    if new.open_because:
        yield from (MayInherit(base) for base in pair.unread_bases(new) if not pair.foreign(base))
    for base, scope in pair.foreign_bases(new):
        if doubt := served_by_base(name, member, old, base, scope):
            yield doubt


def served_by_base(
    name: str, member: Member, old: Scope, base: str, scope: Scope
) -> MayBeServed | None:
    """Why another project's class, which has been read and lacks the name, may yet supply it."""
    why = None if is_stdlib(base) else scope.open_because
    # An enum's value is read from the class, and a method is not set on an instance.
    is_value = member.kind is not Kind.FUNCTION and member.role is not Role.ENUM_VALUE
    if not (why or (is_value and scope.sets_attributes)):
        return None
    # A new base is harmless if it has no constructor or `__getattr__` to take names from data.
    is_harmless = CONSTRUCTOR not in scope.members and (why is None or why.how in PATCHES)
    is_old = (base in old.bases or is_harmless) and not scope.may_hide(name)
    opening = Open(Opening.FOREIGN_BASE, base, is_inward=why is None or why.is_inward)
    return MayBeServed(opening, is_old)


def own_openings(name: str, old: Scope, new: Scope) -> list[Doubt]:
    """Why the scope's own code may supply the name."""
    was, why = old.open_because, new.open_because
    if why is None or why.how is Opening.FOREIGN_BASE:
        return []
    # The interpreter looks for operators on the class, and so never through `__getattr__`.
    if why.how is Opening.GETATTR and name.endswith("__"):
        return []
    return [MayBeServed(why, is_old=_is_no_wider(why, was))]


def _is_no_wider(why: Open, was: Open | None) -> bool:
    if was is None or why.ways > was.ways or (was.is_inward and not why.is_inward):
        return False
    return (why.how, why.subject, why.through) == (was.how, was.subject, was.through)
