"""`--help`, with the options under headings."""

from typing import Any

from typer.core import TyperCommand

_HEADINGS = {
    "What to compare": (
        *("--from", "--to", "--base", "--proposed", "--first-release"),
        *("--package", "--goldens"),
    ),
    "Judging": ("--policy", "--waive", "--symbol"),
    "Settling doubts": ("--python", "--confirm"),
    "Output": ("--format", "--all", "--output"),
}
_HEADING_OF = {option: heading for heading, options in _HEADINGS.items() for option in options}


class GroupedCommand(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        parameters = self.get_params(ctx)
        # The commands that compare two sides have many options. The others keep one list.
        is_grouped = any("--from" in each.opts or "--confirm" in each.opts for each in parameters)
        other = "Other options" if is_grouped else "Options"
        rows: dict[str, list[tuple[str, str]]] = {h: [] for h in ("Arguments", *_HEADINGS, other)}
        for parameter in parameters:
            if row := parameter.get_help_record(ctx):
                heading = _HEADING_OF.get(parameter.opts[0], other) if is_grouped else other
                rows["Arguments" if parameter.param_type_name == "argument" else heading].append(
                    row
                )
        for heading, own in rows.items():
            if own:
                with formatter.section(heading):
                    formatter.write_dl(own)
