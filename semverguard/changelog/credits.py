"""The commit that brought each change. One is named only if comparing it with its parent shows
that very change."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence

from semverguard.changelog.commits import Commits
from semverguard.changelog.entries import Credit, Credits, newsworthy
from semverguard.changelog.remote import find_remote
from semverguard.changelog.suspects import files_of, find_suspects, folders_of
from semverguard.errors import SemverguardError
from semverguard.model.api import Api
from semverguard.model.facts import Change
from semverguard.model.rules import RULES
from semverguard.policy.report import Report, changes_behind
from semverguard.releases.context import Context, Progress
from semverguard.trees.git import WORKING_TREE, GitError, Repository
from semverguard.trees.tree import Tree

# Limits of work and not of time, so that every run gives the same text.
_SUSPECTS_TRIED = 4
MAX_COMPARISONS = 250


def find_credits(context: Context, report: Report, progress: Progress | None = None) -> Credits:
    old, new = report.old.commit, report.new.commit
    if old and new is None and report.new.ref == WORKING_TREE:
        new = context.repository.resolve("HEAD")
    findings = newsworthy(report)
    if not (old and new and findings) or _is_partial(context.repository):
        return {}
    commits = Commits(context.repository, old, new)
    changes = [changes_behind(finding)[0] for finding in findings]
    makers = _makers(context, commits, changes, progress)
    remote = find_remote(context.repository)
    credits = {}
    for finding, change in zip(findings, changes, strict=True):
        if commit := makers.get(change):
            request = commits.request(commit)
            link = remote.request(request) if request else None
            credits[finding] = Credit(remote.commit(commit), link)
    return credits


def _is_partial(repository: Repository) -> bool:
    """There, each file of each commit would be a request to the server."""
    try:
        return bool(repository.run("config", "--get-regexp", r"\.(promisor|partialclone)$"))
    except GitError:
        return False


def _makers(
    context: Context, commits: Commits, changes: Sequence[Change], progress: Progress | None
) -> dict[Change, str]:
    """Changes come highest level first, so the breaking ones are the last to go without."""
    folders = folders_of(changes, context.prefix)
    edits = list(commits.edits(folders)) if folders else []
    suspects = find_suspects(context.repository, edits, changes, context.prefix)
    accused: dict[str, list[Change]] = defaultdict(list)
    for change in changes:
        for commit in suspects.get(change, [])[:_SUSPECTS_TRIED]:
            accused[commit].append(change)
    makers: dict[Change, str] = {}
    made: dict[str, set[Hashable]] = {}
    for done, change in enumerate(changes, 1):
        for commit in suspects.get(change, [])[:_SUSPECTS_TRIED]:
            if commit not in made and len(made) < MAX_COMPARISONS:
                open_cases = [other for other in accused[commit] if other not in makers]
                made[commit] = _made_by(context, commits.parent(commit), commit, open_cases)
            if _outcome(change) in made.get(commit, ()):
                makers[change] = commit
                break
        if progress:
            progress(done, len(changes))
    return makers


def _made_by(
    context: Context, parent: str | None, commit: str, changes: Sequence[Change]
) -> set[Hashable]:
    from semverguard.compare.apis import compare

    try:
        old = parent and _read(context, parent, changes)
        new = old and _read(context, commit, changes)
    except SemverguardError:
        return set()  # A commit that cannot be read proves nothing.
    if not old or not new:
        return set()
    return {_outcome(change) for cause in compare(old, new).causes for change in cause}


def _outcome(change: Change) -> Hashable:
    """What the change leaves behind. Of several steps to one default, only the last has it."""
    fact = change.fact
    if fact.rule == "python-requirement-raised":
        return fact.rule, fact.after
    if fact.rule == "member-added" or RULES[fact.rule].section == "Removed":
        return RULES[fact.rule].section, change.symbol
    what, _, values = fact.message.partition(" changed from ")
    return fact.rule, change.symbol, fact.parameter, what, values.partition(" to ")[2]


def _read(context: Context, commit: str, changes: Sequence[Change]) -> Api | None:
    """Just enough of the commit's API to show these changes."""
    tree = context.tree(commit, commit)
    files = {path for change in changes for path in files_of(change, context.prefix)}
    if goldens := [path.removeprefix(tree.prefix) for path in files if path.endswith(".pbtxt")]:
        found = context.readers.goldens.read(_Part(tree, goldens), context.goldens or ".")
        return found and found.api
    scopes = {c.symbol.removesuffix(f".{c.name}") for c in changes}
    return context.readers.source.read_part(tree, scopes, context.packages)


class _Part(Tree):
    def __init__(self, tree: Tree, paths: Collection[str]) -> None:
        self.label, self.prefix = tree.label, tree.prefix
        self.paths = {path for path in paths if path in tree.paths}
        self._tree = tree

    def content_id(self, path: str) -> str:
        return self._tree.content_id(path)

    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        return self._tree.read_many(paths)
