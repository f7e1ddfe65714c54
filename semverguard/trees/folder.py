"""Files on disk."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from semverguard.trees.tree import BINARIES, Tree, blob_id


class FolderTree(Tree):
    """The files under `root`: all of them, or only `paths`."""

    def __init__(
        self,
        root: Path,
        label: str,
        paths: Iterable[str] | None = None,
        prefix: str = "",
        hash_algorithm: str = "sha1",
    ) -> None:
        self.root = root
        self.label = label
        self.prefix = prefix
        if paths is None:
            found = {path: (root / path).is_file() for path in walk(root)}
            paths = (path for path, is_file in found.items() if is_file)
            self.unread = {path: "" for path, is_file in found.items() if not is_file}
        self.paths = dict.fromkeys(sorted(paths))
        self.linked: dict[str, Path] = {}  # Where the files that links show really are.
        self._hash_algorithm = hash_algorithm
        self._contents: dict[str, bytes] = {}
        self._ids: dict[str, str] = {}

    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        return ((path, self._content(path)) for path in paths)

    def content_id(self, path: str) -> str:
        if path not in self._ids:
            self._ids[path] = self._hashed(path)
        return self._ids[path]

    def _hashed(self, path: str) -> str:
        if not path.endswith(BINARIES):
            return blob_id(self._content(path), self._hash_algorithm)
        with self._opened(path) as file:  # It may be of any size, and no reader needs it.
            header = b"blob %d\0" % os.fstat(file.fileno()).st_size
            digest = hashlib.new(self._hash_algorithm, header, usedforsecurity=False)
            while piece := file.read(2**20):
                digest.update(piece)
            return digest.hexdigest()

    def _content(self, path: str) -> bytes:
        # Read once, so that an edit in mid-run cannot put new bytes under an old id.
        if path not in self._contents:
            with self._opened(path) as file:
                self.refuse_oversized(path, os.fstat(file.fileno()).st_size)
                self._contents[path] = file.read()
        return self._contents[path]

    @contextmanager
    def _opened(self, path: str) -> Iterator[BinaryIO]:
        try:
            with self.linked.get(path, self.root / path).open("rb") as file:
                yield file
        except OSError as error:
            cure = "Check that it exists, and its permissions."
            raise self.error(f"cannot be read ({error.strerror}). {cure}", path) from error


def walk(root: Path) -> Iterator[str]:
    """Each file and link under `root`, but for hidden folders, caches and virtual environments."""
    for folder, subfolders, names in os.walk(root):
        if "pyvenv.cfg" in names:
            subfolders.clear()
            continue
        subfolders[:] = [
            name
            for name in subfolders
            if not name.startswith(".") and name not in ("__pycache__", "node_modules")
        ]
        relative = Path(folder).relative_to(root).as_posix()
        names += (name for name in subfolders if Path(folder, name).is_symlink())
        yield from (name if relative == "." else f"{relative}/{name}" for name in names)
