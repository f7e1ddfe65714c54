"""Telling whether goldens of ours still describe the source beside them."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from semverguard.errors import SemverguardError
from semverguard.goldens.discovery import DEFAULT_FOLDER
from semverguard.goldens.drift import digest, find_drift
from semverguard.goldens.header import FORMAT, Header, fullest, read_header
from semverguard.goldens.reader import Goldens
from semverguard.goldens.writer import write_goldens
from semverguard.model.api import REVISION, Api, Kind
from semverguard.model.facts import Change
from semverguard.model.rules import Rule
from semverguard.project.files import Project
from semverguard.project.layout import find_packages, unshipped
from semverguard.project.selection import is_unshipped
from semverguard.project.settings import read_settings
from semverguard.releases.request import Readers, Request
from semverguard.releases.side import Side
from semverguard.source.completion import Source
from semverguard.trees.committed import GitTree
from semverguard.trees.tree import MemoryTree, Tree

_RETYPINGS = (Rule.ANNOTATION_CHANGED, Rule.ANNOTATION_INCOMPATIBLE)


class _State(NamedTuple):
    stale: str | None = None  # The first file that is. "" stands for the whole folder.
    is_dated: bool = False  # Another revision wrote them, and this one would write others.


def verify_fresh(side: Side, goldens: Goldens, known: Source, are_compared: bool) -> Iterator[str]:
    """Raises if they are stale, and yields a note if only another revision wrote them.

    `are_compared` says that the verdict will come from the goldens, and not from that source.
    """
    readers, tree = side.request.readers, side.tree
    for folder, found in _by_folder(goldens).items():
        recorded = fullest(map(read_header, found.values()))
        header = _with_own_private(recorded, tree)
        state = _State(is_dated=header.revision != REVISION)
        for source in _readings(readers, header, tree, known):
            if header.method != "inspect":
                state = _state(side, folder, found, header, source, are_compared)
            elif not state.is_dated:
                is_same = recorded == header._replace(digest=digest(source.listed))
                state = _State(stale=None if is_same else "")
            if state.stale is None:
                break
        if state.stale is not None:
            cure = f"Run `{command_for(header, folder)}`, and commit the result."
            path = f"{folder}/{state.stale}".rstrip("/")
            raise tree.error(f"is stale: the source's API reads otherwise now. {cure}", path)
        if state.is_dated:
            yield renewal_note(header, folder)


def _by_folder(goldens: Goldens | None) -> dict[str, dict[str, str]]:
    folders: dict[str, dict[str, str]] = {}
    for path, golden in goldens.files.items() if goldens else ():
        if golden.header:
            folder, _, name = path.rpartition("/")
            folders.setdefault(folder or ".", {})[name] = golden.text
    return folders


def _state(
    side: Side,
    folder: str,
    found: dict[str, str],
    header: Header,
    source: Source,
    are_compared: bool,
) -> _State:
    api = source.whole if are_compared else source.listed
    written = write_goldens(api, header._replace(format=FORMAT), are_compared)
    drift = find_drift(found, written, are_compared)
    if not drift or header.revision == REVISION:
        return _State(drift[0].name if drift else None)
    missed = missed_changes(side.request.readers, found, source, side.tree)
    if not are_compared:
        # Revisions spell types in their own ways, and the source will tell of those.
        missed = [change for change in missed if change.fact.rule not in _RETYPINGS]
        if side.is_in_repository:
            missed = made_since(side.request, side.commit, folder, header, missed)
    return _State(drift[0].name if missed else None, is_dated=True)


def made_since(
    request: Request, commit: str | None, folder: str, header: Header, changes: list[Change]
) -> list[Change]:
    """Without those that show where the goldens were committed. There only the readers differ."""
    if not changes:
        return []
    try:
        repository, readers = request.repository, request.readers
        written = repository.commits_touching(commit or "HEAD", [request.prefix + folder])
        if not written or (repository.is_shallow and len(written) == 1):
            return changes  # A clone's oldest commit seems to have written every file.
        tree = GitTree(repository, written[-1], written[-1], request.prefix)
        found = _by_folder(readers.goldens.read(tree, folder)).get(folder)
        [source] = readers.source.read([tree], header.packages, header.private)
        misread = missed_changes(readers, found, source, tree) if found and source else []
    except SemverguardError:
        return changes
    known = {(change.symbol, change.fact) for change in misread}
    return [change for change in changes if (change.symbol, change.fact) not in known]


def missed_changes(
    readers: Readers, found: dict[str, str], now: Api | Source, tree: Tree
) -> list[Change]:
    """What has changed in the API itself, whichever revision wrote the goldens."""

    def read(texts: dict[str, str]) -> Goldens:
        files = {f"api/{name}": text.encode() for name, text in texts.items()}
        goldens = readers.goldens.read(MemoryTree(files, tree.label), "api")
        assert goldens
        return goldens

    goldens = read(found)
    api = whole = now if isinstance(now, Api) else now.against(goldens.api)
    if goldens.header and goldens.header.dialect == "tensorflow":  # It has no room for much.
        api = read(write_goldens(api, goldens.header)).api

    def is_about_shipping(change: Change) -> bool:
        """The first revision went by a package's name, and not by the build settings."""
        if change.new is None and change.old and change.old.kind is Kind.MODULE:
            return bool(unshipped(Project(tree), [change.symbol]))
        return change.old is None and "." not in change.symbol and is_unshipped(change.symbol)

    leads = (cause[0] for cause in readers.compare(goldens.api, api).causes)
    seen = (change for change in leads if whole.since(change.symbol) <= goldens.api.revision)
    return [change for change in seen if not is_about_shipping(change)]


def renewal_note(header: Header, folder: str) -> str:
    return (
        f"another version of semverguard wrote the goldens in {folder}. They still serve, "
        f"and `{command_for(header, folder)}` would renew them."
    )


def command_for(header: Header, folder: str, dialect_changes: bool = False) -> str:
    words = ["semverguard", "snapshot"]
    if header.method == "inspect":
        words.append("--inspect")
    if header.dialect == "tensorflow" or dialect_changes:
        words += ["--dialect", header.dialect]
    for package in header.packages:
        words += ["--package", package]
    if folder != DEFAULT_FOLDER:
        words += ["--goldens", folder]
    return shlex.join(words)


def _with_own_private(header: Header, tree: Tree) -> Header:
    """Goldens at a tag answer to that tag's settings, and not to today's."""
    try:
        return header.with_private(read_settings(Project(tree).pyproject).private)
    except SemverguardError:
        return header


def _readings(readers: Readers, header: Header, tree: Tree, known: Source) -> Iterator[Source]:
    """The API as the header asks for it. `known` is most often that, and spares a reading."""
    [surface] = known.listed.surfaces.values()
    expected = find_packages(Project(tree), header.packages)
    if expected and expected.keys() <= surface.keys():
        yield known
    yield from filter(None, readers.source.read([tree], header.packages, header.private))
