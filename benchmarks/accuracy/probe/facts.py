"""Describe what a name is at run time, in JSON's types."""

import ast
import collections.abc
import contextlib
import enum
import inspect
import re
import typing
from types import FunctionType, ModuleType
from typing import Any

from .bytecode import can_return, makes_calls, returns_a_value, tuple_lengths
from .lookup import (
    NO_VALUE,
    Found,
    annotations,
    exports,
    is_a,
    is_protocol,
    load,
    meanings,
    qualified,
)

Facts = dict[str, Any]

_STRUCTURAL_BASES = (
    *(getattr(collections.abc, name) for name in collections.abc.__all__ if name != "ByteString"),
    contextlib.AbstractContextManager,
    contextlib.AbstractAsyncContextManager,
)


def describe(path: str) -> Facts:
    name = path.rpartition(".")[2]
    found = meanings(path)[0]
    facts: Facts = {"state": found.state, "evidence": found.evidence}
    if found.state != "present":
        return facts
    listed = exports(found.owner)
    facts["listed"] = None if listed is None else name in listed
    facts["served"] = is_a(found.owner, ModuleType) and name not in vars(found.owner)
    facts["importable"] = load(path).state == "present"
    # Proxies and the like raise when looked at. What they hide stays unknown.
    for gather in (_identity, _writability, _callable, _class, _body):
        with contextlib.suppress(Exception):
            facts.update(gather(found, name))
    return facts


def _bound(found: Found, name: str) -> Any:
    """What access through the class gives, where descriptors allow it."""
    if found.evidence == "class attribute":
        with contextlib.suppress(Exception):
            return getattr(found.owner, name)
    return found.value


def _identity(found: Found, name: str) -> Facts:
    facts: Facts = {"kind": "attribute"}
    if found.definer:
        facts["definition"] = f"{qualified(found.definer)}.{name}"
    if found.value is NO_VALUE:
        return facts
    value = _bound(found, name)
    if is_a(value, ModuleType):
        return facts | {"kind": "module", "definition": value.__name__}
    if is_a(value, (type, FunctionType)):
        facts.setdefault("definition", qualified(value))
    facts["kind"] = "class" if is_a(value, type) else "function" if callable(value) else "attribute"
    if is_a(found.value, property):
        facts["kind"] = "attribute"
    if not hasattr(type(value), "__get__"):
        facts["types"] = [each.__name__ for each in type(value).__mro__]
    facts["value"] = _value(value)
    if is_a(value, enum.Enum):
        facts["enum_value"] = _value(value.value)
    facts.setdefault("definition", f"{name} = {facts['value']['text']}")
    return facts


def _value(value: Any) -> Facts:
    """A value's text, and whether that is `plain`, `named` or `opaque`."""
    if is_a(value, enum.Enum):
        return {"sort": "named", "text": f"{type(value).__name__}.{value.name}"}
    if is_a(value, (type, FunctionType)):
        return {"sort": "named", "text": value.__name__}
    try:
        text = repr(value)
        plain = ast.literal_eval(text) == value
    except Exception:
        plain = False
        text = object.__repr__(value)
        with contextlib.suppress(Exception):
            text = repr(value)
    return {"sort": "plain" if plain else "opaque", "text": re.sub(r" at 0x\w+", "", text)}


def _is_frozen(cls: type) -> bool:
    by_dataclass = getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)
    by_attrs = "frozen" in getattr(cls.__setattr__, "__name__", "")
    by_model = vars(cls).get("model_config", {}).get("frozen")
    return bool(by_dataclass or by_attrs or by_model or issubclass(cls, tuple))


def _writability(found: Found, _: str) -> Facts:
    cls, value = found.owner, found.value
    if not is_a(cls, type):
        return {}
    if is_a(value, property):
        return {"readonly": value.fset is None}
    if _is_frozen(cls):
        return {"readonly": True}
    custom = inspect.isdatadescriptor(value) and not inspect.ismemberdescriptor(value)
    return {} if custom else {"readonly": False}


def _callable(found: Found, name: str) -> Facts:
    if name == "__init__" and is_a(found.owner, type):
        overloads = [_parameters(each, 1) for each in _overloads(found.value)]
        facts = {"parameters": _constructor(found.owner), "overloads": overloads}
        return facts | _undecorated(found.value, 1)
    value = _bound(found, name)
    if is_a(value, type):
        return {"parameters": _constructor(value), "style": "plain"}
    in_class = found.evidence == "class attribute" and hasattr(type(found.value), "__get__")
    needs_instance = in_class and not is_a(found.value, staticmethod)
    needs_instance = needs_instance and not inspect.ismethod(value)
    receivers = int(needs_instance or name == "__new__")
    return {
        "parameters": _parameters(value, receivers),
        "overloads": [
            _parameters(getattr(each, "__func__", each), receivers + inspect.ismethod(value))
            for each in _overloads(value)
        ],
        "needs_instance": needs_instance,
        "style": _style(value),
        "may_defer": _may_defer(value),
        **_undecorated(value, receivers + inspect.ismethod(value)),
    }


def _undecorated(function: Any, receivers: int) -> Facts:
    if not hasattr(function, "__wrapped__"):
        return {}
    return {"undecorated": _parameters(inspect.unwrap(function), receivers)}


def _overloads(function: Any) -> list[Any]:
    return list(typing.get_overloads(function)) if inspect.isroutine(function) else []


def _parameters(function: Any, receivers: int = 0) -> list[Facts]:
    parameters = list(inspect.signature(function).parameters.values())
    if receivers and parameters and parameters[0].kind < inspect.Parameter.VAR_POSITIONAL:
        del parameters[0]
    return [_parameter(each) for each in parameters]


def _parameter(parameter: inspect.Parameter) -> Facts:
    """`__x`, which a class mangles to `_Class__x`, is positional-only by convention."""
    name, kind = re.sub(r"^_[A-Z][A-Za-z0-9]*(?=__)", "", parameter.name), parameter.kind.name
    if kind == "POSITIONAL_OR_KEYWORD" and name.startswith("__") and not name.endswith("__"):
        kind = "POSITIONAL_ONLY"
    default = None if parameter.default is parameter.empty else _value(parameter.default)
    return {"name": name, "kind": kind, "default": default}


def _constructor(cls: Any) -> list[Facts]:
    """What a call of the class takes, looking past a metaclass or `__new__` that takes anything."""
    if cls.__init__ is object.__init__ and cls.__new__ is object.__new__:
        return []
    if cls.__init__.__module__.startswith("pydantic.") and hasattr(cls, "model_fields"):
        return _model_parameters(cls)
    for function, receivers in ((cls, 0), (cls.__init__, 1), (cls.__new__, 1)):
        with contextlib.suppress(TypeError, ValueError):
            parameters = _parameters(function, receivers)
            if [each["kind"] for each in parameters] != ["VAR_POSITIONAL", "VAR_KEYWORD"]:
                return parameters
    return _parameters(cls.__init__, 1)


def _model_parameters(cls: Any) -> list[Facts]:
    """A model's `__signature__` shows one keyword for each field, and none until it is built."""
    by_name = cls.model_config.get("populate_by_name") or cls.model_config.get("validate_by_name")
    parameters = []
    for name, field in cls.model_fields.items():
        alias = field.validation_alias or field.alias
        alias = alias if isinstance(alias, str) and alias.isidentifier() else name
        made = field.default_factory
        default = made() if made in (list, dict, set, tuple) else made or field.default
        parameters.append(
            {
                "name": name if by_name else alias,
                "alias": alias,
                "kind": "KEYWORD_ONLY",
                "default": None if field.is_required() else _value(default),
            }
        )
    return parameters


def _body(found: Found, name: str) -> Facts:
    value = found.value.fget if is_a(found.value, property) else _bound(found, name)
    code = inspect.unwrap(value.__init__ if is_a(value, type) else value).__code__
    return {
        "can_return": can_return(code),
        "makes_calls": makes_calls(code),
        "tuple_lengths": tuple_lengths(code),
    }


def _style(function: Any) -> str:
    inner = inspect.unwrap(function)
    managed = getattr(getattr(function, "__code__", None), "co_filename", "") == contextlib.__file__
    if inspect.isasyncgenfunction(inner):
        return "async context manager" if managed else "async generator"
    if inspect.isgeneratorfunction(inner) and managed:
        return "context manager"
    if inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(inner):
        return "async"
    return "plain"


def _may_defer(function: Any) -> bool:
    """Whether a plain function may return something to await, enter or iterate asynchronously."""
    signature = inspect.signature(function)
    returns = signature.return_annotation
    if returns is not signature.empty:
        return bool(re.search("Await|Coroutine|Future|Deferred|Async|Context|Any", str(returns)))
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code is None or returns_a_value(code)


def _required_keys(cls: type) -> list[str]:
    """Python overlooks `Required` and `NotRequired` in annotations that are left as text."""
    if not hasattr(cls, "__required_keys__"):
        return []
    texts = {key: getattr(note, "__forward_arg__", "") for key, note in cls.__annotations__.items()}
    marks = {key: re.search(r"\b(Not)?Required\[", text) for key, text in texts.items()}
    return sorted(
        key
        for key, mark in marks.items()
        if (not mark[1] if mark else key in cls.__required_keys__)
    )


def _class(found: Found, _: str) -> Facts:
    cls = found.value
    if not is_a(cls, type):
        return {}
    demanded = set(getattr(cls, "__abstractmethods__", ()))
    for base in filter(is_protocol, cls.__mro__ if is_protocol(cls) else ()):
        demanded.update(annotations(base), vars(base))
    return {
        "bases": [qualified(base) for base in cls.__mro__[1:-1]],
        "satisfies": [base.__name__ for base in _STRUCTURAL_BASES if issubclass(cls, base)],
        "demanded": sorted(demanded),
        "tuple_fields": list(getattr(cls, "_fields", ())) if issubclass(cls, tuple) else [],
        "required_keys": _required_keys(cls),
        "is_dict": issubclass(cls, dict),
        "type_parameters": len(getattr(cls, "__parameters__", ())),
        "match_args": list(getattr(cls, "__match_args__", ())),
        "frozen": _is_frozen(cls),
        "hashable": cls.__hash__ is not None,
        "runtime_checkable": is_protocol(cls) and getattr(cls, "_is_runtime_protocol", False),
    }
