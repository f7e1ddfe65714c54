"""Getting each distinct file summarised once: from the cache, here, or in worker processes."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import msgspec

from semverguard.python.summarise.summary import Summary
from semverguard.trees.cache import Cache
from semverguard.trees.tree import Tree

# Below this much source for each, starting workers costs more than they save.
_BYTES_PER_WORKER = 400_000
_MAX_WORKERS = 8
_CHUNKS_PER_WORKER = 16


class Summaries:
    def __init__(self, store: Cache | None, progress: Callable[[int, int], None] | None) -> None:
        self._store = store
        self._progress = progress
        self._known: dict[str, Summary] = {}
        self._decoder = msgspec.msgpack.Decoder(Summary)

    def get(self, tree: Tree, path: str) -> Summary:
        content_id = tree.content_id(path)
        if content_id not in self._known:
            self.prepare([(tree, [path])])
        return self._known[content_id]

    def prepare(self, wanted: Sequence[tuple[Tree, Sequence[str]]]) -> None:
        """Summarise many files in one go."""
        places = {tree.content_id(path): (tree, path) for tree, paths in wanted for path in paths}
        missing = [content_id for content_id in places if content_id not in self._known]
        if self._store and missing:
            for content_id, encoded in self._store.get_many(_extractor_id(), missing).items():
                self._known[content_id] = self._decoder.decode(encoded)
        sources: dict[str, bytes] = {}
        for tree, _ in wanted:
            ids = [i for i in missing if i not in self._known and places[i][0] is tree]
            contents = tree.read_many([places[content_id][1] for content_id in ids])
            sources.update(zip(ids, (content for _, content in contents), strict=True))
        fresh: dict[str, bytes] = {}
        for content_id, encoded in zip(
            sources, _summarise_all(list(sources.values())), strict=True
        ):
            fresh[content_id] = encoded
            self._known[content_id] = self._decoder.decode(encoded)
            if self._progress:
                self._progress(len(fresh), len(sources))
        if self._store and fresh:
            self._store.put_many(_extractor_id(), fresh)


def _summarise_all(sources: list[bytes]) -> Iterator[bytes]:
    if not sources:
        return
    from semverguard.python.summarise.module import encoded_summary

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


@cache
def _extractor_id() -> str:
    """Changes with the Python, and with any edit to the code that makes a summary."""
    folder = Path(__file__).parent
    digest = hashlib.sha256(f"{sys.version} {msgspec.__version__}".encode())
    for file in (
        folder.parent / "model.py",
        folder / "annotations.py",
        *sorted(folder.glob("summarise/*.py")),
    ):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
