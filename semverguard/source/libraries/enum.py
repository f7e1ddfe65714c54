"""The members of an enum, and their values."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping

from semverguard.model.api import Form, Kind, Member, Role
from semverguard.model.spelling import Plain, dotted, value_of
from semverguard.source import conventions
from semverguard.source.libraries.protocol import Attribute, ClassView, Expression, Library, matches
from semverguard.source.parsing.syntax import FunctionNode, last_name, statements
from semverguard.source.summarise.class_calls import listed_fields, listed_value
from semverguard.source.summarise.expressions import Expressions
from semverguard.source.summarise.literals import as_constant
from semverguard.source.summarise.summary import (
    Call,
    Class,
    Definition,
    Deleted,
    Function,
    Reference,
)

_NO_MEMBERS = ("property", "nonmember", "staticmethod", "classmethod")
_MAKERS = ("Enum", "IntEnum", "StrEnum", "Flag", "IntFlag")
_TYPED = {"int", "str", "IntEnum", "IntFlag", "StrEnum"}


class Enums(Library):
    origins = conventions.ENUM_BASES
    words = (b"Enum", b"Flag", b"_value_")

    def class_made_by(
        self, call: ast.Call, expressions: Expressions, order: Iterator[int]
    ) -> Class | None:
        is_maker = last_name(call.func).lstrip("_") in _MAKERS
        if not is_maker or (entries := listed_fields(call, expressions)) is None:
            return None
        start = {k.arg: expressions.value(k.value) for k in call.keywords if k.arg == "start"}
        made = Class({}, (dotted(call.func),), keywords=start)
        for name, (given, *_) in entries.items():
            value = Call("auto") if given is None else listed_value(given)
            made.names[name] = [Definition(value, next(order), call.lineno)]
        return made

    def note_method(
        self, name: str, function: Function, cls: Class, parse: Callable[[], FunctionNode]
    ) -> None:
        if name not in ("__new__", "__init__"):
            return
        node = parse()
        given = [each.arg for each in (*node.args.posonlyargs, *node.args.args)][1:]
        for statement in statements(node.body):
            match statement:
                case ast.Assign([ast.Attribute(_, "_value_"), *_], value):
                    is_given = dotted(value) in given
                    function.value_place = given.index(dotted(value)) if is_given else -1
                    return

    def form(self, origin: str) -> Form | None:
        return Form.ENUM

    def members(self, cls: ClassView, defined: Mapping[str, Member]) -> Mapping[str, Member]:
        if not any(matches(base, self.origins) for base in cls.foreign):
            return defined
        members = dict(defined)
        for attribute, text in _values(cls):
            if not attribute.name.startswith("_"):
                members[attribute.name] = Member(
                    Kind.ATTRIBUTE,
                    Role.ENUM_VALUE,
                    value=text,
                    origin=attribute.origin,
                    location=attribute.location,
                )
        for ignored in cls.values("_ignore_"):
            for name in re.findall(r"\w+", ignored.text):
                members.pop(name, None)
        return members


def _values(cls: ClassView) -> Iterator[tuple[Attribute, str | None]]:
    """Each member with its value as a constant is spelled, or None where that is not known."""
    bases = {base.rpartition(".")[2] for base in cls.foreign}
    is_custom = _inherited(cls, "_generate_next_value_") is not None
    methods = (_inherited(cls, name) for name in ("__init__", "__new__"))
    places = (m.value.value_place for m in methods if m and isinstance(m.value, Function))
    place = next((each for each in places if each is not None), None)
    start = cls.keywords["start"].plain if "start" in cls.keywords else None
    highest: int | None = start.value - 1 if start and isinstance(start.value, int) else 0
    texts: dict[str, str | None] = {}
    for name, attribute in cls.attributes.items():
        given = attribute.value
        if given is None or (name.startswith("_") and name.endswith("_")):
            continue
        maker = given.origin.rpartition(".")[2] if isinstance(given.value, Call) else None
        if isinstance(given.value, Function | Class | Deleted) or maker in _NO_MEMBERS:
            continue
        alias = given.written if isinstance(given.value, Reference) else ""
        if maker == "auto":
            written = None if is_custom else _automatic(name, highest, bases)
        elif alias in texts:
            written = texts[alias]
        elif alias in cls.attributes:
            continue  # Another name for a method.
        else:
            written = None if given.constant == "..." else given.constant
        texts[name] = written
        text = written and _made_from(written, place, not _TYPED.isdisjoint(bases))
        is_number = text is not None and text.lstrip("-").isdecimal()
        # After a value that is not known, neither is the next automatic one.
        highest = max(highest, int(text or 0)) if is_number and highest is not None else None
        yield attribute, text


def _inherited(cls: ClassView, name: str) -> Expression | None:
    return next((c.attributes[name].value for c in cls.lineage if name in c.attributes), None)


def _made_from(written: str, place: int | None, is_typed: bool) -> str | None:
    """The value, where a tuple is the arguments of the enum's constructor, or of its type's."""
    if place is None and not (is_typed and written.startswith(("(", "<long tuple"))):
        return written
    found = value_of(written)
    if not isinstance(found, Plain):
        return None
    arguments = found.value if isinstance(found.value, tuple) else (found.value,)
    if place is None:
        place = 0 if len(arguments) == 1 else -1
    return as_constant(arguments[place]).text if 0 <= place < len(arguments) else None


def _automatic(name: str, highest: int | None, bases: set[str]) -> str | None:
    if any("StrEnum" in base for base in bases):
        return repr(name.lower())
    if highest is None:
        return None
    number = 1 << highest.bit_length() if any("Flag" in base for base in bases) else highest + 1
    return repr(str(number)) if "str" in bases else str(number)


LIBRARY = Enums()
