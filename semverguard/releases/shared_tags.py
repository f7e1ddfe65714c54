"""The tags of a whole repository, as they bear on a project in one of its folders."""

import posixpath
from collections.abc import Callable, Iterator, Sequence

from packaging.utils import canonicalize_name
from packaging.version import Version

from semverguard.errors import SemverguardError
from semverguard.project.files import PROJECT_FILES, Project
from semverguard.releases.tags import ReleaseTags, Tag
from semverguard.trees.committed import GitTree
from semverguard.trees.git import Repository
from semverguard.trees.tree import Tree
from semverguard.versions import step

MAX_SHARED_TAGS = 50  # Read one by one, from the newest.


def project_tree(repository: Repository, commit: str, label: str, prefix: str, name: str) -> Tree:
    """The project's files at a commit, even if it was then in another folder."""
    tree = GitTree(repository, commit, label, prefix)
    if tree.paths or not prefix:
        return tree
    for folder, found in _projects(repository, commit, label):
        if canonicalize_name(found) == canonicalize_name(name):
            return GitTree(repository, commit, label, folder)
    return tree


def own_versions(
    tags: Sequence[Tag],
    tree_at: Callable[[Tag], Tree],
    declared_in: Callable[[Tree], Version | None],
) -> dict[str, Version] | None:
    """The first tag to hold each version that the project declared. None if it has the tags'."""
    firsts: dict[Version, str] = {}
    for tag in reversed(tags[-MAX_SHARED_TAGS:]):
        tree = tree_at(tag)
        version = declared_in(tree) if tree.paths else None
        if tree.paths and not firsts and (not version or step(version, tag.version) == "none"):
            return None
        if version:
            firsts[version] = tag.name
        elif not tag.version.micro:  # A later patch of an older series may well lack the project.
            break
    return {name: version for version, name in firsts.items()}


def tags_of_others(repository: Repository, commit: str, prefix: str) -> set[str]:
    """The tags that name another project of the repository."""
    names: set[str] = set()
    for folder, name in _projects(repository, commit, commit[:12]):
        if folder != prefix:
            names |= ReleaseTags(repository.tags, name, folder).named
    return names


def _projects(repository: Repository, commit: str, label: str) -> Iterator[tuple[str, str]]:
    """The folder and name of each project in a commit, shallowest first."""
    paths = repository.paths_at(commit)
    folders = {posixpath.dirname(p) for p in paths if posixpath.basename(p) in PROJECT_FILES}
    for folder in sorted(folders, key=lambda folder: (folder.count("/"), folder)):
        prefix = folder and f"{folder}/"
        try:
            name = Project(GitTree(repository, commit, label, prefix)).name
        except SemverguardError:
            continue  # A template, or a fixture that is broken on purpose.
        if name:
            yield prefix, name
