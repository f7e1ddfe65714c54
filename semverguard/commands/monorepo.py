"""Several projects in one run, each with its own tags, version and policy."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from msgspec.structs import replace

from semverguard.commands.check import check_release
from semverguard.errors import SemverguardError
from semverguard.files import relative_path
from semverguard.policy.report import Report, Reports, worst
from semverguard.project.files import PROJECT_FILES, Project
from semverguard.project.layout import find_packages
from semverguard.project.workspace import (
    left_out_members,
    member_patterns,
    members_among,
    require_matches,
)
from semverguard.releases.request import Request
from semverguard.releases.side import resolve


def open_projects(
    request: Request, old: str | None = None, new: str | None = None
) -> list[Request]:
    """The projects of a monorepo that these sides have, at its root. Elsewhere, the one project."""
    if not is_monorepo(request):
        return [request]
    members = []
    for root in request.members:
        with _placed(request.prefix_of(root), root.name):
            member = request.member(root)
            is_later = new is not None and not any(_is_at(member, ref) for ref in (old, new))
            if not is_later and (request.settings.projects or _has_api(member)):
                members.append(member)
    return members or [request]


def _has_api(member: Request) -> bool:
    """A workspace often has a distribution that only depends on the others."""
    if member.packages or member.goldens:
        return True
    if _holds_api(resolve(member, None).project):
        return True
    # One that has lost all its code has removed its API.
    return any(_holds_api(Project(member.tree(t.commit, t.name))) for t in member.tags.finals[-1:])


def _holds_api(project: Project) -> bool:
    return bool(find_packages(project)) or any(p.endswith(".pbtxt") for p in project.tree.paths)


def _is_at(member: Request, ref: str | None) -> bool:
    commit = ref and member.repository.resolve(ref)
    return bool(member.tree(commit, ref).paths if ref and commit else ref)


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
    check: Callable[[Request, str | None, str | None, str | None, bool], Report] = check_release,
) -> Report | Reports:
    """`check_release` for each project. One that cannot be checked stops the run."""
    if not is_monorepo(request):
        report = check(request, old, new, proposed, first_release)
        return _with_absentees(
            request, report, () if request.members else _left_out(request, [], new)
        )
    for side in filter(None, (old, new)):
        if request.repository.resolve(side) is None and (request.folder / side).exists():
            raise SemverguardError(
                "is a side of one project, and this is the root of several. "
                "Give a git ref, or run this in that project's folder.",
                side,
            )
    reports = []
    members = open_projects(request, old, new)
    for member in members:
        with naming(member):
            reports.append(check(member, old, new, proposed, first_release))
    first = _with_absentees(request, reports[0], _left_out(request, members, new))
    return together([first, *reports[1:]])


def _left_out(request: Request, checked: list[Request], new: str | None) -> Iterator[str]:
    """One warning that names each member that is here, but was not checked."""
    reasons = left_out_members(request.root, request.project)
    for root in set(request.members) - {member.root for member in checked}:
        is_there = new is None or _is_at(request.member(root), new)
        reasons[root] = "no Python package" if is_there else f"not at {new}"
    names = [
        f"{request.name if root == request.root else relative_path(root, request.root)} ({why})"
        for root, why in sorted(reasons.items())
    ]
    if names:
        yield (
            f"not checked: {', '.join(names)}. "
            "To choose the projects, list them as `projects` in [tool.semverguard]."
        )


def _with_absentees(request: Request, report: Report, left_out: Iterable[str]) -> Report:
    """Names the projects that are `left_out`, and those that are not here to be checked."""
    if not (request.settings.projects or member_patterns(request.project)):
        return report
    repository, prefix = request.repository, request.prefix
    present = {request.prefix_of(root) for root in request.members}
    tracked = members_among(repository.tracked_paths(prefix), prefix, request.project)
    warnings = [
        f"{folder} was not checked, as it is not checked out. Add it to the sparse checkout."
        for folder in sorted(tracked - present)
        if repository.is_sparse and not (repository.root / folder / "pyproject.toml").exists()
    ]
    tag = repository.last_tag("HEAD^") or repository.last_tag("HEAD")
    if commit := tag and repository.resolve(f"refs/tags/{tag}"):
        with suppress(SemverguardError):
            then = Project(request.tree(commit, tag or ""))
            warnings += (
                f"{folder} was a project at {tag}, and was not checked: it is gone, or has moved."
                for folder in sorted(
                    members_among(repository.paths_at(commit), prefix, then) - present
                )
                if not any((repository.root / folder / name).exists() for name in PROJECT_FILES)
                and not any(warning.startswith(f"{folder} ") for warning in warnings)
            )
    return replace(report, warnings=(*warnings, *left_out, *report.warnings))


def together(reports: list[Report]) -> Reports:
    return Reports(worst(report.verdict for report in reports), tuple(reports))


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
