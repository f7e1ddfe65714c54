"""One project, with all that its use cases need. Several can share readers and a repository."""

import os
import posixpath
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from packaging.version import Version

from semverguard.errors import SemverguardError
from semverguard.policy.load import PRESETS, load_from
from semverguard.policy.schema import Policy
from semverguard.project.files import POLICY_FILE, Project
from semverguard.project.settings import find_root, project_at, read_settings
from semverguard.project.version import declared_version
from semverguard.project.workspace import find_members, find_monorepo
from semverguard.releases.shared_tags import own_versions, project_tree
from semverguard.releases.tags import ReleaseTags
from semverguard.trees.git import Repository
from semverguard.trees.tree import Tree

if TYPE_CHECKING:
    from semverguard.goldens.reader import GoldenReader
    from semverguard.source.reader import SourceReader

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
        from semverguard.source.reader import SourceReader
        from semverguard.trees.cache import Cache

        return SourceReader(Cache() if self._cache else None, self._progress)


class Context:
    """The project at `root`, or the one that holds `folder`. Git is only asked for with a ref."""

    def __init__(
        self,
        folder: StrPath = ".",
        options: Options | None = None,
        readers: Readers | None = None,
        repository: Repository | None = None,
        root: Path | None = None,
    ) -> None:
        self.folder = Path(folder).resolve()
        self.root = root or find_root(self.folder)
        self.options = options or Options()
        self.readers = readers or Readers()
        self._repository = repository
        self._project = project_at(self.root)
        self.settings = read_settings(self._project.pyproject)
        self.packages = tuple(self.options.packages) or self.settings.packages
        self.private = self.settings.private

    @cached_property
    def members(self) -> list[Path]:
        """The roots of the projects, if this is the root of a monorepo."""
        return find_members(self.root, self._project)

    def member(self, root: Path) -> "Context":
        member = Context(self.folder, self.options, self.readers, self.repository, root)
        member.monorepo = None if root == self.root else self
        return member

    @cached_property
    def monorepo(self) -> "Context | None":
        """The root above, if it counts this project among its own."""
        root = find_monorepo(self.root)
        return Context(root, root=root) if root else None

    @cached_property
    def repository(self) -> Repository:
        return self._repository or Repository(self.root)

    @cached_property
    def prefix(self) -> str:
        """The project's folder within the repository: "" or "libs/core/"."""
        return self.prefix_of(self.root)

    def prefix_of(self, root: Path) -> str:
        return "".join(f"{part}/" for part in root.relative_to(self.repository.root).parts)

    @cached_property
    def name(self) -> str:
        return self._project.name or self.root.name

    @cached_property
    def tags(self) -> ReleaseTags:
        pattern = self.settings.tag_pattern
        above = None if pattern else self.monorepo
        if above and above.root not in above.members:  # Else the pattern is the root project's.
            pattern = above.settings.tag_pattern
        repository = self.repository
        tags = ReleaseTags(repository.tags, self.name, self.prefix, pattern, repository.follows)
        if self.prefix and not (tags.named or self.settings.tag_pattern):
            versions = own_versions(
                tags.ordered, lambda tag: self.tree(tag.commit, tag.name), self._declared_in
            )
            if versions is not None:
                tags.reinterpret(versions)
        return tags

    def tree(self, commit: str, label: str) -> Tree:
        return project_tree(self.repository, commit, label, self.prefix, self.name)

    def _declared_in(self, tree: Tree) -> Version | None:
        try:
            found = declared_version(tree, Project(tree), self.settings.version_file, self.packages)
        except SemverguardError:
            return None
        return found.version if found else None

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
        top = self.monorepo or self
        return load_from(top.root, self._policy_source(top.root))

    def _policy_source(self, top: Path) -> str:
        """A preset, or a path from `top`. A project with none of its own has its monorepo's."""
        folder = Path(os.path.relpath(self.root, top))
        named = self.settings.policy
        if named and named.lower() in PRESETS:
            return named
        if named or os.path.lexists(self.root / POLICY_FILE):
            return (folder / (named or POLICY_FILE)).as_posix()
        for name in _MISNAMED_POLICIES:
            if (self.root / name).exists():
                cure = f"Rename it to {POLICY_FILE}."
                raise SemverguardError(f"would not be read. {cure}", (folder / name).as_posix())
        return self.monorepo._policy_source(top) if self.monorepo else "default"
