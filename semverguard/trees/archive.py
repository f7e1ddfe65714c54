"""Wheels and sdists, read in memory."""

import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from semverguard.errors import SemverguardError
from semverguard.trees.tree import BINARIES, CYTHON, NATIVE_SOURCES, MemoryTree, blob_id

MAX_KEPT_BYTES = 512 * 2**20
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_ENTRIES = 200_000
_ZIP_SUFFIXES = (".whl", ".zip")
_TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
MAX_NATIVE_BYTES = 4 * 2**20  # A larger file of C is generated, and its checksum will do.
# Other files are listed but not unpacked, save C and notebooks while there is room.
_TEXT_SUFFIXES = (
    *(".py", ".pyi", ".pbtxt", ".rst", ".md", ".mdx", ".markdown", ".qmd", ".inc", ".txt"),
    *(".toml", ".cfg", ".yaml", ".yml", ".in", ".ini", "Makefile", ".build", ".gitignore"),
    *("METADATA", "PKG-INFO"),
)
_VERSION_FILES = ("version", "version.txt")
_LIBRARY_FOLDER = re.compile(r"^[^/]+\.data/(?:pure|plat)lib/")


class _Entry(NamedTuple):
    name: str
    size: int
    read: Callable[[], bytes]
    checksum: Callable[[], str]


def is_archive(name: str) -> bool:
    return name.lower().endswith(_ZIP_SUFFIXES + _TAR_SUFFIXES)


class ArchiveTree(MemoryTree):
    """An archive's files, without the one top folder that an sdist has."""

    def __init__(self, path: Path, opener: Callable[[], IO[bytes]] | None = None) -> None:
        """`opener` gives the bytes of one that is not on disk."""
        self.label = path.name
        self._path, self._open = path, opener or (lambda: path.open("rb"))
        files: dict[str, bytes] = {}
        checksums: dict[str, str] = {}
        is_wheel = path.suffix.lower() == ".whl"
        native = CYTHON if is_wheel else NATIVE_SOURCES  # A wheel's headers build nothing in it.
        kept_bytes, room = 0, MAX_KEPT_BYTES // 4
        with self._entries() as entries:
            for count, (name, size, read, checksum) in enumerate(entries, 1):
                kept = name.endswith(_TEXT_SUFFIXES) or Path(name).name.lower() in _VERSION_FILES
                if kept:
                    self.refuse_oversized(name, size)
                    kept_bytes += size
                if kept_bytes > MAX_KEPT_BYTES or count > MAX_ENTRIES:
                    limit = f"{MAX_KEPT_BYTES >> 20} MiB of source or {MAX_ENTRIES} files"
                    raise _too_large(path, limit)
                if name.endswith((*native, ".ipynb")) and size <= min(room, MAX_NATIVE_BYTES):
                    kept, room = True, room - size
                if not kept and name.endswith((*native, *BINARIES)):
                    checksums[name] = checksum()
                files[name] = read() if kept else b""
        self._shown = _as_installed(files) if is_wheel else _without_top_folder(files)
        super().__init__({self._shown[name]: files[name] for name in files}, path.name)
        self._checksums = {self._shown[name]: each for name, each in checksums.items()}

    def content_id(self, path: str) -> str:
        return self._checksums.get(path) or blob_id(self._files[path])

    def read_whole(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        wanted, total = set(paths), 0
        with self._entries() as entries:
            for name, size, read, _ in entries:
                if (total := total + size) > MAX_UNPACKED_BYTES:
                    raise _too_large(self._path, f"{MAX_UNPACKED_BYTES >> 30} GiB unpacked")
                if self._shown[name] in wanted:
                    yield self._shown[name], read()

    @contextmanager
    def _entries(self) -> Iterator[Iterator[_Entry]]:
        path = self._path
        try:
            with self._open() as file:
                yield _zip(file) if path.name.lower().endswith(_ZIP_SUFFIXES) else _tar(file, path)
        except FileNotFoundError as error:
            raise SemverguardError("no such file. Check the path.", str(path)) from error
        except (
            OSError,
            EOFError,
            RuntimeError,  # How zipfile reports encryption and unknown compression.
            ValueError,
            lzma.LZMAError,
            tarfile.TarError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            reason = str(error).partition("\n")[0].rstrip(":")
            raise SemverguardError(
                f"is not a whole wheel or sdist ({reason}). Build or download it again.", str(path)
            ) from error


def _as_installed(names: Collection[str]) -> dict[str, str]:
    return {name: _LIBRARY_FOLDER.sub("", name) for name in names}


def _without_top_folder(names: Collection[str]) -> dict[str, str]:
    tops = {name.partition("/")[0] for name in names}
    is_wrapped = len(tops) == 1 and min(tops) not in names
    if is_wrapped and f"{min(tops)}/__init__.py" not in names:
        return {name: name.partition("/")[2] for name in names}
    return {name: name for name in names}


def _zip(file: IO[bytes]) -> Iterator[_Entry]:
    with zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            if not entry.is_dir():
                name = entry.filename.removeprefix("./")
                checksum = partial(str, f"{entry.CRC} {entry.file_size}")  # No need to unpack it.
                yield _Entry(name, entry.file_size, partial(archive.read, entry), checksum)


def _tar(file: IO[bytes], path: Path) -> Iterator[_Entry]:
    def read(entry: tarfile.TarInfo) -> bytes:
        content = archive.extractfile(entry)
        return content.read() if content else b""

    def checksum(entry: tarfile.TarInfo) -> str:
        crc, content = 0, archive.extractfile(entry)
        while piece := content and content.read(2**20):
            crc = zlib.crc32(piece, crc)
        return f"{crc} {entry.size}"  # As a zip has it.

    with tarfile.open(fileobj=file) as archive:
        for entry in archive:
            # Skipping an entry means decompressing it, so its size counts too.
            if entry.offset_data + entry.size > MAX_UNPACKED_BYTES:
                raise _too_large(path, f"{MAX_UNPACKED_BYTES >> 30} GiB unpacked")
            if entry.isfile():
                name = entry.name.removeprefix("./")
                yield _Entry(name, entry.size, partial(read, entry), partial(checksum, entry))


def _too_large(path: Path, limit: str) -> SemverguardError:
    return SemverguardError(
        f"is over the limit of {limit}. Unpack it, and give the folder.", str(path)
    )
