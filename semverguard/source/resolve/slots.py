"""Whether a class's instances have a `__dict__`, and can be weakly referred to."""

import builtins
from functools import cache

from semverguard.model.stdlib import is_stdlib
from semverguard.source.libraries import described_base, libraries_of
from semverguard.source.libraries.protocol import Slots
from semverguard.source.resolve import forms
from semverguard.source.resolve.targets import Entity, External
from semverguard.source.resolve.views import Views
from semverguard.source.summarise.summary import Call, Function

_UNKNOWN, _NEITHER, _BOTH = Slots(), Slots(False, False), Slots(True, True)
# Their instances vary in size, which leaves an heir no place for weak references.
_VARIABLE_SIZE = {"int", "tuple", "bytes"}


class InstanceLayouts:
    def __init__(self, views: Views) -> None:
        self._views, self._names = views, views.names
        self._added_by = cache(self._of_ancestor)

    def of(self, cls: Entity) -> Slots:
        """An instance has what any one of the ancestors gives it."""
        hierarchy = self._names.hierarchy
        foreign = forms.foreign_ancestors(hierarchy, cls)
        is_seen = all(is_stdlib(name) or described_base(name) for name in foreign)
        if not is_seen or self._has_meddling_metaclass(cls):
            return _UNKNOWN  # A metaclass may give slots to every class that it makes.
        parts = list(map(self._added_by, hierarchy.order(cls)))
        has_dict = _any([each.has_dict for each in parts])
        has_weakref = _any([each.has_weakref for each in parts])
        return Slots(has_dict, has_weakref if _VARIABLE_SIZE.isdisjoint(foreign) else False)

    def _has_meddling_metaclass(self, cls: Entity) -> bool:
        hierarchy = self._names.hierarchy
        if own := hierarchy.metaclasses(cls):
            is_built_on_type = all(map(is_stdlib, forms.foreign_ancestors(hierarchy, own[0])))
            hooks = (name in each.body.names for each in own for name in ("__new__", "__prepare__"))
            return any(hooks) or not is_built_on_type
        return any(
            self._views.expression(each.site, named).origin != "abc.ABCMeta"
            for each in hierarchy.own_classes(cls)
            if (named := each.body.keywords.get("metaclass"))
        )

    def _of_ancestor(self, cls: Entity | External) -> Slots:
        if isinstance(cls, External):
            return _of_foreign(cls.name)
        summary = cls.body
        if cls.module.is_stub or not all(self._is_known(cls, each) for each in summary.decorators):
            return _UNKNOWN
        if "__dict__" in summary.names:  # A property, which `vars()` is content with.
            return _UNKNOWN
        if (record := self._views.record(cls)) and record.slots:
            return record.slots
        if summary.has_known_slots:
            return Slots("__dict__" in summary.slots, "__weakref__" in summary.slots)
        return _UNKNOWN if "__slots__" in summary.names else _BOTH

    def _is_known(self, cls: Entity, decorator: Call) -> bool:
        """Any other decorator may build the class anew, with slots."""
        target = self._names.find_quietly(cls.site, decorator.callee)
        function = target.value if isinstance(target, Entity) else None
        if isinstance(function, Function) and function.wrapping and function.wrapping.is_plain:
            return True
        origin = self._views.expression(cls.site, decorator).steps()[-1].origin
        return "." in origin and (is_stdlib(origin) or bool(libraries_of(origin)))


def _of_foreign(name: str) -> Slots:
    if described := described_base(name):
        return Slots(described.has_dict, described.has_weakref)
    if isinstance(cls := getattr(builtins, name, None), type):
        return Slots(cls.__dictoffset__ != 0, cls.__weakrefoffset__ != 0)
    if name.startswith(("contextlib.", "os.")):
        return _UNKNOWN  # Their abstract classes got slots in later Pythons.
    return _NEITHER if forms.is_interface(name) or name == "typing.NamedTuple" else _UNKNOWN


def _any(answers: list[bool | None]) -> bool | None:
    if any(answers):
        return True
    return None if None in answers else False
