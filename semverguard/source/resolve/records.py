"""Classes whose constructor is made from their fields: dataclasses, attrs and named tuples."""

from collections.abc import Iterator
from keyword import iskeyword
from typing import NamedTuple, cast

from semverguard.model.api import CONSTRUCTOR, Kind, Member, Parameter, ParameterKind, Signature
from semverguard.model.spelling import Plain, value_of
from semverguard.model.stdlib import is_stdlib
from semverguard.model.types import ANY, NONE, union_members
from semverguard.source.resolve.forms import foreign_ancestors
from semverguard.source.resolve.hierarchy import NAMED_TUPLE
from semverguard.source.resolve.models import Maker, maker_of
from semverguard.source.resolve.names import Names, leading
from semverguard.source.resolve.targets import Entity, External, Site
from semverguard.source.resolve.values import Values
from semverguard.source.summarise.summary import (
    Call,
    Class,
    Constant,
    Declared,
    Definition,
    Function,
    Reference,
    Standing,
    Value,
)

_CLASSIC_ATTRS = ("s", "attrs", "attributes")
_MODERN_ATTRS = ("define", "mutable", "frozen")
_FIELD_MAKERS = ("field", "Field", "ib", "attrib", "attr")
_BY_NAME = ("populate_by_name", "validate_by_name", "allow_population_by_field_name")
_EMPTY_VALUES = {"list": "[]", "dict": "{}", "set": "set()", "tuple": "()"}


class Field(NamedTuple):
    entity: Entity
    parameter: Parameter | None  # None for `init=False`.
    is_stored: bool = True  # An `InitVar` is only passed.
    alias: str | None = None  # Another keyword for it.


class Record(NamedTuple):
    fields: dict[str, Field]  # Its own, without the inherited ones.
    is_attrs: bool = False
    init: bool = True
    frozen: bool = False
    eq: bool = True
    order: bool = False
    hashable: bool | None = None  # None: as its ancestors are.
    match_args: bool = True
    since: int = 1  # The first revision that read its constructor so.


class _Style(NamedTuple):
    """How a class's fields are written."""

    is_attrs: bool = False
    keyword_only: bool = False
    by_annotation: bool = True
    specifiers: tuple[str, ...] = _FIELD_MAKERS
    maker: Maker | None = None
    takes_names: bool = False  # Beside their aliases.


class Records:
    def __init__(self, names: Names, values: Values, is_old_pydantic: bool) -> None:
        self._is_old_pydantic = is_old_pydantic
        self._names = names
        self._values = values
        self._records: dict[Entity, Record | None] = {}

    def of(self, cls: Entity) -> Record | None:
        if cls not in self._records:
            self._records[cls] = self._read(cls)
        return self._records[cls]

    def constructor(self, cls: Entity) -> Member:
        fields: dict[str, Field] = {}
        records = list(filter(None, map(self.of, reversed(self._names.hierarchy.own_classes(cls)))))
        for record in records:
            for name in record.fields if record.is_attrs else ():
                fields.pop(name, None)  # attrs moves a redefined field to its new place.
            fields.update(record.fields)
        parameters = (field.parameter for field in fields.values() if field.parameter)
        return Member(
            Kind.FUNCTION,
            signature=Signature(tuple(sorted(parameters, key=lambda p: not p.takes_position))),
            shims=tuple(field.alias for field in fields.values() if field.alias),
            since=max(record.since for record in records),
            origin=f"{cls.origin}.{CONSTRUCTOR}",
            location=cls.location,
        )

    def _read(self, cls: Entity) -> Record | None:
        if NAMED_TUPLE in self._names.hierarchy.bases(cls):
            return Record(dict(self._fields(cls, _Style())), frozen=True, eq=False)
        for decorator in cls.body.decorators:
            if maker := self._maker(cls.site, decorator):
                return self._decorated(cls, *maker)
        if cls.body.bases or cls.body.keywords:
            return self._model(cls) or self._transformed(cls)
        return None

    def _maker(self, site: Site, decorator: Call) -> tuple[str, dict[str, Value]] | None:
        """Which of the record decorators this is, and its options."""
        target = self._names.find(site, decorator.callee)
        name = target.name if isinstance(target, Entity | External) else decorator.callee
        module, _, last = name.rpartition(".")
        if module in ("attr", "attrs") and last in (*_CLASSIC_ATTRS, *_MODERN_ATTRS, "dataclass"):
            return "define" if last == "dataclass" else last, decorator.keywords
        if isinstance(target, Entity):
            match target.value:
                case Call(arguments=[Reference(name=inner), *_], keywords=options):  # A `partial`.
                    made = self._maker(target.site, Call(inner)) if inner != last else None
                    return made and (made[0], options | decorator.keywords)
                case Call(callee=inner, keywords=options) if inner.endswith("dataclass"):
                    return "dataclass", options
                case Function(decorators=marks) if (preset := _transform(marks)) is not None:
                    return "dataclass", preset | decorator.keywords
        return (
            ("dataclass", decorator.keywords)
            if "dataclass" in last and "transform" not in last
            else None
        )

    def _transformed(self, cls: Entity) -> Record | None:
        """A class whose base or metaclass is marked `@dataclass_transform`."""
        for ancestor in self._names.hierarchy.own_classes(cls)[1:]:
            marks = ancestor.body.decorators
            if isinstance(named := ancestor.body.keywords.get("metaclass"), Reference):
                metaclass = self._names.find(ancestor.site, named.name)
                marks += getattr(getattr(metaclass, "value", None), "decorators", ())
            if marks and (options := _transform(marks)) is not None:
                return self._decorated(cls, "dataclass", options | cls.body.keywords)
        return None

    def _model(self, cls: Entity) -> Record | None:
        bases = foreign_ancestors(self._names.hierarchy, cls)
        makers = [maker_of(base, self._is_old_pydantic) for base in bases if not is_stdlib(base)]
        if not (makers and all(makers)):
            return None
        ancestors = self._names.hierarchy.own_classes(cls)
        settings = {key: text for each in ancestors[::-1] for key, text in self._settings(each)}
        maker, frozen = makers[0], settings.get("frozen") == "True"
        keyword_only = maker is not Maker.MSGSPEC or self._values.is_true(
            cls.site, cls.body.keywords.get("kw_only"), False
        )
        takes_names = any(settings.get(key) == "True" for key in _BY_NAME)
        fields = self._fields(
            cls, _Style(False, keyword_only, maker=maker, takes_names=takes_names)
        )
        is_written = any(CONSTRUCTOR in each.body.names for each in ancestors)
        return Record(dict(fields), init=not is_written, frozen=frozen, eq=False, since=2)

    def _settings(self, cls: Entity) -> Iterator[tuple[str, str]]:
        """A model's options: as class keywords, in `model_config`, or in a class `Config`."""
        options = dict(cls.body.keywords)
        for definition in (
            d for name in ("Config", "model_config") for d in cls.body.names.get(name, ())
        ):
            target = (
                self._names.follow(cls.module, "", definition, cls)
                if isinstance(definition.value, Reference)
                else None
            )
            match target.value if isinstance(target, Entity) else definition.value:
                case Class(names=names):
                    options |= {name: each[-1].value for name, each in names.items()}
                case Call(keywords=keywords):
                    options |= keywords
                case Constant("dict", str(text)) if isinstance(found := value_of(text), Plain):
                    yield from (
                        (key, repr(each))
                        for key, each in cast("dict[str, object]", found.value).items()
                    )
        yield from ((key, self._values.text(cls.site, value)) for key, value in options.items())

    def _decorated(self, cls: Entity, maker: str, options: dict[str, Value]) -> Record:
        def option(name: str, default: bool) -> bool:
            return self._values.is_true(cls.site, options.get(name), default)

        is_classic, is_attrs = maker in _CLASSIC_ATTRS, maker != "dataclass"
        frozen, eq = option("frozen", maker == "frozen"), option("eq", option("cmp", True))
        hashed = option("unsafe_hash", False) or option("hash", False)
        by_annotation = option("auto_attribs", not is_classic)
        named = options.get("field_specifiers")
        own = named.arguments if isinstance(named, Call) else ()
        specifiers = (
            *_FIELD_MAKERS,
            *(
                each.name.rpartition(".")[2].lstrip("_")
                for each in own
                if isinstance(each, Reference)
            ),
        )
        style = _Style(is_attrs, option("kw_only", False), by_annotation, specifiers)
        fields = dict(self._fields(cls, style))
        order = option("order", is_classic and eq)
        hashable = True if hashed else frozen if eq else None
        return Record(
            fields,
            is_attrs,
            option("init", True),
            frozen,
            eq,
            order,
            hashable,
            option("match_args", True),
            2 if own else 1,
        )

    def _fields(self, cls: Entity, style: _Style) -> Iterator[tuple[str, Field]]:
        is_pydantic = style.maker in (Maker.PYDANTIC_1, Maker.PYDANTIC_2)
        for name, definitions in cls.body.names.items():
            annotated = (
                d for d in definitions if d.qualifier and d.standing is not Standing.TYPING
            )
            definition = next(annotated, None) or leading(definitions)
            if definition is None or definition.standing is Standing.TYPING:
                continue
            if is_pydantic and (name.startswith("_") or name == "model_config"):
                continue
            is_constant = definition.qualifier == "Final" and definition.value != Declared()
            if is_pydantic and is_constant:
                continue  # pydantic makes it a class variable.
            if definition.qualifier == "KW_ONLY":
                style = style._replace(keyword_only=True)
            elif (
                style.by_annotation and definition.qualifier in ("field", "Final", "InitVar")
            ) or (
                style.is_attrs
                and self._specified(cls.module.entity(name, definition, cls), style) is not None
            ):
                yield name, self._field(cls, cls.module.entity(name, definition, cls), style)

    def _specified(self, entity: Entity, style: _Style) -> dict[str, Value] | None:
        """The options of a field that is written as a call of a field specifier."""
        call = entity.value
        if not isinstance(call, Call):
            return None
        target = self._names.find(entity.site, call.callee)
        spellings = (call.callee, target.name if isinstance(target, Entity | External) else "")
        if not any(name.rpartition(".")[2].lstrip("_") in style.specifiers for name in spellings):
            return None
        return dict(zip(("default",), call.arguments, strict=False)) | call.keywords

    def _options(self, cls: Entity, entity: Entity, style: _Style) -> dict[str, Value]:
        options = self._specified(entity, style)
        if options is None:
            options = {} if isinstance(entity.value, Declared) else {"default": entity.value}
            # A dataclass takes its default from the class attribute, which may be inherited.
            for base in (
                ()
                if options or style.maker or style.is_attrs
                else self._names.hierarchy.own_classes(cls)[1:]
            ):
                record = self.of(base)
                if (
                    record
                    and (field := record.fields.get(entity.name))
                    and not isinstance(field.entity.value, Declared)
                ):
                    inherited = self._options(base, field.entity, style).get("default")
                    return {"default": inherited} if inherited else {}
        within = entity.definition.specifier if style.maker else None
        return within.keywords | options if within else options

    def _field(self, cls: Entity, entity: Entity, style: _Style) -> Field:
        site, options = entity.site, self._options(cls, entity, style)
        is_stored = entity.definition.qualifier != "InitVar"
        if not (style.maker or self._values.is_true(site, options.get("init"), True)):
            return Field(entity, None, is_stored)
        annotation = self._values.annotation(entity.module, entity.definition.annotation)
        default = options.get("default")
        factory = options.get("default_factory") or options.get("factory")
        if isinstance(default, Call) and default.callee.endswith("Factory") and default.arguments:
            factory = default.arguments[0]
        text = self._values.text(site, default) if default else None
        if factory:
            made = self._values.text(site, factory)
            text = _EMPTY_VALUES.get(made, f"{made}()")
        elif style.maker and default == Constant("ellipsis", "..."):
            text = None
        elif text is None and "**" in options:
            text = "..."  # The options that are spread may hold a default.
        elif text is None and style.maker is Maker.PYDANTIC_1 and annotation:
            text = "None" if {NONE, ANY}.intersection(union_members(annotation)) else None
        given = self._values.constant(
            site, options.get("validation_alias") or options.get("alias") or Declared()
        )
        alias = given.text.strip("'") if given and given.text and given.type == "str" else ""
        name = entity.name.lstrip("_") if style.is_attrs else entity.name
        if not alias.isidentifier() or iskeyword(alias) or alias == name:
            alias = ""
        keyword_only = (
            style.keyword_only
            if style.maker
            else self._values.is_true(site, options.get("kw_only"), style.keyword_only)
        )
        kind = ParameterKind.KEYWORD_ONLY if keyword_only else ParameterKind.ORDINARY
        if style.takes_names:
            return Field(entity, Parameter(name, kind, text, annotation), is_stored, alias or None)
        return Field(entity, Parameter(alias or name, kind, text, annotation), is_stored)


def _transform(decorators: tuple[Call, ...]) -> dict[str, Value] | None:
    for decorator in decorators:
        if decorator.callee.endswith("dataclass_transform"):
            return {
                key.removesuffix("_default"): value for key, value in decorator.keywords.items()
            }
    return None


def is_required_key(values: Values, cls: Entity, definition: Definition) -> bool:
    """Of a TypedDict."""
    is_total = values.is_true(cls.site, cls.body.keywords.get("total"), True)
    return {"Required": True, "NotRequired": False}.get(definition.qualifier or "", is_total)
