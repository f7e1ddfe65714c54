"""What client code can do with a name. A witness is such a use that a change breaks."""

from enum import StrEnum, auto
from typing import Literal

from msgspec import Struct

from semverguard.model.api import CallStyle, Kind, Parameter, Signature


class Way(StrEnum):
    """What the code around an expression does with it."""

    READ = auto()
    KEPT = auto()  # Assigned to a variable.
    CALLED = auto()
    AWAITED = auto()
    ENTERED = auto()
    ITERATED = auto()
    ASSERTED = auto()
    AS_CLASS = auto()  # Derived from or caught.
    TESTED_FOR = auto()  # By `isinstance`, `issubclass` or a class pattern.
    AS_MODULE = auto()


class Import(Struct, frozen=True):
    how: Literal["from", "dotted", "star", "parent"] = "from"


class Read(Struct, frozen=True):
    way: Way = Way.READ
    as_type: str | None = None  # The built-in type that the code asserts it to have.


class Write(Struct, frozen=True):
    """An assignment through an instance."""


class Call(Struct, frozen=True):
    """The positional arguments' names only serve to spell it. They are those before any `*`."""

    positional: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    unpacks_positions: bool = False
    unpacks_keywords: bool = False
    way: Way = Way.READ  # What is done with the result.
    style: CallStyle | None = None  # The style of function that the code is written for.
    on_class: bool = False  # A method is reached through its class.
    relays: bool = False  # An override hands its own arguments to its base, in order.
    unpacked: int | None = None  # How many names the result is unpacked into.
    index: int | None = None  # The literal that the result is subscripted with.
    as_type: str | None = None  # The type that the code asserts the result to have.
    member: str | None = None  # The attribute that is read from the result.
    caught: tuple[str, ...] = ()  # The exceptions that the code around it handles.

    def may_hold(self, parameter: Parameter) -> bool:
        """Whether `*` or `**` may supply it."""
        by_position = self.unpacks_positions and parameter.takes_position
        return by_position or (self.unpacks_keywords and parameter.takes_keyword)


class Build(Struct, frozen=True):
    """A call of the class that holds the member: with an enum's value, or else without a key."""

    value: str | None = None


class Subclass(Struct, frozen=True):
    """A class that derives from the library's, and has no abstract member under the old release."""

    name: str = ""  # Empty where the library's class is itself instantiated.
    supplied: frozenset[str] = frozenset()  # What it has before the search reaches that base.


class IsInstance(Struct, frozen=True):
    """A test that the class derives from `base`."""

    base: str


class Hash(Struct, frozen=True):
    pass


class Vars(Struct, frozen=True):
    """A use of an instance's `__dict__`: reading it, or assigning an attribute of one's own."""

    attribute: str | None = None


class WeakRef(Struct, frozen=True):
    pass


class Derive(Struct, frozen=True):
    """A `class` statement with the class for a base, and with these class keywords."""

    keywords: tuple[str, ...] = ()
    unpacks_keywords: bool = False


class Unpack(Struct, frozen=True):
    fields: tuple[str, ...]


class Subscript(Struct, frozen=True):
    """The class, given this many type arguments."""

    count: int


class Match(Struct, frozen=True):
    """A class pattern with positional parts."""

    fields: tuple[str, ...]


class Override(Struct, frozen=True):
    """A subclass's own method, or property, in the place of the member."""

    signature: Signature | None  # None behind a decorator that may change it.
    kind: Kind = Kind.FUNCTION
    is_async: bool = False
    relays: bool = False  # It hands its arguments to its base, in order.


class Install(Struct, frozen=True):
    """An extra that is asked for, or an entry point that is loaded."""

    name: str
    group: str | None = None


class Run(Struct, frozen=True):
    """A console script's command line."""

    words: tuple[str, ...]
    is_hidden: bool = False  # The script's help leaves out what it turns on.


Use = (
    Subscript
    | Match
    | Override
    | Install
    | Run
    | Import
    | Read
    | Write
    | Call
    | Build
    | Subclass
    | IsInstance
    | Hash
    | Vars
    | WeakRef
    | Derive
    | Unpack
)
CLASS_WAYS = (Way.AS_CLASS, Way.TESTED_FOR)
WAY_FOR_STYLE = {
    CallStyle.ASYNC: Way.AWAITED,
    CallStyle.ASYNC_GENERATOR: Way.ITERATED,
    CallStyle.CONTEXT_MANAGER: Way.ENTERED,
    CallStyle.ASYNC_CONTEXT_MANAGER: Way.ENTERED,
}
