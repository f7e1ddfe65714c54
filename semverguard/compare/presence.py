"""Names that only one side has."""

from semverguard.compare.functions import example_call
from semverguard.compare.members import abstract_fact, required_key_fact
from semverguard.compare.signatures import HIDDEN, REVEALED, is_telling, spelled
from semverguard.model.api import CONSTRUCTOR, Form, Kind, Member, Role, Scope, is_private
from semverguard.model.facts import Fact
from semverguard.model.stdlib import find_class, mentions_attribute
from semverguard.model.uses import Reach, Witness

_PYTHON_2_HOOKS = {"__nonzero__", "__unicode__", "__metaclass__", "__cmp__", "__long__"}
_PYTHON_2_HOOKS |= {"__div__", "__rdiv__", "__idiv__", "__getslice__", "__setslice__"}
# `object` has these too, but only to refuse, or to compare by identity.
_COMPARISONS = {"__eq__", "__lt__", "__le__", "__gt__", "__ge__"}
_OPERATORS = "add sub mul matmul truediv floordiv mod pow lshift rshift and xor or".split()  # noqa: SIM905
# Where the first is missing, Python falls back on the second.
_FALLBACKS = {"__contains__": "__iter__", "__bool__": "__len__", "__int__": "__index__"}
_FALLBACKS |= {f"__i{operator}__": f"__{operator}__" for operator in _OPERATORS}


def removal_fact(name: str, member: Member, old: Scope, new: Scope) -> Fact | None:
    if _is_no_api(name, new):
        return None
    if name == CONSTRUCTOR:
        return HIDDEN if is_telling(member.signature) else None
    if doubt := _doubt(name, member, old, new):
        return Fact("unverifiable", f"is no longer visible, but {doubt}")
    if old.form is not Form.MODULE:
        call = str(example_call(member)) if member.kind is Kind.FUNCTION else ""
        return removed(member, Witness(after=call))
    if name in new.importable:
        witness = Witness("from ", f" import *; {name}", Reach.OWNER)
        return removed(member, witness, "removed from __all__")
    return removed(member, Witness(reach=Reach.IMPORT))


def lost_value_fact(name: str, old: Scope, new: Scope) -> Fact:
    """`size = 0` became `size: int`, which makes no attribute."""
    member = old.members[name]
    set_later = "a method may still set it" if new.members[name].writable else None
    if doubt := _doubt(name, member, old, new) or set_later:
        return Fact("unverifiable", f"is no longer set from the start, but {doubt}")
    return removed(member, Witness(), "is only annotated now, and has no value")


def removed(member: Member, witness: Witness, message: str = "removed") -> Fact:
    if member.kind in (Kind.MODULE, Kind.CLASS):
        message = f"{member.kind} {message}"
    rule = "member-removed" if member.deprecation is None else "deprecated-member-removed"
    before = spelled(member.signature)
    return Fact(rule, message, before=before, witness=witness, deprecation=member.deprecation)


def addition_fact(name: str, member: Member, old: Scope) -> Fact | None:
    if member.role is Role.ABSTRACT and not _inherits(old, name):
        return abstract_fact(name, is_new=True)
    if _is_no_api(name, old) or member.role is Role.DECLARED:
        return None
    if name == CONSTRUCTOR:
        return REVEALED if is_telling(member.signature) else None
    if name == "__class_getitem__":
        return Fact("annotation-changed", "added, so the class can be subscripted in annotations")
    if member.role is Role.REQUIRED_KEY:
        return required_key_fact(name, member)
    return added(member)


def added(member: Member) -> Fact:
    message = f"{member.kind} added" if member.kind in (Kind.MODULE, Kind.CLASS) else "added"
    return Fact("member-added", message, after=spelled(member.signature))


def _is_no_api(name: str, without: Scope) -> bool:
    """Whether callers can do as well with the scope that lacks the name."""
    if without.form in (Form.MODULE, Form.TYPED_DICT) or name == CONSTRUCTOR:
        return False
    if name in _PYTHON_2_HOOKS or is_private(name):
        return True
    return _FALLBACKS.get(name) in without.members or _inherits(without, name)


def _inherits(scope: Scope, name: str) -> bool:
    """Whether the standard library supplies the name, which the model never lists."""
    if scope.form is Form.PROTO:
        return False
    implied = ("enum.Enum", "object") if scope.form is Form.ENUM else ("object",)
    for base in filter(None, map(find_class, (*scope.bases, *implied))):
        owner = next((cls for cls in base.__mro__ if name in vars(cls)), None)
        if owner is None or (owner is object and name in _COMPARISONS):
            continue
        if not getattr(vars(owner)[name], "__isabstractmethod__", False):
            return True
    return False


def _doubt(name: str, member: Member, old: Scope, new: Scope) -> str | None:
    """Why the name may exist although the new side does not show it."""
    if old.form is Form.MODULE and old.has_all and new.has_all and member.role is not Role.SERVED:
        return None
    if member.kind is Kind.MODULE and member.role is Role.ORDINARY:
        return None  # `import` asks no `__getattr__`.
    if member.role is Role.DECLARED:
        return "it was never certain to be set"
    # A `setattr` that was there before is there for other names: those in a table are followed.
    is_old_patch = new.open_because == old.open_because and "setattr" in str(new.open_because)
    if new.open_because and not is_old_patch:
        # The interpreter looks for operators on the class, and so never through `__getattr__`.
        bypassed = new.form is not Form.MODULE and name.endswith("__")
        if not (bypassed and "__getattr" in new.open_because):
            return f"{new.open_because} may still supply it"
    if (
        new.sets_attributes
        and not old.sets_attributes
        and member.kind in (Kind.ATTRIBUTE, Kind.UNKNOWN)
    ):
        return "a call of setattr may still supply it"
    for base in new.bases if member.writable else ():
        if (cls := find_class(base)) and mentions_attribute(cls, name):
            return f"a method of {base} may still set it"
    return None
