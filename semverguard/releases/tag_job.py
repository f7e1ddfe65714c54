"""Telling a job that builds a tagged release from somebody's work on top of that release.

Both have a working tree with edits. The job's are stamps, and its baseline is the release before.
"""

import os
import re
from dataclasses import replace

from semverguard.releases.side import Side, WorkingTree, at_commit, edited_paths, is_code
from semverguard.releases.tags import Tag
from semverguard.wording import some

# They name the tag that a job runs for: GitHub, Azure, GitLab and Woodpecker, and so on.
TAG_VARIABLES = (
    "GITHUB_REF",
    "BUILD_SOURCEBRANCH",
    "CI_COMMIT_TAG",
    "BITBUCKET_TAG",
    "BUILDKITE_TAG",
    "CIRCLE_TAG",
    "DRONE_TAG",
    "TAG_NAME",
    "TRAVIS_TAG",
)
_DEFINITION = re.compile(rb"^[ \t]*(?:async +)?(?:def|class) +\w+(?:\([^)]*)?", re.MULTILINE)


def as_tagged(new: Side) -> Side:
    """The release tag that the working tree stands for, despite its edits. Else the same side."""
    request = new.request
    head = request.repository.resolve("HEAD") if isinstance(new.place, WorkingTree) else None
    if head is None or new.tag:
        return new
    named = _tag_of_job(new, head)
    tag = named or request.tags.find(None, head)
    if tag is None:
        return new
    tagged = at_commit(request, tag.commit, tag.name)
    known = {*tagged.tree.paths, *new.tree.paths}
    edited = [p for p in edited_paths(request, tagged.tree) if is_code(p) and p in known]
    others = sorted(set(edited) - {each.path for each in new.copies})
    if not (named and named.commit == head):
        if _is_raised(new, tagged, tag):
            return new
        if not named and not _are_stamps(new, tagged, tag, edited):
            return new
    if others or tag.commit != head:
        what = f"the edits to {some(others)}" if tag.commit == head else "the commits after it"
        tagged.warnings.append(
            f"this job builds {tag.name}, so that is judged, without {what}. "
            f"To compare them with it, pass --from {tag.name}."
        )
    return replace(tagged, stamped=new.declared_if_valid)


def _tag_of_job(new: Side, head: str) -> Tag | None:
    """The project's release tag that the CI system says it runs for, if HEAD holds it."""
    request = new.request
    for variable in TAG_VARIABLES:
        name = os.getenv(variable, "").removeprefix("refs/tags/")
        if name in request.tags.spelled:
            commit = request.repository.tags[name]
            if request.repository.is_ancestor(commit, head):
                return request.tags.find(name, commit)
    return None


def _is_raised(new: Side, tagged: Side, tag: Tag) -> bool:
    """Whether the edits declare a later release. 1.0.1.post7 and 1.0.1.7 are builds of 1.0.1."""
    declared = new.declared_if_valid
    if declared is None or declared == tagged.declared_if_valid:
        return False
    version = declared.version
    is_longer = len(version.release) > max(len(tag.version.release), 3)
    return version > tag.version and not (
        version.is_devrelease or version.is_postrelease or is_longer
    )


def _are_stamps(new: Side, tagged: Side, tag: Tag, edited: list[str]) -> bool:
    """A job may stamp anything but a definition. Elsewhere only the tag's version is a stamp."""
    if _loses_definitions(tagged, new, edited):
        return False
    if os.getenv("CI", "").lower() not in ("", "0", "false") or os.getenv("TF_BUILD"):
        return True
    written = [c for c in new.copies if c.version == tag.version and c not in tagged.copies]
    return bool(written) and set(edited) <= {each.path for each in written}


def _loses_definitions(tagged: Side, new: Side, paths: list[str]) -> bool:
    """Whether a `def` or `class` line of the tag is gone or altered, which no stamp does."""

    def definitions(side: Side, path: str) -> set[bytes]:
        content = side.tree.read(path) if path in side.tree.paths else b""
        return {b"".join(found.split()) for found in _DEFINITION.findall(content)}

    return any(definitions(tagged, path) - definitions(new, path) for path in paths)
