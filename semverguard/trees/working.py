"""The files of a repository's working tree."""

import os
import stat
from pathlib import Path

from semverguard.trees.committed import GitTree
from semverguard.trees.folder import FolderTree, walk
from semverguard.trees.git import WORKING_TREE, Repository
from semverguard.trees.tree import Overlay, Tree


def working_tree(repository: Repository, prefix: str = "") -> Tree:
    """The files that a commit of everything would hold: tracked or not, but not ignored."""

    def listed(*options: str) -> set[str]:
        return set(repository.run("ls-files", "-z", *options, "--", prefix or ".").split("\0")) - {
            ""
        }

    untracked = listed("--others", "--exclude-standard")
    environments = tuple(
        path.removesuffix("pyvenv.cfg") for path in untracked if path.endswith("/pyvenv.cfg")
    )
    present = listed("--cached") | {p for p in untracked if not p.startswith(environments)}
    paths = []
    absent, unread = set(), []
    for path in present:
        file = f"{repository.root}/{path}"
        try:
            mode = os.lstat(file).st_mode
        except OSError:
            absent.add(path)
            continue
        if stat.S_ISREG(mode):
            paths.append(path.removeprefix(prefix))
        elif stat.S_ISLNK(mode) and (shown := _behind_link(repository, path)) is not None:
            paths += [name.removeprefix(prefix) for name in shown]
        else:
            unread.append(path.removeprefix(prefix).rstrip("/"))
    tree = FolderTree(
        repository.root / prefix, WORKING_TREE, paths, prefix, repository.hash_algorithm
    )
    tree.unread = unread
    # "S" marks what a sparse checkout leaves out. Any other absent file was deleted.
    marked = listed("--cached", "-t") if absent else set()
    left_out = {path for path in absent if f"S {path}" in marked}
    if left_out and (head := repository.resolve("HEAD")):
        committed = GitTree(repository, head, WORKING_TREE, prefix)
        return Overlay(tree, committed, {path.removeprefix(prefix) for path in left_out})
    return tree


def _behind_link(
    repository: Repository, link: str, passed: tuple[Path, ...] = ()
) -> list[str] | None:
    """The files that a link shows. None if it leads to nothing within the repository."""
    place = repository.root / link
    target = Path(os.path.realpath(place))
    if not (target.is_relative_to(repository.root) and os.access(target, os.F_OK)):
        return None
    if target.is_file():
        return [link]
    if target in passed or Path(os.path.realpath(place.parent)).is_relative_to(target):
        return []
    shown: list[str] = []
    for name in walk(target):
        is_link = (target / name).is_symlink()
        inner = f"{link}/{name}"
        shown += (_behind_link(repository, inner, (*passed, target)) or ()) if is_link else [inner]
    return shown
