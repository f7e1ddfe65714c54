"""One side of a comparison: a ref, the working tree, a folder, an archive or one golden file."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from packaging.version import Version

from semverguard.errors import SemverguardError
from semverguard.model.api import Api
from semverguard.policy.report import Side
from semverguard.project.files import PROJECT_FILES, Project
from semverguard.project.version import Declared, declared_version
from semverguard.releases.context import Context
from semverguard.releases.tags import Tag, is_within
from semverguard.trees.folder import FolderTree, walk
from semverguard.trees.git import WORKING_TREE
from semverguard.trees.tree import MemoryTree, Tree
from semverguard.versions import parse_version, spell
from semverguard.wording import quoted

if TYPE_CHECKING:
    from semverguard.goldens.reader import Goldens

FETCH_ALL = (
    "Fetch all history and tags: `fetch-depth: 0` for actions/checkout, "
    "or `git fetch --unshallow --tags`."
)


class Revision:
    """A side's files and its version. `commit` is set where the files are exactly a commit's."""

    def __init__(
        self,
        context: Context,
        tree: Tree,
        commit: str | None = None,
        golden_file: Path | None = None,
    ) -> None:
        self.context = context
        self.tree = tree
        self.commit = commit
        self.golden_file = golden_file
        self.project = Project(tree)
        self.warnings: list[str] = []
        # What was read, by folder and by packages: in a history each side serves twice.
        self.goldens: dict[str | None, Goldens | None] = {}
        self.sources: dict[tuple[str, ...], Api | None] = {}

    @property
    def label(self) -> str:
        return self.tree.label

    @property
    def is_in_repository(self) -> bool:
        return self.commit is not None or self.label == WORKING_TREE

    @cached_property
    def tag(self) -> Tag | None:
        return self.context.tags.find(self.label, self.commit) if self.commit else None

    @cached_property
    def declared(self) -> Declared | None:
        if not self.is_in_repository:
            built = parse_version(self.project.metadata.get("version", ""))
            if built:
                return Declared(built, self.label)
        version_file = self.context.settings.version_file
        return declared_version(self.tree, self.project, version_file, self.context.packages)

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

    def side(self, version: Version | None) -> Side:
        return Side(self.label, self.commit, spell(version) if version else None)


def is_code(path: str) -> bool:
    """Whether a file of that name can hold API."""
    return path.endswith((".py", ".pyi", ".pyx", ".so", ".pyd", ".pbtxt"))


def at_commit(context: Context, commit: str, label: str) -> Revision:
    return Revision(context, context.tree(commit, label), commit)


def resolve(context: Context, name: str | None) -> Revision:
    """The side that `name` stands for. None is the working tree."""
    if name is None:
        return _working_tree(context)
    path = context.folder / name
    is_path = bool(name) and _exists(path)
    try:
        commit = context.repository.resolve(name)
    except SemverguardError:
        if is_path:
            return _on_disk(context, path, name)
        if Path(name).suffix.strip(".").isalpha() or name.startswith((".", "/")):
            raise SemverguardError("no such file or folder. Check the path.", name) from None
        raise
    if commit is None:
        if is_path:
            return _on_disk(context, path, name)
        is_shallow = context.repository.is_shallow
        cure = (
            f"This clone is shallow. {FETCH_ALL}" if is_shallow else _spelling_cure(context, name)
        )
        raise SemverguardError(f"{quoted(name, 200)} is no git ref, file or folder. {cure}")
    revision = at_commit(context, commit, name)
    if is_path:
        revision.warnings.append(f"{name} is taken as a git ref. For the path, write ./{name}")
    return revision


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # A name too long for a file may still be a ref's.
        return False


def _spelling_cure(context: Context, name: str) -> str:
    version = parse_version(name)
    for tag in reversed(context.tags.ordered):
        if tag.version == version:
            return f'Did you mean "{tag.name}"?'
    return "Check its spelling, or run `git fetch --tags`."


def _working_tree(context: Context) -> Revision:
    repository = context.repository
    status = repository.status(context.prefix)
    head = None if status.is_modified else repository.resolve("HEAD")
    if head and not status.untracked:
        # The commit has the ids of the files at hand, and those that a sparse checkout leaves out.
        return at_commit(context, head, WORKING_TREE)
    tree = repository.working_tree(context.prefix)
    # A stray log or report must not turn a tagged release into its own baseline.
    matters = (path for path in status.untracked if is_code(path) or path in PROJECT_FILES)
    return Revision(context, tree, None if any(path in tree.paths for path in matters) else head)


def _on_disk(context: Context, path: Path, label: str) -> Revision:
    path = path.resolve()
    if (path / "__init__.py").is_file():  # The package itself, and not a project that holds it.
        paths = (f"{path.name}/{name}" for name in walk(path))
        return Revision(context, FolderTree(path.parent, label, paths))
    if path.is_dir():
        return Revision(context, FolderTree(path, label))
    from semverguard.trees.archive import is_archive, read_archive

    if is_archive(path.name):
        return Revision(context, read_archive(path))
    return Revision(context, MemoryTree({}, label), golden_file=path)
