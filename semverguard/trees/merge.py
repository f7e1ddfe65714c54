"""Merging a branch without a checkout. git gains loose objects, and no ref, file or index entry."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from semverguard.trees.git import GitError, Repository

_AUTHOR = {
    f"GIT_{role}_{field}": "semverguard"
    for role in ("AUTHOR", "COMMITTER")
    for field in ("NAME", "EMAIL")
}


def commit_of_edits(repository: Repository, head: str, paths: Iterable[str]) -> str:
    """A commit on top of `head` that has these files as the working tree has them."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as names:
        names.write("".join(f"{path}\0" for path in paths).encode("utf-8", "surrogateescape"))
        names.seek(0)
        index = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
        repository.run("read-tree", head, environment=index)
        update = ("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
        repository.run(*update, environment=index, stdin=names)
        return _commit(repository, repository.run("write-tree", environment=index), head)


def merge(repository: Repository, base: str, head: str) -> str | None:
    """The commit that merges `head` into `base`. None if they conflict, or git is below 2.38."""
    try:
        tree = repository.run("merge-tree", "--write-tree", base, head)
    except GitError:
        return None
    return _commit(repository, tree, base, head)


def _commit(repository: Repository, tree: str, *parents: str) -> str:
    """It is dated as its newest parent, so the same input gives the same commit."""
    dates = repository.run(
        "log", "--no-walk", "--no-show-signature", "--format=%ct", *parents, "--"
    )
    date = f"@{max(map(int, dates.split()))} +0000"
    environment = {**_AUTHOR, "GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
    options = [word for parent in parents for word in ("-p", parent)]
    return repository.run(
        "commit-tree",
        "--no-gpg-sign",
        "-m",
        "Not committed",
        *options,
        tree,
        environment=environment,
    )
