"""A class as callers meet it, with all that it inherits."""

from msgspec.structs import replace

from semverguard.model import (
    CONSTRUCTOR,
    Binding,
    CallStyle,
    Form,
    Kind,
    Member,
    Parameter,
    ParameterKind,
    Role,
    Scope,
    Signature,
)
from semverguard.python.resolve import forms
from semverguard.python.resolve.bodies import Bodies
from semverguard.python.resolve.hierarchy import COMPUTED, NAMED_TUPLE
from semverguard.python.resolve.members import Members
from semverguard.python.resolve.names import Names, leading
from semverguard.python.resolve.records import Records
from semverguard.python.resolve.targets import Entity, External
from semverguard.python.resolve.values import Values
from semverguard.python.summarise.summary import (
    Class,
    Constant,
    Declared,
    Function,
    Reference,
    Standing,
)

_EXCEPTION_ARGUMENTS = Signature((Parameter("args", ParameterKind.VAR_POSITIONAL),))
_UNHASHABLE = ("dict", "list", "set", "bytearray")
_HASHABLE = ("str", "int", "float", "bytes", "tuple", "frozenset", "BaseException", "enum.Enum")


class Classes:
    def __init__(self, names: Names, values: Values, members: Members) -> None:
        self._names = names
        self._records = Records(names, values)
        self._bodies = Bodies(names, values, members, self._records)
        self._scopes: dict[Entity, Scope] = {}
        self._constructors: dict[tuple[Entity, str], Member | None] = {}

    def scope(self, cls: Entity) -> Scope:
        if cls not in self._scopes:
            self._scopes[cls] = self._build(cls)
        return self._scopes[cls]

    def _build(self, cls: Entity) -> Scope:
        hierarchy = self._names.hierarchy
        order, ancestors = hierarchy.order(cls), hierarchy.own_classes(cls)
        foreign = forms.foreign_ancestors(hierarchy, cls)
        form = forms.form_of(hierarchy, cls)
        members = self._inherited(ancestors, foreign)
        if form is Form.PROTOCOL:
            members = {name: _demanded(name, member) for name, member in members.items()}
        elif form not in (Form.ENUM, Form.TYPED_DICT):
            members[CONSTRUCTOR] = self._constructor(cls)
        tuple_record = form is Form.NAMED_TUPLE and next(
            filter(None, map(self._records.of, ancestors)), None
        )
        return Scope(
            form,
            members,
            cls.location,
            open_because=forms.unseen_base(foreign) or self._dynamic(ancestors),
            origin=cls.origin,
            bases=tuple(
                ancestor.origin if isinstance(ancestor, Entity) else ancestor.name
                for ancestor in order[1:]
                if ancestor not in (NAMED_TUPLE, COMPUTED)
            ),
            bases_complete=COMPUTED not in order,
            fields=tuple(tuple_record.fields) if tuple_record else (),
            hashable=self._hashable(cls) if form is not Form.PROTOCOL else None,
            runtime_checkable=self._checks_instances(cls),
            sets_attributes=any(_summary(ancestor).sets_attributes for ancestor in ancestors),
        )

    def _inherited(self, ancestors: list[Entity], foreign: list[str]) -> dict[str, Member]:
        bodies = [self._bodies.of(ancestor) for ancestor in reversed(ancestors)]
        members = self._from_metaclass(ancestors[0])
        for body in bodies:
            members |= {n: m for n, m in body.declared.items() if m.writable or n not in members}
        for body in bodies:
            members |= body.assigned
        for body in bodies:
            members |= body.defined
        abstract = {name for body in bodies for name in body.abstract}
        # The mark does nothing without ABCMeta, which a metaclass or a foreign base brings.
        is_enforced = bool(abstract) and (
            any("." in name for name in foreign)
            or any("metaclass" in _summary(a).keywords or _adds_metaclass(a) for a in ancestors)
        )
        for name in abstract:
            definer = next(a for a in ancestors if name in _summary(a).names)
            if name not in self._bodies.of(definer).abstract or not is_enforced:
                if name in self._bodies.of(definer).defined and not _is_private(name):
                    members[name] = replace(members[name], role=Role.ORDINARY)
                elif _is_private(name):
                    del members[name]
        return members

    def _from_metaclass(self, cls: Entity) -> dict[str, Member]:
        """A metaclass's methods and properties are read from the class."""
        return {
            name: replace(member, binding=Binding.CLASS) if member.signature else member
            for metaclass in reversed(self._names.hierarchy.metaclasses(cls))
            for name, member in self._bodies.of(metaclass).defined.items()
            if not name.startswith("_")
        }

    def _checks_instances(self, cls: Entity) -> bool:
        summary = _summary(cls)
        metaclasses = self._names.hierarchy.metaclasses(cls) if summary.keywords else ()
        return (
            any("runtime" in decorator.callee for decorator in summary.decorators)
            or "__subclasshook__" in summary.names
            or any("__subclasscheck__" in _summary(each).names for each in metaclasses)
        )

    def _constructor(self, cls: Entity) -> Member:
        """A call must suit both `__new__` and `__init__`, so the more telling of them counts."""
        found = [self._first_defined(cls, name) for name in (CONSTRUCTOR, "__new__")]
        methods = [member for member in found if member]
        telling = [
            m
            for m in methods
            if m.signature and not all(p.is_variadic for p in m.signature.parameters)
        ]
        if methods:
            member = (telling or methods)[0]
            signature = member.signature and Signature(member.signature.parameters)
            if signature and len(telling) == 2 and (other := telling[1].signature):
                signature = _within_positions(signature, other)
            return _constructor(
                member, signature, tuple(Signature(o.parameters) for o in member.overloads)
            )
        has_fields = any(
            definitions[0].qualifier == "field"
            for ancestor in self._names.hierarchy.own_classes(cls)
            if _summary(ancestor).decorators or "metaclass" in _summary(ancestor).keywords
            if self._records.of(ancestor) is None
            for definitions in _summary(ancestor).names.values()
            if isinstance(definitions[0].value, Declared)
        )
        # A decorator or metaclass that we do not know may have made one from the annotations.
        plain = Member(Kind.FUNCTION, origin=f"{cls.origin}.{CONSTRUCTOR}", location=cls.location)
        return _constructor(plain, None if has_fields else Signature())

    def _first_defined(self, cls: Entity, name: str, start: int = 0) -> Member | None:
        for ancestor in self._names.hierarchy.order(cls)[start:]:
            if isinstance(ancestor, Entity):
                if (ancestor, name) not in self._constructors:
                    self._constructors[ancestor, name] = self._own_constructor(ancestor, name)
                if member := self._constructors[ancestor, name]:
                    return member
            elif name == CONSTRUCTOR and not forms.is_interface(ancestor.name):
                signature = _EXCEPTION_ARGUMENTS if _is_plain_exception(ancestor) else None
                origin = f"{cls.origin}.{name}"
                return Member(
                    Kind.FUNCTION, signature=signature, origin=origin, location=cls.location
                )
        return None

    def _own_constructor(self, cls: Entity, name: str) -> Member | None:
        definition = leading(_summary(cls).names.get(name, ()))
        if definition and definition.standing is not Standing.TYPING:
            return self._bodies.member(cls, name, definition)
        record = self._records.of(cls)
        is_tuple = NAMED_TUPLE in self._names.hierarchy.bases(cls) if record else False
        if record and record.init and name == ("__new__" if is_tuple else CONSTRUCTOR):
            signature = self._records.constructor(cls)
            origin = f"{cls.origin}.{CONSTRUCTOR}"
            return Member(Kind.FUNCTION, signature=signature, origin=origin, location=cls.location)
        # One under `TYPE_CHECKING` describes what a metaclass or decorator makes, if anything does.
        is_described = definition and not self._first_defined(cls, name, start=1)
        return self._bodies.member(cls, name, definition) if definition and is_described else None

    def _hashable(self, cls: Entity) -> bool | None:
        for ancestor in self._names.hierarchy.order(cls):
            if isinstance(ancestor, External):
                if ancestor.name in _HASHABLE or ancestor.name in _UNHASHABLE:
                    return ancestor.name in _HASHABLE
                if (
                    "." in ancestor.name
                    and not forms.is_neutral(ancestor.name)
                    and ancestor != NAMED_TUPLE
                ):
                    return None
                continue
            names = _summary(ancestor).names
            if definition := leading(names.get("__hash__", ())):
                return not isinstance(definition.value, Constant)
            record = self._records.of(ancestor)
            if record and record.hashable is not None:
                return record.hashable
            if any(d.standing is not Standing.TYPING for d in names.get("__eq__", ())):
                return False
        return None if COMPUTED in self._names.hierarchy.order(cls) else True

    def _dynamic(self, ancestors: list[Entity]) -> str | None:
        for ancestor in ancestors:
            if (fallback := _summary(ancestor).fallback) and fallback.opaque:
                return f"{ancestor.name}.__getattr__"
        for ancestor in ancestors:
            summary = _summary(ancestor)
            if summary.is_patched:
                return f"a call of setattr on {ancestor.name}"
            for callee in (*summary.handed_to, *(each.callee for each in summary.decorators)):
                target = self._names.find(ancestor.site, callee)
                function = target.value if isinstance(target, Entity) else None
                if isinstance(function, Function) and function.sets_attributes:
                    return f"a call of setattr in {callee}"
        return None


def _summary(cls: Entity) -> Class:
    assert isinstance(cls.value, Class)
    return cls.value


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
        origin=method.origin,
        location=method.location,
    )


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


def _demanded(name: str, member: Member) -> Member:
    return member if name == "__class_getitem__" else replace(member, role=Role.ABSTRACT)


def _is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def _adds_metaclass(cls: Entity) -> bool:
    return any(
        "metaclass" in decorator.callee and isinstance(argument, Reference)
        for decorator in _summary(cls).decorators
        for argument in decorator.arguments
    )


def _is_plain_exception(base: External) -> bool:
    """Whether it is a built-in exception that takes any arguments, and no keywords."""
    special = ("Unicode", "Import", "ModuleNotFound", "Attribute", "Name")
    is_exception = "." not in base.name and base.name.endswith(("Error", "Exception", "Warning"))
    return is_exception and not base.name.startswith(special)
