"""Live objects described as JSON that decodes to `model.Member`.

This runs in the inspected package's interpreter, so it may use the standard library alone.
"""

import enum
import functools
import inspect
import math
import re
import types
from collections.abc import Collection, Hashable, Mapping
from typing import Any

Json = dict[str, Any]

_KINDS = ("positional-only", "positional-or-keyword", "*", "keyword-only", "**")
_SCALARS = (type(None), bool, int, str, bytes)
_GENERATED_DOC = re.compile(r"(\w+)\((\*args, \*\*kwargs(?=\)\n)|.*(?=\) -> ))")
_DOCUMENTED_PARAMETER = re.compile(r"(\*{0,2})(\w+)(?:: .*?(?: = (.*))?)?")
_MAX_VALUE = 200
_CLASS_METHODS = (classmethod, types.ClassMethodDescriptorType)


class Describer:
    def __init__(self, packages: Collection[str]) -> None:
        self._packages = {package.partition(".")[0] for package in packages}

    def is_ours(self, module: object) -> bool:
        """Whether a module so named belongs to the packages. `_fast` is `fast`'s compiled half."""
        top = module.partition(".")[0] if isinstance(module, str) else ""
        return top in self._packages or top.removeprefix("_") in self._packages

    def value(self, value: object) -> Json:
        """A module's member, or a class's that does not bind."""
        if isinstance(value, types.ModuleType):
            return {"kind": "module"}
        if is_class(value):
            return {"kind": "class", "deprecation": _deprecation(value)}
        if type(value).__module__ in ("typing", "typing_extensions"):
            return {"kind": "attribute"}
        if isinstance(value, (types.GenericAlias, types.UnionType)):
            return {"kind": "attribute"}
        if inspect.isroutine(value) or isinstance(value, functools.partial):
            return self.function(value, "static")
        if callable(value):
            return self.function(value, "static") if peek(value, "__name__") else {"kind": "name"}
        # The value is left out: it may come from this machine, or from a secret on it.
        return {"kind": "attribute", "type": type(value).__name__}

    def attribute(self, raw: Any, owner: type, name: str) -> Json:
        """A class's member, given as its `__dict__` holds it."""
        if isinstance(raw, _CLASS_METHODS):
            member = self.function(peek(raw, "__func__") or raw, "class")
        elif isinstance(raw, staticmethod):
            member = self.value(raw.__func__)
        elif isinstance(raw, property):
            member = {"kind": "attribute", "writable": raw.fset is not None}
            member["deprecation"] = _deprecation(raw.fget)
        elif is_class(raw) or not hasattr(type(raw), "__get__"):
            member = self.value(raw)
        elif isinstance(raw, functools.partialmethod | functools.singledispatchmethod):
            member = self.function(peek(owner, name), "instance")
        elif callable(raw) and not hasattr(type(raw), "__set__"):
            member = self.function(raw, "instance")
        elif isinstance(peek(owner, name), types.FunctionType | types.BuiltinFunctionType):
            member = self.function(peek(owner, name), "instance")
        else:
            member = {"kind": "attribute"}
        if name in (peek(owner, "__abstractmethods__") or ()):
            member["role"] = "abstract"
        return member

    def function(self, function: Any, binding: str) -> Json:
        return {
            "kind": "function",
            "binding": binding,
            "signature": self.signature(function, has_receiver=binding != "static"),
            "style": _style(function),
            "deprecation": _deprecation(function),
        }

    def signature(self, function: Any, has_receiver: bool) -> list[Any] | None:
        try:
            signature = inspect.signature(function)
        except Exception:  # Compiled code need not say, and wrappers fail in their own ways.
            return _documented_signature(function, has_receiver)
        parameters = list(signature.parameters.values())
        if has_receiver and parameters and parameters[0].kind < inspect.Parameter.VAR_POSITIONAL:
            del parameters[0]
        if has_receiver and parameters and _hides_defaults(function, parameters):
            return None
        described = [
            [
                each.name,
                _KINDS[each.kind],
                None if each.default is each.empty else self.default(each.default),
                _typed(each.annotation),
            ]
            for each in parameters
        ]
        return [described, _typed(signature.return_annotation)]

    def default(self, value: object) -> str:
        if (text := literal(value)) is not None:
            return text
        kind = type(value)
        if isinstance(value, enum.Enum) and str(value.name).isidentifier():
            return f"<{kind.__name__}.{value.name}>"
        if isinstance(value, float):
            return f"float('{value}')" if kind is float else repr(float(value))
        if is_class(value):
            return f"<class '{peek(value, '__name__')}'>"
        if inspect.isroutine(value):
            return f"<function {peek(value, '__name__')} instance>"
        # The package's own value objects, such as a dtype, are known by how they print.
        is_value = isinstance(value, Hashable) and kind.__eq__ is not object.__eq__
        if is_value and self.is_ours(kind.__module__):
            text = str(value)
            if len(text) <= _MAX_VALUE and "0x" not in text:
                return repr(text)
        return f"<{kind.__name__} object instance>"


def literal(value: Any, depth: int = 0) -> str | None:
    """The value's `repr`, if that is a literal. Sets come sorted."""
    kind = type(value)
    if kind in _SCALARS or (kind is float and math.isfinite(value)):
        return repr(value)
    if kind not in (tuple, list, set, dict) or depth > 10 or len(value) > _MAX_VALUE:
        return None
    items = [literal(item, depth + 1) for item in (value.items() if kind is dict else value)]
    if None in items:
        return None
    return "{" + ", ".join(sorted(map(str, items))) + "}" if kind is set and value else repr(value)


def peek(value: object, name: str) -> Any:
    """An attribute, or None. Proxies and lazy loaders raise all manner of things."""
    try:
        # An object that makes up any attribute has no word on what it wraps.
        is_made_up = hasattr(value, "__no_such_attribute__") and name not in dir(value)
        return None if is_made_up else getattr(value, name, None)
    except Exception:
        return None


def is_class(value: object) -> bool:
    return issubclass(type(value), type)


def _hides_defaults(function: object, parameters: list[inspect.Parameter]) -> bool:
    """Before version 3, Cython shows every parameter of an extension type's method as required."""
    kind = type(function)
    is_early = (kind.__module__, kind.__name__) == ("builtins", "cython_function_or_method")
    return is_early and all(each.default is each.empty for each in parameters)


def _documented_signature(function: object, has_receiver: bool) -> list[Any] | None:
    """The signature that binding generators such as pybind11 put on a docstring's first line."""
    match = _GENERATED_DOC.match(str(peek(function, "__doc__")))
    if not match or match[1] != peek(function, "__name__"):
        return None
    parameters: list[list[Any]] = []
    kind = "positional-or-keyword"
    for text in _top_level_parts(match[2]):
        parts = _DOCUMENTED_PARAMETER.fullmatch(text)
        if text == "/":
            parameters = [[name, "positional-only", *rest] for name, _, *rest in parameters]
        elif text == "*":
            kind = "keyword-only"
        elif parts:
            stars, name, default = parts.groups()
            is_unnamed = re.fullmatch(r"arg\d+", name)
            parameters.append([name, stars or ("positional-only" if is_unnamed else kind), default])
            kind = "keyword-only" if stars else kind
        else:
            return None
    return [
        parameters[1:] if has_receiver and parameters and parameters[0][0] == "self" else parameters
    ]


def _top_level_parts(text: str) -> list[str]:
    parts, depth = [""], 0
    for token in re.findall(r"'[^']*'|->|.", re.sub(r" at 0x\w+", "", text)):
        depth += (token in ("(", "[", "{", "<")) - (token in (")", "]", "}", ">"))
        if token == "," and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts if part.strip()]


def _style(function: Any) -> str | None:
    code = peek(function, "__code__")
    if not isinstance(code, types.CodeType):
        return None
    if code.co_filename.endswith("contextlib.py") and code.co_name == "helper":
        is_async = inspect.isasyncgenfunction(inspect.unwrap(function))
        return "async context manager" if is_async else "context manager"
    for candidate in (function, inspect.unwrap(function)):
        if inspect.isasyncgenfunction(candidate):
            return "async generator"
        if inspect.iscoroutinefunction(candidate):
            return "async"
    return "plain"


def _deprecation(value: object) -> str | None:
    attributes = peek(value, "__dict__")
    message = attributes.get("__deprecated__") if isinstance(attributes, Mapping) else None
    return message if isinstance(message, str) else None


def _typed(annotation: object) -> list[Any] | None:
    """The text as the model's `Named`, for the parent to read as a type."""
    text = _annotation(annotation)
    return [0, text] if text else None


def _annotation(annotation: object) -> str | None:
    if annotation is inspect.Parameter.empty:
        return None
    if isinstance(annotation, str):
        return annotation
    text = re.sub(r" at 0x\w+", "", inspect.formatannotation(annotation))
    text = re.sub(r"ForwardRef\('([^']*)'[^)]*\)", r"\1", text)
    return re.sub(r"(?<![\w'\"])[~+-](?=[A-Z_])", "", text)
