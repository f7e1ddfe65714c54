"""What an expression can stand for while a script is followed.

Texts, numbers, tuples, lists and dictionaries stand for themselves. An `UNKNOWN` among their items
or keys stands for any number of further ones.
"""

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from semverguard.model.scripts import Option

if TYPE_CHECKING:
    from semverguard.source.scripts.tracer import Tracer

Value = Any
UNKNOWN: Value = object()
PLAIN = (str, int, float, type(None))


class Frame(Struct, eq=False):
    """The names of a module, of a class's body or of one call."""

    module: str
    outer: "Frame | None" = None
    names: dict[str, Value] = {}
    shared: set[str] = set()  # Declared `global` or `nonlocal`.
    stars: list[Value] = []  # The modules of its star imports.
    results: list[Value] = []  # What the call may return.


class Named(Struct, frozen=True):
    """A module, or something of another project, by its whole name."""

    name: str
    arguments: tuple[Value, ...] = ()  # In brackets, as in `list[str]`.


class Imported(Struct, frozen=True):
    """A name in a module that need not be read until the name is used."""

    module: str
    name: str


class Definition(Struct, eq=False):
    """A function or class of the project."""

    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.ClassDef
    frame: Frame
    attributes: dict[str, Value] = {}
    bases: list[Value] | None = None  # Of a class, once its body has been followed.


class Parser(Struct, eq=False):
    """A command as it is being put together."""

    params: list[Value] = []  # Instances that have an `option`.
    commands: dict[Value, Value] = {}  # Instances that have a `parser`.
    # "required" (a subcommand is), "abbreviates", "hidden", "other_name", "at", and "help": the
    # spellings of the help option, for its subcommands too.
    traits: dict[str, Value] = {}

    def open(self) -> None:
        self.params.append(UNKNOWN)
        self.commands[UNKNOWN] = UNKNOWN


class Instance(Struct, eq=False):
    cls: Value
    attributes: dict[str, Value] = {}
    parser: Parser | None = None
    option: Option | None = None


class Call(Struct):
    args: list[Value] = []
    keywords: dict[Value, Value] = {}

    def get(self, name: str, default: Value = None, at: int | None = None) -> Value:
        if at is not None and at < len(self.args):
            return self.args[at]
        return self.keywords.get(name, UNKNOWN if UNKNOWN in self.keywords else default)


class Bound(Struct, eq=False):
    """A callable with its first arguments given, such as a method of an instance."""

    callee: Value
    call: Call


# What a call of another project's function does. A method gets its instance first.
Effect = Callable[["Tracer", Call], Value]


def items_of(value: Value) -> list[Value]:
    return list(value) if isinstance(value, list | tuple | dict) else [UNKNOWN]


def entries_of(value: Value) -> dict[Value, Value]:
    return dict(value) if isinstance(value, dict) else {UNKNOWN: UNKNOWN}


def words_of(value: Value) -> tuple[str, ...] | None:
    """The items as a user types them, if all are known."""
    items = items_of(value)
    return tuple(map(str, items)) if all(type(item) in (str, int) for item in items) else None


def truth(value: Value) -> bool | None:
    if isinstance(value, list | tuple | dict):
        if value and all(item is UNKNOWN for item in value):
            return None
        return bool(value)
    if isinstance(value, PLAIN):
        return bool(value)
    return True if isinstance(value, Instance | Definition) else None


def parser_of(value: Value) -> Parser:
    """For anything but a command, one of which nothing is known."""
    if isinstance(value, Instance) and value.parser:
        return value.parser
    return Parser([UNKNOWN], {UNKNOWN: UNKNOWN}, {"required": UNKNOWN})


def lose(*values: Value) -> Value:
    """These go where they cannot be followed, so any command among them may gain anything."""
    pending, seen = list(values), set()
    for value in pending:
        if id(value) in seen:
            continue
        seen.add(id(value))
        match value:
            case Instance(parser=Parser() as parser):
                parser.open()
            case Instance(attributes=held) | (dict() as held):
                pending += held.values()
            case Bound(call=call):
                pending += call.args
            case list() | tuple():
                pending += value
    return UNKNOWN


def either(one: Value, other: Value) -> Value:
    """What stands for both, after a condition that cannot be decided."""
    if one is other or (isinstance(one, (*PLAIN, Named, Imported)) and one == other):
        return one
    for kept, rest in ((one, other), (other, one)):
        if rest is None and isinstance(kept, Instance | Definition):
            return kept
        if rest is UNKNOWN and isinstance(kept, dict):
            return kept | {UNKNOWN: UNKNOWN}
    return lose(one, other)
