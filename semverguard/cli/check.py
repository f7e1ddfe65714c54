"""`semverguard check`."""

import typer

from semverguard.cli import options
from semverguard.cli.output import GATE_FAILS, emit_report
from semverguard.cli.project import open_project


def check(
    old: options.From = None,
    new: options.To = None,
    proposed: options.Proposed = None,
    first_release: options.FirstRelease = False,
    policy: options.PolicyName = None,
    goldens: options.GoldensFolder = None,
    packages: options.Packages = None,
    form: options.ReportFormat = options.Format.TEXT,
    everything: options.Everything = False,
    output: options.Output = None,
    no_cache: options.NoCache = False,
) -> None:
    """Check that the version bump covers the API changes.

    With no options, it compares the working tree with the last release tag, and judges the
    version that the project declares. It exits with 1 if the bump is too small.
    """
    from semverguard.release.monorepo import check_projects

    with open_project(policy, goldens, packages, no_cache) as context:
        report = check_projects(context, old, new, proposed, first_release)
    emit_report(report, form, everything, output)
    if report.verdict == "fail":
        raise typer.Exit(GATE_FAILS)
