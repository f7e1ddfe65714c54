"""`functools`: partials, `total_ordering`, `cached_property` and `wraps`."""

from collections.abc import Mapping

from msgspec.structs import replace

from semverguard.model.api import Binding, Kind, Member
from semverguard.model.dunders import ORDERING
from semverguard.source import conventions
from semverguard.source.libraries.protocol import (
    ClassView,
    Expression,
    Library,
    as_value,
    made_method,
    matches,
)

_PARTIALS = {"functools.partial": Binding.STATIC, "functools.partialmethod": Binding.INSTANCE}


class Functools(Library):
    origins = frozenset({"functools.*", *conventions.TOTAL_ORDERING})

    def partial(self, origin: str) -> Binding | None:
        return _PARTIALS.get(origin)

    def decorated(self, decorator: Expression, member: Member) -> Member | None:
        if decorator.origin == "functools.cached_property":
            return as_value(member, Kind.ATTRIBUTE)
        if decorator.origin == "functools.wraps":  # It says that another function gets the calls.
            return replace(member, wrappers=(*member.wrappers, "wraps"))
        return None

    def members(self, cls: ClassView, defined: Mapping[str, Member]) -> Mapping[str, Member]:
        if not any(matches(each.origin, conventions.TOTAL_ORDERING) for each in cls.decorators):
            return defined
        return {**{name: made_method(cls, name) for name in ORDERING}, **defined}


LIBRARY = Functools()
