"""Imports packages and writes their API as JSON: the subprocess of `--inspect` and `--confirm`.

This runs in the inspected package's interpreter, so it may use the standard library alone. The
driver copies it into a scratch folder, with its helper modules and a request.
"""

import ast
import importlib
import json
import os
import pkgutil
import sys
import traceback
import types
import warnings
from collections import deque
from collections.abc import Iterator
from fnmatch import fnmatchcase
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

from .classes import Classes, is_standard
from .members import Describer, Json, is_class, peek
from .probe import OnlyFrom, is_there

_NOT_API = ("tests", "conftest", "setup")
_MISSING = object()


class Walker:
    """Finds every module and class under each of its public names."""

    def __init__(self, request: Json, progress: Path) -> None:
        self.scopes: dict[str, Json] = {}
        self.failures: dict[str, Json] = {}
        self._folders: list[str] = request["folders"]
        self._packages: list[str] = request["packages"]
        self._private: list[str] = request.get("private", [])
        self._only: set[str] | None = set(request["modules"]) if "modules" in request else None
        self._describer = Describer(self._packages)
        self._classes = Classes(self._describer, request["dunders"], request["library_dunder"])
        self._progress = progress

    def walk(self) -> None:
        """Each module is described once: under its own name, or else its shortest alias."""
        queue: deque[tuple[str, types.ModuleType]] = deque()
        for package in self._packages:
            try:
                queue.append((package, self._named(package)))
            except BaseException as error:
                self.failures[package] = self._failure(error)
        aliases: deque[tuple[str, types.ModuleType]] = deque()
        homes: dict[types.ModuleType, str] = {}
        while queue or aliases:
            path, module = (queue or aliases).popleft()
            if homes.setdefault(module, path) != path:
                parent, _, name = path.rpartition(".")
                if parent in self.scopes and name in self.scopes[parent]["members"]:
                    self.scopes[parent]["members"][name]["origin"] = homes[module]
                continue
            self._progress.write_text(f"{path} is imported", encoding="utf-8")
            self.scopes[path], children = self._module(path, module)
            for name, child in children.items():
                if is_class(child):
                    self.scopes.update(self._classes.scopes(f"{path}.{name}", child))
                elif self.scopes[path]["members"][name].get("role") == "module alias":
                    aliases.append((f"{path}.{name}", child))
                else:
                    queue.append((f"{path}.{name}", child))

    def _named(self, name: str) -> types.ModuleType:
        """A module that the user named, which may be a mere attribute of its parent."""
        parent, _, last = name.rpartition(".")
        try:
            return self._load(name)
        except ModuleNotFoundError:
            bound = peek(sys.modules.get(parent), last)
            if not isinstance(bound, types.ModuleType):
                raise
            return bound

    def _load(self, name: str) -> types.ModuleType:
        self._progress.write_text(name, encoding="utf-8")  # For the driver, should this crash.
        module = importlib.import_module(name)
        self._progress.write_text(f"{name} is imported", encoding="utf-8")
        return module

    def _failure(self, error: BaseException) -> Json:
        failure: Json = {
            "error": f"{type(error).__name__}: {error}".splitlines()[0].removesuffix(": "),
            "is_import_error": isinstance(error, ImportError),
            "missing": error.name if isinstance(error, ModuleNotFoundError) else None,
        }
        for frame in traceback.extract_tb(error.__traceback__):
            for folder in filter(Path(frame.filename).is_relative_to, self._folders):
                file = Path(frame.filename).relative_to(folder).as_posix()
                failure |= {"file": file, "line": frame.lineno or 1}
        return failure

    def _module(self, path: str, module: types.ModuleType) -> tuple[Json, dict[str, Any]]:
        listed = peek(module, "__all__")
        has_all = isinstance(listed, list | tuple | set | frozenset)
        visible = {name for name in dir(module) if not name.startswith("_")}
        public = set(listed) if has_all else visible - self._plain_imports(module)
        members: dict[str, Json] = {}
        children: dict[str, Any] = {}
        for name in sorted(name for name in public if isinstance(name, str)):
            value = _attribute(module, name)
            if value is _MISSING:
                members[name] = {"kind": "name"}
            elif has_all or self._is_exported(path, name, value):
                members[name] = self._describer.value(value)
                if self._has_scope(value):
                    children[name] = value
                if members[name]["kind"] == "module" and not _is_submodule(module, name, value):
                    members[name]["role"] = "module alias"
        for name, submodule in self._submodules(path, module):
            if name not in members or members[name]["kind"] in ("name", "module"):
                members[name] = {"kind": "module"}
            if submodule and members[name]["kind"] != "class":
                children[name] = submodule
        importable = {name: {"kind": "name"} for name in visible - members.keys()}
        scope = {"form": "module", "members": members, "has_all": has_all, "importable": importable}
        return scope, children

    def _plain_imports(self, module: types.ModuleType) -> set[str]:
        """Names that the module's source imports for its own use."""
        try:
            tree = ast.parse(Path(peek(module, "__file__")).read_bytes())
        except (OSError, TypeError, ValueError, SyntaxError):  # It is compiled, or generated.
            return set()
        names = set()
        library = module.__name__.partition(".")[0]  # Not among the packages, if this is an alias.
        for node in _top_level(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                is_relative = getattr(node, "level", 0)
                for alias in node.names:
                    top = (getattr(node, "module", None) or alias.name).partition(".")[0]
                    is_ours = is_relative or top == library or self._describer.is_ours(top)
                    if alias.asname != alias.name and not (is_ours and peek(module, "__path__")):
                        names.add(alias.asname or alias.name.partition(".")[0])
        # An import may have failed, or been replaced by a definition.
        return {n for n in names if peek(peek(module, n), "__module__") != module.__name__}

    def _is_exported(self, path: str, name: str, value: object) -> bool:
        if isinstance(value, types.ModuleType):
            origin = peek(value, "__name__")
            is_part = self._describer.is_ours(origin) and origin not in self._packages
            return is_part and not self._is_private(path, name)
        home = peek(value, "__module__") if callable(value) else None
        if (
            self._only is not None
            and home not in (None, "builtins")
            and not self._describer.is_ours(home)
        ):
            return False  # Compiled code has no imports to read, but they show.
        return type(value).__name__ not in ("TypeVar", "ParamSpec", "TypeVarTuple", "_Feature")

    def _is_private(self, path: str, name: str) -> bool:
        if self._only is not None:  # The source has told which modules are public.
            return f"{path}.{name}" not in self._only
        return name in _NOT_API or any(
            fnmatchcase(f"{path}.{name}", each) for each in self._private
        )

    def _has_scope(self, value: object) -> bool:
        if isinstance(value, types.ModuleType):
            return self._describer.is_ours(peek(value, "__name__"))
        return is_class(value) and not is_standard(value)

    def _submodules(
        self, path: str, module: types.ModuleType
    ) -> Iterator[tuple[str, types.ModuleType | None]]:
        visible = set(dir(module))
        for name, is_own in sorted(_importable_names(module).items()):
            if name.startswith(("_", "test_")) or not name.isidentifier():
                continue
            if self._is_private(path, name):
                continue
            dotted = f"{module.__name__}.{name}"
            bound = peek(module, name) if name in visible else None
            if isinstance(bound, types.ModuleType) and self._has_scope(bound):
                yield name, bound
                continue
            was_deleted = dotted in sys.modules and not (name in visible or name in vars(module))
            if was_deleted or not is_own:
                continue
            try:
                yield name, self._load(dotted)
            except BaseException as error:  # Scripts call sys.exit, and test helpers skip.
                self.failures[f"{path}.{name}"] = self._failure(error)
                yield name, None


def _attribute(module: types.ModuleType, name: str) -> object:
    try:
        return getattr(module, name)
    except Exception:  # A lazy name may need something that is not installed.
        return _MISSING


def _importable_names(module: types.ModuleType) -> dict[str, bool]:
    """What `import` finds in a package, and whether it lies in the package's own folder."""
    file = peek(module, "__file__")
    names: dict[str, bool] = {}
    for folder in peek(module, "__path__") or ():
        is_own = not isinstance(file, str) or Path(folder) == Path(file).parent
        for found in pkgutil.iter_modules([str(folder)]):
            names[found.name] = is_own or names.get(found.name, False)
    return names


def _is_submodule(module: types.ModuleType, name: str, value: object) -> bool:
    return sys.modules.get(f"{module.__name__}.{name}") is value


def _top_level(tree: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(tree):
        yield node
        if isinstance(node, ast.If | ast.Try | ast.With | ast.ExceptHandler):
            yield from _top_level(node)


def main() -> None:
    folder = Path(__file__).parent
    request = json.loads((folder / "request.json").read_bytes())
    sys.path[:0] = request["folders"]
    sys.path += request.get("dependencies", ())
    if "own" in request:
        sys.meta_path.insert(0, OnlyFrom(request["folders"][0], request["own"]))
    warnings.simplefilter("ignore")
    answer: Json = {"extension_suffixes": EXTENSION_SUFFIXES}
    if "asked" in request:
        (folder / "progress").write_text("a name is asked for", encoding="utf-8")
        answer["presence"] = {name: is_there(name, way) for name, way in request["asked"].items()}
    else:
        walker = Walker(request, folder / "progress")
        walker.walk()
        answer |= {"scopes": walker.scopes, "failures": walker.failures}
    text = json.dumps(answer, ensure_ascii=False)
    if "own" in request:  # Each side lies in another folder, which is no change.
        text = text.replace(json.dumps(request["folders"][0], ensure_ascii=False)[1:-1], "...")
    (folder / "answer.json").write_bytes(text.encode(errors="replace"))
    os._exit(0)  # The package's threads and exit handlers could keep the process alive.


if __name__ == "__main__":
    main()
