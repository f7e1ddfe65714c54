"""Type names as goldens spell them, in `mtype` and `is_instance`."""

import re
from functools import lru_cache

from semverguard.model.api import Form, Kind, Member, Role

_WRAPPED = re.compile(r"<(class|type|enum|flag) '(.*)'>", re.DOTALL)
_BUILT_IN_MODULES = ("builtins", "exceptions", "__builtin__")
_MODULE = re.compile(r"module|.*LazyLoader|.*(?:Lazy|Deprecated|Wrapper)Module|.*ModuleWrapper")
_METACLASS = re.compile(
    r"type|classobj|EnumType|pybind11_type|GeneratedProtocolMessageType|.*Meta(?:[cC]lass)?"
)
# `object` is a sentinel, or our word for a value of unknown type.
_UNTYPED = re.compile(r"(?i:.*property|.*descriptor)|_tuplegetter|object")
_MAYBE_CALLABLE = re.compile(r"func|callable|partial|method|wrapper|dispatch|decorat", re.I)
_TYPING = ("typing.", "typing_extensions.", "types.GenericAlias", "types.UnionType")
# The names that TensorFlow's generator still spells as Python 2 did.
_PYTHON_2_TYPES = (
    "property object getset_descriptor member_descriptor int str type tuple module set dict "
    "NoneType frozenset"
)
_PYTHON_2 = {name: name for name in _PYTHON_2_TYPES.split()} | {
    name: f"exceptions.{name}" for name in ("Exception", "RuntimeError")
}


def is_enum(spelling: str) -> bool:
    return spelling.startswith(("<enum ", "<flag "))


@lru_cache(maxsize=4096)
def read_type(spelling: str) -> str:
    """The dotted name of `<class 'a.B'>` and its kin. Built-ins are bare."""
    match = _WRAPPED.fullmatch(spelling)
    name = match[2] if match else spelling
    module, _, short = name.rpartition(".")
    return short if module in _BUILT_IN_MODULES else name


def write_type(name: str) -> str:
    return f"<type '{_PYTHON_2[name]}'>" if name in _PYTHON_2 else f"<class '{name}'>"


def read_mtype(name: str, mtype: str | None, form: Form) -> Member:
    """What a member of a scope of this form is, as far as its type tells."""
    if not mtype:
        return Member(Kind.UNKNOWN)
    dotted = read_type(mtype)
    short = dotted.rpartition(".")[2]
    if is_enum(mtype):
        if form is Form.ENUM:
            return Member(Kind.ATTRIBUTE, Role.ENUM_VALUE)
        return Member(Kind.ATTRIBUTE, type=short)
    if _MODULE.fullmatch(short):
        return Member(Kind.MODULE)
    if _METACLASS.fullmatch(short):
        return Member(Kind.CLASS)
    if _UNTYPED.fullmatch(short):
        return Member(Kind.ATTRIBUTE)
    named_like_a_class = "." in dotted and name[:1].isupper() and not name.isupper()
    if named_like_a_class or dotted.startswith(_TYPING) or _MAYBE_CALLABLE.search(short):
        return Member(Kind.UNKNOWN)
    return Member(Kind.ATTRIBUTE, type=short)


def write_mtype(member: Member, form: Form, owner: str) -> str | None:
    if member.kind is Kind.UNKNOWN:
        return None
    if member.kind is Kind.MODULE:
        return write_type("module")
    if member.kind is Kind.CLASS:
        return write_type("type")
    if member.role is Role.ENUM_VALUE and form is Form.ENUM:
        return f"<enum '{owner}'>"
    if member.type and member.kind is Kind.ATTRIBUTE:
        return write_type(member.type)
    return write_type("object" if form is Form.MODULE else "property")
