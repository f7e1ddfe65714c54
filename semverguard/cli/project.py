"""Opening the project that a command is run in."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from semverguard.cli.output import progress

if TYPE_CHECKING:
    from semverguard.releases.request import Request


@contextmanager
def open_project(
    policy: str | None = None,
    goldens: str | None = None,
    packages: list[str] | None = None,
    no_cache: bool = False,
    python: str | None = None,
    confirm: bool = False,
) -> Iterator["Request"]:
    """Leave the block before printing, so that the progress bar is gone."""
    from semverguard.releases.readers import Readers
    from semverguard.releases.request import Options, Request

    with progress("Reading source") as advance:
        yield Request.at(
            ".",
            Options(policy, goldens, packages or (), python, confirm),
            Readers(not no_cache, advance),
        )
