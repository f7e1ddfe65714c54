"""One side of a comparison: a ref, the working tree, files on disk or a published release."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from packaging.version import Version

from semverguard.errors import SemverguardError
from semverguard.policy import report
from semverguard.project.files import PROJECT_FILES, Project
from semverguard.releases.declared import Declared, declared_version, version_copies
from semverguard.releases.request import Request
from semverguard.releases.tags import Tag, is_within
from semverguard.trees.folder import FolderTree
from semverguard.trees.git import WORKING_TREE
from semverguard.trees.tree import NATIVE_SOURCES, MemoryTree, Tree
from semverguard.trees.working import working_tree
from semverguard.versions import parse_version, spell
from semverguard.wording import quoted

if TYPE_CHECKING:
    from semverguard.goldens.reader import Goldens
    from semverguard.project.docs.promises import Promises
    from semverguard.source.importable import Source
NEWEST = "pypi"
_PINNED = re.compile(r"([A-Za-z0-9][\w.-]*) *== *(\S+)")
# Besides code, these decide what a build ships.
_BUILD_FILES = (*PROJECT_FILES, "hatch.toml", "MANIFEST.in", ".gitignore", "py.typed")
FETCH_ALL = (
    "Fetch all history and tags: `fetch-depth: 0` for actions/checkout, "
    "or `git fetch --unshallow --tags`."
)


class Wanted(NamedTuple):
    """A project's newest release that is not above `ceiling`."""

    project: str | None
    ceiling: Version | None = None
    own: Version | None = None  # That of the tag being judged, which is not its own baseline.


class Commit(NamedTuple):
    commit: str


class WorkingTree(NamedTuple):
    commit: str | None  # HEAD, while nothing that matters differs from it.


class OnDisk(NamedTuple):
    """A folder or an archive."""

    path: Path


class GoldenFile(NamedTuple):
    path: Path


class FromIndex(NamedTuple):
    published: frozenset[Version]  # Every version that the index has.


Place = Commit | WorkingTree | OnDisk | GoldenFile | FromIndex


@dataclass(frozen=True, eq=False)
class Side:
    """Where a side is, its files, and its version."""

    request: Request
    place: Place
    tree: Tree
    warnings: list[str] = field(default_factory=list)  # Met while choosing it.
    is_past: bool = False  # It is judged as it was released, and nobody is asked to mend it.
    stamped: Declared | None = None  # What a job wrote over the version that a tag declares.
    # What was read, by folder and by packages: in a history each side serves twice.
    goldens: "dict[str | None, Goldens | None]" = field(default_factory=dict)
    promises: "dict[str, Promises | None]" = field(default_factory=dict)
    sources: "dict[tuple[str, ...], Source | None]" = field(default_factory=dict)

    @cached_property
    def project(self) -> Project:
        return Project(self.tree)

    @property
    def commit(self) -> str | None:
        """The commit whose code this is."""
        return self.place.commit if isinstance(self.place, Commit | WorkingTree) else None

    @property
    def label(self) -> str:
        return self.tree.label

    @property
    def is_in_repository(self) -> bool:
        return isinstance(self.place, Commit | WorkingTree)

    @cached_property
    def tag(self) -> Tag | None:
        if self.commit is None:
            return None
        tags = self.request.tags
        found = tags.find(self.label, self.commit)
        if found and found.name != self.label and len(tags.at(self.commit)) > 1:
            # Of tags for several versions, the release's is the one that a build would carry.
            declared = self.declared_if_valid and self.declared_if_valid.version
            return next((tag for tag in tags.at(self.commit) if tag.version == declared), found)
        return found

    @cached_property
    def declared(self) -> Declared | None:
        if self.stamped:
            return self.stamped
        if not self.is_in_repository:
            built = parse_version(self.project.header("Version") or "")
            if built:
                return Declared(built, self.label)
        version_file = self.request.settings.version_file
        return declared_version(
            self.project, self.request.readers, version_file, self.request.packages
        )

    @property
    def declared_if_valid(self) -> Declared | None:
        """For where a broken project file, or a placeholder like "@VERSION@", is no error."""
        try:
            return self.declared
        except SemverguardError:
            return None

    @cached_property
    def copies(self) -> list[Declared]:
        """Each place where its files spell out the version, the one that counts first."""
        request = self.request
        version_file = request.settings.version_file
        return version_copies(self.project, request.readers, version_file, request.packages)

    @cached_property
    def version(self) -> Version | None:
        """Its tag's version, else the declared one."""
        if self.tag is None:
            return self.declared.version if self.declared else None
        tagged = self.tag.version
        if len(tagged.release) < 3 and self.declared:
            declared = self.declared.version
            if is_within(declared, tagged) and declared >= tagged and not declared.is_devrelease:
                return declared
        return tagged

    def shown(self, version: Version | None) -> report.SideSummary:
        return report.SideSummary(self.label, self.commit, spell(version) if version else None)


def is_code(path: str) -> bool:
    """Whether a file of that name can hold API."""
    return path.endswith((".py", ".pyi", ".pyx", ".so", ".pyd", ".pbtxt"))


def _is_built_from(path: str) -> bool:
    return is_code(path) or path.endswith(NATIVE_SOURCES) or path.rpartition("/")[2] in _BUILD_FILES


def at_commit(request: Request, commit: str, label: str) -> Side:
    return Side(request, Commit(commit), request.tree(commit, label))


def position_of(side: Side) -> str | None:
    """The commit that the side is, or is built on."""
    if side.commit or not side.is_in_repository:
        return side.commit
    return side.request.repository.resolve("HEAD")


def resolve_both(request: Request, old: str, new: str | None) -> tuple[Side, Side]:
    if old != NEWEST:
        before = resolve(request, old)
        return before, resolve(request, new, Wanted(before.project.name) if new == NEWEST else None)
    after = resolve(request, new)
    return resolve(request, old, wanted_beside(after, old, None)), after


def wanted_beside(new: Side, name: str, proposed: Version | None) -> Wanted | None:
    """Which release `pypi` means as the baseline of `new`."""
    if name != NEWEST:
        return None
    version = proposed or new.version
    is_tagged = new.tag is not None and version == new.version
    return Wanted(new.project.name, version, version if is_tagged else None)


def resolve(request: Request, name: str | None, newest: Wanted | None = None) -> Side:
    """The side that `name` stands for. None is the working tree. A ref or path comes first."""
    if name is None:
        return _working_tree(request)
    path = request.folder / name
    is_path = bool(name) and _exists(path)
    is_published = name == NEWEST or _PINNED.fullmatch(name)
    try:
        commit = request.repository.resolve(name)
    except SemverguardError:
        if is_path:
            return _on_disk(request, path, name)
        if is_published:
            return _published(request, name, newest)
        if Path(name).suffix.strip(".").isalpha() or name.startswith((".", "/")):
            raise SemverguardError("no such file or folder. Check the path.", name) from None
        raise
    if commit is None:
        if is_path:
            return _on_disk(request, path, name)
        if is_published:
            return _published(request, name, newest)
        is_shallow = request.repository.is_shallow
        cure = (
            f"This clone is shallow. {FETCH_ALL}" if is_shallow else _spelling_cure(request, name)
        )
        raise SemverguardError(f"{quoted(name, 200)} is no git ref, file or folder. {cure}")
    side = at_commit(request, commit, name)
    if is_path:
        side.warnings.append(f"{name} is taken as a git ref. For the path, write ./{name}")
    return side


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # A name too long for a file may still be a ref's.
        return False


def _spelling_cure(request: Request, name: str) -> str:
    version = parse_version(name)
    for tag in reversed(request.tags.ordered):
        if tag.version == version:
            return f'Did you mean "{tag.name}"?'
    return "Check its spelling, or run `git fetch --tags`."


def edited_paths(request: Request, committed: Tree) -> list[str]:
    """The project's paths that differ from HEAD, on their own or through a link of `committed`."""
    if not committed.needs:
        status = request.repository.status(request.prefix)
        return [*status.modified, *status.untracked]
    status, prefix = request.repository.status(), request.prefix
    links: dict[str, list[str]] = {}
    for shown, real in committed.needs:
        links.setdefault(real, []).append(shown)
    edited = []
    for path in (*status.modified, *status.untracked):
        if path.startswith(prefix):
            edited.append(path.removeprefix(prefix))
        for real in (path, *map(str, PurePosixPath(path).parents)):
            edited += (shown + path.removeprefix(real) for shown in links.get(real, ()))
        if (request.repository.root / path).is_dir():  # A submodule, into which links may lead.
            edited += (shown for shown, real in committed.needs if real.startswith(f"{path}/"))
    return edited


def _working_tree(request: Request) -> Side:
    repository = request.repository
    head = repository.resolve("HEAD")
    if head is None:
        return Side(request, WorkingTree(None), working_tree(repository, request.prefix))
    committed = request.tree(head, WORKING_TREE)
    paths = edited_paths(request, committed)
    if not paths:
        # The commit has the ids of the files at hand, and those that a sparse checkout leaves out.
        return Side(request, WorkingTree(head), committed)
    tree = working_tree(repository, request.prefix)
    # A stray log or a touched lock file must not turn a tagged release into its own baseline.
    changed = {*filter(tree.paths.__contains__, paths), *(set(tree.paths) ^ set(committed.paths))}
    edited = Side(request, WorkingTree(None), tree)
    if {link for link, _ in committed.needs}.intersection(paths):
        return edited
    inside = tuple(f"{path}/" for path in committed.submodules if path in paths)
    held = (p for p in committed.paths if p.startswith(inside) and _is_built_from(p))
    changed |= {
        p for p in held if p in tree.paths and tree.content_id(p) != committed.content_id(p)
    }
    moved = [commit for _, commit in tree.unread.items() ^ committed.unread.items()]
    if any(moved) or any(map(_is_built_from, changed)):
        return edited
    with suppress(SemverguardError):
        if edited.declared == Side(request, Commit(head), committed).declared:
            return Side(request, WorkingTree(head), tree)
    return edited


def _published(request: Request, name: str, newest: Wanted | None) -> Side:
    from semverguard.releases.index import Index

    pinned = _PINNED.fullmatch(name)
    project, ceiling, own = newest or Wanted(None)
    index = Index(pinned[1] if pinned else project or request.name, request.readers, request.root)
    release = index.exactly(pinned[2]) if pinned else index.newest(ceiling, own)
    if request.options.confirm:
        from semverguard.live.process import wheel_tags

        release = index.installable(release, wheel_tags(request.interpreter))
    tree = index.read(release)
    side = Side(request, FromIndex(index.versions), tree)
    if release.link.is_yanked:
        side.warnings.append(f"{tree.label} was yanked.")
    return side


def _on_disk(request: Request, path: Path, label: str) -> Side:
    path = path.resolve()
    if (path / "__init__.py").is_file():  # The package itself, and not a project that holds it.
        paths = (f"{path.name}/{name}" for name in FolderTree(path, label).paths)
        return Side(request, OnDisk(path), FolderTree(path.parent, label, paths))
    if path.is_dir():
        return Side(request, OnDisk(path), FolderTree(path, label))
    from semverguard.trees.archive import ArchiveTree, is_archive

    if is_archive(path.name):
        return Side(request, OnDisk(path), ArchiveTree(path))
    if (
        path.suffix.lower() in (".lock", ".toml", ".py", ".json", ".cfg")
        or "requirements" in path.name
    ):
        cure = "Give a git ref, a folder, a wheel, an sdist, a golden or NAME==VERSION."
        raise SemverguardError(f"is not a release of a library. {cure}", label)
    return Side(request, GoldenFile(path), MemoryTree({}, label))
