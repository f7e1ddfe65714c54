"""Addresses of commits and pull requests, where the remote tells them."""

import re
from typing import NamedTuple

from semverguard.changelog.markup import Link
from semverguard.trees.git import Repository

# In a fork's clone, the numbers in commit messages are those of the upstream.
_REMOTES = ("upstream", "origin")
_SHORT_HASH = 8
# Only the host, port and path are taken, so no user name, password or token can reach a link.
_URL = re.compile(
    r"(?:(?P<scheme>[a-z+]+)://)?(?:[^/]*@)?(?:ssh\.|altssh\.|www\.)?"
    r"(?P<host>(?P<forge>github|gitlab)(?:\.[a-z0-9-]+)*\.[a-z]+)"
    r"(?(scheme)(?P<port>:\d+)?/|:/?)(?P<path>[\w.-]+(?:/[\w.-]+?)+?)(?:\.git)?/?",
    re.IGNORECASE | re.ASCII,
)


class Remote(NamedTuple):
    home: str | None = None  # The repository's web page.
    is_gitlab: bool = False

    def commit(self, commit: str) -> Link:
        page = "-/commit" if self.is_gitlab else "commit"
        return Link(commit[:_SHORT_HASH], self.home and f"{self.home}/{page}/{commit}")

    def request(self, reference: str) -> Link | None:
        """`reference` is #12 or !12. On GitLab, the first is an issue and no request."""
        if self.home and reference.startswith("!") != self.is_gitlab:
            return None
        page = "-/merge_requests" if self.is_gitlab else "pull"
        return Link(reference, self.home and f"{self.home}/{page}/{reference[1:]}")


def find_remote(repository: Repository) -> Remote:
    url = next(filter(None, map(repository.remote_url, _REMOTES)), None)
    return parse_remote(url) if url else Remote()


def parse_remote(url: str) -> Remote:
    match = _URL.fullmatch(url)
    if match is None:
        return Remote()
    is_web = match["scheme"] in ("http", "https")
    scheme, port = (match["scheme"], match["port"] or "") if is_web else ("https", "")
    home = f"{scheme}://{match['host'].lower()}{port}/{match['path']}"
    return Remote(home, match["forge"].lower() == "gitlab")
