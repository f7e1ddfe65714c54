"""The commits between two sides: what each one touched, and which pull request brought it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from semverguard.trees.git import Repository

# Whatever the user's settings, a log has to hold what we ask for and no more.
_LOG = ("log", "-z", "--topo-order", "--encoding=UTF-8", "--no-show-signature", "--no-follow")
_IN_SUBJECT = re.compile(r"^Merge pull request (#\d+) |\((?:pull request )?([#!]\d+)\)$")
_IN_BODY = re.compile(r"^See merge request [\w./-]*(!\d+)$", re.MULTILINE)
_SQUASHER = "noreply@github.com"


class Edit(NamedTuple):
    """What one commit did to one file. A side that lacks the file has no blob."""

    commit: str
    path: str
    before: str | None
    after: str | None


class Message(NamedTuple):
    commit: str
    text: str


class _Commit(NamedTuple):
    parents: list[str]
    request: str | None
    is_squashed: bool


def recent_subjects(repository: Repository, commit: str, number: int) -> list[str]:
    listing = repository.run(*_LOG, "--no-merges", f"-{number}", "--format=%s", commit, "--")
    return list(filter(None, listing.split("\0")))


class Commits:
    """Those that lead to `new` and not to `old`."""

    def __init__(self, repository: Repository, old: str, new: str) -> None:
        self._repository = repository
        self._old, self._new = old, new
        self._range = (new, f"^{old}", "--")

    def edits(self, folders: Sequence[str]) -> Iterator[Edit]:
        """Newest first, without merges."""
        options = ("--no-merges", "--raw", "--no-abbrev", "--no-renames", "--format=%H")
        fields = iter(self._repository.run(*_LOG, *options, *self._range, *folders).split("\0"))
        commit = ""
        for field in fields:
            if not field.lstrip().startswith(":"):
                commit = field.strip()
                continue
            before, after = (blob if blob.strip("0") else None for blob in field.split()[2:4])
            yield Edit(commit, next(fields), before, after)

    def messages(self, folder: str = "") -> Iterator[Message]:
        """Oldest first, without those that `old` has picked, or that only touch other folders."""
        own = ("--reverse", "--cherry-pick", "--right-only", f"{self._old}...{self._new}", "--")
        elsewhere = set()
        if folder:
            elsewhere = {edit.commit for edit in self.edits([])}
            elsewhere -= {edit.commit for edit in self.edits([folder])}
        listing = self._repository.run(*_LOG, "--format=%H%n%B", *own)
        for record in filter(None, listing.split("\0")):
            commit, _, text = record.partition("\n")
            if commit not in elsewhere:
                yield Message(commit, text)

    def requests_merged(self) -> Iterator[str]:
        """Those that were merged or squashed straight onto the line from `old` to `new`."""
        commit = self._new
        while commit in self._graph:
            if request := self._graph[commit].request:
                yield request
            commit = self.parent(commit) or ""

    def parent(self, commit: str) -> str | None:
        """The oldest commits of a shallow clone have none."""
        return next(iter(self._graph[commit].parents), None)

    def request(self, commit: str) -> str | None:
        """Such as #12 or !12. A number in a person's own subject may be an issue's, so a merge's
        counts for more."""
        own = self._graph[commit]
        if own.request and own.is_squashed:
            return own.request
        return self._merged_by.get(commit) or own.request

    @cached_property
    def _graph(self) -> dict[str, _Commit]:
        graph = {}
        listing = self._repository.run(*_LOG, "--format=%H %P%n%ce%n%s%n%b", *self._range)
        for record in filter(None, listing.split("\0")):
            ids, committer, subject, body = f"{record}\n".split("\n", 3)
            commit, *parents = ids.split()
            match = _IN_BODY.search(body) or _IN_SUBJECT.search(subject)
            request = match and match[match.lastindex or 0]
            graph[commit] = _Commit(parents, request, committer == _SQUASHER)
        return graph

    @cached_property
    def _merged_by(self) -> dict[str, str | None]:
        """For each commit, the request of the nearest merge that brought it in and names one."""
        merged_by: dict[str, str | None] = {}
        # A line of first parents is claimed before the branches that it merged, oldest first.
        branches: list[tuple[str, str | None]] = [(self._new, None)]
        while branches:
            commit, request = branches.pop()
            while commit in self._graph and commit not in merged_by:
                merged_by[commit] = request
                parents, own, _ = self._graph[commit]
                branches += [(parent, own or request) for parent in parents[1:]]
                commit = parents[0] if parents else ""
        return merged_by
