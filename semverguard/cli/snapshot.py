"""`semverguard snapshot`."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from semverguard.cli import options
from semverguard.cli.output import GATE_FAILS, complain, emit
from semverguard.cli.project import open_project
from semverguard.errors import SemverguardError
from semverguard.files import relative_path
from semverguard.render.plain import one_line

if TYPE_CHECKING:
    from semverguard.goldens.drift import Drift

_DEFAULT_TIMEOUT = 300
_MAX_FILES_SHOWN = 20
_MAX_LINES_SHOWN = 30
_MAX_LINES_COMPARED = 2000  # Beyond this, difflib can take minutes.


class Dialect(StrEnum):
    semverguard = "semverguard"
    tensorflow = "tensorflow"


def snapshot(
    check: Annotated[
        bool, Option("--check", help="Write nothing. Exit with 1 if the goldens are stale.")
    ] = False,
    inspect: Annotated[
        bool, Option("--inspect", help="Import the packages, which runs their code.")
    ] = False,
    python: Annotated[
        str | None, Option(metavar="PATH", help="The interpreter that --inspect imports with.")
    ] = None,
    timeout: Annotated[
        int | None,
        Option(
            metavar="SECONDS",
            min=1,
            max=86_400,
            help=f"The time limit of --inspect. By default, {_DEFAULT_TIMEOUT}.",
        ),
    ] = None,
    dialect: Annotated[
        Dialect | None,
        Option(case_sensitive=False, help="tensorflow leaves out what its schema lacks."),
    ] = None,
    goldens: Annotated[
        str | None, Option(metavar="DIR", help="Where to keep the goldens. By default, api/golden.")
    ] = None,
    packages: options.Packages = None,
    no_cache: options.NoCache = False,
) -> None:
    """Write the public API as goldens, or check that they are up to date."""
    from semverguard.commands.snapshot import Inspection, take_snapshot

    if (python or timeout) and not inspect:
        raise SemverguardError("--python and --timeout apply only to --inspect. Add it.")
    inspection = Inspection(python, timeout or _DEFAULT_TIMEOUT) if inspect else None
    with open_project(None, goldens, packages, no_cache) as request:
        taken = take_snapshot(request, dialect.value if dialect else None, inspection, check)
    for warning in taken.warnings:
        complain(f"warning: {warning}")
    folder = relative_path(taken.folder)
    held = f"{folder} holds {len(taken.wanted)} golden{'s' * (len(taken.wanted) != 1)}"
    if not check:
        written, removed = taken.write()
        _say(f"{held}: {written} written, {removed} removed.")
    elif drift := taken.drift:
        for each in drift[:_MAX_FILES_SHOWN]:
            _say(*_describe(each, folder))
        if len(drift) > _MAX_FILES_SHOWN:
            _say(f"... and {len(drift) - _MAX_FILES_SHOWN} more")
        _say("", f"The goldens are stale. Run `{taken.command}`, and commit the result.")
        raise typer.Exit(GATE_FAILS)
    else:
        _say(f"{held}, {taken.state}.")


def _describe(drift: "Drift", folder: str) -> Iterator[str]:
    from difflib import unified_diff

    if drift.found is None or drift.wanted is None:
        yield f"{'missing' if drift.found is None else 'obsolete'}: {folder}/{drift.name}"
        return
    yield f"changed: {folder}/{drift.name}"
    found, wanted = drift.found.split("\n"), drift.wanted.split("\n")
    first = next((i for i, (a, b) in enumerate(zip(found, wanted, strict=False)) if a != b), 0)
    window = slice(max(0, first - 3), first + _MAX_LINES_COMPARED)
    lines = islice(unified_diff(found[window], wanted[window], lineterm=""), 3, None)
    yield from (
        "    ..." if line[:2] == "@@" else f"    {line}" for line in islice(lines, _MAX_LINES_SHOWN)
    )
    if next(lines, None):
        yield "    ..."


def _say(*lines: str) -> None:
    emit("".join(f"{one_line(line)}\n" for line in lines))
