"""What we know of other projects, and of the standard library's class makers: one file each.

To support another, write a file that sets `LIBRARY`, as `protocol.py` describes, and list it here.
"""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from semverguard.model.api import CONSTRUCTOR, Binding, Form, Scope

if TYPE_CHECKING:  # A check of goldens asks `may_describe`, and seldom needs more.
    from semverguard.source.libraries.protocol import Library, Project

# Where two have an opinion on one name, the earlier is heard.
_FILES = (
    "attrs",
    "ctypes",
    "dataclasses_json",
    "enum",
    "fastcore",
    "functools",
    "lazy_loader",
    "msgspec",
    "named_tuple",
    "protobuf",
    "pydantic.models",
    "pydantic.syntax",
    "dataclasses",  # Last, since it takes any decorator with that word in its name.
)


@cache
def all_libraries() -> "tuple[Library, ...]":
    return tuple(import_module(f"{__name__}.{file}").LIBRARY for file in _FILES)


@cache
def libraries_of(origin: str) -> "tuple[Library, ...]":
    """Those that may have something to say of a whole name, such as `attrs.define`."""
    from semverguard.source.libraries.protocol import matches

    return tuple(library for library in all_libraries() if matches(origin, library.origins))


def may_describe(origin: str) -> bool:
    """Told without loading any, since a library's file is named after its package."""
    return origin.startswith(tuple(file.partition(".")[0] for file in _FILES))


def described_base(origin: str, project: "Project | None" = None) -> Scope | None:
    """What a library's base class supplies, which spares reading or installing it."""
    if not may_describe(origin):
        return None
    from semverguard.source.libraries.protocol import Project

    project = project or Project()
    return next(filter(None, (each.base(origin, project) for each in libraries_of(origin))), None)


def base_origins(bases: Iterable[str], project: "Project") -> dict[str, str]:
    """Which class each base is for this project, where its library can tell."""
    described = ((name, described_base(name, project)) for name in bases)
    return {name: scope.origin for name, scope in described if scope and scope.origin}


@cache
def form_under(origin: str) -> Form | None:
    """What sort of class derives from a library's class."""
    return next(filter(None, (each.form(origin) for each in libraries_of(origin))), None)


def partial_binding(origin: str) -> Binding | None:
    """None unless a call of it fixes some arguments of a function."""
    return next(filter(None, (each.partial(origin) for each in libraries_of(origin))), None)


@cache
def initialisers() -> tuple[str, ...]:
    """The methods that run whenever an instance is made."""
    return (CONSTRUCTOR, "__new__", *(n for each in all_libraries() for n in each.initialisers))
