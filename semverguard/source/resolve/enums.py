"""The members of an enum, and their values."""

import re
from collections.abc import Iterator

from semverguard.model.api import Kind, Member, Role
from semverguard.model.spelling import Plain, value_of
from semverguard.source.resolve.forms import foreign_ancestors
from semverguard.source.resolve.names import Names, leading
from semverguard.source.resolve.targets import Entity
from semverguard.source.resolve.values import Values
from semverguard.source.summarise.literals import as_constant
from semverguard.source.summarise.summary import (
    Call,
    Class,
    Constant,
    Declared,
    Deleted,
    Function,
    Reference,
)

_NO_MEMBERS = ("property", "nonmember", "staticmethod", "classmethod")
_TYPED = re.compile(r"\b(int|str|IntEnum|IntFlag|StrEnum)\b")


def enum_members(names: Names, values: Values, cls: Entity) -> Iterator[tuple[str, Member]]:
    foreign = " ".join(foreign_ancestors(names.hierarchy, cls))
    is_custom = names.class_attribute(cls, "_generate_next_value_") is not None
    is_typed = bool(_TYPED.search(foreign))
    methods = (names.class_attribute(cls, name) for name in ("__init__", "__new__"))
    places = (getattr(getattr(each, "value", None), "value_place", None) for each in methods)
    place = next((each for each in places if each is not None), None)
    start = cls.body.keywords.get("start")
    first = int(start.text or 1) if isinstance(start, Constant) and start.type == "int" else 1
    highest: int | None = first - 1  # None once a value is not known.
    texts: dict[str, str | None] = {}
    for name, definitions in cls.body.names.items():
        definition = leading(definitions)
        if definition is None or (name.startswith("_") and name.endswith("_")):
            continue
        value = definition.value
        maker = value.callee.rpartition(".")[2] if isinstance(value, Call) else None
        if isinstance(value, Function | Class | Declared | Deleted) or maker in _NO_MEMBERS:
            continue
        entity = cls.module.entity(name, definition, cls)
        if maker == "auto":
            written = None if is_custom else _automatic(name, highest, foreign)
        elif isinstance(value, Reference) and value.name in texts:
            written = texts[value.name]
        elif isinstance(value, Reference) and value.name in cls.body.names:
            continue  # Another name for a method.
        else:
            constant = values.constant(entity.site, value)
            written = constant.text if constant and constant.text != "..." else None
        texts[name] = written
        text = written and _made_from(written, place, is_typed)
        is_number = text is not None and text.lstrip("-").isdecimal()
        highest = max(highest, int(text or 0)) if is_number and highest is not None else None
        if not name.startswith("_"):
            member = Member(
                Kind.ATTRIBUTE,
                Role.ENUM_VALUE,
                value=text,
                origin=entity.origin,
                location=entity.location,
            )
            yield name, member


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


def _automatic(name: str, highest: int | None, bases: str) -> str | None:
    if "StrEnum" in bases:
        return repr(name.lower())
    if highest is None:
        return None
    number = 1 << highest.bit_length() if "Flag" in bases else highest + 1
    return repr(str(number)) if "str" in bases.split() else str(number)
