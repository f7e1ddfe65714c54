"""What every tree offers: paths and bytes."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import groupby

from semverguard.errors import SemverguardError

MAX_FILE_BYTES = 32 * 2**20
BINARIES = (".so", ".pyd")
CYTHON = (".pyx", ".pxd", ".pxi", ".pyx.in", ".pxd.in", ".pxi.in", ".pyx.tp", ".pxd.tp")
C_FAMILY = (
    *(".c", ".cc", ".cpp", ".cxx", ".c.src", ".cu", ".m", ".mm", ".i", ".f", ".f90", ".pyf"),
    *(".h", ".hh", ".hpp", ".hxx", ".h.src", ".cuh", ".inl", ".ipp"),
)
NATIVE_SOURCES = (*CYTHON, *C_FAMILY, ".rs")  # What compiled modules are made from.


class Tree(ABC):
    """A read-only set of files. Paths use `/`, and are relative to the project's root."""

    label: str  # How messages name it: a ref, "working tree", or a path.
    prefix: str = ""  # The project's folder within its repository: "" or "libs/core/".
    paths: Collection[str]
    # What cannot be read: each submodule that is not at hand, with its commit, and each link that
    # leads to nothing here. A link has the commit of the submodule that it leads into, or "".
    unread: Mapping[str, str] = {}
    submodules: Collection[str] = ()  # All of them, whether or not they are read.
    # At a commit: each link, with every path in the repository whose edit would change it.
    needs: Collection[tuple[str, str]] = ()

    @abstractmethod
    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Each path with its content, in the order given."""

    @abstractmethod
    def content_id(self, path: str) -> str:
        """Equal ids mean equal bytes, in any tree."""

    def read_whole(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """As `read_many`, in any order, and also what no reader needs, such as binaries."""
        return self.read_many(paths)

    def is_ignored_above(self, path: str) -> bool:
        """Whether git ignores a path by rules that may stand above the project's folder."""
        return False

    def read(self, path: str) -> bytes:
        [(_, content)] = self.read_many([path])
        return content

    def error(self, message: str, path: str, line: int | None = None) -> SemverguardError:
        """An error about one file, which says on which side the file is."""
        return SemverguardError(f"(in {self.label}) {message}", self.prefix + path, line)

    def refuse_oversized(self, path: str, size: int) -> None:
        if size > MAX_FILE_BYTES:
            limit = MAX_FILE_BYTES // 2**20
            raise self.error(f"is over the limit of {limit} MiB for one file. Split it.", path)


class MemoryTree(Tree):
    """Files that are already in memory."""

    def __init__(self, files: dict[str, bytes], label: str) -> None:
        self.label = label
        self.paths = self._files = files

    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        return ((path, self._files[path]) for path in paths)

    def content_id(self, path: str) -> str:
        return blob_id(self._files[path])


class Overlay(Tree):
    """One tree's files, with some that it lacks taken from another."""

    def __init__(self, top: Tree, beneath: Tree, lacking: Iterable[str]) -> None:
        self.label = top.label
        self.prefix = top.prefix
        self.unread, self.submodules = top.unread, top.submodules
        self._top = top
        holders = {path: beneath for path in lacking if path in beneath.paths}
        holders.update(dict.fromkeys(top.paths, top))
        self.paths = self._holders = dict(sorted(holders.items()))

    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        for holder, run in groupby(paths, self._holders.__getitem__):
            yield from holder.read_many(run)

    def content_id(self, path: str) -> str:
        return self._holders[path].content_id(path)

    def is_ignored_above(self, path: str) -> bool:
        return self._top.is_ignored_above(path)


def blob_id(content: bytes, algorithm: str = "sha1") -> str:
    """The id that git would give, so that a file on disk and its twin at a ref are read once."""
    header = b"blob %d\0" % len(content)
    return hashlib.new(algorithm, header + content, usedforsecurity=False).hexdigest()
