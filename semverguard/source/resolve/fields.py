"""The fields of a record, and the constructor's parameter that each one makes."""

from collections.abc import Callable, Iterator, Mapping
from keyword import iskeyword
from typing import NamedTuple

from semverguard.model.api import Parameter, ParameterKind
from semverguard.model.types import ANY, NONE, Named, Type, union_members
from semverguard.source.resolve.models import Maker, choices_in, generated_alias
from semverguard.source.resolve.names import Names, leading
from semverguard.source.resolve.specifiers import REQUIRED, Options, Specifiers
from semverguard.source.resolve.targets import Entity, Site
from semverguard.source.resolve.values import Values
from semverguard.source.summarise.records import MODEL_OPTIONS
from semverguard.source.summarise.summary import (
    Call,
    Class,
    Constant,
    Declared,
    Definition,
    Function,
    Standing,
    TypeExpression,
    Value,
)

SPECIFIERS = ("field", "Field", "ib", "attrib", "attr")
_TAKE_NONE = {NONE, ANY, Named("object", "object")}
_EMPTY_VALUES = {"list": "[]", "dict": "{}", "set": "set()", "tuple": "()"}


class Field(NamedTuple):
    entity: Entity
    parameter: Parameter | None  # None for `init=False`.
    is_stored: bool = True  # An `InitVar` is only passed.
    aliases: tuple[str, ...] = ()  # Other keywords for it.
    is_frozen: bool = False


class Style(NamedTuple):
    """How a class's fields are written."""

    is_attrs: bool = False
    keyword_only: bool = False
    by_annotation: bool = True
    by_value: bool = False  # A default makes a field, even with no annotation.
    specifiers: tuple[str, ...] = SPECIFIERS
    maker: Maker | None = None
    validates: bool = False  # A default of `...` is none, and `Annotated` may hold options.
    takes_aliases: bool = True
    takes_names: bool = False  # Beside their aliases.
    filled: frozenset[str] = frozenset()  # The keywords that a validator supplies.
    alias_generator: str = ""  # The function's name.


class Fields:
    def __init__(
        self, names: Names, values: Values, of_base: Callable[[Entity], Mapping[str, Field]]
    ) -> None:
        self._names, self._values, self._of_base = names, values, of_base
        self._specifiers = Specifiers(names, values)

    def of(self, cls: Entity, style: Style) -> dict[str, Field]:
        """Its own, without the inherited ones."""
        fields = {}
        for name, definition in _candidates(cls, style):
            entity = cls.module.entity(name, definition, cls)
            is_annotated = definition.qualifier in ("field", "Final", "InitVar")
            if definition.qualifier == "KW_ONLY":
                style = style._replace(keyword_only=True)
            elif (style.by_annotation and is_annotated) or self._is_bare_field(cls, entity, style):
                fields[name] = self._field(cls, entity, style)
        return fields

    def _is_bare_field(self, cls: Entity, entity: Entity, style: Style) -> bool:
        if not (style.is_attrs or style.by_value):
            return False
        if self._specifiers.written(entity, style.specifiers) is not None:
            return True
        if not style.by_value or isinstance(entity.value, Function | Class):
            return False
        ancestors = self._names.hierarchy.own_classes(cls)
        namesakes = (d for each in ancestors for d in each.body.names.get(entity.name, ()))
        qualifiers = {each.qualifier for each in namesakes}
        is_value = isinstance(entity.value, Constant) or "field" in qualifiers
        return is_value and "ClassVar" not in qualifiers

    def _field(self, cls: Entity, entity: Entity, style: Style) -> Field:
        site, options = entity.site, self._options(cls, entity, style)
        is_stored = entity.definition.qualifier != "InitVar"
        keyword_only = style.keyword_only
        if not style.maker:
            if not self._values.is_true(site, options.get("init"), True):
                return Field(entity, None, is_stored)
            keyword_only = self._values.is_true(site, options.get("kw_only"), keyword_only)
        kind = ParameterKind.KEYWORD_ONLY if keyword_only else ParameterKind.ORDINARY
        annotation = self._values.annotation(entity.module, entity.definition.annotation)
        is_computed = annotation == ANY and entity.definition.specifier is not None
        default = self._default(site, options, None if is_computed else annotation, style)
        name = entity.name.lstrip("_") if style.is_attrs else entity.name
        keywords = self._aliases(site, options) if style.takes_aliases else []
        if keywords is None:
            keywords = list(filter(None, [generated_alias(name, style.alias_generator)]))
        if default is None and not style.filled.isdisjoint((name, *keywords)):
            default = "..."
        is_named = style.takes_names or name in keywords or not keywords
        first, *others = dict.fromkeys([name] * is_named + keywords)
        return Field(
            entity,
            Parameter(first, kind, default, annotation),
            is_stored,
            tuple(others),
            is_frozen=self._is_frozen(site, options, style),
        )

    def _is_frozen(self, site: Site, options: Options, style: Style) -> bool:
        if style.is_attrs and (hook := options.get("on_setattr")):
            return self._values.text(site, hook) == "frozen"
        return style.validates and self._values.is_true(site, options.get("frozen"), False)

    def _options(self, cls: Entity, entity: Entity, style: Style) -> Options:
        options = self._specifiers.written(entity, style.specifiers)
        if options is None:
            options = self._specifiers.borrowed(entity, style.specifiers)
        if options is None and not isinstance(entity.value, Declared):
            options = {"default": entity.value}
        if options is None and not (style.maker or style.is_attrs):
            options = self._inherited(cls, entity, style)
        plain = self._specifiers.without_markers(entity.site, options or {})
        annotated = self._within_annotation(entity) if style.validates else {}
        return annotated | plain

    def _within_annotation(self, field: Entity) -> Options:
        """The options in its `Annotated`, and in those of the aliases that it is written with."""
        options: Options = {}
        holder, written, seen = field, field.definition.annotation, set()
        while holder not in seen:
            seen.add(holder)
            given = holder.definition.specifier.keywords if holder.definition.specifier else {}
            options = self._specifiers.portable(holder.site, given) | options
            name = written.origin if isinstance(written, Named) else ""
            alias = self._names.find_quietly(Site(holder.module), name)
            if isinstance(alias, Entity) and isinstance(alias.value, TypeExpression):
                holder, written = alias, alias.value.type
        return options

    def _inherited(self, cls: Entity, entity: Entity, style: Style) -> Options:
        """A dataclass takes its default from the class attribute, which may be a base's."""
        for base in self._names.hierarchy.own_classes(cls)[1:]:
            field = self._of_base(base).get(entity.name)
            if field and not isinstance(field.entity.value, Declared):
                default = self._options(base, field.entity, style).get("default")
                return {"default": default} if default else {}
            plain = None if field else leading(base.body.names.get(entity.name, ()))
            if plain and isinstance(plain.value, Constant) and plain.standing is Standing.LIVE:
                return {"default": plain.value}
        return {}

    def _default(
        self, site: Site, options: Options, annotation: Type | None, style: Style
    ) -> str | None:
        default, factory = options.get("default"), _factory(options)
        if isinstance(factory, Function) and factory.literal:
            return factory.literal
        if factory:
            made = self._values.text(site, factory)
            return _EMPTY_VALUES.get(made, f"{made}()")
        if default:
            is_required = style.validates and self._values.constant(site, default) == REQUIRED
            return None if is_required else self._values.text(site, default)
        if "**" in options:
            return "..."  # The options that are spread may hold a default.
        takes_none = annotation and _TAKE_NONE.intersection(union_members(annotation))
        return "None" if takes_none and style.maker is Maker.PYDANTIC_1 else None

    def _aliases(self, site: Site, options: Options) -> list[str] | None:
        """Those that can be written as keywords. None where the field names no alias."""
        written = options.get("validation_alias") or options.get("alias")
        if written is None:
            return None
        given = filter(None, (self._values.constant(site, each) for each in choices_in(written)))
        words = (each.text.strip("'") for each in given if each.text and each.type == "str")
        return [word for word in words if word.isidentifier() and not iskeyword(word)]


def _factory(options: Options) -> Value | None:
    default = options.get("default")
    if isinstance(default, Call) and default.callee.endswith("Factory") and default.arguments:
        return default.arguments[0]
    factory = options.get("default_factory") or options.get("factory")
    return None if factory == Constant(None, "None") else factory


def _candidates(cls: Entity, style: Style) -> Iterator[tuple[str, Definition]]:
    """The names in the class's body that may be fields."""
    is_pydantic = style.maker in (Maker.PYDANTIC_1, Maker.PYDANTIC_2)
    for name, definitions in cls.body.names.items():
        annotated = [d for d in definitions if d.qualifier and d.standing is not Standing.TYPING]
        definition = leading(annotated) or leading(definitions)
        if definition is None or definition.standing is Standing.TYPING:
            continue
        is_constant = definition.qualifier == "Final" and definition.value != Declared()
        if not (is_pydantic and (is_constant or name.startswith("_") or name == MODEL_OPTIONS)):
            yield name, definition


def is_required_key(values: Values, cls: Entity, definition: Definition) -> bool:
    """Of a TypedDict."""
    is_total = values.is_true(cls.site, cls.body.keywords.get("total"), True)
    return {"Required": True, "NotRequired": False}.get(definition.qualifier or "", is_total)
