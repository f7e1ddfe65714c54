"""Find what a dotted name is at run time, as a user's code would."""

import importlib
import inspect
import signal
import sys
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

from .bytecode import stored_by_string, stored_on_self

NO_VALUE = object()
_COMPARISONS = ("__eq__", "__lt__", "__le__", "__gt__", "__ge__")
# Where dataclasses, models, forms and schemas keep the fields that a class body declared.
_FIELD_TABLES = (
    "__dataclass_fields__",
    "__pydantic_fields__",
    "model_fields",
    "__fields__",
    "declared_fields",
    "_declared_fields",
)


class Found(NamedTuple):
    state: str  # "present", "absent" or "unknown"
    evidence: str
    value: Any = NO_VALUE
    owner: Any = None
    definer: type | None = None


def is_a(value: object, kind: Any) -> bool:
    """`isinstance` that does not wake lazy proxies."""
    return issubclass(type(value), kind)


def qualified(value: Any) -> str:
    return f"{value.__module__}.{value.__qualname__}"


@cache
def load(path: str) -> Found:
    """Import a module, and put back any attribute of its parent that shadowed it."""
    parent, _, name = path.rpartition(".")
    if parent and (above := load(parent)).state != "present":
        return above
    if name == "__main__":
        return Found("unknown", "importing it would run a program")
    owner = sys.modules.get(parent)
    shadow = getattr(owner, "__dict__", {}).get(name, NO_VALUE)
    try:
        module = importlib.import_module(path)
    except BaseException as error:
        if isinstance(error, ModuleNotFoundError) and error.name == path:
            return Found("absent", f"no module {path}")
        return Found("unknown", f"cannot import {path}: {error!r:.120}")
    if shadow is not NO_VALUE:
        setattr(owner, name, shadow)
    return Found("present", "imported", module, owner)


@cache
def meanings(path: str) -> list[Found]:
    """What a name can mean, likeliest first: a function may shadow a submodule, for one."""
    parent, _, name = path.rpartition(".")
    if not parent:
        return [load(path)]
    found = [_member(each, name) for each in meanings(parent)]
    if (module := load(path)).state != "absent" and (
        load(parent).state == "present" or module.state == "present"
    ):
        found.append(module)
    return sorted(found, key=lambda each: ("present", "unknown", "absent").index(each.state))


def _member(parent: Found, name: str) -> Found:
    if parent.state != "present":
        return Found(parent.state, parent.evidence)
    owner = parent.value
    if owner is NO_VALUE or (parent.definer and hasattr(type(owner), "__get__")):
        return Found("unknown", "its parent's value is not known")
    return _class_member(owner, name) if is_a(owner, type) else _attribute(owner, name)


def _attribute(owner: object, name: str) -> Found:
    try:
        return Found("present", "getattr", getattr(owner, name), owner)
    except Exception as error:
        # A `__getattr__` may refuse a name with any error, or fail for want of a dependency.
        state = "unknown" if isinstance(error, ModuleNotFoundError) else "absent"
        return Found(state, f"{error!r:.120}", owner=owner)


def _class_member(cls: type, name: str) -> Found:
    for base in cls.__mro__:
        if name in vars(base):
            if name == "__hash__" and vars(base)[name] is None:
                return Found("absent", "set to None", owner=cls)
            if base is object and name in _COMPARISONS:
                return Found("absent", "only object's, which compares no values", owner=cls)
            return Found("present", "class attribute", vars(base)[name], cls, base)
    if name in declared_fields(cls):
        definer = next((b for b in cls.__mro__ if name in annotations(b)), cls)
        return Found("present", "declared field", NO_VALUE, cls, definer)
    if not name.startswith("__") and (served := _attribute(cls, name)).state == "present":
        return served._replace(evidence="served by the metaclass")
    return _instance_member(cls, name)


def _instance_member(cls: type, name: str) -> Found:
    definer = next((base for base in cls.__mro__ if name in stored_on_self(base)), None)
    instance = _instance(cls)
    if instance is not NO_VALUE and (seen := _attribute(instance, name)).state == "present":
        return Found("present", "seen on an instance", seen.value, cls, definer)
    if definer:
        return Found("present", "stored on self (bytecode only)", NO_VALUE, cls, definer)
    if instance is not NO_VALUE:
        return Found("absent", "not on the class or an instance, nor stored on self", owner=cls)
    for base in cls.__mro__:
        if name in annotations(base) or name in stored_by_string(base):
            return Found("unknown", f"{base.__name__} names it, and has no instance to try")
        if "__getattr__" in vars(base) and not name.startswith("__"):
            return Found("unknown", f"{base.__name__} has __getattr__, and no instance to try")
    return Found("absent", "not on the class, nor stored on self (bytecode only)", owner=cls)


def annotations(cls: type) -> set[str]:
    try:
        return set(inspect.get_annotations(cls))
    except Exception:
        return set()


def is_protocol(cls: type) -> bool:
    return bool(vars(cls).get("_is_protocol"))


def declared_fields(cls: type) -> set[str]:
    """The fields of a dataclass, an attrs class, a model, a TypedDict or a protocol."""
    tables = (vars(cls).get(name) for name in _FIELD_TABLES)
    names = {name for table in tables if is_a(table, dict) for name in table or ()}
    names.update(field.name for field in vars(cls).get("__attrs_attrs__", ()))
    if is_protocol(cls) or "__total__" in vars(cls):
        names.update(*map(annotations, cls.__mro__))
    return names


def _give_up(*_: object) -> NoReturn:
    raise KeyboardInterrupt


@cache
def _instance(cls: type) -> object:
    """An instance, where a call without arguments makes one within two seconds."""
    signal.signal(signal.SIGALRM, _give_up)
    signal.alarm(2)
    try:
        # A model can be made without its required fields.
        return getattr(cls, "model_construct", cls)()
    except BaseException:
        return NO_VALUE
    finally:
        signal.alarm(0)


def exports(module: object) -> list[str] | None:
    listed = getattr(module, "__dict__", {}).get("__all__") if is_a(module, ModuleType) else None
    return None if listed is None else [name for name in listed if isinstance(name, str)]
