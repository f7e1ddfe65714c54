"""Hatchling, as pyproject.toml or hatch.toml sets it up."""

import posixpath
import re
from typing import Any

from semverguard.project.backends.protocol import (
    FromTags,
    InFile,
    Offers,
    VersionSource,
    matched,
)
from semverguard.project.files import Project
from semverguard.project.selection import (
    Shipped,
    ignoring,
    join,
    normal,
    placed,
    relative,
    table,
    texts,
    without,
    without_accessories,
)

MODULES = ("hatchling",)
TABLES = ("hatch.build", "hatch.version")

_DEFAULT_PATTERN = r"""(?i)^(__version__|VERSION) *(: *str *)?= *(['"])v?(?P<version>.+?)\3"""
_TAG_SOURCES = ("vcs", "versioningit", "uv-dynamic-versioning")


def shipped(project: Project) -> Shipped | None:
    build = _settings(project, "build")
    settings = build | table(table(build.get("targets")).get("wheel"))
    include, packages, only = (
        texts(settings.get(k)) for k in ("include", "packages", "only-include")
    )
    forced = table(settings.get("force-include"))
    if not (include or packages or only):
        packages = _default_packages(project)
        if not (packages or forced or settings.get("bypass-selection")):
            return None
    if places := [normal(place) for place in only or packages]:
        paths = [path for place in places for path in placed(project, place, place).values()]
    else:
        paths = list(filter(ignoring(include), project.code))
    ignored = [] if settings.get("ignore-vcs") else project.text(".gitignore").splitlines()
    is_excluded = ignoring([*ignored, *texts(settings.get("exclude"))])
    hooks = map(table, (table(build.get("hooks")) | table(settings.get("hooks"))).values())
    made = [path for hook in hooks for path in texts(hook.get("version-file", hook.get("path")))]
    is_artifact = ignoring([*texts(settings.get("artifacts")), *(f"/{path}" for path in made)])
    if settings.get("only-packages"):
        paths = [
            p for p in paths if join(posixpath.dirname(p), "__init__.py") in project.tree.paths
        ]
    sources = _sources(settings.get("sources"), packages)
    found = {_renamed(p, sources): p for p in paths if is_artifact(p) or not is_excluded(p)}
    if not places:  # A pattern such as "*.py" also takes in the project's own scripts.
        named = {normal(pattern).partition("/")[0] for pattern in include}
        found = without_accessories(project, found) | without(
            found, lambda path: path.partition("/")[0] not in named
        )
    for place, name in forced.items():
        found |= placed(project, normal(place), _renamed(normal(name), sources))
    return found


def version(project: Project) -> VersionSource | None:
    settings = _settings(project, "version")
    path, source = normal(settings.get("path")), settings.get("source", "regex")
    if source in _TAG_SOURCES:
        return FromTags()
    if source == "code":
        return InFile(path, (str(settings.get("expression", "__version__")),))
    pattern = settings.get("pattern")
    if source != "regex" or not path:
        return None
    return matched(
        project, path, pattern if isinstance(pattern, str) else _DEFAULT_PATTERN, "version"
    )


def offers(project: Project) -> Offers:
    return Offers()


def _settings(project: Project, key: str) -> dict[str, Any]:
    return table(project.toml("hatch.toml").get(key, project.tool(f"hatch.{key}")))


def _default_packages(project: Project) -> list[str]:
    name = re.escape(project.import_name)
    for form in (
        rf"{name}(?=/__init__\.py$)",
        rf"src/{name}(?=/__init__\.py$)",
        rf"{name}\.py$",
        rf"[^/]+(?=/{name}/__init__\.py$)",
    ):
        for match in filter(None, map(re.compile(form, re.IGNORECASE).match, project.code)):
            return [match[0]]
    return []


def _sources(setting: Any, packages: list[str]) -> list[tuple[str, str]]:
    """Folders, and what the wheel calls them."""
    sources = {normal(folder): "" for folder in texts(setting)}
    sources |= {normal(folder): normal(name) for folder, name in table(setting).items()}
    for package in map(normal, packages):
        if "/" in package and package not in sources:
            sources[posixpath.dirname(package)] = ""
    return sorted(sources.items())


def _renamed(path: str, sources: list[tuple[str, str]]) -> str:
    for folder, name in sources:
        if not folder or path.startswith(f"{folder}/"):
            return join(name, relative(path, folder))
    return path
