"""Defaults and constants, compared by meaning."""

from enum import Enum

from semverguard.model.spelling import EnumMember, Plain, value_of

# Types within one family serve the same uses.
_FAMILIES = (
    ("bool", "int", "long", "float", "complex"),
    ("str", "unicode"),
    ("bytes", "bytearray"),
    ("list", "tuple"),
    ("set", "frozenset"),
    ("dict",),
)
_FAMILY_OF = {name: family for family in _FAMILIES for name in family}


class Verdict(Enum):
    SAME = "same"
    DIFFERENT = "different"
    UNKNOWN = "unknown"


def compare_values(old: str, new: str) -> Verdict:
    """Two values are provably different only when both are plain, and neither is None."""
    if old == new:
        return Verdict.SAME
    match value_of(old), value_of(new):
        case EnumMember(enum, name), EnumMember(other_enum, other_name):
            if name == other_name:
                return Verdict.SAME
            return Verdict.DIFFERENT if enum == other_enum else Verdict.UNKNOWN
        case Plain(one), Plain(other) if one not in (None, ...) and other not in (None, ...):
            return Verdict.SAME if _essence(one) == _essence(other) else Verdict.DIFFERENT
    return Verdict.UNKNOWN


def types_differ(old: str, new: str) -> bool:
    """Whether both are built-in types, and of different families."""
    return old in _FAMILY_OF and new in _FAMILY_OF and _FAMILY_OF[old] != _FAMILY_OF[new]


def _essence(value: object) -> object:
    if isinstance(value, list | tuple | set | dict) and not value:
        return ()
    return tuple(value) if isinstance(value, list) else value
