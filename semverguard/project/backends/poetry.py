"""Poetry."""

from collections.abc import Iterator
from typing import Any

from semverguard.project.backends.protocol import (
    Offers,
    Stated,
    VersionSource,
)
from semverguard.project.files import Project
from semverguard.project.poetry_constraints import requirements_in
from semverguard.project.selection import (
    Shipped,
    by_name,
    globbing,
    join,
    normal,
    relative,
    table,
    texts,
    under,
    without,
)

MODULES = ("poetry",)
TABLES = ("poetry",)


def shipped(project: Project) -> Shipped | None:
    found: Shipped = {}
    for entry in _for_wheel(project.tool("poetry.packages"), "include", ["wheel"]):
        root = normal(entry.get("from"))
        for path in filter(globbing([join(root, str(entry["include"]))]), under(project, root)):
            found[join(normal(entry.get("to")), relative(path, root))] = path
    found = found or by_name(project, project.import_name, ("", "src"))
    if not found:
        return None
    entries = _for_wheel(project.tool("poetry.include"), "path", [])
    included = set(filter(globbing(str(entry["path"]) for entry in entries), project.code))
    is_excluded = globbing(texts(project.tool("poetry.exclude")))
    found = without(found, lambda path: is_excluded(path) and path not in included)
    return found | {path: path for path in sorted(included - set(found.values()))}


def version(project: Project) -> VersionSource | None:
    text = project.tool("poetry.version")
    return None if text is None else Stated(str(text), "pyproject.toml")


def offers(project: Project) -> Offers:
    settings = table(project.tool("poetry"))
    scripts = {"console_scripts": settings["scripts"]} if "scripts" in settings else {}
    required = requirements_in(table(settings.get("dependencies")))
    return Offers(settings.get("extras"), table(settings.get("plugins")) | scripts, list(required))


def _for_wheel(entries: Any, key: str, default: list[str]) -> Iterator[dict[str, Any]]:
    for entry in map(table, entries if isinstance(entries, list) else ()):
        if key in entry and "wheel" in texts(entry.get("format", default)):
            yield entry
