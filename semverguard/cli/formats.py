"""The one table of output formats. A renderer's module is loaded only when it is asked for."""

from importlib import import_module
from pathlib import Path
from typing import Any, Literal

import typer

from semverguard.cli.output import emit, wants_colour, width_of
from semverguard.wording import unknown

Result = Literal["report", "history", "impact"]

# The module that holds `render_<format>`, and the options that this takes.
FORMATS: dict[Result, dict[str, tuple[str, ...]]] = {
    "report": {
        "text": ("render.text", "colour", "everything", "width"),
        "json": ("render.json",),
        "markdown": ("render.markdown", "everything"),
        "github": ("render.github",),
        "sarif": ("render.sarif",),
    },
    "history": {
        "text": ("history.text", "colour"),
        "json": ("history.json",),
        "markdown": ("history.markdown",),
        "html": ("history.html",),
    },
    "impact": {
        "text": ("impact.text", "colour", "everything"),
        "json": ("impact.formats",),
        "github": ("impact.formats",),
        "sarif": ("impact.formats",),
    },
}


def format_option(result: Result) -> Any:
    def chosen(word: str) -> str:
        if word.lower() not in FORMATS[result]:
            raise typer.BadParameter(unknown("format", word, FORMATS[result]))
        return word.lower()

    choices = f"[{'|'.join(FORMATS[result])}]"
    return typer.Option("--format", metavar=choices, parser=chosen, help="The report's format.")


def emit_as(
    kind: Result, result: object, form: str, output: Path | None, everything: bool = False
) -> None:
    module, *taken = FORMATS[kind][form]
    options = {"colour": wants_colour(output), "everything": everything, "width": width_of(output)}
    render = getattr(import_module(f"semverguard.{module}"), f"render_{form}")
    emit(render(result, **{name: options[name] for name in taken}), output)
