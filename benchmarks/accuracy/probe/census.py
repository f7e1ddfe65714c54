"""List the names that are public, as far as run time can tell."""

import typing
from collections.abc import Iterator
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

from .bytecode import bindings, stored_on_self
from .lookup import Found, declared_fields, exports, is_a, load

_PROTOCOL_DUNDERS = frozenset(
    f"__{name}__"
    for group in (
        "call len iter next reversed contains getitem setitem delitem enter exit",
        "aiter anext aenter aexit await bool int float index bytes fspath",
        "add sub mul truediv floordiv mod pow matmul and or xor neg pos invert",
    )
    for name in group.split()
)
_TYPE_VARIABLES = (typing.TypeVar, typing.ParamSpec, typing.TypeVarTuple)


def is_test(path: str) -> bool:
    """Whether a module holds tests. `django.test` and its like are API."""
    return any(
        part in ("tests", "conftest") or part.startswith("test_") or part.endswith("_test")
        for part in path.split(".")
    )


def load_public(modules: list[str]) -> dict[str, Found]:
    return {path: load(path) for path in modules if _is_public_module(path)}


def census(modules: list[str]) -> dict[str, Any]:
    """Every public name in a distribution's modules, and the modules that fail to import."""
    roots = frozenset(module.partition(".")[0] for module in modules)
    loaded = load_public(modules)
    names: set[str] = set()
    for path, found in loaded.items():
        if found.state == "present":
            names.add(path)
            for name in _module_names(found.value, roots):
                names.update(_with_members(f"{path}.{name}", _value(found.value, name), roots))
    failed = {path: found.evidence for path, found in loaded.items() if found.state != "present"}
    return {"names": sorted(names), "modules": len(loaded), "failed": failed}


def _is_public_module(path: str) -> bool:
    parts = path.split(".")
    return all(part.isidentifier() and part[0] != "_" for part in parts) and not is_test(path)


def _value(module: ModuleType, name: str) -> object:
    try:
        return getattr(module, name)
    except Exception:
        return None


def _is_ours(module: object, roots: frozenset[str]) -> bool:
    return isinstance(module, str) and module.partition(".")[0] in roots


def _module_names(module: ModuleType, roots: frozenset[str]) -> Iterator[str]:
    if (listed := exports(module)) is not None:
        yield from (name for name in listed if not is_a(_value(module, name), _TYPE_VARIABLES))
        return
    bound, is_package = bindings(module), "__path__" in vars(module)
    for name, value in list(vars(module).items()):
        if name.startswith("_") or is_a(value, _TYPE_VARIABLES):
            continue
        if name in bound:
            source = bound[name]
            defined = source is None
        else:  # It came by a star import or by dynamic code: only the object knows its home.
            source = value.__module__ if is_a(value, (type, FunctionType)) else None
            defined = source == module.__name__
        is_root = is_a(value, ModuleType) and value.__name__ in roots
        if defined or (is_package and _is_ours(source, roots) and not is_root):
            yield name


def _with_members(path: str, value: Any, roots: frozenset[str]) -> Iterator[str]:
    yield path
    if is_a(value, type) and _is_ours(value.__module__, roots):
        yield from (f"{path}.{name}" for name in _class_names(value, roots))


@cache
def _class_names(cls: type, roots: frozenset[str]) -> frozenset[str]:
    """Members from the distribution's own classes, those of nested classes as `Inner.name`."""
    names = declared_fields(cls)
    for base in cls.__mro__:
        if _is_ours(base.__module__, roots):
            names.update(vars(base), stored_on_self(base, "__init__"))
    public = {name for name in names if name[:1] != "_" or name in _PROTOCOL_DUNDERS}
    for name, value in vars(cls).items():
        nested = is_a(value, type) and value.__qualname__ == f"{cls.__qualname__}.{name}"
        if nested and name in public:
            public.update(_with_members(name, value, roots))
    return frozenset(public)
