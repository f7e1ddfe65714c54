"""Cutting uses out of a client's source, so that they can be run without the rest of it."""

import ast
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

Experiment = dict[str, Any]  # What `replay.py` runs.


class Spot(NamedTuple):
    line: int
    column: int


class ClientFile:
    def __init__(self, path: Path, library: str) -> None:
        with warnings.catch_warnings(action="ignore"):
            self._tree = ast.parse(path.read_bytes())
        self._library = library
        own = {node: (name, code) for node, name, code in self._import_lines()}
        aliases = (node for node in ast.walk(self._tree) if isinstance(node, ast.alias))
        # A name that another import binds too may not be the library's where it is used.
        shared = {node.asname or node.name for node in aliases if node not in own}
        self._imports = {name: code for name, code in own.values() if name not in shared}
        self._calls = {n.func: n for n in ast.walk(self._tree) if isinstance(n, ast.Call)}

    def experiments(self) -> Iterator[tuple[Spot, Experiment]]:
        """Each import of the library, and each chain of names that starts at one."""
        for node, _, code in self._import_lines():
            yield _spot(node), {"run": code}
        for node in ast.walk(self._tree):
            root = node
            while isinstance(root, ast.Attribute):
                root = root.value
            if not (isinstance(root, ast.Name) and root.id in self._imports):
                continue
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                holder = ast.unparse(node.value) if isinstance(node, ast.Attribute) else ""
                given = f"{self._imports[root.id]}\n{holder}"
                yield _spot(node), {"given": given, "read": ast.unparse(node), **self._call(node)}

    def on_named_class(self, spot: Spot, symbol: str) -> Experiment:
        """The use at a spot, made on the class or module that the report names."""
        experiment: Experiment = {"member": symbol}
        for node in ast.walk(self._tree):
            if isinstance(node, ast.expr | ast.stmt) and _spot(node) == spot:
                if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                    return experiment | {"override": _header(node)}
                if isinstance(node, ast.ClassDef):
                    return experiment | {"defines": [getattr(n, "name", "") for n in node.body]}
                if isinstance(node, ast.Name | ast.Attribute):
                    experiment |= self._call(node)
        return experiment

    def _call(self, callee: ast.expr) -> Experiment:
        call = self._calls.get(callee)
        if call is None:
            return {}
        plain = [each for each in call.args if not isinstance(each, ast.Starred)]
        keywords = [each.arg for each in call.keywords if each.arg]
        unpacks = len(plain) + len(keywords) < len(call.args) + len(call.keywords)
        passes_self = bool(plain) and ast.unparse(plain[0]) == "self"
        is_unbound = passes_self and not ast.unparse(callee).startswith(("super(", "self."))
        shape = {"positional": len(plain), "keywords": keywords, "unpacks": unpacks}
        return {"call": shape | {"unbound": is_unbound and isinstance(callee, ast.Attribute)}}

    def _import_lines(self) -> Iterator[tuple[ast.AST, str, str]]:
        """Where to point, the name that is bound, and a statement that imports only that."""
        for node in ast.walk(self._tree):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    if alias.name.partition(".")[0] == self._library:
                        yield alias, alias.asname or self._library, f"import {ast.unparse(alias)}"
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                if node.module.partition(".")[0] != self._library:
                    continue
                yield node, "", f"import {node.module}"
                for alias in node.names:
                    code = f"from {node.module} import {ast.unparse(alias)}"
                    yield alias, alias.asname or alias.name, code


def _spot(node: Any) -> Spot:
    if isinstance(node, ast.Attribute) and node.end_lineno and node.end_col_offset:
        return Spot(node.end_lineno, node.end_col_offset - len(node.attr) + 1)
    return Spot(node.lineno, node.col_offset + 1)


def _header(function: ast.FunctionDef | ast.AsyncFunctionDef) -> str:
    """A function with the same parameters, and nothing that needs the client."""
    arguments = ast.parse(ast.unparse(function)).body[0].args  # type: ignore[attr-defined]
    arguments.defaults = [ast.Constant(None)] * len(arguments.defaults)
    arguments.kw_defaults = [each and ast.Constant(None) for each in arguments.kw_defaults]
    for node in ast.walk(arguments):
        if isinstance(node, ast.arg):
            node.annotation = None
    return f"lambda {ast.unparse(arguments)}: None"
