"""The check of every release tag against the release before it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple

from msgspec.structs import replace

from semverguard.commands.check import check_revisions
from semverguard.errors import SemverguardError
from semverguard.model.api import Api
from semverguard.policy.report import Report
from semverguard.releases.apis import read_apis
from semverguard.releases.context import Context, Progress
from semverguard.releases.revision import Revision
from semverguard.releases.tags import Tag
from semverguard.trees.shared import SharedTree
from semverguard.trees.tree import Tree
from semverguard.versions import release_of


class Checked(NamedTuple):
    """One release. With neither a report nor a problem, it is the first that can be read."""

    tag: Tag
    date: str  # Of its commit, as 2024-05-31.
    api: Api | None = None  # None: it cannot be read.
    report: Report | None = None
    problem: str | None = None  # Why it was not judged, in one line.


def release_tags(context: Context) -> list[Tag]:
    """One tag for each release, lowest first. Until it is out, its last pre-release stands in."""
    finals = {tag.version: tag for tag in context.tags.finals}
    pending = {release_of(t.version): t for t in context.tags.ordered if t.version.is_prerelease}
    return sorted((pending | finals).values(), key=lambda tag: tag.version)


def check_pairs(context: Context, progress: Progress | None = None) -> Iterator[Checked]:
    """Each of `release_tags` in turn. Only the releases that are still a baseline are held.

    A report's findings hold on to both APIs, so keep of each no more than is needed.
    """
    _ = context.policy  # A bad policy is an error, and not a problem of every release.
    tags = release_tags(context)
    dates = _dates(context)
    baselines = {tag: _baseline(context, tag, tags[:at], dates) for at, tag in enumerate(tags)}
    uses = Counter(baselines.values())
    # A release that cannot be read passes on its own baseline.
    held: dict[Tag | None, Revision | None] = {}
    blobs: dict[str, bytes] = {}
    for done, tag in enumerate(tags, 1):
        baseline = baselines[tag]
        uses[baseline] -= 1
        old = held.get(baseline) if uses[baseline] else held.pop(baseline, None)
        checked, new = _check(context, Checked(tag, dates[tag.name]), old, blobs)
        if checked.report and baseline and old and old.label != baseline.name:
            warning = f"{baseline.name} cannot be read, so the baseline is {old.label}."
            report = replace(checked.report, warnings=(warning, *checked.report.warnings))
            checked = checked._replace(report=report)
        if uses[tag]:
            held[tag] = new or old
        if progress:
            progress(done, len(tags))
        yield checked


def _check(
    context: Context, checked: Checked, old: Revision | None, blobs: dict[str, bytes]
) -> tuple[Checked, Revision | None]:
    """The outcome, and the release as a baseline for later ones if it can be read."""
    tag = checked.tag
    try:
        tree = SharedTree(context.tree(tag.commit, tag.name), blobs)
        context = _suited(context, tree)
        new = Revision(context, tree, tag.commit)
        checked = checked._replace(api=read_apis(context, [new]).apis[0])
        if old:
            checked = checked._replace(report=check_revisions(context, old, new, new.version))
    except SemverguardError as error:
        checked = checked._replace(problem=str(error))
    return checked, new if checked.api else None


def _suited(context: Context, tree: Tree) -> Context:
    """The context for one release. It may be older than the goldens that the settings name."""
    is_named = context.goldens and (context.root / context.goldens).is_dir()
    if not is_named or any(path.lower().endswith(".pbtxt") for path in tree.paths):
        return context
    without = copy(context)
    without.goldens = None
    return without


def _baseline(
    context: Context, tag: Tag, lower: Sequence[Tag], dates: dict[str, str]
) -> Tag | None:
    """The highest release below `tag` that was out by then: a later backport is no promise."""
    candidates = [other for other in lower if not other.version.is_prerelease] or lower
    for other in reversed(candidates):
        if dates[other.name] <= dates[tag.name] or _is_ancestor(context, other, tag):
            return other
    return candidates[-1] if candidates else None


def _is_ancestor(context: Context, older: Tag, newer: Tag) -> bool:
    return not context.repository.run("rev-list", "-1", older.commit, f"^{newer.commit}", "--")


def _dates(context: Context) -> dict[str, str]:
    # Exactly one of the two dates is set: an annotated tag has only the starred one.
    fields = "%(refname:strip=2) %(committerdate:short)%(*committerdate:short)"
    listing = context.repository.run("for-each-ref", f"--format={fields}", "refs/tags")
    return {name: date for name, _, date in (line.partition(" ") for line in listing.split("\n"))}
