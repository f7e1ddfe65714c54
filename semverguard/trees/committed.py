"""The files of one commit."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice

from semverguard.trees.git import Repository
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
        self._ids, links, submodules = self._list(prefix)
        self.paths = self._ids
        self.unread = self._unread = submodules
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

    def _list(self, folder: str) -> tuple[dict[str, str], dict[str, str], list[str]]:
        """The ids of the files under `folder`, those of the links, and the submodules."""
        files: dict[str, str] = {}
        links: dict[str, str] = {}
        submodules = []
        listing = self._repository.run("ls-tree", "-rz", self._commit, "--", folder or ".")
        for entry in listing.split("\0"):
            head, _, path = entry.partition("\t")
            if head[7:11] == "blob":
                (links if head.startswith(LINK_MODE) else files)[path[len(folder) :]] = head[12:]
            elif path:
                submodules.append(path[len(folder) :])
        return files, links, submodules

    def _follow(self, links: dict[str, str]) -> None:
        """Put in each link's place the file or folder that it leads to, as a checkout shows it."""
        if not links:
            return
        files, all_links, _ = self._list("") if self.prefix else (dict(self._ids), links, None)
        with self._repository.blobs() as read:
            targets = {link: os.fsdecode(read(blob)) for link, blob in all_links.items()}
        followed = follow_links(self, links, files, targets)
        self._ids.update((shown, files[path]) for shown, path in followed.files.items())
        self._unread += followed.unread
        self.needs = followed.needs
