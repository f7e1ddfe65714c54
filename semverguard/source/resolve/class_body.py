"""The members that one class statement gives, before anything is inherited."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from semverguard.model.api import (
    Binding,
    CallStyle,
    Form,
    Kind,
    Location,
    Member,
    Parameter,
    Role,
    Signature,
)
from semverguard.model.dunders import ORDERING, is_public_member
from semverguard.model.types import mentions
from semverguard.source.resolve.enums import enum_members
from semverguard.source.resolve.fields import is_required_key
from semverguard.source.resolve.forms import foreign_ancestors, form_of, unseen_base
from semverguard.source.resolve.instance_attributes import instance_attributes
from semverguard.source.resolve.members import Members
from semverguard.source.resolve.names import Names, leading
from semverguard.source.resolve.records import Records
from semverguard.source.resolve.targets import UNKNOWN, Entity
from semverguard.source.resolve.values import Values
from semverguard.source.summarise.summary import Class, Declared, Definition, Standing

_ONE_OPERAND = Signature((Parameter("other"),))


class ClassBody(NamedTuple):
    """Three tiers. A name in a later one hides that name in an earlier one, in any ancestor."""

    declared: dict[str, Member]
    assigned: dict[str, Member]  # On each instance, by its constructor.
    defined: dict[str, Member]
    abstract: tuple[str, ...]


class ClassBodies:
    def __init__(self, names: Names, values: Values, members: Members, records: Records) -> None:
        self._names, self._values, self._members, self._records = names, values, members, records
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
        if member.kind is Kind.MODULE or (member.kind is Kind.CLASS and not _is_class_name(name)):
            # `response_class = Response` is a setting, not another home for the class.
            return Member(Kind.UNKNOWN, writable=True, origin=origin, location=where)
        return member if member.kind is Kind.CLASS else replace(member, origin=origin)

    def _read(self, cls: Entity) -> ClassBody:
        summary = cls.body
        form = form_of(self._names.hierarchy, cls)
        declared, assigned = instance_attributes(self._names, self._values, cls)
        defined = self._generated(cls, summary)
        abstract = []
        for name, definitions in summary.names.items():
            definition = leading(definitions)
            is_key = form is Form.TYPED_DICT and not name.startswith("__")
            if not definition or not (is_key or is_public_member(name) or _is_abstract(definition)):
                continue
            member = self.member(cls, name, definition)
            if member is None:
                continue
            is_hint = isinstance(definition.value, Declared) and not cls.module.is_stub
            if form is Form.TYPED_DICT:
                is_required = is_required_key(self._values, cls, definition)
                defined[name] = replace(
                    member, role=Role.REQUIRED_KEY if is_required else Role.OPTIONAL_KEY
                )
            elif is_hint and summary.fallback and name in summary.fallback.served:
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
                abstract += [name] * (member.role is Role.ABSTRACT)
        if form is Form.ENUM:
            defined.update(enum_members(self._names, self._values, cls))
            ignored = leading(summary.names.get("_ignore_", ()))
            for name in re.findall(r"\w+", getattr(ignored and ignored.value, "text", None) or ""):
                defined.pop(name, None)
        record = self._records.of(cls)
        # A partial model's attributes keep their values, which no constructor shows as defaults.
        if record is None or (record.is_partial and not record.frozen):
            return ClassBody(declared, assigned, defined, tuple(abstract))
        for name, field in record.fields.items():
            member = declared.pop(name, None) or assigned.pop(name, None) or defined.pop(name, None)
            if member and field.is_stored:
                is_frozen = record.frozen or field.is_frozen
                defined[name] = self._attribute(field.entity, writable=not is_frozen)
        return ClassBody(declared, assigned, defined, tuple(abstract))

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

    def _attribute(self, entity: Entity, writable: bool) -> Member:
        annotation = self._values.annotation(entity.module, entity.definition.annotation)
        return Member(
            Kind.UNKNOWN if mentions(annotation, "Callable") else Kind.ATTRIBUTE,
            writable=writable,
            annotation=annotation,
            gives=self._values.class_in(annotation),
            origin=entity.origin,
            location=entity.location,
        )

    def _generated(self, cls: Entity, summary: Class) -> dict[str, Member]:
        """Members that no statement shows: made by a decorator, or served by `__getattr__`."""
        record = self._records.of(cls)
        names = ["__class_getitem__"] * summary.is_generic + ["__eq__"] * bool(record and record.eq)
        if (record and record.order) or any(
            "total_ordering" in d.callee for d in summary.decorators
        ):
            names += ORDERING
        made = {name: _generated_method(cls, name) for name in names}
        for name, served in summary.fallback.served.items() if summary.fallback else ():
            if is_public_member(name):
                member = self._members.of(
                    UNKNOWN, True, Location(cls.module.path or "", served.line)
                )
                made[name] = replace(member, role=Role.SERVED, deprecation=served.deprecation)
        return made


def _generated_method(cls: Entity, name: str) -> Member:
    return Member(
        Kind.FUNCTION,
        signature=_ONE_OPERAND,
        binding=Binding.CLASS if name == "__class_getitem__" else Binding.INSTANCE,
        style=CallStyle.PLAIN,
        origin=f"{cls.origin}.{ORDERING[0] if name in ORDERING else name}",  # Made in one go.
        location=cls.location,
    )


def _is_class_name(name: str) -> bool:
    return name[:1].isupper() and not (name.isupper() and len(name) > 3)


def _is_abstract(definition: Definition) -> bool:
    decorators = getattr(definition.value, "decorators", ())
    return any("abstract" in decorator.callee for decorator in decorators)
