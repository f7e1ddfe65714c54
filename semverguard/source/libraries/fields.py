"""What the record makers share: a field's options, its default, and the fields of ancestors."""

from collections.abc import Collection, Iterable, Mapping
from keyword import iskeyword
from typing import TypeGuard

from semverguard.model.api import Parameter, ParameterKind
from semverguard.model.spelling import Plain
from semverguard.source import conventions
from semverguard.source.libraries import libraries_of
from semverguard.source.libraries.protocol import (
    Attribute,
    ClassView,
    Expression,
    Field,
    Options,
    Record,
    Slots,
    flag,
    matches,
)
from semverguard.source.summarise.summary import Call, Function

_EMPTY_VALUES = {"list": "[]", "dict": "{}", "set": "set()", "tuple": "()"}


def last_name(dotted: str) -> str:
    """Without the underscores of a private name."""
    return dotted.rpartition(".")[2].lstrip("_")


def is_annotated(attribute: Attribute) -> bool:
    """Whether its annotation is one that makes a field."""
    return attribute.qualifier in ("field", "Final", "InitVar")


def specifier_of(attribute: Attribute, declared: Collection[str] = ()) -> Expression | None:
    """The call such as `field(default=1)` that its value comes to.

    `declared`: the whole names of further specifiers.
    """
    for step in reversed(attribute.value.steps()) if attribute.value else ():
        if isinstance(step.value, Call):
            names = map(last_name, (step.origin, step.written))
            if step.origin in declared or any(
                name in conventions.FIELD_SPECIFIERS for name in names
            ):
                return step
    return None


def options_of(attribute: Attribute, declared: Collection[str] = ()) -> Options:
    """A value that is no specifier is the default, and so is a specifier's first argument."""
    if call := specifier_of(attribute, declared):
        return given(dict(zip(["default"], call.arguments, strict=False)) | dict(call.keywords))
    return given({"default": attribute.value}) if attribute.value else {}


def given(options: Options) -> Options:
    """Without those that only stand for "none", as in `default=MISSING`."""
    return {key: option for key, option in options.items() if not _is_unset(option)}


def is_set(option: Expression | None) -> TypeGuard[Expression]:
    """Whether it is given, and as something other than None."""
    return option is not None and option.plain != Plain(None)


def _is_unset(option: Expression) -> bool:
    libraries = libraries_of(option.origin) if option.written else ()
    return any(matches(option.origin, library.unset) for library in libraries)


def default_in(options: Options) -> str | None:
    """As a parameter's default is spelled."""
    default = options.get("default")
    factory = options.get("default_factory") or options.get("factory")
    if default and default.arguments and last_name(default.origin) == "Factory":
        factory = default.arguments[0]
    if factory and isinstance(factory.value, Function) and factory.value.literal:
        return factory.value.literal
    if is_set(factory):
        return _EMPTY_VALUES.get(factory.text, f"{factory.text}()")
    if default:
        return default.text
    return "..." if "**" in options else None  # The options that are spread may hold a default.


def keywords_among(aliases: Iterable[Expression | None]) -> list[str]:
    """Those that a call can spell."""
    words = (known.value for alias in aliases if alias and (known := alias.plain))
    return [w for w in words if isinstance(w, str) and w.isidentifier() and not iskeyword(w)]


def parameter_of(
    attribute: Attribute, options: Options, keyword_only: bool, name: str = ""
) -> Parameter | None:
    """By the options that dataclasses, attrs and PEP 681 have in common."""
    if not flag(options.get("init"), True):
        return None
    keyword_only = flag(options.get("kw_only"), keyword_only)
    return Parameter(
        next(iter(keywords_among([options.get("alias")])), name or attribute.name),
        ParameterKind.KEYWORD_ONLY if keyword_only else ParameterKind.ORDINARY,
        default_in(options),
        attribute.annotation,
    )


def slots_by(options: Options, by_default: bool, with_weakref: bool) -> Slots | None:
    """What the options `slots` and `weakref_slot` come to, given their defaults."""
    has_slots = known_flag(options, "slots", by_default)
    if has_slots is None:
        return Slots()
    return Slots(False, known_flag(options, "weakref_slot", with_weakref)) if has_slots else None


def known_flag(options: Options, name: str, default: bool) -> bool | None:
    """None where it is computed, or may be among options that are spread."""
    if name not in options:
        return None if "**" in options else default
    known = options[name].plain
    return bool(known.value) if known else None


def ancestor_records(cls: ClassView) -> list[Record]:
    """What each ancestor has from its maker, or inherits from one, the most distant first."""
    nearest = (each.record or _inherited_record(each) for each in reversed(cls.lineage[1:]))
    return list(filter(None, nearest))


def _inherited_record(cls: ClassView) -> Record | None:
    return next((each.record for each in cls.lineage if each.record), None)


def inherited_tables(cls: ClassView) -> list[Mapping[str, Field]]:
    """All the fields of each ancestor, the most distant first. A sole base's hold the others'."""
    tables = [record.fields for record in ancestor_records(cls)]
    bases = own_bases(cls)
    return tables[-1:] if len(bases) == 1 and bases[0].record else tables


def own_bases(cls: ClassView) -> list[ClassView]:
    """The direct bases that are the project's."""
    return [base for base in cls.bases if not isinstance(base, str)]


def merged(tables: Iterable[Mapping[str, Field]]) -> dict[str, Field]:
    """A field that is declared again keeps its place."""
    return {name: field for table in tables for name, field in table.items()}


def match_args(
    cls: ClassView, fields: Mapping[str, Field], options: Options
) -> tuple[str, ...] | None:
    """The fields that are passed by position, unless the class says otherwise."""
    if "__match_args__" in cls.attributes or not flag(options.get("match_args"), True):
        return None
    return positional_names(fields)


def positional_names(fields: Mapping[str, Field]) -> tuple[str, ...]:
    return tuple(name for name, field in fields.items() if is_positional(field))


def is_positional(field: Field) -> bool:
    return field.parameter is not None and field.parameter.takes_position
