"""Other projects' classes, read from their stubs or source and never imported."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from semverguard.errors import SemverguardError
from semverguard.model.api import CONSTRUCTOR, Member, Scope
from semverguard.model.spelling import MODERN_NAMES
from semverguard.model.stdlib import is_stdlib
from semverguard.source.cache import decode_surface, encode_surface, extractor_id
from semverguard.source.compiled import unreadable_class
from semverguard.source.depth import long_chains
from semverguard.source.libraries import described_base
from semverguard.source.resolve.targets import Module
from semverguard.source.summaries import Summaries
from semverguard.source.summarise.summary import Summary
from semverguard.trees.cache import Cache
from semverguard.trees.folder import FolderTree

if TYPE_CHECKING:
    from semverguard.source.resolve.surface import SurfaceBuilder

_BUILTINS = "builtins."
_SIGNATURE = re.compile(
    rb"(?ms)^( *(?:async )?def (?!__init__|__new__)\w+)\(.*?:(?: *#[^\n]*)?\s+\.\.\. *(?:#[^\n]*)?$"
)
_REPEATED = re.compile(rb"(?m)^( *def \w+\(\): .*\n)\1+")
# typeshed lists the methods that a visitor's subclasses may define, though the class has none.
_ONLY_HINTED = re.compile(r"ast\.NodeVisitor\.visit_(?!Constant)")
_OVERLOAD = re.compile(rb"(?m)^ *@overload\b.*\n(?!( *@.*\n)* *def __(init|new)__)")

Folders = tuple[Path, ...]


class ForeignCode:
    """The standard library as typeshed describes it, so that any Python gives one result."""

    def __init__(self, summaries: Summaries, store: Cache | None) -> None:
        self._summaries, self._store = summaries, store
        self._known: dict[tuple[str, Folders], Scope | None] = {}
        self._builders: dict[Folders, SurfaceBuilder] = {}

    def look_up(self, name: str, folders: Folders = ()) -> Scope | None:
        """A class with all its ancestors and the names that it has, or a module.

        Another distribution's is looked for in `folders`.
        """
        is_standard = is_stdlib(name) or is_stdlib(f"{name}.")
        key = (name, () if is_standard else folders)
        if key not in self._known:
            self._known[key] = None
            self._known[key] = self._standard(name) if is_standard else self._installed(*key)
        return self._known[key]

    def _standard(self, name: str) -> Scope | None:
        if self._store and (found := self._store.get_many(self._namespace, [name])):
            return decode_surface(found[name]).get("")
        module, _, short = name.rpartition(".")
        paths = [name] if module else [_BUILTINS + name, name]
        if module == "typing":  # Its `List` and `Deque` only stand for classes.
            modern = MODERN_NAMES.get(short, short)
            paths += (f"{home}.{modern}" for home in ("builtins", "collections"))
        scope = next(filter(None, (self._read(path, ()) for path in paths)), None)
        scope = scope and replace(scope, location=None)  # Nobody can be sent to a stub's line.
        if self._store:
            encoded = encode_surface({"": scope} if scope else {})
            self._store.put_many(self._namespace, {name: encoded})
        return scope

    def _installed(self, name: str, folders: Folders) -> Scope | None:
        if described := described_base(name):
            return replace(described, origin=name)
        if not folders:
            return None
        return self._read(name, folders) or unreadable_class(name, folders)

    def _read(self, name: str, folders: Folders) -> Scope | None:
        from semverguard.source.resolve.surface import SurfaceBuilder

        if folders not in self._builders:
            trees = [FolderTree(folder, str(folder), ()) for folder in folders]
            modules = FolderModules([self._typeshed, *trees], self._summaries)
            self._builders[folders] = SurfaceBuilder(modules, None)
        with suppress(SemverguardError), long_chains(name):
            scope = self._builders[folders].class_named(name)
            return scope and self._completed(scope)
        return None

    @cached_property
    def _typeshed(self) -> FolderTree:
        spec = find_spec("typeshed_client")  # Importing it would take longer than all we do here.
        assert spec and spec.origin
        return Outlines(Path(spec.origin).with_name("typeshed"), "typeshed", ())

    @cached_property
    def _namespace(self) -> str:
        stubs = (self._typeshed.root / "builtins.pyi").stat()
        return f"{extractor_id()}-typeshed-{stubs.st_size}-{stubs.st_mtime_ns}"

    def _completed(self, scope: Scope) -> Scope:
        """With what its built-in and described bases give it, which the resolver leaves out."""
        bases = [base.removeprefix(_BUILTINS) for base in scope.bases]
        members = {
            name: Member(
                each.kind, each.role, signature=each.signature if name == CONSTRUCTOR else None
            )
            for name, each in scope.members.items()
            if not _ONLY_HINTED.match(each.origin or "")
        }
        outside = (base for base in scope.bases if "." not in base or described_base(base))
        for base in filter(None, map(self.look_up, outside)):
            bases += base.bases
            members = {**base.members, **members}
        if scope.open_because and described_base(scope.open_because.subject):
            scope = replace(scope, open_because=None)
        origin = (scope.origin or "").removeprefix(_BUILTINS)
        return replace(scope, origin=origin, bases=tuple(dict.fromkeys(bases)), members=members)


class Outlines(FolderTree):
    """typeshed without its signatures, which are most of its text, but for the constructors'."""

    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        for path, content in super().read_many(paths):
            outline = _SIGNATURE.sub(rb"\1(): ...", _OVERLOAD.sub(b"", content))
            yield path, _REPEATED.sub(rb"\1", outline)

    def content_id(self, path: str) -> str:
        return f"outline of {super().content_id(path)}"


class FolderModules(Mapping[str, Module]):
    """The modules under some folders. Each is looked for only when it is named."""

    def __init__(self, trees: Sequence[FolderTree], summaries: Summaries) -> None:
        self._trees = trees
        self._summaries = summaries
        self._modules: dict[str, Module | None] = {}

    def __getitem__(self, name: str) -> Module:
        if name not in self._modules:
            self._modules[name] = self._find(name)
        if (module := self._modules[name]) is None:
            raise KeyError(name)
        return module

    def __iter__(self) -> Iterator[str]:
        return (name for name, module in self._modules.items() if module)

    def __len__(self) -> int:
        return len(list(self))

    def _find(self, name: str) -> Module | None:
        if not all(map(str.isidentifier, name.split("."))):
            return None
        stem = name.replace(".", "/")
        paths = (f"{stem}/__init__.pyi", f"{stem}/__init__.py", f"{stem}.pyi", f"{stem}.py")
        for tree, path in product(self._trees, paths):
            if (tree.root / path).is_file():
                return Module(name, path, partial(self._summary, tree, path), "/__init__." in path)
        folders = (tree.root / stem for tree in self._trees)
        is_namespace = any(each.is_dir() and not any(each.glob("__init__.*")) for each in folders)
        return Module(name, None, Summary, is_package=True) if is_namespace else None

    def _summary(self, tree: FolderTree, path: str) -> Summary:
        summary = self._summaries.get(tree, path)
        if summary.problem:
            raise SemverguardError(summary.problem.message, path, summary.problem.line)
        return summary
