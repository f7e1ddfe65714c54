"""The imports that run when a module is imported, and whether the module can do without them."""

import ast
from collections.abc import Iterator

from semverguard.source.summarise import conditions
from semverguard.source.summarise.summary import Need
from semverguard.source.summarise.syntax import inner_blocks, last_name


def needs_of(
    block: list[ast.stmt], is_guarded: bool = False, is_demanded: bool = False
) -> Iterator[Need]:
    for node in block:
        if isinstance(node, ast.Import):
            yield from (
                Need(each.name, None, node.lineno, is_guarded, is_demanded) for each in node.names
            )
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            names = (None if each.name == "*" else each.name for each in node.names)
            yield from (Need(module, name, node.lineno, is_guarded, is_demanded) for name in names)
        elif isinstance(node, ast.Try) and node.handlers and all(map(_gives_up, node.handlers)):
            yield from needs_of(node.body, is_guarded, True)
        elif isinstance(node, ast.If) and conditions.tests_type_checking(node.test):
            yield from needs_of(
                node.body if isinstance(node.test, ast.UnaryOp) else node.orelse, True
            )
        else:
            for inner in inner_blocks(node):
                yield from needs_of(inner, True)


def _gives_up(handler: ast.ExceptHandler) -> bool:
    calls = (node.value for node in handler.body if isinstance(node, ast.Expr))
    exits = any(isinstance(call, ast.Call) and last_name(call.func) == "exit" for call in calls)
    return exits or any(isinstance(node, ast.Raise) for node in handler.body)
