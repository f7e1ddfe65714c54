"""Names that only one side has."""

from collections.abc import Iterator

from semverguard.compare.functions import example_call
from semverguard.compare.ground import Ground
from semverguard.compare.members import abstract_fact, required_key_fact
from semverguard.compare.signatures import HIDDEN, REVEALED, is_telling, spelled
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
    Sign,
    is_private,
)
from semverguard.model.dunders import OF_EVERY_OBJECT, is_public_member
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase, Said
from semverguard.model.rules import Rule
from semverguard.model.stdlib import is_stdlib
from semverguard.model.uses import Import, Read, Use

_PYTHON_2_HOOKS = {"__nonzero__", "__unicode__", "__metaclass__", "__cmp__", "__long__"}
_PYTHON_2_HOOKS |= {"__div__", "__rdiv__", "__idiv__", "__getslice__", "__setslice__"}
_OPERATORS = "add sub mul matmul truediv floordiv mod pow lshift rshift and xor or".split()  # noqa: SIM905
# Where the first is missing, Python falls back on the second.
_FALLBACKS = {"__contains__": "__iter__", "__bool__": "__len__", "__int__": "__index__"}
_FALLBACKS |= {f"__i{operator}__": f"__{operator}__" for operator in _OPERATORS}


def removal_fact(name: str, member: Member, old: Scope, new: Scope, ground: Ground) -> Fact | None:
    if _is_no_api(name, new, ground, in_doubt=True):
        return None
    if member.role is Role.ABSTRACT and not is_public_member(name):
        return None  # It was listed only because it was abstract.
    if name == CONSTRUCTOR:
        return HIDDEN if is_telling(member.signature) else None
    if doubt := _doubt(name, member, old, new, ground):
        return Fact(Rule.UNVERIFIABLE, Phrase.INVISIBLE(doubt=doubt))
    if old.form is not Form.MODULE:
        return removed(member, example_call(member) if member.kind is Kind.FUNCTION else Read())
    if name in new.importable:
        return removed(member, Import("star"), Phrase.LEFT_ALL)
    return removed(member, Import())


def lost_value_fact(name: str, old: Scope, new: Scope, ground: Ground) -> Fact:
    """`size = 0` became `size: int`, which makes no attribute."""
    member = old.members[name]
    # typeshed leaves out some attributes that a standard class's methods set.
    has_setter = (
        new.members[name].writable
        or new.sets_attributes
        or any(CONSTRUCTOR in base.members for _, base in ground.foreign_bases(new, in_doubt=True))
    )
    set_later = Phrase.MAY_SET() if has_setter else None
    if doubt := _doubt(name, member, old, new, ground) or set_later:
        return Fact(Rule.UNVERIFIABLE, Phrase.UNSET(doubt=doubt))
    return removed(member, Read(), Phrase.ONLY_ANNOTATED)


def lost_in_handover(old: Scope, new: Member, ground: Ground) -> Iterator[tuple[str, Fact]]:
    """What a class had, and the other project's class that its name now leads to lacks."""
    heir = ground.foreign(new.origin, in_doubt=True) if new.origin else None
    if heir is None or heir.form is Form.MODULE or heir.open_because or heir.strings is not None:
        return
    # typeshed leaves out some attributes that a standard class's constructor sets.
    only_methods = is_stdlib(new.origin or "") and CONSTRUCTOR in heir.members
    for name, member in old.members.items():
        if name in heir.members or (only_methods and member.kind is not Kind.FUNCTION):
            continue
        fact = removal_fact(name, member, old, heir, ground)
        if fact and fact.breaks:
            yield name, fact


def removed(member: Member, witness: Use, phrase: Phrase = Phrase.REMOVED) -> Fact:
    said = _with_kind(member, phrase())
    rule = Rule.MEMBER_REMOVED if member.deprecation is None else Rule.DEPRECATED_MEMBER_REMOVED
    before = spelled(member.signature)
    return Fact(rule, said, before=before, breaks=witness, deprecation=member.deprecation)


def addition_fact(name: str, member: Member, old: Scope, ground: Ground) -> Fact | None:
    if name == "__version__":
        return None
    if member.role is Role.ABSTRACT and not inherits(old, name, ground):
        return abstract_fact(is_new=True)
    if _is_no_api(name, old, ground) or member.role is Role.DECLARED:
        return None
    if name == CONSTRUCTOR:
        return REVEALED if is_telling(member.signature) else None
    if name == "__class_getitem__":
        return Fact(Rule.ANNOTATION_CHANGED, Phrase.SUBSCRIPTABLE())
    if member.role is Role.REQUIRED_KEY:
        return required_key_fact(member)
    return added(member)


def unless_redeclared(fact: Fact, constructor: Member, old: Scope, ground: Ground) -> Fact:
    """A model's new field may be one that a dependency's class asked for all along."""
    is_field = fact.rule is Rule.PARAMETER_ADDED_REQUIRED and constructor.signature is None
    if is_field and inherits(old, fact.parameter or "", ground, in_doubt=True):
        return Fact(Rule.UNVERIFIABLE, Phrase.REDECLARED(said=fact.said), fact.parameter)
    return fact


def unless_handed_up(fact: Fact, old: Scope, new: Scope, ground: Ground) -> Fact:
    """A record's lost field may have moved to a dependency's class, and so still be taken."""
    name, is_record = fact.parameter or "", new.match_args is not None
    if fact.rule is not Rule.PARAMETER_REMOVED or not is_record or name in new.members:
        return fact
    unread = set(ground.unread_bases(new, in_doubt=True)).difference(old.bases)
    if name in old.members and (unread or inherits(new, name, ground, in_doubt=True)):
        return Fact(Rule.UNVERIFIABLE, Phrase.HANDED_UP(said=fact.said), name)
    return fact


def added(member: Member) -> Fact:
    said = _with_kind(member, Phrase.ADDED())
    return Fact(Rule.MEMBER_ADDED, said, after=spelled(member.signature))


def _with_kind(member: Member, said: Said) -> Said:
    is_scope = member.kind in (Kind.MODULE, Kind.CLASS)
    return Phrase.OF_SCOPE(kind=member.kind, said=said) if is_scope else said


def _is_no_api(name: str, without: Scope, ground: Ground, in_doubt: bool = False) -> bool:
    """Whether callers can do as well with the scope that lacks the name."""
    if without.form in (Form.MODULE, Form.TYPED_DICT) or name == CONSTRUCTOR:
        return False
    if name in _PYTHON_2_HOOKS or is_private(name):
        return True
    return _FALLBACKS.get(name) in without.members or inherits(without, name, ground, in_doubt)


def inherits(scope: Scope, name: str, ground: Ground, in_doubt: bool = False) -> bool:
    """Whether another project's base supplies the name, which the model never lists."""
    if scope.form in (Form.PROTO, Form.MODULE):
        return False
    supplied = (base.members.get(name) for _, base in ground.foreign_bases(scope, in_doubt))
    return name in OF_EVERY_OBJECT or any(m and m.role is not Role.ABSTRACT for m in supplied)


def _doubt(name: str, member: Member, old: Scope, new: Scope, ground: Ground) -> Said | None:
    """Why the name may exist although the new side does not show it."""
    listers = (each.get(member.presumed_in or "") for each in ground.new.surfaces.values())
    if any(lister and lister.has_all for lister in listers):  # The list is now written out.
        return Phrase.NEVER_CERTAIN()
    why, sign = new.open_because, ground.sign(new, name)
    if old.has_all and new.has_all and member.role is not Role.SERVED and name != "__version__":
        # An old name leaves `__all__` as it moves into a table of deprecated ones.
        is_shimmed = why and why.how is Opening.MODULE_GETATTR and sign is Sign.NAMED
        return Phrase.MAY_SUPPLY(supplier=str(why)) if is_shimmed else None
    if member.kind is Kind.MODULE and member.role is Role.ORDINARY:
        return None  # `import` asks no `__getattr__`.
    if member.role is Role.DECLARED:
        return Phrase.NEVER_CERTAIN()
    if member.role is Role.ENUM_VALUE and new.form is Form.ENUM:
        return opening_doubt(name, old, new, ground)  # An enum that has values can be no base.
    for base in ground.unread_bases(new, in_doubt=True) if why else ():
        if not (read := ground.foreign(base, in_doubt=True)):
            return Phrase.MAY_INHERIT(base=base)
        # It was read, and leaves the question open.
        is_gone = _is_dropped(sign, read.open_because) and _opens_no_new_way(base, read, old)
        if read.may_hide(name) or not is_gone:
            return Phrase.MAY_SUPPLY(supplier=str(Open(Opening.FOREIGN_BASE, base)))
    for base, scope in ground.foreign_bases(new, in_doubt=True):
        may_set = scope.sets_attributes and member.kind is not Kind.FUNCTION
        may_set &= member.role is not Role.ENUM_VALUE  # That is read from the class.
        is_gone = sign in (Sign.NONE, Sign.DEFINED) and _opens_no_new_way(base, scope, old)
        if may_set and not is_gone:
            return Phrase.MAY_SUPPLY(supplier=str(Open(Opening.FOREIGN_BASE, base)))
    if doubt := opening_doubt(name, old, new, ground):
        return doubt
    if (
        new.sets_attributes
        and not old.sets_attributes
        and member.kind in (Kind.ATTRIBUTE, Kind.UNKNOWN)
    ):
        return Phrase.MAY_SUPPLY(supplier="a call of setattr")
    return None


def _opens_no_new_way(name: str, base: Scope, old: Scope) -> bool:
    """It was a base before, or has no constructor or `__getattr__` to take names from data."""
    if name in old.bases:
        return True
    why = base.open_because
    return CONSTRUCTOR not in base.members and (why is None or why.how in PATCHES)


def _is_no_wider(why: Open, was: Open | None) -> bool:
    if was is None or why.ways > was.ways or (was.is_inward and not why.is_inward):
        return False
    return (why.how, why.subject, why.through) == (was.how, was.subject, was.through)


def _is_dropped(sign: Sign | None, why: Open | None) -> bool:
    """Whether an opening that was there for other names has been given nothing for this one."""
    return sign is Sign.NONE or (sign is Sign.DEFINED and why is not None and why.is_inward)


def opening_doubt(name: str, old: Scope, new: Scope, ground: Ground) -> Said | None:
    """Why the scope's own code may supply a name that it no longer shows."""
    was, why = old.open_because, new.open_because
    if why is None or why.how is Opening.FOREIGN_BASE:
        return None
    # A `setattr` that was there before is there for other names: those in a table are followed.
    if why.how in PATCHES and was and why.how is was.how:
        return None
    # The interpreter looks for operators on the class, and so never through `__getattr__`.
    if why.how is Opening.GETATTR and name.endswith("__"):
        return None
    is_dropped = _is_no_wider(why, was) and _is_dropped(ground.sign(new, name), why)
    asked = [ground.foreign(target, in_doubt=True) for target in why.through]
    lacks = [
        each
        and name not in each.members
        and not each.may_hide(name)
        and (is_dropped or not each.open_because)
        for each in asked
    ]
    is_settled = all(lacks) if lacks else is_dropped
    return None if is_settled else Phrase.MAY_SUPPLY(supplier=str(why))
