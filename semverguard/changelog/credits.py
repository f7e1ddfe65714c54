"""The commit that brought each change. One is named only if comparing it with its parent shows
that very change."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence

from semverguard.changelog.entries import Credit, Credits, newsworthy
from semverguard.changelog.remote import find_remote
from semverguard.changelog.suspects import files_of, find_suspects, folders_of
from semverguard.errors import SemverguardError
from semverguard.goldens.header import MARK
from semverguard.model.api import Api
from semverguard.model.facts import Change
from semverguard.model.rules import RULES, Rule
from semverguard.policy.report import Report, lead_of
from semverguard.releases.apis import from_source
from semverguard.releases.readers import Progress
from semverguard.releases.request import Request
from semverguard.source.importable import Source
from semverguard.trees.commits import Commits
from semverguard.trees.git import WORKING_TREE
from semverguard.trees.shared import SharedTree
from semverguard.trees.tree import Tree
from semverguard.workers import in_shares

# Limits of work and not of time, so that every run gives the same text.
_SUSPECTS_TRIED = 4
MAX_COMPARISONS = 250
_COMMITS_PER_WORKER = 4


def find_credits(request: Request, report: Report, progress: Progress | None = None) -> Credits:
    old, new = report.old.commit, report.new.commit
    if old and new is None and report.new.ref == WORKING_TREE:
        new = request.repository.resolve("HEAD")
    findings = newsworthy(report)
    # In a partial clone, each file of each commit would be a request to the server.
    if not (old and new and findings) or request.repository.is_partial:
        return {}
    commits = Commits(request.repository, old, new)
    changes = [lead_of(finding) for finding in findings]
    makers = _makers(request, commits, changes, progress)
    remote = find_remote(request.repository)
    credits = {}
    for finding, change in zip(findings, changes, strict=True):
        if commit := makers.get(change):
            number = commits.request(commit)
            link = remote.request(number) if number else None
            credits[finding] = Credit(remote.commit(commit), link)
    return credits


def _makers(
    request: Request, commits: Commits, changes: Sequence[Change], progress: Progress | None
) -> dict[Change, str]:
    """Changes come highest level first, so the breaking ones are the last to go without."""
    folders = folders_of(changes, request.prefix)
    edits = list(commits.edits(folders)) if folders else []
    suspects = find_suspects(request.repository, edits, changes, request.prefix)
    ages = {edit.commit: age for age, edit in enumerate(edits)}
    parents = {commit: commits.parent(commit) for commit in ages}
    accused: dict[str, list[Change]] = defaultdict(list)
    for change in changes:
        for commit in suspects.get(change, [])[:_SUSPECTS_TRIED]:
            accused[commit].append(change)
    makers: dict[Change, str] = {}
    made: dict[str, set[Hashable]] = {}
    blobs: dict[str, bytes] = {}

    def compared(share: Sequence[str]) -> dict[str, set[Hashable]]:
        found = {}
        for done, commit in enumerate(share, 1):
            open_cases = [change for change in accused[commit] if change not in makers]
            found[commit] = _made_by(request, parents[commit], commit, open_cases, blobs)
            if progress and share[0] == wanted[0]:
                progress(done, len(share))
        return found

    for turn in range(_SUSPECTS_TRIED):
        tried = {
            c: suspects[c][turn] for c in changes if c not in makers and suspects.get(c, [])[turn:]
        }
        fresh = [commit for commit in dict.fromkeys(tried.values()) if commit not in made]
        # Neighbours in history have most of their files in common, so they share a worker.
        wanted = sorted(fresh[: MAX_COMPARISONS - len(made)], key=ages.__getitem__)
        for found in in_shares(compared, wanted, _COMMITS_PER_WORKER):
            made |= found
        makers |= {c: commit for c, commit in tried.items() if _outcome(c) in made.get(commit, ())}
    return makers


def _made_by(
    request: Request,
    parent: str | None,
    commit: str,
    changes: Sequence[Change],
    blobs: dict[str, bytes],
) -> set[Hashable]:
    try:
        old = parent and _read(request, parent, changes, blobs)
        new = old and _read(request, commit, changes, blobs)
        causes = from_source([old, new]).compared(request.readers).causes if old and new else ()
    except SemverguardError:
        return set()  # A commit that cannot be read proves nothing.
    return {_outcome(change) for cause in causes for change in cause}


def _outcome(change: Change) -> Hashable:
    """What the change leaves behind. Of several steps to one default, only the last has it."""
    fact = change.fact
    if fact.rule == Rule.PYTHON_REQUIREMENT_RAISED:
        return fact.rule, fact.after
    if fact.rule == Rule.MEMBER_ADDED or RULES[fact.rule].section == "Removed":
        return RULES[fact.rule].section, change.symbol
    outcome = tuple(slot for slot in fact.said.slots if slot[0] != "old")
    # Part of an API may be too little to tell which of the two a new annotation is.
    rule = Rule.ANNOTATION_CHANGED if fact.rule is Rule.ANNOTATION_INCOMPATIBLE else fact.rule
    return rule, change.symbol, fact.parameter, fact.said.phrase, outcome


def _read(
    request: Request, commit: str, changes: Sequence[Change], blobs: dict[str, bytes]
) -> Api | Source | None:
    """Just enough of the commit's API to show these changes."""
    tree = SharedTree(request.tree(commit, commit), blobs)
    files = {path for change in changes for path in files_of(change, request.prefix)}
    if goldens := [path.removeprefix(tree.prefix) for path in files if path.endswith(".pbtxt")]:
        # Ours lead to each other, so none can be read alone.
        is_ours = MARK.encode() in b"".join(
            tree.read(path) for path in goldens[:1] if path in tree.paths
        )
        part = tree if is_ours else _Part(tree, goldens)
        found = request.readers.goldens.read(part, request.goldens or (None if is_ours else "."))
        return found and found.api
    scopes = {change.scope_path for change in changes}
    return request.readers.source.read_part(tree, scopes, request.packages)


class _Part(Tree):
    def __init__(self, tree: Tree, paths: Collection[str]) -> None:
        self.label, self.prefix = tree.label, tree.prefix
        self.paths = {path for path in paths if path in tree.paths}
        self._tree = tree

    def content_id(self, path: str) -> str:
        return self._tree.content_id(path)

    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        return self._tree.read_many(paths)
