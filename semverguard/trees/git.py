"""Git repositories, read through GitPython's command layer: nothing is checked out or written.

Its object layer is avoided because it fails on SHA-256 repositories.
"""

import os
import posixpath
import stat
import subprocess
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

from semverguard.errors import SemverguardError
from semverguard.trees.folder import FolderTree, walk
from semverguard.trees.tree import Overlay, Tree

WORKING_TREE = "working tree"
_LINK_MODE = "120000"
_MAX_LINK_HOPS = 8
# So few ids fit into any pipe, so writing them never blocks while git waits for us to read.
_IDS_PER_REQUEST = 50


class GitError(SemverguardError):
    """A git command failed."""


class Status(NamedTuple):
    is_modified: bool
    untracked: list[str]


class Repository:
    """The repository that holds `folder`."""

    def __init__(self, folder: Path) -> None:
        try:
            import git
        except ImportError as error:
            raise SemverguardError("git was not found. Install it, and put it on PATH.") from error
        if not folder.is_dir():
            raise SemverguardError("no such folder. Check the path.", str(folder))
        self._git = git.Git(folder)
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
        top, shallow, self._hash_algorithm = facts.splitlines()
        self.root = Path(top).resolve()
        self.is_shallow = shallow == "true"
        self._git = git.Git(self.root)
        self._git.update_environment(GIT_OPTIONAL_LOCKS="0", GIT_LITERAL_PATHSPECS="1")

    def run(self, *arguments: str) -> str:
        """Run git at the repository's root. Pass a user's ref through `resolve` first."""
        status, output, complaint = self._git.execute(
            [str(self._git.GIT_PYTHON_GIT_EXECUTABLE), *arguments],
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
        try:
            self.run(*arguments)
        except GitError:
            return False
        return True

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
        return self.succeeds("merge-base", "--is-ancestor", ancestor, commit)

    @cached_property
    def _tag_dates(self) -> dict[str, int]:
        dates = self._tag_fields("committerdate:unix")
        return {name: int(words[-1]) for name, words in dates.items() if words}

    def _tag_fields(self, field: str) -> dict[str, list[str]]:
        """A field of each tag's object, then of the one that an annotated tag points at."""
        form = f"--format=%(refname:strip=2) %({field}) %(*{field})"
        lines = self.run("for-each-ref", form, "refs/tags").split("\n")
        rows = (list(filter(None, line.split(" "))) for line in lines if line)
        return {name: words for name, *words in rows}

    def status(self, prefix: str = "") -> Status:
        """How the working tree under `prefix` differs from HEAD."""
        options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all")
        entries = self.run("status", *options, "--", prefix or ".").split("\0")[:-1]
        untracked = [entry[3 + len(prefix) :] for entry in entries if entry.startswith("??")]
        return Status(len(untracked) < len(entries), untracked)

    def ignores(self, path: str) -> bool:
        return self.succeeds("--no-literal-pathspecs", "check-ignore", "-q", "--", f"./{path}")

    def tree(self, commit: str, label: str, prefix: str = "") -> "GitTree":
        return GitTree(self, commit, label, prefix)

    def working_tree(self, prefix: str = "") -> Tree:
        """The files that a commit of everything would hold: tracked or not, but not ignored."""

        def listed(*options: str) -> set[str]:
            return set(self.run("ls-files", "-z", *options, "--", prefix or ".").split("\0")) - {""}

        untracked = listed("--others", "--exclude-standard")
        environments = tuple(
            path.removesuffix("pyvenv.cfg") for path in untracked if path.endswith("/pyvenv.cfg")
        )
        present = listed("--cached") | {p for p in untracked if not p.startswith(environments)}
        paths = []
        absent = set()
        for path in present:
            file = f"{self.root}/{path}"
            try:
                mode = os.lstat(file).st_mode
            except OSError:
                absent.add(path)
                continue
            if stat.S_ISREG(mode):
                paths.append(path.removeprefix(prefix))
            elif stat.S_ISLNK(mode):
                paths += [name.removeprefix(prefix) for name in self._behind_link(path)]
        tree = FolderTree(self.root / prefix, WORKING_TREE, paths, prefix, self._hash_algorithm)
        # "S" marks what a sparse checkout leaves out. Any other absent file was deleted.
        marked = listed("--cached", "-t") if absent else set()
        left_out = {path for path in absent if f"S {path}" in marked}
        if left_out and (head := self.resolve("HEAD")):
            committed = self.tree(head, WORKING_TREE, prefix)
            return Overlay(tree, committed, {path.removeprefix(prefix) for path in left_out})
        return tree

    def _behind_link(self, link: str) -> list[str]:
        """The files that a link shows, unless it leaves the repository or leads back to itself."""
        target = Path(os.path.realpath(self.root / link))
        if not target.is_relative_to(self.root) or (self.root / link).is_relative_to(target):
            return []
        return [link] if target.is_file() else [f"{link}/{name}" for name in walk(target)]

    @contextmanager
    def cat_file(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """The input and output of one `git cat-file --batch`."""
        process = self._git.cat_file("--batch", istream=subprocess.PIPE, as_process=True)
        with process.proc:
            yield process.stdin, process.stdout


class GitTree(Tree):
    """The files of one commit, under the project's folder."""

    def __init__(self, repository: Repository, commit: str, label: str, prefix: str) -> None:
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
