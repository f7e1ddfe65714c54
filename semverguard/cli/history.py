"""`semverguard history`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from semverguard.cli import options
from semverguard.cli.output import emit, progress, wants_colour

if TYPE_CHECKING:
    from semverguard.history.result import History, Life


class HistoryFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"


def history(
    symbol: Annotated[
        str | None,
        Option(
            "--symbol",
            metavar="NAME",
            help="Tell when this dotted name appeared, changed, was deprecated and went.",
        ),
    ] = None,
    policy: options.PolicyName = None,
    goldens: options.GoldensFolder = None,
    packages: options.Packages = None,
    form: Annotated[
        HistoryFormat, Option("--format", case_sensitive=False, help="The report's format.")
    ] = HistoryFormat.TEXT,
    output: options.Output = None,
    no_cache: options.NoCache = False,
) -> None:
    """Judge every past release: the bump made against the bump needed.

    It is a report, and exits with 0 whatever the verdicts are.
    """
    from semverguard.commands.history import read_history
    from semverguard.commands.history_symbol import read_life
    from semverguard.releases.context import Context, Options, Readers

    # One bar counts the releases, so the readers get none.
    context = Context(".", Options(policy, goldens, packages or ()), Readers(not no_cache))
    with progress("Checking releases") as advance:
        result = (
            read_history(context, advance)
            if symbol is None
            else read_life(context, symbol, advance)
        )
    emit(_rendered(result, form, output), output)


def _rendered(result: "History | Life", form: HistoryFormat, output: Path | None) -> str:
    if form is HistoryFormat.JSON:
        from semverguard.history.json import render_json

        return render_json(result)
    if form is HistoryFormat.MARKDOWN:
        from semverguard.history.markdown import render_markdown

        return render_markdown(result)
    if form is HistoryFormat.HTML:
        from semverguard.history.html import render_html

        return render_html(result)
    from semverguard.history.text import render_text

    return render_text(result, colour=wants_colour(output))
