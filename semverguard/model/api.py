"""The immutable picture of an API that every reader yields.

Throughout, `None` means *unknown*: a reader that cannot tell says so, and nothing is concluded.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Literal

from msgspec import Struct

from semverguard.model.dunders import is_library_dunder
from semverguard.model.scripts import Command
from semverguard.model.types import Type

CONSTRUCTOR = "__init__"
# Goes up whenever the readers come to write other goldens for the same code. A test sees to it.
REVISION = 3
MAX_CLASS_NESTING = 4


def is_private(name: str) -> bool:
    return name.startswith("_") and not (name.endswith("__") or is_library_dunder(name))


class Location(Struct, frozen=True, gc=False, order=True):
    """A line in a file. The path is relative to the repository, folder or archive."""

    path: str
    line: int = 1


class ParameterKind(StrEnum):
    POSITIONAL_ONLY = "positional-only"
    ORDINARY = "positional-or-keyword"
    VAR_POSITIONAL = "*"
    KEYWORD_ONLY = "keyword-only"
    VAR_KEYWORD = "**"


class Parameter(Struct, frozen=True, gc=False, array_like=True, omit_defaults=True):
    """One parameter. Here alone, `None` means that the default or annotation is absent.

    A default is a literal's `repr`, `<Enum.MEMBER>`, or any other text for a value that is not
    known. `model.spelling.value_of` tells which.
    """

    name: str
    kind: ParameterKind = ParameterKind.ORDINARY
    default: str | None = None
    annotation: Type | None = None

    def __str__(self) -> str:
        text = (self.kind if self.is_variadic else "") + self.name
        if self.annotation is not None:
            text += f": {self.annotation}"
        if self.default is not None:
            text += ("=" if self.annotation is None else " = ") + self.default
        return text

    @property
    def is_variadic(self) -> bool:
        return self.kind in (ParameterKind.VAR_POSITIONAL, ParameterKind.VAR_KEYWORD)

    @property
    def takes_position(self) -> bool:
        return self.kind in (ParameterKind.POSITIONAL_ONLY, ParameterKind.ORDINARY)

    @property
    def takes_keyword(self) -> bool:
        return self.kind in (ParameterKind.ORDINARY, ParameterKind.KEYWORD_ONLY)

    @property
    def is_required(self) -> bool:
        return self.default is None and not self.is_variadic


# Each change to a parameter holds the whole signature, and changes are hashed.
class Signature(
    Struct, frozen=True, gc=False, array_like=True, omit_defaults=True, cache_hash=True
):
    """What a caller passes. The receiver (`self`, `cls`) is not among the parameters."""

    parameters: tuple[Parameter, ...] = ()
    returns: Type | None = None

    def __str__(self) -> str:
        parts = [str(parameter) for parameter in self.parameters]
        kinds = [parameter.kind for parameter in self.parameters]
        if ParameterKind.KEYWORD_ONLY in kinds and ParameterKind.VAR_POSITIONAL not in kinds:
            parts.insert(kinds.index(ParameterKind.KEYWORD_ONLY), "*")
        if count := kinds.count(ParameterKind.POSITIONAL_ONLY):
            parts.insert(count, "/")
        return f"({', '.join(parts)})" + (f" -> {self.returns}" if self.returns else "")

    def variadic(self, kind: ParameterKind) -> Parameter | None:
        return next((parameter for parameter in self.parameters if parameter.kind is kind), None)

    @property
    def takes_positions(self) -> bool:
        rest = ParameterKind.VAR_POSITIONAL
        return any(each.takes_position or each.kind is rest for each in self.parameters)

    def spelled_out(self, forwarded: "Signature | None") -> "Signature":
        """With `forwarded` in the place of the `*args` and `**kwargs` that stand for it."""
        if forwarded is None:
            return self
        gone = [ParameterKind.VAR_KEYWORD]
        if forwarded.takes_positions:
            gone.append(ParameterKind.VAR_POSITIONAL)
        own = [parameter for parameter in self.parameters if parameter.kind not in gone]
        names = {parameter.name for parameter in own}
        own += (parameter for parameter in forwarded.parameters if parameter.name not in names)
        return Signature.in_order(own, self.returns)

    @staticmethod
    def in_order(parameters: Iterable[Parameter], returns: Type | None) -> "Signature":
        order = list(ParameterKind)
        return Signature(tuple(sorted(parameters, key=lambda p: order.index(p.kind))), returns)


# The constructor of an exception that defines none.
EXCEPTION_ARGUMENTS = Signature((Parameter("args", ParameterKind.VAR_POSITIONAL),))


class Kind(StrEnum):
    MODULE = "module"
    CLASS = "class"
    FUNCTION = "function"
    ATTRIBUTE = "attribute"
    PROTO_FIELD = "field"
    UNKNOWN = "name"  # It exists, but what it is cannot be told: a third party's object, say.


class Binding(StrEnum):
    """How a function takes its receiver. Functions of a module are static."""

    STATIC = "static"
    INSTANCE = "instance"
    CLASS = "class"
    UNMARKED = "unmarked"  # A golden's method whose first parameter may or may not be a receiver.


class CallStyle(StrEnum):
    """What a caller has to do with the result of a call."""

    PLAIN = "plain"
    ASYNC = "async"
    ASYNC_GENERATOR = "async generator"
    CONTEXT_MANAGER = "context manager"
    ASYNC_CONTEXT_MANAGER = "async context manager"
    ENTERABLE = "enterable"  # A plain call whose result also suits a `with` statement.


class Role(StrEnum):
    """What a member means to the scope that holds it."""

    ORDINARY = "ordinary"
    ABSTRACT = "abstract"  # Subclasses, or a protocol's implementers, must supply it.
    DECLARED = "declared"  # Only annotated, or set by some later method: it may never exist.
    CONDITIONAL = "conditional"  # Only on some Pythons or platforms, or where an import fails.
    ENUM_VALUE = "enum value"
    REQUIRED_KEY = "required key"  # Of a TypedDict; also a required proto field.
    OPTIONAL_KEY = "optional key"
    MODULE_ALIAS = "module alias"  # A module that is an attribute, but no target for `import`.
    SERVED = "served"  # Supplied by a `__getattr__`, and so in a module not in need of `__all__`.


class Doc(StrEnum):
    """What a definition's docstring says of it."""

    UNKNOWN = "unknown"
    NONE = "none"
    GIVEN = "given"
    PRIVATE = "private"  # `:meta private:`


class Result(StrEnum):
    """What a body plainly gives, whatever its annotation says."""

    VALUE = "value"  # Something that is not None.
    NOTHING = "nothing"
    GENERATOR = "generator"
    MANAGER = "manager"  # What `contextlib` makes of a generator.


class Raised(Struct, frozen=True, gc=False, array_like=True):
    """One `raise` statement."""

    key: int  # A checksum of its message, or else of its guard. It tells which one it is.
    classes: tuple[str, ...]  # The origin of the exception's class, and those of its bases.


class Relay(Struct, frozen=True, gc=False, array_like=True):
    """The one call that gets a function's `**kwargs`."""

    callee: str  # As written. In `BodyFacts`, a standard class that is constructed, or else "".
    positions: int  # Those that it fills before any `*args`.
    keywords: tuple[str, ...]  # Those that it fills itself.
    handled: tuple[str, ...]  # The keys that the function reads or writes.
    has_rest: bool  # It gets `*args` too.

    def left_of(self, callee: Signature) -> Signature:
        """The parameters that the function's own callers can fill."""
        places = [p.name for p in callee.parameters if p.takes_position][: self.positions]
        taken = {*places, *self.keywords, *self.handled}
        left = [Parameter(key, ParameterKind.KEYWORD_ONLY, "...") for key in self.handled]
        by_position = self.has_rest
        for each in callee.parameters:
            # `*args` cannot get past a parameter that the call fills by keyword.
            by_position &= each.name not in self.keywords
            if each.name in taken and not each.is_variadic:
                continue
            if by_position or each.kind is ParameterKind.VAR_KEYWORD:
                left.append(Parameter(each.name, each.kind, each.default))
            elif each.takes_keyword:
                left.append(Parameter(each.name, ParameterKind.KEYWORD_ONLY, each.default))
        return Signature(tuple(left))


class BodyFacts(Struct, frozen=True, gc=False, array_like=True, omit_defaults=True):
    """What a function's body shows plainly. Goldens do not record it."""

    always_raises: bool | None = None
    is_hook: bool = False  # Subclasses must supply it.
    passed: tuple[str, ...] = ()  # The parameters that its own class fills in when it calls it.
    tuple_length: int | None = None  # Of everything that it returns.
    returned: int | None = None  # A checksum of its `return` statements.
    # What its `*args` and `**kwargs` stand for, where all that they hold goes to one callee.
    # Beside an unknown signature, those of its parameters that are known.
    forwarded: Signature | None = None
    keeps_extra: bool | None = None  # Of a model: it keeps unknown keywords, or else refuses them.
    passed_by_position: int = 0  # How many of `passed`, from the first. The rest go by keyword.
    result: Result | None = None  # Only of a function with a return annotation.
    raised: tuple[Raised, ...] = ()
    # What it takes out of a bare `*args, **kwargs` itself: places, keys, or all that a star holds.
    reads: Signature | None = None
    renamed: tuple[tuple[str, str], ...] = ()  # Each keyword that it copies into another parameter.
    relay: Relay | None = None


class Member(Struct, frozen=True, gc=False, omit_defaults=True):
    """One name in a module or class. What a module or class holds is in its own `Scope`."""

    kind: Kind
    role: Role = Role.ORDINARY
    deprecation: str | None = None  # The message, perhaps empty. None: not deprecated.
    # Functions
    signature: Signature | None = None
    overloads: tuple[Signature, ...] = ()
    binding: Binding = Binding.STATIC
    style: CallStyle | None = None
    # Former keywords that a deprecation decorator still takes; "*" for former positions.
    shims: tuple[str, ...] = ()
    # Decorators that may change which calls it accepts, in ways that cannot be followed.
    wrappers: tuple[str, ...] = ()
    body: BodyFacts | None = None
    is_final: bool = False  # Of a class, too.
    gives: str | None = None  # The origin of the project's class that reading or calling it gives.

    # Attributes, enum values and proto fields
    writable: bool | None = None
    type: str | None = None  # A constant's run-time type (`int`), a field's (`repeated int32`).
    value: str | None = None  # Spelled like a default. For a proto field, its number.
    annotation: Type | None = None
    doc: Doc = Doc.UNKNOWN
    presumed_in: str | None = None  # It comes by `*`, if this module's computed `__all__` has it.
    # Where it is defined. Neither is API: they serve grouping and reports.
    origin: str | None = None
    location: Location | None = None
    # The parameters and keywords that it warns of, each with the message. Stars are in the name.
    deprecated_parameters: tuple[tuple[str, str], ...] = ()


class Form(StrEnum):
    MODULE = "module"
    CLASS = "class"
    ENUM = "enum"
    PROTOCOL = "protocol"
    NAMED_TUPLE = "named tuple"
    TYPED_DICT = "typed dict"
    PROTO = "proto"  # A protocol buffer message, or one of its enums.


class Opening(StrEnum):
    """A way in which a scope can have names that no statement shows. `{}` is the subject."""

    COMPUTED_BASE = "a computed base class"
    FOREIGN_BASE = "the base class {}"
    MODULE_GETATTR = "the module's __getattr__"
    GETATTR = "{}.__getattr__"
    SETATTR = "a call of setattr on {}"
    SETATTR_IN_CALLEE = "a call of setattr in {}"
    STAR_IMPORT = "the star import from {}"
    OTHER = "{}"


PATCHES = (Opening.SETATTR, Opening.SETATTR_IN_CALLEE)


class Open(Struct, frozen=True, array_like=True):
    how: Opening
    subject: str = ""
    through: tuple[str, ...] = ()  # The other projects' modules that are all that it asks.
    ways: int = 1  # How many places in the scope's code may supply such names.
    is_inward: bool = False  # It asks no other object for its attributes.

    def __str__(self) -> str:
        return self.how.format(self.subject)

    @staticmethod
    def joined(openings: "Sequence[Open]") -> "Open | None":
        """The first speaks for all. It names what they ask only if none of them does more."""
        if len(openings) < 2:
            return openings[0] if openings else None
        asks_only = all(each.through for each in openings)
        through = tuple(name for each in openings for name in each.through) * asks_only
        first = openings[0]
        ways, is_inward = sum(each.ways for each in openings), all(e.is_inward for e in openings)
        patch = next((each for each in openings if each.how in PATCHES), None)
        if patch and first.how is Opening.GETATTR:  # Which alone could supply no operator.
            first = Open(Opening.OTHER, f"{first} or {patch}")
        return Open(first.how, first.subject, through, ways, is_inward)


class TooNew(Struct, frozen=True, array_like=True, tag=True):
    """A module needs a later Python than one that the metadata admits."""

    admitted: str
    needed: str


class Dropped(Struct, frozen=True, array_like=True, tag=True):
    """A module needs a package that a requirement no longer brings."""

    requirement: str  # The distribution's name.
    is_its_package: bool  # Else no other requirement accounts for the package, and that is all.
    others: tuple[str, ...]  # The requirements that are left, and may bring it too...
    python: str  # ...on a Python...
    platform: str  # ...and a platform that have lost it.


class NameFilter(Struct, frozen=True, array_like=True):
    """What an opaque `__getattr__` shows of the names that it serves. Goldens do not record it."""

    admitted: frozenset[str] = frozenset()  # The names, prefixes and patterns that it looks for.
    refused: frozenset[str] = frozenset()  # Those for which it raises.
    takes_any: bool = False  # A name needs none of `admitted` to be served.
    ways: int = 0  # How many places it looks in, whose names cannot be read.


class Lack(Struct, frozen=True, array_like=True):
    """Why importing a module fails, or may."""

    importer: str
    location: Location
    target: str = ""  # What is not there. Empty where the module itself raises.
    is_certain: bool = True  # Else a build may make it.
    is_foreign: bool = False
    unmet: TooNew | Dropped | None = None  # It ships whole, but an installation is not enough.


class Loading(Struct, frozen=True, array_like=True, omit_defaults=True):
    """What importing a module does. Goldens do not record it."""

    lacks: tuple[Lack, ...] = ()
    named: tuple[str, ...] = ()  # The submodules that it imports by name...
    unloaded: tuple[str, ...] = ()  # ...and those that importing it does not load.
    # A top-level package has these for all its modules.
    outside: Mapping[str, Location] = {}  # Other projects' packages that are imported unguarded.
    unchecked: tuple[str, ...] = ()  # Files that start with `# type: ignore`.
    dead_targets: tuple[str, ...] = ()  # Of entry points.


Variance = Literal["in", "out", "fixed", "unknown"]


class TypeParameter(Struct, frozen=True, array_like=True):
    name: str
    variance: Variance = "unknown"
    has_default: bool = False


class Scope(Struct, frozen=True, eq=False, omit_defaults=True):
    """A module or a class, with what it inherits from classes of the same distribution.

    The effective constructor, however it is made, is the member `CONSTRUCTOR`.
    """

    form: Form
    members: Mapping[str, Member]
    location: Location | None = None
    # The lines of members that are shared between files, and so carry no location of their own.
    lines: Mapping[str, int] = {}
    open_because: Open | None = None  # Why names may exist that `members` lacks.
    origin: str | None = None  # The implementation's dotted name, which `bases` refer to.
    # Modules
    has_all: bool = False
    loading: Loading | None = None
    # Bound here, yet not public. For a comparison, only the names that the other side lists.
    importable: Mapping[str, Member] = {}
    # Classes
    bases: tuple[str, ...] = ()  # In resolution order, without `object`. Built-ins are bare.
    # A TensorFlow golden stops at the first foreign class, so later bases may be missing.
    bases_complete: bool = True
    # Which class a base is, where its name means another in each release of its library and the
    # project shows which.
    base_origins: Mapping[str, str] = {}
    fields: tuple[str, ...] = ()  # A named tuple's, in order.
    match_args: tuple[str, ...] | None = None  # What a class pattern takes by position.
    type_parameters: tuple[TypeParameter, ...] | None = None
    supertypes: tuple[Type, ...] = ()  # The direct bases that have type arguments.
    hashable: bool | None = None
    runtime_checkable: bool = False  # `isinstance` goes by methods, or by a hook of its own.
    sets_attributes: bool = False  # It calls `setattr` with computed names.
    # Of a dependency's class that cannot be read: the strings in its compiled code, if it has any.
    strings: frozenset[str] | None = None
    # Whether instances have a `__dict__`, and can be weakly referred to. Slots take these away.
    has_dict: bool | None = None
    has_weakref: bool | None = None
    name_filter: NameFilter | None = None

    def may_hide(self, name: str) -> bool:
        return self.strings is not None and (not self.strings or name in self.strings)

    def locate(self, name: str) -> Location | None:
        member = self.members.get(name)
        if member and member.location:
            return member.location
        if name and self.location and name in self.lines:
            return Location(self.location.path, self.lines[name])
        return self.location

    @property
    def demands(self) -> tuple[str, ...]:
        """The abstract members and required keys."""
        roles = (Role.ABSTRACT, Role.REQUIRED_KEY)
        return tuple(name for name, member in self.members.items() if member.role in roles)

    @property
    def abstract_names(self) -> set[str]:
        return {name for name, member in self.members.items() if member.role is Role.ABSTRACT}


# Every module and class under each of its public dotted names. Aliases may share one Scope.
Surface = Mapping[str, Scope]
# Gives another project's class or module by its name, and never raises.
LookUp = Callable[[str], Scope | None]


def members_along(surface: Surface, symbol: str) -> dict[str, Member]:
    """The name and those that hold it, by their dotted names, as far as the surface has them."""
    found = {}
    while "." in symbol:
        holder, _, name = symbol.rpartition(".")
        if holder in surface and name in surface[holder].members:
            found[symbol] = surface[holder].members[name]
        symbol = holder
    return found


class Distribution(Struct, frozen=True, omit_defaults=True):
    """What a release offers and needs, besides its code."""

    extras: tuple[str, ...] | None = None
    entry_points: Mapping[str, str] | None = None  # The target of each "group name".
    typed: tuple[str, ...] | None = None  # The packages that have `py.typed`.
    requirements: tuple[str, ...] | None = None  # Those of every installation.
    optional: tuple[str, ...] = ()  # Those of the extras.
    by_extra: Mapping[str, tuple[str, ...]] = {}  # The same, for each extra that can be read.
    name: str | None = None

    @property
    def scripts(self) -> dict[str, str]:
        """The target of each console or GUI script, by its name."""
        return {
            key.partition(" ")[2]: target
            for key, target in (self.entry_points or {}).items()
            if key.startswith(("console_scripts ", "gui_scripts "))
        }


class Code(StrEnum):
    """What stands for a module that cannot be read."""

    SOURCE = "source"  # In Cython, C, C++ or Rust.
    BINARY = "binary"
    SUBMODULE = "submodule"  # The commit of a git submodule.


class UnreadModule(Struct, frozen=True):
    """Its names cannot be seen, but whether it has changed can."""

    code: Code
    digests: Mapping[str, str]  # Of what it is made from, by path. Comments do not count.
    shown_in: str  # Itself, or the public module through which users meet it.


class Api(Struct, frozen=True, eq=False):
    source: str  # "goldens" or "python"
    surfaces: Mapping[str, Surface]  # By folder name. A lone set, like source, is called "".
    requires_python: str | None = None
    warnings: tuple[str, ...] = ()
    # Each class once, public or not, by its origin. The surfaces hold these very objects.
    definitions: Mapping[str, Scope] = {}
    distribution: Distribution = Distribution()
    modules: frozenset[str] = frozenset()  # All that ship, public or not, as far as is known.
    shared: frozenset[str] = frozenset()  # The namespace packages among them.
    revision: int | None = REVISION  # Of the reader that made it. None: another tool's goldens.
    # Of source: the modules whose names lead to classes, as after `from .Parser import Parser`,
    # and the classes in them. Only `import` finds these.
    eclipsed: Surface = {}
    # Of source: the compiled modules that have no stub, and the submodules that are not at hand.
    unread: Mapping[str, UnreadModule] = {}
    scripts: Mapping[str, Command] = {}  # By name. Of one that is not here, nothing is known.
    # Of source: the private modules in which scripts start, with only their `loading`.
    script_modules: Surface = {}

    def as_imported(self, label: str = "") -> Surface:
        return {**self.surfaces[label], **self.eclipsed} if self.eclipsed else self.surfaces[label]

    @property
    def symbol_count(self) -> int:
        """Top-level modules, and every member under each of its names."""
        return sum(
            len(scope.members) + (path.rpartition(".")[0] not in surface)
            for surface in self.surfaces.values()
            for path, scope in surface.items()
        )

    def stand_in(self, surface: Surface, path: str) -> Scope | None:
        """What a name leads to, where that has no scope under this name."""
        parent, _, name = path.rpartition(".")
        scope = surface.get(parent) or (self.stand_in(surface, parent) if parent else None)
        member = scope and (scope.members.get(name) or scope.importable.get(name))
        if not member or member.origin is None or member.kind not in (Kind.MODULE, Kind.CLASS):
            return None
        return (surface if member.kind is Kind.MODULE else self.definitions).get(member.origin)
