"""Git repositories, read through GitPython's command layer: nothing is checked out or written.

Its object layer is avoided because it fails on SHA-256 repositories.
"""

import os
import subprocess
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple

from semverguard.errors import SemverguardError

WORKING_TREE = "working tree"
# A replacement is one clone's private view. It is not what was released.
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
}


class GitError(SemverguardError):
    """A git command failed."""


class Status(NamedTuple):
    modified: list[str]
    untracked: list[str]


class Repository:
    """The repository that holds `folder`."""

    def __init__(self, folder: Path, location: Mapping[str, str] | None = None) -> None:
        """`location` has the variables that tell git where it is, in place of those inherited."""
        try:
            import git
        except ImportError as error:
            raise SemverguardError("git was not found. Install it, and put it on PATH.") from error
        if not folder.is_dir():
            raise SemverguardError("no such folder. Check the path.", str(folder))
        self._git = git.Git(folder)
        environment = {**_ENVIRONMENT, **(location or _own_repository(folder))}
        self._git.update_environment(**environment)
        try:
            facts = self.run(
                "rev-parse", "--show-toplevel", "--is-shallow-repository", "--show-object-format"
            )
        except GitError as error:
            if "not a git repository" not in error.message:
                raise
            raise SemverguardError(
                "is not in a git repository. Run this inside a clone, "
                "or compare folders or wheels with `semverguard diff OLD NEW`.",
                str(folder),
            ) from error
        top, shallow, self.hash_algorithm = facts.splitlines()
        self.root = Path(top).resolve()
        self.is_shallow = shallow == "true"
        self._git = git.Git(self.root)
        self._git.update_environment(**environment)
        self._submodules: dict[str, Repository | None] = {}

    def submodule(self, path: str) -> "Repository | None":
        """None unless it is checked out."""
        if path not in self._submodules:
            folder = self.root / path
            home = self._answer("rev-parse", "--resolve-git-dir", str(folder / ".git"))
            self._submodules[path] = None
            if home:  # A hook inherits these variables, which name the outer repository.
                location = {"GIT_DIR": home, "GIT_INDEX_FILE": f"{home}/index"}
                with suppress(SemverguardError):
                    inner = Repository(folder, location | {"GIT_WORK_TREE": str(folder)})
                    self._submodules[path] = inner
        return self._submodules[path]

    def run(
        self,
        *arguments: str,
        environment: Mapping[str, str] | None = None,
        stdin: BinaryIO | None = None,
    ) -> str:
        """Run git at the root. Only `trees` does, and a user's ref goes through `resolve` first."""
        status, output, complaint = self._git.execute(
            [str(self._git.GIT_PYTHON_GIT_EXECUTABLE), *arguments],
            istream=stdin,
            env=environment,
            with_extended_output=True,
            with_exceptions=False,
            as_process=False,
            stdout_as_string=True,
        )
        if status:
            raise GitError(f"git {arguments[0]} failed: {' '.join(complaint.split())}")
        return str(output)

    def succeeds(self, *arguments: str) -> bool:
        """For the commands that answer with their exit code."""
        return self._answer(*arguments) is not None

    def _answer(self, *arguments: str) -> str | None:
        try:
            return self.run(*arguments)
        except GitError:
            return None

    def resolve(self, ref: str) -> str | None:
        """The commit that `ref` names, if any. A ref that looks like an option is just a name."""
        try:
            commit = self.run("rev-parse", "--verify", "-q", "--end-of-options", ref)
            commit = self.run("rev-parse", "--verify", "-q", f"{commit}^{{commit}}")
        except GitError:
            return None
        return None if commit.startswith("^") else commit  # `^REF` is a range to git.

    @cached_property
    def tags(self) -> dict[str, str]:
        """The commit of each tag."""
        return {name: words[-1] for name, words in self._tag_fields("objectname").items()}

    def follows(self, tag: str, earlier: str) -> bool:
        """Whether one tag's commit descends from another's. Dates spare most walks of history."""
        commit, ancestor = self.tags[tag], self.tags[earlier]
        if commit == ancestor or self._tag_dates.get(tag, 0) < self._tag_dates.get(earlier, 0):
            return False
        return self.is_ancestor(ancestor, commit)

    def is_ancestor(self, ancestor: str, commit: str) -> bool:
        return self.succeeds("merge-base", "--is-ancestor", ancestor, commit)

    def merge_base(self, one: str, other: str) -> str | None:
        return self._answer("merge-base", one, other)

    def tags_behind(self, commit: str) -> set[str]:
        """Those at the commit, or at its ancestors."""
        return set(self._tag_fields("objectname", f"--merged={commit}"))

    def tags_ahead(self, commit: str) -> set[str]:
        """Those at the commit, or at its descendants."""
        return set(self._tag_fields("objectname", f"--contains={commit}"))

    def last_tag(self, commit: str) -> str | None:
        return self._answer("describe", "--tags", "--abbrev=0", commit)

    @cached_property
    def commit_days(self) -> dict[str, str]:
        """The day of each tag's commit, as 2024-05-31."""
        return {
            name: "".join(words) for name, words in self._tag_fields("committerdate:short").items()
        }

    @cached_property
    def tagging_days(self) -> dict[str, str]:
        """The day on which each tag was made. A lightweight one has its commit's."""
        return {
            name: words[0] for name, words in self._tag_fields("creatordate:short").items() if words
        }

    def commits_touching(self, head: str, paths: Iterable[str]) -> list[str]:
        """Oldest first."""
        return self.run("rev-list", "--reverse", head, "--", *paths).split()

    def paths_at(self, commit: str) -> list[str]:
        return self.run("ls-tree", "-rz", "--name-only", commit).split("\0")

    def tracked_paths(self, prefix: str) -> list[str]:
        return self.run("ls-files", "-z", "--", prefix or ".").split("\0")

    def text_at(self, commit: str, path: str) -> str | None:
        return self._answer("cat-file", "blob", f"{commit}:{path}")

    @cached_property
    def branch(self) -> str | None:
        """The one that is checked out, unless HEAD is detached."""
        ref = self._answer("symbolic-ref", "-q", "HEAD")
        return ref and ref.removeprefix("refs/heads/")

    @cached_property
    def default_branch(self) -> str | None:
        """The one that pull requests go to, under a name that this clone has."""
        remote = self._answer("symbolic-ref", "-q", "--short", "refs/remotes/origin/HEAD")
        names = (remote, "origin/main", "origin/master", "main", "master")
        return next((name for name in names if name and self.resolve(name)), None)

    def remote_url(self, name: str) -> str | None:
        return self._answer("remote", "get-url", name)

    @cached_property
    def is_partial(self) -> bool:
        return self.succeeds("config", "--get-regexp", r"\.(promisor|partialclone)$")

    @cached_property
    def is_sparse(self) -> bool:
        return self._answer("config", "--type=bool", "core.sparseCheckout") == "true"

    @cached_property
    def _tag_dates(self) -> dict[str, int]:
        dates = self._tag_fields("committerdate:unix")
        return {name: int(words[-1]) for name, words in dates.items() if words}

    def _tag_fields(self, field: str, *filters: str) -> dict[str, list[str]]:
        """A field of each tag's object, then of the one that an annotated tag points at."""
        form = f"--format=%(refname:strip=2) %({field}) %(*{field})"
        lines = self.run("for-each-ref", form, *filters, "refs/tags").split("\n")
        rows = (list(filter(None, line.split(" "))) for line in lines if line)
        return {name: words for name, *words in rows}

    def status(self, prefix: str = "") -> Status:
        """How the working tree under `prefix` differs from HEAD."""
        options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all")
        listing = self.run("status", *options, "--ignore-submodules=none", "--", prefix or ".")
        entries = listing.split("\0")[:-1]
        untracked = [entry[3 + len(prefix) :] for entry in entries if entry.startswith("??")]
        modified = [entry[3 + len(prefix) :] for entry in entries if not entry.startswith("??")]
        return Status(modified, untracked)

    def ignores(self, path: str) -> bool:
        return self.succeeds("--no-literal-pathspecs", "check-ignore", "-q", "--", f"./{path}")

    @contextmanager
    def cat_file(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """The input and output of one `git cat-file --batch`."""
        process = self._git.cat_file("--batch", istream=subprocess.PIPE, as_process=True)
        with process.proc:
            yield process.stdin, process.stdout

    @contextmanager
    def blobs(self) -> Iterator[Callable[[str], bytes]]:
        """A way to read blobs one by one. A missing one is empty."""
        with self.cat_file() as (requests, answers):

            def read(blob: str) -> bytes:
                requests.write(f"{blob}\n".encode())
                requests.flush()
                header = answers.readline().split()
                return answers.read(int(header[2]) + 1)[:-1] if len(header) == 3 else b""

            yield read


def _own_repository(folder: Path) -> dict[str, str]:
    """A hook in a linked worktree is given GIT_DIR alone, which makes any folder the top one."""
    if "GIT_DIR" not in os.environ or "GIT_WORK_TREE" in os.environ:
        return {}
    tops = (top for top in (folder, *folder.parents) if (top / ".git").exists())
    return next(({"GIT_DIR": str(top / ".git"), "GIT_WORK_TREE": str(top)} for top in tops), {})
