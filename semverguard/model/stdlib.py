"""The standard library's classes, which are the only ones that we ever import to look at."""

import builtins
import importlib
import importlib.util
import os
import sys
import warnings
from functools import cache
from types import FunctionType

# Importing these does something: opens a browser, prints, starts a program.
_NEVER_IMPORTED = {"antigravity", "this", "idlelib", "turtledemo", "test", "__main__"}


# Only some supported Pythons have these. Left out, an API reads the same on all of them.
_COME_AND_GONE = """
    aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt distutils imghdr
    imp lib2to3 mailcap msilib nis nntplib ossaudiodev pipes profiling smtpd sndhdr spwd sre_compile
    sre_constants sre_parse sunau telnetlib uu xdrlib
"""
_MODULES = sys.stdlib_module_names.difference(_COME_AND_GONE.split())


def is_stdlib(name: str) -> bool:
    """Whether a dotted name, or a bare built-in one, belongs to the standard library."""
    top, dot, _ = name.partition(".")
    return top in _MODULES if dot else hasattr(builtins, name)


@cache
def find_class(name: str) -> type | None:
    found: object = getattr(builtins, name, None) if "." not in name else _imported(name)
    # `typing.Mapping` stands for `collections.abc.Mapping`.
    found = found if isinstance(found, type) else getattr(found, "__origin__", None)
    return found if isinstance(found, type) else None


def mentions_attribute(cls: type, name: str) -> bool:
    """Whether a method of the class uses the name, and so may set it on the instance."""
    methods = (method for ancestor in cls.__mro__ for method in vars(ancestor).values())
    return any(isinstance(m, FunctionType) and name in m.__code__.co_names for m in methods)


def class_name(cls: type) -> str:
    return cls.__name__ if cls.__module__ == "builtins" else f"{cls.__module__}.{cls.__qualname__}"


def _imported(name: str) -> object:
    top, *rest = name.split(".")
    if not is_stdlib(name) or _NEVER_IMPORTED.intersection([top, *rest]):
        return None
    try:
        if not _is_genuine(top):
            return None
        with warnings.catch_warnings(action="ignore"):
            found: object = importlib.import_module(top)
            for depth, part in enumerate(rest, 1):
                submodule = ".".join([top, *rest[:depth]])
                found = getattr(found, part, None) or importlib.import_module(submodule)
            return found
    except (ImportError, ValueError):
        return None


def _is_genuine(module: str) -> bool:
    """A file of the checked project may shadow a standard module, and must never be run."""
    spec = importlib.util.find_spec(module)
    if spec is None or spec.origin is None:
        return False
    library = os.path.dirname(os.__file__)  # noqa: PTH120
    return spec.origin in ("built-in", "frozen") or spec.origin.startswith(library)
