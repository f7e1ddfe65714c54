"""The members that one class statement gives, before anything is inherited."""

from typing import NamedTuple

from msgspec.structs import replace

from semverguard.model.api import (
    Form,
    Kind,
    Location,
    Member,
    Role,
)
from semverguard.model.dunders import ORDERING, SUBCLASS_HOOK, is_library_dunder, is_public_member
from semverguard.model.types import mentions
from semverguard.source import conventions
from semverguard.source.libraries.protocol import Attribute, made_method
from semverguard.source.resolve.forms import (
    foreign_ancestors,
    form_of,
    is_required_key,
    unseen_base,
)
from semverguard.source.resolve.instance_attributes import instance_attributes
from semverguard.source.resolve.members import Members
from semverguard.source.resolve.names import leading
from semverguard.source.resolve.targets import UNKNOWN, Entity
from semverguard.source.resolve.views import Views
from semverguard.source.summarise.summary import Constant, Declared, Definition, Function, Standing


class ClassBody(NamedTuple):
    """Three tiers. A name in a later one hides that name in an earlier one, in any ancestor."""

    declared: dict[str, Member]
    assigned: dict[str, Member]  # On each instance, by its constructor.
    defined: dict[str, Member]
    abstract: tuple[str, ...]


class ClassBodies:
    def __init__(self, views: Views, members: Members) -> None:
        self._views, self._names, self._values = views, views.names, views.values
        self._members = members
        self._bodies: dict[Entity, ClassBody] = {}

    def of(self, cls: Entity) -> ClassBody:
        if cls not in self._bodies:
            self._bodies[cls] = self._read(cls)
        return self._bodies[cls]

    def member(self, cls: Entity, name: str, definition: Definition) -> Member | None:
        target = self._names.follow(cls.module, name, definition, cls)
        if target is None:
            return None
        where = Location(cls.module.path or "", definition.line)
        member = self._members.of(target, True, where)
        if isinstance(target, Entity) and target.definition is definition:
            return member
        origin = f"{cls.origin}.{name}"
        is_setting = member.kind is Kind.CLASS and not conventions.is_class_name(name)
        if member.kind is Kind.MODULE or is_setting:
            # `response_class = Response` is a setting, not another home for the class.
            return Member(Kind.UNKNOWN, writable=True, origin=origin, location=where)
        return member if member.kind is Kind.CLASS else replace(member, origin=origin)

    def _read(self, cls: Entity) -> ClassBody:
        summary = cls.body
        form = form_of(self._names.hierarchy, cls)
        declared, assigned = instance_attributes(self._names, self._values, cls)
        defined = self._generated(cls)
        record = self._views.record(cls)
        fields = record.own if record and record.stores_fields else {}
        abstract = []
        fallback = self._names.fallback(cls)
        for name, definitions in summary.names.items():
            if name in fields:
                continue  # Its value is only a default. One that is not stored makes no member.
            definition = leading(definitions)
            is_key = form is Form.TYPED_DICT and not name.startswith("__")
            if not definition:
                continue
            if is_key or is_public_member(name) or _is_abstract(definition):
                member = self.member(cls, name, definition)
            else:
                member = self._special_method(cls, name, definition)
            if member is None:
                continue
            is_hint = isinstance(definition.value, Declared) and not cls.module.is_stub
            if form is Form.TYPED_DICT:
                is_required = is_required_key(self._values, cls, definition)
                defined[name] = replace(
                    member, role=Role.REQUIRED_KEY if is_required else Role.OPTIONAL_KEY
                )
            elif is_hint and fallback and name in fallback.served:
                defined[name] = replace(member, deprecation=defined[name].deprecation)
            elif definition.standing >= Standing.TYPING or (is_hint and not self._models(cls)):
                may_be_set = name in declared or not is_hint or self._is_reworked(cls)
                declared[name] = replace(member, role=Role.DECLARED, writable=may_be_set or None)
            elif definition.standing is Standing.FALLBACK and member.role is Role.ORDINARY:
                defined[name] = replace(member, role=Role.CONDITIONAL)
            elif member.value == "None" and (name in assigned or name in declared):
                defined[name] = replace(member, value=None)  # It only holds the place.
            else:
                (assigned if is_hint else defined)[name] = member
                if member.role is Role.ABSTRACT:
                    abstract.append(name)
        defined = self._views.members(cls, defined)
        for name, field in fields.items():
            if field.is_stored and is_public_member(name):
                defined[name] = self._field(field.attribute)
        return ClassBody(declared, assigned, defined, tuple(abstract))

    def _special_method(self, cls: Entity, name: str, definition: Definition) -> Member | None:
        """One that is no operator. What cannot be told from a method is listed by name alone."""
        if not (name == SUBCLASS_HOOK or is_library_dunder(name)):
            return None
        if isinstance(definition.value, Declared) or definition.standing >= Standing.TYPING:
            return None
        member = self.member(cls, name, definition)
        if member is None or member.kind is Kind.FUNCTION or member.writable is False:
            return member
        if isinstance(definition.value, Function) or member.value == "None":
            return member
        if isinstance(definition.value, Constant) or member.kind is Kind.CLASS:
            return None
        return Member(Kind.UNKNOWN, origin=member.origin, location=member.location)

    def _models(self, cls: Entity) -> bool:
        """Whether another project's base class may turn bare annotations into attributes."""
        return unseen_base(foreign_ancestors(self._names.hierarchy, cls)) is not None

    def _is_reworked(self, cls: Entity) -> bool:
        """Whether a decorator, a metaclass, a hook or compiled code may supply what it declares."""
        return any(
            each.body.decorators
            or each.body.keywords
            or "__init_subclass__" in each.body.names
            or each.module.is_stub
            for each in self._names.hierarchy.own_classes(cls)
        )

    def _field(self, attribute: Attribute) -> Member:
        annotation = attribute.annotation
        return Member(
            Kind.UNKNOWN if mentions(annotation, "Callable") else Kind.ATTRIBUTE,
            writable=True,
            annotation=annotation,
            gives=self._values.class_in(annotation),
            origin=attribute.origin,
            location=attribute.location,
        )

    def _generated(self, cls: Entity) -> dict[str, Member]:
        """Members that no statement shows: made for a record, or served by `__getattr__`."""
        summary, record = cls.body, self._views.record(cls)
        names = ["__class_getitem__"] if summary.is_generic else []
        if record and record.eq:
            names.append("__eq__")
        if record and record.order:
            names += ORDERING
        made = {name: made_method(self._views.of(cls), name) for name in names}
        fallback = self._names.fallback(cls)
        if fallback is None:
            return made
        for name, served in fallback.served.items():
            if is_public_member(name):
                member = self._members.of(
                    UNKNOWN, True, Location(cls.module.path or "", served.line)
                )
                made[name] = replace(member, role=Role.SERVED, deprecation=served.deprecation)
        return made


def _is_abstract(definition: Definition) -> bool:
    decorators = getattr(definition.value, "decorators", ())
    return any(conventions.MARKS_ABSTRACT in decorator.callee for decorator in decorators)
