"""One project, with all that its use cases need. Several can share readers and a repository."""

import os
import posixpath
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from semverguard.errors import SemverguardError
from semverguard.policy.load import POLICY_FILE, load_from, load_policy
from semverguard.policy.schema import Policy
from semverguard.python.project import Project
from semverguard.release.settings import PROJECT_FILES, find_root, read_settings
from semverguard.release.tags import ReleaseTags
from semverguard.trees.folder import FolderTree
from semverguard.trees.git import WORKING_TREE, Repository

if TYPE_CHECKING:
    from semverguard.goldens.reader import GoldenReader
    from semverguard.python.reader import SourceReader

Progress = Callable[[int, int], None]
StrPath = str | os.PathLike[str]
_MISNAMED_POLICIES = ("semverguard.yml", ".semverguard.yaml", ".semverguard.yml")


class Options(NamedTuple):
    """What a caller gives in place of the settings. Paths start at the caller's folder."""

    policy: Policy | StrPath | None = None
    goldens: StrPath | None = None
    packages: Sequence[str] = ()


class Readers:
    """The two readers, made on first use. They remember each blob that they have read."""

    def __init__(self, cache: bool = True, progress: Progress | None = None) -> None:
        self._cache = cache
        self._progress = progress

    @cached_property
    def goldens(self) -> "GoldenReader":
        from semverguard.goldens.reader import GoldenReader

        return GoldenReader()

    @cached_property
    def source(self) -> "SourceReader":
        from semverguard.python.reader import SourceReader
        from semverguard.trees.cache import Cache

        return SourceReader(Cache() if self._cache else None, self._progress)


class Context:
    """The project that holds `folder`. Git is only asked for when a ref is."""

    def __init__(
        self,
        folder: StrPath = ".",
        options: Options | None = None,
        readers: Readers | None = None,
        repository: Repository | None = None,
    ) -> None:
        self.folder = Path(folder).resolve()
        self.root = find_root(self.folder)
        self.options = options or Options()
        self.readers = readers or Readers()
        self._repository = repository
        present = [name for name in PROJECT_FILES if (self.root / name).is_file()]
        self._project = Project(FolderTree(self.root, WORKING_TREE, present))
        self.settings = read_settings(self._project.pyproject)
        self.packages = tuple(self.options.packages) or self.settings.packages

    @cached_property
    def repository(self) -> Repository:
        return self._repository or Repository(self.root)

    @cached_property
    def prefix(self) -> str:
        """The project's folder within the repository: "" or "libs/core/"."""
        return "".join(f"{part}/" for part in self.root.relative_to(self.repository.root).parts)

    @cached_property
    def name(self) -> str:
        return self._project.name or self.root.name

    @cached_property
    def tags(self) -> ReleaseTags:
        return ReleaseTags(self.repository.tags, self.name, self.prefix, self.settings.tag_pattern)

    @cached_property
    def goldens(self) -> str | None:
        """The folder of goldens, from the project's root, if one is named."""
        if self.options.goldens is None:
            return self.settings.goldens and posixpath.normpath(self.settings.goldens)
        return Path(os.path.relpath(self.folder / self.options.goldens, self.root)).as_posix()

    @cached_property
    def policy(self) -> Policy:
        given = self.options.policy
        if given is not None:
            return given if isinstance(given, Policy) else load_from(self.folder, given)
        if self.settings.policy or os.path.lexists(self.root / POLICY_FILE):
            return load_from(self.root, self.settings.policy or POLICY_FILE)
        for name in _MISNAMED_POLICIES:
            if (self.root / name).exists():
                raise SemverguardError(f"would not be read. Rename it to {POLICY_FILE}.", name)
        return load_policy()
