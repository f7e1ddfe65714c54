"""From what a name resolves to, to its `Member`."""

from msgspec.structs import replace

from semverguard.model.api import CONSTRUCTOR, Binding, CallStyle, Kind, Location, Member, Signature
from semverguard.model.types import Named, Type, head
from semverguard.source import conventions
from semverguard.source.libraries import partial_binding
from semverguard.source.libraries.protocol import as_value
from semverguard.source.resolve.call_styles import style_of_result
from semverguard.source.resolve.decorators import Decorators
from semverguard.source.resolve.function_bodies import FunctionBodies
from semverguard.source.resolve.partials import partially_applied
from semverguard.source.resolve.targets import (
    UNKNOWN,
    Bound,
    Entity,
    External,
    Module,
    Site,
    Target,
)
from semverguard.source.resolve.views import Views
from semverguard.source.summarise.literals import is_version_name
from semverguard.source.summarise.summary import (
    SUPER,
    Call,
    Class,
    Declared,
    Function,
    Reference,
    TypeExpression,
    Value,
)

_UNKNOWN = Member(Kind.UNKNOWN)
_IMPLICITLY_BOUND = {"__class_getitem__": Binding.CLASS, "__new__": Binding.CLASS}


class Members:
    def __init__(self, views: Views) -> None:
        self._views, self._names, self._values = views, views.names, views.values
        self.decorators = Decorators(views)
        self.classes: dict[str, Entity] = {}  # Every class that was met, by origin.
        self._bodies = FunctionBodies(
            views.names, views.values, lambda entity, is_bound: self.of(entity, is_bound, None)
        )
        self._unbound: dict[Entity, Member] = {}

    def of(self, target: Target, in_class: bool, location: Location | None) -> Member:
        """`location` is that of the name, for what has no definition in the project."""
        if isinstance(target, Bound):
            member = self.of(target.method, True, location)
            is_method = member.kind is Kind.FUNCTION
            return replace(member, binding=Binding.STATIC) if is_method else Member(Kind.UNKNOWN)
        if isinstance(target, Module):
            where = Location(target.path) if target.path else location
            return Member(Kind.MODULE, origin=target.name, location=where)
        if not isinstance(target, Entity):
            origin = target.name if isinstance(target, External) else None
            return Member(Kind.UNKNOWN, origin=origin, location=location)
        member = self._with_receiver(target)
        if member.kind is not Kind.FUNCTION:
            return member
        if member.binding is Binding.CLASS or (in_class and member.binding is Binding.INSTANCE):
            member = _without_receiver(member)
        is_static = member.binding is Binding.STATIC
        return member if in_class or is_static else replace(member, binding=Binding.STATIC)

    def _with_receiver(self, entity: Entity) -> Member:
        """The member as its definition has it, with any receiver still among the parameters."""
        member = self._unbound.get(entity)
        if member is None:
            self._unbound[entity] = _UNKNOWN  # For wrappers that wrap each other.
            value = entity.value
            if isinstance(value, Function):
                member = self._function(entity, value)
            else:
                member = self._other(entity)
            self._unbound[entity] = member
        return member

    def _function(self, entity: Entity, function: Function) -> Member:
        site, resolved = entity.site, self._values.signature
        signature = function.signature and resolved(
            site, function.signature, function.open_defaults
        )
        member = Member(
            Kind.FUNCTION,
            deprecation=function.deprecation,
            signature=signature,
            overloads=tuple(resolved(site, form) for form in function.overloads),
            binding=_IMPLICITLY_BOUND.get(entity.name, Binding.INSTANCE),
            style=style_of_result(self._names, entity, function),
            body=self._bodies.of(entity, function, signature),
            is_final=_is_final(function.decorators),
            gives=self._result_class(entity, function, signature),
            doc=entity.definition.doc,
            origin=entity.origin,
            location=entity.location,
            deprecated_parameters=function.deprecated_parameters,
        )
        if function.notices:
            member = self._bodies.with_notices(entity, function, member)
        if function.forwards_to:
            member = self._forwarding(entity, function.forwards_to, member)
        if entity.module.stub:
            member = self._annotated_by_stub(entity, member)
        for decorator in reversed(function.decorators):
            replaced = None if entity.owner else self._replaced(site, decorator, member)
            member = replaced or self.decorators.apply(site, decorator, member)
        takes_nothing = signature and len(signature.parameters) <= bool(entity.owner)
        if member.wrappers and function.is_empty and takes_nothing:
            member = replace(member, signature=None, style=None)  # The decorator brings the rest.
        return replace(member, writable=True) if function.has_setter else member

    def _replaced(self, site: Site, decorator: Call, member: Member) -> Member | None:
        """Callers meet the object that holds the function, if that names its own parameters."""
        target = self.decorators.stand_in(site, decorator)
        call = self.of(target, True, None) if target else _UNKNOWN
        if call.signature is None or member.kind is not Kind.FUNCTION:
            return None
        parameters = call.signature.parameters
        # With one that is required, the object may itself be the decorator.
        if any(p.is_variadic for p in parameters) or sum(p.is_required for p in parameters) == 1:
            return None
        shown = replace(member, signature=call.signature, style=call.style, overloads=())
        return replace(shown, body=None, gives=None)

    def _result_class(
        self, entity: Entity, function: Function, signature: Signature | None
    ) -> str | None:
        if signature and signature.returns:
            return self._values.class_in(signature.returns)
        if not (name := function.returned_name):
            return self._values.class_called(entity, function.result_of)
        if not function.makers and entity.owner and name.startswith("self."):
            constructor = self._names.class_attribute(entity.owner, CONSTRUCTOR)
            if isinstance(constructor, Entity) and isinstance(constructor.value, Function):
                entity, function = constructor, constructor.value
        return self._values.class_called(entity, (function.makers or {}).get(name))

    def _instance_class(self, entity: Entity, callee: str | None) -> str | None:
        """In a class body, a descriptor gives something other than itself."""
        origin = self._values.class_called(entity.module, callee)
        is_descriptor = (
            origin
            and entity.owner
            and self._names.class_attribute(self._values.classes[origin], "__get__")
        )
        return None if is_descriptor else origin

    def _forwarding(self, entity: Entity, callee: str, member: Member) -> Member:
        """A function that hands on all its arguments takes what their receiver takes."""
        target = self._names.callee_in(entity, callee)
        is_method = callee.startswith(("self.", "cls.", SUPER))
        inner = self.of(target, is_method, None) if isinstance(target, Entity | Bound) else None
        if not (inner and inner.signature and member.signature) or entity.name == "__new__":
            return member
        receiver = tuple(p for p in member.signature.parameters if not p.is_variadic)
        if bool(receiver) != bool(entity.owner):
            return member
        signature = Signature(receiver + inner.signature.parameters, member.signature.returns)
        body = member.body and replace(member.body, forwarded=inner.body and inner.body.forwarded)
        member = replace(member, deprecated_parameters=inner.deprecated_parameters)
        return replace(
            member, signature=signature, shims=inner.shims, wrappers=inner.wrappers, body=body
        )

    def _annotated_by_stub(self, entity: Entity, member: Member) -> Member:
        stub = entity.module.stub
        path = entity.origin.removeprefix(f"{entity.module.name}.")
        twin = self._names.find(Site(stub), path) if stub else None
        if not isinstance(twin, Entity) or twin.module is not stub or not member.signature:
            return member
        if not isinstance(twin.value, Function):
            return member
        typed = twin.value.signature and self._values.signature(twin.site, twin.value.signature)
        if typed is None:
            forms = tuple(self._values.signature(twin.site, form) for form in twin.value.overloads)
            return replace(member, overloads=forms)
        notes = {parameter.name: parameter.annotation for parameter in typed.parameters}
        parameters = tuple(
            replace(parameter, annotation=notes.get(parameter.name) or parameter.annotation)
            for parameter in member.signature.parameters
        )
        returns = typed.returns or member.signature.returns
        return replace(member, signature=Signature(parameters, returns))

    def _other(self, entity: Entity) -> Member:
        value, site = entity.value, entity.site
        member = Member(
            Kind.ATTRIBUTE,
            writable=True if entity.owner else None,
            annotation=self._values.annotation(entity.module, entity.definition.annotation),
            doc=entity.definition.doc,
            origin=entity.origin,
            location=entity.location,
        )
        made_by = value.callee if isinstance(value, Call) else None
        if gives := self._values.class_in(member.annotation) or self._instance_class(
            entity, made_by
        ):
            member = replace(member, gives=gives)
        if isinstance(value, Class):
            self.classes[entity.origin] = entity
            marks = (self.decorators.deprecation(site, each) for each in value.decorators)
            message = next((mark for mark in marks if mark is not None), value.deprecation)
            return Member(
                Kind.CLASS,
                deprecation=message,
                is_final=_is_final(value.decorators),
                doc=member.doc,
                origin=entity.origin,
                location=entity.location,
            )
        if constant := self._values.constant(site, value):
            text = None if is_version_name(entity.name) else constant.text
            # None most often holds the place of something that is filled in later.
            kind = Kind.UNKNOWN if constant.type is None else Kind.ATTRIBUTE
            return replace(member, kind=kind, type=constant.type, value=text)
        if isinstance(value, TypeExpression):
            text = str(self._values.annotation(entity.module, value.type))
            return replace(member, kind=Kind.UNKNOWN, value=text)
        if isinstance(value, Declared) and not self._may_be_callable(member.annotation):
            return member
        made = self._made_by_call(entity, value, member) if isinstance(value, Call) else None
        return made or replace(member, kind=Kind.UNKNOWN, writable=None)

    def _may_be_callable(self, annotation: Type | None) -> bool:
        if annotation is None or head(annotation).startswith(("Callable", "type", "Any")):
            return True
        cls = self._values.classes.get(annotation.origin) if isinstance(annotation, Named) else None
        return cls is not None and self._names.attribute(cls, "__call__") is not UNKNOWN

    def _made_by_call(self, entity: Entity, call: Call, plain: Member) -> Member | None:
        site = entity.site
        name = self.decorators.real_name(site, call.callee)
        if name == "property":
            setter = call.keywords.get("fset") or next(iter(call.arguments[1:]), None)
            constant = self._values.constant(site, setter) if setter else None
            getter = next(iter(call.arguments), call.keywords.get("fget"))
            read = self._argument(site, getter) if getter else None
            if read and read.kind is Kind.FUNCTION and not plain.annotation:
                value = as_value(read, Kind.ATTRIBUTE)
                plain = replace(plain, annotation=value.annotation, gives=value.gives)
            return replace(plain, writable=setter is not None and constant is None)
        binding = call.arguments and partial_binding(self._views.expression(site, call).origin)
        if binding:
            subject = self._argument(site, call.arguments[0])
            given = {key: self._values.text(site, value) for key, value in call.keywords.items()}
            made = subject and partially_applied(subject, len(call.arguments) - 1, given, binding)
            return made and replace(made, origin=plain.origin, location=plain.location)
        if subject := self._subject(site, call):
            return replace(
                subject, origin=subject.origin if subject.kind is Kind.CLASS else plain.origin
            )
        if (cls := self._names.class_of_instance(entity)) is None:
            return None
        dynamic = ("__call__", "__get__", "__getattr__", "__set_name__")
        is_foreign = any(isinstance(a, External) for a in self._names.hierarchy.order(cls))
        is_plain = not is_foreign and not any(self._names.class_attribute(cls, n) for n in dynamic)
        return plain if is_plain else None

    def _subject(self, site: Site, call: Call) -> Member | None:
        """`f = decorate(g)`, where `decorate` is known to be a decorator."""
        name = self.decorators.real_name(site, call.callee)
        maker = self._names.find(site, call.callee)
        is_decorator = isinstance(maker, Entity) and getattr(maker.value, "wrapping", None)
        is_deprecation = self.decorators.deprecation(site, call) is not None
        if not (name in conventions.WRAPS_ITS_ARGUMENT or is_decorator or is_deprecation):
            return None
        signature = getattr(getattr(maker, "value", None), "signature", None)
        first = signature.parameters[0].name if signature and signature.parameters else ""
        by_keyword = call.keywords.get(first) if is_decorator else None
        subject = next(iter(call.arguments), by_keyword)
        member = self._argument(site, subject) if subject else None
        if member and member.kind is Kind.CLASS and name.endswith("property"):
            return Member(Kind.UNKNOWN)  # It gives an instance.
        if member is None:
            mark = self.decorators.deprecation(site, call)
            return Member(Kind.UNKNOWN, deprecation=mark) if is_deprecation else None
        return self.decorators.apply(site, replace(call, arguments=call.arguments[1:]), member)

    def _argument(self, site: Site, value: Value) -> Member | None:
        if isinstance(value, Function) and value.signature:
            signature = self._values.signature(site, value.signature, value.open_defaults)
            return Member(
                Kind.FUNCTION, signature=signature, binding=Binding.INSTANCE, style=CallStyle.PLAIN
            )
        if isinstance(value, Call):
            return self._subject(site, value)
        target = self._names.find(site, value.name) if isinstance(value, Reference) else None
        member = self._with_receiver(target) if isinstance(target, Entity) else None
        return member if member and member.kind in (Kind.FUNCTION, Kind.CLASS) else None


def _without_receiver(member: Member) -> Member:
    return replace(
        member,
        signature=member.signature and _after_first(member.signature),
        overloads=member.overloads and tuple(map(_after_first, member.overloads)),
    )


def _after_first(signature: Signature) -> Signature:
    parameters = signature.parameters
    has_receiver = parameters and parameters[0].takes_position
    return Signature(parameters[1:], signature.returns) if has_receiver else signature


def _is_final(decorators: tuple[Call, ...]) -> bool:
    return bool(decorators) and any(
        each.callee.rpartition(".")[2] == "final" for each in decorators
    )
