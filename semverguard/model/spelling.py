"""Reading the Python in which source and goldens spell types and values."""

import ast
import re
import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from semverguard.model.types import (
    ANY,
    ELLIPSIS,
    NONE,
    Listed,
    LiteralOf,
    Named,
    Type,
    Variable,
    qualified,
    union,
)

TYPE_VARIABLE = "<type variable>"
MODERN_NAMES = {
    **{name: name.lower() for name in ("List", "Dict", "Set", "FrozenSet", "Tuple", "Type")},
    **{name: name.lower() for name in ("DefaultDict", "Deque")},
    "Text": "str",
    "NoneType": "None",
    "NoReturn": "Never",
    "ContextManager": "AbstractContextManager",
    "AsyncContextManager": "AbstractAsyncContextManager",
}
_MAX_LENGTH = 2000
_PLACELESS = {"Any", "None", "Never"}
# These say how a name is used, and wrap its type.
_QUALIFIERS = {"Annotated", "Final", "ClassVar", "InitVar", "Required", "NotRequired", "ReadOnly"}
_ENUM_MEMBER = re.compile(r"<(\w+)\.(\w+)>")


class Plain(NamedTuple):
    value: object


class EnumMember(NamedTuple):
    enum: str
    name: str


def value_of(text: str) -> Plain | EnumMember | None:
    """What a default or a constant is. None for an expression whose value is not known."""
    if match := _ENUM_MEMBER.fullmatch(text):
        return EnumMember(match[1], match[2])
    try:
        with warnings.catch_warnings(action="ignore"):
            return Plain(ast.literal_eval(text))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


@lru_cache(maxsize=4096)
def stored_type(text: str) -> Type:
    """The type that a golden spells. Text that is no type stays as it is."""
    found = _Stored({"T": TYPE_VARIABLE}.get).spell(ast.Constant(text))
    return found if str(qualified(found)) == text else Named(text)


def written_type(text: str) -> Type:
    """The type in any spelling, without the places of its classes."""
    speller = _Stored(lambda _: None)
    speller.keeps_modules = False
    return speller.spell(ast.Constant(text))


class Speller:
    """Reads the annotations of one module. A name's origin is, so far, how it was written."""

    def __init__(self, real_name: Callable[[str], str | None]) -> None:
        self.real_name = real_name  # For names imported with `as`, and for type variables.

    def spell(self, node: ast.expr) -> Type:
        match node:
            case ast.Name(id=name):
                real = self.real_name(name) or name
                return Variable(name) if real == TYPE_VARIABLE else self.named(real, name)
            case ast.Subscript():
                return self._subscript(node)
            case ast.Attribute(attr=name):
                return self.named(name, dotted(node))
            case ast.Constant(value=str(text)):
                return self._quoted(text)
            case ast.Constant(value=value):
                return NONE if value is None else ELLIPSIS if value is ... else Named(repr(value))
            case ast.BinOp(op=ast.BitOr()):
                return union((self.spell(node.left), self.spell(node.right)))
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return Listed(tuple(self._spell_all(items)))
            case ast.Starred(value=value):
                return Named("Unpack", "", (self.spell(value),))
        return ANY

    def named(self, name: str, written: str) -> Named:
        name = MODERN_NAMES.get(name, name)
        return Named(name, "" if name in _PLACELESS else written)

    def _spell_all(self, items: list[ast.expr]) -> list[Type]:
        """`*tuple[int, str]` among them stands for `int, str`."""
        found: list[Type] = []
        for each in map(self.spell, items):
            match each:
                case Named("Unpack", _, [Named("tuple", _, inner)]) if inner:
                    found += [each] if ELLIPSIS in inner or Listed(()) in inner else inner
                case _:
                    found.append(each)
        return found

    def _quoted(self, text: str) -> Type:
        if len(text) > _MAX_LENGTH:
            return ANY
        try:
            with warnings.catch_warnings(action="ignore"):
                return self.spell(ast.parse(f"({text}\n)", mode="eval").body)
        except (SyntaxError, ValueError):
            return ANY

    def _subscript(self, node: ast.Subscript) -> Type:
        generic = self.spell(node.value)
        if not isinstance(generic, Named):
            return generic
        name = generic.name
        items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        if name == "Literal":
            # One `Literal` may hold another.
            return union(self.spell(i) if type(i) is ast.Subscript else _literal(i) for i in items)
        if name in _QUALIFIERS and items:
            return self.spell(items[0])
        arguments = self._spell_all(items)
        if name == "Optional":
            return union([*arguments, NONE])
        if name == "Union":
            return union(arguments)
        if name in ("Generator", "AsyncGenerator"):  # Their later arguments default to None.
            while len(arguments) > 1 and arguments[-1] == NONE:
                arguments.pop()
        is_vacuous = all(argument in (ANY, ELLIPSIS) for argument in arguments)
        if arguments and is_vacuous and (name, arguments) != ("tuple", [ANY]):
            return generic
        return Named(name, generic.origin, tuple(arguments) or (Listed(()),))


class _Stored(Speller):
    keeps_modules = True

    def named(self, name: str, written: str) -> Named:
        origin = written if self.keeps_modules and "." in written else ""
        # We write the modern names, so a `Text` or `List` in a golden is the project's own.
        is_own = self.keeps_modules and name in MODERN_NAMES and not origin.startswith("typing.")
        return Named(name, origin) if is_own else super().named(name, origin)


def dotted(node: ast.AST | None) -> str:
    """`a.b.c` for a chain of attributes, and "" for anything else."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute) and (owner := dotted(node.value)):
        return f"{owner}.{node.attr}"
    return ""


def _literal(node: ast.expr) -> Type:
    text = repr(node.value) if isinstance(node, ast.Constant) else ast.unparse(node)
    return NONE if text == "None" else LiteralOf(text)
