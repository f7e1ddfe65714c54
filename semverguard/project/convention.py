"""What a project most likely ships, where its settings do not tell."""

import re
from collections.abc import Collection, Sequence

from semverguard.project.files import PROJECT_FILES, SUFFIXES, Project
from semverguard.project.selection import Shipped, is_accessory, is_unshipped, join, placed, stem

SOURCE_ROOTS = ("src", "lib", "python")


def by_convention(
    project: Project, roots: Sequence[str] = (), only_namesake: bool = False
) -> Shipped:
    """The packages of the root that gives the best evidence of holding them."""
    files = _Files(project.tree.paths)
    choices = []
    for root in dict.fromkeys([*roots, *SOURCE_ROOTS, ""]):
        if root not in ("", "src") and files.is_regular_package(root):
            continue  # A package that happens to be called `lib`.
        choices.append(_choice(files, project, root, only_namesake))
    shipped: Shipped = {}
    for place in max(choices, key=lambda choice: choice[0])[1] or _lone_package(files):
        shipped |= placed(project, place, place.rpartition("/")[2])
    return shipped


def _lone_package(files: "_Files") -> list[str]:
    """It is the project, even if its name ends like a folder of benchmarks or docs."""
    places = [path for name, path in files.under("").items() if not is_accessory(name)]
    packages = list(filter(files.is_regular_package, places))
    packages = packages or list(filter(files.holds_packages, places))
    return packages if len(packages) == 1 else []


def _choice(
    files: "_Files", project: Project, root: str, only_namesake: bool
) -> tuple[tuple[bool, ...], list[str]]:
    own_name = project.import_name
    own_path = re.sub(r"[-.]", "/", project.name or "").lower()  # Within a namespace package.
    places = {
        name: path
        for name, path in files.under(root).items()
        if (path not in files.projects or files.is_regular_package(path))
        and (name.lower() == own_name or not is_unshipped(name))
    }
    named = {name for name in places if name.lower().lstrip("_") == own_name}
    if files.locate(join(root, own_path)):
        named |= {own_path.partition("/")[0]} & places.keys()
    regular = {name for name, path in places.items() if files.is_regular_package(path)}
    if root == "src":
        chosen = set(places)
    elif named and only_namesake:
        chosen = named
    else:
        folders = {name for name, path in places.items() if path in files.folders}
        chosen = named | regular or folders - set(SOURCE_ROOTS) or set(places)
        # Beside a project's own files, a plain folder of packages is more often a tool's.
        if root or not any(name in project.tree.paths for name in PROJECT_FILES):
            spaces = (name for name in folders if files.holds_packages(places[name]))
            chosen |= set(spaces) - set(SOURCE_ROOTS)
    return (bool(named), bool(regular), bool(chosen)), [places[name] for name in sorted(chosen)]


def _is_in_a_subpackage(path: str, paths: Collection[str]) -> bool:
    folder = path.rpartition("/")[0]
    return all(f"{each}/__init__.py" in paths for each in (folder, folder.rpartition("/")[0]))


class _Files:
    """The Python files of a tree, by folder."""

    def __init__(self, paths: Collection[str]) -> None:
        self.modules: dict[str, str] = {}  # Path without suffix -> path.
        self.folders: set[str] = set()
        # Other distributions of the same repository, and the folders above them.
        self.projects = {
            path[: slash.start()]
            for path in paths
            if path.rpartition("/")[2] in PROJECT_FILES and not _is_in_a_subpackage(path, paths)
            for slash in re.finditer("/", path)
        }
        for path in sorted((path for path in paths if path.endswith(SUFFIXES)), key=len):
            self.modules.setdefault(stem(path), path)
            folder = path.rpartition("/")[0]
            while folder and folder not in self.folders:
                self.folders.add(folder)
                folder = folder.rpartition("/")[0]

    def locate(self, path: str) -> str | None:
        if self.is_regular_package(path):
            return path
        return self.modules.get(stem(path)) or (path if path in self.folders else None)

    def is_regular_package(self, folder: str) -> bool:
        return join(folder, "__init__") in self.modules

    def holds_packages(self, folder: str) -> bool:
        return any(map(self.is_regular_package, self.under(folder).values()))

    def under(self, root: str) -> dict[str, str]:
        """What could be imported if `root` were on the path."""
        found: dict[str, str] = {}
        for path in sorted([*self.folders, *self.modules]):
            parent, _, name = path.rpartition("/")
            name = name.removesuffix("-stubs")
            if parent == root and name.isidentifier():
                found.setdefault(name, self.locate(path) or path)
        return found
