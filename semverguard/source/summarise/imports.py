"""The imports that run when a module is imported, and what their handlers are for."""

import ast
from collections.abc import Container, Iterator

from semverguard.model.spelling import dotted
from semverguard.model.stdlib import BUILT_IN, is_stdlib
from semverguard.source.conventions import EXITS
from semverguard.source.parsing.syntax import inner_blocks, last_name
from semverguard.source.summarise.branches import tests_type_checking
from semverguard.source.summarise.summary import ImportStatement

_Try = ast.Try | ast.TryStar
_PYTHON_2_NAMES = {"basestring", "unicode", "unichr", "long", "xrange", "raw_input", "buffer"}
_PYTHON_2_NAMES |= {"cmp", "file", "execfile", "intern", "reduce", "reload", "StandardError"}


def imports_run_by(
    block: list[ast.stmt], is_guarded: bool = False, is_demanded: bool = False
) -> Iterator[ImportStatement]:
    for node in block:
        if isinstance(node, ast.Import):
            yield from (
                ImportStatement(each.name, None, node.lineno, is_guarded, is_demanded)
                for each in node.names
            )
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            names = (None if each.name == "*" else each.name for each in node.names)
            yield from (
                ImportStatement(module, name, node.lineno, is_guarded, is_demanded)
                for name in names
            )
        elif isinstance(node, ast.Try) and node.handlers and all(map(_gives_up, node.handlers)):
            yield from imports_run_by(node.body, is_guarded, True)
        elif isinstance(node, ast.If) and tests_type_checking(node.test):
            yield from imports_run_by(
                node.body if isinstance(node.test, ast.UnaryOp) else node.orelse, True
            )
        else:
            for inner in inner_blocks(node):
                yield from imports_run_by(inner, True)


def _gives_up(handler: ast.ExceptHandler) -> bool:
    calls = (node.value for node in handler.body if isinstance(node, ast.Expr))
    exits = any(isinstance(call, ast.Call) and last_name(call.func) in EXITS for call in calls)
    return exits or any(isinstance(node, ast.Raise) for node in handler.body)


def standard_library_handler(node: _Try) -> ast.ExceptHandler | None:
    """One that takes from the standard library what was first sought elsewhere. It always works."""
    is_own = any(getattr(statement, "level", 0) for statement in node.body)
    if is_own or node.orelse or len(node.handlers) != 1:
        return None
    sought, found = _imported(node.body), _imported(node.handlers[0].body)
    is_standard = found and all(found.values()) and not all(sought.values())
    return node.handlers[0] if is_standard and sought.keys() == found.keys() else None


def block_for_python_3(node: _Try, bound: Container[str]) -> list[ast.stmt] | None:
    """What runs on Python 3, where a `try` asks whether a built-in name exists."""
    if [dotted(handler.type) for handler in node.handlers] != ["NameError"]:
        return None
    first = node.body[0]
    value = first.value if isinstance(first, ast.Expr | ast.Assign) else None
    nodes = ast.walk(value) if value else ()
    asked = {each.id for each in nodes if isinstance(each, ast.Name) and each.id not in bound}
    if not asked.isdisjoint(_PYTHON_2_NAMES):
        return node.handlers[0].body
    is_there = len(node.body) == 1 and asked and asked <= BUILT_IN
    return node.body + node.orelse if is_there else None


def failure_flags(node: _Try, handler: ast.ExceptHandler) -> Iterator[str]:
    """Names for the error, or for a constant. Nobody relies on one that only a failure binds."""
    if (imported := _imported(node.body)) and "*" not in imported:
        for statement in handler.body:
            match statement:
                case ast.Assign([ast.Name(name)], ast.Constant() | ast.Name(handler.name)):
                    yield name


def _imported(block: list[ast.stmt]) -> dict[str, bool]:
    """Each name, and whether it is the standard library's."""
    names: dict[str, bool] = {}
    for statement in block:
        match statement:
            case ast.Import(aliases):
                names |= {each.asname or each.name: is_stdlib(f"{each.name}.") for each in aliases}
            case ast.ImportFrom(module, aliases, level):
                is_standard = not level and is_stdlib(f"{module}.")
                names |= {each.asname or each.name: is_standard for each in aliases}
    return names
