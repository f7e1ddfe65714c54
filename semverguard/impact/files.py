"""Finding and reading the Python files of the client that `impact` looks at."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from semverguard.errors import SemverguardError
from semverguard.impact.report import Unread
from semverguard.impact.sources import CURE, Source, read_source
from semverguard.trees.tree import MAX_FILE_BYTES

_SUFFIXES = (".py", ".pyw")
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_INSTALLED = {"site-packages", "dist-packages", "node_modules", "__pycache__", "__pypackages__"}


def read_client(folder: Path, given: str, excluded: Sequence[str]) -> list[Source | Unread]:
    """Files are named as they are reached from `folder`, where `given` starts."""
    top = folder / given
    if not given or not os.path.exists(top):  # noqa: PTH110 (A name that is too long is absent.)
        raise SemverguardError("no such file or folder. Check the path.", given or '""')
    problems: list[OSError] = []
    paths = list(_walk(top, given, excluded, problems)) if top.is_dir() else [top]
    files = [_read(path, _name(path, folder)) for path in paths]
    files += [_unreadable(_name(Path(error.filename), folder), error) for error in problems]
    if not files:
        cure = "Name the folder of the code that uses the library"
        raise SemverguardError(
            f"holds no Python file. {cure}{', or exclude less' * bool(excluded)}.", given
        )
    return files


def _walk(
    top: Path, given: str, excluded: Sequence[str], problems: list[OSError]
) -> Iterator[Path]:
    patterns = [pattern.removeprefix("./").rstrip("/") for pattern in excluded]

    def is_wanted(path: Path) -> bool:
        inner = path.relative_to(top)
        names = path.name, inner.as_posix(), Path(given, inner).as_posix()
        return not any(fnmatchcase(name, pattern) for name in names for pattern in patterns)

    for name, subfolders, names in os.walk(top, onerror=problems.append):
        folder = Path(name)
        if folder != top and _ENVIRONMENT_MARKS.intersection([*subfolders, *names]):
            subfolders.clear()
            continue
        subfolders[:] = [
            each
            for each in sorted(subfolders)
            if not each.startswith(".") and each not in _INSTALLED and is_wanted(folder / each)
        ]
        code = (each for each in sorted(names) if each.lower().endswith(_SUFFIXES))
        yield from filter(is_wanted, (folder / each for each in code if each[0] != "."))


def _read(path: Path, name: str) -> Source | Unread:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            limit = MAX_FILE_BYTES // 2**20
            return Unread(name, None, f"is over the limit of {limit} MiB. Split it, {CURE}")
        if not path.is_file():
            return Unread(name, None, f"is not a regular file. Remove it, {CURE}")
        return read_source(name, absolute(path), path.read_bytes())
    except OSError as error:
        return _unreadable(name, error)


def absolute(path: Path) -> str:
    """Links are not followed: a module is where it is imported from."""
    return Path(os.path.normpath(path)).as_posix()


def _unreadable(name: str, error: OSError) -> Unread:
    return Unread(name, None, f"cannot be read ({error.strerror}). Mend that, {CURE}")


def _name(path: Path, folder: Path) -> str:
    plain = Path(absolute(path))
    is_inside = plain.is_relative_to(folder)
    return (plain.relative_to(folder) if is_inside else plain).as_posix()
