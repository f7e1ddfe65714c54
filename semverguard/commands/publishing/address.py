"""What a workflow must say after `uses:` to get this semverguard."""

import json
import re
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from semverguard.changelog.remote import find_remote, parse_remote
from semverguard.commands.publishing.workflows import Workflow
from semverguard.errors import SemverguardError
from semverguard.trees.git import Repository

OWNER, COMMIT = "OWNER", "COMMIT"
_ARCHIVE = re.compile(r"(.+)/archive/(?:refs/(?:tags|heads)/)?([\w./-]+)\.(?:zip|tar\.gz)")


class Address(NamedTuple):
    repository: str = f"{OWNER}/semverguard"
    ref: str = COMMIT

    @property
    def uses(self) -> str:
        return f"{self.repository}@{self.ref}"

    @property
    def blanks(self) -> list[str]:
        """The placeholders that are left to fill in."""
        return [
            part for part in (self.repository.split("/")[0], self.ref) if part in (OWNER, COMMIT)
        ]


def find_address(project: Repository, workflows: Iterable[Workflow]) -> Address:
    """As the project has it already, or else from where semverguard was installed."""
    for step in (s for each in workflows for job in each.jobs.values() for s in job.steps):
        repository, _, ref = step.uses.partition("@")
        if step.action.endswith("/semverguard") and ref and not Address(repository, ref).blanks:
            return Address(repository, ref)
    url, ref = _origin()
    # `parse_remote` keeps the host and the path alone, so no credential gets any further.
    home = urlsplit(parse_remote(url).home or "")
    # `uses:` has no place for a host: it means the workflow's own, or github.com.
    hosts = ("github.com", urlsplit(find_remote(project).home or "").hostname)
    if not (home.hostname and home.hostname in hosts and home.path.count("/") == 2):
        return Address()
    return Address(home.path[1:], ref if re.fullmatch(r"[\w./-]+", ref) else COMMIT)


def _origin() -> tuple[str, str]:
    """The URL of a repository and a ref in it, from the installer's record (PEP 610)."""
    try:
        record = json.loads(metadata.distribution("semverguard").read_text("direct_url.json") or "")
        url, commit = record["url"], record.get("vcs_info", {}).get("commit_id", "")
        if urlsplit(url).scheme == "file":
            return _of_clone(Path(url2pathname(urlsplit(url).path)), commit)
    except (metadata.PackageNotFoundError, ValueError, KeyError, SemverguardError):
        return "", ""
    archive = _ARCHIVE.fullmatch(url.partition("?")[0])
    return (archive[1], archive[2]) if archive else (url, commit)


def _of_clone(path: Path, installed: str) -> tuple[str, str]:
    """`path` is the clone, or a wheel in its `dist`."""
    folder = path.parents[1] if path.parent.name == "dist" and path.is_file() else path
    clone = Repository(folder)
    commit = installed or clone.resolve("HEAD")
    if clone.root != folder.resolve() or commit is None:  # A copy inside another repository.
        return "", ""
    for remote in ("origin", "upstream"):
        if (url := clone.remote_url(remote)) and parse_remote(url).home:
            # GitHub cannot give out a commit that was never pushed.
            tips = ("@{upstream}", f"refs/remotes/{remote}/HEAD", f"refs/remotes/{remote}/main")
            return url, next(filter(None, (clone.merge_base(commit, t) for t in tips)), commit)
    return "", ""
