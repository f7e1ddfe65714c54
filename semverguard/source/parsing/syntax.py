"""Small questions about syntax trees."""

import ast
import sys
import warnings
from collections.abc import Iterable, Iterator

from semverguard.source.parsing.fstrings import without_new_fstrings

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_COMPOUND: set[type] = {ast.If, ast.For, ast.While, ast.AsyncFor, ast.With, ast.AsyncWith}
_COMPOUND |= {ast.Try, ast.TryStar, ast.Match}


def parse(source: bytes | str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source)


def parse_definitions(source: bytes) -> ast.Module:
    """For those who need not look into f-strings, so that Python 3.11 can take the newer ones."""
    try:
        return parse(source)
    except SyntaxError as error:
        if sys.version_info >= (3, 12):
            raise
        try:
            source = without_new_fstrings(source, parse)
        except SyntaxError:
            raise error from None
    return parse(source)


def lines_at(source: bytes, offsets: Iterable[int]) -> Iterator[int]:
    """The line of each offset, which come in order."""
    line, counted = 1, 0
    for offset in offsets:
        line += source.count(b"\n", counted, offset)
        counted = offset
        yield line


def uncast(node: ast.expr | None) -> ast.expr | None:
    """`cast(T, value)` is that value."""
    while isinstance(node, ast.Call) and last_name(node.func) == "cast" and len(node.args) == 2:
        node = node.args[1]
    return node


def last_name(node: ast.AST | None) -> str:
    if isinstance(node, ast.Name):
        return node.id
    return node.attr if isinstance(node, ast.Attribute) else ""


def text_of(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def inner_blocks(statement: ast.stmt) -> list[list[ast.stmt]]:
    """The blocks of a compound statement that run in the same scope."""
    if isinstance(statement, ast.If | ast.For | ast.While | ast.AsyncFor):
        return [statement.body, statement.orelse]
    if isinstance(statement, ast.With | ast.AsyncWith):
        return [statement.body]
    if isinstance(statement, ast.Try | ast.TryStar):
        handlers = (handler.body for handler in statement.handlers)
        return [statement.body, *handlers, statement.orelse, statement.finalbody]
    return [case.body for case in statement.cases] if isinstance(statement, ast.Match) else []


def statements(block: list[ast.stmt]) -> list[ast.stmt]:
    """Every statement of a scope, outer ones first."""
    found = list(block)
    for statement in found:
        if type(statement) in _COMPOUND:
            for inner in inner_blocks(statement):
                found += inner  # The list is its own queue.
    return found


def children(node: ast.AST) -> list[ast.AST]:
    """Like `ast.iter_child_nodes`, but quicker, and without the `Load` or `Store` of a name."""
    found: list[ast.AST] = []
    if type(node) is ast.Name or type(node) is ast.Constant:
        return found
    for field in node._fields:
        value = getattr(node, field, None)
        if type(value) is list:
            found += [each for each in value if isinstance(each, ast.AST)]
        elif value is not None and field != "ctx" and isinstance(value, ast.AST):
            found.append(value)
    return found


def walk(root: ast.AST) -> list[ast.AST]:
    """Like `ast.walk`, by way of `children`."""
    found = [root]
    for node in found:
        found += children(node)  # The list is its own queue.
    return found


def nodes_in_scope(root: ast.AST) -> Iterator[ast.AST]:
    """Like `walk`, but without looking into nested functions and classes."""
    pending = children(root)
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, SCOPES):
            pending += children(node)


def targets_of(statement: ast.stmt) -> list[ast.expr]:
    match statement:
        case ast.Assign(targets=targets):
            return targets
        case ast.AnnAssign(target=target, value=ast.expr()) | ast.For(target=target):
            return [target]
        case ast.With(items=items):
            return [item.optional_vars for item in items if item.optional_vars]
    return []


def leaves(target: ast.expr) -> list[ast.expr]:
    """The single targets of an assignment, however they are nested."""
    if isinstance(target, ast.Tuple | ast.List):
        return [leaf for item in target.elts for leaf in leaves(item)]
    return leaves(target.value) if isinstance(target, ast.Starred) else [target]
