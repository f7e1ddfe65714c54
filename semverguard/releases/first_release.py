"""Whether the lack of a baseline means that nothing was released yet."""

from itertools import islice

from packaging.version import Version

from semverguard.errors import SemverguardError
from semverguard.project.files import PROJECT_FILES
from semverguard.releases.request import Request
from semverguard.releases.shared_tags import tags_of_others
from semverguard.releases.side import FETCH_ALL, Side, at_commit, position_of
from semverguard.releases.untagged import former_releases, misspelt_releases
from semverguard.wording import some

_FIRST = "or pass --first-release if nothing was released yet"
_ASK_INDEX = "or let the index tell: --from pypi --first-release"


def confirm_first_release(request: Request, new: Side, is_claimed: bool = False) -> None:
    """Raise, with the cure, unless this is a first release.

    `is_claimed` is --first-release. It settles a doubt, but does not outweigh signs of a release:
    the option tends to stay in a script.
    """
    repository = request.repository
    if repository.is_shallow:
        raise SemverguardError(f"found no earlier release tag in this shallow clone. {FETCH_ALL}")
    head = position_of(new)
    later = repository.tags_ahead(new.commit) if new.commit else set()
    earlier = repository.tags.keys() - later - _foreign_tags(request, head)
    if not earlier and any(repository.tags[name] != new.commit for name in later):
        return  # The tags are here, and all of them come after this commit.
    if is_claimed:
        _refuse_signs_of_releases(new, head, earlier)
        return
    if earlier:
        candidates = [tag.name for tag in request.tags.ordered if tag.name in earlier]
        raise SemverguardError(
            f"no tag is an earlier final release of {request.name}: there are "
            f"{some(sorted(earlier))}. "
            f"Name the baseline with --from {candidates[-1] if candidates else 'REF'}, "
            f"set tag-pattern in [tool.semverguard], {_FIRST}."
        )
    if new.declared is None:
        doubt = "no declared version to tell whether this is the first release"
    elif head and (former := _former_version(request, new, head)):
        doubt = f"yet the version was once {former}"
    else:
        return
    raise SemverguardError(
        f"found no earlier release tag, and {doubt}. Run `git fetch --tags`, "
        f"name the baseline with --from, {_FIRST}."
    )


def _refuse_signs_of_releases(new: Side, head: str | None, earlier: set[str]) -> None:
    request = new.request
    if tagged := next(misspelt_releases(new, earlier - request.tags.spelled), None):
        raise SemverguardError(
            f"--first-release is given, but the tag {tagged.label} looks like a release of "
            f"{request.name}. Set tag-pattern in [tool.semverguard], name the baseline with "
            f"--from, {_ASK_INDEX}."
        )
    formers = list(islice(former_releases(new, head), 2)) if head else []
    versions = [side.declared.version for side in formers if side.declared]
    # One version below 1.0 may be what a template began with.
    if len(versions) > 1 or any(version.major for version in versions):
        raise SemverguardError(
            f"--first-release is given, but {formers[0].label} declared {versions[0]}. Run "
            f"`git fetch --tags`, pass --from {formers[0].label}, {_ASK_INDEX}."
        )
    if versions:
        new.warnings.append(
            f"the version was once {versions[0]}. If that was released, nothing was checked: "
            "drop --first-release, and run `git fetch --tags`."
        )


def _foreign_tags(request: Request, head: str | None) -> set[str]:
    """Tags that cannot be this project's: another's by name, or made before it was there."""
    if head is None or not (request.prefix or request.members):
        return set()
    repository, tags = request.repository, request.tags
    foreign = tags.spelled - {tag.name for tag in tags.ordered} if not tags.named else set()
    foreign |= tags_of_others(repository, head, request.prefix) - tags.named
    if request.prefix:
        touching = repository.commits_touching(head, [request.prefix])
        before = repository.resolve(f"{touching[0]}^") if touching else head
        if not (before and request.tree(before, before[:12]).paths):  # Else it only moved here.
            since = request.repository.tags_ahead(touching[0]) if touching else set()
            foreign |= repository.tags.keys() - since - tags.spelled
    return foreign


def _former_version(request: Request, new: Side, head: str) -> Version | None:
    """Another version that the project's history declares."""
    declared = new.declared
    files = [request.prefix + path for path in (*PROJECT_FILES, declared.path if declared else "")]
    for commit in request.repository.commits_touching(head, files):
        former = at_commit(request, commit, commit[:12]).declared_if_valid
        if former and declared and former.version != declared.version:
            return former.version
    return None
