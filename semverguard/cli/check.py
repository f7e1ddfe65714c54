"""`semverguard check`."""

from typing import Annotated

import typer

from semverguard.cli import options
from semverguard.cli.formats import emit_as
from semverguard.cli.output import COULD_NOT_CHECK, GATE_FAILS, complain
from semverguard.cli.project import open_project
from semverguard.errors import SemverguardError


def check(
    old: options.From = None,
    new: options.To = None,
    proposed: options.Proposed = None,
    first_release: options.FirstRelease = False,
    base: Annotated[
        str | None,
        typer.Option(metavar="REF", help="Judge only what this branch adds to REF."),
    ] = None,
    reason: Annotated[
        str | None,
        typer.Option(
            "--waive",
            metavar="REASON",
            help="Add a waiver to the policy for each break that fails the gate, and check again.",
        ),
    ] = None,
    symbols: Annotated[
        list[str] | None,
        typer.Option(
            "--symbol",
            metavar="PATTERN",
            help="With --waive: only the changes at these names, additions too. Repeatable.",
        ),
    ] = None,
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
    """Check that the version bump covers the API changes.

    With no options, it compares the working tree with the last release tag, and judges the
    version that the project declares. It exits with 1 if the bump is too small, and with 2 if
    that hangs on a change that it could not check.
    """
    from semverguard.commands.outcome import Asked
    from semverguard.commands.pull_request import check_branch

    asked = Asked(old, new, proposed, first_release)
    if symbols and reason is None:
        raise SemverguardError("--symbol only limits --waive. Add that, with a reason.")

    if reason is not None:
        from semverguard.commands.waive import waive_blocking
        from semverguard.wording import count

        with open_project(policy, goldens, packages, no_cache, python, confirm) as request:
            added, owed, base = waive_blocking(request, reason, asked, base, symbols or ())
        for file, number in added.items():
            complain(f"Added {count(number, 'waiver')} to {file}.")
        if owed:
            complain(
                f"No release is named, so this is waived for {' or '.join(owed)} alone, and "
                f"checked as a pull request into {base}. To ship it sooner, put that release in "
                "the waiver."
            )
        if not added:
            what = "change at those names" if symbols else "break"
            complain(f"No {what} fails the gate, so no waiver was added.")
    with open_project(policy, goldens, packages, no_cache, python, confirm) as request:
        report = check_branch(request, asked, base)
    emit_as("report", report, form, output, everything)
    if report.verdict != "pass":
        raise typer.Exit(GATE_FAILS if report.verdict == "fail" else COULD_NOT_CHECK)
