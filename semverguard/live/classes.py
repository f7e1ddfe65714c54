"""Live classes described as JSON that decodes to `model.Scope`.

This runs in the inspected package's interpreter, so it may use the standard library alone.
"""

import builtins
import enum
import importlib
import inspect
import re
import sys
import types
from collections.abc import Iterator
from typing import Any

from .members import Describer, Json, is_class, literal, peek

_MAX_NESTING = 4  # Classes may refer to each other without end.
_SUBCLASS_HOOK = "__init_subclass__"
_PROTO_TYPES = (
    "_ double float int64 uint64 int32 fixed64 fixed32 bool string group message bytes uint32 enum "
    "sfixed32 sfixed64 sint32 sint64"
)


class Classes:
    def __init__(self, describer: Describer, dunders: list[str], library_dunder: str) -> None:
        self._library_dunder = re.compile(library_dunder)
        self._dunders = set(dunders)
        self._describer = describer
        # By id, since a metaclass may make its classes unhashable. The entry keeps the id taken.
        self._known: dict[int, tuple[type, Json, dict[str, type]]] = {}

    def scopes(
        self, path: str, cls: Any, above: tuple[int, ...] = ()
    ) -> Iterator[tuple[str, Json]]:
        """The class and the classes that it holds, each with its path."""
        if id(cls) in above or len(above) > _MAX_NESTING:
            return
        if any(_dotted(base) == "google.protobuf.message.Message" for base in cls.__mro__[1:]):
            message = importlib.import_module("google.protobuf.descriptor_pb2").DescriptorProto()
            cls.DESCRIPTOR.CopyToProto(message)
            yield from _proto_scopes(path, message)
            return
        if id(cls) not in self._known:
            self._known[id(cls)] = (cls, *self._describe(cls))
        _, scope, nested = self._known[id(cls)]
        yield path, scope
        for name, inner in nested.items():
            yield from self.scopes(f"{path}.{name}", inner, (*above, id(cls)))

    def _describe(self, cls: Any) -> tuple[Json, dict[str, type]]:
        bases = [base for base in cls.__mro__[1:] if base is not object]
        own = [base for base in bases if self._is_kin(base, cls)]
        foreign = [base for base in bases if not (is_standard(base) or self._is_kin(base, cls))]
        namespace = {
            name: raw for each in reversed([cls, *own]) for name, raw in vars(each).items()
        }
        public = {name: raw for name, raw in namespace.items() if self._is_public(name, raw)}
        members = self._from_metaclass(cls)
        members |= {name: self._describer.attribute(raw, cls, name) for name, raw in public.items()}
        scope = {
            "form": "class",
            "members": members,
            "origin": _dotted(cls),
            "bases": [name for name in dict.fromkeys(map(_dotted, bases)) if name != _dotted(cls)],
            "hashable": cls.__hash__ is not None,
            "has_dict": cls.__dictoffset__ != 0,
            "has_weakref": cls.__weakrefoffset__ != 0,
            "open_because": ["the base class {}", _dotted(foreign[0])] if foreign else None,
        }
        _add_form(cls, scope)
        if scope["form"] in ("class", "named tuple"):
            constructor = {"kind": "function", "binding": "instance", "style": "plain"}
            members["__init__"] = constructor | {"signature": self._constructor(cls)}
        return scope, {
            name: raw for name, raw in public.items() if is_class(raw) and not is_standard(raw)
        }

    def _from_metaclass(self, cls: type) -> dict[str, Json]:
        """A metaclass's methods are called on the class."""
        return {
            name: self._describer.function(raw, "class")
            for metaclass in reversed(inspect.getmro(type(cls)))
            if self._is_kin(metaclass, cls)
            for name, raw in vars(metaclass).items()
            if inspect.isfunction(raw) and not name.startswith("_")
        }

    def _is_public(self, name: object, raw: object) -> bool:
        if name in self._dunders:
            return raw is not None  # `__iter__ = None` withdraws a protocol.
        if not isinstance(name, str):
            return False
        if name == _SUBCLASS_HOOK or self._library_dunder.fullmatch(name):
            method = raw.fget if isinstance(raw, property) else peek(raw, "__func__") or raw
            # What a record's maker adds comes and goes with the Python that inspects.
            if inspect.isfunction(method):
                return self._describer.is_ours(method.__module__)
            return inspect.isroutine(method)
        return not name.startswith("_")

    def _is_kin(self, base: type, cls: type) -> bool:
        """Whether the base comes from the packages, or from the same library as the class."""
        if is_standard(base):
            return False
        return self._describer.is_ours(base.__module__) or _top(base) == _top(cls)

    def _constructor(self, cls: type) -> list[Any] | None:
        """The nearest `__init__` or `__new__`. Of a pair, the one that says what it takes."""
        for base in cls.__mro__[:-1]:
            methods = [
                getattr(base, name) for name in ("__init__", "__new__") if name in vars(base)
            ]
            signatures = [
                self._describer.signature(method, has_receiver=True)
                if inspect.isfunction(inspect.unwrap(method))
                else self._describer.signature(base, has_receiver=False)
                for method in methods
            ]
            if signatures and _dotted(base) not in ("typing.Generic", "typing.Protocol"):
                telling = (s for s in signatures if s and [p[1] for p in s[0]] != ["*", "**"])
                return next(telling, signatures[0])
        return [[], None]


def _add_form(cls: Any, scope: Json) -> None:
    members = scope["members"]
    fields, required = peek(cls, "_fields"), peek(cls, "__required_keys__")
    if issubclass(cls, enum.Enum):
        scope["form"] = "enum"
        members |= {name: _enum_value(each.value) for name, each in cls.__members__.items()}
    elif issubclass(cls, tuple) and isinstance(fields, tuple):
        scope |= {"form": "named tuple", "fields": list(map(str, fields))}
    elif issubclass(cls, dict) and isinstance(required, frozenset):
        scope["form"] = "typed dict"
        for key in (*required, *peek(cls, "__optional_keys__")):
            role = "required key" if key in required else "optional key"
            members[key] = {"kind": "attribute", "role": role}
    elif vars(cls).get("_is_protocol"):
        scope |= {"form": "protocol", "runtime_checkable": bool(peek(cls, "_is_runtime_protocol"))}
        owed = members.keys() - {_SUBCLASS_HOOK}
        members |= {name: members[name] | {"role": "abstract"} for name in owed}


def _enum_value(value: object) -> Json:
    return {"kind": "attribute", "role": "enum value", "value": literal(value)}


def _proto_scopes(path: str, message: Any) -> Iterator[tuple[str, Json]]:
    members = {field.name: _proto_field(field, message) for field in message.field}
    members |= {each.name: {"kind": "class"} for each in (*message.nested_type, *message.enum_type)}
    yield path, {"form": "proto", "members": members}
    for inner in message.nested_type:
        yield from _proto_scopes(f"{path}.{inner.name}", inner)
    for inner in message.enum_type:
        values = {value.name: _enum_value(value.number) for value in inner.value}
        yield f"{path}.{inner.name}", {"form": "proto", "members": values}


def _proto_field(field: Any, message: Any) -> Json:
    label = ("optional", "required", "repeated")[field.label - 1]
    spelling = f"{label} {field.type_name.lstrip('.') or _PROTO_TYPES.split()[field.type]}"
    if field.HasField("oneof_index") and not field.proto3_optional:
        spelling += f" in oneof {message.oneof_decl[field.oneof_index].name}"
    role = "required key" if label == "required" else "ordinary"
    return {"kind": "field", "role": role, "type": spelling, "value": str(field.number)}


def is_standard(cls: Any) -> bool:
    if _top(cls) == "builtins":  # Extension types that name no module claim this one too.
        return any(cls is known for known in (*vars(builtins).values(), *vars(types).values()))
    return _top(cls) in sys.stdlib_module_names or _top(cls) == "pybind11_builtins"


def _top(cls: type) -> str:
    return str(cls.__module__).partition(".")[0]


def _dotted(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}".removeprefix("builtins.")
