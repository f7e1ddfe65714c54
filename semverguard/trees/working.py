"""The files of a repository's working tree."""

import os
import stat
from functools import lru_cache
from typing import NamedTuple

from semverguard.trees.committed import GitTree
from semverguard.trees.folder import FolderTree
from semverguard.trees.git import WORKING_TREE, Repository
from semverguard.trees.links import LINK_MODE, follow_links
from semverguard.trees.tree import Overlay, Tree

_SUBMODULE_MODE = "160000"


class _Listing(NamedTuple):
    """Paths start at the repository's root."""

    files: set[str]
    left_out: set[str]  # The files that a sparse checkout keeps off the disk.
    targets: dict[str, str]  # Of the links.
    unread: dict[str, str]  # As in `Tree.unread`.


class _WorkingTree(FolderTree):
    def __init__(self, repository: Repository, prefix: str) -> None:
        algorithm = repository.hash_algorithm
        super().__init__(repository.root / prefix, WORKING_TREE, (), prefix, algorithm)
        self._repository = repository

    def is_ignored_above(self, path: str) -> bool:
        return bool(self.prefix) and self._repository.ignores(self.prefix + path)


def working_tree(repository: Repository, prefix: str = "") -> Tree:
    """The files that a commit of everything would hold: tracked or not, but not ignored."""
    listing = _list(repository, prefix)
    tree = _WorkingTree(repository, prefix)
    tree.unread = {path.removeprefix(prefix): commit for path, commit in listing.unread.items()}
    real = {path.removeprefix(prefix): path for path in listing.files}
    if links := [link.removeprefix(prefix) for link in listing.targets]:
        listing = _list(repository, "") if prefix else listing
        followed = follow_links(tree, links, listing.files, listing.targets, listing.unread)
        tree.unread = {**tree.unread, **followed.unread}
        tree.linked = {shown: repository.root / path for shown, path in followed.files.items()}
        real |= followed.files
    lacking = {shown for shown, path in real.items() if path in listing.left_out}
    tree.paths = dict.fromkeys(sorted(real.keys() - lacking))
    if lacking and (head := repository.resolve("HEAD")):
        return Overlay(tree, GitTree(repository, head, WORKING_TREE, prefix), lacking)
    return tree


def _list(repository: Repository, prefix: str) -> _Listing:
    def listed(*options: str) -> list[str]:
        return repository.run("ls-files", "-z", *options, "--", prefix or ".").split("\0")[:-1]

    untracked = listed("--others", "--exclude-standard")
    environments = tuple(
        path.removesuffix("pyvenv.cfg") for path in untracked if path.endswith("/pyvenv.cfg")
    )
    # An entry is "S 120000 ID 0<tab>PATH", where "S" marks what a sparse checkout leaves out.
    entries = {path: "? 0 0" for path in untracked if not path.startswith(environments)}
    for line in listed("--stage", "-t"):
        entry, _, path = line.partition("\t")
        entries[path] = entry
    found = _Listing(set(), set(), {}, {})
    for path, entry in entries.items():
        mark, tracked_mode, blob, *_ = entry.split()
        if tracked_mode == _SUBMODULE_MODE:
            _add_submodule(found, repository, path, blob)
            continue
        file = f"{repository.root}/{path}"
        try:
            mode = os.lstat(file).st_mode
        except OSError:
            if mark == "S" and tracked_mode == LINK_MODE:
                found.targets[path] = repository.run("cat-file", "blob", blob)
            elif mark == "S":
                found.files.add(path)
                found.left_out.add(path)
            continue  # Any other absent file was deleted.
        if stat.S_ISLNK(mode):
            found.targets[path] = (repository.root / path).readlink().as_posix()
        elif not stat.S_ISREG(mode):
            found.unread[path.rstrip("/")] = ""
        elif tracked_mode == LINK_MODE and _has_links_as_files(repository):
            found.targets[path] = os.fsdecode((repository.root / path).read_bytes())
        else:
            found.files.add(path)
    return found


def _add_submodule(found: _Listing, repository: Repository, path: str, commit: str) -> None:
    holder = repository.submodule(path)
    if holder is None:
        found.unread[path] = commit
        return
    inner = _list(holder, "")
    found.files.update(f"{path}/{name}" for name in inner.files)
    found.left_out.update(f"{path}/{name}" for name in inner.left_out)
    found.targets.update((f"{path}/{name}", target) for name, target in inner.targets.items())
    found.unread.update((f"{path}/{name}", each) for name, each in inner.unread.items())


@lru_cache(maxsize=1)
def _has_links_as_files(repository: Repository) -> bool:
    """Whether git checks a link out as a file that holds its target, as it does on Windows."""
    setting = repository.run("config", "--type=bool", "--default=true", "core.symlinks")
    return setting == "false"
