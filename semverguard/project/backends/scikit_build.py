"""scikit-build-core. What CMake installs besides the packages cannot be told."""

from semverguard.project.backends.protocol import (
    FromTags,
    Offers,
    VersionSource,
    matched,
)
from semverguard.project.convention import by_convention
from semverguard.project.files import Project
from semverguard.project.selection import (
    Shipped,
    by_name,
    ignoring,
    normal,
    placed,
    table,
    texts,
)

MODULES = ("scikit_build_core",)
TABLES = ("scikit-build",)

_DEFAULT_PATTERN = r"""(?i)^(__version__|VERSION)(?: ?: ?str)? *= *(['"])v?(?P<value>.+?)\2"""


def shipped(project: Project) -> Shipped | None:
    packages = project.tool("scikit-build.wheel.packages")
    places = table(packages) or {normal(at).rpartition("/")[2]: at for at in texts(packages)}
    found: Shipped = {}
    for name, place in places.items():
        found |= placed(project, normal(place), normal(name))
    found = found or by_name(project, project.import_name, ("src", "python", ""))
    is_excluded = ignoring(texts(project.tool("scikit-build.wheel.exclude")))
    kept = {name: path for name, path in found.items() if not is_excluded(name)}
    return kept if found else by_convention(project, only_namesake=True)


def version(project: Project) -> VersionSource | None:
    settings = table(project.tool("scikit-build.metadata.version"))
    provider = str(settings.get("provider"))
    if provider.endswith("regex") and "result" not in settings:
        pattern = str(settings.get("regex", _DEFAULT_PATTERN))
        return matched(project, normal(settings.get("input")), pattern, "value")
    return FromTags() if provider.endswith("setuptools_scm") else None


def offers(project: Project) -> Offers:
    return Offers()
