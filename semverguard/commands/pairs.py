"""The check of every release tag against the release before it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from semverguard.commands.check import check_sides
from semverguard.errors import SemverguardError
from semverguard.model.api import Api
from semverguard.policy.report import Report
from semverguard.releases.apis import read_apis
from semverguard.releases.readers import Progress
from semverguard.releases.request import Request
from semverguard.releases.side import Commit, Side
from semverguard.releases.tags import Tag
from semverguard.trees.shared import SharedTree
from semverguard.trees.tree import Tree
from semverguard.versions import release_of
from semverguard.workers import at_once, free_cores

_RELEASES_IN_A_ROW = 10  # Each row costs its worker one more reading, of the release before it.
_Kept = TypeVar("_Kept")


class Checked(NamedTuple):
    """One release. With neither a report nor a problem, it is the first that can be read."""

    tag: Tag
    date: str  # Of its commit, as 2024-05-31.
    api: Api | None = None  # None: it cannot be read.
    report: Report | None = None
    problem: str | None = None  # Why it was not judged, in one line.
    baseline: Api | None = None


class _Readable(NamedTuple):
    side: Side
    api: Api


def release_tags(request: Request) -> list[Tag]:
    """One tag for each release, lowest first. Until it is out, its last pre-release stands in."""
    finals = {tag.version: tag for tag in request.tags.finals}
    pending = {release_of(t.version): t for t in request.tags.ordered if t.version.is_prerelease}
    return sorted((pending | finals).values(), key=lambda tag: tag.version)


def map_pairs(
    request: Request,
    keep: Callable[[Checked], _Kept],
    progress: Progress | None = None,
    tags: Sequence[Tag] | None = None,
) -> list[_Kept]:
    """What `keep` makes of each release. It may run in a worker, so it changes nothing."""
    _ = request.policy
    tags = release_tags(request) if tags is None else tags
    workers = max(1, min(free_cores(), len(tags) // _RELEASES_IN_A_ROW))
    # Later releases are larger, so the workers take turns.
    owners = [at // _RELEASES_IN_A_ROW % workers for at in range(len(tags))]

    def work(worker: int) -> list[_Kept]:
        own = {tag for tag, owner in zip(tags, owners, strict=True) if owner == worker}
        return list(map(keep, check_pairs(request, None if worker else progress, tags, own)))

    results = list(map(iter, at_once([partial(work, worker) for worker in range(workers)])))
    return [next(results[owner]) for owner in owners]


def check_pairs(
    request: Request,
    progress: Progress | None = None,
    tags: Sequence[Tag] | None = None,
    only: Collection[Tag] | None = None,
) -> Iterator[Checked]:
    """Each of `tags`, or of `release_tags`, in turn, or `only` some of them.

    Only the releases that are still a baseline are held.
    """
    _ = request.policy  # A bad policy is an error, and not a problem of every release.
    tags = release_tags(request) if tags is None else tags
    dates = request.repository.commit_days
    baselines = {tag: _baseline(request, tag, tags[:at], dates) for at, tag in enumerate(tags)}
    wanted = [tag for tag in tags if only is None or tag in only]
    uses = Counter(map(baselines.__getitem__, wanted))
    held: dict[Tag | None, _Readable | None] = {}
    blobs: dict[str, bytes] = {}

    def release_at(tag: Tag | None) -> _Readable | None:
        """A release that cannot be read passes on its own baseline."""
        while tag and tag not in held:
            if release := _check(request, Checked(tag, ""), None, blobs)[1]:
                return release
            tag = baselines[tag]
        return held.get(tag)

    for done, tag in enumerate(wanted, 1):
        baseline = baselines[tag]
        uses[baseline] -= 1
        old = held[baseline] = release_at(baseline)
        if not uses[baseline]:
            del held[baseline]
        checked, new = _check(request, Checked(tag, dates[tag.name]), old, blobs)
        if checked.report and baseline and old and old.side.label != baseline.name:
            warning = f"{baseline.name} cannot be read, so the baseline is {old.side.label}."
            report = replace(checked.report, warnings=(warning, *checked.report.warnings))
            checked = checked._replace(report=report)
        if uses[tag]:
            held[tag] = new or old
        if progress:
            progress(done, len(wanted))
        yield checked


def _check(
    request: Request, checked: Checked, old: _Readable | None, blobs: dict[str, bytes]
) -> tuple[Checked, _Readable | None]:
    """The outcome, and the release as a baseline for later ones if it can be read."""
    tag = checked.tag
    try:
        tree = SharedTree(request.tree(tag.commit, tag.name), blobs)
        request = _suited(request, tree)
        new = Side(request, Commit(tag.commit), tree, is_past=True)
        checked = checked._replace(api=read_apis(request, [new]).apis[0])
        if old:
            report = check_sides(request, old.side, new, new.version)
            checked = checked._replace(report=report, baseline=old.api)
    except SemverguardError as error:
        checked = checked._replace(problem=str(error))
    return checked, _Readable(new, checked.api) if checked.api else None


def _suited(request: Request, tree: Tree) -> Request:
    """The request for one release. It may be older than the goldens that the settings name."""
    is_named = request.goldens and (request.root / request.goldens).is_dir()
    if not is_named or any(path.lower().endswith(".pbtxt") for path in tree.paths):
        return request
    return request.with_options(reads_goldens=False)


def _baseline(
    request: Request, tag: Tag, lower: Sequence[Tag], dates: dict[str, str]
) -> Tag | None:
    """The highest release below `tag` that was out by then: a later backport is no promise."""
    candidates = [other for other in lower if not other.version.is_prerelease] or lower
    for other in reversed(candidates):
        if dates[other.name] <= dates[tag.name] or request.repository.is_ancestor(
            other.commit, tag.commit
        ):
            return other
    return candidates[-1] if candidates else None
