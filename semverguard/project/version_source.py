"""The version that a Python module assigns to a name, read without running it."""

import ast
import posixpath
import warnings
from collections.abc import Iterator

from semverguard.trees.tree import Tree

MAX_STEPS = 20  # Of names that lead to other names.
_STAGES = {"alpha": "a", "beta": "b", "candidate": "rc"}

_Value = str | int | tuple[str | int, ...] | None


def assigned_version(tree: Tree, path: str, name: str) -> tuple[str, str] | None:
    """The text of `name` in the module at `path`, and the file that spells it."""
    if name.encode() not in tree.read(path):
        return None  # Spares parsing a large module for each name that it might have used.
    module = _Module(tree, path)
    value, source = module.value_of(name, len(module.statements), MAX_STEPS)
    text = _spell(value) if isinstance(value, tuple) else value
    return (text, source) if isinstance(text, str) else None


def module_path(tree: Tree, stem: str) -> str | None:
    return next(
        (path for path in (f"{stem}/__init__.py", f"{stem}.py") if path in tree.paths), None
    )


class _Module:
    def __init__(self, tree: Tree, path: str) -> None:
        self._tree = tree
        self._path = path
        try:
            with warnings.catch_warnings(action="ignore"):
                body = ast.parse(tree.read(path)).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            body = []  # Where the file holds API, its reader says what is wrong.
        self.statements = list(_unconditional(body))
        self._known: dict[tuple[str, int], tuple[_Value, str]] = {}

    def value_of(self, name: str, before: int, steps: int) -> tuple[_Value, str]:
        if (name, before) not in self._known:
            found = self._look_up(name, before, steps - 1) if steps else (None, self._path)
            self._known[name, before] = found
        return self._known[name, before]

    def _look_up(self, name: str, before: int, steps: int) -> tuple[_Value, str]:
        for index in reversed(range(before)):
            match self.statements[index]:
                case ast.Assign(targets, value) if any(_is(target, name) for target in targets):
                    return self._evaluate(value, index, steps), self._path
                case ast.AnnAssign(target, _, ast.expr() as value) if _is(target, name):
                    return self._evaluate(value, index, steps), self._path
                case ast.ImportFrom() as statement:
                    for alias in statement.names:
                        if (alias.asname or alias.name) == name:
                            return self._imported(statement, alias.name, steps)
        return None, self._path

    def _imported(self, statement: ast.ImportFrom, name: str, steps: int) -> tuple[_Value, str]:
        folders = self._path.split("/")[:-1]
        relative = (statement.module or "").split(".")
        if statement.level:
            bases = [folders[: len(folders) - statement.level + 1]]
        else:
            bases = [folders[:size] for size in range(len(folders) + 1)]
        for base in bases:
            if path := module_path(self._tree, posixpath.join(*base, *relative).rstrip("/")):
                module = _Module(self._tree, path)
                return module.value_of(name, len(module.statements), steps)
        return None, self._path

    def _evaluate(self, node: ast.expr, index: int, steps: int) -> _Value:
        def parts(nodes: list[ast.expr]) -> tuple[str | int, ...] | None:
            values = [self._evaluate(part, index, steps) for part in nodes]
            plain = tuple(value for value in values if isinstance(value, str | int))
            return plain if len(plain) == len(values) and len(str(plain)) < 500 else None

        match node:
            case ast.Constant(str() | int() as value):
                return value
            case ast.Name(name):
                return self.value_of(name, index, steps)[0]
            case ast.FormattedValue(inner):
                return self._evaluate(inner, index, steps)
            case ast.Tuple(items) | ast.List(items):
                return parts(items)
            case ast.JoinedStr(items):
                return (pieces := parts(items)) and "".join(map(str, pieces))
            case ast.BinOp(ast.Name() | ast.Constant() as left, ast.Add(), right):
                return (pieces := parts([left, right])) and "".join(map(str, pieces))
            case ast.Call() | ast.BinOp(op=ast.Mod()):
                return self._formatted_tuple(node, index, steps)
        return None

    def _formatted_tuple(self, node: ast.expr, index: int, steps: int) -> _Value:
        """The tuple that `".".join(map(str, VERSION))` or `get_version(VERSION)` spells out."""
        nodes = list(ast.walk(node))
        if any(isinstance(inner, ast.Subscript) for inner in nodes):
            return None
        operands = (inner for inner in nodes if isinstance(inner, ast.Name | ast.Tuple))
        values = (self._evaluate(operand, index, steps) for operand in operands)
        return next((value for value in values if isinstance(value, tuple)), None)


def _is(target: ast.expr, name: str) -> bool:
    return isinstance(target, ast.Name) and target.id == name


def _unconditional(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Handlers are left out: what they assign is a placeholder for a missing version."""
    for statement in body:
        yield from _unconditional(statement.body) if isinstance(statement, ast.Try) else [statement]


def _spell(parts: tuple[str | int, ...]) -> str:
    """`(1, 2, 0)`, or a tuple in the manner of `sys.version_info`."""
    if "final" in parts:
        parts = parts[: parts.index("final")]
    return ".".join(_STAGES.get(str(part), str(part)).strip(".") for part in parts if part != "")
