"""Reading the API of trees from their Python source."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING

from semverguard.model.api import (
    Member,
    Surface,
)
from semverguard.model.scripts import Command
from semverguard.source.cache import (
    decode_surface,
    encode_surface,
    extractor_id,
)
from semverguard.source.foreign import ForeignCode
from semverguard.source.importable import Source
from semverguard.source.native import NativeFiles
from semverguard.source.pythons import Python
from semverguard.source.summaries import Summaries
from semverguard.source.tree_reader import TreeReader
from semverguard.trees.cache import Cache
from semverguard.trees.tree import Tree
from semverguard.workers import at_once, free_cores

if TYPE_CHECKING:
    pass

_FILES_WORTH_A_WORKER = 50
_Scripts = Mapping[str, Command]


class SourceReader:
    """Summarises each distinct file once, however many trees it is asked to read."""

    def __init__(
        self, cache: Cache | None = None, progress: Callable[[int, int], None] | None = None
    ) -> None:
        self._summaries = Summaries(cache, progress)
        self._native = NativeFiles(cache)
        self._surfaces = cache and cache.sibling("surfaces")
        self.foreign = ForeignCode(self._summaries, self._surfaces)

    def read(
        self,
        trees: Sequence[Tree],
        packages: Sequence[str] = (),
        private: Sequence[str] = (),
        allows_unparsed: bool = False,
    ) -> list[Source | None]:
        """The API of each tree, or None where it holds no package. `private` matches modules."""
        sides = [self._reader(tree, packages, private) for tree in trees]
        sources = self._sources(sides)
        for source in () if allows_unparsed else filter(None, sources):
            source.refuse_unparsed()
        return sources

    def read_among(
        self,
        trees: Sequence[Tree],
        siblings: Sequence[Sequence[Tree]],
        packages: Sequence[str],
        private: Sequence[str],
    ) -> list[Source | None]:
        """As `read`, but names are followed into the other projects that go with each tree."""
        sides = [self._reader(tree, packages, private) for tree in trees]
        for side, others in zip(sides, siblings, strict=True):
            side.siblings = list(map(self._reader, others))
        return self._sources(sides)

    def read_part(
        self, tree: Tree, scopes: Collection[str], packages: Sequence[str] = ()
    ) -> Source | None:
        """Only the modules that hold these dotted names. No file is read until it is needed."""
        return self._sources([self._reader(tree, packages)], scopes)[0]

    def version_in(self, tree: Tree, path: str, names: Sequence[str]) -> tuple[str, str] | None:
        """The version in the first of these names that has one, and the file that spells it."""
        content = tree.read(path)
        # Spares summarising a large module for names that it might have used.
        present = [name for name in names if name.encode() in content]
        return self._reader(tree).version_in(path, present) if present else None

    def _reader(
        self, tree: Tree, packages: Sequence[str] = (), private: Sequence[str] = ()
    ) -> TreeReader:
        return TreeReader(tree, packages, private, self._summaries, self._native)

    def _sources(
        self, sides: list[TreeReader], scopes: Collection[str] | None = None
    ) -> list[Source | None]:
        with_code = [side for side in sides if side.roots]
        if scopes is None:
            surfaces, scripts = self._whole(with_code)
        else:
            surfaces, scripts = {side: side.surface(scopes) for side in with_code}, {}

        def read_for(side: TreeReader, python: Python) -> Source | None:
            return self._sources([side.for_python(python)], scopes)[0]

        return [
            side.source(
                surfaces.get(side),
                scripts.get(side, {}),
                cache(partial(read_for, side)),
                scopes is None,
            )
            for side in sides
        ]

    def _whole(
        self, sides: list[TreeReader]
    ) -> tuple[dict[TreeReader, Surface], dict[TreeReader, _Scripts]]:
        stored = {
            side: (found, side.scripts(self._surfaces))
            for side in sides
            if (found := self._recall(side))
        }
        unknown = [side for side in sides if side not in stored]
        readers = (each for side in unknown for each in (side, *side.siblings))
        self._summaries.prepare([(each.tree, each.likely_files) for each in readers])
        surfaces: dict[TreeReader, Surface] = {}
        members: dict[bytes, Member] = {}

        def resolve(side: TreeReader) -> tuple[bytes, _Scripts]:
            """What it notes is lost with a worker, so that side comes back by its encoding."""
            surfaces[side] = side.surface()
            encoded = encode_surface(surfaces[side], members)
            self._remember(side, encoded)
            return encoded, side.scripts(self._surfaces)

        jobs = [partial(resolve, side) for side in unknown]
        is_large = all(len(side.likely_files) >= _FILES_WORTH_A_WORKER for side in unknown)
        if unknown:  # Loaded before any fork, its code is in memory once.
            import_module("semverguard.source.resolve.surface")
        resolved = at_once(jobs) if is_large and free_cores() > 1 else [job() for job in jobs]
        stored.update(zip(unknown, resolved, strict=True))
        # Decoded last, a side takes the members that it has alike from those resolved here.
        for side, (encoded, _) in stored.items():
            if side not in surfaces:
                surfaces[side] = decode_surface(encoded, members)
        return surfaces, {side: scripts for side, (_, scripts) in stored.items()}

    def _recall(self, side: TreeReader) -> bytes | None:
        if self._surfaces is None:
            return None
        return self._surfaces.get_many(extractor_id(), [side.key]).get(side.key)

    def _remember(self, side: TreeReader, encoded: bytes) -> None:
        readers = (side, *side.siblings)
        if self._surfaces and all(each.files_read.issubset(each.likely_files) for each in readers):
            self._surfaces.put_many(extractor_id(), {side.key: encoded})
