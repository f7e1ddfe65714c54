"""Finding the release to compare with, and its version."""

from collections.abc import Iterator

from packaging.version import Version

from semverguard.policy.gate import Proposal, is_frozen
from semverguard.releases.request import Request
from semverguard.releases.side import FromIndex, Side, at_commit, position_of
from semverguard.releases.tags import Tag, spelling_of
from semverguard.versions import release_of


def find_baseline(request: Request, new: Side, proposal: Proposal) -> Side | None:
    """The highest final release that is not above the proposed version."""
    tag = _baseline_tag(request, new, proposal)
    return at_commit(request, tag.commit, tag.name) if tag else None


def version_of_baseline(request: Request, old: Side) -> Version | None:
    """Its own version. Where versions come from tags alone, that of the last release before it."""
    if old.version or old.commit is None:
        return old.version
    behind = request.repository.tags_behind(old.commit)
    return next((t.version for t in reversed(request.tags.ordered) if t.name in behind), None)


def taken_versions(request: Request, old: Side, new: Side) -> set[Version]:
    """Those that other code was released under."""
    taken = set(old.place.published) if isinstance(old.place, FromIndex) else set()
    if new.is_in_repository and old.version:
        above = [
            tag for tag in request.tags.ordered if tag.version >= old.version and tag != old.tag
        ]
        own = request.repository.tags_ahead(new.commit) if above and new.commit else set()
        taken |= {tag.version for tag in above}
        taken -= {tag.version for tag in above if tag.name in own}
    return taken


def parted_versions(old: Side, new: Side) -> Iterator[str]:
    """A warning for each copy of the version that agreed at the baseline, and does no longer."""
    for copy in new.copies[1:]:
        first = new.copies[0]
        if copy.version == first.version or old.declared_if_valid is None:
            continue
        # A wheel has lib/a.py for src/lib/a.py.
        paths = (copy.path, copy.path.partition("/")[2] if copy.path.count("/") > 1 else None)
        if {each.version for each in old.copies if each.path in paths} == {
            old.declared_if_valid.version
        }:
            yield (
                f"{first.path} declares {first.version}, but {copy.path} has {copy.version}. "
                f"They agreed at {old.label}: give both the same version."
            )


def rival_of(request: Request, new: Side, version: Version, is_asked_for: bool) -> Tag | None:
    """The tag on another branch that has a version which is only now proposed here."""
    head = position_of(new)
    tag = next((tag for tag in request.tags.ordered if tag.version == version), None)
    repository = request.repository
    if not (head and tag) or any(each.version == version for each in request.tags.at(head)):
        return None
    if repository.is_ancestor(tag.commit, head) or repository.is_ancestor(head, tag.commit):
        return None
    if is_asked_for:
        return tag
    # A branch may go on declaring a version that was released from another.
    before = repository.resolve(f"{head}^") if new.commit else head
    declared = before and at_commit(request, before, before[:12]).declared
    return tag if declared and declared.version != version else None


def _baseline_tag(request: Request, new: Side, proposal: Proposal) -> Tag | None:
    finals = [tag for tag in request.tags.finals if tag.commit != new.commit]
    target = proposal if isinstance(proposal, Version) else new.version
    if target:
        if candidate := _frozen_candidate(request, new, target):
            return candidate
        if below := [tag for tag in finals if tag.version <= target]:
            return _overtaking(request, new, below[-1], finals) or below[-1]
        if new.tag and new.tag.version == target and not _has_any_behind(request, new, finals):
            return None
        if isinstance(proposal, Version):
            return finals[-1] if finals else None  # The gate will say that the version goes down.
    return _highest_on_this_line(request, new, finals)


def _overtaking(request: Request, new: Side, baseline: Tag, finals: list[Tag]) -> Tag | None:
    """A higher release between the baseline and here. Its users would be handed this code."""
    head = position_of(new)
    if head is None or finals[-1] is baseline:
        return None
    repository = request.repository
    between = repository.tags_behind(head) - repository.tags_behind(baseline.commit)
    for tag in reversed(finals):
        if tag.name in between and tag.version > baseline.version:
            if spelling_of(tag) == spelling_of(baseline):
                return tag
            declared = at_commit(request, tag.commit, tag.name).declared
            if declared and declared.version == tag.version:
                return tag
    return None


def _frozen_candidate(request: Request, new: Side, target: Version) -> Tag | None:
    """The last release candidate of `target`, if the policy freezes the API there."""
    candidates = [
        tag
        for tag in request.tags.ordered
        if is_frozen(tag.version, request.policy.versioning)
        and tag.commit != new.commit
        and tag.version <= target
        and release_of(tag.version) == release_of(target)
    ]
    is_out = any(tag.version == target and tag.commit != new.commit for tag in request.tags.finals)
    return candidates[-1] if candidates and not (is_out or target.is_postrelease) else None


def _has_any_behind(request: Request, new: Side, tags: list[Tag]) -> bool:
    behind = request.repository.tags_behind(new.commit) if new.commit else set()
    return any(tag.name in behind for tag in tags)


def _highest_on_this_line(request: Request, new: Side, tags: list[Tag]) -> Tag | None:
    """With no version to go by, history tells a maintenance branch from the main line."""
    head = position_of(new)
    if head is None or not tags:
        return tags[-1] if tags else None
    behind = request.repository.tags_behind(head)
    if tags[-1].name in behind:
        return tags[-1]
    ahead = request.repository.tags_ahead(head) - behind
    tags = [tag for tag in tags if tag.name not in ahead]
    if last := next((tag for tag in reversed(tags) if tag.name in behind), None):
        followers = request.repository.tags_ahead(last.commit)
        tags = [tag for tag in tags if tag.name in followers]
    if tags and tags[-1].name not in behind:
        new.warnings.append(
            f"{tags[-1].name} is on another branch, and no version tells which release this "
            "follows. If it is the wrong baseline, pass --from or a version with --proposed."
        )
    return tags[-1] if tags else None
