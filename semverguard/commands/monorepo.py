"""Several projects in one run, each with its own tags, version and policy."""

import posixpath
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from semverguard.commands.check import check_release
from semverguard.errors import SemverguardError
from semverguard.policy.report import Report, Reports
from semverguard.project.layout import find_packages
from semverguard.project.workspace import require_matches
from semverguard.releases.context import Context
from semverguard.releases.revision import resolve


def open_projects(context: Context) -> list[Context]:
    """The projects of a monorepo, at its root. Anywhere else, the one project."""
    if not is_monorepo(context):
        return [context]
    members = []
    for root in context.members:
        with _placed(context.prefix_of(root), root.name):
            member = context.member(root)
            if context.settings.projects or _has_api(member):
                members.append(member)
    return members or [context]


def _has_api(member: Context) -> bool:
    """A workspace often has a distribution that only depends on the others."""
    if member.packages or member.goldens:
        return True
    project = resolve(member, None).project
    return bool(find_packages(project)) or any(p.endswith(".pbtxt") for p in project.tree.paths)


def is_monorepo(context: Context) -> bool:
    """Naming packages or goldens asks for the root's own project, unless it has none."""
    require_matches(context.root, context.settings.projects, context.members)
    if not context.members or not (context.options.packages or context.options.goldens):
        return bool(context.members)
    if context.root not in context.members:
        raise SemverguardError(
            "--package and --goldens are for one project, and this is the root of several. "
            "Run this in that project's folder."
        )
    return False


def check_projects(
    context: Context,
    old: str | None = None,
    new: str | None = None,
    proposed: str | None = None,
    first_release: bool = False,
) -> Report | Reports:
    """`check_release` for each project. One that cannot be checked stops the run."""
    if not is_monorepo(context):
        return check_release(context, old, new, proposed, first_release)
    for side in filter(None, (old, new)):
        if context.repository.resolve(side) is None and (context.folder / side).exists():
            raise SemverguardError(
                "is a side of one project, and this is the root of several. "
                "Give a git ref, or run this in that project's folder.",
                side,
            )
    reports = []
    for member in open_projects(context):
        with naming(member):
            reports.append(check_release(member, old, new, proposed, first_release))
    return together(reports)


def together(reports: list[Report]) -> Reports:
    passed = all(report.verdict == "pass" for report in reports)
    return Reports("pass" if passed else "fail", tuple(reports))


def naming(member: Context) -> AbstractContextManager[None]:
    """Makes an error say which project it is about."""
    _ = member.policy  # Its faults come with their whole path, and may be no one project's.
    return _placed(member.prefix, member.name)


@contextmanager
def _placed(prefix: str, name: str) -> Iterator[None]:
    try:
        yield
    except SemverguardError as error:
        if error.path is None:
            place = prefix.rstrip("/") or name
        elif error.path.startswith(prefix):
            raise
        else:
            place = posixpath.normpath(posixpath.join(prefix, error.path))
        raise SemverguardError(error.message, place, error.line) from error
