"""The changelog: of one release or of all, as text or in the project's file."""

from collections.abc import Iterator

from packaging.version import Version

from semverguard.changelog.credits import find_credits
from semverguard.changelog.formats import render_notes
from semverguard.changelog.notes import FIRST_RELEASE, Notes, notes_on
from semverguard.commands.check import check_release
from semverguard.commands.pairs import Checked, map_pairs, release_tags
from semverguard.errors import SemverguardError
from semverguard.policy.report import Report, is_undecided
from semverguard.releases.readers import Progress
from semverguard.releases.request import Request
from semverguard.releases.side import FETCH_ALL, resolve
from semverguard.versions import spell
from semverguard.wording import some

_LEFT_OUT_NAMED = 20


def changelog_section(request: Request, report: Report) -> str:
    """The release's section in Markdown, with its heading."""
    return render_notes(release_notes(request, report))


def release_notes(
    request: Request, report: Report, commits: bool = True, progress: Progress | None = None
) -> Notes:
    credits = find_credits(request, report, progress) if commits else None
    return notes_on(report, release_date(request, report), credits)


def warnings_on(report: Report) -> Iterator[str]:
    """What whoever writes this release's section should know, and will not find in it."""
    if report.verdict != "pass" and report.new.version not in (None, report.old.version):
        yield f"This release would not pass the gate. {report.reason}"
    if names := list(dict.fromkeys(f.symbol for f in report.changes if is_undecided(f))):
        yield (
            "Possible changes are left out, as they could not be checked: "
            f"{some(names, _LEFT_OUT_NAMED)}. "
            "`semverguard check` says what would settle that."
        )


def all_notes(
    request: Request,
    proposed: str | None = None,
    commits: bool = True,
    progress: Progress | None = None,
) -> Iterator[Notes | str]:
    """Each tagged release, lowest first, and then any later work. Text tells of those left out."""
    tags = release_tags(request)
    if request.repository.is_shallow:
        raise SemverguardError(f"--all needs every release, and this clone is shallow. {FETCH_ALL}")
    if not tags:
        raise SemverguardError(
            "--all found no release tags. Run `git fetch --tags`, or set tag-pattern in "
            "[tool.semverguard]."
        )

    def notes_of(checked: Checked) -> Notes | str | None:
        if checked.report:
            return release_notes(request, checked.report, commits)
        if checked.tag != tags[0] or checked.problem:
            return checked.problem
        date = request.repository.tagging_days.get(checked.tag.name)
        return Notes(Version(spell(checked.tag.version)), None, date, {}, FIRST_RELEASE)

    left_out = []
    for tag, found in zip(tags, map_pairs(request, notes_of, progress), strict=True):
        if isinstance(found, Notes):
            yield found
        else:
            left_out.append((tag.name, found))
    if left_out:
        names = some([name for name, _ in left_out], _LEFT_OUT_NAMED)
        cause = [problem for _, problem in left_out if problem][-1]
        yield f"Left out, as they or all before them cannot be read: {names}. {cause}"
    if proposed is None and resolve(request, None).commit in {tag.commit for tag in tags}:
        return
    notes = release_notes(request, check_release(request, proposed=proposed), commits)
    if notes.version in {tag.version for tag in tags}:
        notes = notes._replace(version=None)  # The work after a tag is not that release.
    if notes.sections or notes.release:
        yield notes


def release_date(request: Request, report: Report) -> str | None:
    """The ISO date of the new side's tag. A release that is not tagged yet has none."""
    new = report.new
    tag = request.tags.find(new.ref, new.commit) if new.commit else None
    return (
        request.repository.tagging_days.get(tag.name)
        if tag and spell(tag.version) == new.version
        else None
    )
