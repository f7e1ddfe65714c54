"""Maturin, which ships Python code beside a Rust extension."""

import posixpath
from collections.abc import Iterator
from typing import Any

from semverguard.project.backends.protocol import (
    Offers,
    Stated,
    VersionSource,
)
from semverguard.project.convention import by_convention
from semverguard.project.files import Project
from semverguard.project.selection import (
    Shipped,
    by_name,
    globbing,
    join,
    normal,
    relative,
    table,
    texts,
    without,
)
from semverguard.versions import parse_version

MODULES = ("maturin",)
TABLES = ("maturin",)


def shipped(project: Project) -> Shipped | None:
    settings = table(project.tool("maturin"))
    crate = table(project.toml(_manifest(project)).get("lib")).get("name")
    roots = [normal(settings["python-source"])] if "python-source" in settings else ["", "src"]
    names = (settings.get("module-name"), crate, project.import_name)
    tops = (str(name).partition(".")[0] for name in names if name)
    found = next(filter(None, (by_name(project, top, roots) for top in tops)), {})
    for name in texts(settings.get("python-packages")):
        found |= by_name(project, name, roots)
    found = without(
        found or by_convention(project, roots, only_namesake=True),
        globbing(_for_wheel(settings.get("exclude"))),
    )
    for path in filter(globbing(_for_wheel(settings.get("include"))), project.code):
        found[relative(path, roots[0])] = path
    return found


def version(project: Project) -> VersionSource | None:
    path = _manifest(project)
    text = table(project.toml(path).get("package")).get("version")
    folder = posixpath.dirname(path)
    while isinstance(text, dict):  # `version.workspace = true`
        path = join(folder, "Cargo.toml")
        shared = table(table(project.toml(path).get("workspace")).get("package"))
        text = shared.get("version", text if folder else None)
        folder = posixpath.dirname(folder)
    return Stated(text, path) if isinstance(text, str) and parse_version(text) else None


def offers(project: Project) -> Offers:
    return Offers()


def _manifest(project: Project) -> str:
    return normal(project.tool("maturin.manifest-path") or "Cargo.toml")


def _for_wheel(entries: Any) -> Iterator[str]:
    for entry in entries if isinstance(entries, list) else ():
        if "wheel" in texts(table(entry).get("format", "wheel")):
            yield from texts(table(entry).get("path", entry))
