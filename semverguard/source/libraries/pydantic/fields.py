"""The fields of pydantic's classes, and the keywords that each one takes.

A `Field()` may stand in an alias of `Annotated`, under a name of its own, or in a helper that only
returns it. The keywords are a field's aliases, each of an `AliasChoices`, the first key of an
`AliasPath`, and what an `alias_generator` makes, which is taken by its name, such as `to_camel`.
A field whose only alias is no identifier, such as "content-type", is taken under its own name.
"""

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
    guards_fields: bool = False  # pydantic 1 heeds a field's `allow_mutation`.


def model_fields(cls: ClassView, style: Style) -> dict[str, Field]:
    """Its own, without the inherited ones."""
    return {
        name: model_field(cls, each, style)
        for name, each in cls.attributes.items()
        if _is_field(cls, each, style)
    }


def model_field(cls: ClassView, attribute: Attribute, style: Style) -> Field:
    """As `cls` has it. The attribute may be an ancestor's."""
    written = attribute
    if style.major == 2 and not (
        attribute.value and cls.attributes.get(attribute.name) is attribute
    ):
        written = _class_attribute(cls, attribute.name) or attribute
    return _field(attribute, _options(attribute, fields.options_of(written)), style)


def dataclass_field(
    style: Style, attribute: Attribute, written: Options, keyword_only: bool
) -> Field:
    field = _field(attribute, _options(attribute, written), style)
    plain = fields.parameter_of(attribute, written, keyword_only)  # `Annotated` has no say here.
    if not (plain and field.parameter):
        return replace(field, parameter=None, aliases=())
    return replace(field, parameter=replace(field.parameter, kind=plain.kind))


def is_class_variable(attribute: Attribute) -> bool:
    if attribute.qualifier == "Final" and attribute.value:
        return True
    return attribute.qualifier == "ClassVar"


def _class_attribute(cls: ClassView, name: str) -> Attribute | None:
    """An inherited value that is the default. Those of a model's fields are deleted from it."""
    for base in cls.lineage[1:]:
        attribute = base.attributes.get(name)
        if not (attribute and attribute.value) or (base.record and name in base.record.own):
            continue
        if isinstance(attribute.value.value, Constant) or fields.specifier_of(attribute):
            return attribute
    return None


def _is_field(cls: ClassView, attribute: Attribute, style: Style) -> bool:
    name, given = attribute.name, attribute.value
    if name.startswith("_") or name == MODEL_OPTIONS or is_class_variable(attribute):
        return False
    if fields.is_annotated(attribute):
        return True
    if not (style.by_value and given) or isinstance(given.value, Function | Class):
        return False
    namesakes = [each.attributes[name] for each in cls.lineage if name in each.attributes]
    is_value = isinstance(given.value, Constant) or any(map(fields.is_annotated, namesakes))
    is_constant = any(map(is_class_variable, namesakes))
    return (is_value and not is_constant) or bool(fields.specifier_of(attribute))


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
    aliases = _aliases(name, options, style) if style.takes_aliases else {}
    keywords = list(aliases)
    if default is None and not style.filled.isdisjoint((name, *keywords)):
        default = "..."
    if style.takes_names or name in keywords or not keywords:
        keywords.insert(0, name)
    first, *others = dict.fromkeys(keywords)
    annotation = None if aliases.get(first) else attribute.annotation
    is_guarded = style.guards_fields and not flag(options.get("allow_mutation"), True)
    return Field(
        attribute,
        Parameter(first, ParameterKind.KEYWORD_ONLY, default, annotation),
        tuple(others),
        is_stored=attribute.qualifier != "InitVar",
        is_frozen=is_guarded or flag(options.get("frozen"), False),
    )


def _takes_none(attribute: Attribute) -> bool:
    annotation = attribute.annotation
    if annotation == ANY and any(not call.keywords for call in attribute.metadata):
        return False  # A call such as `constr()` makes the type.
    return annotation is not None and not _TAKE_NONE.isdisjoint(union_members(annotation))


def _aliases(name: str, options: Options, style: Style) -> dict[str, bool]:
    """The keywords, and for each whether it takes something that only holds the field's value."""
    given = [options.get("validation_alias"), options.get("alias")]
    alias = next(filter(fields.is_set, given), None)
    priority = options.get("alias_priority")
    generated = _generated_alias(name, style.alias_generator)
    if alias is None or (generated and priority and priority.plain == Plain(1)):
        return {generated: False} if generated else {}
    keywords: dict[str, bool] = {}
    for choice in alias.arguments if fields.last_name(alias.origin) == "AliasChoices" else [alias]:
        path = choice.arguments if fields.last_name(choice.origin) == "AliasPath" else [choice]
        keywords |= dict.fromkeys(fields.keywords_among(path[:1]), len(path) > 1)
    return keywords


def _generated_alias(name: str, generator: str) -> str | None:
    bare = name.lstrip("_")
    prefix, (first, *rest) = name.removesuffix(bare), bare.split("_")
    if conventions.MAKES_PASCAL_CASE.search(generator):
        return prefix + "".join(map(str.title, (first, *rest)))
    if conventions.MAKES_CAMEL_CASE.search(generator):
        return prefix + first + "".join(map(str.title, rest))
    return None
