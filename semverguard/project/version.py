"""Where a project's files declare its version."""

import re
from collections.abc import Iterator, Sequence

from semverguard.project.backends import backend_of
from semverguard.project.backends.protocol import FromTags, InFile, Stated, VersionSource
from semverguard.project.files import Project
from semverguard.project.layout import find_packages
from semverguard.project.selection import join

_MODULES = ("_version.py", "__version__.py", "__about__.py", "version.py")
_FILES = ("VERSION", "VERSION.txt", "version.txt")
_TAG_REQUIREMENT = re.compile(r"(?i)setuptools[-_]scm|flit[-_]scm|dynamic[-_]versioning")


def version_source(project: Project) -> VersionSource | None:
    """Where the build settings say that the version is."""
    if project.tool("poetry-dynamic-versioning.enable"):
        return FromTags()
    text = project.setting("project", "version")
    if text is not None and not isinstance(text, dict):
        return Stated(str(text), "pyproject.toml")
    source = backend_of(project).version(project)
    requirements = str(project.setting("build-system", "requires"))
    is_from_tags = not isinstance(source, Stated) and _TAG_REQUIREMENT.search(requirements)
    return FromTags() if is_from_tags else source


def is_derived_from_tags(project: Project) -> bool:
    return isinstance(version_source(project), FromTags)


def superseded_sources(project: Project) -> Iterator[Stated]:
    """Versions in project files that the build may no longer read, but that other tools do."""
    for text, path in (
        (project.tool("poetry.version"), "pyproject.toml"),
        (project.setup_cfg.get("metadata", {}).get("version"), "setup.cfg"),
        (project.setup_keywords.get("version"), "setup.py"),
    ):
        if isinstance(text, str):
            yield Stated(text, path)


def customary_sources(project: Project, packages: Sequence[str]) -> Iterator[InFile]:
    """Where projects keep the version without saying so, the likeliest place first."""
    found = find_packages(project, packages)
    places = [found[n] for n in sorted(found, key=lambda name: name.lower() != project.import_name)]
    for place in places:
        yield InFile(
            place if place.endswith(".py") else join(place, "__init__.py"), ("__version__",)
        )
        yield from (InFile(join(place, name)) for name in _MODULES)
    yield from (InFile(join(folder, name)) for folder in ("", *places) for name in _FILES)
    # In a package's main module, VERSION is as often a protocol's or a format's.
    yield from (InFile(join(place, "__init__.py"), ("version",)) for place in places[:1])
