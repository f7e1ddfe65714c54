"""In a repository of several projects, one project's tag does not judge the others."""

from collections.abc import Sequence

from msgspec.structs import replace

from semverguard.commands.check import check_release
from semverguard.errors import SemverguardError
from semverguard.policy.report import Report, SideSummary
from semverguard.releases.request import Request
from semverguard.releases.shared_tags import tags_of_others
from semverguard.releases.side import resolve


def siblings_tag(project: Request, together: Sequence[Request], new: str | None) -> str | None:
    """The tag by which `new` is another project's release. `together` are those in this run."""
    if not (project.prefix or project.members):
        return None
    repository = project.repository
    name = (new or "").removeprefix("refs/tags/")
    if commit := repository.tags.get(name):
        if name in project.tags.spelled:
            return None
        family = [*together, project.monorepo] if project.monorepo else together
        is_foreign = any(name in other.tags.spelled for other in family)
        is_foreign = is_foreign or name in tags_of_others(repository, commit, project.prefix)
        return name if is_foreign else None
    # No tag is named, so all that the commit releases counts: by a tag, or by a new version.
    side = resolve(project, new) if len(together) > 1 else None
    if side is None or side.commit is None or side.tag:
        return None
    tagged = {tag.version for tag in project.tags.ordered}
    if side.version and side.version not in tagged and not side.version.is_devrelease:
        return None
    return min((tag.name for other in together for tag in other.tags.at(side.commit)), default=None)


def unjudged(project: Request, old: str | None, new: str | None, tag: str) -> Report:
    """It tells of the project's changes, but neither they nor an error hold up that release."""
    reason = f"Not judged: {tag} is a release of another project."
    try:
        report = check_release(project, old, new)
    except SemverguardError as error:
        return Report(
            project=project.name,
            old=SideSummary(),
            new=SideSummary(tag),
            source="python",
            symbols_checked=0,
            policy=project.policy.name,
            required="none",
            warnings=(f"its changes could not be read: {error}",),
            changes=(),
            verdict="pass",
            bump="none",
            next_version=None,
            reason=reason,
            advice=(),
        )
    changes = tuple(replace(finding, blocking=False) for finding in report.changes)
    return replace(report, verdict="pass", reason=reason, advice=(), changes=changes)
