"""Releases that a project's history declares, but that have no release tag."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from itertools import islice

from packaging.version import Version

from semverguard.errors import SemverguardError
from semverguard.releases.side import Side, at_commit, position_of
from semverguard.versions import parse_version

_NUMBER = re.compile(r"\d+(?:[._]\d+)+")
_NO_VERSION = Version("0")


def untagged_release(old: Side, new: Side) -> Side | None:
    """The last final version that was declared between the two sides. It may have been released."""
    request, head, declared = new.request, position_of(new), new.declared
    if not (head and declared and old.commit and old.version and declared.version > old.version):
        return None
    repository = request.repository
    unknown = repository.tags.keys() - request.tags.spelled
    if unknown:
        unknown &= repository.tags_behind(head) - repository.tags_behind(old.commit)
    found = [side for side in misspelt_releases(new, unknown) if side.commit != new.commit]
    found += islice(former_releases(new, f"{old.commit}..{head}"), 1)
    tagged = {tag.version for tag in request.tags.ordered}
    versions = {
        side: version
        for side in found
        if (version := side.version) and old.version < version <= declared.version
        if version not in tagged
    }
    best = max(versions, key=versions.__getitem__, default=None)
    if best:
        best.warnings.append(
            f"{versions[best]} was declared at {best.label} and has no release tag. It is taken "
            f"as the baseline. Tag it, or if it never was released, pass --from {old.label}."
        )
    return best


def misspelt_releases(new: Side, names: set[str]) -> Iterator[Side]:
    """The tags among these that hold the version that the project declared there: `py-1.2.0`."""
    request = new.request
    for name in sorted(names):
        number = _NUMBER.search(name)
        version = parse_version(number[0].replace("_", ".")) if number else None
        if version:
            side = at_commit(request, request.repository.tags[name], name)
            if _declared(side) == version or (side.tree.paths and not new.declared):
                yield side


def former_releases(new: Side, commits: str) -> Iterator[Side]:
    """The first commit to declare each final version below the side's, from the highest down."""
    request, declared = new.request, new.declared
    if declared is None:
        return
    touching = request.repository.commits_touching(commits, [request.prefix + declared.path])

    @cache
    def side_at(commit: str) -> Side:
        return at_commit(request, commit, commit[:12])

    def version_at(commit: str) -> Version:
        return _declared(side_at(commit)) or _NO_VERSION

    # Versions rise, so a search by halves reads few of the commits.
    end = bisect_left(touching, declared.version, key=version_at)
    while end and (version := version_at(touching[end - 1])) > _NO_VERSION:
        end = bisect_left(touching, version, hi=end - 1, key=version_at)
        if not version.is_prerelease and version_at(touching[end]) < declared.version:
            yield side_at(touching[end])


def _declared(side: Side) -> Version | None:
    try:
        return side.declared.version if side.declared else None
    except SemverguardError:
        return None  # A commit with a broken project file was no release.
