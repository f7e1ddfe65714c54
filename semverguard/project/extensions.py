"""The compiled modules that a project's build files declare. None of those files is run."""

import ast
import posixpath
import re
import warnings
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from semverguard.project.files import PROJECT_FILES, Project
from semverguard.project.selection import is_accessory, join, normal, table, texts
from semverguard.trees.tree import NATIVE_SOURCES, Tree

_SCRIPTS = ("setup.py", "build.py", "hatch_build.py", "pdm_build.py", "setupinfo.py")
_MESON_CALL = re.compile(r"\bextension_module\s*\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)")
_MESON_KEYWORD = re.compile(r"\b(?!sources)\w+\s*:")
_CMAKE_CALL = re.compile(
    r"(?i)\b(?:(?:pybind11|nanobind)_add_module|python\d?_add_library)\s*\(\s*\"?([^\s)\"]+)"
)
_COMMENT = re.compile(r"(?m)(?:^|(?<=\s))#.*")
_STRING = re.compile(r"'([^'\n]*)'")


class Extension(NamedTuple):
    name: str  # Empty where it is computed.
    declared_in: str
    sources: tuple[str, ...] = ()  # Empty where they are computed, or not all in the tree.
    is_placed: bool = True  # Else only the last part of its dotted name is known.
    is_rust: bool = False


@lru_cache(maxsize=4)
def extensions_of(tree: Tree) -> tuple[Extension, ...]:
    project = Project(tree)
    if project.is_wheel or not has_native_code(tree):
        return ()
    found = [*_in_pyproject(project), *_of_maturin(project)]
    for path in own_files(tree, (*_SCRIPTS, "meson.build", "CMakeLists.txt")):
        name = path.rpartition("/")[2]
        if path in _SCRIPTS:
            found += _in_script(project, path)
        elif name == "meson.build":
            found += _in_meson(project, path)
        elif name == "CMakeLists.txt":
            found += _in_cmake(project, path)
    return tuple(found)


def has_native_code(tree: Tree) -> bool:
    """Or a submodule that may hold some."""
    return any(path.endswith(NATIVE_SOURCES) for path in tree.paths) or any(tree.unread.values())


def can_compile(project: Project) -> bool:
    """Whether its build runs a program that may compile modules."""
    paths = project.tree.paths
    return any(name in paths for name in (*_SCRIPTS, "meson.build", "CMakeLists.txt"))


def own_files(tree: Tree, suffixes: tuple[str, ...]) -> list[str]:
    """But for those of its tests, docs and examples, and of the Python projects that it vendors."""
    homes = (path.rpartition("/") for path in tree.paths if path.endswith(PROJECT_FILES))
    vendored = tuple(
        f"{folder}/"
        for folder, _, name in homes
        if folder and name in PROJECT_FILES
        if f"{folder}/__init__.py" not in tree.paths and f"{folder}/Cargo.toml" not in tree.paths
    )
    paths = (path for path in tree.paths if path.endswith(suffixes))
    return [path for path in paths if not (path.startswith(vendored) or serves_the_project(path))]


def serves_the_project(path: str) -> bool:
    """Whether a file is among the tests, docs or examples."""
    folders = path.split("/")[:-1] or [""]
    folders = [name.lstrip("_") for name in folders]
    return is_accessory(folders[0]) or not {"tests", "test", "benches", "examples"}.isdisjoint(
        folders
    )


@lru_cache(maxsize=4)
def cythonized(tree: Tree) -> list[str]:
    """Patterns for how the paths end of the `.py` files that the build gives to Cython."""
    project = Project(tree)
    scripts = b" ".join(
        tree.read(name) for name in (*_SCRIPTS, "meson.build") if name in tree.paths
    )
    requires = str(project.setting("build-system", "requires"))
    if b"cython" not in scripts.lower() and "cython" not in requires.lower():
        return []
    named = map(bytes.decode, re.findall(rb"""["']([\w./*-]*[\w*]\.py)["']""", scripts))
    patterns = [normal(p).replace("**/", "") for p in named if "version" not in p and "__" not in p]
    declared = [f"{path.removesuffix('.pxd')}.py" for path in tree.paths if path.endswith(".pxd")]
    return [*patterns, *declared] if patterns else ["*"]  # A script may work the names out.


def is_cythonized(project: Project, path: str) -> bool:
    """Whether the build gives this `.py` file to Cython."""
    return any(fnmatchcase(f"/{path}", f"*/{pattern}") for pattern in cythonized(project.tree))


def _present(project: Project, paths: Iterable[str]) -> tuple[str, ...]:
    """The sources, if all are there. Where Cython makes one, its input stands in."""
    found = []
    for path in map(normal, paths):
        stem = path.rpartition(".")[0]
        inputs = (f"{stem}.pyx", f"{stem}.pyx.in", f"{stem}.pyx.tp", path)
        found.append(next((each for each in inputs if each in project.tree.paths), ""))
    return tuple(found) if all(found) else ()


def _in_pyproject(project: Project) -> Iterator[Extension]:
    for entry in _tables(project.tool("setuptools.ext-modules")):
        sources = _present(project, texts(entry.get("sources")))
        yield Extension(str(entry.get("name", "")), "pyproject.toml", sources)
    for entry in _tables(project.tool("setuptools-rust.ext-modules")):
        for name in texts(entry.get("target")):
            yield Extension(name, "pyproject.toml", is_rust=True)


def _tables(value: object) -> list[dict[str, object]]:
    return list(map(table, value)) if isinstance(value, list) else []


def _of_maturin(project: Project) -> Iterator[Extension]:
    settings = table(project.tool("maturin"))
    is_maturin = str(project.setting("build-system", "build-backend")).startswith("maturin")
    if not (is_maturin or settings) or settings.get("bindings") == "bin":
        return
    path = normal(settings.get("manifest-path") or "Cargo.toml")
    manifest = project.toml(path)
    if "lib" in manifest or join(posixpath.dirname(path), "src/lib.rs") in project.tree.paths:
        crate = table(manifest.get("lib")).get("name") or table(manifest.get("package")).get("name")
        name = str(settings.get("module-name") or crate or project.import_name).replace("-", "_")
        yield Extension(name, path, is_placed="." in name, is_rust=True)


def _in_script(project: Project, path: str) -> Iterator[Extension]:
    """Calls of `Extension`, and of its subclasses such as `Pybind11Extension`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(project.tree.read(path))))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        callee = str(getattr(call.func, "id", None) or getattr(call.func, "attr", ""))
        if callee.endswith("Extension"):
            given = dict(zip(("name", "sources"), call.args, strict=False))
            given |= {keyword.arg or "": keyword.value for keyword in call.keywords}
            name = "".join(_literals(given.get("name") or given.get("target"))).replace("/", ".")
            is_rust = callee == "RustExtension"
            sources = () if is_rust else _present(project, _literals(given.get("sources")))
            is_placed = "." in name or "ext_package" not in project.setup_keywords
            yield Extension(name, path, sources, is_placed, is_rust)


def _literals(node: ast.expr | None) -> list[str]:
    try:
        return texts(ast.literal_eval(node)) if node else []
    except (ValueError, TypeError):
        return []


def _in_meson(project: Project, path: str) -> Iterator[Extension]:
    for arguments in _MESON_CALL.findall(_COMMENT.sub("", project.text(path))):
        first, _, rest = arguments.partition(",")
        name = _STRING.fullmatch(first.strip())
        folder = re.search(r"\bsubdir\s*:\s*'([\w/]+)'\s*(,|$)", rest)
        listed = _MESON_KEYWORD.split(rest)[0]
        is_literal = set(re.findall(r"\w+", _STRING.sub("", listed))) <= {"files", "sources"}
        is_whole = is_literal and "sources" not in rest.removeprefix(listed)
        files = (join(posixpath.dirname(path), each) for each in _STRING.findall(listed))
        dotted = join(folder[1] if folder else "", name[1]).replace("/", ".") if name else ""
        sources = _present(project, files) if is_whole else ()
        yield Extension(dotted, path, sources, bool(folder) or "subdir" not in rest)


def _in_cmake(project: Project, path: str) -> Iterator[Extension]:
    """Other commands add sources to a target, and install it, so only its name is taken."""
    for name in _CMAKE_CALL.findall(_COMMENT.sub("", project.text(path))):
        yield Extension(name if name.isidentifier() else "", path, is_placed=False)
