"""A class as callers meet it, with all that it inherits."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from semverguard.model.api import (
    CONSTRUCTOR,
    Binding,
    Form,
    Kind,
    Member,
    Open,
    Opening,
    Role,
    Scope,
    is_private,
)
from semverguard.model.dunders import SUBCLASS_HOOK, is_library_dunder
from semverguard.model.stdlib import is_stdlib
from semverguard.model.types import NONE
from semverguard.source import conventions, libraries
from semverguard.source.libraries.protocol import Record, Slots
from semverguard.source.resolve import forms
from semverguard.source.resolve.added_members import AddedMembers
from semverguard.source.resolve.class_body import ClassBodies
from semverguard.source.resolve.constructors import Constructors
from semverguard.source.resolve.generics import type_parameters
from semverguard.source.resolve.members import Members
from semverguard.source.resolve.mro import COMPUTED, NAMED_TUPLE
from semverguard.source.resolve.name_filter import name_filter
from semverguard.source.resolve.names import leading
from semverguard.source.resolve.slots import InstanceLayouts
from semverguard.source.resolve.targets import Entity, External
from semverguard.source.resolve.views import Views
from semverguard.source.summarise.summary import (
    Class,
    Constant,
    Function,
    Reference,
    Standing,
)

_UNHASHABLE = ("dict", "list", "set", "bytearray")
_HASHABLE = ("str", "int", "float", "bytes", "tuple", "frozenset", "BaseException")


class Classes:
    def __init__(self, views: Views, members: Members, additions: AddedMembers) -> None:
        self._views, self._names, self._values = views, views.names, views.values
        self._additions = additions
        self._bodies = ClassBodies(views, members)
        self._constructors = Constructors(views, self._bodies)
        self._layouts = InstanceLayouts(views)
        self._scopes: dict[Entity, Scope] = {}

    def scope(self, cls: Entity) -> Scope:
        if cls not in self._scopes:
            self._scopes[cls] = self._as_its_base(cls) or self._build(cls)
        return self._scopes[cls]

    def _as_its_base(self, cls: Entity) -> Scope | None:
        """A class that adds nothing needs no walk through its ancestors."""
        if cls.body != Class({}, cls.body.bases) or len(self._names.hierarchy.order(cls)) < 2:
            return None
        base, *others = self._names.hierarchy.bases(cls)
        if others or not isinstance(base, Entity) or base.body.names or base.body.decorators:
            return None
        if self._additions.own(cls):
            return None
        scope = self.scope(base)
        if scope.form is not Form.CLASS or cls.origin in scope.bases:
            return None
        made = scope.members[CONSTRUCTOR]
        if made.origin == f"{base.origin}.{CONSTRUCTOR}":  # Nothing defines one.
            made = replace(made, origin=f"{cls.origin}.{CONSTRUCTOR}", location=cls.location)
        layout = self._layouts.of(cls)
        return replace(
            scope,
            members={**scope.members, CONSTRUCTOR: made},
            location=cls.location,
            origin=cls.origin,
            bases=(base.origin, *scope.bases),
            type_parameters=None,
            supertypes=(),
            runtime_checkable=False,
            has_dict=layout.has_dict,
            has_weakref=layout.has_weakref,
        )

    def _build(self, cls: Entity) -> Scope:
        hierarchy = self._names.hierarchy
        order, ancestors = hierarchy.order(cls), hierarchy.own_classes(cls)
        foreign = forms.foreign_ancestors(hierarchy, cls)
        form = forms.form_of(hierarchy, cls)
        members = self.inherited(cls)
        if form is Form.PROTOCOL:
            members = {name: _demanded(name, member) for name, member in members.items()}
        elif form not in (Form.ENUM, Form.TYPED_DICT):
            members[CONSTRUCTOR] = self._constructors.of(cls)
        tuple_record = self._nearest_record(ancestors) if form is Form.NAMED_TUPLE else None
        layout = Slots() if form in (Form.ENUM, Form.TYPED_DICT) else self._layouts.of(cls)
        return Scope(
            form,
            members,
            cls.location,
            open_because=Open.joined(list(self._dynamic(ancestors))) or forms.unseen_base(foreign),
            origin=cls.origin,
            bases=tuple(
                ancestor.origin if isinstance(ancestor, Entity) else ancestor.name
                for ancestor in order[1:]
                if ancestor not in (NAMED_TUPLE, COMPUTED)
            ),
            bases_complete=COMPUTED not in order,
            base_origins=libraries.base_origins(foreign, self._views.project),
            fields=tuple(tuple_record.fields) if tuple_record else (),
            match_args=self._match_args(ancestors),
            type_parameters=type_parameters(self._names, self._values, cls),
            supertypes=tuple(
                filter(
                    None, (self._values.annotation(cls.module, base) for base in cls.body.generics)
                )
            ),
            hashable=self._hashable(cls) if form is not Form.PROTOCOL else None,
            runtime_checkable=self._checks_instances(cls),
            sets_attributes=any(ancestor.body.sets_attributes for ancestor in ancestors),
            has_dict=layout.has_dict,
            has_weakref=layout.has_weakref,
            name_filter=name_filter(self._names, ancestors),
        )

    def inherited(self, cls: Entity) -> dict[str, Member]:
        ancestors = self._names.hierarchy.own_classes(cls)
        foreign = forms.foreign_ancestors(self._names.hierarchy, cls)
        bodies = [self._bodies.of(ancestor) for ancestor in reversed(ancestors)]
        members = self._from_metaclass(ancestors[0])
        for body in bodies:
            members |= {n: m for n, m in body.declared.items() if m.writable or n not in members}
        for name, added in self._additions.of(cls).items():
            if name not in members or members[name].role is Role.DECLARED:
                members[name] = added
        for body in bodies:
            members |= body.assigned
        for ancestor, body in zip(reversed(ancestors), bodies, strict=True):
            # A slot stands in the class, and so hides a base's property.
            slots = (name for name in ancestor.body.slots if name in body.assigned)
            hiding = [n for n in slots if members[n].writable is False]
            members |= {name: body.assigned[name] for name in hiding} | body.defined
        record = self._nearest_record(ancestors)
        if record and record.stores_fields:
            members |= dict(_as_fields(record, members))
            for name in record.switched_off:
                members.pop(name, None)
        abstract = {name for body in bodies for name in body.abstract}
        # The mark does nothing without ABCMeta, which a metaclass or a foreign base brings.
        is_enforced = bool(abstract) and (
            any(map(forms.may_enforce_abstracts, foreign))
            or any(self._may_check_abstracts(a) or _adds_metaclass(a) for a in ancestors)
        )
        for name in abstract:
            definer = next(a for a in ancestors if name in a.body.names)
            if name not in self._bodies.of(definer).abstract or not is_enforced:
                if name in self._bodies.of(definer).defined and not is_private(name):
                    members[name] = replace(members[name], role=Role.ORDINARY)
                elif is_private(name):
                    del members[name]
        return members

    def _nearest_record(self, ancestors: list[Entity]) -> Record | None:
        return next(filter(None, map(self._views.record, ancestors)), None)

    def _may_check_abstracts(self, cls: Entity) -> bool:
        if "metaclass" not in cls.body.keywords:
            return False
        own = self._names.hierarchy.metaclasses(cls)
        return not own or forms.foreign_ancestors(self._names.hierarchy, own[0]) != ["type"]

    def _from_metaclass(self, cls: Entity) -> dict[str, Member]:
        """A metaclass's methods and properties are read from the class."""
        return {
            name: replace(member, binding=Binding.CLASS) if member.signature else member
            for metaclass in reversed(self._names.hierarchy.metaclasses(cls))
            for name, member in self._bodies.of(metaclass).defined.items()
            if not name.startswith("_")
        }

    def _checks_instances(self, cls: Entity) -> bool:
        summary = cls.body
        metaclasses = self._names.hierarchy.metaclasses(cls) if summary.keywords else ()
        return (
            any(
                conventions.MARKS_RUNTIME_CHECKABLE in decorator.callee
                for decorator in summary.decorators
            )
            or "__subclasshook__" in summary.names
            or any("__subclasscheck__" in each.body.names for each in metaclasses)
        )

    def _match_args(self, ancestors: list[Entity]) -> tuple[str, ...] | None:
        for ancestor in ancestors:
            record = self._views.record(ancestor)
            if record and record.match_args is not None:
                return record.match_args
            if definition := leading(ancestor.body.names.get("__match_args__", ())):
                text = getattr(definition.value, "text", None)
                return None if text is None else tuple(re.findall(r"\w+", text))
        record = self._nearest_record(ancestors)
        return () if record and not record.is_partial else None

    def _hashable(self, cls: Entity) -> bool | None:
        for ancestor in self._names.hierarchy.order(cls):
            if isinstance(ancestor, External):
                if ancestor.name in _HASHABLE or ancestor.name in _UNHASHABLE:
                    return ancestor.name in _HASHABLE
                if is_stdlib(ancestor.name) and libraries.form_under(ancestor.name) is Form.ENUM:
                    return True
                if described := libraries.described_base(ancestor.name):
                    return described.hashable
                is_neutral = forms.is_neutral(ancestor.name) or ancestor == NAMED_TUPLE
                if "." in ancestor.name and not is_neutral:
                    return None
                continue
            names = ancestor.body.names
            if "__hash__" in ancestor.body.slots:
                return None
            record = self._views.record(ancestor)
            if record and record.hashable is not None:
                return record.hashable or (None if ancestor.module.is_stub else False)
            if definition := leading(names.get("__hash__", ())):
                return not isinstance(definition.value, Constant) and definition.annotation != NONE
            if any(d.standing is not Standing.TYPING for d in names.get("__eq__", ())):
                # Compiled code may keep its hash, and a stub says `__hash__: None` if it does not.
                return None if ancestor.module.is_stub else False
        return None if COMPUTED in self._names.hierarchy.order(cls) else True

    def _dynamic(self, ancestors: list[Entity]) -> Iterator[Open]:
        for ancestor in ancestors:
            if (fallback := self._names.fallback(ancestor)) and fallback.opaque:
                asked = self._names.asked_by(ancestor.module, fallback)
                yield Open(
                    Opening.GETATTR, ancestor.name, asked, fallback.opaque, fallback.is_inward
                )
        for ancestor in ancestors:
            summary = ancestor.body
            if summary.is_patched:
                yield Open(Opening.SETATTR, ancestor.name, is_inward=True)
            for callee in summary.reworked_by:
                target = self._names.find(ancestor.site, callee)
                function = target.value if isinstance(target, Entity) else None
                if isinstance(function, Function) and function.sets_attributes:
                    yield Open(Opening.SETATTR_IN_CALLEE, callee)
        for metaclass in self._names.hierarchy.metaclasses(ancestors[0]):
            if metaclass.body.sets_attributes:
                yield Open(Opening.SETATTR_IN_CALLEE, metaclass.name)


def _as_fields(record: Record, members: dict[str, Member]) -> Iterator[tuple[str, Member]]:
    """A record stores and freezes the fields that it inherits too, even a plain mixin's."""
    for name, field in record.fields.items():
        member = members.get(name)
        if not (member and field.is_stored and member.kind in (Kind.ATTRIBUTE, Kind.UNKNOWN)):
            continue
        role = Role.ORDINARY if member.role is Role.DECLARED else member.role
        if record.frozen or field.is_frozen:
            yield name, replace(member, role=role, writable=False)
        elif member.origin == field.attribute.origin:  # Otherwise a property may stand over it.
            yield name, replace(member, role=role, writable=True)


def _demanded(name: str, member: Member) -> Member:
    is_data = member.kind is Kind.UNKNOWN and is_library_dunder(name)
    if is_data or name in ("__class_getitem__", SUBCLASS_HOOK):
        return member
    return replace(member, role=Role.ABSTRACT)


def _adds_metaclass(cls: Entity) -> bool:
    return any(
        conventions.ADDS_A_METACLASS in decorator.callee and isinstance(argument, Reference)
        for decorator in cls.body.decorators
        for argument in decorator.arguments
    )
