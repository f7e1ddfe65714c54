"""What a command is asked about: one project, with the options given for it."""

import os
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from packaging.version import Version

from semverguard.errors import SemverguardError
from semverguard.files import relative_path
from semverguard.policy.load import PRESETS, load_from
from semverguard.policy.schema import Policy
from semverguard.project.environment import interpreter, package_folders
from semverguard.project.files import POLICY_FILE, Project
from semverguard.project.settings import Settings, find_root, project_at, read_settings
from semverguard.project.workspace import find_members, find_monorepo
from semverguard.releases.declared import declared_version
from semverguard.releases.readers import Readers
from semverguard.releases.shared_tags import own_versions, project_tree
from semverguard.releases.tags import ReleaseTags
from semverguard.trees.git import Repository
from semverguard.trees.tree import Tree

StrPath = str | os.PathLike[str]
_MISNAMED_POLICIES = (POLICY_FILE, "semverguard.yml", ".semverguard.yaml", ".semverguard.yml")


class Options(NamedTuple):
    """What a caller gives in place of the settings. Paths start at the caller's folder."""

    policy: Policy | StrPath | None = None
    goldens: StrPath | None = None
    packages: Sequence[str] = ()
    python: str | None = None  # The environment whose packages settle doubts.
    confirm: bool = False  # Import both sides too, which runs their code.
    reads_goldens: bool = True  # Not for a release that is older than the goldens.
    reads_settings: bool = True  # Not where the project at hand only uses the library.
    settings: Settings | None = None  # In place of those on disk.


@dataclass(frozen=True, eq=False)
class Request:
    """What follows from it is worked out once. Git is only asked for with a ref."""

    folder: Path  # The caller's.
    root: Path  # The project's.
    options: Options = Options()  # noqa: RUF009 (It is a tuple.)
    readers: Readers = field(default_factory=Readers)
    parent: "Request | None" = None  # The request that this one was made for.

    @classmethod
    def at(
        cls, folder: StrPath = ".", options: Options | None = None, readers: Readers | None = None
    ) -> "Request":
        """For the project that holds `folder`. What is wrong with its settings is told at once."""
        place = Path(folder).resolve()
        request = cls(place, find_root(place), options or Options(), readers or Readers())
        _ = request.settings
        return request

    def with_options(self, **changes: Any) -> "Request":
        return replace(self, options=self.options._replace(**changes), parent=self)

    @cached_property
    def project(self) -> Project:
        return project_at(self.root)

    @cached_property
    def settings(self) -> Settings:
        if self.options.settings is not None:
            return self.options.settings
        return read_settings(self.project.pyproject) if self.options.reads_settings else Settings()

    @property
    def packages(self) -> tuple[str, ...]:
        return tuple(self.options.packages) or self.settings.packages

    @cached_property
    def environment(self) -> list[Path]:
        return package_folders(self.options.python, self.folder, self._home_of_environment)

    @cached_property
    def interpreter(self) -> Path:
        return interpreter(self.options.python, self.folder, self._home_of_environment)

    @property
    def _home_of_environment(self) -> Path:
        return self.root if (self.root / ".venv").exists() or not self.parent else self.parent.root

    @cached_property
    def members(self) -> list[Path]:
        """The roots of the projects, if this is the root of a monorepo."""
        return find_members(self.root, self.project)

    def member(self, root: Path) -> "Request":
        member = replace(self, root=root, parent=self)
        _ = member.settings
        return member

    @cached_property
    def monorepo(self) -> "Request | None":
        """The root above, if it counts this project among its own."""
        if self.parent:
            return self.parent if self.parent.root != self.root else self.parent.monorepo
        root = find_monorepo(self.root)
        return Request(root, root) if root else None

    @cached_property
    def repository(self) -> Repository:
        return self.parent.repository if self.parent else Repository(self.root)

    @cached_property
    def prefix(self) -> str:
        """The project's folder within the repository: "" or "libs/core/"."""
        return self.prefix_of(self.root)

    def prefix_of(self, root: Path) -> str:
        return "".join(f"{part}/" for part in root.relative_to(self.repository.root).parts)

    @cached_property
    def name(self) -> str:
        return self.project.name or self.root.name

    @cached_property
    def tags(self) -> ReleaseTags:
        if self.parent and self.parent.root == self.root:
            return self.parent.tags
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
            found = declared_version(
                Project(tree), self.readers, self.settings.version_file, self.packages
            )
        except SemverguardError:
            return None
        return found.version if found else None

    @cached_property
    def goldens(self) -> str | None:
        """The folder of goldens, from the project's root, if one is named."""
        if not self.options.reads_goldens:
            return None
        if self.options.goldens is None:
            return self.settings.goldens and posixpath.normpath(self.settings.goldens)
        return relative_path(self.folder / self.options.goldens, self.root)

    @cached_property
    def policy(self) -> Policy:
        given = self.options.policy
        if given is not None:
            return given if isinstance(given, Policy) else load_from(self.folder, given)
        top = self.monorepo or self
        return load_from(top.root, self._policy_source(top.root))

    def _policy_source(self, top: Path) -> str:
        """A preset, or a path from `top`. A project with none of its own has its monorepo's."""
        folder = self.root.relative_to(top)
        named = self.settings.policy
        if named and named.lower() in PRESETS:
            return named
        if named or os.path.lexists(self.root / POLICY_FILE):
            return (folder / (named or POLICY_FILE)).as_posix()
        for name in sorted(path.name for path in self.root.iterdir()):
            if name.lower() in _MISNAMED_POLICIES:
                cure = f"Rename it to {POLICY_FILE}."
                raise SemverguardError(f"would not be read. {cure}", (folder / name).as_posix())
        return self.monorepo._policy_source(top) if self.monorepo else "default"
