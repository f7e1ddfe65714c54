"""Asking imported packages for single names, and keeping installed copies of them away.

This runs in the inspected package's interpreter, so it may use the standard library alone.
"""

import importlib
import inspect
import sys
import types
from collections.abc import Collection, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from .members import is_class

_ABSENT = object()
# Code that uses one of these may give an instance an attribute of any name.
_COMPUTES_NAMES = {"setattr", "__setattr__", "__dict__", "vars"}


class OnlyFrom:
    """Finds the packages in one folder alone, though an editable install hooks into `import`."""

    def __init__(self, folder: str, packages: Collection[str]) -> None:
        self._folder, self._packages = Path(folder), packages
        self._installed = list(sys.meta_path)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: types.ModuleType | None = None
    ) -> ModuleSpec | None:
        if not any(f"{name}.".startswith(f"{package}.") for package in self._packages):
            return None
        if name in self._packages:
            path = [str(self._folder.joinpath(*name.split(".")[:-1]))]
        # A package may bring hooks of its own, as a bundled `six` does.
        own = [each for each in sys.meta_path if each is not self and each not in self._installed]
        for finder in (*own, PathFinder):
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if isinstance(spec, ModuleSpec):
                return spec
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def is_there(symbol: str, way: str) -> bool | None:
    """Whether the name can be had: as a module, by a star import, on an instance, or anyhow.

    None where that cannot be told, as when what holds it does not import.
    """
    path, _, name = symbol.rpartition(".")
    try:
        if way == "module":
            return _imports(symbol)
        holder = _reach(path)
        if is_class(holder):
            return _class_has(holder, name, needs_instance=way == "instance")
        listed = getattr(holder, "__all__", None)
        if way == "star" and listed is not None and name not in listed:
            return False
        if _gives(holder, "no_such_name_anywhere"):
            return name in dir(holder) or None  # It makes up any name.
        return _gives(holder, name) or (hasattr(holder, "__path__") and _imports(symbol))
    except BaseException:  # Scripts call sys.exit.
        return None


def _reach(path: str) -> object:
    walked, *rest = path.split(".")
    found: object = importlib.import_module(walked)
    for name in rest:
        walked += f".{name}"
        found = getattr(found, name) if hasattr(found, name) else importlib.import_module(walked)
    return found


def _imports(name: str) -> bool:
    try:
        importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        return False
    return True


def _gives(holder: Any, name: str) -> bool:
    try:
        getattr(holder, name)
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] != str(holder.__name__).partition(".")[0]:
            raise  # A lazy name needs something that is not installed.
        return False
    except Exception:
        return False
    return True


def _class_has(cls: Any, name: str, needs_instance: bool) -> bool | None:
    """No instance is made, since that would run more than importing does."""
    own = _in_class(cls, name)
    if name.endswith("__"):  # The interpreter looks for these on the class alone.
        return own is not _ABSENT and own is not None
    if own is not _ABSENT or (not needs_instance and not hasattr(type, name) and _gives(cls, name)):
        return True
    if inspect.isfunction(_in_class(cls, "__getattribute__")):
        return None
    fallback = _in_class(cls, "__getattr__")
    served = False if fallback is _ABSENT else _serves(fallback, cls, name)
    if served is False and any({name, *_COMPUTES_NAMES} & words for words in _words_in(cls)):
        return None  # A method may set it.
    return served


def _in_class(cls: Any, name: str) -> Any:
    return next((vars(base)[name] for base in cls.__mro__[:-1] if name in vars(base)), _ABSENT)


def _serves(fallback: Any, cls: Any, name: str) -> bool | None:
    """What a `__getattr__` answers, if that does not depend on the instance."""
    touched = []

    class StandIn:
        def __getattribute__(self, key: str) -> object:
            value = cls if key == "__class__" else _in_class(cls, key)
            if inspect.isfunction(value):
                return types.MethodType(value, self)
            # A constant of the class is the same for all instances. None is most often replaced.
            if value is _ABSENT or value is None or hasattr(type(value), "__get__"):
                touched.append(key)
                raise AttributeError(key)
            return value

    try:
        fallback(StandIn(), name)
    except Exception as error:
        return False if isinstance(error, AttributeError) and not touched else None
    return None if touched else True


def _words_in(cls: Any) -> Iterator[set[object]]:
    """The names and strings in each method, but for those that only read or guard attributes."""
    for base in cls.__mro__[:-1]:
        for name, raw in vars(base).items():
            method = inspect.unwrap(raw) if inspect.isfunction(raw) else None
            if inspect.isfunction(method) and name not in ("__getattr__", "__setattr__"):
                strings = (each for each in method.__code__.co_consts if isinstance(each, str))
                yield {*method.__code__.co_names, *strings}
