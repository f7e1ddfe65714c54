"""Flit, which ships one package or module."""

from semverguard.project.backends.protocol import (
    InAttribute,
    Offers,
    VersionSource,
)
from semverguard.project.convention import by_convention
from semverguard.project.files import Project
from semverguard.project.selection import (
    Shipped,
    by_name,
    table,
)

MODULES = ("flit",)
TABLES = ("flit",)


def shipped(project: Project) -> Shipped | None:
    found = by_name(project, _module(project), ("", "src"))
    return found or by_convention(project, only_namesake=True)


def version(project: Project) -> VersionSource | None:
    return InAttribute(_module(project), "__version__")


def offers(project: Project) -> Offers:
    old = table(project.tool("flit.metadata"))
    scripts = {"console_scripts": found} if (found := project.tool("flit.scripts")) else {}
    groups = table(project.tool("flit.entrypoints")) | scripts
    return Offers(old.get("requires-extra"), groups, old.get("requires"))


def _module(project: Project) -> str:
    named = project.tool("flit.module.name") or project.tool("flit.metadata.module")
    return str(named or (project.name or "").replace("-", "_"))
