"""A dependency's class that has no source or stub. Its compiled code still holds its names."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from semverguard.model.api import Form, Open, Opening, Scope

_BINARIES = ("so", "pyd")
_MAX_BYTES = 256 * 2**20
_C_STRING = re.compile(rb"(?<!\w)\w++(?=\0)")


def unreadable_class(name: str, folders: Iterable[Path]) -> Scope | None:
    """None where its package is not installed."""
    *modules, short = name.split(".")
    if not modules or not all(map(str.isidentifier, modules)):
        return None
    for folder in folders:
        for depth in range(len(modules), 0, -1):
            path = folder.joinpath(*modules[:depth])
            files = [each for end in _BINARIES for each in _binaries(path, end)]
            if files or path.is_dir() or path.with_suffix(".py").is_file():
                strings = _strings(tuple(files))
                return Scope(
                    Form.CLASS,
                    {},
                    open_because=Open(Opening.FOREIGN_BASE, name),
                    bases_complete=False,
                    # Where the class is not named there, other code makes it.
                    strings=strings if short in strings else frozenset(),
                )
    return None


def _binaries(module: Path, end: str) -> list[Path]:
    """The module itself, or all that a package holds: any of them may define a base."""
    own = (
        *module.parent.glob(f"{module.name}.{end}"),
        *module.parent.glob(f"{module.name}.*.{end}"),
    )
    return sorted(own or module.rglob(f"*.{end}"))


@lru_cache(maxsize=8)
def _strings(files: tuple[Path, ...]) -> frozenset[str]:
    with suppress(OSError):
        if sum(file.stat().st_size for file in files) <= _MAX_BYTES:
            found = (each for file in files for each in _C_STRING.findall(file.read_bytes()))
            return frozenset(map(bytes.decode, found))
    return frozenset()
