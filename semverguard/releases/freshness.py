"""Telling whether goldens of ours still describe the source beside them."""

import shlex
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from semverguard.errors import SemverguardError
from semverguard.goldens.discovery import DEFAULT_FOLDER
from semverguard.goldens.drift import digest, find_drift
from semverguard.goldens.header import Header, fullest, read_header
from semverguard.goldens.reader import Goldens
from semverguard.goldens.writer import write_goldens
from semverguard.model.api import REVISION, Api
from semverguard.model.facts import Change
from semverguard.model.rules import Rule
from semverguard.project.files import Project
from semverguard.project.layout import find_packages
from semverguard.project.settings import read_settings
from semverguard.releases.readers import Readers
from semverguard.releases.request import Request
from semverguard.releases.side import Side
from semverguard.source.importable import Source
from semverguard.trees.committed import GitTree
from semverguard.trees.tree import MemoryTree, Tree


def verify_fresh(side: Side, goldens: Goldens, known: Source, are_compared: bool) -> Iterator[str]:
    """Raises if they are stale, and yields a note if another revision wrote them.

    `are_compared` says that the verdict will come from the goldens, and not from that source.
    """
    request, tree = side.request, side.tree
    for folder, found in _by_folder(goldens).items():
        recorded = fullest(map(read_header, found.values()))
        header = _with_own_private(recorded, tree)
        is_dated = header.revision != REVISION
        past = find_past(request, side.commit, folder, found) if is_dated else None
        stale = None
        for source in _readings(request.readers, header, tree, known):
            if is_dated:
                stale = "" if past and past.is_outgrown_by(source.listed) else None
            elif header.method == "inspect":
                stale = None if recorded == header._replace(digest=digest(source.listed)) else ""
            else:
                stale = _first_stale(found, source, header, are_compared)
            if stale is None:
                break
        if stale is not None:
            cure = f"Run `{command_for(header, folder)}`, and commit the result."
            path = f"{folder}/{stale}".rstrip("/")
            raise tree.error(f"is stale: the source's API reads otherwise now. {cure}", path)
        if is_dated:
            yield renewal_note(header, folder, is_checked=past is not None)


def _by_folder(goldens: Goldens | None) -> dict[str, dict[str, str]]:
    folders: dict[str, dict[str, str]] = {}
    for path, golden in goldens.files.items() if goldens else ():
        if golden.header:
            folder, _, name = path.rpartition("/")
            folders.setdefault(folder or ".", {})[name] = golden.text
    return folders


def _first_stale(
    found: Mapping[str, str], source: Source, header: Header, with_importable: bool
) -> str | None:
    api = source.whole if with_importable else source.listed
    wanted = write_goldens(api, header, with_importable)
    return next((drift.name for drift in find_drift(found, wanted, with_importable)), None)


class Past(NamedTuple):
    """Another revision's goldens, and the source that they were written from."""

    readers: Readers
    header: Header
    goldens: Api
    source: Api  # As today's reader has it.

    def is_outgrown_by(self, now: Api) -> bool:
        """One reader is on both sides. What the two revisions read differently does not count."""
        then, now = self._as_recorded(self.source), self._as_recorded(now)
        changes = self._changes(then, now)
        misread = self._changes(replace(self.goldens, revision=None), then) if changes else []
        unseen = tuple(f"{each.symbol}." for each in misread if each.fact.rule is Rule.MEMBER_ADDED)
        known = {(each.symbol, each.fact.rule, each.fact.parameter) for each in misread}
        return any(
            (each.symbol, each.fact.rule, each.fact.parameter) not in known
            for each in changes
            if not f"{each.symbol}.".startswith(unseen)
        )

    def _as_recorded(self, api: Api) -> Api:
        header = Header(dialect=self.header.dialect, revision=REVISION)
        scripts = {name: each for name, each in api.scripts.items() if name in self.goldens.scripts}
        api = replace(api, scripts=scripts)
        return read_texts(self.readers, write_goldens(api, header, with_importable=False))

    def _changes(self, old: Api, new: Api) -> list[Change]:
        return [change for cause in self.readers.compare(old, new).causes for change in cause]


def read_texts(readers: Readers, texts: Mapping[str, str]) -> Api:
    files = {f"api/{name}": text.encode() for name, text in texts.items()}
    goldens = readers.goldens.read(MemoryTree(files, "the goldens"), "api")
    assert goldens
    return goldens.api


def find_past(
    request: Request, commit: str | None, folder: str, found: Mapping[str, str]
) -> Past | None:
    """None where the clone has no commit that wrote these goldens."""
    header = fullest(map(read_header, found.values()))
    try:
        repository, readers = request.repository, request.readers
        commits = repository.commits_touching(commit or "HEAD", [request.prefix + folder])
        if not commits or (repository.is_shallow and len(commits) == 1):
            return None  # A clone's oldest commit seems to have written every file.
        tree = GitTree(repository, commits[-1], commits[-1], request.prefix)
        goldens = readers.goldens.read(tree, folder)
        if goldens is None or find_drift(found, _by_folder(goldens).get(folder, {})):
            return None  # They were written since, and are not committed.
        header = _with_own_private(header, tree)
        [source] = readers.source.read([tree], header.packages, header.private)
    except SemverguardError:
        return None
    return Past(readers, header, goldens.api, source.listed) if source else None


def renewal_note(header: Header, folder: str, is_checked: bool) -> str:
    state = "They still serve"
    if not is_checked:
        state = "No commit here wrote them, so they were not checked for drift"
    return (
        f"another version of semverguard wrote the goldens in {folder}. {state}, "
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
