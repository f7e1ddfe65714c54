"""`semverguard history`."""

from typing import Annotated

from typer import Option

from semverguard.cli import options
from semverguard.cli.formats import emit_as, format_option
from semverguard.cli.output import progress


def history(
    symbol: Annotated[
        str | None,
        Option(
            "--symbol",
            metavar="NAME",
            help="Tell when this dotted name appeared, changed, was deprecated and went.",
        ),
    ] = None,
    since: Annotated[
        str | None, Option(metavar="REF", help="Only the releases after this one.")
    ] = None,
    policy: options.PolicyName = None,
    goldens: options.GoldensFolder = None,
    packages: options.Packages = None,
    form: Annotated[str, format_option("history")] = "text",
    output: options.Output = None,
    no_cache: options.NoCache = False,
) -> None:
    """Judge every past release: the bump made against the bump needed.

    It is a report, and exits with 0 whatever the verdicts are.
    """
    from semverguard.commands.history import read_history
    from semverguard.commands.history_symbol import read_life
    from semverguard.releases.readers import Readers
    from semverguard.releases.request import Options, Request

    # One bar counts the releases, so the readers get none.
    request = Request.at(".", Options(policy, goldens, packages or ()), Readers(not no_cache))
    with progress("Checking releases") as advance:
        result = (
            read_history(request, advance, since=since, with_names=form == "html")
            if symbol is None
            else read_life(request, symbol, advance, since)
        )
    emit_as("history", result, form, output)
