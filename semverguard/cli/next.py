"""`semverguard next`."""

from functools import partial

import typer

from semverguard.cli import options
from semverguard.cli.output import COULD_NOT_CHECK, GATE_FAILS, complain, emit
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
    python: options.Python = None,
    confirm: options.Confirm = False,
    no_cache: options.NoCache = False,
) -> None:
    """Print the lowest version that would pass the gate.

    If none would, because a name was removed without due notice, it exits with 1. If the answer
    hangs on a change that it could not check, it prints no version, and exits with 2. In a
    monorepo's root it prints a line for each project: its name and that version.
    """
    from semverguard.commands.check import check_release
    from semverguard.commands.monorepo import check_projects
    from semverguard.policy.report import each_project
    from semverguard.render.plain import one_line
    from semverguard.render.text import undecided_version

    check = partial(check_release, seeks_lowest=True)
    with open_project(policy, goldens, packages, no_cache, python, confirm) as request:
        result = check_projects(request, old, new, first_release=first_release, check=check)
    lines = []
    for report in each_project(result):
        name = "" if report is result else one_line(f"{report.project} ")
        if report.next_version:
            lines.append(f"{name}{report.next_version}\n")
        elif report.old.version is None:
            raise SemverguardError(
                f"{name}{report.old.ref} has no version to count from. "
                "Name a release tag with --from."
            )
        else:
            complain(" ".join((report.reason, *report.advice)))
            raise typer.Exit(GATE_FAILS)
    undecided = [each for each in each_project(result) if each.safe_version != each.next_version]
    for report in undecided:
        for line in undecided_version(report):
            complain(line)
    if undecided:
        raise typer.Exit(COULD_NOT_CHECK)
    emit("".join(lines), output)
