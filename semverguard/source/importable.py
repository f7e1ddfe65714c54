"""Adding to an API what its modules bind without making it public. Little of it is needed."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from semverguard.errors import SemverguardError
from semverguard.model.api import Api, Form, Kind, Member, Scope
from semverguard.source.depth import long_chains
from semverguard.source.pythons import Python, leading_python
from semverguard.source.summaries import Summaries
from semverguard.source.summarise.summary import Summary
from semverguard.source.unread import UnreadModules
from semverguard.trees.tree import Tree

if TYPE_CHECKING:
    from semverguard.source.resolve.import_graph import ImportGraph
    from semverguard.source.resolve.surface import SurfaceBuilder


class Source:
    """The API of one tree. `listed` holds the public names alone."""

    def __init__(
        self,
        listed: Api,
        new_builder: Callable[[], "SurfaceBuilder"],
        tree: Tree,
        paths: Sequence[str],
        summaries: Summaries,
        unparsed: Mapping[str, SemverguardError],
        read_for: "Callable[[Python], Source | None]",
        unread: UnreadModules,
    ) -> None:
        self.listed, self.tree, self.paths = listed, tree, paths
        self._new_builder, self._summaries = new_builder, summaries
        self.unparsed = unparsed  # By a module's name, or a stub's path.
        self._surface = listed.as_imported()
        self._read_for, self._unread = read_for, unread

    def on_one_python(self, later: "Source") -> "tuple[Source, Source]":
        """Both sides, as a Python that both admit sees them. Else dead code would count."""
        requirements = (self.listed.requires_python, later.listed.requires_python)
        if requirements[0] == requirements[1]:
            return self, later
        python = leading_python(*requirements)
        return self._for(python), later._for(python)

    def _for(self, python: Python) -> "Source":
        is_own = python == leading_python(self.listed.requires_python)
        return self if is_own else self._read_for(python) or self

    def refuse_unparsed(self, but: Container[str] = ()) -> None:
        for module, error in self.unparsed.items():
            if module not in but:
                raise error

    def text(self, location: str) -> bytes:
        """A file, by its path in a `Location`. Empty where this side lacks it."""
        path = location.removeprefix(self.tree.prefix)
        return self.tree.read(path) if path in self.tree.paths else b""

    def summaries(self, paths: Iterable[str]) -> dict[str, Summary]:
        """Of those of the files that this side has."""
        present = [path for path in paths if path in self.tree.paths]
        self._summaries.prepare([(self.tree, present)])
        return {path: self._summaries.get(self.tree, path) for path in present}

    def against(self, other: Api, is_older: bool = False) -> Api:
        """With those of its importable names that are public in `other`."""
        wanted: dict[Scope, dict[str, None]] = defaultdict(dict)
        for surface in map(other.as_imported, other.surfaces):
            for path, scope in self._surface.items():
                twin = surface.get(path) if scope.form is Form.MODULE else None
                # A name that a later `__all__` lists is new, whether or not it could be imported.
                if twin and not (is_older and twin.has_all):
                    wanted[scope] |= {
                        name: None for name in twin.members if name not in scope.members
                    }
        return self._with(wanted, is_lenient=False)

    def with_unread_of(self, older: Api, own: Api) -> Api:
        """`own`, with the digests of the compiled modules that only `older` had no stub for."""
        gained = {
            name: self._unread.describe(name, module.shown_in)
            for name, module in older.unread.items()
            if name not in own.unread and name in self._unread.compiled
        }
        return replace(own, unread={**own.unread, **gained}) if gained else own

    @cached_property
    def whole(self) -> Api:
        modules = (scope for scope in self._surface.values() if scope.form is Form.MODULE)
        with long_chains(self.tree.label):
            wanted = {scope: self._builder.bound_names(scope.origin or "") for scope in modules}
        return self._with(wanted, is_lenient=True)

    @cached_property
    def imports(self) -> "ImportGraph":
        with long_chains(self.tree.label):
            return self._builder.import_graph()

    @cached_property
    def _builder(self) -> "SurfaceBuilder":
        """One of its own, so that it answers alike whether or not the rest was cached."""
        return self._new_builder()

    def _with(self, wanted: Mapping[Scope, Iterable[str]], is_lenient: bool) -> Api:
        definitions, completed = dict(self.listed.definitions), {}
        for scope, names in wanted.items():
            importable = {}
            for name in (name for name in names if name not in scope.members):
                try:
                    if member := self._importable(scope, name, definitions):
                        importable[name] = member
                except SemverguardError:  # It comes from a broken file that holds no API.
                    if not is_lenient:
                        raise
            if importable:
                completed[scope] = replace(scope, importable=importable)
        surface, eclipsed = (
            {path: completed.get(scope, scope) for path, scope in each.items()}
            for each in (self.listed.surfaces[""], self.listed.eclipsed)
        )
        return replace(
            self.listed, surfaces={"": surface}, definitions=definitions, eclipsed=eclipsed
        )

    def _importable(self, scope: Scope, name: str, definitions: dict[str, Scope]) -> Member | None:
        with long_chains(self.tree.label):
            member = self._builder.bound(scope.origin or "", name)
            is_unlisted = member and member.kind is Kind.CLASS and member.origin not in definitions
            if member and is_unlisted and (held := self._builder.class_of(member)):
                definitions[member.origin or ""] = held
        return member
