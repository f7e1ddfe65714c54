"""The version that a side's files declare."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from packaging.version import Version

from semverguard.errors import SemverguardError
from semverguard.project.backends.protocol import (
    FromTags,
    InAttribute,
    InFile,
    Stated,
    VersionSource,
)
from semverguard.project.files import Project
from semverguard.project.layout import find_modules
from semverguard.project.selection import normal
from semverguard.project.version import customary_sources, superseded_sources, version_source
from semverguard.versions import parse_version
from semverguard.wording import quoted

if TYPE_CHECKING:
    from semverguard.releases.readers import Readers

_ASSIGNMENT = re.compile(r"""(?im)^[ \t]*_*version_*[ \t]*[=:][ \t]*["']?([^\s"']+)""")


class Declared(NamedTuple):
    version: Version
    path: str


def declared_version(
    project: Project,
    readers: "Readers",
    version_file: str | None = None,
    packages: Sequence[str] = (),
) -> Declared | None:
    """None where nothing is declared, the version comes from tags, or only code could tell it."""
    tree = project.tree
    is_named = version_file is not None and normal(version_file) in tree.paths
    source = InFile(version_file or "") if is_named else version_source(project)
    if isinstance(source, FromTags):
        return None
    if stated := _read(project, readers, source):
        if version := parse_version(stated.text):
            return Declared(version, stated.path)
        message = f"{quoted(stated.text)} is not a PEP 440 version. Write it like 1.4.0rc1."
        raise tree.error(message, stated.path)
    if version_file and is_named:
        raise tree.error("spells out no version. Correct version-file, or the file.", version_file)
    for place in customary_sources(project, packages):
        if (stated := _read(project, readers, place)) and (version := parse_version(stated.text)):
            return Declared(version, stated.path)
    return None


def version_copies(
    project: Project, readers: "Readers", version_file: str | None, packages: Sequence[str]
) -> list[Declared]:
    """Every version that the files spell out, in the order in which they count."""
    copies = []
    with suppress(SemverguardError):
        for place in (
            InFile(version_file) if version_file else None,
            version_source(project),
            *superseded_sources(project),
            *customary_sources(project, packages),
        ):
            stated = _read(project, readers, place)
            if stated and (version := parse_version(stated.text)):
                copies.append(Declared(version, stated.path))
    return list(dict.fromkeys(copies))


def _read(project: Project, readers: "Readers", source: VersionSource | None) -> Stated | None:
    if isinstance(source, InAttribute):
        files = find_modules(project, [source.module]).get(source.module)
        source = InFile(files.source, (source.name,)) if files and files.source else None
    if not isinstance(source, InFile):
        return source if isinstance(source, Stated) else None
    path = normal(source.path)
    if path not in project.tree.paths:
        return None
    if path.endswith(".py"):
        found = readers.source.version_in(project.tree, path, source.names)
        return Stated(*found) if found else None
    text = project.text(path)
    if match := _ASSIGNMENT.search(text):
        return Stated(match[1], path)
    lines = (line.strip() for line in text.splitlines())
    return next((Stated(line, path) for line in lines if line and not line.startswith("#")), None)
