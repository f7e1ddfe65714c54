"""How a project has kept its promises: every release, judged under today's policy."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from semverguard.commands.monorepo import is_monorepo
from semverguard.commands.pairs import Checked, check_pairs, map_pairs, release_tags
from semverguard.errors import SemverguardError
from semverguard.history.result import History, JudgedRelease
from semverguard.model.rules import REMOVALS, Rule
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
) -> History:
    """`observe` is shown each release while its API is still at hand."""
    _require_releases(request)
    tags = _since(request, since)
    if observe is None:
        releases = map_pairs(request, _release, progress, tags)
    else:
        releases = []
        for checked in check_pairs(request, progress, tags):
            observe(checked)
            releases.append(_release(checked))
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


def _within(checked: Checked) -> dict[str, dict[str, tuple[str, ...]]]:
    found: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for api, rules in ((checked.baseline, REMOVALS), (checked.api, (Rule.MEMBER_ADDED,))):
        findings = checked.report.changes if checked.report else ()
        leads = {
            name: f.symbol for f in findings if f.rule in rules for name in (f.symbol, *f.also)
        }
        for surface in api.surfaces.values() if api and leads else ():
            for path, scope in surface.items():
                above = path
                while above and above not in leads:
                    above = above.rpartition(".")[0]
                if above:
                    found[leads[above]][path] = tuple(scope.members)
    return found


def _release(checked: Checked) -> JudgedRelease:
    symbols = checked.api.symbol_count if checked.api else None
    tag = checked.tag
    return JudgedRelease(
        tag.name,
        spell(tag.version),
        checked.date,
        symbols,
        checked.problem,
        checked.report,
        _within(checked),
    )


def _warnings(request: Request) -> Iterator[str]:
    if request.repository.is_shallow:
        yield f"This clone is shallow, so releases may be missing. {FETCH_ALL}"
