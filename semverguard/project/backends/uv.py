"""uv's back end."""

import re

from semverguard.project.backends.protocol import (
    Offers,
    VersionSource,
)
from semverguard.project.files import Project
from semverguard.project.selection import (
    Shipped,
    by_name,
    ignoring,
    normal,
    placed,
    table,
    texts,
    without,
)

MODULES = ("uv_build", "uv")
TABLES = ("uv.build-backend",)


def shipped(project: Project) -> Shipped | None:
    settings = table(project.tool("uv.build-backend"))
    root = normal(settings.get("module-root", "src"))
    default = re.sub("_stubs$", "-stubs", project.import_name)
    found: Shipped = {}
    if settings.get("namespace") and "module-name" not in settings:
        found = placed(project, root, "")
    for name in texts(settings.get("module-name", default)):
        found |= by_name(project, name, [root])
    patterns = texts(settings.get("source-exclude")) + texts(settings.get("wheel-exclude"))
    is_excluded = ignoring(p if p.startswith("/") else f"**/{p}" for p in patterns)
    return without(found, is_excluded) if found else None


def version(project: Project) -> VersionSource | None:
    return None


def offers(project: Project) -> Offers:
    return Offers()
