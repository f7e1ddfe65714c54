"""The one name under which each class is recorded. No private name has a say in it."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from semverguard.goldens.linking import PLAIN_CLASS
from semverguard.model.api import Api, Form, Kind, Member, Scope
from semverguard.model.namespaces import is_neighbour


def by_prominence(path: str, origin: str | None) -> tuple[object, ...]:
    """The name that a thing is defined with comes first, and then the shortest path."""
    is_renamed = path.rpartition(".")[2] != (origin or path).rpartition(".")[2]
    return is_renamed, path.count("."), len(path), path


class ClassHomes:
    def __init__(self, api: Api) -> None:
        [self._surface] = api.surfaces.values()
        self._api = api
        self.packages = {path.partition(".")[0] for path in self._surface}
        self.scopes: dict[str, Scope] = {}  # By home.
        self.unlisted: set[str] = set()
        self._of_scope: dict[Scope, str] = {}
        self._of_origin: dict[str, str] = {}
        classes = [
            (path, scope) for path, scope in self._surface.items() if scope.form is not Form.MODULE
        ]
        for path, scope in sorted(classes, key=lambda pair: self._rank(*pair)):
            if scope not in self._of_scope or not self._is_listed(path):
                self._add(path, scope)
        self._add_handed_out()
        self._add_shared_bases()

    def of_member(self, path: str, member: Member) -> str | None:
        """Of the class that the name at `path` is."""
        return (
            self._of_scope.get(self._surface[path])
            if path in self._surface
            else self.of(member.origin)
        )

    def of(self, origin: str | None) -> str | None:
        return self._of_origin.get(origin or "")

    def is_own(self, origin: str) -> bool:
        is_within = "." in origin and origin.partition(".")[0] in self.packages
        return is_within and not is_neighbour(origin, self._api)

    def direct_bases(self, scope: Scope) -> list[str]:
        """The origins of the bases that are recorded or foreign, and that no other one implies."""
        implied: set[str] = set()
        for home in filter(None, map(self.of, scope.bases)):
            implied.update(self.scopes[home].bases)
        return [base for base in scope.bases if base not in implied and base != scope.origin]

    def _rank(self, path: str, scope: Scope) -> tuple[object, ...]:
        """A nested class belongs to the class that defines it, and not to an heir."""
        holder = self._surface.get(path.rpartition(".")[0])
        is_borrowed = (
            holder is not None
            and holder.form is not Form.MODULE
            and holder.origin != (scope.origin or "").rpartition(".")[0]
        )
        return is_borrowed, *by_prominence(path, scope.origin)

    def _is_listed(self, path: str) -> bool:
        parent, _, name = path.rpartition(".")
        member = self._surface[parent].members.get(name) if parent in self._surface else None
        return member is not None and member.kind is Kind.CLASS

    def _add(self, home: str, scope: Scope) -> None:
        self.scopes[home] = scope
        self._of_scope.setdefault(scope, home)
        self._of_origin.setdefault(scope.origin or home, home)

    def _add_unlisted(self, near: str, word: str, scope: Scope) -> str:
        homes = (f"{near}._{word}{number or ''}" for number in range(len(self.scopes) + 1))
        home = next(home for home in homes if home not in self.scopes)
        self._add(home, scope)
        self.unlisted.add(home)
        return home

    def _add_handed_out(self) -> None:
        modules = {
            path: scope for path, scope in self._surface.items() if scope.form is Form.MODULE
        }
        pending = sorted(
            (modules | self.scopes).items(), key=lambda pair: by_prominence(pair[0], None)
        )
        for path, scope in pending:  # The list is its own queue.
            for name, member in sorted(scope.members.items()):
                held = self._api.definitions.get(member.gives or "")
                if held and not self.of(member.gives):
                    pending.append((self._add_unlisted(f"{path}.{name}", "class", held), held))

    def _add_shared_bases(self) -> None:
        """A private base of several classes is recorded once. That of one is part of its heir."""
        heirs: dict[str, list[str]] = defaultdict(list)
        for home in sorted(self.scopes, key=lambda home: by_prominence(home, None)):
            for base in self.direct_bases(self.scopes[home]):
                if self.is_own(base) and not self.of(base):
                    heirs[base].append(home)
        for base, homes in heirs.items():
            members = dict(self._defined_by(base, homes)) if len(homes) > 1 else {}
            if members:
                self._add_unlisted(
                    homes[0], "base", replace(PLAIN_CLASS, members=members, origin=base)
                )

    def _defined_by(self, base: str, heirs: list[str]) -> Iterator[tuple[str, Member]]:
        for home in heirs:
            members = self.scopes[home].members.items()
            yield from (
                pair for pair in members if (pair[1].origin or "").rpartition(".")[0] == base
            )
