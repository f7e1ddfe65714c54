"""`semverguard changelog`."""

from semverguard.cli import options
from semverguard.cli.output import complain, emit
from semverguard.cli.project import open_project


def changelog(
    old: options.From = None,
    new: options.To = None,
    proposed: options.Proposed = None,
    first_release: options.FirstRelease = False,
    policy: options.PolicyName = None,
    goldens: options.GoldensFolder = None,
    packages: options.Packages = None,
    output: options.Output = None,
    no_cache: options.NoCache = False,
) -> None:
    """Print the API changes as a Keep a Changelog section.

    Breaking entries are marked, and come first under each heading.
    """
    from semverguard.release.changelog import release_date
    from semverguard.release.check import check_release
    from semverguard.render.changelog import render_changelog

    with open_project(policy, goldens, packages, no_cache) as context:
        report = check_release(context, old, new, proposed, first_release)
        date = release_date(context, report)
    emit(render_changelog(report, date), output)
    if report.verdict == "fail" and report.new.version not in (None, report.old.version):
        complain(f"This release would not pass the gate. {report.reason}")
