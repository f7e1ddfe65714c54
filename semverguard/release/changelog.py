"""What a changelog needs beyond the report."""

from semverguard.policy.report import Report
from semverguard.release.context import Context
from semverguard.versions import spell


def release_date(context: Context, report: Report) -> str | None:
    """The ISO date of the new side's tag. A release that is not tagged yet has none."""
    new = report.new
    tag = context.tags.find(new.ref, new.commit) if new.commit else None
    if tag is None or spell(tag.version) != new.version:
        return None
    ref = f"refs/tags/{tag.name}"
    return context.repository.run("for-each-ref", "--format=%(creatordate:short)", ref)
