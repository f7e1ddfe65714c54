"""`semverguard next`."""

import typer

from semverguard.cli import options
from semverguard.cli.output import GATE_FAILS, complain, emit
from semverguard.cli.project import open_project
from semverguard.errors import SemverguardError


def next_version(
    old: options.From = None,
    new: options.To = None,
    first_release: options.FirstRelease = False,
    policy: options.PolicyName = None,
    goldens: options.GoldensFolder = None,
    packages: options.Packages = None,
    output: options.Output = None,
    no_cache: options.NoCache = False,
) -> None:
    """Print the lowest version that would pass the gate.

    If none would, because a name was removed without due notice, it exits with 1.
    """
    from semverguard.release.check import check_release

    with open_project(policy, goldens, packages, no_cache) as context:
        report = check_release(context, old, new, first_release=first_release)
    if report.next_version:
        emit(f"{report.next_version}\n", output)
    elif report.old.version is None:
        raise SemverguardError(
            f"{report.old.ref} has no version to count from. Name a release tag with --from."
        )
    else:
        complain(" ".join((report.reason, *report.advice)))
        raise typer.Exit(GATE_FAILS)
