"""`--confirm`: laying each side out as it would be installed, and importing it from there."""

import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from semverguard.compare.apis import compare
from semverguard.errors import SemverguardError
from semverguard.live.imported import Imported
from semverguard.model.api import Form
from semverguard.model.facts import Comparison
from semverguard.project.layout import find_packages
from semverguard.releases.apis import Reading
from semverguard.releases.request import Request
from semverguard.releases.side import Side
from semverguard.settle.importing import confirmed
from semverguard.settle.run_time import ImportedSide
from semverguard.source.importable import Source
from semverguard.source.unread import has_uncompiled_module
from semverguard.trees.folder import walk
from semverguard.trees.tree import BINARIES

# Where the tools that take the version from git are told to write it.
_VERSION_FILES = (
    "setuptools_scm.version_file",
    "setuptools_scm.write_to",
    "hatch.build.hooks.vcs.version-file",
)
_VERSION_MODULE = """\
version = __version__ = {0!r}
version_tuple = __version_tuple__ = {1!r}
commit_id = __commit_id__ = None
"""


def confirm(request: Request, sides: Sequence[Side], reading: Reading) -> Comparison:
    """The comparison of two sides' source, with all that importing them adds and settles."""
    readers = request.readers
    found = compare(reading.apis[0], reading.apis[1], readers.look_up)
    settlers = reading.settlers(readers, request.environment)
    with _imported(request, sides, reading.sources) as (old, new):
        return confirmed(found, old, new, readers.look_up, settlers).grouped()


@contextmanager
def _imported(
    request: Request, sides: Sequence[Side], sources: Sequence[Source]
) -> Iterator[list[ImportedSide]]:
    """Names can be asked for within the block. Nothing is left behind."""
    public = [
        [path for path, scope in each.listed.as_imported().items() if scope.form is Form.MODULE]
        for each in sources
    ]
    places = [find_packages(side.project, request.packages) for side in sides]
    packages = _own_packages(sources)
    with tempfile.TemporaryDirectory(prefix="semverguard-", ignore_cleanup_errors=True) as scratch:
        folders = [Path(scratch, name) for name in ("old", "new")]
        for side, found, folder in zip(sides, places, folders, strict=True):
            _lay_out(side, found, folder)
        python, dependencies = request.interpreter, request.environment

        def load(side: Side, folder: Path, modules: list[str]) -> Imported:
            key = (side.label, side.tree.prefix, side.place)
            answers = request.readers.imported.setdefault(key, {})
            return Imported(folder, packages, modules, python, dependencies, answers)

        with ThreadPoolExecutor() as pool:
            loaded = list(pool.map(load, sides, folders, public))
        yield [
            ImportedSide(side.label, source.against(each.api), each, _is_unbuilt(side, each))
            for side, source, each in zip(sides, sources, loaded, strict=True)
        ]


def _own_packages(sources: Sequence[Source]) -> list[str]:
    """The outermost that ship on either side. A namespace holds other distributions' too."""
    shared = {name for source in sources for name in source.listed.shared}
    names = {name for source in sources for name in source.listed.modules} - shared
    return sorted(name for name in names if name.rpartition(".")[0] not in names)


def _lay_out(side: Side, places: dict[str, str], folder: Path) -> None:
    tree = side.tree
    homes = {
        path: path if side.project.is_wheel else _installed(path, places) for path in tree.paths
    }
    folder.mkdir()
    for path, content in tree.read_whole([path for path, home in homes.items() if home]):
        _write(folder, homes[path], content)
    if side.project.is_wheel:
        return
    # What a build would add, and code asks for as it is imported.
    version = side.version
    metadata = f"Metadata-Version: 2.1\nName: {side.project.name}\nVersion: {version or 0}\n"
    _write(folder, f"{side.project.import_name}-0.dist-info/METADATA", metadata.encode())
    made = _VERSION_MODULE.format(str(version or 0), version.release if version else (0,))
    for path in map(side.project.tool, _VERSION_FILES):
        if isinstance(path, str) and path not in tree.paths:
            _write(folder, _installed(path, places), made.encode())
    if side.is_in_repository:
        _add_generated(side, places, folder)


def _add_generated(side: Side, places: dict[str, str], folder: Path) -> None:
    """Git-ignored modules, which only the working tree has. Both sides get the same."""
    root, repository = side.request.root, side.request.repository
    for place in places.values():
        for path in (f"{place}/{name}" for name in walk(root / place) if name.endswith(".py")):
            is_lacking = not (folder / _installed(path, places)).exists()
            if is_lacking and repository.ignores(side.tree.prefix + path):
                _write(folder, _installed(path, places), (root / path).read_bytes())


def _installed(path: str, places: dict[str, str]) -> str:
    """Where a file of the project lands. Empty if it is in no package."""
    for name, place in places.items():
        if path.startswith(f"{place}/"):
            return name.replace(".", "/") + path.removeprefix(place)
        if path == place:
            return name.replace(".", "/") + "".join(PurePosixPath(path).suffixes)
    return ""


def _write(folder: Path, path: str, content: bytes) -> None:
    file = (folder / path).resolve()
    if path and file.is_relative_to(folder.resolve()):  # An archive's names may lead anywhere.
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        except OSError as error:
            cure = "Make room in the folder for temporary files, or leave out --confirm."
            raise SemverguardError(
                f"cannot be unpacked ({error.strerror}). {cure}", path
            ) from error


def _is_unbuilt(side: Side, imported: Imported) -> bool:
    paths = side.tree.paths
    binaries = [path.rpartition("/")[2] for path in paths if path.endswith(BINARIES)]
    if binaries:  # They may be for another Python. Shared libraries beside them have no tag.
        tagged = [name[name.index(".") :] for name in binaries if name.count(".") > 1]
        suffixes = imported.extension_suffixes
        return bool(tagged and suffixes) and not any(each in suffixes for each in tagged)
    return has_uncompiled_module(side.project)
