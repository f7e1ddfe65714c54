"""PDM's back end."""

from semverguard.project.backends.protocol import (
    FromTags,
    InFile,
    Offers,
    VersionSource,
    matched,
)
from semverguard.project.convention import by_convention
from semverguard.project.files import Project
from semverguard.project.selection import (
    Shipped,
    globbing,
    normal,
    relative,
    table,
    texts,
    under,
    without,
)

MODULES = ("pdm",)
TABLES = ("pdm.build", "pdm.version")


def shipped(project: Project) -> Shipped | None:
    settings = table(project.tool("pdm.build"))
    includes = [normal(pattern) for pattern in texts(settings.get("includes"))]
    has_src = any(p.partition("/")[0] == "src" for p in includes or under(project, "src"))
    root = normal(settings.get("package-dir", "src" if has_src else ""))
    if includes:
        found = {relative(path, root): path for path in filter(globbing(includes), project.code)}
    else:
        found = by_convention(project, [root])
    for pattern in texts(settings.get("excludes")) + texts(settings.get("source-includes")):
        # Where both match a file, the pattern with more parts wins.
        is_kept = globbing(p for p in includes if p.count("/") > normal(pattern).count("/"))
        kept = {name: path for name, path in found.items() if is_kept(path)}
        found = without(found, globbing([pattern])) | kept
    return found or None


def version(project: Project) -> VersionSource | None:
    # Early releases had the table in place of the version.
    settings = table(project.tool("pdm.version")) or table(project.setting("project", "version"))
    if settings.get("source") == "scm" or settings.get("use_scm"):
        return FromTags()
    path = normal(settings.get("path"))
    if pattern := settings.get("pattern"):
        return matched(project, path, str(pattern), 1)
    return InFile(path) if path else None


def offers(project: Project) -> Offers:
    return Offers()
