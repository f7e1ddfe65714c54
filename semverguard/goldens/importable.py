"""Names that a module binds without making them public.

A public name may become one, and its callers still reach what it leads to. So goldens describe
that too, once: every other name for it is a line like `importable: "Store = lib.Store"`.
"""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from semverguard.goldens.linking import LEADS_TO
from semverguard.model.api import Doc, Form, Kind, Member, Role, Scope, Surface

_UNKNOWN = Member(Kind.UNKNOWN)


class Homes:
    """The one name under which each definition is described: a public one, if it has any."""

    def __init__(self, surface: Surface) -> None:
        self._surface = surface
        self._homes: dict[tuple[str, str | None], str] = {}
        modules = sorted(
            (path for path in surface if surface[path].form is Form.MODULE), key=_depth
        )
        for path in modules:
            self._claim(path, surface[path].members.items())
        for path in modules:
            self._claim(path, _importable(surface[path]))

    def _claim(self, path: str, members: Iterable[tuple[str, Member]]) -> None:
        for name, member in sorted(members):
            if member.origin:
                self._homes.setdefault((member.origin, member.deprecation), f"{path}.{name}")

    def importable(self, path: str) -> Iterator[tuple[str, Member | None]]:
        """Each name with its member, if this is its home. Else the line that stands for it."""
        for name, member in sorted(_importable(self._surface[path])):
            symbol = f"{path}.{name}"
            home = self._homes.get((member.origin or "", member.deprecation), symbol)
            if member.kind is Kind.MODULE and member.origin in self._surface:
                home = member.origin or home
            if (
                replace(
                    member,
                    role=Role.ORDINARY,
                    origin=None,
                    location=None,
                    doc=Doc.UNKNOWN,
                    gives=None,
                )
                == _UNKNOWN
            ):
                yield name, None
            elif home == symbol:
                yield name, member
            else:
                yield f"{name}{LEADS_TO}{home}", None


def _importable(scope: Scope) -> list[tuple[str, Member]]:
    return [(name, member) for name, member in scope.importable.items() if name[0] != "_"]


def _depth(path: str) -> tuple[int, str]:
    return path.count("."), path


def read_lines(lines: Iterable[str]) -> dict[str, Member]:
    """Each name, with any home as its origin. `with_homes` looks those up."""
    pairs = (line.partition(LEADS_TO) for line in lines)
    return {name: Member(Kind.UNKNOWN, origin=home or None) for name, _, home in pairs}


def with_homes(scope: Scope, surface: Surface) -> Scope:
    if not scope.importable:
        return scope
    importable = {name: _at_home(member, surface) for name, member in scope.importable.items()}
    return replace(scope, importable=importable)


def _at_home(member: Member, surface: Surface) -> Member:
    home = member.origin
    if member.kind is not Kind.UNKNOWN or home is None:
        return member
    path, _, name = home.rpartition(".")
    parent = surface.get(path)
    found = (parent and (parent.members.get(name) or parent.importable.get(name))) or _UNKNOWN
    if home in surface and surface[home].form is Form.MODULE:
        return replace(found, kind=Kind.MODULE, role=Role.MODULE_ALIAS, origin=home)
    return replace(found, origin=found.origin or home)
