"""Completing a CI job's clone, which by default is one commit without tags."""

import base64
import os
import re
import subprocess
from pathlib import Path

from semverguard.errors import SemverguardError
from semverguard.trees.git import Repository

_COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_BRANCHES = "+refs/heads/*:refs/remotes/origin/*"
_TAGS = "+refs/tags/*:refs/tags/*"
_FETCH_SECONDS = 1800


class Clone:
    """It gains history and refs. Its working tree, HEAD and configuration stay as they are."""

    def __init__(self, folder: Path, server: str, token: str | None) -> None:
        self.warnings: list[str] = []
        self._folder = folder
        # In a container job another user owns the checkout, and git would refuse it.
        tops = (top for top in (folder, *folder.parents) if (top / ".git").exists())
        _configure("safe.directory", str(next(tops, folder).resolve()))
        self._repository = Repository(folder)
        os.environ["GIT_TERMINAL_PROMPT"] = "0"
        header = f"http.{server}/.extraheader"
        # Where the checkout left its credentials, GitHub would refuse a second header.
        if token and not self._repository.succeeds("config", "--get-all", header):
            secret = base64.b64encode(f"x-access-token:{token}".encode()).decode()
            _configure(header, f"Authorization: Basic {secret}")

    def fetch_releases(self) -> None:
        """All tags, with history: finding the baseline asks which tags a commit descends from."""
        if self._repository.is_shallow:
            # Asking for HEAD makes git deepen the clone even where there are no tags.
            self._fetch(_TAGS, "HEAD", unshallow=True)
            return
        try:
            self._fetch(_TAGS, "HEAD")
        except SemverguardError as error:
            self.warnings.append(f"Only the tags that were here already are used: {error}")

    def side(self, name: str | None) -> str | None:
        """The name under which a side is here, after fetching it if it was not."""
        if name is None or self._has(name) or os.path.lexists(self._folder / name):
            return name
        if _COMMIT_ID.fullmatch(name):
            self._fetch(name)
        elif name.startswith("refs/pull/") and self._repository.succeeds("check-ref-format", name):
            self._fetch(f"+{name}:{name}")
        else:
            self._fetch(_BRANCHES)
        remote = f"origin/{name.removeprefix('refs/heads/')}"
        return remote if not self._has(name) and self._has(remote) else name

    def commit(self, commit: str) -> str | None:
        """That commit, after fetching it if it was not here. None if it cannot be had."""
        try:
            return self._repository.resolve(self.side(commit) or commit)
        except SemverguardError:
            return None

    def tag(self, ref: str, at: str | None) -> str | None:
        """A name for that tag, if this clone has it, and it is where `at` says."""
        commit = self._repository.resolve(ref)
        if commit is None or (at and self._repository.resolve(at) != commit):
            return None
        name = ref.removeprefix("refs/tags/")
        return name if self._repository.resolve(name) == commit else ref

    def base_of(self, head: str, base: str, side: str | None) -> str | None:
        """The commit that the pull request is merged into. None if `side` does not hold it."""
        commit = self._repository.resolve(side or "HEAD")
        if commit is None or not self._repository.is_ancestor(head, commit):
            return None
        # GitHub's test merge. The event's own `base.sha` can be older than its first parent.
        if self._repository.resolve(f"{commit}^2") == head:
            return self._repository.resolve(f"{commit}^1")
        self._fetch(base)
        return self._repository.resolve("FETCH_HEAD")

    def _has(self, name: str) -> bool:
        return self._repository.resolve(name) is not None

    def _fetch(self, *wanted: str, unshallow: bool = False) -> None:
        options = ["--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules"]
        done = subprocess.run(
            ["git", "fetch", *options, *["--unshallow"] * unshallow, "--", "origin", *wanted],
            cwd=self._repository.root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_FETCH_SECONDS,
        )
        if done.returncode:
            raise SemverguardError(
                f"git could not fetch {wanted[0]} ({' '.join(done.stderr.split())}). Give the job "
                "the permission `contents: read`, or check out with `fetch-depth: 0`."
            )


def _configure(key: str, value: str) -> None:
    """For every git that this process starts: a partial clone fetches whenever a blob is read."""
    index = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    os.environ["GIT_CONFIG_COUNT"] = str(index + 1)
    os.environ[f"GIT_CONFIG_KEY_{index}"], os.environ[f"GIT_CONFIG_VALUE_{index}"] = key, value
