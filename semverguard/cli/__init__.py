"""The command line: options in, exit code out. Each command imports what it needs when it runs."""

import io
import os
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Annotated, Any

import typer

from semverguard.about import __version__
from semverguard.cli.changelog import changelog
from semverguard.cli.check import check
from semverguard.cli.diff import diff
from semverguard.cli.explain import explain
from semverguard.cli.help import GroupedCommand
from semverguard.cli.history import history
from semverguard.cli.impact import impact
from semverguard.cli.init import init
from semverguard.cli.next import next_version
from semverguard.cli.output import COULD_NOT_CHECK, complain, emit
from semverguard.cli.snapshot import snapshot
from semverguard.errors import SemverguardError

_COMMANDS: dict[str, Callable[..., None]] = {
    "check": check,
    "diff": diff,
    "next": next_version,
    "changelog": changelog,
    "snapshot": snapshot,
    "explain": explain,
    "init": init,
    "history": history,
    "impact": impact,
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. Exit codes: 0 passes, 1 the gate fails, 2 could not check."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # What reads a pipe or a file expects UTF-8, whatever the system's code page.
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8", errors="backslashreplace"
            )
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        epilog="Exit codes: 0 passes, 1 the gate fails, 2 could not check.",
    )
    app.callback()(_root)
    # `--write` is a flag that an optional argument follows, which Typer would not take after "=".
    given = sys.argv[1:] if arguments is None else arguments
    words = [
        part
        for word in given
        for part in (word.split("=", 1) if word.startswith("--write=") else [word])
    ]
    # Building the options of every command would take longer than a small check.
    for name in words[:1] if words and words[0] in _COMMANDS else _COMMANDS:
        app.command(name, cls=GroupedCommand)(_guarded(_COMMANDS[name]))
    try:
        typer.main.get_command(app).main(words, "semverguard")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else COULD_NOT_CHECK
    return 0


def _show_version(asked: bool) -> None:
    if asked:
        emit(f"semverguard {__version__}\n")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Check a Python library's version bump against the changes to its public API.

    Start with `semverguard check`, in the library's repository.
    """


def _guarded(command: Callable[..., None]) -> Callable[..., None]:
    """Make every failure exit 2 with one line. Typer would give some of them the gate's 1."""

    @wraps(command)
    def run(**options: Any) -> None:
        try:
            return command(**options)
        except (typer.Exit, typer.BadParameter):
            raise
        except Exception as error:
            if os.environ.get("SEMVERGUARD_DEBUG") == "1":
                import traceback

                traceback.print_exc()
            complain(str(error) if isinstance(error, SemverguardError) else _crash(error))
        raise typer.Exit(COULD_NOT_CHECK)

    return run


def _crash(error: Exception) -> str:
    return (
        f"semverguard crashed ({type(error).__name__}: {error}). "
        "Please report it, with the traceback that SEMVERGUARD_DEBUG=1 shows."
    )
