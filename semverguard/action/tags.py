"""A job that publishes may edit its workspace. What it releases is still the tag."""

from msgspec.structs import replace

from semverguard.commands.monorepo import naming, open_projects
from semverguard.commands.outcome import Outcome
from semverguard.releases.request import Request
from semverguard.releases.side import resolve


def is_release_checked_out(request: Request) -> bool:
    """Whether HEAD has a release tag, and the job has stamped no version that goes beyond it."""
    head = request.repository.resolve("HEAD")
    if head not in request.repository.tags.values():
        return False
    is_tagged = False
    for project in open_projects(request):
        with naming(project):
            tagged = {tag.version for tag in project.tags.at(head or "")}
            committed, stamped = (resolve(project, side).declared for side in ("HEAD", None))
        if stamped and stamped != committed and stamped.version not in tagged:
            return False
        is_tagged = is_tagged or bool(tagged)
    return is_tagged


def with_tag_advice(outcome: Outcome) -> Outcome:
    """A refused tag that stays would be the next baseline, and hide the break."""
    report = outcome.report
    if report.verdict == "pass" or not outcome.is_release or report.new.commit is None:
        return outcome
    tag = outcome.project.tags.find(report.new.ref, report.new.commit)
    if tag is None:
        return outcome
    advice = (
        f"If {tag.name} was not published, delete the tag (git push --delete origin {tag.name}), "
        "or the next release is compared with it."
    )
    return outcome._replace(report=replace(report, advice=(*report.advice, advice)))
