"""The effective constructor of a class, however it is made."""

from msgspec.structs import replace

from semverguard.model.api import (
    CONSTRUCTOR,
    EXCEPTION_ARGUMENTS,
    Binding,
    BodyFacts,
    CallStyle,
    Kind,
    Member,
    Parameter,
    ParameterKind,
    Signature,
)
from semverguard.source.libraries.protocol import Record
from semverguard.source.resolve import forms
from semverguard.source.resolve.class_body import ClassBodies
from semverguard.source.resolve.mro import NAMED_TUPLE
from semverguard.source.resolve.names import leading
from semverguard.source.resolve.targets import Entity, External
from semverguard.source.resolve.views import Views
from semverguard.source.summarise.summary import (
    SUPER,
    Declared,
    Function,
    Standing,
)


class Constructors:
    def __init__(self, views: Views, bodies: ClassBodies) -> None:
        self._views, self._names, self._bodies = views, views.names, bodies
        self._own: dict[tuple[Entity, str], Member | None] = {}

    def of(self, cls: Entity) -> Member:
        """A call must suit both `__new__` and `__init__`, so the more telling of them counts."""
        if partly_known := self._of_partial_model(cls):
            return partly_known
        found = [self._first_defined(cls, name) for name in (CONSTRUCTOR, "__new__")]
        methods = [member for member in found if member]
        telling = [
            m
            for m in methods
            if m.signature and not all(p.is_variadic for p in m.signature.parameters)
        ]
        if len(telling) == 2 and _defers_to(*telling):
            telling = telling[1:]
        if methods:
            member = self._with_fields(cls, (telling or methods)[0])
            signature = member.signature and Signature(member.signature.parameters)
            if signature and len(telling) == 2 and (other := telling[1].signature):
                signature = _within_positions(signature, other)
            return _constructor(
                member, signature, tuple(Signature(o.parameters) for o in member.overloads)
            )
        has_fields = any(
            definitions[0].qualifier in ("field", "Final")
            for ancestor in self._names.hierarchy.own_classes(cls)
            if ancestor.body.decorators or "metaclass" in ancestor.body.keywords
            if self._views.record(ancestor) is None
            for definitions in ancestor.body.names.values()
            if isinstance(definitions[0].value, Declared)
        )
        # A decorator or metaclass that we do not know may have made one from the annotations.
        plain = Member(Kind.FUNCTION, origin=f"{cls.origin}.{CONSTRUCTOR}", location=cls.location)
        return _constructor(plain, None if has_fields else Signature())

    def _of_partial_model(self, cls: Entity) -> Member | None:
        """Its signature is unknown, but a call must still pass the fields that it declares."""
        record = self._views.record(cls)
        if not (record and record.is_partial):
            return None
        ancestors = self._names.hierarchy.own_classes(cls)
        if any(each.body.names.keys() & {CONSTRUCTOR, "__new__"} for each in ancestors):
            return None
        made = _from_fields(cls, record)
        return _constructor(replace(made, body=BodyFacts(forwarded=made.signature)), None)

    def _with_fields(self, cls: Entity, member: Member) -> Member:
        """In a model, the keywords that each `__init__` hands to `super()` end up as fields."""
        record = self._views.record(cls)
        if not (record and record.is_model and member.signature) or record.init:
            return member
        taken: set[str] = set()
        by_hand: set[str] = set()
        is_lenient, rest = False, None
        for ancestor in self._names.hierarchy.own_classes(cls):
            definition = leading(ancestor.body.names.get(CONSTRUCTOR, ()))
            if definition and definition.standing is not Standing.TYPING:
                function = definition.value
                if not isinstance(function, Function) or function.decorators:
                    return member
                relay = function.relay
                callee = relay.callee if relay else function.forwards_to
                if callee is None and function.signature:
                    # It may rework its keywords in any way, but the fields still come from them.
                    is_lenient, rest = True, function.signature.variadic(ParameterKind.VAR_KEYWORD)
                if callee != f"{SUPER}.{CONSTRUCTOR}" and (callee or not rest):
                    return member
                taken.update(relay.keywords if relay else ())
                by_hand.update(relay.handled if relay else ())
                is_lenient |= function.swallows_errors
        fields = _from_fields(cls, record)
        assert fields.signature
        body = member.body or BodyFacts()
        inner = body.forwarded or Signature()
        known = {each.name: each for each in inner.parameters if not each.is_variadic}
        for each in fields.signature.parameters:
            if each.name not in taken:
                is_excused = each.name in by_hand or (is_lenient and each.is_required)
                default = "..." if is_excused else each.default
                known.setdefault(each.name, replace(each, default=default, annotation=None))
        forwarded = Signature((*known.values(), *filter(None, [rest])))
        body = replace(body, forwarded=forwarded)
        return replace(member, body=body, shims=(*member.shims, *fields.shims))

    def _first_defined(self, cls: Entity, name: str, start: int = 0) -> Member | None:
        for ancestor in self._names.hierarchy.order(cls)[start:]:
            if isinstance(ancestor, Entity):
                if (ancestor, name) not in self._own:
                    self._own[ancestor, name] = self._own_constructor(ancestor, name)
                if member := self._own[ancestor, name]:
                    return member
            elif ancestor == NAMED_TUPLE:
                return None  # Its heir's `__new__` is made from the fields, even from none.
            elif name == CONSTRUCTOR and not forms.is_interface(ancestor.name):
                signature = EXCEPTION_ARGUMENTS if _is_plain_exception(ancestor) else None
                origin = f"{cls.origin}.{name}"
                return Member(
                    Kind.FUNCTION, signature=signature, origin=origin, location=cls.location
                )
        return None

    def _own_constructor(self, cls: Entity, name: str) -> Member | None:
        definition = leading(cls.body.names.get(name, ()))
        if definition and definition.standing is not Standing.TYPING:
            return self._bodies.member(cls, name, definition)
        record = self._views.record(cls)
        is_tuple = NAMED_TUPLE in self._names.hierarchy.bases(cls) if record else False
        if record and record.init and name == ("__new__" if is_tuple else CONSTRUCTOR):
            return _from_fields(cls, record)
        # One under `TYPE_CHECKING` describes what a metaclass or decorator makes, if anything does.
        is_described = definition and not self._first_defined(cls, name, start=1)
        return self._bodies.member(cls, name, definition) if definition and is_described else None


def _from_fields(cls: Entity, record: Record) -> Member:
    fields, keeps_extra = record.fields.values(), record.keeps_extra
    by_name: dict[str, Parameter] = {}  # Several fields may be read from one keyword.
    for parameter in filter(None, (field.parameter for field in fields)):
        if parameter.is_required or parameter.name not in by_name:
            by_name[parameter.name] = parameter
    parameters = by_name.values()
    return Member(
        Kind.FUNCTION,
        signature=Signature(tuple(sorted(parameters, key=lambda p: not p.takes_position))),
        shims=(*(alias for field in fields for alias in field.aliases), *record.shims),
        body=None if keeps_extra is None else BodyFacts(keeps_extra=keeps_extra),
        origin=f"{cls.origin}.{CONSTRUCTOR}",
        location=cls.location,
    )


def _constructor(
    method: Member, signature: Signature | None, overloads: tuple[Signature, ...] = ()
) -> Member:
    return Member(
        Kind.FUNCTION,
        signature=signature,
        overloads=overloads,
        binding=Binding.INSTANCE,
        style=CallStyle.PLAIN,
        shims=method.shims,
        wrappers=method.wrappers,
        body=method.body,
        deprecated_parameters=method.deprecated_parameters,
        origin=method.origin,
        location=method.location,
    )


def _defers_to(initialiser: Member, maker: Member) -> bool:
    """Whether `__init__` takes any call, and `__new__` names more parameters than it does."""
    assert initialiser.signature and maker.signature
    parameters = initialiser.signature.parameters
    takes_all = sum(p.is_variadic for p in parameters) == 2 and not any(
        p.is_required or p.takes_position for p in parameters
    )
    return takes_all and len(maker.signature.parameters) > len(parameters)


def _within_positions(signature: Signature, other: Signature) -> Signature:
    """What `other` takes through `**kwargs` alone cannot be passed by position."""
    if [p.kind for p in other.parameters if p.is_variadic] != [ParameterKind.VAR_KEYWORD]:
        return signature
    places = sum(parameter.takes_position for parameter in other.parameters)
    later = (
        replace(p, kind=ParameterKind.KEYWORD_ONLY) if p.takes_position else p
        for p in signature.parameters[places:]
        if p.kind is not ParameterKind.VAR_POSITIONAL
    )
    return Signature((*signature.parameters[:places], *later))


def _is_plain_exception(base: External) -> bool:
    """Whether it is a built-in exception that takes any arguments, and no keywords."""
    special = ("Unicode", "Import", "ModuleNotFound", "Attribute", "Name")
    is_exception = "." not in base.name and base.name.endswith(("Error", "Exception", "Warning"))
    return is_exception and not base.name.startswith(special)
