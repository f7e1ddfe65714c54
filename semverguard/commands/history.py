"""How a project has kept its promises: every release, judged under today's policy."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from semverguard.commands.monorepo import is_monorepo
from semverguard.commands.pairs import Checked, check_pairs, map_pairs, release_tags
from semverguard.errors import SemverguardError
from semverguard.history.names import moves, taken_along
from semverguard.history.result import History, JudgedRelease
from semverguard.releases.baseline import version_of_baseline
from semverguard.releases.readers import Progress
from semverguard.releases.request import Request
from semverguard.releases.side import FETCH_ALL, resolve
from semverguard.releases.tags import Tag
from semverguard.versions import spell
from semverguard.wording import some


def read_history(
    request: Request,
    progress: Progress | None = None,
    observe: Callable[[Checked], None] | None = None,
    since: str | None = None,
    with_names: bool = False,
) -> History:
    """`observe` is shown each release while its API is at hand. The page needs `with_names`."""
    _require_releases(request)
    tags = _since(request, since)
    if observe is None:
        releases = map_pairs(request, partial(_release, with_names=with_names), progress, tags)
    else:
        releases = []
        for checked in check_pairs(request, progress, tags):
            observe(checked)
            releases.append(_release(checked, with_names))
    if all(release.symbols is None for release in releases):
        raise SemverguardError(f"no release can be read. The latest: {releases[-1].problem}")
    listed = {tag.name for tag in release_tags(request)}
    left_out = tuple(name for name in request.repository.tags if name not in listed)
    return History(
        request.name, request.policy.name, tuple(releases), left_out, tuple(_warnings(request))
    )


def _require_releases(request: Request) -> None:
    if is_monorepo(request) and request.root not in request.members:
        folders = [request.prefix_of(root) for root in request.members]
        raise SemverguardError(
            "a history is of one project, and this is the root of several. "
            f"Run this in its folder: {some(folders)}."
        )
    if release_tags(request):
        return
    if request.repository.is_shallow:
        raise SemverguardError(f"found no release tag in this shallow clone. {FETCH_ALL}")
    if others := list(request.repository.tags):
        raise SemverguardError(
            f"no tag is a release of {request.name}: there are {some(others)}. "
            "Set tag-pattern in [tool.semverguard]."
        )
    raise SemverguardError("found no tags. Run `git fetch --tags`, or tag a release, as in v1.0.0.")


def _since(request: Request, ref: str | None) -> list[Tag]:
    """The release that `ref` names or builds on, and all above it."""
    tags = release_tags(request)
    if ref is None:
        return tags
    version = version_of_baseline(request, resolve(request, ref))
    earlier = [tag for tag in tags if version and tag.version <= version]
    return tags[max(len(earlier) - 1, 0) :]


def _release(checked: Checked, with_names: bool) -> JudgedRelease:
    tag, api, report = checked.tag, checked.api, checked.report
    symbols = api.symbol_count if api else None
    release = JudgedRelease(
        tag.name, spell(tag.version), checked.date, symbols, checked.problem, report
    )
    if not (with_names and api):
        return release
    old = checked.baseline
    along = taken_along(report.changes, old, api) if report and old else ()
    return replace(release, along=along, moves=moves(old, api))


def _warnings(request: Request) -> Iterator[str]:
    if request.repository.is_shallow:
        yield f"This clone is shallow, so releases may be missing. {FETCH_ALL}"
