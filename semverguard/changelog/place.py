"""Where a project keeps its changelog: a file, and perhaps fragments that a tool gathers."""

import re
from pathlib import Path
from typing import NamedTuple

from semverguard.changelog.collectors import Collector, find_collector
from semverguard.changelog.document import Member
from semverguard.changelog.fragments import Fragments
from semverguard.errors import SemverguardError
from semverguard.files import relative_path
from semverguard.releases.request import Request

_DEFAULT = "CHANGELOG.md"
USUAL_NAME = re.compile(r"(?i)(changelog|changes|history|news)(\.(md|markdown|rst|txt))?")
_ELSEWHERE = re.compile(
    r"(?i)(changelog|changes|(version_?)?history|news|releases?([-_]?notes)?)\.(md|rst)"
)
_RELEASE_HEADING = re.compile(r"(?m)^(#+ .*\d+\.\d+.*|.*\d+\.\d+.*\n[-=~^*+]{3,}\s*)$")


class Place(NamedTuple):
    path: Path
    fragments: Fragments | None = None
    member: Member | None = None  # Set if it is the changelog of the project's monorepo.


def find_place(request: Request) -> Place:
    collector = find_collector(request.root)
    monorepo = request.monorepo
    shared = find_collector(monorepo.root) if monorepo else None
    if shared and not collector:
        collector = _applied_to(request.root, shared)
    if own := _own_file(request, collector):
        return Place(own, Fragments(collector, request.root) if collector else None)
    if monorepo and (path := _own_file(monorepo, shared)):
        name = re.sub(r"[\W_]+", "-", request.name.lower())
        folder = relative_path(request.root, monorepo.root)
        fragments = Fragments(shared, monorepo.root, name, folder) if shared else None
        return Place(path, fragments, Member(name, _has_own_versions(request, monorepo)))
    return Place(request.root / _DEFAULT)


def _applied_to(root: Path, shared: Collector) -> Collector | None:
    """As `towncrier --config MONOREPO --dir PROJECT` reads, if the project has its folder."""
    pairs = zip(shared.sections, shared.other_folders, strict=False)
    sections = tuple(section._replace(folder=folder) for section, folder in pairs)
    if any((root / section.folder).is_dir() for section in sections):
        return shared._replace(sections=sections)
    return None


def _has_own_versions(request: Request, monorepo: Request) -> bool:
    if request.tags.named:
        return True
    members = map(monorepo.member, monorepo.members)
    return len({tag.version for member in members for tag in member.tags.finals[-1:]}) > 1


def _own_file(request: Request, collector: Collector | None) -> Path | None:
    if named := request.settings.changelog or (collector and collector.changelog):
        return request.root / named
    found = sorted(
        p.name for p in request.root.iterdir() if USUAL_NAME.fullmatch(p.name) and p.is_file()
    )
    if len({(request.root / name).resolve() for name in found}) > 1:
        raise SemverguardError(
            f"{' and '.join(found)} may each be the changelog. Name one after --write, "
            "or as `changelog` in [tool.semverguard]."
        )
    if found:
        return request.root / found[0]
    # A RELEASE.md may be a guide to releasing, and a page of the docs may only include a file.
    for place in ("*", "doc*/*", "doc*/*/*"):
        for path in sorted(request.root.glob(place)):
            is_named = _ELSEWHERE.fullmatch(path.name) and path.is_file()
            if is_named and _RELEASE_HEADING.search(path.read_text("utf-8", "replace")):
                return path
    return None
