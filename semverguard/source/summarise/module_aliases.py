"""What a module puts into `sys.modules`, which is how an old module name is kept importable."""

import ast
from collections.abc import Callable, Iterator
from typing import NamedTuple

from semverguard.model.spelling import dotted
from semverguard.source.parsing.syntax import last_name, statements
from semverguard.source.summarise.literals import Known, evaluate
from semverguard.source.summarise.summary import Import, Opaque, Reference, Value


class Registration(NamedTuple):
    name: str  # A leading dot stands for the module's own name, and so does the empty one.
    module: Value


class Registry(NamedTuple):
    latest: Callable[[str], Value | None]  # What a name of the module is bound to.
    constant: Callable[[str], Known | None]

    def registered_by(self, node: ast.stmt) -> Iterator[Registration]:
        """By one statement, or by a loop over a table."""
        is_loop = isinstance(node, ast.For)
        for statement in statements(node.body) if isinstance(node, ast.For) else [node]:
            for key, module in self._entries(statement):
                imported = self._imported_name(module)
                row: ast.expr = ast.Tuple([key, imported or ast.Constant(None)])
                if isinstance(node, ast.For):
                    row = ast.ListComp(row, [ast.comprehension(node.target, node.iter, [], 0)])
                known = evaluate(row if is_loop else ast.List([row]), self._known)
                for name, target in known.value if known else ():
                    if isinstance(name, str):
                        yield Registration(name, _value(target, module))

    def _known(self, name: str) -> Known | None:
        return Known("") if name in ("__name__", "__package__") else self.constant(name)

    def _entries(self, node: ast.stmt) -> list[tuple[ast.expr, ast.expr]]:
        match node:
            case ast.Assign(targets, value):
                tables = (each for each in targets if isinstance(each, ast.Subscript))
                return [(each.slice, value) for each in tables if self._is_table(each.value)]
            case ast.Expr(ast.Call(ast.Attribute(table, method), given)) if self._is_table(table):
                match method, given:
                    case "setdefault", [key, value]:
                        return [(key, value)]
                    case "update", [ast.Dict(keys, values)]:
                        return [(k, v) for k, v in zip(keys, values, strict=True) if k]
        return []

    def _is_table(self, node: ast.expr) -> bool:
        first, _, rest = dotted(node).partition(".")
        match self.latest(first):
            case Import("sys", name):
                return (name, rest) in ((None, "modules"), ("modules", ""))
        return False

    def _imported_name(self, node: ast.expr) -> ast.expr | None:
        match node:
            case ast.Call(callee, [name, *_]) if last_name(callee) == "import_module":
                return name
            case ast.Subscript(table, name) if self._is_table(table):
                return name
        return None


def _value(imported: object, node: ast.expr) -> Value:
    if isinstance(imported, str):
        return Import(imported or ".")
    return Reference(dotted(node)) if dotted(node) else Opaque()
