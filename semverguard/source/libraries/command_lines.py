"""The libraries that parse command lines, and what scripts use of Python's own to build them.

Each has `EFFECTS`: what a call does, by the whole name of what is called. `BUILDS` has words that
show a module to be worth following.
"""

import re
from contextlib import suppress
from functools import cache

from semverguard.source.libraries import argparse, click, typer
from semverguard.source.scripts.expressions import key_of, short
from semverguard.source.scripts.tracer import Tracer
from semverguard.source.scripts.values import (
    UNKNOWN,
    Bound,
    Call,
    Definition,
    Effect,
    Instance,
    Named,
    Value,
    entries_of,
    items_of,
    lose,
)

_LIBRARIES = (argparse, click, typer)
NAMES = (b"argparse", b"click", b"typer")
BUILDS = tuple(word for each in _LIBRARIES for word in each.BUILDS)
CONSTANTS = {"typing.TYPE_CHECKING": False, **argparse.CONSTANTS}
_MAX_RANGE = 20  # A longer one is a loop's, or a number's bounds, and no list of choices.
_TEXT_METHODS = "lower upper replace strip lstrip rstrip split removeprefix removesuffix startswith"


def _on_text(method: str) -> Effect:
    def effect(_: Tracer, call: Call) -> Value:
        if not call.keywords and all(isinstance(each, str) for each in call.args):
            with suppress(TypeError, ValueError, LookupError):
                result = getattr(str, method)(*map(short, call.args))
                return short(result) if isinstance(result, str) else result
        return UNKNOWN

    return effect


def _format(tracer: Tracer, call: Call) -> Value:
    template = call.get("self", at=0)
    has_plain_fields = isinstance(template, str) and not re.search(r"\{[^}]", template)
    return _on_text("format")(tracer, call) if has_plain_fields else UNKNOWN


def _on_container(tracer: Tracer, call: Call) -> Value:
    method, *args = call.args
    tracer.spend(sum(len(items_of(each)) for each in args) // 10)
    match method, *args:
        case ("append", list(held), item) | ("insert", list(held), _, item):
            held.append(item)
        case "extend", list(held), more:
            held += tracer.each(more)
        case "__setitem__", dict(held), key, item:
            held[key_of(key)] = item
        case "setdefault", dict(held), str(key), item:
            return held.setdefault(key, UNKNOWN if UNKNOWN in held else item)
        case "update", dict(held), *more:
            held |= (entries_of(more[0]) if more else {}) | call.keywords
        case "get" | "pop", dict(held), str(key), *default:
            found = Call([], held).get(key, *default[:1])
            if method == "pop":
                held.pop(key, None)
            return found
        case "items", dict(held):
            return [UNKNOWN if key is UNKNOWN else (key, item) for key, item in held.items()]
        case "values", dict(held):
            return [*held.values(), *[key for key in held if key is UNKNOWN]]
        case "keys", dict(held):
            return list(held)
        case "copy", list(held) | dict(held):
            return held.copy()
        case _:
            return lose(*args)
    return None


def _listed(tracer: Tracer, call: Call) -> Value:
    return tracer.each(call.get("iterable", (), at=0))


def _getattr(tracer: Tracer, call: Call) -> Value:
    owner, name = call.get("object", at=0), call.get("name", at=1)
    return tracer.attribute(owner, name) if isinstance(name, str) else lose(owner)


def _marks(binding: str) -> Effect:
    def effect(_: Tracer, call: Call) -> Value:
        if isinstance(function := call.get("function", at=0), Definition):
            function.attributes["<binding>"] = binding
        return function

    return effect


def _update_wrapper(_: Tracer, call: Call) -> Value:
    wrapper, wrapped = call.get("wrapper", at=0), call.get("wrapped", at=1)
    if not (isinstance(wrapper, Definition) and isinstance(wrapped, Definition)):
        return lose(wrapped)
    wrapper.attributes |= wrapped.attributes | {"__wrapped__": wrapped}
    return wrapper


def _import_module(tracer: Tracer, call: Call) -> Value:
    name = call.get("name", at=0)
    if isinstance(name, str) and not name.startswith("."):
        return tracer.import_module(name)
    tracer.loads_plugins = True
    return UNKNOWN


def _enum_members(_: Tracer, call: Call) -> Value:
    cls = call.get("cls", at=0)
    if not isinstance(cls, Definition):
        return UNKNOWN
    return [
        Instance(cls, {"name": name, "value": value})
        for name, value in cls.attributes.items()
        if name[0] not in "_<" and not isinstance(value, Definition)
    ]


def _literal_values(_: Tracer, call: Call) -> Value:
    literal = call.get("tp", at=0)
    is_literal = isinstance(literal, Named) and literal.name.endswith(".Literal")
    return literal.arguments if is_literal else UNKNOWN


def _range(_: Tracer, call: Call) -> Value:
    if call.args[:1] and all(type(each) is int for each in call.args):
        with suppress(TypeError, ValueError, OverflowError):
            if 0 < len(numbers := range(*call.args)) <= _MAX_RANGE:
                return list(numbers)
    return UNKNOWN


def _reduce(tracer: Tracer, call: Call) -> Value:
    if len(call.args) != 3:
        return lose(*call.args)
    function, items, result = call.args
    for item in tracer.each(items):
        result = tracer.call(function, Call([result, item]))
    return result


_EFFECTS: dict[str, Effect] = {
    **{f"builtins.str.{name}": _on_text(name) for name in _TEXT_METHODS.split()},
    "builtins.str.format": _format,
    **{f"builtins.{name}": _listed for name in ("list", "tuple", "set", "frozenset", "sorted")},
    "builtins.reversed": lambda tracer, call: _listed(tracer, call)[::-1],
    "builtins.dict": lambda _, call: entries_of(call.get("", {}, at=0)) | call.keywords,
    "builtins.range": _range,
    "builtins.getattr": _getattr,
    **{
        f"builtins.{name}": lambda _, __: UNKNOWN
        for name in ("isinstance", "hasattr", "print", "len", "type", "callable")
    },
    **{f"builtins.{name}": _marks(name) for name in ("staticmethod", "classmethod", "property")},
    "functools.cached_property": _marks("property"),
    "functools.partial": lambda _, c: Bound(c.get("func", at=0), Call(c.args[1:], c.keywords)),
    "functools.reduce": _reduce,
    "functools.update_wrapper": _update_wrapper,
    "functools.wraps": lambda _, c: Bound(_update_wrapper, Call([], {"wrapped": c.get("", at=0)})),
    "typing.get_args": _literal_values,
    "typing.cast": lambda _, call: call.get("val", at=1),
    **{f"enum.{name}.__iter__": _enum_members for name in ("Enum", "IntEnum", "StrEnum")},
    "builtins.__import__": _import_module,
    "importlib.import_module": _import_module,
    "importlib.metadata.entry_points": _import_module,
    **{name: effect for each in _LIBRARIES for name, effect in each.EFFECTS.items()},
}


@cache
def effect_of(name: str) -> Effect | None:
    owner, _, method = name.rpartition(".")
    if owner in ("builtins.list", "builtins.dict") and method != "__init__":
        return lambda tracer, call: _on_container(tracer, Call([method, *call.args], call.keywords))
    return _EFFECTS.get(click.usual_name(typer.usual_name(name)))
