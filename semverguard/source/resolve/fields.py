"""The fields of a record, and the constructor's parameter that each one makes."""

from collections.abc import Callable, Iterator, Mapping
from keyword import iskeyword
from typing import NamedTuple

from semverguard.model.api import Parameter, ParameterKind
from semverguard.model.types import ANY, NONE, Named, Type, union_members
from semverguard.source.resolve.models import Maker, generated_alias
from semverguard.source.resolve.names import Names, leading
from semverguard.source.resolve.targets import Entity, External, Site, bare_name
from semverguard.source.resolve.values import Values
from semverguard.source.summarise.summary import (
    Call,
    Constant,
    Declared,
    Definition,
    Standing,
    TypeExpression,
    Value,
)

SPECIFIERS = ("field", "Field", "ib", "attrib", "attr")
_EMPTY_VALUES = {"list": "[]", "dict": "{}", "set": "set()", "tuple": "()"}

Options = dict[str, Value]


class Field(NamedTuple):
    entity: Entity
    parameter: Parameter | None  # None for `init=False`.
    is_stored: bool = True  # An `InitVar` is only passed.
    alias: str | None = None  # Another keyword for it.
    since: int = 1  # The first revision that read it so.


class Style(NamedTuple):
    """How a class's fields are written."""

    is_attrs: bool = False
    keyword_only: bool = False
    by_annotation: bool = True
    specifiers: tuple[str, ...] = SPECIFIERS
    maker: Maker | None = None
    takes_names: bool = False  # Beside their aliases.
    filled: frozenset[str] = frozenset()  # The keywords that a validator supplies.
    alias_generator: str = ""  # The function's name.


class Fields:
    def __init__(
        self, names: Names, values: Values, of_base: Callable[[Entity], Mapping[str, Field]]
    ) -> None:
        self._names, self._values, self._of_base = names, values, of_base

    def of(self, cls: Entity, style: Style) -> dict[str, Field]:
        """Its own, without the inherited ones."""
        fields = {}
        for name, definition in _candidates(cls, style):
            entity = cls.module.entity(name, definition, cls)
            is_annotated = definition.qualifier in ("field", "Final", "InitVar")
            if definition.qualifier == "KW_ONLY":
                style = style._replace(keyword_only=True)
            elif (style.by_annotation and is_annotated) or (
                style.is_attrs and self._specified(entity, style) is not None
            ):
                fields[name] = self._field(cls, entity, style)
        return fields

    def _field(self, cls: Entity, entity: Entity, style: Style) -> Field:
        site, (options, since) = entity.site, self._options(cls, entity, style)
        is_stored = entity.definition.qualifier != "InitVar"
        keyword_only = style.keyword_only
        if not style.maker:
            if not self._values.is_true(site, options.get("init"), True):
                return Field(entity, None, is_stored)
            keyword_only = self._values.is_true(site, options.get("kw_only"), keyword_only)
        kind = ParameterKind.KEYWORD_ONLY if keyword_only else ParameterKind.ORDINARY
        annotation = self._values.annotation(entity.module, entity.definition.annotation)
        is_computed = annotation == ANY and entity.definition.specifier is not None
        default = self._default(site, options, None if is_computed else annotation, style.maker)
        name = entity.name.lstrip("_") if style.is_attrs else entity.name
        is_aliased = "alias" in options or "validation_alias" in options
        made = (
            self._alias(site, options)
            if is_aliased
            else generated_alias(name, style.alias_generator)
        )
        alias = made or name
        if default is None and not style.filled.isdisjoint((name, alias)):
            default = "..."
        if style.takes_names and alias != name:
            return Field(entity, Parameter(name, kind, default, annotation), is_stored, alias)
        since = max(since, entity.definition.since)
        return Field(entity, Parameter(alias, kind, default, annotation), is_stored, since=since)

    def _options(self, cls: Entity, entity: Entity, style: Style) -> tuple[Options, int]:
        """With the first revision that read them so."""
        options = self._specified(entity, style)
        if options is None and not isinstance(entity.value, Declared):
            options = {"default": entity.value}
        if options is None and not (style.maker or style.is_attrs):
            return self._inherited(cls, entity, style)
        return (self._within_annotation(entity) if style.maker else {}) | (options or {}), 1

    def _within_annotation(self, field: Entity) -> Options:
        """The options in its `Annotated`, and in those of the aliases that it is written with."""
        options: Options = {}
        holder, written, seen = field, field.definition.annotation, set()
        while holder not in seen:
            seen.add(holder)
            given = holder.definition.specifier.keywords if holder.definition.specifier else {}
            for key, value in given.items():
                options.setdefault(key, self._values.constant(holder.site, value) or value)
            name = written.origin if isinstance(written, Named) else ""
            alias = self._names.find_quietly(Site(holder.module), name)
            if isinstance(alias, Entity) and isinstance(alias.value, TypeExpression):
                holder, written = alias, alias.value.type
        return options

    def _inherited(self, cls: Entity, entity: Entity, style: Style) -> tuple[Options, int]:
        """A dataclass takes its default from the class attribute, which may be a base's."""
        for base in self._names.hierarchy.own_classes(cls)[1:]:
            field = self._of_base(base).get(entity.name)
            if field and not isinstance(field.entity.value, Declared):
                default = self._options(base, field.entity, style)[0].get("default")
                return ({"default": default} if default else {}), 1
            plain = None if field else leading(base.body.names.get(entity.name, ()))
            if plain and isinstance(plain.value, Constant) and plain.standing is Standing.LIVE:
                return {"default": plain.value}, 2
        return {}, 1

    def _specified(self, entity: Entity, style: Style) -> Options | None:
        """The options of a field that is written as a call of a field specifier."""
        call = entity.value
        if not isinstance(call, Call):
            return None
        target = self._names.find(entity.site, call.callee)
        spellings = (call.callee, target.name if isinstance(target, Entity | External) else "")
        if not any(bare_name(name) in style.specifiers for name in spellings):
            return None
        return dict(zip(("default",), call.arguments, strict=False)) | call.keywords

    def _default(
        self, site: Site, options: Options, annotation: Type | None, maker: Maker | None
    ) -> str | None:
        default = options.get("default")
        factory = options.get("default_factory") or options.get("factory")
        if isinstance(default, Call) and default.callee.endswith("Factory") and default.arguments:
            factory = default.arguments[0]
        if factory:
            made = self._values.text(site, factory)
            return _EMPTY_VALUES.get(made, f"{made}()")
        if default:
            is_required = maker and default == Constant("ellipsis", "...")
            return None if is_required else self._values.text(site, default)
        if "**" in options:
            return "..."  # The options that are spread may hold a default.
        takes_none = annotation and {NONE, ANY}.intersection(union_members(annotation))
        return "None" if takes_none and maker is Maker.PYDANTIC_1 else None

    def _alias(self, site: Site, options: Options) -> str | None:
        """Only one that can be written as a keyword."""
        written = options.get("validation_alias") or options.get("alias")
        given = self._values.constant(site, written) if written else None
        alias = given.text.strip("'") if given and given.text and given.type == "str" else ""
        return alias if alias.isidentifier() and not iskeyword(alias) else None


def _candidates(cls: Entity, style: Style) -> Iterator[tuple[str, Definition]]:
    """The names in the class's body that may be fields."""
    is_pydantic = style.maker in (Maker.PYDANTIC_1, Maker.PYDANTIC_2)
    for name, definitions in cls.body.names.items():
        annotated = [d for d in definitions if d.qualifier and d.standing is not Standing.TYPING]
        definition = leading(annotated) or leading(definitions)
        if definition is None or definition.standing is Standing.TYPING:
            continue
        is_constant = definition.qualifier == "Final" and definition.value != Declared()
        if not (is_pydantic and (is_constant or name.startswith("_") or name == "model_config")):
            yield name, definition


def is_required_key(values: Values, cls: Entity, definition: Definition) -> bool:
    """Of a TypedDict."""
    is_total = values.is_true(cls.site, cls.body.keywords.get("total"), True)
    return {"Required": True, "NotRequired": False}.get(definition.qualifier or "", is_total)
