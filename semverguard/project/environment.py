"""Where a Python environment keeps its packages. The interpreter is not run."""

import os
import shutil
from pathlib import Path

from semverguard.errors import SemverguardError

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
    path = folder / python if (folder / python).exists() else Path(shutil.which(python) or python)
    homes = [path] if path.is_dir() else [path.parent, path.parent.parent] * path.exists()
    if found := next(filter(None, map(_within, homes)), None):
        return found
    cure = "Give --python an interpreter, or the folder of a virtual environment."
    raise SemverguardError(f"has no site-packages. {cure}", python)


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
