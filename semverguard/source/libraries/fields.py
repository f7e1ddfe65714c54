"""What the record makers share: a field's options, its default, and the fields of ancestors."""

from collections.abc import Collection, Iterable, Mapping
from keyword import iskeyword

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
    if factory and factory.plain != Plain(None):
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


def inherited_tables(cls: ClassView) -> list[Mapping[str, Field]]:
    """The fields that each ancestor declares, the most distant first."""
    return [each.record.own for each in reversed(cls.lineage[1:]) if each.record]


def merged(tables: Iterable[Mapping[str, Field]]) -> dict[str, Field]:
    """A field that is declared again keeps its place."""
    return {name: field for table in tables for name, field in table.items()}


def positional_names(fields: Mapping[str, Field]) -> tuple[str, ...]:
    parameters = (field.parameter for field in fields.values())
    return tuple(each.name for each in parameters if each and each.takes_position)
