"""The questions that a back end answers. Each back end is a module with these names."""

import re
from typing import Any, NamedTuple, Protocol

from semverguard.project.files import Project
from semverguard.project.selection import Shipped


class Stated(NamedTuple):
    text: str
    path: str


class InFile(NamedTuple):
    """A module that assigns the version to one of `names`, or a file that holds only that."""

    path: str
    names: tuple[str, ...] = ("__version__", "VERSION", "version")


class InAttribute(NamedTuple):
    module: str
    name: str


class FromTags(NamedTuple):
    """Any version in the files is a placeholder."""


VersionSource = Stated | InFile | InAttribute | FromTags


class Offers(NamedTuple):
    """As the settings spell them. Any may be `UNREADABLE`."""

    extras: Any = None
    entry_points: Any = None
    requirements: Any = None


class Backend(Protocol):
    @property
    def MODULES(self) -> tuple[str, ...]:  # noqa: N802
        """How its `build-backend` starts."""

    @property
    def TABLES(self) -> tuple[str, ...]:  # noqa: N802
        """Its build settings, under `[tool]`."""

    def shipped(self, project: Project) -> Shipped | None:
        """None where the settings do not tell."""

    def version(self, project: Project) -> VersionSource | None:
        """Where the version is, if `[project]` does not state it."""

    def offers(self, project: Project) -> Offers:
        """What its own settings say in the place of `[project]`."""


def matched(project: Project, path: str, pattern: str, group: str | int) -> Stated | None:
    """The version that a pattern from the settings finds in a file."""
    try:
        match = re.search(pattern, project.text(path), re.MULTILINE)
        return Stated(match[group], path) if match else None
    except (re.error, IndexError) as error:
        message = f"the version pattern cannot be used ({error}). Mend it."
        raise project.tree.error(message, "pyproject.toml") from error
