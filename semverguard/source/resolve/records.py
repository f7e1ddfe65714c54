"""Classes whose constructor is made from their fields: dataclasses, attrs and named tuples."""

from collections.abc import Iterator
from typing import NamedTuple

from semverguard.model.api import Parameter, ParameterKind, Signature
from semverguard.source.resolve.hierarchy import NAMED_TUPLE
from semverguard.source.resolve.names import Names, leading
from semverguard.source.resolve.targets import Entity, External, Site
from semverguard.source.resolve.values import Values
from semverguard.source.summarise.summary import (
    Call,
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
_EMPTY_VALUES = {"list": "[]", "dict": "{}", "set": "set()", "tuple": "()"}


class Field(NamedTuple):
    entity: Entity
    parameter: Parameter | None  # None for `init=False`.
    is_stored: bool = True  # An `InitVar` is only passed.


class Record(NamedTuple):
    fields: dict[str, Field]  # Its own, without the inherited ones.
    is_attrs: bool = False
    init: bool = True
    frozen: bool = False
    eq: bool = True
    order: bool = False
    hashable: bool | None = None  # None: as its ancestors are.


class Records:
    def __init__(self, names: Names, values: Values) -> None:
        self._names = names
        self._values = values
        self._records: dict[Entity, Record | None] = {}

    def of(self, cls: Entity) -> Record | None:
        if cls not in self._records:
            self._records[cls] = self._read(cls)
        return self._records[cls]

    def constructor(self, cls: Entity) -> Signature:
        fields: dict[str, Field] = {}
        for ancestor in reversed(self._names.hierarchy.own_classes(cls)):
            record = self.of(ancestor)
            for name in record.fields if record and record.is_attrs else ():
                fields.pop(name, None)  # attrs moves a redefined field to its new place.
            fields.update(record.fields if record else {})
        parameters = (field.parameter for field in fields.values() if field.parameter)
        return Signature(tuple(sorted(parameters, key=lambda p: not p.takes_position)))

    def _read(self, cls: Entity) -> Record | None:
        if NAMED_TUPLE in self._names.hierarchy.bases(cls):
            return Record(dict(self._fields(cls)), frozen=True, eq=False)
        for decorator in cls.body.decorators:
            if maker := self._maker(cls.site, decorator):
                return self._decorated(cls, *maker)
        if cls.body.bases or cls.body.keywords:
            return self._transformed(cls)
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

    def _decorated(self, cls: Entity, maker: str, options: dict[str, Value]) -> Record:
        def option(name: str, default: bool) -> bool:
            return self._values.is_true(cls.site, options.get(name), default)

        is_classic, is_attrs = maker in _CLASSIC_ATTRS, maker != "dataclass"
        frozen, eq = option("frozen", maker == "frozen"), option("eq", option("cmp", True))
        hashed = option("unsafe_hash", False) or option("hash", False)
        by_annotation = option("auto_attribs", not is_classic)
        fields = dict(self._fields(cls, is_attrs, option("kw_only", False), by_annotation))
        order = option("order", is_classic and eq)
        hashable = True if hashed else frozen if eq else None
        return Record(fields, is_attrs, option("init", True), frozen, eq, order, hashable)

    def _fields(
        self,
        cls: Entity,
        is_attrs: bool = False,
        keyword_only: bool = False,
        by_annotation: bool = True,
    ) -> Iterator[tuple[str, Field]]:
        for name, definitions in cls.body.names.items():
            annotated = (
                d for d in definitions if d.qualifier and d.standing is not Standing.TYPING
            )
            definition = next(annotated, None) or leading(definitions)
            if definition is None or definition.standing is Standing.TYPING:
                continue
            if definition.qualifier == "KW_ONLY":
                keyword_only = True
            elif (by_annotation and definition.qualifier in ("field", "InitVar")) or (
                is_attrs and _field_options(definition) is not None
            ):
                entity = cls.module.entity(name, definition, cls)
                parameter = self._parameter(entity, is_attrs, keyword_only)
                yield name, Field(entity, parameter, definition.qualifier != "InitVar")

    def _parameter(self, entity: Entity, is_attrs: bool, keyword_only: bool) -> Parameter | None:
        site, options = entity.site, _field_options(entity.definition)
        if options is None:
            options = {} if isinstance(entity.value, Declared) else {"default": entity.value}
        if not self._values.is_true(site, options.get("init"), True):
            return None
        default = options.get("default")
        factory = options.get("default_factory") or options.get("factory")
        if isinstance(default, Call) and default.callee.endswith("Factory") and default.arguments:
            factory = default.arguments[0]
        text = self._values.text(site, default) if default else None
        if factory:
            made = self._values.text(site, factory)
            text = _EMPTY_VALUES.get(made, f"{made}()")
        alias = self._values.text(site, options["alias"]).strip("'") if "alias" in options else ""
        name = entity.name.lstrip("_") if is_attrs else entity.name
        keyword_only = self._values.is_true(site, options.get("kw_only"), keyword_only)
        return Parameter(
            alias if alias.isidentifier() and alias != "None" else name,
            ParameterKind.KEYWORD_ONLY if keyword_only else ParameterKind.ORDINARY,
            text,
            self._values.annotation(entity.module, entity.definition.annotation),
        )


def _field_options(definition: Definition) -> dict[str, Value] | None:
    value = definition.value
    if (
        not isinstance(value, Call)
        or value.callee.rpartition(".")[2].lstrip("_") not in _FIELD_MAKERS
    ):
        return None
    return dict(zip(("default",), value.arguments, strict=False)) | value.keywords


def _transform(decorators: tuple[Call, ...]) -> dict[str, Value] | None:
    for decorator in decorators:
        if decorator.callee.endswith("dataclass_transform"):
            return {
                key.removesuffix("_default"): value for key, value in decorator.keywords.items()
            }
    return None
