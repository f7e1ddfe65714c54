"""The files of one commit."""

import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, islice
from typing import NamedTuple

from semverguard.trees.git import GitError, Repository
from semverguard.trees.links import LINK_MODE, follow_links
from semverguard.trees.tree import Tree

# So few ids fit into any pipe, so writing them never blocks while git waits for us to read.
_IDS_PER_REQUEST = 50


class GitTree(Tree):
    """The files of one commit, under the project's folder."""

    def __init__(self, repository: Repository, commit: str, label: str, prefix: str = "") -> None:
        self.label = label
        self.prefix = prefix
        self._repository = repository
        self._commit = commit
        listing, start = _list(repository, commit, prefix), len(prefix)
        self.paths = self._ids = {path[start:]: blob for path, blob in listing.files.items()}
        self._holders = {path[start:]: holder for path, holder in listing.holders.items()}
        self.submodules = [path[start:] for path in listing.submodules]
        self.unread = {path[start:]: commit for path, commit in listing.unread.items()}
        if listing.links:
            self._follow(listing)

    def content_id(self, path: str) -> str:
        return self._ids[path]

    def is_ignored_above(self, path: str) -> bool:
        return bool(self.prefix) and self._repository.ignores(self.prefix + path)

    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        for holder, run in groupby(paths, lambda path: self._holders.get(path, self._repository)):
            yield from self._read_from(holder, run)

    def _read_from(self, holder: Repository, paths: Iterator[str]) -> Iterator[tuple[str, bytes]]:
        with holder.cat_file() as (requests, answers):
            while batch := list(islice(paths, _IDS_PER_REQUEST)):
                requests.write("".join(f"{self._ids[path]}\n" for path in batch).encode())
                requests.flush()
                for path in batch:
                    header = answers.readline().split()
                    if len(header) != 3:
                        cure = "In a partial clone, fetch it with `git fetch --refetch`."
                        raise self.error(f"is missing from the repository. {cure}", path)
                    size = int(header[2])
                    self.refuse_oversized(path, size)
                    content = answers.read(size)
                    answers.read(1)
                    yield path, content

    def _follow(self, listing: "_Listing") -> None:
        """Put in each link's place the file or folder that it leads to, as a checkout shows it."""
        links = [path.removeprefix(self.prefix) for path in listing.links]
        whole = _list(self._repository, self._commit, "") if self.prefix else listing
        targets: dict[str, str] = {}
        for holder, run in groupby(whole.links, lambda link: self._holder(whole, link)):
            with holder.blobs() as read:
                targets |= {link: os.fsdecode(read(whole.links[link])) for link in run}
        followed = follow_links(self, links, whole.files, targets, whole.unread)
        for shown, path in followed.files.items():
            self._ids[shown] = whole.files[path]
            self._holders[shown] = self._holder(whole, path)
        self.unread = {**self.unread, **followed.unread}
        self.needs = followed.needs

    def _holder(self, listing: "_Listing", path: str) -> Repository:
        return listing.holders.get(path, self._repository)


class _Listing(NamedTuple):
    """Paths start at the repository's root, and go on into the submodules that are at hand."""

    files: dict[str, str]  # With their ids, as are the links.
    links: dict[str, str]
    holders: dict[str, Repository]  # Of the files and links that are in submodules.
    submodules: list[str]
    unread: dict[str, str]  # The commits of the submodules that are not at hand.


def _list(repository: Repository, commit: str, folder: str) -> _Listing:
    found = _Listing({}, {}, {}, [], {})
    for entry in repository.run("ls-tree", "-rz", commit, "--", folder or ".").split("\0")[:-1]:
        head, _, path = entry.partition("\t")
        if head[7:11] == "blob":
            (found.links if head.startswith(LINK_MODE) else found.files)[path] = head[12:]
        else:
            _add_submodule(found, path, repository.submodule(path), head[14:])
    return found


def _add_submodule(found: _Listing, path: str, holder: Repository | None, commit: str) -> None:
    found.submodules.append(path)
    inner = holder and _list_submodule(holder, commit)
    if not (holder and inner):
        found.unread[path] = commit
        return
    for own, of_inner in zip(
        (found.files, found.links, found.unread),
        (inner.files, inner.links, inner.unread),
        strict=True,
    ):
        own.update((f"{path}/{name}", each) for name, each in of_inner.items())
    for name in (*inner.files, *inner.links):
        found.holders[f"{path}/{name}"] = inner.holders.get(name, holder)


@lru_cache(maxsize=64)  # Most commits leave most submodules where they are.
def _list_submodule(repository: Repository, commit: str) -> _Listing | None:
    try:
        return _list(repository, commit, "")
    except GitError:
        return None  # A shallow clone lacks the commit.
