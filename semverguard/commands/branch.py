"""A pull request as the gate knows it, and the code that merging it would give."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from semverguard.errors import SemverguardError
from semverguard.releases.request import Request
from semverguard.releases.side import FETCH_ALL, is_code, resolve
from semverguard.trees.git import WORKING_TREE, Repository
from semverguard.trees.merge import commit_of_edits, merge
from semverguard.trees.working import working_tree
from semverguard.wording import quoted

_LARGEST_UNTRACKED = 2**20  # A larger file that is no code is data, and is not copied into git.


class Pull(NamedTuple):
    """A pull request, a local branch, or a merge queue's group, which may hold several."""

    base: str  # The commit that it would be merged into.
    head: str  # Its own last commit.
    base_name: str
    branches: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()  # A local branch has none.
    labels: tuple[str, ...] = ()
    queued_heads: tuple[str, ...] = ()  # A queue may squash away what their commits say.
    is_taken_as_declared: bool = False  # It is in a queue, and its labels could not be read.


class Merged(NamedTuple):
    """The sides with and without a pull request."""

    new: str | None
    base: str
    label: str | None = None  # Of `new`, if that is a commit that was made for the purpose.
    warnings: tuple[str, ...] = ()

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        """The id of a commit that nobody made would tell nothing."""
        try:
            yield
        except SemverguardError as error:
            if not (self.new and self.label):
                raise
            message = error.message.replace(self.new, self.label)
            raise SemverguardError(message, error.path, error.line) from error


def local_pull(request: Request, base: str, new: str | None) -> Pull:
    """For `--base`."""
    repository = request.repository
    tip, head = resolve(request, base).commit, repository.resolve(new or "HEAD")
    if not (tip and head and repository.merge_base(tip, head)):
        cure = (
            FETCH_ALL if repository.is_shallow else "Give the branch that it will be merged into."
        )
        raise SemverguardError(f"--base {quoted(base)} shares no history with this branch. {cure}")
    branch = repository.branch if new in (None, "HEAD") else new
    return Pull(tip, head, base, (branch,) if branch else ())


def as_merged(repository: Repository, pull: Pull, new: str | None) -> Merged:
    """Alone, a branch lacks what its base has gained, which may include a release."""
    head = repository.resolve(new or "HEAD") or pull.head
    fork = repository.merge_base(pull.base, head) or pull.base
    if fork == pull.base:
        return Merged(new, fork)
    if new is None and (edits := _edits(repository)):
        head = commit_of_edits(repository, head, edits)
    if head == fork:
        return Merged(new, fork)  # It adds nothing.
    if commit := merge(repository, pull.base, head):
        name = head[:12] if new == head else new or WORKING_TREE
        return Merged(commit[:12], pull.base, f"{name} + {pull.base_name}")
    warning = (
        f"this branch is judged without what {pull.base_name} has gained, as the two conflict, "
        f"or git is older than 2.38. Merge {pull.base_name} into it, and check again."
    )
    return Merged(new, fork, warnings=(warning,))


def base_of_topic_branch(repository: Repository) -> str | None:
    """The default branch, if what is checked out is neither that nor a line with its own tags."""
    branch, default = repository.branch, repository.default_branch
    if not (branch and default) or branch == default.removeprefix("origin/"):
        return None
    has_releases = repository.tags_behind("HEAD") - repository.tags_behind(default)
    return default if repository.merge_base(default, "HEAD") and not has_releases else None


def _edits(repository: Repository) -> list[str]:
    modified, untracked = repository.status()
    present = working_tree(repository).paths if untracked else ()
    return modified + [
        path
        for path in untracked
        if path in present
        and (is_code(path) or (repository.root / path).stat().st_size <= _LARGEST_UNTRACKED)
    ]
