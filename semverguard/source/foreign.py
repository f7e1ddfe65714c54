"""Other projects' classes, read from their stubs or source and never imported."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from semverguard.errors import SemverguardError
from semverguard.model.api import Member, Scope
from semverguard.model.spelling import MODERN_NAMES
from semverguard.source import stored
from semverguard.source.depth import long_chains
from semverguard.source.resolve.targets import Module
from semverguard.source.summaries import Summaries
from semverguard.source.summarise.summary import Summary
from semverguard.trees.cache import Cache
from semverguard.trees.folder import FolderTree

if TYPE_CHECKING:
    from semverguard.source.resolve.surface import SurfaceBuilder

_BUILTINS = "builtins."


class ForeignCode:
    """The standard library as typeshed describes it, so that any Python gives one result."""

    def __init__(self, summaries: Summaries, store: Cache | None) -> None:
        self._summaries, self._store = summaries, store
        self._known: dict[str, Scope | None] = {}

    def classes(self, names: Iterable[str]) -> dict[str, Scope]:
        """Those that are classes, each with all its ancestors and the names that it has."""
        wanted = sorted(names)
        missing = [name for name in wanted if name not in self._known]
        if missing and self._store:
            for name, encoded in self._store.get_many(self._namespace, missing).items():
                self._known[name] = stored.decode_surface(encoded).get("")
        fresh = {name: self._class(name) for name in missing if name not in self._known}
        if fresh and self._store:
            surfaces = {name: {"": scope} if scope else {} for name, scope in fresh.items()}
            self._store.put_many(
                self._namespace, {n: stored.encode_surface(s) for n, s in surfaces.items()}
            )
        found = {name: scope for name in wanted if (scope := self._known[name])}
        # Subtyping goes from a class to its ancestors.
        bases = {base for scope in found.values() for base in scope.bases}.difference(wanted)
        return self.classes(bases) | found if bases else found

    def dependencies(self, names: Iterable[str], folders: Sequence[Path]) -> dict[str, Scope]:
        """The classes and modules of other distributions, as far as `folders` hold them."""
        from semverguard.source.resolve.models import described_base
        from semverguard.source.resolve.surface import SurfaceBuilder

        builder = SurfaceBuilder(FolderModules([self._typeshed, *folders], self._summaries), None)
        found = {}
        for name in sorted(names):
            scope = described_base(name)
            with suppress(SemverguardError), long_chains(name):
                scope = scope or (builder.class_named(name) if folders else None)
            if scope:
                found[name] = self._completed(scope)
        return found

    @cached_property
    def _typeshed(self) -> Path:
        spec = find_spec("typeshed_client")  # Importing it would take longer than all we do here.
        assert spec and spec.origin
        return Path(spec.origin).with_name("typeshed")

    @cached_property
    def _namespace(self) -> str:
        stubs = (self._typeshed / "builtins.pyi").stat()
        return f"{stored.extractor_id()}-typeshed-{stubs.st_size}-{stubs.st_mtime_ns}"

    @cached_property
    def _builder(self) -> "SurfaceBuilder":
        from semverguard.source.resolve.surface import SurfaceBuilder

        return SurfaceBuilder(FolderModules([self._typeshed], self._summaries), None)

    def _class(self, name: str) -> Scope | None:
        if name not in self._known:
            self._known[name] = None
            module, _, short = name.rpartition(".")
            paths = [name] if module else [_BUILTINS + name, name]
            if module == "typing":  # Its `List` and `Deque` only stand for classes.
                paths += (
                    f"{home}.{MODERN_NAMES.get(short, short)}"
                    for home in ("builtins", "collections")
                )
            with long_chains("typeshed"):
                scope = next(filter(None, map(self._builder.class_named, paths)), None)
            self._known[name] = scope and self._completed(scope)
        return self._known[name]

    def _completed(self, scope: Scope) -> Scope:
        """With what its built-in bases give it, which the resolver leaves to this step."""
        bases = [base.removeprefix(_BUILTINS) for base in scope.bases]
        members = {name: Member(each.kind, each.role) for name, each in scope.members.items()}
        for base in filter(None, (self._class(base) for base in scope.bases if "." not in base)):
            bases += base.bases
            members = {**base.members, **members}
        origin = (scope.origin or "").removeprefix(_BUILTINS)
        return replace(scope, origin=origin, bases=tuple(dict.fromkeys(bases)), members=members)


class FolderModules(Mapping[str, Module]):
    """The modules under some folders. Each is looked for only when it is named."""

    def __init__(self, roots: Sequence[Path], summaries: Summaries) -> None:
        self._trees = [FolderTree(root, str(root), ()) for root in roots]
        self._summaries = summaries
        self._modules: dict[str, Module | None] = {}

    def __getitem__(self, name: str) -> Module:
        if name not in self._modules:
            self._modules[name] = next(
                filter(None, (self._find(t, name) for t in self._trees)), None
            )
        if (module := self._modules[name]) is None:
            raise KeyError(name)
        return module

    def __iter__(self) -> Iterator[str]:
        return (name for name, module in self._modules.items() if module)

    def __len__(self) -> int:
        return len(list(self))

    def _find(self, tree: FolderTree, name: str) -> Module | None:
        if not all(map(str.isidentifier, name.split("."))):
            return None
        stem = name.replace(".", "/")
        for path in (f"{stem}/__init__.pyi", f"{stem}/__init__.py", f"{stem}.pyi", f"{stem}.py"):
            if (tree.root / path).is_file():
                return Module(name, path, partial(self._summary, tree, path), "/__init__." in path)
        return None

    def _summary(self, tree: FolderTree, path: str) -> Summary:
        summary = self._summaries.get(tree, path)
        if summary.problem:
            raise SemverguardError(summary.problem.message, path, summary.problem.line)
        return summary
