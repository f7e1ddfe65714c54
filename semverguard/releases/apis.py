"""Choosing what to read on each side: goldens where both have them, else Python source."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from semverguard.errors import SemverguardError
from semverguard.model.api import REVISION, Api
from semverguard.model.facts import Comparison
from semverguard.project.layout import find_packages
from semverguard.releases.readers import Readers
from semverguard.releases.request import Request
from semverguard.releases.side import GoldenFile, Side, is_code
from semverguard.wording import quoted

if TYPE_CHECKING:
    from semverguard.goldens.header import Header
    from semverguard.goldens.reader import Goldens
    from semverguard.settle.answers import Settler
    from semverguard.source.importable import Source
_NO_API = Api("python", {"": {}})


class Reading(NamedTuple):
    apis: Sequence[Api]  # One for each side.
    source: str
    warnings: tuple[str, ...] = ()
    marks_deprecation: bool = True
    sources: "Sequence[Source]" = ()  # What the APIs were read from, unless that is goldens.
    besides: "Reading | None" = None  # The source too, for what the goldens do not record.
    recorded: frozenset[str] = frozenset()  # The packages whose names the goldens are sure of.

    def settlers(self, readers: Readers, packages: Sequence[Path] = ()) -> "list[Settler]":
        """Those that only read. `packages` are the folders of an environment."""
        return readers.settlers(self.apis[0], self.apis[1], self.sources, packages)

    def compared(self, readers: Readers, packages: Sequence[Path] = ()) -> Comparison:
        return readers.compare(self.apis[0], self.apis[1], self.settlers(readers, packages))


def read_apis(request: Request, sides: Sequence[Side], whole: bool = False) -> Reading:
    """The API of each side, all from the same kind of source. The last side is the new one.

    Unless it is `whole`, each holds only those importable names that a comparison asks for.
    """
    goldens = [_goldens(request, side) for side in sides]
    if strays := _strays(request, sides, goldens):
        goldens = [None] * len(sides)
        sides[-1].warnings.append(
            f"the goldens in {strays.folder} are of no package here, so the source was compared. "
            "To use them, name their folder with --goldens."
        )
    apis = [
        request.readers.goldens.read_file(side.place.path)
        if isinstance(side.place, GoldenFile)
        else (found.api if found else None)
        for side, found in zip(sides, goldens, strict=True)
    ]
    if request.goldens and not any(apis) and any(side.is_in_repository for side in sides):
        raise SemverguardError(
            "holds no goldens on either side. Check --goldens and [tool.semverguard], "
            "or write them with `semverguard snapshot`.",
            request.goldens,
        )
    if all(apis):
        return _from_goldens(request, sides, goldens, [api for api in apis if api], whole)
    sources = _sources(request, sides)
    warnings = list(_verify_fresh(goldens[-1], sides[-1], sources[-1], are_compared=False))
    if apis[0] and not apis[-1]:
        lost = f"{sides[0].label} has goldens and {sides[-1].label} has none"
        warnings.append(f"{lost}, so the Python source was compared.")
    reading = from_source(_completed(sides, sources, apis), whole)
    _require_packages(request, reading.apis)
    return reading._replace(warnings=tuple(warnings))


def read_like(request: Request, side: Side) -> Api | None:
    """An earlier release's API: from its source, or failing that from its goldens."""
    [source] = _sources(request, [side])
    goldens = None if source else _goldens(request, side)
    return source.listed if source else goldens and goldens.api


def _paired(old: "Api | Source", new: "Api | Source", whole: bool) -> tuple[Api, Api]:
    """Each side, with what the other's public names have become in it."""
    before, after = (side if isinstance(side, Api) else side.listed for side in (old, new))
    if not isinstance(old, Api):
        old = old.whole if whole else old.against(after, is_older=True)
    if not isinstance(new, Api):
        new = new.with_unread_of(before, new.whole if whole else new.against(before))
    return old, new


def from_source(sides: "Sequence[Api | Source]", whole: bool = False) -> Reading:
    match sides:
        case [old, new] if not isinstance(old, Api) and not isinstance(new, Api):
            sides = old.on_one_python(new)
    sources = [side for side in sides if not isinstance(side, Api)]
    if len(sides) == 2:
        before, after = _paired(sides[0], sides[1], whole)
        if len(sources) == 2:
            from semverguard.source.install.pairing import with_installation

            after = with_installation(sources[0], sources[1], before, after)
        return Reading((before, after), "python", sources=sources)
    apis = [s if isinstance(s, Api) else s.whole if whole else s.listed for s in sides]
    return Reading(apis, "python", sources=sources)


def _goldens(request: Request, side: Side) -> "Goldens | None":
    if not any(path.lower().endswith(".pbtxt") for path in side.tree.paths):
        return None  # Most projects have none, and need not load the reader.
    folder = request.goldens
    if folder and not side.is_in_repository:
        folder = folder if any(p.startswith(f"{folder}/") for p in side.tree.paths) else None
    if folder not in side.goldens:
        side.goldens[folder] = request.readers.goldens.read(side.tree, folder)
    return side.goldens[folder]


def _strays(
    request: Request, sides: Sequence[Side], goldens: "Sequence[Goldens | None]"
) -> "Goldens | None":
    """Another tool's goldens that nobody named, and that share no word with the packages."""
    found = list(filter(None, goldens))
    if request.goldens or not found or any(each.header for each in found):
        return None
    described = {
        word
        for each in found
        for surface in each.api.surfaces.values()
        for path in surface
        if path.rpartition(".")[0] not in surface
        for word in re.split(r"[._]", path.lower())
    }
    for side in sides:
        packages = find_packages(side.project, request.packages)
        names = " ".join([*packages, side.project.name or ""]).lower()
        if not packages or described.intersection(re.split(r"[ ._-]", names)):
            return None
    return found[-1]


def _sources(
    request: Request, sides: Sequence[Side], packages: Sequence[str] = ()
) -> "list[Source | None]":
    names = tuple(request.packages or packages)
    unread = [side for side in sides if names not in side.sources]
    apis = request.readers.source.read(
        [side.tree for side in unread], names, request.settings.private, allows_unparsed=True
    )
    for side, api in zip(unread, apis, strict=True):
        side.sources[names] = api
    *earlier, last = sources = [side.sources[names] for side in sides]
    # Nobody can mend a release that is out, and what did not parse there has no API to compare.
    excused = {module for source in filter(None, earlier) for module in source.unparsed}
    if last and not sides[-1].is_past:
        last.refuse_unparsed(but=excused)
    if excused:
        sides[-1].warnings.append(
            f"{', '.join(sorted(excused))} cannot be parsed in {sides[0].label}, "
            "so what depends on that was not checked."
        )
    return sources


def _from_goldens(
    request: Request,
    sides: Sequence[Side],
    goldens: "Sequence[Goldens | None]",
    apis: Sequence[Api],
    whole: bool,
) -> Reading:
    headers = [found.header if found else None for found in goldens]
    old, new = headers[0], headers[-1]
    marks_deprecation = old is not None and old.dialect != "tensorflow"
    if new is None:
        others = _beside_foreign_goldens(request, sides, apis[-1])
        read = list(filter(None, _sources(request, sides, others))) if others else []
        besides = from_source(read, whole) if len(read) == len(sides) else None
        return Reading(apis, "goldens", (), marks_deprecation, besides=besides)
    are_alike = old and old.method == new.method == "source"
    sources = _sources(request, sides, _with_all_that_ships(sides, headers))
    is_from_source = bool(are_alike) and all(sources)
    notes = _verify_fresh(goldens[-1], sides[-1], sources[-1], are_compared=not is_from_source)
    read = list(filter(None, sources))
    if is_from_source:
        # The source gives the same verdict with real lines, and is never stale at an old tag.
        return from_source(read, whole)._replace(source="goldens", warnings=notes)
    if sources[0] and not sources[-1] and sides[-1].is_in_repository:
        raise SemverguardError(
            f"{sides[-1].label} has goldens, but has lost the source that they are of. "
            "If the package was renamed, run `semverguard snapshot --package NAME`. "
            "If it is gone, delete its goldens."
        )
    besides = from_source(read, whole) if all(sources) else None
    # Another revision's goldens may be stale, and show less beside today's.
    are_current = all(h and (h.method, h.revision) == ("inspect", REVISION) for h in headers)
    recorded = _tops(apis[0]) & _tops(apis[-1]) if are_current else frozenset()
    return Reading(apis, "goldens", notes, marks_deprecation, (), besides, recorded)


def _tops(api: Api) -> frozenset[str]:
    return frozenset(path.partition(".")[0] for each in api.surfaces.values() for path in each)


def _with_all_that_ships(sides: Sequence[Side], headers: "Sequence[Header | None]") -> list[str]:
    """Goldens may be of some packages only. An empty list stands for those that ship."""
    shipped = {name for side in sides for name in find_packages(side.project)}
    named = {name for header in headers if header for name in header.packages}
    more = {name for name in named if name.partition(".")[0] not in shipped}
    return sorted(shipped | more) if more else []


def _beside_foreign_goldens(request: Request, sides: Sequence[Side], api: Api) -> list[str]:
    """The packages that ship on both sides beside the one that another tool's goldens are of."""
    if request.packages or not all(side.project.name for side in sides):
        return []
    shipped = set.intersection(*(set(find_packages(side.project)) for side in sides))
    return sorted(shipped - _tops(api)) if shipped & _tops(api) else []


def _require_packages(request: Request, apis: Sequence[Api]) -> None:
    for name in request.packages:
        if not any(name in surface for api in apis for surface in api.surfaces.values()):
            raise SemverguardError(
                f"neither side has a package {quoted(name)}. "
                "Give its import name to --package, or in [tool.semverguard]."
            )


def _verify_fresh(
    goldens: "Goldens | None", side: Side, source: "Source | None", are_compared: bool
) -> tuple[str, ...]:
    if not (goldens and goldens.header and source):
        return ()
    from semverguard.releases.freshness import verify_fresh

    return tuple(verify_fresh(side, goldens, source, are_compared))


def _completed(
    sides: Sequence[Side], sources: "Sequence[Source | None]", goldens: Sequence[Api | None]
) -> "list[Api | Source]":
    """The sources, where a side that plainly has no code counts as an empty API."""
    for side, source, golden in zip(sides, sources, goldens, strict=True):
        if source:
            continue
        others = " and ".join(other.label for other in sides if other is not side)
        if any(goldens):
            having, lacking = (side.label, others) if golden else (others, side.label)
            raise SemverguardError(
                f"{having} has goldens but {lacking} has none, and {side.label} has no Python "
                "package to compare instead. Choose sides that both have goldens, or both source."
            )
        paths = side.tree.paths
        has_code = any(is_code(path) and path != "setup.py" for path in paths)
        if not any(sources) or has_code or not paths:
            where = side.label if any(sources) or not others else f"{side.label} or {others}"
            raise SemverguardError(
                f"found no goldens and no Python package in {where}. Run this in the project's "
                "folder, name the package with --package or the goldens with --goldens, "
                "or choose other sides. For a monorepo, see `semverguard init`."
            )
    return [source or _NO_API for source in sources]
