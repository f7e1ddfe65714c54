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
from semverguard.releases.request import Readers
from semverguard.source.completion import Source
from semverguard.trees.tree import MemoryTree, Tree

_RETYPINGS = (Rule.ANNOTATION_CHANGED, Rule.ANNOTATION_INCOMPATIBLE)


class _State(NamedTuple):
    stale: str | None = None  # The first file that is. "" stands for the whole folder.
    is_dated: bool = False  # Another revision wrote them, and this one would write others.


def verify_fresh(
    readers: Readers, goldens: Goldens, tree: Tree, known: Source, are_compared: bool
) -> Iterator[str]:
    """Raises if they are stale, and yields a note if only another revision wrote them.

    `are_compared` says that the verdict will come from the goldens, and not from that source.
    """
    folders: dict[str, dict[str, str]] = {}
    for path, golden in goldens.files.items():
        if golden.header:
            folder, _, name = path.rpartition("/")
            folders.setdefault(folder or ".", {})[name] = golden.text
    for folder, found in folders.items():
        recorded = fullest(map(read_header, found.values()))
        header = _with_own_private(recorded, tree)
        state = _State(is_dated=header.revision != REVISION)
        for source in _readings(readers, header, tree, known):
            if header.method != "inspect":
                state = _state(readers, found, header, source, tree, are_compared)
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


def _state(
    readers: Readers,
    found: dict[str, str],
    header: Header,
    source: Source,
    tree: Tree,
    are_compared: bool,
) -> _State:
    api = source.whole if are_compared else source.listed
    written = write_goldens(api, header._replace(format=FORMAT), are_compared)
    drift = find_drift(found, written, are_compared)
    if not drift or header.revision == REVISION:
        return _State(drift[0].name if drift else None)
    # Revisions spell types in their own ways, and the source will tell of those.
    excused = () if are_compared else _RETYPINGS
    missed = (change.fact.rule for change in missed_changes(readers, found, source, tree))
    return _State(None if all(rule in excused for rule in missed) else drift[0].name, is_dated=True)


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
