"""A project's packages, and the modules in them, as its wheel has them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import PurePosixPath
from posixpath import dirname

from msgspec import Struct

from semverguard.project.backends import backend_of
from semverguard.project.convention import SOURCE_ROOTS, by_convention
from semverguard.project.extensions import extensions_of
from semverguard.project.files import COMPILED, SUFFIXES, Project
from semverguard.project.selection import (
    Shipped,
    by_name,
    normal,
    placed,
    stem,
    texts,
    top_name,
    without_accessories,
)
from semverguard.trees.tree import BINARIES, Tree

_TEST_SUITES = {"tests", "test"}
_UNREAD = "/<unread>"  # Stands for the `__init__.py` of a submodule that is not at hand.
_PROSE = re.compile(rb"(?s)#[^\n]*|\"{3}.*?\"{3}|'{3}.*?'{3}")
_SHARING = {b"extend_path", b"declare_namespace"}
_AROUND_SHARING = {b"pkgutil", b"pkg_resources", b"__path__", b"__name__", b"__import__", b"from"}
_AROUND_SHARING |= {b"import", b"try", b"except", b"pass", b"ImportError", b"ModuleNotFoundError"}


class ModuleFiles(Struct):
    """The files of one module. A namespace package has none, and a compiled module no source."""

    source: str | None = None
    stub: str | None = None
    is_package: bool = False
    is_compiled: bool = False
    is_shared: bool = False  # A namespace package, into which other distributions install too.
    compiled_from: str | None = None  # Its binary or, failing that, its `.pyx` file.
    submodule: str | None = None  # The path of the git submodule that it is, if that is not read.


def find_packages(project: Project, names: Sequence[str] = ()) -> dict[str, str]:
    """The folder or file of each top-level package, or of those in `names` that exist."""
    modules = find_modules(project, names)
    wanted = [_import_name(name) for name in names] or [n for n in modules if "." not in n]
    places: dict[str, str] = {}
    for wheel_path, path in _code(project, names).items():
        parts = _parts(wheel_path)
        for name in wanted:
            if name in modules and parts[: name.count(".") + 1] == name.split("."):
                depth = len(parts) - name.count(".") - 1
                place = "/".join(path.split("/")[: -depth or None])
                # A file that is mapped in from elsewhere does not say where the package is.
                if name not in places or (depth == 1 and parts[-1] == "__init__"):
                    places[name] = place
    return dict(sorted(places.items()))


def find_modules(project: Project, names: Sequence[str] = ()) -> Mapping[str, ModuleFiles]:
    """Every module that ships, or that is in one of the named packages, by dotted name."""
    return _modules(project.tree, tuple(names))


@lru_cache(maxsize=4)
def _modules(tree: Tree, names: tuple[str, ...]) -> dict[str, ModuleFiles]:
    modules: dict[str, ModuleFiles] = {}
    for wheel_path, path in _code(Project(tree), names).items():
        if wheel_path.endswith(SUFFIXES):
            _add_module(modules, wheel_path, path)
    data = _stub_collections(modules)
    modules = {name: modules[name] for name in sorted(modules) if not f"{name}.".startswith(data)}
    for name, files in modules.items():
        parent = modules.get(name.rpartition(".")[0])
        if files.is_package and (parent is None or parent.is_shared):
            files.is_shared = not (files.stub or files.is_compiled or files.submodule) and (
                files.source is None or _only_shares(tree.read(files.source))
            )
    return modules


def _only_shares(source: bytes) -> bool:
    """Whether an `__init__.py` makes a namespace package in one of the older ways, and no more."""
    if not any(word in source for word in _SHARING):
        return False
    words = set(re.findall(rb"\w+", _PROSE.sub(b"", source))) - _AROUND_SHARING
    return bool(words) and words <= _SHARING


def _stub_collections(modules: Mapping[str, ModuleFiles]) -> tuple[str, ...]:
    """Folders in a package that are no packages, and hold nothing but stubs. They are its data."""
    with_code = {
        ".".join(name.split(".")[:depth])
        for name, files in modules.items()
        if files.source or files.is_compiled or files.submodule
        for depth in range(1, name.count(".") + 2)
    }
    return tuple(
        f"{name}."
        for name, files in modules.items()
        if name not in with_code and not files.stub
        if modules.get(name.rpartition(".")[0], files).source
    )


def unshipped(project: Project, names: Sequence[str]) -> list[str]:
    """Those of the named packages that are in the tree, though the settings leave them out."""
    is_told = not project.is_wheel and backend_of(project).shipped(project)
    shipped = find_modules(project)
    return [name for name in find_packages(project, names) if is_told and name not in shipped]


def with_submodules(patterns: Sequence[str]) -> list[str]:
    """Patterns that match these modules, and all that they hold."""
    return [glob for pattern in patterns for glob in (pattern, f"{pattern}.*")]


@lru_cache(maxsize=4)
def shipped_from(tree: Tree) -> Shipped:
    project = Project(tree)
    if project.is_wheel:
        everything = {path: path for path in project.code}
        return without_accessories(project, everything)
    shipped = backend_of(project).shipped(project)
    if shipped is None:
        shipped = {}
        for name in texts(project.setting("project", "import-names")):
            shipped |= by_name(project, name.partition(";")[0].strip(), (*SOURCE_ROOTS, ""))
        shipped = shipped or by_convention(project)
    if not shipped:  # It may be all compiled code, which then stands in for the binary.
        made = (each for each in extensions_of(tree) if "." not in each.name)
        shipped = {f"{each.name}.so": each.declared_in for each in made}
    shipped |= _in_submodules(project, shipped)
    offered = {name: path for name, path in shipped.items() if top_name(name) not in _TEST_SUITES}
    return offered or shipped


def _in_submodules(project: Project, shipped: Shipped) -> Shipped:
    """The packages that submodules would give, if they were at hand."""
    tree = project.tree
    submodules = [path for path, commit in tree.unread.items() if commit]
    homes = {dirname(path): dirname(name) for name, path in shipped.items()} if submodules else {}
    found = {}
    for path in submodules:
        holders = [str(each) for each in PurePosixPath(path).parents if homes.get(str(each))]
        folder, _, name = path.rpartition("/")
        if holders:
            name = homes[holders[0]] + path.removeprefix(holders[0])
        elif name.lower() != project.import_name and not (folder == "src" and not shipped):
            continue
        found[f"{name.removesuffix('.py')}/__init__.py"] = path + _UNREAD
    return found


def _code(project: Project, names: Sequence[str]) -> Shipped:
    """What ships, and the packages that are asked for, by import name or by path."""
    files = dict(shipped_from(project.tree))
    for name in names:
        start = f"{_import_name(name)}."
        if "/" in name:
            files |= placed(project, normal(name), normal(name).rpartition("/")[2])
        elif not any(f"{'.'.join(_parts(path))}.".startswith(start) for path in files):
            roots = {path.removesuffix(known).rstrip("/") for known, path in files.items()}
            files |= by_name(project, name, (*sorted(roots), *SOURCE_ROOTS, ""))
    return files


def _import_name(name: str) -> str:
    return stem(normal(name)).rpartition("/")[2] if "/" in name else name


def _parts(wheel_path: str) -> list[str]:
    top, *rest = stem(wheel_path).split("/")
    return [top.removesuffix("-stubs"), *rest]


def _add_module(modules: dict[str, ModuleFiles], wheel_path: str, path: str) -> None:
    parts = _parts(wheel_path)
    if not all(part.isidentifier() for part in parts):
        return
    is_init = parts[-1] == "__init__"
    name = ".".join(parts[:-1] if is_init else parts)
    for depth in range(1, len(parts)):
        modules.setdefault(".".join(parts[:depth]), ModuleFiles()).is_package = True
    files = modules.setdefault(name, ModuleFiles())
    if path.endswith(_UNREAD):
        files.submodule = path.removesuffix(_UNREAD)
    # A package hides a module of the same name.
    elif path.endswith(".py") and (is_init or files.source is None):
        files.source = path
    elif path.endswith(".pyi") and (is_init or files.stub is None):
        files.stub = path
    elif wheel_path.endswith(COMPILED):
        files.is_compiled = True
        if files.compiled_from is None or path.endswith(BINARIES):
            files.compiled_from = path


def left_out(project: Project, names: Sequence[str]) -> Iterator[str]:
    """Warnings of what may ship but cannot be read, and of what is read but does not ship."""
    tree = project.tree
    places = find_packages(project, names).values() if tree.unread else ()
    for path in sorted(tree.unread):
        folder, _, name = path.rpartition("/")
        is_inside = any(f"{path}/".startswith(f"{place}/") for place in places)
        is_beside = folder == "src" or name.lower() == project.import_name
        if (is_inside or is_beside) and stem(name).isidentifier():
            why = (
                "its git submodule is not at hand. Run `git submodule update --init`, "
                "and fetch that submodule's history."
                if tree.unread[path]
                else "it is a link to nothing in the project. To cover it, compare two wheels."
            )
            yield f"{tree.prefix}{path} was not checked: {why}"
    for name in unshipped(project, names) if names else ():
        yield f"{name} is checked since it is named, but the wheel of {tree.label} leaves it out."
