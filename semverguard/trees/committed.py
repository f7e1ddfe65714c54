"""The files of one commit."""

import os
import posixpath
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import islice

from semverguard.trees.git import Repository
from semverguard.trees.tree import Tree

_LINK_MODE = "120000"
_MAX_LINK_HOPS = 8
# So few ids fit into any pipe, so writing them never blocks while git waits for us to read.
_IDS_PER_REQUEST = 50


class GitTree(Tree):
    """The files of one commit, under the project's folder."""

    def __init__(self, repository: Repository, commit: str, label: str, prefix: str = "") -> None:
        self.label = label
        self.prefix = prefix
        self._repository = repository
        self._commit = commit
        self._ids, links = self._list(prefix)
        self.paths = self._ids
        self._follow(links)

    def content_id(self, path: str) -> str:
        return self._ids[path]

    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        remaining = iter(paths)
        batch = list(islice(remaining, _IDS_PER_REQUEST))
        if not batch:
            return
        with self._repository.cat_file() as (requests, answers):
            while batch:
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
                batch = list(islice(remaining, _IDS_PER_REQUEST))

    def _list(self, folder: str) -> tuple[dict[str, str], dict[str, str]]:
        """The ids of the files under `folder`, and of the links."""
        files: dict[str, str] = {}
        links: dict[str, str] = {}
        listing = self._repository.run("ls-tree", "-rz", self._commit, "--", folder or ".")
        for entry in listing.split("\0"):
            head, _, path = entry.partition("\t")
            if head[7:11] == "blob":
                (links if head.startswith(_LINK_MODE) else files)[path[len(folder) :]] = head[12:]
        return files, links

    def _follow(self, links: dict[str, str]) -> None:
        """Put in each link's place the file or folder that it leads to, as a checkout shows it."""
        if not links:
            return
        files = self._list("")[0] if self.prefix else dict(self._ids)
        self._ids.update(links)
        targets = {
            self.prefix + link: posixpath.normpath(
                posixpath.join(posixpath.dirname(self.prefix + link), os.fsdecode(text))
            )
            for link, text in self.read_many(links)
        }
        ordered = sorted(files)
        for link in links:
            del self._ids[link]
            target = self.prefix + link
            for _ in range(_MAX_LINK_HOPS):
                target = targets.get(target, target)
            if target in files:
                self._ids[link] = files[target]
            elif not (self.prefix + link).startswith(f"{target}/"):
                # "0" is the character after "/", so these bounds hold the folder's paths.
                first, last = (bisect_left(ordered, target + end) for end in "/0")
                self._ids.update((link + p[len(target) :], files[p]) for p in ordered[first:last])
