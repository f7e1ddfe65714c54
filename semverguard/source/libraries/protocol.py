"""What a library may ask about a project's code, and what it may say."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import translate
from functools import cache
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from msgspec import Struct

from semverguard.model.api import (
    Binding,
    BodyFacts,
    CallStyle,
    Form,
    Kind,
    Location,
    Member,
    Parameter,
    Scope,
    Signature,
)
from semverguard.model.dunders import ORDERING
from semverguard.model.spelling import Plain
from semverguard.model.types import Type
from semverguard.source.libraries.syntax_hooks import SyntaxHooks
from semverguard.source.summarise.summary import Class, Function, Summary, Value

_Answer = TypeVar("_Answer")


class Expression(Protocol):
    """An expression in the project's code, with its names resolved. A decorator is a call."""

    @property
    def value(self) -> Value:
        """As the file's summary has it."""

    @property
    def written(self) -> str:
        """The dotted name that it is, or calls, as it stands in the code. Otherwise empty."""

    @property
    def origin(self) -> str:
        """The whole name that `written` leads to, such as `attrs.field`. Failing that, itself."""

    @property
    def arguments(self) -> "Sequence[Expression]": ...

    @property
    def keywords(self) -> "Options":
        """What a call spreads stands under `**`."""

    @property
    def constant(self) -> str | None:
        """As a constant is spelled, if it is one."""

    @property
    def plain(self) -> Plain | None:
        """Its value, if that is known."""

    @property
    def text(self) -> str:
        """As a default is spelled."""

    @property
    def marks(self) -> "Sequence[Expression]":
        """The decorators of the function or class that it is, names or calls."""

    def steps(self) -> "Sequence[Expression]":
        """Itself, and what it comes to through the project's names, partials and helpers.

        After `named = partial(field, kw_only=True)`, `named(default=1)` gives itself and
        `field(kw_only=True, default=1)`.
        """

    def entries(self) -> "Options":
        """What it holds as a table: a dictionary, a call's keywords, or a class's attributes."""


Options = Mapping[str, Expression]


class Attribute(Protocol):
    """A name that a statement in a class's body binds or annotates."""

    @property
    def name(self) -> str: ...

    @property
    def origin(self) -> str: ...

    @property
    def location(self) -> Location: ...

    @property
    def qualifier(self) -> str | None:
        """`ClassVar`, `InitVar` and the like; "field" for a plain annotation; None for none."""

    @property
    def value(self) -> Expression | None:
        """None where it is only annotated."""

    @property
    def annotation(self) -> Type | None: ...

    @property
    def metadata(self) -> Sequence[Expression]:
        """The field specifier in its `Annotated`, then in the aliases that it is written with."""


class Project:
    """What tells which release of a library a project runs on."""

    def __init__(
        self, requirements: tuple[str, ...] = (), summaries: Callable[[], Iterable[Summary]] = tuple
    ) -> None:
        self.requirements = requirements
        self.summaries = summaries  # Of every module, so ask late.
        self._answers: dict[object, Any] = {}

    def once(self, question: "Callable[[Project], _Answer]") -> _Answer:
        if question not in self._answers:
            self._answers[question] = question(self)
        return cast(_Answer, self._answers[question])


class ClassView(Protocol):
    """One of the project's classes."""

    @property
    def origin(self) -> str: ...

    @property
    def location(self) -> Location: ...

    @property
    def project(self) -> Project: ...

    @property
    def summary(self) -> Class:
        """With what the library's own syntax hooks have noted."""

    @property
    def bases(self) -> "Sequence[ClassView | str]":
        """The direct ones. Another project's is given by its whole name."""

    @property
    def lineage(self) -> "Sequence[ClassView]":
        """Itself and the project's classes among its ancestors, in resolution order."""

    @property
    def foreign(self) -> Sequence[str]:
        """The other ancestors, in that order."""

    @property
    def decorators(self) -> Sequence[Expression]:
        """Innermost first, as they are applied."""

    @property
    def keywords(self) -> Options:
        """Those of its class statement."""

    @property
    def attributes(self) -> Mapping[str, Attribute]:
        """Its own, methods too, in the body's order. Not those under `TYPE_CHECKING`."""

    @property
    def record(self) -> "Record | None": ...

    def values(self, name: str) -> Sequence[Expression]:
        """All that its body binds to a name, in any branch."""

    @property
    def calls(self) -> Sequence[Expression]:
        """The calls that its body assigns, and the decorators there."""


class Field(Struct, frozen=True):
    attribute: Attribute
    parameter: Parameter | None  # None for `init=False`.
    aliases: tuple[str, ...] = ()  # Other keywords for it.
    is_stored: bool = True  # An `InitVar` is only passed, and a `ClassVar` only holds a place.
    is_frozen: bool = False  # Even where the record is not.


class Slots(NamedTuple):
    """What one class adds to its instances, besides its fields. None: it cannot be told."""

    has_dict: bool | None = None
    has_weakref: bool | None = None


class Record(Struct, frozen=True):
    """A class whose constructor is made from its fields."""

    own: Mapping[str, Field]  # Those that its body declares, by their attributes' names.
    fields: Mapping[str, Field]  # With the inherited ones, in the constructor's order.
    init: bool = True  # The constructor is made.
    frozen: bool = False
    eq: bool = False  # `__eq__` is made.
    order: bool = False
    hashable: bool | None = None  # None: as its ancestors are.
    match_args: tuple[str, ...] | None = None  # None: it is not made.
    is_model: bool = False  # A base's `__init__` takes the fields, so its own can hand them on.
    is_partial: bool = False  # A dependency's class may bring more fields, or a constructor.
    keeps_extra: bool | None = None  # None: it ignores unknown keywords, or may.
    shims: tuple[str, ...] = ()  # Former keywords that it still takes.
    switched_off: tuple[str, ...] = ()  # Methods that it may inherit, and that do not work.
    # For the library itself, when it reads the class's heirs.
    options: Options = {}
    style: object = None
    slots: Slots | None = Slots()  # None: its maker leaves that to the class's own statement.

    @property
    def stores_fields(self) -> bool:
        """A partial model's attributes keep their values, which no constructor shows."""
        return self.frozen or not self.is_partial


class Patch(NamedTuple):
    """What a decorator makes of a function that stands outside any class."""

    classes: Sequence[str]  # It becomes a member of these, as they are written.
    is_method: bool


class Library(SyntaxHooks):
    """Each method may have no opinion. It is asked only where one of `origins` is met."""

    # Whole names, after resolution. `*` stands for any text, as in `pydantic.*`.
    origins: frozenset[str] = frozenset()
    # Those of them that stand for an option which was not given, as `dataclasses.MISSING` does.
    unset: frozenset[str] = frozenset()
    # The methods that the constructors which it makes go on to call.
    initialisers: tuple[str, ...] = ()

    def record(self, cls: ClassView) -> Record | None:
        """Asked of a class that it decorates, is an ancestor of, or marks the maker of."""
        return None

    def members(self, cls: ClassView, defined: Mapping[str, Member]) -> Mapping[str, Member]:
        """The class's own members once the library is done with it, given its statements'."""
        return defined

    def base(self, origin: str, project: Project) -> Scope | None:
        """What one of its classes gives to heirs. Asked of names that start as its file's does.

        The scope's origin says which class the name is for this project. It is None where that
        depends on a release of the library which the project leaves open.
        """
        return None

    def form(self, origin: str) -> Form | None:
        """What sort of class derives from one of its classes."""
        return None

    def decorated(self, decorator: Expression, member: Member) -> Member | None:
        """What one of its decorators makes of a function."""
        return None

    def partial(self, origin: str) -> Binding | None:
        """For a call that fixes some arguments of a function: how the result takes a receiver."""
        return None

    def patch(self, decorator: Expression, function: Function) -> Patch | None:
        """Where one of its decorators adds a module's function to classes."""
        return None


def matches(origin: str, patterns: frozenset[str]) -> bool:
    return _compiled(patterns).match(origin) is not None


@cache
def _compiled(patterns: frozenset[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)) or "(?!)")


def flag(option: Expression | None, default: bool) -> bool:
    """An option that is True or False. One that is missing or not known counts as the default."""
    known = option.plain if option else None
    return known.value if known and isinstance(known.value, bool) else default


def as_value(function: Member, kind: Kind, writable: bool | None = None) -> Member:
    """A function that is now read instead of called, as under `@property`."""
    returns = function.signature.returns if function.signature and kind is Kind.ATTRIBUTE else None
    body = function.body if returns else None
    return Member(
        kind,
        function.role,
        function.deprecation,
        writable=writable,
        annotation=returns,
        body=body and BodyFacts(returned=body.returned, result=body.result),
        gives=function.gives if kind is Kind.ATTRIBUTE else None,
        origin=function.origin,
        location=function.location,
    )


def made_method(cls: ClassView, name: str) -> Member:
    """An operator of one operand, which no statement shows."""
    return Member(
        Kind.FUNCTION,
        signature=Signature((Parameter("other"),)),
        binding=Binding.CLASS if name == "__class_getitem__" else Binding.INSTANCE,
        style=CallStyle.PLAIN,
        origin=f"{cls.origin}.{ORDERING[0] if name in ORDERING else name}",  # Made in one go.
        location=cls.location,
    )
