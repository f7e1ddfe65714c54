"""Classes whose constructor is made from their fields: what makes each, and with what options."""

from collections import ChainMap
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from semverguard.model.api import CONSTRUCTOR, Conduct, Kind, Member, Signature
from semverguard.model.stdlib import is_stdlib
from semverguard.source.resolve.fields import SPECIFIERS, Field, Fields, Style
from semverguard.source.resolve.forms import foreign_ancestors
from semverguard.source.resolve.models import Maker, is_pydantic, maker_of, marks_a_model
from semverguard.source.resolve.mro import NAMED_TUPLE
from semverguard.source.resolve.names import Names
from semverguard.source.resolve.options import ModelOptions, entries
from semverguard.source.resolve.targets import Entity, External, Site, Target, bare_name
from semverguard.source.resolve.values import Values
from semverguard.source.summarise.summary import (
    Call,
    Function,
    Reference,
    Standing,
    Value,
)

_CLASSIC_ATTRS = ("s", "attrs", "attributes")
_MODERN_ATTRS = ("define", "mutable", "frozen")
_ATTRS_MODULES = (".attr._make", ".attr._next_gen")
_BY_NAME = ("populate_by_name", "validate_by_name", "allow_population_by_field_name")
_EXTRA = {"allow": True, "forbid": False}


class Record(NamedTuple):
    fields: dict[str, Field]  # Its own, without the inherited ones.
    is_attrs: bool = False
    init: bool = True
    frozen: bool = False
    eq: bool = True
    order: bool = False
    hashable: bool | None = None  # None: as its ancestors are.
    match_args: bool = True
    is_model: bool = False
    is_partial: bool = False  # A dependency's class may bring more fields, or a constructor.
    keeps_extra: bool | None = None  # None: it ignores unknown keywords, or may.
    style: Style | None = None  # Where it holds for inherited fields too.


class Records:
    def __init__(self, names: Names, values: Values, pydantic: Callable[[], Maker | None]) -> None:
        self._pydantic = pydantic  # The project's. To tell, every module may have to be read.
        self._names = names
        self._values = values
        self._options = ModelOptions(names, values)
        self._records: dict[Entity, Record | None] = {}
        self._fields = Fields(names, values, lambda base: (self.of(base) or Record({})).fields)

    def of(self, cls: Entity) -> Record | None:
        if cls not in self._records:
            self._records[cls] = self._read(cls)
        return self._records[cls]

    def constructor(self, cls: Entity) -> Member:
        fields: dict[str, Field] = {}
        records = list(self._lineage(cls))
        for record in records:
            for name in record.fields if record.is_attrs else ():
                fields.pop(name, None)  # attrs moves a redefined field to its new place.
            fields.update(record.fields)
        parameters = (field.parameter for field in fields.values() if field.parameter)
        keeps_extra = records[-1].keeps_extra
        ancestors = self._names.hierarchy.own_classes(cls)
        renamed = dict.fromkeys(key for each in ancestors for key in each.body.renames)
        return Member(
            Kind.FUNCTION,
            signature=Signature(tuple(sorted(parameters, key=lambda p: not p.takes_position))),
            shims=(*(alias for field in fields.values() for alias in field.aliases), *renamed),
            conduct=None if keeps_extra is None else Conduct(keeps_extra=keeps_extra),
            origin=f"{cls.origin}.{CONSTRUCTOR}",
            location=cls.location,
        )

    def _lineage(self, cls: Entity) -> Iterator[Record]:
        """pydantic applies a model's options to every field, and 2 takes a plain mixin's too."""
        style = (self.of(cls) or Record({})).style
        for ancestor in reversed(self._names.hierarchy.own_classes(cls)):
            record = self.of(ancestor)
            if style and (record.style != style if record else style.maker is Maker.PYDANTIC_2):
                yield Record(self._fields.of(ancestor, style))
            elif record:
                yield record

    def _read(self, cls: Entity) -> Record | None:
        if NAMED_TUPLE in self._names.hierarchy.bases(cls):
            return Record(self._fields.of(cls, Style()), frozen=True, eq=False)
        makers = [(each, m) for each in cls.body.decorators if (m := self._maker(cls.site, each))]
        if makers:
            decorator, maker = makers[-1]  # One above it, such as `@dataclass_json`, only adds.
            target = self._names.find(cls.site, decorator.callee)
            validates = isinstance(target, External) and is_pydantic(target.name)
            return self._decorated(cls, *maker, validates)
        if cls.body.bases or cls.body.keywords:
            return self._model(cls) or self._transformed(cls)
        return None

    def _maker(self, site: Site, decorator: Call) -> tuple[str, dict[str, Value]] | None:
        """Which of the record decorators this is, and its options."""
        target = self._names.find(site, decorator.callee)
        name = target.name if isinstance(target, Entity | External) else decorator.callee
        module, _, last = name.rpartition(".")
        if (module in ("attr", "attrs") or _is_vendored(target)) and last in (
            *_CLASSIC_ATTRS,
            *_MODERN_ATTRS,
            "dataclass",
        ):
            return "define" if last == "dataclass" else last, decorator.keywords
        if isinstance(target, Entity):
            match target.value:
                case Call() as mark if (preset := _transform((mark,))) is not None:
                    return "dataclass", preset | decorator.keywords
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
        makers = [maker_of(base) for base in bases if not is_stdlib(base)]
        if not makers:
            return None
        ancestors = self._names.hierarchy.own_classes(cls)
        is_partial = not all(makers)
        if is_partial and not self._shows_pydantic(ancestors, bases):
            return None
        settings = ChainMap(*map(self._options.of, ancestors))
        # The dependency may be on either pydantic, and the first asks less of a call.
        maker = Maker.PYDANTIC_1 if is_partial else makers[0]
        if maker is Maker.PYDANTIC_2:
            maker = self._pydantic() or maker
        frozen = settings.get("frozen") == "True"
        is_first = maker is Maker.PYDANTIC_1 and not is_partial
        frozen |= is_first and settings.get("allow_mutation") == "False"
        keyword_only = maker is not Maker.MSGSPEC or self._values.is_true(
            cls.site, cls.body.keywords.get("kw_only"), False
        )
        takes_names = any(settings.get(key) == "True" for key in _BY_NAME)
        takes_names |= is_partial or any(each.body.maps_aliases for each in ancestors)
        style = Style(
            keyword_only=keyword_only,
            by_value=is_first,
            maker=maker,
            validates=True,
            takes_aliases=settings.get("validate_by_alias") != "False",
            takes_names=takes_names,
            filled=frozenset(key for each in ancestors for key in each.body.fills),
            alias_generator=settings.get("alias_generator", ""),
        )
        written = (d for each in ancestors for d in each.body.names.get(CONSTRUCTOR, ()))
        is_written = any(definition.standing is not Standing.TYPING for definition in written)
        return Record(
            self._fields.of(cls, style),
            init=not (is_written or is_partial),
            frozen=frozen,
            eq=False,
            hashable=settings.get("frozen") == "True" or None,
            is_model=not is_partial,
            is_partial=is_partial,
            keeps_extra=_EXTRA.get(bare_name(settings.get("extra", "").strip("'"))),
            style=None if maker is Maker.MSGSPEC else style,
        )

    def _shows_pydantic(self, ancestors: list[Entity], bases: list[str]) -> bool:
        """Whether a class with an unseen base is a model, by another base or by what it calls."""
        if any(base.endswith(".RootModel") for base in bases):
            return False
        callees = (
            self._names.find_quietly(each.site, call.callee)
            for each in ancestors
            for definitions in each.body.names.values()
            for definition in definitions
            for call in (definition.value, *getattr(definition.value, "decorators", ()))
            if isinstance(call, Call)
        )
        called = (callee.name for callee in callees if isinstance(callee, External))
        return any(map(marks_a_model, chain(bases, called)))

    def _decorated(
        self, cls: Entity, maker: str, options: dict[str, Value], validates: bool = False
    ) -> Record:
        options = self._spread(cls.site, options.get("**")) | options

        def option(name: str, default: bool) -> bool:
            return self._values.is_true(cls.site, options.get(name), default)

        is_classic, is_attrs = maker in _CLASSIC_ATTRS, maker != "dataclass"
        frozen, eq = option("frozen", maker == "frozen"), option("eq", option("cmp", True))
        ancestors = foreign_ancestors(self._names.hierarchy, cls)
        is_exception = is_attrs and "BaseException" in ancestors
        eq &= not (is_exception and option("auto_exc", not is_classic))  # It goes by identity.
        hashed = option("unsafe_hash", False) or option("hash", False)
        named = options.get("field_specifiers")
        own = named.arguments if isinstance(named, Call) else ()
        specifiers = (bare_name(each.name) for each in own if isinstance(each, Reference))
        style = Style(
            is_attrs,
            keyword_only=option("kw_only", False),
            by_annotation=option("auto_attribs", not is_classic),
            specifiers=(*SPECIFIERS, *specifiers),
            validates=validates,
        )
        return Record(
            self._fields.of(cls, style),
            is_attrs,
            init=option("init", True),
            frozen=frozen,
            eq=eq,
            order=option("order", is_classic and eq),
            hashable=True if hashed else frozen if eq else None,
            match_args=option("match_args", True),
        )

    def _spread(self, site: Site, value: Value | None) -> dict[str, Value]:
        """The options in `**OPTIONS`, which another module may define."""
        constant = self._values.constant(site, value) if value else None
        return entries(constant)


def _is_vendored(target: Target | None) -> bool:
    """Whether it is from a copy of attrs within the project."""
    return isinstance(target, Entity) and target.module.name.endswith(_ATTRS_MODULES)


def _transform(decorators: tuple[Call, ...]) -> dict[str, Value] | None:
    for decorator in decorators:
        if decorator.callee.endswith("dataclass_transform"):
            return {
                key.removesuffix("_default"): value for key, value in decorator.keywords.items()
            }
    return None
