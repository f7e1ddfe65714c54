"""From a tree's goldens to an Api."""

import posixpath
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from semverguard.errors import SemverguardError
from semverguard.goldens.discovery import GoldenSet, discover
from semverguard.goldens.header import Header, NewerFormatError, fullest
from semverguard.goldens.importable import with_homes
from semverguard.goldens.linking import Linker
from semverguard.goldens.parser import Golden, Parser
from semverguard.goldens.schema import MalformedError
from semverguard.goldens.text import Content, path_line, sniff
from semverguard.model.api import Api, Distribution, Form, Kind, Location, Member, Scope
from semverguard.trees.folder import FolderTree
from semverguard.trees.tree import Tree

_BARE = {kind: Member(kind) for kind in (Kind.MODULE, Kind.CLASS)}


class Goldens(NamedTuple):
    api: Api
    folder: str  # Relative to the tree. It holds the files, or a folder for each surface.
    header: Header | None  # How `snapshot` made them. None: they are another tool's.
    files: Mapping[str, Golden]  # By path in the tree.


class GoldenReader:
    """Reads any number of trees. What they share is parsed once, and is one object in each Api."""

    def __init__(self) -> None:
        self._parser = Parser()
        self._parsed: dict[str, Golden | None] = {}
        self._located: dict[tuple[str, str], dict[str, Scope]] = {}
        self._settled: dict[tuple[Scope, tuple[tuple[str, Kind], ...]], Scope] = {}

    def read(self, tree: Tree, folder: str | None = None) -> Goldens | None:
        """The goldens in `folder`, or wherever they are found. None if there are none."""
        found = discover(tree, folder)
        return self._read_set(tree, found) if found else None

    def read_file(self, path: Path) -> Api:
        tree = FolderTree(path.parent, str(path.parent), [path.name])
        content = tree.read(path.name)
        try:
            self._parsed[tree.content_id(path.name)] = self._parser.parse(content)
        except MalformedError as error:
            raise SemverguardError(explain(error), str(path), error.line) from error
        return self._read_set(tree, GoldenSet(".", {"": [path.name]})).api

    def _read_set(self, tree: Tree, found: GoldenSet) -> Goldens:
        ids = {path: tree.content_id(path) for paths in found.surfaces.values() for path in paths}
        self._parse(tree, ids)
        files = {path: golden for path, blob in ids.items() if (golden := self._parsed[blob])}
        linked: dict[str, Scope] = {}
        surfaces = {
            name: self._surface(
                tree, {path: files[path] for path in paths if path in files}, ids, linked
            )
            for name, paths in found.surfaces.items()
        }
        pasted = [
            f"{tree.prefix}{path} (in {tree.label}) looks pasted from a web viewer: line numbers "
            "and other text around the golden were ignored."
            for path, golden in files.items()
            if golden.pasted
        ]
        requires_python = next(
            filter(None, (each.requires_python for each in files.values())), None
        )
        unlisted = {
            home: replace(scope, location=Location(tree.prefix + path))
            for path, golden in files.items()
            for home, scope in golden.unlisted_classes.items()
        }
        classes: dict[str, Scope] = {}
        for surface in surfaces.values():  # An importable name leads to a class by a public name.
            listed = {
                path: scope for path, scope in surface.items() if scope.form is not Form.MODULE
            }
            classes |= {scope.origin or path: scope for path, scope in listed.items()} | listed
        classes |= unlisted | {
            path: scope for path, scope in linked.items() if scope.form is not Form.MODULE
        }
        distribution = next(
            filter(None, (each.distribution for each in files.values())), Distribution()
        )
        headers = {each.header for each in files.values() if each.header}
        header = fullest(sorted(headers, key=str)) if headers else None
        warnings = (*found.warnings, *pasted)
        revision = header.revision if header else None
        scripts = {name: s for each in files.values() for name, s in each.scripts.items()}
        api = Api(
            "goldens",
            surfaces,
            requires_python,
            warnings,
            classes,
            distribution,
            revision=revision,
            scripts=scripts,
        )
        return Goldens(api, found.folder, header, files)

    def _parse(self, tree: Tree, ids: dict[str, str]) -> None:
        unread = {blob: path for path, blob in ids.items() if blob not in self._parsed}
        for path, content in tree.read_many(unread.values()):
            try:
                is_unrelated = sniff(content) is Content.UNRELATED
                self._parsed[ids[path]] = None if is_unrelated else self._parser.parse(content)
            except MalformedError as error:
                raise tree.error(explain(error), path, error.line) from error

    def _surface(
        self, tree: Tree, files: dict[str, Golden], ids: dict[str, str], linked: dict[str, Scope]
    ) -> dict[str, Scope]:
        """`linked` gains what goldens of format 2 record, whether or not it has a public name."""
        owners: dict[str, str] = {}
        surface: dict[str, Scope] = {}
        for file, golden in files.items():
            if (other := owners.setdefault(golden.path, file)) != file:
                cause = (
                    f"describes {golden.path}, as {tree.prefix}{other} does. Delete one of them."
                )
                raise tree.error(cause, file, path_line(golden.text))
            for path, scope in self._locate(golden, ids[file], tree.prefix + file).items():
                # A nested message may have a file of its own too, and that one counts.
                if path == golden.path or path not in surface:
                    surface[path] = scope
        written = {
            path: each._replace(scope=replace(each.scope, location=Location(tree.prefix + file)))
            for file, golden in files.items()
            for path, each in golden.written.items()
        }
        if written:
            try:
                linker = Linker(written)
            except MalformedError as error:
                raise tree.error(explain(error), posixpath.dirname(min(files))) from error
            linked |= linker.scopes
            surface = {
                path: scope for path, scope in surface.items() if path not in written
            } | linker.surface()
        self._settle_kinds(surface, {each.path for each in files.values() if not each.header})
        return {path: with_homes(scope, surface) for path, scope in surface.items()}

    def _locate(self, golden: Golden, blob: str, file: str) -> dict[str, Scope]:
        if (blob, file) not in self._located:
            location = Location(file)
            self._located[blob, file] = {
                path: replace(scope, location=location) for path, scope in golden.scopes.items()
            }
        return self._located[blob, file]

    def _settle_kinds(self, surface: dict[str, Scope], foreign: set[str]) -> None:
        """A member with a golden of its own is a class or module, whatever its type is called."""
        corrections: dict[str, list[tuple[str, Kind]]] = {}
        for path, scope in surface.items():
            parent, _, name = path.rpartition(".")
            member = surface[parent].members.get(name) if parent in foreign else None
            kind = Kind.MODULE if scope.form is Form.MODULE else Kind.CLASS
            if member and member.kind is not kind and member.kind is not Kind.FUNCTION:
                corrections.setdefault(parent, []).append((name, kind))
        for path, kinds in corrections.items():
            key = (surface[path], tuple(kinds))
            if key not in self._settled:
                members = {**surface[path].members, **{name: _BARE[kind] for name, kind in kinds}}
                self._settled[key] = replace(surface[path], members=members)
            surface[path] = self._settled[key]


def explain(error: MalformedError) -> str:
    if isinstance(error, NewerFormatError):
        return f"{error.cause}. Upgrade semverguard."
    return f"is a damaged golden: {error.cause}. Restore the file, or generate it again."
