"""Several projects in one run, each with its own tags, version and policy."""

import posixpath
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from semverguard.commands.check import check_release
from semverguard.errors import SemverguardError
from semverguard.policy.report import Report, Reports
from semverguard.project.layout import find_packages
from semverguard.project.workspace import require_matches
from semverguard.releases.request import Request
from semverguard.releases.side import resolve


def open_projects(request: Request) -> list[Request]:
    """The projects of a monorepo, at its root. Anywhere else, the one project."""
    if not is_monorepo(request):
        return [request]
    members = []
    for root in request.members:
        with _placed(request.prefix_of(root), root.name):
            member = request.member(root)
            if request.settings.projects or _has_api(member):
                members.append(member)
    return members or [request]


def _has_api(member: Request) -> bool:
    """A workspace often has a distribution that only depends on the others."""
    if member.packages or member.goldens:
        return True
    project = resolve(member, None).project
    return bool(find_packages(project)) or any(p.endswith(".pbtxt") for p in project.tree.paths)


def is_monorepo(request: Request) -> bool:
    """Naming packages or goldens asks for the root's own project, unless it has none."""
    require_matches(request.root, request.settings.projects, request.members)
    if not request.members or not (request.options.packages or request.options.goldens):
        return bool(request.members)
    if request.root not in request.members:
        raise SemverguardError(
            "--package and --goldens are for one project, and this is the root of several. "
            "Run this in that project's folder."
        )
    return False


def check_projects(
    request: Request,
    old: str | None = None,
    new: str | None = None,
    proposed: str | None = None,
    first_release: bool = False,
) -> Report | Reports:
    """`check_release` for each project. One that cannot be checked stops the run."""
    if not is_monorepo(request):
        return check_release(request, old, new, proposed, first_release)
    for side in filter(None, (old, new)):
        if request.repository.resolve(side) is None and (request.folder / side).exists():
            raise SemverguardError(
                "is a side of one project, and this is the root of several. "
                "Give a git ref, or run this in that project's folder.",
                side,
            )
    reports = []
    for member in open_projects(request):
        with naming(member):
            reports.append(check_release(member, old, new, proposed, first_release))
    return together(reports)


def together(reports: list[Report]) -> Reports:
    passed = all(report.verdict == "pass" for report in reports)
    return Reports("pass" if passed else "fail", tuple(reports))


def naming(member: Request) -> AbstractContextManager[None]:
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
