"""A module's summary: plain data, with every name still unresolved."""

from enum import IntEnum

from msgspec import Struct

from semverguard.model.api import CallStyle, Doc, Open, Parameter, Relay, Result, Signature
from semverguard.model.types import Type

SUPER = "super()"
ITEMS = "<items>"  # The callee of a `Call` that stands for a list or tuple of names.


class _Data(Struct, array_like=True, omit_defaults=True, gc=False):
    """Summaries are trees, which the garbage collector need not watch."""


class _Value(_Data, tag_field="tag"):
    """What a name is bound to."""


class Constant(_Value, tag=0):
    type: str | None = None
    text: str | None = None  # None where only the type is known.
    for_now: str | None = None  # In place of `text`, where the value follows the release's version.


class Reference(_Value, tag=1):
    name: str  # Dotted.


class Call(_Value, tag=2):
    """`callee(...)`. A decorator factory's `callee(a)(b)` is given as `callee(b, a)`."""

    callee: str
    arguments: "tuple[Value, ...]" = ()
    keywords: "dict[str, Value]" = {}

    @property
    def options(self) -> "dict[str, Value]":
        """Of a field specifier, whose first argument is the default."""
        return dict(zip(("default",), self.arguments, strict=False)) | self.keywords


class TypeExpression(_Value, tag=3):
    type: Type
    head: str = ""  # The dotted name before the brackets.


class Formula(_Value, tag=4):
    """Arithmetic on names from other modules."""

    text: str


class Opaque(_Value, tag=5):
    pass


class Declared(_Value, tag=6):
    """An annotation with no value."""


class Deleted(_Value, tag=7):
    pass


class Import(_Value, tag=8):
    module: str  # With the leading dots of a relative import.
    name: str | None = None  # None for `import module`.
    explicit: bool = False  # Written `x as x`.


class Wrapping(_Data):
    """What a function does to another when it is used as a decorator."""

    signature: Signature | None = None  # The wrapper's own, where it forwards no `*args`.
    kept: int = 0  # Leading parameters that the wrapper passes on...
    injected: int = 0  # ...and those after them that it fills in itself.
    supplied: tuple[str, ...] = ()  # Keywords that it fills in itself.
    options: tuple[Parameter, ...] = ()  # Keywords that it takes for itself.
    style: CallStyle | None = None
    becomes: str | None = None  # What the result is handed to: `property`, say.
    deprecation: str | None = None
    meddles: bool = False  # It looks into `*args` or `**kwargs` before it hands them on.
    has_alternative: bool = False  # It may return another function's result instead.
    by_factory: bool = False  # The function takes options, and returns the real decorator.
    is_plain: bool = False  # What it returns is certainly its subject, or an ordinary function.


class Notice(_Data):
    """A call that deprecates something, if its names turn out to mean that."""

    callee: str
    arguments: tuple[str, ...]  # Dotted names, of which one may be the warning's class.
    message: str
    parameter: str = ""  # Empty where every call of the function makes it.


class Function(_Value, tag=9):
    signature: Signature | None  # With the receiver. None for overloads without an implementation.
    style: CallStyle = CallStyle.PLAIN
    result_of: str | None = None  # What it calls in its last statement, to return the result.
    decorators: tuple[Call, ...] = ()  # Outermost first.
    open_defaults: tuple[int, ...] = ()  # Parameters whose default is an expression to resolve.
    deprecation: str | None = None
    overloads: tuple[Signature, ...] = ()
    has_setter: bool = False
    is_empty: bool = False  # Its body is `...`, `pass` or a docstring.
    wrapping: Wrapping | None = None
    sets_attributes: bool = False
    forwards_to: str | None = None  # What gets its bare `*args, **kwargs`; perhaps `super().name`.
    assigns: "dict[str, InstanceAttribute] | None" = None  # To attributes of its first argument.
    raises: str | None = None  # What it raises, before any branch.
    opens_with: str | None = None  # What it calls for its effect, before any branch.
    may_return: bool = False  # It has a `return`, or no `raise`.
    swallows_errors: bool = False  # A handler takes what a model raises, and lets the call go on.
    tuple_length: int | None = None
    returned: int | None = None  # A checksum of what it returns.
    relay: Relay | None = None
    only_keys: Signature | None = None  # What it takes out of `**kwargs`, if it refuses the rest.
    # The positions and keywords that its class gives.
    passed: tuple[int, tuple[str, ...]] | None = None
    installs_getattr: bool = False
    writes_all: bool = False  # It adds to some module's `__all__`.
    # Of an enum's constructor: the place of the argument that becomes the value; -1 for any other.
    value_place: int | None = None
    extends_first: bool = False  # It calls `setattr` on its first argument, with a computed name.
    makes: str | None = None  # The module's hidden name for the class that it defines and returns.
    base_parameters: tuple[str, ...] = ()  # Those that this class derives from.
    literal: str | None = None  # What a lambda with no parameters gives, if that is a constant.
    specifier: Call | None = None  # The call of a field specifier that it only returns.
    result: Result | None = None
    raised: tuple[tuple[int, str], ...] = ()  # For each `raise`, its key and its class as written.
    reads: Signature | None = None  # What it takes out of a bare `*args, **kwargs` itself.
    renamed: tuple[tuple[str, str], ...] = ()
    deprecated_parameters: tuple[tuple[str, str], ...] = ()
    notices: tuple[Notice, ...] = ()  # Warnings whose names alone do not tell what they are.
    imports: dict[str, Import] | None = None  # What the import statements in its body bind.
    # The variable that it returns, such as `self._files`, where no annotation tells the result.
    returned_name: str | None = None
    # What is called to make that variable or, in a constructor, each attribute.
    makers: dict[str, str] | None = None


class Standing(IntEnum):
    """How far a definition can be relied on."""

    LIVE = 0
    FALLBACK = 1  # In an `except` clause, or a branch for another platform or a later Python.
    TYPING = 2  # Under `TYPE_CHECKING`.
    INCIDENTAL = 3  # A loop's variable, or a function's `global`.


class Definition(_Data):
    value: "Value"
    at: int  # Its place in the order of the module's statements.
    line: int
    standing: Standing = Standing.LIVE
    annotation: Type | None = None
    qualifier: str | None = None  # `ClassVar`, `InitVar`, `Required`, `TypeAlias` and the like.
    doc: Doc = Doc.NONE
    specifier: Call | None = None  # From the `Annotated` that it has, or is an alias of.


class InstanceAttribute(_Data):
    line: int
    annotation: Type | None = None
    may_be_callable: bool = False
    doc: Doc = Doc.NONE
    made_by: str | None = None  # What is called to give it.


class Served(_Data):
    """A name that a `__getattr__` visibly supplies."""

    line: int
    guesses: "tuple[Import | Reference, ...]" = ()  # Where it comes from; the first to resolve.
    deprecation: str | None = None


class FarTable(_Data):
    """What may be another module's table, whose names a `__getattr__` serves."""

    source: Import | Reference
    served: Served
    excluded: tuple[str, ...] = ()


class NameTests(_Data):
    """What a `__getattr__` holds a name against: words, and the objects that may spell more."""

    admitted: list[str | Import | Reference] = []
    refused: list[str | Import | Reference] = []
    helpers: list[Import | Reference] = []  # What it calls with the name.
    takes_any: bool = True  # A name needs none of the admitted words to be served.
    ways: int = 1  # How many places it looks in, whose names cannot be read.


class DunderGetattr(_Data):
    """What a `__getattr__` does."""

    served: dict[str, Served] = {}
    opaque: int = 0  # The ways out of it that any name can take.
    for_all: Served | None = None  # It serves whatever `__all__` lists.
    for_stub: bool = False  # It serves whatever the module's stub imports.
    forwards: tuple[str, ...] = ()  # If it is opaque only by asking these objects.
    is_inward: bool = False  # It asks only its own instance, or a table.
    far_tables: list[FarTable] = []
    needs_only_tables: bool = False  # It is opaque only until `far_tables` are read.
    tests: NameTests | None = None  # Of an opaque one whose code is at hand.


class Class(_Value, tag=10):
    names: dict[str, list[Definition]]
    bases: tuple[str, ...] = ()  # Dotted names; "" for one that is computed.
    # In each method, what `self` is assigned, and what is called with it: `self.name`, or a path.
    assigned: dict[str, dict[str, InstanceAttribute]] = {}
    calls: dict[str, tuple[str, ...]] = {}
    decorators: tuple[Call, ...] = ()
    keywords: "dict[str, Value]" = {}
    deprecation: str | None = None
    is_generic: bool = False
    slots: tuple[str, ...] = ()
    fallback: DunderGetattr | None = None
    sets_attributes: bool = False
    maps_aliases: bool = False  # A validator of the raw input looks at the fields' aliases.
    fills: tuple[str, ...] = ()  # The keys that such a validator puts in, and never reads.
    renames: tuple[str, ...] = ()  # Those that it takes out, to store under another.
    is_patched: bool = False  # `setattr` adds to the class itself.
    handed_to: tuple[str, ...] = ()  # Functions that the module calls with the class.
    generics: tuple[Type, ...] = ()  # The bases that have type arguments.
    type_parameters: tuple[tuple[str, bool], ...] = ()  # Of the new syntax, with "has a default".
    has_known_slots: bool = False  # It has a `__slots__`, and `slots` is all that this holds.

    @property
    def reworked_by(self) -> tuple[str, ...]:
        """What is called with the class, by a statement or as a decorator."""
        return (*self.handed_to, *(each.callee for each in self.decorators))


Value = (
    Constant
    | Reference
    | Call
    | TypeExpression
    | Formula
    | Opaque
    | Declared
    | Deleted
    | Import
    | Function
    | Class
)


class DunderAll(_Data):
    """`__all__`."""

    names: list[str] = []
    borrowed: list[tuple[str, int]] = []  # Other lists by dotted name, and where they are read.
    removed: list[str] = []
    complete: bool = True


class Problem(_Data):
    message: str
    line: int
    needs_python: str | None = None  # The version whose syntax the line appears to use.


class ImportStatement(_Data):
    """One import that runs with the module."""

    module: str
    name: str | None
    line: int
    is_guarded: bool = False
    is_demanded: bool = False  # It is tried, and its failure is answered by raising.
    minors: tuple[int, ...] = ()  # The Pythons that run it, if only tests of the version guard it.
    # In the handler of a `try` that only imports: the modules and names that were tried.
    instead_of: tuple[tuple[str, str | None], ...] = ()

    def is_unguarded_on(self, minor: int) -> bool:
        return not self.is_guarded or minor in self.minors


class Summary(_Data):
    names: dict[str, list[Definition]] = {}
    stars: list[Definition] = []
    listing: DunderAll | None = None
    fallback: DunderGetattr | None = None
    open_because: Open | None = None
    deprecation: str | None = None
    # By name, what it assigns to the attributes of other objects, with each one's dotted name.
    attachments: dict[str, list[tuple[str, Definition]]] = {}
    problem: Problem | None = None
    imports: list[ImportStatement] = []
    imports_by_name: bool = False  # It may load modules that no statement names.
    raises_at: int | None = None
    is_unchecked: bool = False  # By a type checker.
    # What it calls for effect, with the names that it gives.
    calls: dict[str, tuple[str, ...]] = {}
    namings: list[Definition] = []  # Calls in the shape of `setattr(Table, "plot", plot)`.
    registered: tuple[str, ...] = ()  # In `sys.modules`. A leading dot stands for its own name.
    tests_version: bool = False  # It may read otherwise for another Python.
    tables: dict[str, tuple[str, ...]] = {}  # The names in each constant that is a table of names.
