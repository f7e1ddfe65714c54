"""Finding a project's packages, and the modules in them."""

import re
from collections.abc import Callable, Collection, Sequence
from fnmatch import fnmatchcase

from msgspec import Struct

from semverguard.project.backends import SOURCE_ROOTS, Declared, declared_layout
from semverguard.project.files import PROJECT_FILES, Project

_COMPILED = (".so", ".pyd", ".pyx")
_SUFFIXES = (".py", ".pyi", *_COMPILED)
_NAMESAKE_BACKENDS = ("hatchling", "flit", "poetry", "uv_build", "maturin", "mesonpy", "scikit")
# What sits beside a flat layout's package without being shipped.
_NOT_SHIPPED = re.compile(
    r"(.*_)?(tests?|testing|docs?|examples?|benchmarks?)|tests?_.*|.*tests|testsuite|documentation"
    r"|samples?|demos?|bench|perf|scripts?|tools?|bin|ci|build|dist|venv|env|news|debian|fuzz(ing)?"
    r"|stubs|typings|notebooks|tutorials?|site|setup|conftest|noxfile|tasks|fabfile|dodo|manage"
    r"|pavement|versioneer|runtests|conf|(hatch|pdm)_build|ez_setup|__.*__",
    re.IGNORECASE,
)


class ModuleFiles(Struct):
    """The files of one module. A namespace package has none, and a compiled module no source."""

    source: str | None = None
    stub: str | None = None
    is_package: bool = False
    is_compiled: bool = False


def find_packages(project: Project, names: Sequence[str] = ()) -> dict[str, str]:
    """The folder or file of each top-level package, or of those in `names` that exist."""
    files = _Files(project.tree.paths)
    declared = declared_layout(project)
    roots = list(dict.fromkeys([*declared.roots, *SOURCE_ROOTS, ""]))
    found = _as_declared(files, declared, roots)
    if not (found or declared.ships_no_code):
        found = _by_convention(files, project, roots)
    if not names:
        return found
    return dict(place for name in names if (place := _named(files, name, found, roots)))


def find_modules(project: Project, packages: dict[str, str]) -> dict[str, ModuleFiles]:
    """Every importable module of the packages, by dotted name."""
    modules: dict[str, ModuleFiles] = {}
    declared = declared_layout(project)
    is_omitted = _path_matcher(declared.omitted)
    candidates = [p for p in project.tree.paths if p.endswith(_SUFFIXES) and not is_omitted(p)]
    for package, place in packages.items():
        folder = f"{place}/" if place else ""
        for path in candidates:
            if place.endswith(_SUFFIXES) and _stem(path) == _stem(place):
                _add_module(modules, package.split("."), path)
            elif path.startswith(folder):
                _add_module(
                    modules, [*package.split("."), *_stem(path)[len(folder) :].split("/")], path
                )
    excluded = declared.exclude
    return {
        name: files
        for name, files in sorted(modules.items())
        if not _matches(name if files.is_package else name.rpartition(".")[0] or name, excluded)
        or name in packages
    }


def with_submodules(patterns: Sequence[str]) -> list[str]:
    """Patterns that match these modules, and all that they hold."""
    return [glob for pattern in patterns for glob in (pattern, f"{pattern}.*")]


def is_unshipped(name: str) -> bool:
    """Whether a folder or module of that name usually serves the project and not its users."""
    return _NOT_SHIPPED.fullmatch(name) is not None


def _add_module(modules: dict[str, ModuleFiles], parts: list[str], path: str) -> None:
    if not all(part.isidentifier() for part in parts):
        return
    is_init = parts[-1] == "__init__"
    name = ".".join(parts[:-1] if is_init else parts)
    for depth in range(1, len(parts)):
        modules.setdefault(".".join(parts[:depth]), ModuleFiles()).is_package = True
    files = modules.setdefault(name, ModuleFiles())
    # A package hides a module of the same name.
    if path.endswith(".py") and (is_init or files.source is None):
        files.source = path
    elif path.endswith(".pyi") and (is_init or files.stub is None):
        files.stub = path
    elif path.endswith(_COMPILED):
        files.is_compiled = True


class _Files:
    """The Python files of a tree, by folder."""

    def __init__(self, paths: Collection[str]) -> None:
        self.modules: dict[str, str] = {}  # Path without suffix -> path.
        self.folders: set[str] = set()
        # Other distributions of the same repository, and the folders above them.
        self.projects = {
            path[: slash.start()]
            for path in paths
            if path.rpartition("/")[2] in PROJECT_FILES
            for slash in re.finditer("/", path)
        }
        for path in sorted((path for path in paths if path.endswith(_SUFFIXES)), key=len):
            self.modules.setdefault(_stem(path), path)
            folder = path.rpartition("/")[0]
            while folder and folder not in self.folders:
                self.folders.add(folder)
                folder = folder.rpartition("/")[0]

    def locate(self, path: str) -> str | None:
        if self.is_regular_package(path):
            return path
        return self.modules.get(_stem(path)) or (path if path in self.folders else None)

    def is_regular_package(self, folder: str) -> bool:
        return _join(folder, "__init__") in self.modules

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


def _as_declared(files: _Files, declared: Declared, roots: list[str]) -> dict[str, str]:
    found = {name: at for name, path in declared.places.items() if (at := files.locate(path))}
    found |= {name: "" for name, path in declared.places.items() if name and not path}
    found = {
        name: at
        for name, at in found.items()
        if all(map(str.isidentifier, name.split(".")))
        and (name != at or at not in SOURCE_ROOTS or (at != "src" and files.is_regular_package(at)))
    }
    for name in sorted(declared.names):
        if not any(name.startswith(f"{known}.") for known in found):
            found.update([place] if (place := _named(files, name, found, roots)) else [])
    tops = [pattern.partition(".")[0] for pattern in declared.include]
    for root in declared.roots if tops else ():
        for name, path in files.under(root).items():
            named_outright = _matches(name, [top for top in tops if top != "*"])
            searched = "*" in tops and (root != "" or files.is_regular_package(path))
            if path in files.folders and (named_outright or searched):
                found.setdefault(name, path)
    shipped = {
        name: path
        for name, path in found.items()
        if not _matches(name, declared.exclude) and not is_unshipped(name)
    }
    return shipped or {name: path for name, path in found.items() if name in declared.names}


def _by_convention(files: _Files, project: Project, roots: list[str]) -> dict[str, str]:
    own_name = re.sub(r"[-.]", "_", project.name or "").lower()
    own_path = re.sub(r"[-.]", "/", project.name or "").lower()  # Within a namespace package.
    top = own_path.partition("/")[0]
    is_wheel = any(path.partition("/")[0].endswith(".dist-info") for path in project.tree.paths)
    choices = []
    for root in [""] if is_wheel else roots:
        if root and files.is_regular_package(root) and root != "src":
            continue  # A package that happens to be called `lib`.
        everything = {
            name: path
            for name, path in files.under(root).items()
            if path not in files.projects or files.is_regular_package(path)
        }
        shipped = {
            name: path
            for name, path in everything.items()
            if name.lower() == own_name or not is_unshipped(name)
        }
        named = {name for name in shipped if name.lower().lstrip("_") == own_name}
        named |= {name for name in shipped if files.locate(_join(root, own_path)) and name == top}
        regular = {name for name, path in shipped.items() if files.is_regular_package(path)}
        if is_wheel or root == "src":
            chosen = set(shipped)
        elif named and _ships_only_its_namesake(project):
            chosen = named
        else:
            folders = {name for name, path in shipped.items() if path in files.folders}
            chosen = named | regular or folders - set(SOURCE_ROOTS) or set(shipped)
            # Beside a project's own files, a plain folder of packages is more often a tool's.
            if root or not any(name in project.tree.paths for name in PROJECT_FILES):
                spaces = (name for name in folders if files.holds_packages(shipped[name]))
                chosen |= set(spaces) - set(SOURCE_ROOTS)
        evidence = (bool(named), bool(regular), bool(chosen))
        choices.append((evidence, {name: shipped[name] for name in sorted(chosen)}))
    return max(choices, key=lambda choice: choice[0])[1]


def _ships_only_its_namesake(project: Project) -> bool:
    backend = str(project.setting("build-system", "build-backend"))
    return backend.startswith(_NAMESAKE_BACKENDS)


def _named(
    files: _Files, name: str, known: dict[str, str], roots: list[str]
) -> tuple[str, str] | None:
    """The place of a package that is given by import name, or by path."""
    if "/" in name:
        path = name.removeprefix("./").rstrip("/")
        place = files.locate(path)
        return (_stem(path).rpartition("/")[2], place) if place else None
    if name in known:
        return name, known[name]
    top, _, rest = name.partition(".")
    paths = [_join(root, name.replace(".", "/")) for root in roots]
    if top in known:
        paths.insert(0, _join(known[top], rest.replace(".", "/")))
    return next(((name, place) for path in paths if (place := files.locate(path))), None)


def _matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _path_matcher(patterns: list[str]) -> Callable[[str], object]:
    """Matches in the manner of .gitignore. With an exception among the patterns, nothing does."""
    if not patterns or any(pattern.startswith("!") for pattern in patterns):
        return lambda path: False
    wildcards = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    spelled = []
    for pattern in patterns:
        pieces = re.split(r"(\*\*/|\*\*|\*|\?)", pattern.strip("/"))
        anywhere = "" if "/" in pattern.rstrip("/") else wildcards["**/"]
        spelled.append(anywhere + "".join(wildcards.get(p) or re.escape(p) for p in pieces))
    return re.compile(rf"(?:{'|'.join(spelled)})(?:/|$)").match


def _stem(path: str) -> str:
    """The path without its suffix, which for a compiled module holds the platform too."""
    if path.endswith(_COMPILED):
        folder, slash, name = path.rpartition("/")
        return folder + slash + name.partition(".")[0]
    return path.rpartition(".")[0] if path.endswith(_SUFFIXES) else path


def _join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name
