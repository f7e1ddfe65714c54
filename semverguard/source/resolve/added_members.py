"""The members that a class gets from code outside its own statement."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache, cached_property

from msgspec.structs import replace

from semverguard.errors import SemverguardError
from semverguard.model.api import Kind, Location, Member
from semverguard.model.dunders import is_public_member
from semverguard.source.libraries import libraries_of
from semverguard.source.resolve.members import Members
from semverguard.source.resolve.targets import (
    UNKNOWN,
    Entity,
    Module,
    Site,
    Target,
)
from semverguard.source.resolve.views import Views
from semverguard.source.summarise.summary import (
    Call,
    Class,
    Constant,
    Definition,
    Function,
    InstanceAttribute,
    Reference,
    Standing,
    Summary,
)

_HOOK = "__init_subclass__"
_Table = dict[str, Member]
_Added = tuple[Target | None, str, Target | None, Location]  # To what, the name, what, and where.


class AddedMembers:
    def __init__(self, views: Views, members: Members, modules: Collection[str]) -> None:
        self._views, self._names = views, views.names
        self._members, self._modules = members, modules
        self.own = cache(self._given_to)
        self._for_heirs = cache(self._given_to_heirs)

    def of(self, cls: Entity) -> _Table:
        """With those of its ancestors. The class's own statements come before them all."""
        found: _Table = {}
        for ancestor in reversed(self._names.hierarchy.own_classes(cls)):
            found |= self.own(ancestor)
            if ancestor is not cls:
                found |= self._for_heirs(ancestor)
        return found

    def _given_to_heirs(self, cls: Entity) -> _Table:
        """By `__init_subclass__`, and by the functions that it hands each heir to."""
        found = _set_by(cls, _HOOK)
        for callee in cls.body.calls.get(_HOOK, ()):
            found |= _set_by_helper(self._names.find_quietly(Site(cls.module), callee))
        return found

    def _given_to(self, cls: Entity) -> _Table:
        found: _Table = {}
        if cls.body.keywords:
            for metaclass in self._names.hierarchy.metaclasses(cls):
                found |= _set_by(metaclass, "__new__") | _set_by(metaclass, "__init__")
        for callee in cls.body.reworked_by:
            found |= _set_by_helper(self._names.find_quietly(cls.site, callee))
        for name, target, where in self._extensions.get(cls, ()):
            member = self._members.of(target, True, where)
            if member.kind is not Kind.FUNCTION:  # Much of what is set from afar is a setting.
                member = Member(Kind.UNKNOWN, location=where)
            found[name] = replace(member, origin=f"{cls.origin}.{name}")
        return found

    @cached_property
    def _extensions(self) -> dict[Entity, list[tuple[str, Target, Location]]]:
        found = defaultdict(list)
        for module in map(self._names.modules.__getitem__, self._modules):
            with suppress(SemverguardError):  # A broken file matters only where it holds API.
                added = (*self._assigned(module), *self._lent(module), *self._patched(module))
                for cls, name, target, where in added:
                    if isinstance(cls, Entity) and isinstance(cls.value, Class) and target:
                        found[cls].append((name, target, where))
        return found

    def _assigned(self, module: Module) -> Iterator[_Added]:
        """`Table.plot = plot`, where the class is another module's."""
        for name, attachments in module.summary.attachments.items():
            for owner, definition in attachments:
                cls = self._names.find(Site(module, definition.at), owner)
                if isinstance(cls, Entity) and definition.standing is Standing.LIVE:
                    target = self._names.follow(module, name, definition)
                    yield cls, name, target, Location(module.path or "", definition.line)

    def _lent(self, module: Module) -> Iterator[_Added]:
        """`@extends(Table)` or `add(Table, "plot", plot)`, which call `setattr` on the class."""
        for call, name, definition in _calls_in(module.summary):
            site, given = Site(module, definition.at), call.arguments[:1]
            if given and isinstance(given[0], Reference) and self._extends(site, call):
                cls = self._names.find(site, given[0].name)
                where = Location(module.path or "", definition.line)
                yield from ((cls, each, UNKNOWN, where) for each in _names(call, name))

    def _patched(self, module: Module) -> Iterator[_Added]:
        """A function that a library's decorator puts on a class."""
        for call, name, definition in _calls_in(module.summary):
            if not (isinstance(definition.value, Function) and is_public_member(name)):
                continue
            site = Site(module, definition.at)
            decorator = self._views.expression(site, call)
            for library in libraries_of(decorator.origin):
                if patch := library.patch(decorator, definition.value):
                    method = module.entity(name, definition) if patch.is_method else UNKNOWN
                    where = Location(module.path or "", definition.line)
                    for owner in patch.classes:
                        yield self._names.find(site, owner), name, method, where

    def _extends(self, site: Site, decorator: Call) -> bool:
        found = self._names.find(site, decorator.callee)
        if not (isinstance(found, Entity) and isinstance(function := found.value, Function)):
            return False
        inner = function.result_of and self._names.callee_in(found, function.result_of)
        return function.extends_first or bool(
            isinstance(inner, Entity) and getattr(inner.value, "extends_first", False)
        )


def _calls_in(summary: Summary) -> Iterator[tuple[Call, str, Definition]]:
    """Each with the name that it gives unless it is told another."""
    for name, definitions in summary.names.items():
        for definition in definitions:
            if type(definition.value) is Function:
                yield from ((each, name, definition) for each in definition.value.decorators)
    for definition in summary.namings:
        if isinstance(definition.value, Call) and definition.standing is Standing.LIVE:
            yield definition.value, "_", definition


def _names(decorator: Call, default: str) -> list[str]:
    def words(*values: object) -> list[str]:
        texts = (each.text or "" for each in values if isinstance(each, Constant))
        return re.findall(r"'(\w+)'", " ".join(texts))

    options = decorator.keywords
    own = words(*decorator.arguments[1:2], options.get("name")) or [default]
    names = (*own, *words(options.get("alias"), options.get("aliases")))
    return list(filter(is_public_member, names))


def _set_by(cls: Entity, method: str) -> _Table:
    return _attributes(cls, cls.body.assigned.get(method, {}))


def _set_by_helper(helper: Target | None) -> _Table:
    """What one of the project's functions assigns to the class that it is handed."""
    if isinstance(helper, Entity) and isinstance(helper.value, Function):
        return _attributes(helper, helper.value.assigns or {})
    return {}


def _attributes(setter: Entity, assigned: dict[str, InstanceAttribute]) -> _Table:
    return {
        name: Member(
            Kind.UNKNOWN,
            origin=f"{setter.origin}.{name}",
            location=Location(setter.module.path or "", attribute.line),
        )
        for name, attribute in assigned.items()
    }
