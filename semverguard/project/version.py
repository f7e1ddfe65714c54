"""The version that a project's files declare, wherever its build back end keeps it."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from packaging.version import Version

from semverguard.project.files import Project
from semverguard.project.layout import find_packages
from semverguard.project.version_source import assigned_version, module_path
from semverguard.trees.tree import Tree
from semverguard.versions import parse_version
from semverguard.wording import quoted

_NAMES = ("__version__", "VERSION", "version")
_MODULES = ("__init__.py", "_version.py", "__version__.py", "__about__.py", "version.py")
_FILES = ("VERSION", "VERSION.txt", "version.txt")
_ASSIGNMENT = re.compile(r"""(?im)^[ \t]*_*version_*[ \t]*[=:][ \t]*["']?([^\s"']+)""")
# Back ends that take the version from the build file of the compiled code.
_NATIVE = {
    "maturin": (
        "Cargo.toml",
        re.compile(r'(?m)^\[package\].*\n(?:[^\[\n].*\n|\n)*?version *= *"([^"]+)"'),
    ),
    "mesonpy": ("meson.build", re.compile(r"\bproject\([^()]*?\bversion *: *'([^']+)'")),
}
_TAG_TOOLS = ("setuptools_scm", "versioneer", "versioningit", "setuptools-git-versioning")
_TAG_REQUIREMENT = re.compile(r"(?i)setuptools[-_]scm|flit[-_]scm|dynamic[-_]versioning")

_Found = tuple[str, str] | None  # A version's text, and the file that holds it.


class Declared(NamedTuple):
    version: Version
    path: str


def declared_version(
    tree: Tree, project: Project, version_file: str | None = None, packages: Sequence[str] = ()
) -> Declared | None:
    """None where nothing is declared, the version comes from tags, or only code could tell it."""
    if version_file and posixpath.normpath(version_file) in tree.paths:
        if found := _in_file(tree, version_file):
            return _checked(tree, *found)
        raise tree.error("spells out no version. Correct version-file, or the file.", version_file)
    if is_derived_from_tags(project):
        return None
    for found in _stated(tree, project):
        if found:
            return _checked(tree, *found)
    for found in _customary(tree, project, packages):
        if found and (version := parse_version(found[0])):
            return Declared(version, found[1])
    return None


def _checked(tree: Tree, text: str, path: str) -> Declared:
    version = parse_version(text)
    if version is None:
        raise tree.error(f"{quoted(text)} is not a PEP 440 version. Write it like 1.4.0rc1.", path)
    return Declared(version, path)


def is_derived_from_tags(project: Project) -> bool:
    """Then any version in the files is a placeholder."""
    tool = partial(project.setting, "tool")
    if tool("poetry-dynamic-versioning", "enable"):
        return True
    stated = project.setting("project", "version") or project.setup_keywords.get("version")
    if isinstance(stated, dict):  # As early PDM had it.
        return bool(stated.get("use_scm"))
    if stated or project.setup_cfg.get("metadata", {}).get("version"):
        return False
    return bool(
        any(tool(name) is not None for name in _TAG_TOOLS)
        or tool("hatch", "version", "source") in ("vcs", "versioningit", "uv-dynamic-versioning")
        or tool("pdm", "version", "source") == "scm"
        or _TAG_REQUIREMENT.search(str(project.setting("build-system", "requires")))
        or project.setup_keywords.get("use_scm_version")
        or "versioneer" in project.setup_cfg
    )


def _stated(tree: Tree, project: Project) -> Iterator[_Found]:
    """Where the build settings say that the version is."""
    tool = partial(project.setting, "tool")
    for text in (project.setting("project", "version"), tool("poetry", "version")):
        yield None if text is None or isinstance(text, dict) else (str(text), "pyproject.toml")
    dynamic = partial(tool, "setuptools", "dynamic", "version")
    yield _in_attribute(tree, project, str(dynamic("attr") or ""))
    files = dynamic("file")
    others = [tool(back_end, "version", "path") for back_end in ("hatch", "pdm")]
    for path in filter(None, [*(files if isinstance(files, list) else [files]), *others]):
        yield _in_file(tree, str(path))
    if text := project.setup_cfg.get("metadata", {}).get("version"):
        directive, _, target = map(str.strip, text.partition(":"))
        if directive == "attr":
            yield _in_attribute(tree, project, target)
        else:
            yield _in_file(tree, target) if directive == "file" else (text, "setup.cfg")
    if (text := project.setup_keywords.get("version")) and isinstance(text, str):
        yield text, "setup.py"
    backend = str(project.setting("build-system", "build-backend"))
    for tool_name, (path, spelling) in _NATIVE.items():
        if backend == tool_name and path in tree.paths:
            match = spelling.search(tree.read(path).decode("utf-8-sig", "replace"))
            yield (match[1], path) if match and parse_version(match[1]) else None


def _customary(tree: Tree, project: Project, packages: Sequence[str]) -> Iterator[_Found]:
    """Where projects keep it without saying so."""
    places = list(_package_paths(project, packages))
    for place in places:
        modules = [place] if place.endswith(".py") else [f"{place}/{name}" for name in _MODULES]
        for path in filter(tree.paths.__contains__, modules):
            names = ("__version__",) if path == modules[0] else _NAMES
            yield from (assigned_version(tree, path, name) for name in names)
    for folder in ("", *places):
        yield from (_in_file(tree, posixpath.join(folder, name)) for name in _FILES)
    # In a package's main module, VERSION is as often a protocol's or a format's.
    for path in filter(tree.paths.__contains__, (f"{place}/__init__.py" for place in places[:1])):
        yield assigned_version(tree, path, "version")


def _package_paths(project: Project, packages: Sequence[str]) -> Iterator[str]:
    """The project's packages, its namesake first."""
    own = (project.name or "").lower().replace("-", "_")
    found = find_packages(project, packages)
    return (found[name] for name in sorted(found, key=lambda name: name.lower() != own))


def _in_attribute(tree: Tree, project: Project, attribute: str) -> _Found:
    module, _, name = attribute.rpartition(".")
    if not module:
        return None
    relative = module.replace(".", "/")
    stems = [relative, f"src/{relative}"] + [
        place.removesuffix(".py") + relative[len(package) :]
        for package, place in find_packages(project).items()
        if f"{module}.".startswith(f"{package}.")
    ]
    path = next(filter(None, (module_path(tree, stem) for stem in stems)), None)
    return assigned_version(tree, path, name) if path else None


def _in_file(tree: Tree, path: str) -> _Found:
    path = posixpath.normpath(path)
    if path not in tree.paths:
        return None
    if path.endswith(".py"):
        return next(filter(None, (assigned_version(tree, path, name) for name in _NAMES)), None)
    text = tree.read(path).decode("utf-8-sig", "replace")
    if match := _ASSIGNMENT.search(text):
        return match[1], path
    lines = (line.strip() for line in text.splitlines())
    return next(((line, path) for line in lines if line and not line.startswith("#")), None)
