"""What an expression of the client's may be known to stand for."""

import ast
from dataclasses import dataclass, field
from enum import Enum, auto

from semverguard.impact.library import Place
from semverguard.model.api import Kind, Scope


class Mark(Enum):
    OTHER = auto()  # Nothing suggests that it is the library's.
    VAGUE = auto()  # It may be the library's, so what is done with it is unresolved.
    NONE = auto()
    FLAG = auto()  # True or False.


OTHER, VAGUE = Mark.OTHER, Mark.VAGUE


@dataclass(frozen=True, slots=True)
class Probe:
    """A value that tells releases apart, so that a branch on it is a guard."""

    truth: bool | None = None  # Under the new release.
    is_version: bool = False  # What is computed from it tells them apart too.


@dataclass(frozen=True, slots=True)
class TypeChecking:
    """A test whose other branch only a type checker takes."""

    truth: bool  # At run time.


@dataclass(frozen=True, slots=True)
class Foreign:
    """A built-in, or a name from another distribution."""

    name: str
    scope: Scope | None = field(default=None, compare=False)  # Of a standard base class.


@dataclass(frozen=True, slots=True)
class Symbol:
    """A name of the library's. Old is None where only the new release has it."""

    name: str = field(compare=False)
    old: Place | None
    new: Place
    owner: "Value | None" = field(default=None, compare=False)  # For a member of a class.

    @property
    def is_class(self) -> bool:
        return (self.old or self.new).member.kind is Kind.CLASS


@dataclass(frozen=True, slots=True)
class Starred:
    """A name that `import *` brought. It is judged where it is used."""

    module: Symbol
    name: str


@dataclass(frozen=True, slots=True)
class ClientModule:
    stem: str  # Its absolute path, without `.py` or `/__init__.py`.


@dataclass(frozen=True, slots=True)
class ClientFunction:
    node: ast.FunctionDef | ast.AsyncFunctionDef
    is_property: bool = False


@dataclass(eq=False, slots=True)
class ClientClass:
    node: ast.ClassDef
    ancestors: "tuple[Value, ...]" = ()  # The library's classes among them stand for their own.
    members: "dict[str, Value]" = field(default_factory=dict)
    heirs: "set[ClientClass]" = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class Instance:
    cls: Symbol | ClientClass


@dataclass(frozen=True, slots=True)
class Super:
    cls: ClientClass


Value = (
    Mark
    | Probe
    | TypeChecking
    | Foreign
    | Symbol
    | Starred
    | ClientModule
    | ClientFunction
    | ClientClass
    | Instance
    | Super
)


def join(one: Value | None, other: Value) -> Value:
    """What is known of a value that may be either. None holds the place of the other."""
    if one is None or one is Mark.NONE or one == other:
        return other
    if other is Mark.NONE:
        return one
    if probes := [value for value in (one, other) if isinstance(value, Probe)]:
        return Probe(is_version=any(probe.is_version for probe in probes))
    if isinstance(one, Foreign) and isinstance(other, Foreign):
        return one  # Most often a backport and its original.
    return VAGUE if is_of_library(one) or is_of_library(other) else OTHER


def is_of_library(value: Value) -> bool:
    if isinstance(value, Instance | Super):
        return is_of_library(value.cls)
    if isinstance(value, ClientClass):
        return any(isinstance(each, Symbol) or each is VAGUE for each in value.ancestors)
    return value is VAGUE or isinstance(value, Symbol | Starred)


def item_of(value: Value) -> Value:
    return value if isinstance(value, Probe) else VAGUE if is_of_library(value) else OTHER


def instance_of(cls: Value) -> Value:
    if isinstance(cls, ClientClass) or (isinstance(cls, Symbol) and cls.is_class):
        return Instance(cls)
    return VAGUE if is_of_library(cls) else OTHER
