"""The catalogue of what can be said of a change. Stages pass a `Said`, and never its text.

In a template, `{slot}` is code, `{slot!s}` is plain words, and `{:text}` is fixed code.
"""

from collections.abc import Iterator
from enum import StrEnum
from string import Formatter
from typing import Self

from msgspec import Struct

_VERB = True


class Phrase(StrEnum):
    follows_name: bool  # It goes on from the symbol with a verb, and so needs no colon.
    plural: str | None  # For several parameters of one function, which `{name}` then lists.

    def __new__(cls, template: str, follows_name: bool = False, plural: str | None = None) -> Self:
        phrase = str.__new__(cls, template)
        phrase._value_ = template
        phrase.follows_name, phrase.plural = follows_name, plural
        return phrase

    def __call__(self, **slots: "str | int | Said") -> "Said":
        return Said(self, tuple(slots.items()))

    # Names that come and go
    ADDED = "added"
    REMOVED = "removed"
    OF_SCOPE = "{kind!s} {said}"
    DEPRECATED = "deprecated"
    LEFT_ALL = "removed from {:__all__}"
    UNLISTED = "is left out of the new {:__all__}", _VERB
    ONLY_ANNOTATED = "is only annotated now, and has no value", _VERB
    ONLY_ATTRIBUTE = "is only an attribute now, so {:import} cannot find it", _VERB
    HIDDEN_MODULE_REMOVED = "the module of this name is removed, though the class stays"
    SUBSCRIPTABLE = "added, so the class can be subscripted in annotations"

    # Parameters
    PARAMETER_REMOVED = "parameter {name} removed", False, "parameters {name} removed"
    SHIM_REMOVED = "the keyword {name} is no longer accepted"
    PARAMETER_DEPRECATED = "parameter {name} deprecated", False, "parameters {name} deprecated"
    DEPRECATED_FOR = "parameter {name} deprecated for {new}"
    POSITION_DEPRECATED = "passing {name} by position is deprecated"
    ABSORBED = "{name} went into {:**kwargs}", False, "{name} went into {:**kwargs}"
    RENAMED = "{name} renamed to {new}"
    REPLACED = "{name} replaced by {new}"
    POSITIONAL_ONLY = "{name} is now positional-only", False, "{name} are now positional-only"
    KEYWORD_ONLY = "{name} is now keyword-only", False, "{name} are now keyword-only"
    WIDENED = "{name} can now be passed by {way!s}"
    OPTIONAL = "{name} is now optional", False, "{name} are now optional"
    REQUIRED = "{name} is now required", False, "{name} are now required"
    DEFAULT_CHANGED = "default of {name} changed from {old} to {new}"
    SWAPPED = "{name} and {other} changed places"
    MOVED = "{name} moved from position {old!s} to {new!s}"
    INSERTED = "{inserted} was inserted before {name}"
    REQUIRED_ADDED = "required parameter {name} added", False, "required parameters {name} added"
    OPTIONAL_ADDED = "optional parameter {name} added", False, "optional parameters {name} added"
    VARIADIC_ADDED = "{name} added"
    VARIADIC_REMOVED = "{name} removed"
    FORM_LOST = "the form {form} is no longer offered"
    FORM_GAINED = "the form {form} is new"
    OVERLOADS_CHANGED = "overloads changed"

    # One call of a client's
    ARGUMENT_RENAMED = "argument {place!s} was {name}, and is now {new}"
    ARGUMENT_ABSORBED = "argument {place!s}, {name}, now goes into {new}"
    ARGUMENT_LOST = "{name} is no longer argument {place!s}"
    ARGUMENT_SHIFTED = "argument {place!s} was {name}, and now lands in {new}"
    ARGUMENT_LANDS = "argument {place!s} now lands in {new}"
    ARGUMENT_REFUSED = "no longer takes an argument {place!s}"
    REMOVED_AND_LANDS = "parameter {name} removed, and argument {place!s} now lands in {new}"
    POSITION_ABSORBED = "{name} went into {:**kwargs}, so it cannot be passed by position"
    KEYWORD_ABSORBED = "{name} now goes into {:**kwargs}, which may refuse or ignore it"
    KEYWORD_REFUSED = "no longer takes the keyword {name}"
    GIVEN_TWICE = "{name} is now given twice"
    POSITIONS_REFUSED = "no longer takes its keyword-only parameters by position"
    CALL_REFUSED = "no longer offers this form of call"
    TAKES_NO_INSTANCE = "was an instance method, and now takes no instance"
    NOT_FOR_OLD = "the call does not suit the old signature"
    SIGNATURE_UNKNOWN = "its signature is not known"
    UNPACKS = "the signature changed, and the call unpacks arguments"

    # One subclass of a client's
    OVERRIDE_UNLIKE = "{said}, but this override is not"
    OVERRIDE_LACKS = "now passes {name}, which this override does not take"
    OVERRIDE_MAY_LACK = "may now pass {name}, which this override does not take"
    OVERRIDE_NEEDS = "no longer passes {name}, which this override requires"
    OVERRIDE_SHIFTED = "now has {new} where this override has {name}"
    NOT_SUPPLIED = "is now abstract, and {cls} lacks it"
    NOT_INSTANTIABLE = "is now abstract, and the class cannot be instantiated"

    # Types and values
    RETYPED = "{what} changed from {old} to {new}"
    TYPES_LOST = "{what} lost {old}"
    TYPES_GAINED = "{what} gained {new}"
    TYPES_SWAPPED = "{what} lost {old} and gained {new}"
    THE_TYPE = "type"
    THE_RESULT = "return type"
    THE_PARAMETER = "type of {name}"
    VALUE_CHANGED = "value changed from {old} to {new}"
    FIELD_CHANGED = "field changed from {old} to {new}"
    REQUIRED_FIELD = "required field added"
    REQUIRED_KEY = "is now a required key", _VERB
    OPTIONAL_KEY = "is now an optional key", _VERB

    # What a name is
    BECAME = "was {old!s}, and is now {new!s}", _VERB
    BECAME_CLASS = "the function is now a class"
    NEEDS_INSTANCE = "was a {old!s} method, and now needs an instance", _VERB
    REBOUND = "is now a {new!s} method", _VERB
    READ_ONLY = "is now read-only", _VERB
    WRITABLE = "can now be assigned", _VERB
    ABSTRACT_ADDED = "added, and implementations must supply it"
    MADE_ABSTRACT = "is now abstract, and implementations must supply it", _VERB

    # Classes and the distribution
    BASE_REMOVED = "no longer derives from {bases}", _VERB
    BASE_SUPERSEDED = "now derives from {new}, and no longer from {old}", _VERB
    BASE_ADDED = "now derives from {bases}", _VERB
    RESIZED = "has {new!s} fields where it had {old!s}", _VERB
    UNHASHABLE = "instances cannot be hashed"
    NO_DICT = "instances have no {:__dict__} now, for {:vars()} or for users' own attributes"
    NO_WEAKREF = "instances cannot be weakly referred to"
    NO_DICT_OR_WEAKREF = "instances have no {:__dict__} now, and cannot be weakly referred to"
    NO_ROOM = "instances have slots now, and none for {name}"
    REFUSES_HEIRS = "can no longer be subclassed, as {:__init_subclass__} raises", _VERB
    NEEDS_CLASS_KEYWORD = "now needs the class keyword {name} of every subclass", _VERB
    NOT_CHECKABLE = "is no longer runtime-checkable", _VERB
    PYTHON_RAISED = "requires Python {new}, which drops {dropped!s}", _VERB

    NO_DICTIONARY = "was a TypedDict, and its values are no longer dictionaries", _VERB
    REPARAMETRISED = "changed its number of type arguments from {old!s} to {new!s}", _VERB
    MATCH_CHANGED = "no longer matches {old} by position", _VERB
    MADE_FINAL = "is now final", _VERB
    REQUIRES = "now requires {new}", _VERB
    REQUIRES_NO_LONGER = "no longer requires {old}", _VERB
    REQUIRES_INSTEAD = "now requires {new} in place of {old}", _VERB
    REQUIRES_WITH_EXTRA = "now installs {name} only with the extra {extra}", _VERB
    EXTRA = "extra {name} {said}"
    ENTRY_POINT = "entry point {name} of {group} {said}"
    DEAD_TARGET = "leads to {target}, which is gone"
    MARKER = "{:py.typed} {said}"

    # Command lines
    OF_COMMAND = "{kind!s} {word} of {command} {said}"
    NEEDS_COMMAND = "{command} now needs a subcommand"
    ADDED_AS_REQUIRED = "added, and required"
    NOW_REQUIRED = "is now required"
    NOW_OPTIONAL = "is now optional"
    TAKES_FEWER = "takes fewer values"
    COUNT_REFUSED = "can no longer be given with {count!s}"
    CHOICE_LOST = "no longer takes {choice}"
    CHOICE_GAINED = "now also takes {choice}"
    COMMAND_UNREAD = "{command} no longer shows {names}, but not all of its parser can be read"

    # What importing and calling do
    IMPORTS_MISSING = "cannot be imported: {importer} imports {target}, which does not ship", _VERB
    IMPORTS_FOREIGN = "cannot be imported without {target}, which {importer} now needs", _VERB
    IMPORTS_DROPPED = (
        "cannot be imported: {importer} imports {target}, but {requirement} is no longer required",
        _VERB,
    )
    IMPORTS_TOO_NEW = (
        "cannot be imported on Python {admitted!s}, which the metadata admits: "
        "{importer} uses {target}, which needs {needed!s}",
        _VERB,
    )
    IMPORT_RAISES = "cannot be imported: {importer} raises", _VERB
    IMPORT_FAILS = "cannot be imported: {error}", _VERB
    UNLOADED = "is no longer loaded by importing its package", _VERB
    DISABLED = "now raises whenever it is used", _VERB
    HOOK_CHANGED = "is now called with {name}, which overrides do not take", _VERB
    RAISES_ANOTHER = "raises {new} where it raised {old}", _VERB
    TUPLE_RESIZED = "returns {new!s} values where it returned {old!s}", _VERB

    # What cannot be told
    MAY_INHERIT = "the base class {base} may still supply it"
    MAY_BE_INSTALLED = "{said}, unless {target} comes with another distribution", _VERB
    MAY_BE_FOR_DEVELOPERS = "{said}, and goldens do not tell whether users installed it"
    SOURCE_UNREAD = "may have lost names: {path} changed, and is compiled with no stub", _VERB
    BINARY_UNREAD = "may have lost names: the binary {path} differs, and has no stub", _VERB
    CODE_UNLIKE = "may have lost names: the other side has nothing to compare {path} with", _VERB
    SUBMODULE_UNREAD = (
        "may have lost names: the git submodule {path} changed, and cannot be read on both sides",
        _VERB,
    )
    HIDDEN = "signature can no longer be seen, so it was not compared"
    REVEALED = "signature could not be seen before, so it was not compared"
    UNRECORDED = "is still listed, but what it holds is no longer recorded"
    CONDITIONAL = "now exists only on some Pythons, platforms or set-ups"
    KIND_UNSEEN = "was a {old!s}, and what it is now cannot be seen", _VERB
    BRIDGED = "{said}, but the new @{wrapper} may still take the old calls"
    HANDED_UP = "{said}, unless it is now a field of a dependency's base class"
    REDECLARED = "{said}, unless the base class that has it required it before"
    MAY_BE_PROPERTY = "{said}, unless @{wrapper} makes a property"
    BASE_ACCEPTED = "no longer derives from {base}, though isinstance may still accept it", _VERB
    BASE_UNSEEN = "no longer derives from {base}, unless {other} brings it in", _VERB
    INVISIBLE = "is no longer visible, but {doubt}", _VERB
    UNSET = "is no longer set from the start, but {doubt}", _VERB
    MAY_SUPPLY = "{supplier!s} may still supply it"
    GETATTR_GONE = (
        "is gone or has a fixed list, and what it served before cannot be read",
        _VERB,
    )
    MAKER_GONE = "no longer gets names from {maker}, and which it got cannot be read", _VERB
    GETATTR_NARROWED = "serves names in fewer ways, and which are lost cannot be read", _VERB
    NO_LONGER_ADMITS = "no longer looks for {words!s}, so names that it served may be gone", _VERB
    NOW_REFUSES = "now refuses {words!s}, which it may have served", _VERB
    MAY_BE_AWAITED = "{said}, unless @{wrapper} runs the coroutine"
    MAY_SET = "a method may still set it"
    NEVER_CERTAIN = "it was never certain to be set"


class Said(Struct, frozen=True, cache_hash=True):
    """A phrase, and what goes into its slots."""

    phrase: Phrase
    slots: "tuple[tuple[str, str | int | Said], ...]" = ()

    def slot(self, name: str) -> "str | int | Said | None":
        return dict(self.slots).get(name)

    def pieces(self, template: str | None = None) -> Iterator[tuple[str, str | None]]:
        """Each piece of text, with its slot's name if it is code. Fixed code has the name ""."""
        for words, name, fixed, plain in Formatter().parse(template or self.phrase):
            yield words, None
            value = self.slot(name) if name else fixed
            if isinstance(value, Said):
                yield from value.pieces()
            elif name is not None:
                yield str(value), None if plain else name

    def __str__(self) -> str:
        return "".join(text for text, _ in self.pieces())
