"""What a project says about itself, in whichever file its build back end reads."""

import ast
import configparser
import re
import tomllib
import warnings
from collections import Counter
from functools import cached_property
from typing import Any

from semverguard.trees.tree import Tree

POLICY_FILE = "semverguard.yaml"
PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_METADATA = re.compile(r"[^/]+\.dist-info/METADATA|PKG-INFO")
_FINDERS = ("find_packages", "find_namespace_packages")
_POETRY_FLOOR = re.compile(r"(?:\^|~|>=)\s*(\d+(?:\.\d+)*)")


class Project:
    """The project files of one tree. Each is read when first asked for; a missing one is empty."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    @cached_property
    def pyproject(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self._text("pyproject.toml"))
        except tomllib.TOMLDecodeError as error:
            line = re.search(r"at line (\d+)", str(error))
            message = f"is not valid TOML: {error}. Mend it."
            raise self.tree.error(message, "pyproject.toml", line and int(line[1])) from error
        except RecursionError:
            raise self.tree.error("is nested too deeply. Flatten it.", "pyproject.toml") from None

    @cached_property
    def setup_cfg(self) -> dict[str, dict[str, str]]:
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        try:
            parser.read_string(self._text("setup.cfg"), "setup.cfg")
        except configparser.Error as error:
            raise self.tree.error(f"cannot be read: {error}. Mend it.", "setup.cfg") from error
        return {
            section: {key.replace("-", "_"): value for key, value in parser[section].items()}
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
        constants = {
            target.id: statement.value
            for statement in ast.walk(module)
            if isinstance(statement, ast.Assign)
            for target in statement.targets
            if isinstance(target, ast.Name) and stores[target.id] == 1
        }
        calls = (node for node in ast.walk(module) if isinstance(node, ast.Call))
        setup = next((call for call in calls if _called_name(call) == "setup"), None)
        return _literal_arguments(setup, constants) if setup else {}

    @cached_property
    def metadata(self) -> dict[str, str]:
        """The headers of a wheel's METADATA or an sdist's PKG-INFO, with lower-case keys."""
        path = next(filter(_METADATA.fullmatch, self.tree.paths), None)
        if path is None:
            return {}
        from email.parser import HeaderParser

        headers = HeaderParser().parsestr(self._text(path))
        return {key.lower(): str(value) for key, value in headers.items()}

    @cached_property
    def name(self) -> str | None:
        return _first_text(
            self.setting("project", "name"),
            self.setting("tool", "poetry", "name"),
            self.setup_cfg.get("metadata", {}).get("name"),
            self.setup_keywords.get("name"),
            self.metadata.get("name"),
        )

    @cached_property
    def requires_python(self) -> str | None:
        poetry = _POETRY_FLOOR.search(str(self.setting("tool", "poetry", "dependencies", "python")))
        return _first_text(
            self.setting("project", "requires-python"),
            poetry and f">={poetry[1]}",
            self.setup_cfg.get("options", {}).get("python_requires"),
            self.setup_keywords.get("python_requires"),
            self.metadata.get("requires-python"),
        )

    def setting(self, *keys: str) -> Any:
        """A value in pyproject.toml, or None."""
        value: Any = self.pyproject
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def _text(self, path: str) -> str:
        present = path in self.tree.paths
        return self.tree.read(path).decode("utf-8-sig", "replace") if present else ""


def _first_text(*values: object) -> str | None:
    return next((value.strip() for value in values if isinstance(value, str) and value), None)


def _called_name(call: ast.Call) -> str:
    return str(getattr(call.func, "id", None) or getattr(call.func, "attr", ""))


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


def _literal_arguments(
    call: ast.Call, constants: dict[str, ast.expr], positions: tuple[str, ...] = ()
) -> dict[str, Any]:
    nodes = dict(zip(positions, call.args, strict=False))
    for keyword in call.keywords:
        nodes.update({keyword.arg: keyword.value} if keyword.arg else _spread(keyword, constants))
    found: dict[str, Any] = {}
    for name, node in nodes.items():
        value = constants.get(node.id, node) if isinstance(node, ast.Name) else node
        if isinstance(value, ast.Call) and _called_name(value) in _FINDERS:
            if not positions:
                found[name] = _literal_arguments(value, constants, ("where", "exclude", "include"))
            continue
        try:
            found[name] = ast.literal_eval(value)
        except (ValueError, TypeError):
            continue
    return found
