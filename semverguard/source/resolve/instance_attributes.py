"""The attributes that a class's methods and slots give its instances."""

from collections.abc import Iterator

from semverguard.model.api import Kind, Location, Member, Role
from semverguard.source.libraries import initialisers
from semverguard.source.resolve.names import Names, leading
from semverguard.source.resolve.targets import Entity, Module, Site
from semverguard.source.resolve.values import Values
from semverguard.source.summarise.summary import Class, Function, InstanceAttribute, Reference


def instance_attributes(
    names: Names, values: Values, cls: Entity
) -> tuple[dict[str, Member], dict[str, Member]]:
    """Those that only some later method sets, and those that every instance has."""
    summary = cls.body
    later: dict[str, Member] = {}
    always: dict[str, Member] = {}
    assignments = list(_assignments(names, cls, summary))
    constructing = _constructing(names, cls) if assignments else ()
    for method, module, attributes in assignments:
        tier, role = (always, Role.ORDINARY) if method in constructing else (later, Role.DECLARED)
        for name, attribute in attributes.items():
            notes = (definition.annotation for definition in summary.names.get(name, ()))
            annotation = values.annotation(module, attribute.annotation or next(notes, None))
            made = values.class_called(module, attribute.made_by)
            is_callable = bool(made and names.class_attribute(values.classes[made], "__call__"))
            tier[name] = Member(
                Kind.UNKNOWN if attribute.may_be_callable or is_callable else Kind.ATTRIBUTE,
                role,
                writable=True,
                annotation=annotation,
                gives=values.class_in(annotation) if annotation else made,
                doc=attribute.doc,
                origin=f"{cls.origin}.{name}",
                location=Location(module.path or "", attribute.line),
            )
    for name in summary.slots:
        if not name.startswith("_") and name not in always:
            origin = f"{cls.origin}.{name}"
            always[name] = Member(
                Kind.ATTRIBUTE, writable=True, origin=origin, location=cls.location
            )
    return later, always


def _assignments(
    names: Names, cls: Entity, summary: Class
) -> Iterator[tuple[str, Module, dict[str, InstanceAttribute]]]:
    """What each method assigns, and what the functions do that a constructor hands `self` to."""
    for method in initialisers():
        definition = leading(summary.names.get(method, ()))
        if definition and isinstance(definition.value, Reference):  # `Table.__init__ = set_up`.
            given = names.find_quietly(Site(cls.module, definition.at), definition.value.name)
            if isinstance(given, Entity) and isinstance(given.value, Function):
                yield method, given.module, given.value.assigns or {}
        for callee in summary.calls.get(method, ()):
            is_method = callee.startswith("self.")
            helper = None if is_method else names.find_quietly(Site(cls.module), callee)
            if isinstance(helper, Entity) and isinstance(helper.value, Function):
                yield method, helper.module, helper.value.assigns or {}
    for method, attributes in summary.assigned.items():
        yield method, cls.module, attributes


def _constructing(names: Names, cls: Entity) -> set[str]:
    """The constructors, and every method that they call."""
    tables = [ancestor.body.calls for ancestor in names.hierarchy.own_classes(cls)]
    found, pending = set(initialisers()), list(initialisers())
    while pending:
        method = pending.pop()
        for table in tables:
            for callee in table.get(method, ()):
                if (name := callee.rpartition(".")[2]) not in found:
                    found.add(name)
                    pending.append(name)
    return found
