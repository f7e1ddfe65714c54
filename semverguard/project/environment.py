"""Where a Python environment keeps its packages and its interpreter. Nothing is run."""

import os
import shutil
import sys
from pathlib import Path

from semverguard.errors import SemverguardError

_PROGRAMS = ("bin/python", "Scripts/python.exe", "python.exe")
_LAYOUTS = (
    "lib/*/site-packages",
    "Lib/site-packages",
    "lib/*/dist-packages",
    "local/lib/*/dist-packages",
)


def package_folders(python: str | None, folder: Path, project_root: Path) -> list[Path]:
    """Of `python`, an interpreter or an environment. Else of VIRTUAL_ENV, or of .venv."""
    if python is None:
        active = [Path(named)] if (named := os.getenv("VIRTUAL_ENV")) else []
        return next(filter(None, map(_within, [*active, project_root / ".venv"])), [])
    path = _named(python, folder)
    homes = [path] if path.is_dir() else [path.parent, path.parent.parent] * path.exists()
    if found := next(filter(None, map(_within, homes)), None):
        return found
    holds_modules = any(path.glob("*.py")) or any(path.glob("*/__init__.py"))
    if holds_modules and not (path / "__init__.py").exists():
        return [path]  # The packages themselves.
    cure = "Give --python an interpreter, or the folder of a virtual environment."
    raise SemverguardError(f"has no site-packages. {cure}", python)


def interpreter(python: str | None, folder: Path, project_root: Path) -> Path:
    """That of the environment which `package_folders` reads. Failing that, our own."""
    if python is None:
        homes = [Path(os.getenv("VIRTUAL_ENV") or project_root / ".venv"), project_root / ".venv"]
    elif (folder / python).is_dir():
        homes = [folder / python]
    else:
        return _named(python, folder).absolute()
    programs = (home / program for home in homes for program in _PROGRAMS)
    # Not resolved: a virtual environment's python is a link.
    return next(filter(Path.is_file, programs), Path(sys.executable)).absolute()


def _named(python: str, folder: Path) -> Path:
    return folder / python if (folder / python).exists() else Path(shutil.which(python) or python)


def _within(home: Path) -> list[Path]:
    folders = [folder for layout in _LAYOUTS for folder in sorted(home.glob(layout))]
    if not folders and any(home.glob("*.dist-info")):  # As `pip install --target` leaves it.
        folders = [home]
    # An editable install names its source folder in a .pth file.
    files = [file for folder in folders for file in sorted(folder.glob("*.pth")) if file.is_file()]
    named = (
        file.parent / line
        for file in files
        for line in file.read_text("utf-8", "replace").splitlines()
    )
    return folders + [path for path in named if os.path.isdir(path)]  # noqa: PTH112 (It never raises.)
