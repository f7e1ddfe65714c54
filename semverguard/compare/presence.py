"""Names that only one side has."""

from collections.abc import Iterator

from msgspec.structs import replace

from semverguard.compare.functions import example_call
from semverguard.compare.members import abstract_fact, required_key_fact
from semverguard.compare.pair import ApiPair
from semverguard.compare.signatures import HIDDEN, REVEALED, is_telling, spelled
from semverguard.compare.suppliers import doubts_about
from semverguard.model.api import (
    CONSTRUCTOR,
    Form,
    Kind,
    Member,
    Role,
    Scope,
    is_private,
)
from semverguard.model.doubts import HandedOver, MayBeField, MayBeSet, MayInherit
from semverguard.model.dunders import OF_EVERY_OBJECT, is_library_dunder, is_public_member
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase, Said
from semverguard.model.rules import Rule
from semverguard.model.stdlib import is_stdlib
from semverguard.model.uses import Import, Read, Use

_NO_CLASS = Scope(Form.CLASS, {})
_PYTHON_2_HOOKS = {"__nonzero__", "__unicode__", "__metaclass__", "__cmp__", "__long__"}
_PYTHON_2_HOOKS |= {"__div__", "__rdiv__", "__idiv__", "__getslice__", "__setslice__"}
_OPERATORS = "add sub mul matmul truediv floordiv mod pow lshift rshift and xor or".split()  # noqa: SIM905
# Where the first is missing, Python falls back on the second.
_FALLBACKS = {"__contains__": "__iter__", "__bool__": "__len__", "__int__": "__index__"}
_FALLBACKS |= {"__float__": "__index__", "__complex__": "__float__"}
_FALLBACKS |= {f"__i{operator}__": f"__{operator}__" for operator in _OPERATORS}


def removal_fact(name: str, member: Member, old: Scope, new: Scope, pair: ApiPair) -> Fact | None:
    if _is_no_api(name, new, pair):
        return None
    if member.role is Role.ABSTRACT and not (is_public_member(name) or is_library_dunder(name)):
        return None  # It was listed only because it was abstract.
    if name == CONSTRUCTOR:
        return HIDDEN if is_telling(member.signature) else None
    if old.form is not Form.MODULE:
        fact = removed(member, example_call(member) if member.kind is Kind.FUNCTION else Read())
    elif name in new.importable:
        fact = removed(member, Import("star"), Phrase.LEFT_ALL)
    else:
        # A `__getattr__` may still answer a plain import, but a star import goes by the list.
        is_listed = old.has_all and new.has_all and member.role is not Role.SERVED
        may_answer = new.open_because and member.kind is not Kind.MODULE
        fact = removed(member, Import("star") if is_listed and may_answer else Import())
    return replace(fact, doubts=tuple(doubts_about(name, member, old, new, pair)))


def lost_value_fact(name: str, old: Scope, new: Scope, pair: ApiPair) -> Fact:
    """`size = 0` became `size: int`, which makes no attribute."""
    member = old.members[name]
    doubts = doubts_about(name, member, old, new, pair)
    # typeshed leaves out some attributes that a standard class's methods set.
    if (
        new.members[name].writable
        or new.sets_attributes
        or any(CONSTRUCTOR in base.members for _, base in pair.foreign_bases(new))
    ):
        doubts.append(MayBeSet())
    return replace(removed(member, Read(), Phrase.ONLY_ANNOTATED), doubts=tuple(doubts))


def lost_constructor(old: Scope, new: Scope, pair: ApiPair) -> Fact | None:
    """A class no longer has one of its own, and a base that cannot be read takes the calls."""
    before, after = old.members[CONSTRUCTOR], new.members[CONSTRUCTOR]
    is_own = after.signature or after.overloads or after.wrappers or after.body
    if is_own or not is_telling(before.signature) or not new.open_because:
        return None
    doubts = tuple(MayInherit(base) for base in pair.unread_bases(new))
    return replace(removed(before, example_call(before)), doubts=doubts) if doubts else None


def lost_in_handover(old: Scope, heir: str, pair: ApiPair) -> Iterator[tuple[str, Fact]]:
    """What a class had, and the other project's class that its name now leads to may lack."""
    for name, member in old.members.items():
        fact = removal_fact(name, member, old, _NO_CLASS, pair)
        if fact and fact.breaks and not fact.doubts:
            yield name, replace(fact, doubts=(HandedOver(heir),))


def removed(member: Member, witness: Use, phrase: Phrase = Phrase.REMOVED) -> Fact:
    said = _with_kind(member, phrase())
    rule = Rule.MEMBER_REMOVED if member.deprecation is None else Rule.DEPRECATED_MEMBER_REMOVED
    before = spelled(member.signature)
    return Fact(rule, said, before=before, breaks=witness, deprecation=member.deprecation)


def addition_fact(name: str, member: Member, old: Scope, pair: ApiPair) -> Fact | None:
    if name == "__version__":
        return None
    if member.role is Role.ABSTRACT and not inherits(old, name, pair):
        return abstract_fact(is_new=True)
    if _is_no_api(name, old, pair) or member.role is Role.DECLARED:
        return None
    if name == CONSTRUCTOR:
        return REVEALED if is_telling(member.signature) else None
    if name == "__class_getitem__":
        return Fact(Rule.ANNOTATION_CHANGED, Phrase.SUBSCRIPTABLE())
    if member.role is Role.REQUIRED_KEY:
        return required_key_fact(member)
    return added(member)


def unless_inherited(fact: Fact, old: Scope, new: Scope, pair: ApiPair) -> Fact:
    """A record's lost field may have moved to a dependency's base, or a new one come from it."""
    name = fact.parameter or ""
    if fact.rule is Rule.PARAMETER_ADDED_REQUIRED and old.members[CONSTRUCTOR].signature is None:
        bases = old.bases
    elif fact.rule is Rule.PARAMETER_REMOVED and new.match_args is not None:
        bases = new.bases if name in old.members and name not in new.members else ()
    else:
        return fact
    outside = (base for base in bases if not (is_stdlib(base) or pair.is_own(base)))
    return replace(fact, doubts=(*fact.doubts, *map(MayBeField, outside)))


def added(member: Member) -> Fact:
    said = _with_kind(member, Phrase.ADDED())
    return Fact(Rule.MEMBER_ADDED, said, after=spelled(member.signature))


def _with_kind(member: Member, said: Said) -> Said:
    is_scope = member.kind in (Kind.MODULE, Kind.CLASS)
    return Phrase.OF_SCOPE(kind=member.kind, said=said) if is_scope else said


def _is_no_api(name: str, without: Scope, pair: ApiPair) -> bool:
    """Whether callers can do as well with the scope that lacks the name."""
    if without.form in (Form.MODULE, Form.TYPED_DICT) or name == CONSTRUCTOR:
        return False
    if name in _PYTHON_2_HOOKS or is_private(name):
        return True
    return _FALLBACKS.get(name) in without.members or inherits(without, name, pair)


def inherits(scope: Scope, name: str, pair: ApiPair) -> bool:
    """Whether another project's base supplies the name, which the model never lists."""
    if scope.form in (Form.PROTO, Form.MODULE):
        return False
    supplied = (base.members.get(name) for _, base in pair.foreign_bases(scope))
    return name in OF_EVERY_OBJECT or any(m and m.role is not Role.ABSTRACT for m in supplied)
