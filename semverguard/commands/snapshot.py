"""Writing a project's goldens, or checking them."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from semverguard.errors import SemverguardError
from semverguard.files import write_atomically
from semverguard.goldens.discovery import DEFAULT_FOLDER, SUFFIX
from semverguard.goldens.drift import Drift, digest, find_drift
from semverguard.goldens.header import Dialect, Header, NewerFormatError, fullest, read_header
from semverguard.goldens.reader import explain
from semverguard.goldens.text import decode
from semverguard.goldens.writer import file_name, write_goldens
from semverguard.model.api import REVISION, Api
from semverguard.project.files import Project
from semverguard.project.layout import find_packages
from semverguard.releases.freshness import command_for, find_past, read_texts, renewal_note
from semverguard.releases.request import Request
from semverguard.trees.folder import FolderTree
from semverguard.trees.git import WORKING_TREE, GitError
from semverguard.trees.tree import Tree
from semverguard.trees.working import working_tree

_SAME_SOURCE = "and their source's API has not changed since"
_UNCHECKED = "which were not checked"


class Inspection(NamedTuple):
    """How to import the packages."""

    python: str | None
    timeout: float


class Snapshot(NamedTuple):
    """The goldens that a folder holds, beside those that it should."""

    folder: Path
    found: dict[str, str]
    wanted: dict[str, str]
    command: str  # What writes them.
    warnings: tuple[str, ...]
    state: str = "up to date"  # What can be said of them, where no drift is found.

    @property
    def drift(self) -> list[Drift]:
        return find_drift(self.found, self.wanted)

    def write(self) -> tuple[int, int]:
        """Returns how many files were written and removed."""
        changed = [name for name, text in self.wanted.items() if self.found.get(name) != text]
        stale = self.found.keys() - self.wanted.keys()
        # Removal comes first: where letter case is ignored, a stale name may be a wanted file's.
        for name in stale:
            try:
                (self.folder / name).unlink()
            except OSError as error:
                message = f"is stale, but cannot be removed ({error.strerror}). Delete it."
                raise SemverguardError(message, str(self.folder / name)) from error
        for name in changed:
            write_atomically(self.folder / name, self.wanted[name].encode())
        return len(changed), len(stale)


def take_snapshot(
    request: Request, dialect: Dialect | None, inspection: Inspection | None, only_checking: bool
) -> Snapshot:
    """Options that are not given are those that the present goldens were made with."""
    folder = request.goldens or DEFAULT_FOLDER
    found, foreign = _files_in(request.root / folder, folder)
    before = fullest(map(read_header, found.values()))
    tree = _working_tree(request)
    kept = _kept_packages(tree, request.packages, before, found) if request.packages else []
    packages = (*request.packages, *kept) or before.packages
    [read] = request.readers.source.read([tree], packages, request.settings.private)
    source = read.whole if read else None
    header = Header(
        "source", dialect or before.dialect, tuple(sorted(set(packages))), revision=REVISION
    )
    header = header.with_private(request.settings.private)
    if inspection or before.method == "inspect":
        header = header._replace(method="inspect", digest=digest(source) if source else None)
    command = command_for(header, folder, dialect_changes=header.dialect != before.dialect)
    is_dated = found and before.revision != REVISION and header.dialect == before.dialect
    if only_checking and is_dated and not inspection and source:
        past = find_past(request, None, folder, found)
        if not (past and past.is_outgrown_by(source)):
            note = renewal_note(before, folder, is_checked=past is not None)
            state = _SAME_SOURCE if past else _UNCHECKED
            return Snapshot(request.root / folder, found, found, command, (note,), state)
    if inspection:
        api = _inspect(request.root, tree, header, inspection, source)
    elif header.method == "inspect":
        if not only_checking:
            cure = f"Run `{command}`, or delete them to start again from the source."
            raise SemverguardError(f"holds goldens that were made by importing. {cure}", folder)
        return _by_digest(request.root / folder, found, before, header, command)
    else:
        absent = [name for name in packages if not source or name not in source.surfaces[""]]
        if absent or not source:
            raise _no_package(absent)
        api = source
    wanted = write_goldens(api, header)
    if only_checking and is_dated and inspection:
        # No earlier commit can be imported, so the two revisions' goldens are compared.
        old, new = (read_texts(request.readers, texts) for texts in (found, wanted))
        if not request.readers.compare(old, new).causes:
            note = renewal_note(before, folder, is_checked=True)
            return Snapshot(request.root / folder, found, found, command, (note,))
    if taken := sorted(name for name in foreign if name.lower() in wanted):
        raise SemverguardError(
            "was not written by semverguard, so it is left alone. "
            "Delete the goldens there, or choose another folder with --goldens.",
            f"{folder}/{taken[0]}",
        )
    notes = [f"{folder} also holds {name}. To leave it out, delete its goldens." for name in kept]
    shipped = find_packages(Project(tree), request.settings.packages) if packages else ()
    notes += (
        f"{name} ships too, and has no goldens. `check` reads its source."
        for name in shipped
        if file_name(name) not in wanted
    )
    return Snapshot(request.root / folder, found, wanted, command, (*notes, *api.warnings))


def _kept_packages(
    tree: Tree, asked: Sequence[str], before: Header, found: dict[str, str]
) -> list[str]:
    """Other packages that have goldens here. Naming one package makes no other's goldens stale."""
    present = find_packages(Project(tree), before.packages)
    held = {*present, *(before.packages if before.method == "inspect" else ())}
    inside = tuple(f"{name}." for name in asked)
    return sorted(n for n in held if file_name(n) in found and not f"{n}.".startswith(inside))


def _files_in(folder: Path, label: str) -> tuple[dict[str, str], set[str]]:
    """The text of each golden of ours, and the names of all others."""
    files = (path for path in folder.glob("*") if path.suffix.lower() == SUFFIX)
    names = [path.name for path in files if path.is_file()]
    tree = FolderTree(folder, WORKING_TREE, names, f"{label}/")
    ours, foreign = {}, set()
    for name, content in tree.read_many(tree.paths):
        text = decode(content.decode(errors="replace").encode())
        try:
            header = read_header(text)
        except NewerFormatError as error:
            raise tree.error(explain(error), name, error.line) from error
        if header:
            ours[name] = text
        elif text.strip():
            foreign.add(name)
    return ours, foreign


def _by_digest(
    folder: Path, found: dict[str, str], before: Header, now: Header, command: str
) -> Snapshot:
    """All that can be checked of inspected goldens without importing anything."""
    wanted = {name: text.replace(str(before), str(now), 1) for name, text in found.items()}
    warning = "These were made by importing. Add --inspect to check them in the same way."
    if not (before.digest or now.digest):
        return Snapshot(folder, found, found, command, (warning,), _UNCHECKED)
    return Snapshot(folder, found, wanted, command, (warning,), _SAME_SOURCE)


def _working_tree(request: Request) -> Tree:
    try:
        repository = request.repository
    except GitError:
        raise
    except SemverguardError:  # Goldens can be written with no git at all.
        return FolderTree(request.root, WORKING_TREE)
    return working_tree(repository, request.prefix)


def _inspect(
    root: Path, tree: Tree, header: Header, inspection: Inspection, source: Api | None
) -> Api:
    from msgspec.structs import replace

    from semverguard.live.inspector import NotImportableError, inspect_packages

    packages = header.packages
    places = find_packages(Project(tree), packages)
    names = sorted({*packages} or places)
    if not names:
        raise _no_package(packages)
    folders = [
        root.joinpath(*PurePosixPath(place).parts[: -name.count(".") - 1])
        for name, place in places.items()
    ]
    try:
        return inspect_packages(names, folders, *inspection, source, header.private)
    except NotImportableError as error:
        if not folders:
            raise
        try:  # A compiled package imports only once it is built.
            api = inspect_packages(names, (), *inspection, source, header.private)
        except SemverguardError:
            raise error from None
    warning = (
        "The source does not import where it lies, so the installed copy was inspected. "
        "Make sure that it was built from this source."
    )
    return replace(api, warnings=(warning, *api.warnings))


def _no_package(packages: Sequence[str]) -> SemverguardError:
    if packages:
        cure = "Check the name or, for an installed package, add --inspect."
        return SemverguardError(f"found no source for {', '.join(packages)}. {cure}")
    cure = "Run this in the project's folder, or name the package with --package."
    return SemverguardError(f"found no Python package. {cure}")
