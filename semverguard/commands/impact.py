"""What the changes between two sides do to the code of one client."""

from collections.abc import Sequence

from msgspec.structs import asdict

from semverguard.errors import SemverguardError
from semverguard.impact.analysis import analyse
from semverguard.impact.files import absolute, read_client
from semverguard.impact.library import ReleaseNames, main_releases
from semverguard.impact.report import Impact
from semverguard.releases.apis import read_apis
from semverguard.releases.baseline import find_baseline
from semverguard.releases.request import Request
from semverguard.releases.side import FETCH_ALL, Side, resolve, resolve_both
from semverguard.wording import some

_NAME_BOTH = "Name the library's two releases with --from and --to, or run this in its repository."


def assess_impact(
    request: Request,
    client: str,
    old: str | None = None,
    new: str | None = None,
    excluded: Sequence[str] = (),
) -> Impact:
    before, after = _sides(request, old, new)
    if not (before.is_in_repository or after.is_in_repository):
        # The project at hand is then the client, and its settings are not about the library.
        request = request.with_options(reads_settings=False)
    files = read_client(request.folder, client, excluded)
    reading = read_apis(request, [before, after], whole=True)
    majors = [side.version.major if side.version else None for side in (before, after)]
    old_api, new_api = reading.apis
    look_up, settlers = (
        request.readers.look_up,
        reading.settlers(request.readers, request.environment),
    )
    old_release, new_release = main_releases(old_api, new_api, look_up, settlers, majors)
    _require_one_library(before, after, old_release, new_release)
    top = request.folder / client
    outcome = analyse(
        old_release, new_release, files, absolute(top if top.is_dir() else top.parent)
    )
    warnings = [*before.warnings, *after.warnings, *reading.warnings]
    warnings += [warning for api in reading.apis for warning in api.warnings]
    if not outcome.uses_checked:
        packages = some(sorted(old_release.packages))
        warnings.append(f"Nothing in {client} imports {packages}, so nothing was checked.")
    return Impact(
        **asdict(outcome),
        verdict="fail" if outcome.breaks else "incomplete" if outcome.unread else "pass",
        client=client,
        project=request.name if after.is_in_repository else after.project.name,
        old=before.shown(before.version),
        new=after.shown(after.version),
        source=reading.source,
        warnings=tuple(dict.fromkeys(warnings)),
    )


def _sides(request: Request, old: str | None, new: str | None) -> tuple[Side, Side]:
    if old is None or new is None:
        try:
            _ = request.repository
        except SemverguardError as error:
            raise SemverguardError(f"this is in no git repository. {_NAME_BOTH}") from error
    if old is not None:
        return resolve_both(request, old, new)
    after = resolve(request, new)
    before = find_baseline(request, after, after.version)
    if before is None:
        cure = FETCH_ALL if request.repository.is_shallow else _NAME_BOTH
        raise SemverguardError(f"found no earlier release tag to compare with. {cure}")
    return before, after


def _require_one_library(before: Side, after: Side, old: ReleaseNames, new: ReleaseNames) -> None:
    if not old.packages & new.packages:
        held = [some(sorted(release.packages)) or "no package" for release in (old, new)]
        raise SemverguardError(
            f"{before.label} holds {held[0]}, but {after.label} holds {held[1]}. {_NAME_BOTH}"
        )
