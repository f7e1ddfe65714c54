"""Where a project's things are: its root, and `[tool.semverguard]`."""

from pathlib import Path
from typing import Any

from msgspec import Struct

from semverguard.errors import SemverguardError
from semverguard.project.files import POLICY_FILE, PROJECT_FILES, Project
from semverguard.project.selection import table as table_of
from semverguard.trees.folder import FolderTree
from semverguard.trees.git import WORKING_TREE
from semverguard.wording import unknown

VERSION_FIELD = "{version}"
_LISTS = {
    "private": 'module names for private, such as ["pkg.templates"]',
    "packages": 'import names for packages, such as ["pkg"]',
    "projects": 'folders for projects, such as ["packages/*"]',
}
_KEYS = ("goldens", "tag-pattern", "policy", "version-file", "changelog", *_LISTS)


class Settings(Struct, frozen=True):
    """Paths are relative to the project's root."""

    goldens: str | None = None
    packages: tuple[str, ...] = ()
    private: tuple[str, ...] = ()
    tag_pattern: str | None = None
    policy: str | None = None
    version_file: str | None = None
    changelog: str | None = None
    projects: tuple[str, ...] = ()


def find_root(folder: Path) -> Path:
    """The nearest project at or above `folder` in its repository, else the repository's top."""
    if not folder.is_dir():
        raise SemverguardError("no such folder. Check the path.", str(folder))
    folders = [folder, *folder.parents]
    top = next((index for index, path in enumerate(folders) if (path / ".git").exists()), 0)
    for path in folders[:top]:
        if any((path / name).is_file() for name in (*PROJECT_FILES, POLICY_FILE)):
            return path
    return folders[top]


def project_at(folder: Path, prefix: str = "") -> Project:
    """The project files on disk. Errors give their paths after `prefix`."""
    present = [name for name in PROJECT_FILES if (folder / name).is_file()]
    return Project(FolderTree(folder, WORKING_TREE, present, prefix))


def read_settings(pyproject: dict[str, Any]) -> Settings:
    tools = pyproject.get("tool")
    tables = [value for key, value in table_of(tools).items() if key.lower() == "semverguard"]
    if len(tables) > 1:
        raise settings_error("is there twice, in different letter case. Merge the two.")
    table = tables[0] if tables else {}
    if not isinstance(table, dict):
        raise settings_error("must be a table. Write it as a heading with keys beneath it.")
    values: dict[str, Any] = {}
    for typed, value in table.items():
        key = typed.lower()
        if key not in _KEYS:
            raise settings_error(f"has the {unknown('key', key, _KEYS)}")
        if key in _LISTS:
            if not isinstance(value, list) or not all(map(_is_text, value)):
                raise settings_error(f"needs a list of {_LISTS[key]}.")
            value = tuple(value)
        elif not _is_text(value):
            raise settings_error(f"needs some text in quotes for {key}.")
        elif key == "tag-pattern" and value.count(VERSION_FIELD) != 1:
            raise settings_error(
                f'needs one {VERSION_FIELD} in tag-pattern, as in "pkg-v{VERSION_FIELD}".'
            )
        values[key.replace("-", "_")] = value
    return Settings(**values)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def settings_error(message: str) -> SemverguardError:
    return SemverguardError(f"[tool.semverguard] {message}", "pyproject.toml")
