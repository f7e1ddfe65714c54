"""Which folders are the projects of a monorepo."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from semverguard.errors import SemverguardError
from semverguard.project.files import PROJECT_FILES, Project
from semverguard.project.selection import ignoring, is_unshipped, join, normal, texts
from semverguard.project.settings import project_at, read_settings, settings_error
from semverguard.trees.git import Repository
from semverguard.wording import quoted

NOT_FOR_PYPI = "Private :: Do Not Upload"
_EXAMPLES = re.compile(r"(example|sample|demo|tutorial)s?/", re.IGNORECASE)


def find_members(root: Path, project: Project) -> list[Path]:
    """Those that a run in the root covers. A workspace's examples are there only to be run."""
    members = _all_members(root, project)
    kept = [
        path
        for path in members
        if not _is_example(f"{path.relative_to(root).as_posix()}/", project)
    ]
    return kept or members


def _is_example(folder: str, root: Project) -> bool:
    return bool(_EXAMPLES.match(folder)) and not read_settings(root.pyproject).projects


def _all_members(root: Path, project: Project) -> list[Path]:
    """What `projects` lists, else a uv workspace's distributions. Empty for a single project."""
    patterns = read_settings(project.pyproject).projects
    if not patterns:
        members = [path for path, why in _workspace(root, project).items() if not why]
        return [] if members == [root] else members
    wanted = _matching(root, (pattern for pattern in patterns if not pattern.startswith("!")))
    unwanted = _matching(root, (pattern[1:] for pattern in patterns if pattern.startswith("!")))
    return sorted(wanted - unwanted)


def member_patterns(project: Project) -> list[str]:
    """As `projects` spells them, where "!" leaves out."""
    excluded = (f"!{pattern}" for pattern in texts(project.tool("uv.workspace.exclude")))
    in_workspace = [*texts(project.tool("uv.workspace.members")), *excluded]
    return list(read_settings(project.pyproject).projects) or in_workspace


def members_among(paths: Iterable[str], prefix: str, root: Project) -> set[str]:
    """The folders of the projects that a list of the repository's files holds."""
    patterns = [(p.startswith("!"), normal(p.lstrip("!"))) for p in member_patterns(root)]
    is_member = ignoring(
        f"{'!' * is_out}/{join(p, name)}"
        for is_out, p in sorted(patterns)
        for name in PROJECT_FILES
    )
    files = (path for path in paths if path.startswith(prefix) and path.endswith(PROJECT_FILES))
    members = (path for path in files if is_member(path[len(prefix) :]))
    kept = (path for path in members if not _is_example(path[len(prefix) :], root))
    return {path[: path.rfind("/") + 1] for path in kept}


def require_matches(root: Path, patterns: Sequence[str], members: Sequence[Path]) -> None:
    """A misspelt pattern must not leave a project unchecked."""
    for pattern in patterns:
        if not pattern.startswith("!") and not _matching(root, [pattern]):
            raise settings_error(
                f"{quoted(pattern)} in projects matches no folder with a pyproject.toml, setup.py "
                "or setup.cfg. Correct it, or check those folders out."
            )
    if patterns and not members:
        raise settings_error('projects leaves out all that it lists. Remove a pattern with "!".')


def find_monorepo(member: Path) -> Path | None:
    """The nearest folder above, in the same repository, that has `member` among its projects."""
    folders = [member, *member.parents]
    top = next((index for index, path in enumerate(folders) if (path / ".git").exists()), 0)
    for folder in folders[1 : top + 1]:
        if member in _all_members(folder, project_at(folder, "../" * folders.index(folder))):
            return folder
    return None


def unlisted_projects(repository: Repository, prefix: str) -> list[str]:
    """The folders beneath `prefix` that look like distributions of their own."""
    paths = repository.tracked_paths(prefix)
    files = (PurePosixPath(path.removeprefix(prefix)) for path in paths)
    folders = {file.parent for file in files if file.name in PROJECT_FILES and file.parent.parts}
    found = []
    for folder in sorted(folders):
        if not any(part.startswith((".", "_")) or is_unshipped(part) for part in folder.parts):
            with suppress(SemverguardError):
                if not _why_unpublished(project_at(repository.root / prefix / folder)):
                    found.append(str(folder))
    return found


def left_out_members(root: Path, project: Project) -> dict[Path, str]:
    """The projects of a uv workspace that a run in its root does not cover, each with why."""
    if read_settings(project.pyproject).projects:
        return {}
    covered = find_members(root, project) or [root]
    reasons = _workspace(root, project)
    return {path: why or "an example" for path, why in reasons.items() if path not in covered}


def _why_unpublished(project: Project) -> str | None:
    """What says that it is only an application, or only holds dependencies."""
    classifiers = project.setting("project", "classifiers")
    if project.name is None:
        return "no name"
    if project.setting("tool", "uv", "package") is False:
        return "package = false"
    if project.setting("tool", "poetry", "package-mode") is False:
        return "package-mode = false"
    is_private = isinstance(classifiers, list) and NOT_FOR_PYPI in classifiers
    return NOT_FOR_PYPI if is_private else None


def _workspace(root: Path, project: Project) -> dict[Path, str | None]:
    """Each project of a uv workspace, with the reason why it is no distribution, if it is none."""

    def listed(key: str) -> set[Path]:
        patterns = project.setting("tool", "uv", "workspace", key)
        return _matching(root, map(str, patterns)) if isinstance(patterns, list) else set()

    found = {}
    for path in sorted(listed("members") - listed("exclude") - {root}):
        prefix = "".join(f"{part}/" for part in path.relative_to(root).parts)
        found[path] = _why_unpublished(project_at(path, prefix))
    if not found or project.name is None:
        return found
    # To uv, any other root only holds the workspace together.
    is_built = (
        project.setting("build-system")
        or project.tool("uv.package")
        or "setup.py" in project.tree.paths
    )
    return {root: _why_unpublished(project) or (None if is_built else "no build system"), **found}


def _matching(root: Path, patterns: Iterable[str]) -> set[Path]:
    """The projects at or beneath `root` that the globs match, hidden ones only where spelled."""
    found = set()
    for pattern in map(Path, patterns):
        if pattern.is_absolute() or ".." in pattern.parts:
            continue
        try:
            paths = list(root.glob(str(pattern))) if pattern.parts else [root]
        except ValueError:  # "**" within a name.
            continue
        for path in paths:
            parts = set(path.relative_to(root).parts) - set(pattern.parts)
            is_hidden = any(part.startswith(".") or part == "node_modules" for part in parts)
            if not is_hidden and any((path / name).is_file() for name in PROJECT_FILES):
                found.add(path.resolve())
    return {path for path in found if path.is_relative_to(root)}
