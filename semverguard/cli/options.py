"""The options that commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from semverguard.cli.formats import format_option

From = Annotated[
    str | None,
    Option(
        "--from",
        metavar="REF",
        help="The old side: a git ref, wheel, sdist, NAME==VERSION or pypi. "
        "By default, the last release tag.",
    ),
]
To = Annotated[
    str | None, Option("--to", metavar="REF", help="The new side. By default, the working tree.")
]
Proposed = Annotated[
    str | None,
    Option(
        "--proposed",
        metavar="VERSION",
        help="A version, or major, minor or patch. By default, the new side's tag or "
        "declared version.",
    ),
]
FirstRelease = Annotated[
    bool, Option("--first-release", help="Pass where there is no earlier release to compare with.")
]
PolicyName = Annotated[
    str | None,
    Option(
        "--policy",
        metavar="NAME|FILE",
        help="A preset (default, strict, scientific, tensorflow) or a policy file. "
        "By default, the project's semverguard.yaml.",
    ),
]
GoldensFolder = Annotated[
    str | None, Option("--goldens", metavar="DIR", help="Where the goldens are, if not found.")
]
Packages = Annotated[
    list[str] | None,
    Option("--package", metavar="NAME", help="A package to read, by import name. Repeatable."),
]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor write the cache.")]
ReportFormat = Annotated[str, format_option("report")]
Everything = Annotated[
    bool, Option("--all", help="List every change and its other names, not only what blocks.")
]
Output = Annotated[
    Path | None, Option("--output", metavar="FILE", help="Write to this file instead of stdout.")
]


Python = Annotated[
    str | None,
    Option(
        "--python",
        metavar="PATH",
        help="The environment whose packages settle doubts. By default, VIRTUAL_ENV or .venv.",
    ),
]
Confirm = Annotated[
    bool,
    Option(
        "--confirm",
        help="Also import both sides, with the interpreter of --python. This runs their code.",
    ),
]
