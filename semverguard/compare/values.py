"""Defaults and constants, compared by meaning."""

import ast
import re
import warnings
from enum import Enum

_ENUM_MEMBER = re.compile(r"<(\w+)\.(\w+)>")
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
_NOT_PLAIN = object()


class Verdict(Enum):
    SAME = "same"
    DIFFERENT = "different"
    UNKNOWN = "unknown"


def compare_values(old: str, new: str) -> Verdict:
    """Two values are provably different only when both are plain, and neither is None."""
    if old == new:
        return Verdict.SAME
    old_member, new_member = _ENUM_MEMBER.fullmatch(old), _ENUM_MEMBER.fullmatch(new)
    if old_member and new_member:
        if old_member[2] == new_member[2]:
            return Verdict.SAME
        return Verdict.DIFFERENT if old_member[1] == new_member[1] else Verdict.UNKNOWN
    old_value, new_value = _plain(old), _plain(new)
    if old_value is _NOT_PLAIN or new_value is _NOT_PLAIN:
        return Verdict.UNKNOWN
    return Verdict.SAME if old_value == new_value else Verdict.DIFFERENT


def types_differ(old: str | None, new: str | None) -> bool:
    """Whether both are built-in types, and of different families."""
    return old in _FAMILY_OF and new in _FAMILY_OF and _FAMILY_OF[old] != _FAMILY_OF[new]


def _plain(text: str) -> object:
    try:
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return _NOT_PLAIN
    if value is None or value is Ellipsis:
        return _NOT_PLAIN
    if isinstance(value, list | tuple | set | dict) and not value:
        return ()
    return tuple(value) if isinstance(value, list) else value
