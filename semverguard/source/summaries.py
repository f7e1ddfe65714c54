"""Getting each distinct file summarised once: from the cache, here, or in worker processes."""

import os
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

import msgspec

from semverguard.source import stored
from semverguard.source.summarise.summary import Summary
from semverguard.trees.cache import Cache
from semverguard.trees.tree import Tree

# Below this much source for each, starting workers costs more than they save.
_BYTES_PER_WORKER = 400_000
_MAX_WORKERS = 8
_CHUNKS_PER_WORKER = 16

Wanted = Sequence[tuple[Tree, Sequence[str]]]


class Summaries:
    def __init__(self, store: Cache | None, progress: Callable[[int, int], None] | None) -> None:
        self._store = store
        self._progress = progress
        self._encoded: dict[str, bytes] = {}
        self._decoded: dict[str, Summary] = {}
        self._arrivals: Iterator[str] = iter(())
        self._decoder = msgspec.msgpack.Decoder(Summary)

    def get(self, tree: Tree, path: str) -> Summary:
        content_id = tree.content_id(path)
        if content_id not in self._decoded:
            if content_id not in self._encoded and content_id not in self._arrivals:
                list(self._summarise([(tree, [path])]))
            self._decoded[content_id] = self._decoder.decode(self._encoded[content_id])
        return self._decoded[content_id]

    def recall(self, content_ids: Iterable[str]) -> list[str]:
        """Take from the cache, in one query, those that it has. Gives the ids that it added."""
        missing = [content_id for content_id in content_ids if content_id not in self._encoded]
        if not (self._store and missing):
            return []
        found = self._store.get_many(stored.extractor_id(), missing)
        self._encoded.update(found)
        return list(found)

    @contextmanager
    def expecting(self, wanted: Wanted) -> Iterator[None]:
        """Summarise many files in one go. Workers go on with later ones while `get` serves."""
        with closing(self._summarise(wanted)) as self._arrivals:
            yield
            list(self._arrivals)

    def _summarise(self, wanted: Wanted) -> Generator[str, None, None]:
        """Yields each content id once its summary is known."""
        places: dict[str, tuple[Tree, str]] = {}
        for tree, paths in wanted:
            for path in paths:
                places.setdefault(tree.content_id(path), (tree, path))
        yield from self.recall(places)
        sources: dict[str, bytes] = {}
        for tree, _ in wanted:
            ids = [i for i in places if i not in self._encoded and places[i][0] is tree]
            contents = tree.read_many([places[content_id][1] for content_id in ids])
            sources.update(zip(ids, (content for _, content in contents), strict=True))
        fresh: dict[str, bytes] = {}
        with closing(_summarise_all(list(sources.values()))) as results:
            for content_id, encoded in zip(sources, results, strict=True):
                fresh[content_id] = self._encoded[content_id] = encoded
                if self._progress:
                    self._progress(len(fresh), len(sources))
                yield content_id
        if self._store and fresh:
            self._store.put_many(stored.extractor_id(), fresh)


def _summarise_all(sources: list[bytes]) -> Generator[bytes, None, None]:
    if not sources:
        return
    from semverguard.source.summarise.module import encoded_summary

    # Only a fork starts quickly, and without running the main module of the program again.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    workers = min(cores, _MAX_WORKERS, sum(map(len, sources)) // _BYTES_PER_WORKER)
    done = 0
    if workers > 1:
        from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
        from multiprocessing import get_context

        chunk = max(1, len(sources) // (workers * _CHUNKS_PER_WORKER))
        try:
            with ProcessPoolExecutor(workers, get_context("fork")) as pool:
                for encoded in pool.map(encoded_summary, sources, chunksize=chunk):
                    done += 1
                    yield encoded
        except (OSError, NotImplementedError, BrokenProcessPool):
            pass  # A sandbox may allow no processes or semaphores; the work is then done here.
    yield from map(encoded_summary, sources[done:])
