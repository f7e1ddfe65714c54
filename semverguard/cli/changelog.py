"""`semverguard changelog`."""

from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from semverguard.cli import options
from semverguard.cli.output import complain, emit, progress
from semverguard.errors import SemverguardError

if TYPE_CHECKING:
    from semverguard.changelog.notes import Notes
    from semverguard.releases.readers import Progress
    from semverguard.releases.request import Request

_File = Annotated[
    Path | None,
    Argument(
        metavar="[FILE]",
        help="For --write: a .md or .rst file. By default, the project's changelog.",
        show_default=False,
    ),
]
_Write = Annotated[
    bool, Option("--write", help="Put the changes into FILE, under the release's heading.")
]
_All = Annotated[bool, Option("--all", help="Every tagged release, and any work since the last.")]
_NoCommits = Annotated[
    bool, Option("--no-commits", help="Do not look for each change's commit and pull request.")
]


def changelog(
    file: _File = None,
    write: _Write = False,
    everything: _All = False,
    breaking: Annotated[
        bool, Option("--breaking", help="Only the changes that break users.")
    ] = False,
    old: options.From = None,
    new: options.To = None,
    proposed: options.Proposed = None,
    first_release: options.FirstRelease = False,
    no_commits: _NoCommits = False,
    policy: options.PolicyName = None,
    goldens: options.GoldensFolder = None,
    packages: options.Packages = None,
    output: options.Output = None,
    python: options.Python = None,
    confirm: options.Confirm = False,
    no_cache: options.NoCache = False,
) -> None:
    """Print the API changes as a Keep a Changelog section, or write them into the changelog.

    What breaks is marked, and comes first. Writing again replaces the section, and changes
    nothing else in the file. In a project that uses towncrier or scriv, it writes fragments.
    """
    from semverguard.changelog.file import ChangelogFile, refuse_to_replace
    from semverguard.changelog.formats import render_notes
    from semverguard.commands.changelog import all_notes, release_notes, warnings_on
    from semverguard.commands.check import check_release
    from semverguard.commands.monorepo import naming, open_projects
    from semverguard.releases.readers import Readers
    from semverguard.releases.request import Options, Request
    from semverguard.render.escape import prose

    if file and not write:
        raise SemverguardError("a file is only for --write. Add that, or use --output.", str(file))
    if write and output:
        raise SemverguardError("--write and --output both say where the text goes. Give one.")
    if everything and (old is not None or new is not None or first_release):
        raise SemverguardError("--all takes every release. Drop --from, --to and --first-release.")
    warnings: list[str] = []

    def gather(project: "Request", advance: "Progress | None") -> "Iterator[Notes]":
        if everything:
            for notes in all_notes(project, proposed, not no_commits, advance):
                if isinstance(notes, str):
                    warnings.append(notes)
                else:
                    yield notes
            return
        report = check_release(project, old, new, proposed, first_release)
        warnings.extend(warnings_on(report))
        yield release_notes(project, report, not no_commits, advance)

    with progress("Reading the history") as advance:
        readers = Readers(not no_cache, None if everything else advance)
        given = Options(policy, goldens, packages or (), python, confirm)
        request = Request.at(".", given, readers)
        projects = open_projects(request, old, new)
        are_several = len(projects) > 1
        if file and are_several:
            raise SemverguardError(
                "is one file, and this is the root of several projects. Leave it out to write "
                "each project's changelog, or run this in one project's folder.",
                str(file),
            )
        files = [ChangelogFile(project, file) for project in projects if write]
        histories = []
        for project in projects:
            with naming(project) if are_several else nullcontext():
                histories.append(
                    [n.breaking() if breaking else n for n in gather(project, advance)]
                )
    if write:
        for own, history in zip(files, histories, strict=True):
            for message in own.write(history, is_history=everything):
                complain(message)
    else:
        sections = []
        pairs = list(zip(projects, histories, strict=True))
        changed = [pair for pair in pairs if any(notes.has_news for notes in pair[1])]
        for project, history in changed or pairs:
            sections += [f"# {prose(project.name)}\n"] * are_several
            sections += map(render_notes, reversed(history))
        text = "\n".join(sections)
        if output:
            refuse_to_replace(request, output, text)
        emit(text, output)
    for warning in warnings:
        complain(warning)
