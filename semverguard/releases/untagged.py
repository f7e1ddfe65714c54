"""Releases that a project's history declares, but that have no release tag."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from itertools import islice

from packaging.version import Version

from semverguard.releases.side import Side, at_commit, position_of
from semverguard.versions import parse_version

_NUMBERS = (re.compile(r"\d+(?:\.\d+)+"), re.compile(r"\d+(?:_\d+)+"))
_NO_VERSION = Version("0")  # Also the placeholder of a project whose job stamps its version.


def untagged_release(old: Side, new: Side) -> Side | None:
    """The last final version that was declared between the two sides. It may have been released."""
    request, head, declared = new.request, position_of(new), new.declared_if_valid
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
            f"the baseline is {versions[best]}, which was declared at {best.label} but has no "
            f"release tag. Tag it, or if it never was released, pass --from {old.label}."
        )
    return best


def misspelt_releases(new: Side, names: set[str]) -> Iterator[Side]:
    """The tags among these that hold the version that the project declared there: `py-1.2.0`."""
    request = new.request
    for name in sorted(names):
        numbers = {text.replace("_", ".") for form in _NUMBERS for text in form.findall(name)}
        if numbers:
            side = at_commit(request, request.repository.tags[name], name)
            is_undeclared = side.tree.paths and _declared(side) == _declared(new) == _NO_VERSION
            if is_undeclared or _declared(side) in map(parse_version, numbers):
                yield side


def former_releases(new: Side, commits: str) -> Iterator[Side]:
    """The first commit to declare each final version below the side's, from the highest down."""
    request, declared = new.request, new.declared_if_valid
    if declared is None:
        return
    touching = request.repository.commits_touching(commits, [request.prefix + declared.path])

    @cache
    def side_at(commit: str) -> Side:
        return at_commit(request, commit, commit[:12])

    def version_at(commit: str) -> Version:
        return _declared(side_at(commit))

    # Versions rise, so a search by halves reads few of the commits.
    end = bisect_left(touching, declared.version, key=version_at)
    while end and (version := version_at(touching[end - 1])) > _NO_VERSION:
        end = bisect_left(touching, version, hi=end - 1, key=version_at)
        if not version.is_prerelease and version_at(touching[end]) < declared.version:
            yield side_at(touching[end])


def _declared(side: Side) -> Version:
    return side.declared_if_valid.version if side.declared_if_valid else _NO_VERSION
