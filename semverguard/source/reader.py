"""Reading the API of trees from their Python source."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, partial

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
        encoded = {side: found for side in sides if (found := self._recall(side))}
        scripts = {side: side.scripts(self._surfaces) for side in encoded}
        unknown = [side for side in sides if side not in encoded]
        readers = (each for side in unknown for each in (side, *side.siblings))
        self._summaries.prepare([(each.tree, each.likely_files) for each in readers])
        surfaces: dict[TreeReader, Surface] = {}

        def resolve_here(side: TreeReader) -> tuple[bytes, _Scripts]:
            surfaces[side] = side.surface()
            return b"", side.scripts(self._surfaces)

        def resolve_in_worker(side: TreeReader) -> tuple[bytes, _Scripts]:
            return self._remembered(side, side.surface(), None), side.scripts(self._surfaces)

        is_large = all(len(side.likely_files) >= _FILES_WORTH_A_WORKER for side in unknown)
        if unknown and is_large and free_cores() > 1:
            jobs = [partial(resolve_in_worker, side) for side in unknown[1:]]
            results = at_once([partial(resolve_here, unknown[0]), *jobs])
        else:
            results = list(map(resolve_here, unknown))
        for side, result in zip(unknown, results, strict=True):
            encoded[side], scripts[side] = result
        # Only now, with the workers and their memory gone. A side that is decoded takes the
        # members that it has alike from those resolved here.
        members: dict[bytes, Member] = {}
        rest = [side for side in sides if side not in surfaces]
        for side, surface in surfaces.items() if rest or self._surfaces else ():
            self._remembered(side, surface, members)
        return surfaces | {side: decode_surface(encoded[side], members) for side in rest}, scripts

    def _recall(self, side: TreeReader) -> bytes | None:
        if self._surfaces is None:
            return None
        return self._surfaces.get_many(extractor_id(), [side.key]).get(side.key)

    def _remembered(
        self, side: TreeReader, surface: Surface, members: dict[bytes, Member] | None
    ) -> bytes:
        encoded = encode_surface(surface, members)
        readers = (side, *side.siblings)
        if self._surfaces and all(each.files_read.issubset(each.likely_files) for each in readers):
            self._surfaces.put_many(extractor_id(), {side.key: encoded})
        return encoded
