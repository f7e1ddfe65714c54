"""Dataclasses, and the classes whose maker is marked `@dataclass_transform` (PEP 681)."""

import ast
from collections.abc import Callable, Iterable, Iterator

from semverguard.source import conventions
from semverguard.source.libraries import fields
from semverguard.source.libraries.protocol import (
    Attribute,
    ClassView,
    Expression,
    Field,
    Library,
    Options,
    Record,
    Slots,
    flag,
    matches,
)
from semverguard.source.parsing.syntax import last_name
from semverguard.source.summarise.class_calls import declared_field, listed_fields
from semverguard.source.summarise.expressions import Expressions
from semverguard.source.summarise.literals import Hole, as_constant
from semverguard.source.summarise.summary import Call, Class, Constant

_TRANSFORM = frozenset({"*dataclass_transform"})  # Libraries bring their own for older Pythons.


class Dataclasses(Library):
    origins = frozenset({"dataclasses.*", *_TRANSFORM, *conventions.DATACLASS_MAKERS})
    unset = frozenset({"dataclasses.MISSING"})
    initialisers = ("__post_init__",)
    words = (b"make_dataclass",)

    def class_made_by(
        self, call: ast.Call, expressions: Expressions, order: Iterator[int]
    ) -> Class | None:
        """`make_dataclass`, read as the decorated `class` statement that it stands for."""
        if last_name(call.func).lstrip("_") != "make_dataclass":
            return None
        entries, options = listed_fields(call, expressions), expressions.call(call).keywords
        if entries is None or "bases" in options:
            return None
        made = Class({}, decorators=(Call("dataclass", keywords=options),))
        for name, (note, *rest) in entries.items():
            field = declared_field(note, expressions, next(order), call.lineno)
            field.qualifier = "field"
            match rest:
                case [Hole(default)]:
                    field.value = expressions.value(default)
                case [default]:
                    field.value = as_constant(default)
            made.names[name] = [field]
        return made

    def record(self, cls: ClassView) -> Record | None:
        options = _decorator_options(cls)
        if options is None:
            options = _ancestor_options(cls)
        return None if options is None else dataclass_record(cls, options, _field)


def dataclass_record(
    cls: ClassView, options: Options, field_of: Callable[[Attribute, Options, bool], Field]
) -> Record:
    """`field_of` is given a field's options, and whether the class has it keyword-only."""
    specifiers = options.get("field_specifiers")
    declared = {each.origin for each in specifiers.arguments} if specifiers else set()
    keyword_only = flag(options.get("kw_only"), False)
    own, places = {}, {}
    for name, attribute in cls.attributes.items():
        keyword_only |= attribute.qualifier == "KW_ONLY"
        if attribute.qualifier == "ClassVar":  # It cancels a base's field, and holds the place.
            places[name] = Field(attribute, None, is_stored=False)
        elif fields.is_annotated(attribute):
            written = attribute if attribute.value else _class_attribute(cls, name)
            given = fields.options_of(written, declared) if written else {}
            if written is not attribute:
                given = {key: each for key, each in given.items() if key == "default"}
            own[name] = places[name] = field_of(attribute, given, keyword_only)
    whole = fields.merged([*fields.inherited_tables(cls), places])
    init, eq = flag(options.get("init"), True), flag(options.get("eq"), True)
    frozen = flag(options.get("frozen"), False)
    hashable = flag(options.get("unsafe_hash"), False) or (frozen if eq else None)
    return Record(
        own,
        whole,
        init=init,
        frozen=frozen,
        eq=eq,
        order=flag(options.get("order"), False),
        hashable=None if "__hash__" in cls.attributes else hashable,
        match_args=fields.match_args(cls, whole, options),
        options=options,
        slots=fields.slots_by(options, False, False) if _is_standard(cls) else Slots(),
    )


def _is_standard(cls: ClassView) -> bool:
    """A maker that only looks like a dataclass's has its own defaults for slots."""
    steps = (step for decorator in cls.decorators for step in decorator.steps())
    return any(step.origin.endswith("dataclasses.dataclass") for step in steps)


def _field(attribute: Attribute, options: Options, keyword_only: bool) -> Field:
    parameter = fields.parameter_of(attribute, options, keyword_only)
    return Field(attribute, parameter, is_stored=attribute.qualifier != "InitVar")


def _class_attribute(cls: ClassView, name: str) -> Attribute | None:
    """A field with no value takes its default from the class attribute, which may be a base's."""
    for base in cls.lineage[1:]:
        record, attribute = base.record, base.attributes.get(name)
        field = record.fields.get(name) if record else None
        if record and field and field.is_stored and flag(record.options.get("slots"), False):
            return None  # A slot stands in the default's place.
        if not (attribute and attribute.value):
            continue
        if record and name in record.own:
            if "default" in fields.options_of(attribute):  # Otherwise it is deleted from the class.
                return attribute
        elif isinstance(attribute.value.value, Constant):
            return attribute
    return None


def _decorator_options(cls: ClassView) -> Options | None:
    """The innermost maker's. One above it, such as `@dataclass_json`, only adds."""
    for decorator in cls.decorators:
        for step in reversed(decorator.steps()):
            # `frozen = dataclass_transform()(make)` marks by a call.
            preset = _preset(step.marks if step is decorator else (step, *step.marks))
            is_maker = matches(fields.last_name(step.origin), conventions.DATACLASS_MAKERS)
            if preset is not None or (is_maker and not matches(step.origin, _TRANSFORM)):
                return {**(preset or {}), **step.entries()}
    return None


def _ancestor_options(cls: ClassView) -> Options | None:
    """Under a marked base or metaclass, the options are the class's keywords."""
    for ancestor in cls.lineage[1:]:
        metaclass = ancestor.keywords.get("metaclass")
        preset = _preset((*ancestor.decorators, *(metaclass.marks if metaclass else ())))
        if preset is not None:
            return {**preset, **cls.keywords}
    return None


def _preset(marks: Iterable[Expression]) -> Options | None:
    for mark in marks:
        if matches(mark.origin, _TRANSFORM):
            return {key.removesuffix("_default"): each for key, each in mark.keywords.items()}
    return None


LIBRARY = Dataclasses()
