"""Knowing a release's pull request where versions come from tags, so that no file has one."""

import json
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from packaging.version import Version

from semverguard.commands.branch import Pull
from semverguard.releases.request import Request
from semverguard.releases.tags import spelling_of
from semverguard.versions import parse_version

_MANIFEST = ".release-please-manifest.json"
_BOTS = ("dependabot/", "renovate/")
_VERSION = re.compile(
    r"(?<![a-z\d.])v?(\d+(?:\.\d+)+(?:[-.]?(?:alpha|beta|rc|a|b|post|dev)(?:[-.]?\d+)?)*)"
    r"(?![a-z\d]|\.[a-z\d])"
)
_AFTERTHOUGHT = re.compile(r"(?<=\d)(?:[:,] | [-\u2013\u2014] ).*")  # "Release 1.5.0: faster"
_ASIDE = re.compile(r"(?<=\d) +[(\[].*")  # "1.5.0 (#12)"
# Any other word may be a dependency's name, so a title that has one names no release.
_RELEASE = {"release", "releases", "rel", "rls", "prerelease", "hotfix", "publish"}
_VERSION_WORDS = {"version", "v"}
_OTHER_WORDS = {
    *("prepare", "preparing", "preparation", "prep", "bump", "cut", "tag", "set", "candidate"),
    *("chore", "ci", "build", "maint", "mnt", "skip"),
    *("for", "from", "to", "the", "of", "new", "and", "major", "minor", "patch"),
}


class Named(NamedTuple):
    version: Version
    where: str  # What names it, as the start of a sentence.


def named_release(project: Request, pull: Pull) -> Named | None:
    """A version that is already tagged is not being released, whatever the name says."""
    tagged = {tag.version for tag in project.tags.ordered}
    for version, where in _candidates(project, pull):
        if version and version not in tagged and not version.is_devrelease:
            return Named(version, where)
    return None


def version_in(text: str, names: Collection[str] = (), needs_name: bool = False) -> Version | None:
    """The version that a title or a branch says is released. `names` are the project's own.

    "Prepare release 1.5.0" gives one, and "Bump wire from 1.4.2 to 1.5.0" does not.
    """
    text = _ASIDE.sub("", text.lower().strip())
    if "release" in re.split(r"\d", text)[0]:
        text = _AFTERTHOUGHT.sub("", text)
    versions = _VERSION.findall(text)
    version = parse_version(versions[-1]) if versions else None
    rest = f" {' '.join(_words(_VERSION.sub(' ', text)))} "
    is_named = False
    for name in sorted((f" {' '.join(_words(name))} " for name in names), key=len, reverse=True):
        if name.strip() and name in rest:
            rest, is_named = rest.replace(name, " "), True
    words = set(rest.split())
    if not version or words - _RELEASE - _VERSION_WORDS - _OTHER_WORDS:
        return None
    if needs_name and not is_named:
        return None
    if words & (_RELEASE | _VERSION_WORDS):
        return version
    # "Prepare for 3.13" is about Python, and "Bump core to 1.5.0" about those who depend on core.
    return version if len(version.release) > 2 and not (is_named and "bump" in words) else None


def _candidates(project: Request, pull: Pull) -> Iterator[tuple[Version | None, str]]:
    before, after = (_in_manifest(project, commit) for commit in (pull.base, pull.head))
    if before and after and after > before:
        yield after, _MANIFEST
    if any(branch.removeprefix("origin/").startswith(_BOTS) for branch in pull.branches):
        return
    names = {project.name, project.prefix, project.prefix.rstrip("/").rpartition("/")[2]}
    # What its tags start with, if that is more than "v" or "release-".
    starts = (_words(spelling_of(tag)) for tag in project.tags.ordered[-1:])
    tagged_as = " ".join(w for words in starts for w in words if w not in _RELEASE | _VERSION_WORDS)
    names.add(tagged_as)
    has_siblings = bool(project.members or project.monorepo)
    needs_name = has_siblings and bool(tagged_as)
    # release-please puts the base branch in the scope: "chore(main): release 1.5.0".
    scope = f"({pull.base_name.removeprefix('origin/')})"
    for title in pull.titles:
        yield version_in(title.replace(scope, ""), names, needs_name), "The title"
    for branch in pull.branches:
        version = version_in(branch.removeprefix("origin/"), names, needs_name)
        after_owner = branch.partition("/")[2]  # As in "ada/release-1.5.0".
        if not (version or has_siblings) and "release" in after_owner:
            version = version_in(after_owner, names)
        yield version, "The branch's name"


def _in_manifest(project: Request, commit: str) -> Version | None:
    """release-please keeps each project's version there, and may have none in its title."""
    text = project.repository.text_at(commit, _MANIFEST) or "{}"
    try:
        return parse_version(json.loads(text)[project.prefix.rstrip("/") or "."])
    except (ValueError, LookupError, TypeError, RecursionError):
        return None


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())
