"""Expressions that parse on any Python, but raise on an early one as the module is imported."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from semverguard.model.spelling import dotted
from semverguard.model.stdlib import ADDED_KEYWORDS
from semverguard.source.install.standard_library import first_minor
from semverguard.source.parsing.syntax import FunctionNode, last_name, walk
from semverguard.source.summarise.imports import bound_by

_GENERICS = ("dict", "frozenset", "list", "set", "tuple", "type")
_TYPES = (*_GENERICS, "bool", "bytes", "complex", "float", "int", "object", "str")
_IMPORTS = re.compile(rb"(?m)^import ([\w., \t]+)")
_DOTTED = re.compile(rb"(?<![\w.])(\w++)((?:\.\w++)+)")


class Need(NamedTuple):
    minor: int
    what: str
    line: int
    since: int = 0  # On earlier Pythons, a test of the version leads past it.


def may_use_new_names(text: bytes, lines: bytes, floor: int) -> bool:
    """Whether some lines of a file may. This only spares parsing it."""
    keywords = {word for each in ADDED_KEYWORDS.values() for word in each if each[word] > floor}
    if any(re.search(rf"\b{word} *=".encode(), lines) for word in keywords):
        return True
    modules = {}
    for clause in b",".join(_IMPORTS.findall(text)).decode().split(","):
        match clause.split():
            case [module, "as", name]:
                modules[name.encode()] = module
            case [module]:
                top = module.partition(".")[0]
                modules[top.encode()] = top
    used = {modules[top] + rest.decode() for top, rest in _DOTTED.findall(lines) if top in modules}
    return any(_first_minor_of(name)[0] > floor for name in used)


def _first_minor_of(name: str) -> tuple[int, str]:
    parts = name.split(".")
    steps = (first_minor(".".join(parts[:at]), parts[at]) for at in range(1, len(parts)))
    return max(steps, key=lambda step: step[0])


class Evaluated:
    def __init__(self, module: ast.Module) -> None:
        self._module = module
        self._annotations_wait = any(
            isinstance(node, ast.ImportFrom)
            and node.module == "__future__"
            and any(each.name == "annotations" for each in node.names)
            for node in module.body
        )

    def needs(self) -> Iterator[Need]:
        pending = list(self._roots(self._module.body))
        for node, is_type in pending:  # The list is its own queue.
            if found := self._need(node, is_type):
                yield Need(*found, getattr(node, "lineno", 1))
            if isinstance(node, ast.Subscript):
                is_type &= last_name(node.value) not in ("Annotated", "Literal")
            if not isinstance(node, ast.Lambda | ast.IfExp | ast.BoolOp):  # It may not get so far.
                is_type &= not isinstance(node, ast.Call)
                pending += ((child, is_type) for child in ast.iter_child_nodes(node))

    def _roots(self, block: list[ast.stmt]) -> Iterator[tuple[ast.AST, bool]]:
        """What importing is sure to work out, each with whether it is an annotation."""
        for node in block:
            values: list[ast.expr | None] = []
            annotations: list[ast.expr | None] = []
            if isinstance(node, ast.ClassDef):
                values = [*node.decorator_list, *node.bases]
                yield from self._roots(node.body)
            elif isinstance(node, FunctionNode):
                values = [*node.decorator_list, *node.args.defaults, *node.args.kw_defaults]
                parameters = (e for e in ast.iter_child_nodes(node.args) if isinstance(e, ast.arg))
                annotations = [node.returns, *(each.annotation for each in parameters)]
            elif isinstance(node, ast.Assign | ast.AnnAssign):
                values, annotations = [node.value], [getattr(node, "annotation", None)]
            yield from ((each, False) for each in values if each)
            if not self._annotations_wait:
                yield from ((each, True) for each in annotations if each)

    def _need(self, node: ast.AST, is_type: bool) -> tuple[int, str] | None:
        match node:
            case ast.BinOp(left, ast.BitOr(), right):
                if is_type or any(map(self._is_plain_type, (left, right))):
                    return 10, "X | Y between types"
            case ast.Subscript(ast.Name(name)) if name in _GENERICS and not self._bindings[name]:
                return 9, f"{name}[...]"
            case ast.Attribute(ctx=ast.Load()) if name := self._imported_name(node):
                return _first_minor_of(name)
            case ast.Call(callee, _, keywords) if name := self._imported_name(callee):
                added = ADDED_KEYWORDS.get(name, {})
                used = [(added[k.arg], f"{name}({k.arg}=...)") for k in keywords if k.arg in added]
                return max(used, default=None)
        return None

    def _is_plain_type(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Name):
            return node.id in _TYPES and not self._bindings[node.id]
        return isinstance(node, ast.Constant) and node.value is None

    def _imported_name(self, node: ast.expr) -> str:
        """The whole name, where the first part can only be what the module imported."""
        first, dot, rest = dotted(node).partition(".")
        if first in self._imports and self._bindings[first] == 1:
            return self._imports[first] + dot + rest
        return ""

    @cached_property
    def _imports(self) -> dict[str, str]:
        found = {}
        for node in self._module.body:
            if isinstance(node, ast.Import) or (
                isinstance(node, ast.ImportFrom) and not node.level
            ):
                for name, value in (bound_by(node, alias) for alias in node.names):
                    found[name] = f"{value.module}.{value.name}" if value.name else value.module
        return found

    @cached_property
    def _bindings(self) -> Counter[str]:
        """How often each name is bound, in any scope."""
        counts: Counter[str] = Counter()
        for node in walk(self._module):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                counts[node.id] += 1
            elif isinstance(node, ast.alias):
                # `import os.path` only binds `os` again.
                top, dot, _ = (node.asname or node.name).partition(".")
                counts[top] = max(counts[top], 1) if dot else counts[top] + 1
            elif isinstance(node, FunctionNode | ast.ClassDef):
                counts[node.name] += 1
        return counts
