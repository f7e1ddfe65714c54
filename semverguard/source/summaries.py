"""Getting each distinct file summarised once: from the cache, here, or in worker processes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from semverguard.errors import SemverguardError
from semverguard.source.cache import extractor_id
from semverguard.source.pythons import Python
from semverguard.source.summarise.summary import Summary
from semverguard.trees.cache import Cache
from semverguard.trees.tree import Tree
from semverguard.workers import free_cores, in_turns

if TYPE_CHECKING:
    from semverguard.source.parsing.unchanged_functions import Memory

# Below this much source for each, starting workers costs more than they save.
_BYTES_PER_WORKER = 200_000
_COST_OF_ANOTHER_VERSION = 0.4

Wanted = Sequence[tuple[Tree, Sequence[str]]]
Progress = Callable[[int, int], None]


class _File(NamedTuple):
    path: str
    versions: dict[str, bytes]  # By content id.

    @property
    def cost(self) -> float:
        first, *others = map(len, self.versions.values())
        return first + sum(others) * _COST_OF_ANOTHER_VERSION


class Summaries:
    def __init__(self, store: Cache | None, progress: Progress | None) -> None:
        self._store = store
        self._progress = progress
        self._encoded: dict[str, bytes] = {}
        self._decoded: dict[str, Summary] = {}
        self._memories: dict[str, Memory] = {}  # By path.
        self._decoder = msgspec.msgpack.Decoder(Summary)

    def get(self, tree: Tree, path: str) -> Summary:
        content_id = tree.content_id(path)
        if content_id not in self._encoded:
            self.prepare([(tree, [path])])
        return self._decode(content_id)

    def get_for(self, python: Python, tree: Tree, path: str) -> Summary:
        """For the few files that test the Python's version. The others read alike on all."""
        from semverguard.source.libraries import all_libraries
        from semverguard.source.summarise.module import encoded_summary

        key = f"{tree.content_id(path)} for {python}"
        self.recall([key])
        if key not in self._encoded:
            self._keep({key: encoded_summary(tree.read(path), None, all_libraries(), python)})
        return self._decode(key)

    def _decode(self, key: str) -> Summary:
        if key not in self._decoded:
            self._decoded[key] = self._decoder.decode(self._encoded[key])
        return self._decoded[key]

    def recall(self, content_ids: Iterable[str]) -> None:
        """Take from the cache, in one query, those that it has."""
        missing = [content_id for content_id in content_ids if content_id not in self._encoded]
        if self._store and missing:
            self._encoded.update(self._store.get_many(extractor_id(), missing))

    def prepare(self, wanted: Wanted) -> None:
        """Summarise many files in one go. The versions of a file go to the same worker."""
        self.recall(tree.content_id(path) for tree, paths in wanted for path in paths)
        versions: dict[str, dict[str, bytes]] = defaultdict(dict)
        met: set[str] = set()
        for tree, paths in wanted:
            ids = {tree.content_id(path): path for path in paths}
            unread = [path for i, path in ids.items() if i not in self._encoded and i not in met]
            for path, content in tree.read_many(unread):
                versions[path][tree.content_id(path)] = content
            met.update(ids)
        if not versions:
            return
        files = sorted((_File(*pair) for pair in versions.items()), key=lambda file: -file.cost)
        worth = int(sum(file.cost for file in files) // _BYTES_PER_WORKER)
        count = max(1, min(free_cores(), worth, len(files)))
        results = in_turns(self._summarise, files, count, self._progress)
        self._keep({key: encoded for each in results for key, encoded in each.items()})

    def _keep(self, fresh: dict[str, bytes]) -> None:
        self._encoded.update(fresh)
        if self._store:
            self._store.put_many(extractor_id(), fresh)

    def _summarise(self, file: _File) -> dict[str, bytes]:
        from semverguard.source.libraries import all_libraries
        from semverguard.source.summarise.module import encoded_summary

        path, versions = file
        # A path that comes up again is likely to go on doing so, as in a history.
        memory = self._memories.get(path, {} if len(versions) > 1 else None)
        self._memories.setdefault(path, {})
        try:
            return {
                content_id: encoded_summary(source, memory, all_libraries())
                for content_id, source in versions.items()
            }
        except MemoryError:
            cure = "Give semverguard more memory, or split the file."
            raise SemverguardError(f"ran out of memory while it was read. {cure}", path) from None
