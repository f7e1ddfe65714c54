"""Finding the goldens among a tree's files."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from semverguard.errors import SemverguardError
from semverguard.goldens.text import Content, sniff
from semverguard.project.files import PROJECT_FILES
from semverguard.trees.tree import Tree

SUFFIX = ".pbtxt"
DEFAULT_FOLDER = "api/golden"

_SAMPLES = 4  # Files read in a folder before it is taken to hold no goldens.
_ASIDE = re.compile(
    r"(?:^|/)(?:_*(?:tests?|testing|test[-_]?data|fixtures?|examples?|samples?|demos?|docs?|"
    r"benchmarks?|corpus|third[-_]party|vendor|vendored)_*|site-packages|node_modules)/",
    re.IGNORECASE,
)
_CONVENTIONAL = re.compile(r"(?:^|/)api/goldens?(?:/[^/]+)?$")
_VERSIONED = re.compile(r"(?:^|/)v\d[^/]*$")

Folders = dict[str, list[str]]


class GoldenSet(NamedTuple):
    folder: str
    surfaces: Folders  # The files of each surface.
    warnings: tuple[str, ...] = ()


def discover(tree: Tree, folder: str | None) -> GoldenSet | None:
    folders: Folders = {}
    for path in sorted(path for path in tree.paths if path[-len(SUFFIX) :].lower() == SUFFIX):
        folders.setdefault(path.rpartition("/")[0], []).append(path)
    if folder is not None:
        return _named_set(tree, folders, posixpath.normpath(folder))
    own = {name: files for name, files in folders.items() if not _is_aside(tree, name)}
    sets = _sets(tree, own)
    if not sets and len(own) < len(folders) and not _has_own_source(tree):
        sets = _sets(tree, {name: folders[name] for name in folders.keys() - own.keys()})
    return _choose(tree, sets) if sets else None


def _named_set(tree: Tree, folders: Folders, root: str) -> GoldenSet | None:
    prefix = "" if root == "." else f"{root}/"
    inside = {name: files for name, files in folders.items() if f"{name}/".startswith(prefix)}
    contents = _contents(tree, inside, set(inside))
    found = {name: inside[name] for name in inside if contents[name] is not Content.UNRELATED}
    return _as_set(found) if found else None


def _is_aside(tree: Tree, folder: str) -> bool:
    """Whether goldens here would describe a fixture, or another project, rather than this one."""
    if _ASIDE.search(f"{folder}/"):
        return True
    while folder:
        if _is_project(tree, f"{folder}/"):
            return _is_project(tree, "")
        folder = folder.rpartition("/")[0]
    return False


def _is_project(tree: Tree, prefix: str) -> bool:
    # A setup.py inside a package is one of its modules.
    return f"{prefix}__init__.py" not in tree.paths and any(
        prefix + name in tree.paths for name in PROJECT_FILES
    )


def _has_own_source(tree: Tree) -> bool:
    return any(
        path.endswith((".py", ".pyi")) and not _is_aside(tree, path.rpartition("/")[0])
        for path in tree.paths
    )


def _sets(tree: Tree, folders: Folders) -> list[GoldenSet]:
    """Golden folders, with siblings together. A damaged one counts where goldens are expected."""
    expected = {name for name in folders if _CONVENTIONAL.search(name)}
    contents = _contents(tree, folders, expected)
    sure = {name for name in folders if contents[name] is Content.GOLDEN}
    parents = set(map(posixpath.dirname, sure))
    families: dict[str, Folders] = {}
    for name in sorted(folders):
        parent = posixpath.dirname(name)
        is_expected = name in expected or (parent in parents and _VERSIONED.search(name))
        if name in sure or (is_expected and contents[name] is Content.UNCLEAR):
            home = name if name.endswith(DEFAULT_FOLDER) else parent
            families.setdefault(home, {})[name] = folders[name]
    return list(map(_as_set, families.values()))


def _as_set(folders: Folders) -> GoldenSet:
    root = posixpath.commonpath(list(folders))
    surfaces = {name[len(root) :].lstrip("/"): files for name, files in folders.items()}
    return GoldenSet(root or ".", surfaces)


def _choose(tree: Tree, sets: list[GoldenSet]) -> GoldenSet:
    def rank(found: GoldenSet) -> tuple[bool, bool]:
        return bool(_CONVENTIONAL.match(found.folder)), bool(_CONVENTIONAL.search(found.folder))

    best, *others = sorted(sets, key=rank, reverse=True)
    cure = "with --goldens, or `goldens` in [tool.semverguard]"
    if others and rank(others[0]) == rank(best):
        names = ", ".join(found.folder for found in sets)
        raise SemverguardError(
            f"{tree.label} has several sets of goldens: {names}. Name one {cure}."
        )
    return best._replace(
        warnings=tuple(
            f"The goldens in {other.folder} were not checked. To check them, name them {cure}."
            for other in others
        )
    )


def _contents(tree: Tree, folders: Folders, expected: set[str]) -> dict[str, Content]:
    """What each folder holds, by a sample; by all of its files if goldens are expected there."""
    contents = dict.fromkeys(folders, Content.UNRELATED)

    def read(paths: list[str]) -> None:
        for path, content in _sniff_all(tree, paths):
            folder = path.rpartition("/")[0]
            if content is not Content.UNRELATED and contents[folder] is not Content.GOLDEN:
                contents[folder] = content

    read([path for files in folders.values() for path in _sample(files)])
    unsettled = [name for name in expected if contents[name] is not Content.GOLDEN]
    read([path for name in unsettled for path in folders[name]])
    return contents


def _sample(files: list[str]) -> list[str]:
    """The likeliest goldens: those have dotted names, but for a package's, which is short."""
    if len(files) <= 2 * _SAMPLES:
        return files
    by_dots = sorted(files, key=lambda path: path.count("."), reverse=True)
    return by_dots[:_SAMPLES] + sorted(by_dots[_SAMPLES:], key=len)[:_SAMPLES]


def _sniff_all(tree: Tree, paths: list[str]) -> Iterator[tuple[str, Content]]:
    done = 0
    while done < len(paths):
        try:
            for path, content in tree.read_many(paths[done:]):
                done += 1
                yield path, sniff(content)
        except SemverguardError:  # Too large, say. Among goldens, it is read again and refused.
            yield paths[done], Content.UNCLEAR
            done += 1
