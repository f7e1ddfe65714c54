"""The fields of pydantic's classes, and the keywords that each one takes."""

from typing import NamedTuple

from msgspec.structs import replace

from semverguard.model.api import Parameter, ParameterKind
from semverguard.model.spelling import Plain
from semverguard.model.types import ANY, NONE, Named, union_members
from semverguard.source import conventions
from semverguard.source.libraries import fields
from semverguard.source.libraries.protocol import (
    Attribute,
    ClassView,
    Field,
    Options,
    flag,
    matches,
)
from semverguard.source.libraries.pydantic.syntax import MODEL_OPTIONS
from semverguard.source.summarise.summary import Class, Constant, Function

_TAKE_NONE = {NONE, ANY, Named("object", "object")}
_REQUIRED = frozenset({"Ellipsis", "pydantic.*Required"})  # Other names for `...`.


class Style(NamedTuple):
    """What a model's options make of every field."""

    major: int = 2
    by_value: bool = False  # A default makes a field, even with no annotation.
    takes_aliases: bool = True
    takes_names: bool = False  # Beside their aliases.
    filled: frozenset[str] = frozenset()  # The keywords that a validator supplies.
    alias_generator: str = ""  # The function's name.


def model_fields(cls: ClassView, style: Style) -> dict[str, Field]:
    """Its own, without the inherited ones."""
    return {
        name: _field(each, _options(each, fields.options_of(each)), style)
        for name, each in cls.attributes.items()
        if _is_field(cls, each, style)
    }


def dataclass_field(attribute: Attribute, written: Options, keyword_only: bool) -> Field:
    options = _options(attribute, written)
    field = _field(attribute, options, Style())
    plain = fields.parameter_of(attribute, options, keyword_only)
    if not (plain and field.parameter):
        return replace(field, parameter=None, aliases=())
    return replace(field, parameter=replace(field.parameter, kind=plain.kind))


def _is_field(cls: ClassView, attribute: Attribute, style: Style) -> bool:
    name, given = attribute.name, attribute.value
    if name.startswith("_") or name == MODEL_OPTIONS or (attribute.qualifier == "Final" and given):
        return False
    if fields.is_annotated(attribute):
        return True
    if not (style.by_value and given) or isinstance(given.value, Function | Class):
        return False
    qualifiers = {
        each.attributes[name].qualifier for each in cls.lineage if name in each.attributes
    }
    is_value = isinstance(given.value, Constant) or "field" in qualifiers
    return (is_value and "ClassVar" not in qualifiers) or bool(fields.specifier_of(attribute))


def _options(attribute: Attribute, written: Options) -> Options:
    """With those in its `Annotated`."""
    noted = {key: each for call in attribute.metadata[::-1] for key, each in call.keywords.items()}
    return {**fields.given(noted), **written}


def _default(attribute: Attribute, options: Options, style: Style) -> str | None:
    given = options.get("default")
    if given and (given.plain == Plain(...) or matches(given.origin, _REQUIRED)):
        # That stands for no default, and only a factory outweighs it.
        return fields.default_in({k: v for k, v in options.items() if k == "default_factory"})
    default = fields.default_in(options)
    return "None" if default is None and style.major == 1 and _takes_none(attribute) else default


def _field(attribute: Attribute, options: Options, style: Style) -> Field:
    name, default = attribute.name, _default(attribute, options, style)
    keywords = _aliases(name, options, style) if style.takes_aliases else []
    if default is None and not style.filled.isdisjoint((name, *keywords)):
        default = "..."
    if style.takes_names or name in keywords or not keywords:
        keywords.insert(0, name)
    first, *others = dict.fromkeys(keywords)
    return Field(
        attribute,
        Parameter(first, ParameterKind.KEYWORD_ONLY, default, attribute.annotation),
        tuple(others),
        is_stored=attribute.qualifier != "InitVar",
        is_frozen=flag(options.get("frozen"), False),
    )


def _takes_none(attribute: Attribute) -> bool:
    annotation = attribute.annotation
    if annotation == ANY and any(not call.keywords for call in attribute.metadata):
        return False  # A call such as `constr()` makes the type.
    return annotation is not None and not _TAKE_NONE.isdisjoint(union_members(annotation))


def _aliases(name: str, options: Options, style: Style) -> list[str]:
    alias = options.get("validation_alias") or options.get("alias")
    if alias is None or alias.plain == Plain(None):
        first, *rest = name.split("_")
        if conventions.MAKES_PASCAL_CASE.search(style.alias_generator):
            return ["".join(map(str.title, (first, *rest)))]
        if conventions.MAKES_CAMEL_CASE.search(style.alias_generator):
            return [first + "".join(map(str.title, rest))]
        return []
    has_choices = fields.last_name(alias.origin) == "AliasChoices"
    return fields.keywords_among(alias.arguments if has_choices else [alias])
