"""What a project says about itself, in whichever file its build back end reads."""

import ast
import configparser
import re
import tomllib
import warnings
from collections import Counter
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from semverguard.trees.tree import Tree

if TYPE_CHECKING:
    from email.message import Message

POLICY_FILE = "semverguard.yaml"
PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
COMPILED = (".so", ".pyd", ".pyx")
SUFFIXES = (".py", ".pyi", *COMPILED)
UNREADABLE = object()  # An argument of `setup()` that only running it would tell.

_MUTATORS = ("append", "extend", "insert", "remove", "update", "setdefault")
_READERS = ("get", "items", "keys", "values", "copy")
_METADATA = re.compile(r"[^/]+\.dist-info/METADATA|PKG-INFO")
_FINDERS = ("find_packages", "find_namespace_packages")
_POETRY_FLOOR = re.compile(r"(?:\^|~|>=)\s*(\d+(?:\.\d+)*)")

_parse_toml = lru_cache(maxsize=8)(tomllib.loads)  # Commit after commit has the same text.


class Project:
    """The project files of one tree. Each is read when first asked for; a missing one is empty."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    @cached_property
    def pyproject(self) -> dict[str, Any]:
        return self.toml("pyproject.toml")

    @cached_property
    def code(self) -> list[str]:
        """The paths of modules, stubs and `py.typed` markers, in order."""
        return sorted(path for path in self.tree.paths if path.endswith((*SUFFIXES, "/py.typed")))

    @cached_property
    def is_wheel(self) -> bool:
        return any(path.partition("/")[0].endswith(".dist-info") for path in self.tree.paths)

    @cached_property
    def import_name(self) -> str:
        """What a package that is named after the project is called, in lower case."""
        return re.sub(r"[-_.]+", "_", self.name or "").lower()

    @cached_property
    def setup_cfg(self) -> dict[str, dict[str, str]]:
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        try:
            parser.read_string(self.text("setup.cfg"), "setup.cfg")
        except configparser.Error as error:
            raise self.tree.error(f"cannot be read: {error}. Mend it.", "setup.cfg") from error
        return {
            section: {
                key if "entry_points" in section else key.replace("-", "_"): value
                for key, value in parser[section].items()
            }
            for section in parser.sections()
        }

    @cached_property
    def setup_keywords(self) -> dict[str, Any]:
        """The literal arguments of `setup()`. `find_packages(...)` gives a dict of its own."""
        if "setup.py" not in self.tree.paths:
            return {}
        try:
            with warnings.catch_warnings(action="ignore"):
                module = ast.parse(self.tree.read("setup.py"))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return {}  # It holds no API, and old tags may have it in Python 2.
        stores = Counter(
            node.id
            for node in ast.walk(module)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        )
        changed = set(map(_changed_name, ast.walk(module)))
        constants = {
            target.id: statement.value
            for statement in ast.walk(module)
            if isinstance(statement, ast.Assign)
            for target in statement.targets
            if isinstance(target, ast.Name) and stores[target.id] == 1
        }
        calls = (node for node in ast.walk(module) if isinstance(node, ast.Call))
        setup = next((call for call in calls if _called_name(call) == "setup"), None)
        if setup is None:
            return {}
        # Settings that are added to later still hold. A list or table of one setting does not.
        spread = {getattr(word.value, "id", "") for word in setup.keywords if word.arg is None}
        fixed = {name: node for name, node in constants.items() if name not in changed - spread}
        found = _literal_arguments(setup, fixed)
        if found.get("extras_require") is UNREADABLE:
            given = _arguments(setup, fixed)["extras_require"]
            found["extras_require"] = _keyed_lists(given, module, constants, fixed)
        is_open = any(name in changed or name not in constants for name in spread)
        return found | {"**": UNREADABLE} if is_open else found

    @cached_property
    def metadata(self) -> "Message":
        """The headers of a wheel's METADATA or an sdist's PKG-INFO. Other trees have none."""
        from email.parser import HeaderParser

        return HeaderParser().parsestr(self.text(self.metadata_path or ""))

    @cached_property
    def metadata_path(self) -> str | None:
        return next(filter(_METADATA.fullmatch, self.tree.paths), None)

    def header(self, name: str) -> str | None:
        return str(self.metadata.get(name, "")) or None if self.metadata_path else None

    @cached_property
    def name(self) -> str | None:
        return _first_text(
            self.setting("project", "name"),
            self.setting("tool", "poetry", "name"),
            self.setup_cfg.get("metadata", {}).get("name"),
            self.setup_keywords.get("name"),
            self.header("Name"),
        )

    @cached_property
    def requires_python(self) -> str | None:
        poetry = _POETRY_FLOOR.search(str(self.setting("tool", "poetry", "dependencies", "python")))
        return _first_text(
            self.setting("project", "requires-python"),
            poetry and f">={poetry[1]}",
            self.setup_cfg.get("options", {}).get("python_requires"),
            self.setup_keywords.get("python_requires"),
            self.header("Requires-Python"),
        )

    def setting(self, *keys: str) -> Any:
        """A value in pyproject.toml, or None."""
        value: Any = self.pyproject
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def tool(self, dotted: str) -> Any:
        return self.setting("tool", *dotted.split("."))

    def toml(self, path: str) -> dict[str, Any]:
        try:
            return _parse_toml(self.text(path))
        except ValueError as error:  # A number of thousands of digits gives a plain one.
            line = re.search(r"at line (\d+)", str(error))
            message = f"is not valid TOML: {error}. Mend it."
            raise self.tree.error(message, path, line and int(line[1])) from error
        except RecursionError:
            raise self.tree.error("is nested too deeply. Flatten it.", path) from None

    def text(self, path: str) -> str:
        content = self.tree.read(path) if path in self.tree.paths else b""
        # Old tags have authors' names in Latin-1. Only UTF-16 would hide a setting.
        if b"\0" in content:
            raise self.tree.error("is not UTF-8, and looks like UTF-16. Save it as UTF-8.", path, 1)
        return content.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _first_text(*values: object) -> str | None:
    return next((value.strip() for value in values if isinstance(value, str) and value), None)


def _called_name(call: ast.Call) -> str:
    return str(getattr(call.func, "id", None) or getattr(call.func, "attr", ""))


def _changed_name(node: ast.AST) -> str | None:
    match node:
        case ast.Attribute(ast.Name(name), method) if method in _MUTATORS:
            return name
        case ast.Subscript(ast.Name(name), _, ast.Store()):
            return name
    return None


def _spread(keyword: ast.keyword, constants: dict[str, ast.expr]) -> dict[str, ast.expr]:
    """The arguments that `**settings` stands for."""
    node = keyword.value
    match constants.get(node.id) if isinstance(node, ast.Name) else node:
        case ast.Call(ast.Name("dict"), _, keywords):
            return {inner.arg: inner.value for inner in keywords if inner.arg}
        case ast.Dict(keys, values):
            pairs = zip(keys, values, strict=True)
            return {str(key.value): value for key, value in pairs if isinstance(key, ast.Constant)}
    return {}


def _keyed_lists(
    given: ast.expr, module: ast.Module, constants: dict[str, ast.expr], fixed: dict[str, ast.expr]
) -> Any:
    """A dictionary whose keys are all literal, though its values may be `UNREADABLE`."""
    name = given.id if isinstance(given, ast.Name) else None
    pairs: list[tuple[ast.expr | None, ast.expr | None]]
    match constants.get(name) if name else given:
        case ast.Dict(keys, values):
            pairs = list(zip(keys, values, strict=True))
        case ast.Call(ast.Name("dict"), [], keywords):
            pairs = [(ast.Constant(each.arg), each.value) for each in keywords]
        case _:
            return UNREADABLE
    for node in ast.walk(module) if name else ():
        match node:
            case ast.Subscript(ast.Name(owner), key, ast.Store()) if owner == name:
                pairs.append((key, None))
            case ast.Subscript(ast.Name(owner), _, ast.Del()) if owner == name:
                return UNREADABLE
            case ast.Attribute(ast.Name(owner), method) if owner == name and method not in _READERS:
                return UNREADABLE
    found = {}
    for entry, value in pairs:
        if not (isinstance(entry, ast.Constant) and isinstance(entry.value, str)):
            return UNREADABLE
        found[entry.value] = _literal(fixed.get(value.id) if isinstance(value, ast.Name) else value)
    return found


def _literal(node: ast.expr | None) -> Any:
    try:
        return ast.literal_eval(node) if node else UNREADABLE
    except (ValueError, TypeError):
        return UNREADABLE


def _arguments(
    call: ast.Call, constants: dict[str, ast.expr], positions: tuple[str, ...] = ()
) -> dict[str, ast.expr]:
    nodes = dict(zip(positions, call.args, strict=False))
    for keyword in call.keywords:
        nodes.update({keyword.arg: keyword.value} if keyword.arg else _spread(keyword, constants))
    return nodes


def _literal_arguments(
    call: ast.Call, constants: dict[str, ast.expr], positions: tuple[str, ...] = ()
) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, node in _arguments(call, constants, positions).items():
        value = constants.get(node.id, node) if isinstance(node, ast.Name) else node
        if isinstance(value, ast.Call) and _called_name(value) in _FINDERS:
            if not positions:
                found[name] = _literal_arguments(value, constants, ("where", "exclude", "include"))
                found[name]["namespaces"] = "namespace" in _called_name(value)
            continue
        found[name] = _literal(value)
    return found
