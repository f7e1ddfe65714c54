"""`semverguard diff`."""

from typing import Annotated

from typer import Argument

from semverguard.cli import options
from semverguard.cli.formats import emit_as
from semverguard.cli.project import open_project


def diff(
    old: Annotated[str, Argument(metavar="OLD", help="The old side.")],
    new: Annotated[str, Argument(metavar="NEW", help="The new side.")],
    policy: options.PolicyName = None,
    goldens: options.GoldensFolder = None,
    packages: options.Packages = None,
    form: options.ReportFormat = "text",
    everything: options.Everything = False,
    output: options.Output = None,
    python: options.Python = None,
    confirm: options.Confirm = False,
    no_cache: options.NoCache = False,
) -> None:
    """List the API changes between two sides, with no verdict.

    A side is a git ref, NAME==VERSION, a folder, a golden file, a wheel or an sdist.
    """
    from semverguard.commands.diff import diff_sides

    with open_project(policy, goldens, packages, no_cache, python, confirm) as request:
        report = diff_sides(request, old, new)
    emit_as("report", report, form, output, everything)
