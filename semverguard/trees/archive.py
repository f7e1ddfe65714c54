"""Wheels and sdists, read in memory."""

import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from semverguard.errors import SemverguardError
from semverguard.trees.tree import MemoryTree

MAX_KEPT_BYTES = 512 * 2**20
MAX_UNPACKED_TAR_BYTES = 4 * 2**30
MAX_ENTRIES = 200_000
_ZIP_SUFFIXES = (".whl", ".zip")
_TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
# Other files are listed but not unpacked: a compiled module matters by its name alone.
_TEXT_SUFFIXES = (
    *(".py", ".pyi", ".pbtxt", ".rst", ".md", ".mdx", ".inc", ".txt"),
    *(
        ".toml",
        ".cfg",
        ".yaml",
        ".yml",
        ".in",
        ".ini",
        "Makefile",
        ".build",
        ".gitignore",
        "METADATA",
        "PKG-INFO",
    ),
)
_VERSION_FILES = ("version", "version.txt")
_LIBRARY_FOLDER = re.compile(r"^[^/]+\.data/(?:pure|plat)lib/")

_Entry = tuple[str, int, Callable[[], bytes]]


def is_archive(name: str) -> bool:
    return name.lower().endswith(_ZIP_SUFFIXES + _TAR_SUFFIXES)


def read_archive(path: Path) -> MemoryTree:
    """The archive's files, without the one top folder that an sdist has."""
    files: dict[str, bytes] = {}
    tree = MemoryTree(files, path.name)
    is_zip = path.name.lower().endswith(_ZIP_SUFFIXES)
    kept_bytes = 0
    try:
        for count, (name, size, read) in enumerate((_zip if is_zip else _tar)(path), 1):
            kept = name.endswith(_TEXT_SUFFIXES) or Path(name).name.lower() in _VERSION_FILES
            if kept:
                tree.refuse_oversized(name, size)
                kept_bytes += size
            if kept_bytes > MAX_KEPT_BYTES or count > MAX_ENTRIES:
                raise _too_large(
                    path, f"{MAX_KEPT_BYTES >> 20} MiB of source or {MAX_ENTRIES} files"
                )
            files[name.removeprefix("./")] = read() if kept else b""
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
    is_wheel = path.suffix.lower() == ".whl"
    return MemoryTree((_as_installed if is_wheel else _without_top_folder)(files), path.name)


def _as_installed(files: dict[str, bytes]) -> dict[str, bytes]:
    return {_LIBRARY_FOLDER.sub("", name): content for name, content in files.items()}


def _without_top_folder(files: dict[str, bytes]) -> dict[str, bytes]:
    tops = {name.partition("/")[0] for name in files}
    if len(tops) != 1 or tops <= files.keys() or f"{min(tops)}/__init__.py" in files:
        return files
    return {name.partition("/")[2]: content for name, content in files.items()}


def _zip(path: Path) -> Iterator[_Entry]:
    with zipfile.ZipFile(path) as archive:
        for entry in archive.infolist():
            if not entry.is_dir():
                yield entry.filename, entry.file_size, partial(archive.read, entry)


def _tar(path: Path) -> Iterator[_Entry]:
    def read(entry: tarfile.TarInfo) -> bytes:
        file = archive.extractfile(entry)
        return file.read() if file else b""

    with tarfile.open(path) as archive:
        for entry in archive:
            # Skipping an entry means decompressing it, so its size counts too.
            if entry.offset_data + entry.size > MAX_UNPACKED_TAR_BYTES:
                raise _too_large(path, f"{MAX_UNPACKED_TAR_BYTES >> 30} GiB unpacked")
            if entry.isfile():
                yield entry.name, entry.size, partial(read, entry)


def _too_large(path: Path, limit: str) -> SemverguardError:
    return SemverguardError(
        f"is over the limit of {limit}. Unpack it, and give the folder.", str(path)
    )
