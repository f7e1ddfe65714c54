"""The files of one commit."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import islice

from semverguard.trees.git import Repository
from semverguard.trees.tree import Tree

_LINK_MODE = "120000"
_MAX_LINK_HOPS = 40  # As on Linux.
_MAX_LINKED_FILES = 1_000_000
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
                (links if head.startswith(_LINK_MODE) else files)[path[len(folder) :]] = head[12:]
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
        ordered = sorted([*files, *targets])
        pending = [(link, self.prefix + link, frozenset[str]()) for link in links]
        while pending:
            shown, link, passed = pending.pop()
            target = _real_path(link, targets)
            if target in files:
                self._ids[shown] = files[target]
            elif target is None:
                self._unread.append(shown)
            elif link not in passed and not link.startswith(f"{target}/"):
                # "0" is the character after "/", so these bounds hold the folder's paths.
                first, last = (bisect_left(ordered, target + end) for end in "/0")
                self._unread += [shown] * (first == last and bool(target))
                pending += (
                    (shown + p[len(target) :], p, passed | {link}) for p in ordered[first:last]
                )
                if len(self._ids) + len(pending) > len(ordered) + _MAX_LINKED_FILES:
                    limit = f"the limit of {_MAX_LINKED_FILES:,} linked files"
                    raise self.error(f"leads past {limit}. Remove some links.", shown)


def _real_path(path: str, links: dict[str, str]) -> str | None:
    """None for a path that leaves the repository, or goes round in a loop."""
    done: list[str] = []
    remaining, hops = path.split("/")[::-1], 0
    while remaining:
        part = remaining.pop()
        if part == "..":
            if not done:
                return None
            done.pop()
        elif (target := links.get("/".join([*done, part]))) is not None:
            hops += 1
            if hops > _MAX_LINK_HOPS or target.startswith("/"):
                return None
            remaining += target.split("/")[::-1]
        elif part not in ("", "."):
            done.append(part)
    return "/".join(done)
