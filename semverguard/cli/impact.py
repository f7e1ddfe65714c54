"""`semverguard impact`."""

from typing import Annotated

import typer

from semverguard.cli import options
from semverguard.cli.formats import emit_as, format_option
from semverguard.cli.output import COULD_NOT_CHECK, GATE_FAILS, complain
from semverguard.cli.project import open_project
from semverguard.errors import SemverguardError

_SIDE = "a git ref, NAME==VERSION, wheel, sdist, folder or golden folder"


def impact(
    path: Annotated[
        str,
        typer.Argument(metavar="PATH", help="The code that uses the library: a folder or file."),
    ],
    old: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="SIDE",
            help=f"The library's old side: {_SIDE}. By default, the last release tag.",
        ),
    ] = None,
    new: Annotated[
        str | None,
        typer.Option("--to", metavar="SIDE", help="Its new side. By default, the working tree."),
    ] = None,
    excluded: Annotated[
        list[str] | None,
        typer.Option(
            "--exclude", metavar="GLOB", help="Files or folders of PATH to leave out. Repeatable."
        ),
    ] = None,
    goldens: options.GoldensFolder = None,
    packages: options.Packages = None,
    form: Annotated[str, format_option("impact")] = "text",
    everything: Annotated[
        bool, typer.Option("--all", help="List every doubtful, guarded and unresolved use too.")
    ] = False,
    output: options.Output = None,
    python: options.Python = None,
    no_cache: options.NoCache = False,
) -> None:
    """List the lines under PATH that a library's API changes break.

    The code is read, and never run. It exits with 1 if a line breaks, and with 2 if none does
    but a file could not be read.
    """
    from semverguard.commands.impact import assess_impact

    with open_project(None, goldens, packages, no_cache, python) as request:
        report = assess_impact(request, path, old, new, excluded or ())
    emit_as("impact", report, form, output, everything)
    if report.verdict == "incomplete":
        first = report.unread[0]
        complain(str(SemverguardError(first.message, first.path, first.line)))
    if report.verdict != "pass":
        raise typer.Exit(GATE_FAILS if report.verdict == "fail" else COULD_NOT_CHECK)
