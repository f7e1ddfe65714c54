"""meson-python. Its build files are programs, so the package is found by its name."""

from semverguard.project.backends.protocol import (
    Offers,
    VersionSource,
    matched,
)
from semverguard.project.convention import by_convention
from semverguard.project.files import Project
from semverguard.project.selection import (
    Shipped,
)
from semverguard.versions import parse_version

MODULES = ("mesonpy",)
TABLES = ("meson-python",)


def shipped(project: Project) -> Shipped | None:
    return by_convention(project, only_namesake=True)


def version(project: Project) -> VersionSource | None:
    pattern = r"\bproject\([^()]*?\bversion *: *'([^']+)'"
    found = matched(project, "meson.build", pattern, 1)
    return found if found and parse_version(found.text) else None


def offers(project: Project) -> Offers:
    return Offers()
