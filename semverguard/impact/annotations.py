"""The client's annotations: uses in their own right, and a way to know an object's class."""

import ast

from semverguard.impact.expressions import Expressions
from semverguard.impact.values import (
    OTHER,
    VAGUE,
    Foreign,
    Mark,
    Value,
    instance_of,
    is_of_library,
    join,
)
from semverguard.source.parsing.syntax import last_name, parse

_QUALIFIERS = ("Annotated", "Final", "ClassVar", "Required", "NotRequired")


def annotated(expressions: Expressions, node: ast.expr, is_evaluated: bool = True) -> Value:
    """What stands for an object with this annotation."""
    access = expressions.access
    ledger = access.world.ledger
    guard = ledger.guard
    if not (is_evaluated and access.source.evaluates_annotations):
        guard = guard._replace(is_for_typing=True)
    with ledger.under(guard):
        return _meaning(expressions, node)


def _meaning(expressions: Expressions, node: ast.expr) -> Value:
    match node:
        case ast.Constant(value=str()):
            inner = _unquoted(node)
            return annotated(expressions, inner, is_evaluated=False) if inner else OTHER
        case ast.Constant(value=None):
            return Mark.NONE
        case ast.Name(name) if declared := expressions.frame.type_of(name):
            return instance_of(declared)
        case ast.BinOp(op=ast.BitOr()):
            return join(_meaning(expressions, node.left), _meaning(expressions, node.right))
        case ast.Subscript():
            return _generic(expressions, node)
        case ast.List() | ast.Tuple():
            meanings = [_meaning(expressions, item) for item in node.elts]
            return VAGUE if any(map(is_of_library, meanings)) else OTHER
    return instance_of(expressions.value(node))


def _generic(expressions: Expressions, node: ast.Subscript) -> Value:
    head = expressions.value(node.value)
    expressions.access.give_types(head, node)
    name = head.name.rpartition(".")[2] if isinstance(head, Foreign) else last_name(node.value)
    items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    types = items[: 0 if name == "Literal" else 1 if name in _QUALIFIERS else None]
    for other in items[len(types) :]:
        expressions.value(other)
    meanings = [_meaning(expressions, item) for item in types]
    if name in ("Optional", "Union", *_QUALIFIERS):
        result: Value | None = None
        for meaning in meanings:
            result = join(result, meaning)
        return result or OTHER
    if name in ("type", "Type") and len(meanings) == 1:
        return getattr(meanings[0], "cls", meanings[0])
    return instance_of(head)


def _unquoted(node: ast.Constant) -> ast.expr | None:
    """The annotation inside the quotes, with every part placed where the string is."""
    try:
        [statement] = parse(f"({node.value!s}\n)").body
    except (SyntaxError, ValueError):
        return None
    for part in ast.walk(statement):
        if isinstance(part, ast.expr):
            part.lineno, part.col_offset, part.end_lineno = node.lineno, node.col_offset, None
    return statement.value if isinstance(statement, ast.Expr) else None
