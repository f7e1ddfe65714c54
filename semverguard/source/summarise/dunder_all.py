"""`__all__`, in all the ways that it is built."""

import ast

from semverguard.model.spelling import dotted
from semverguard.source.parsing.search import Search
from semverguard.source.parsing.syntax import FunctionNode, last_name
from semverguard.source.summarise.expressions import Expressions
from semverguard.source.summarise.summary import DunderAll

_CONVERSIONS = ("list", "tuple", "sorted", "set", "frozenset")


def extend(listing: DunderAll, node: ast.expr, at: int, expressions: Expressions) -> None:
    """Add the names of an expression that stands for a list of them."""
    match node:
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
            for item in items:
                if isinstance(item, ast.Starred):
                    extend(listing, item.value, at, expressions)
                else:
                    append(listing, item, expressions)
        case ast.BinOp(left=left, op=ast.Add() | ast.BitOr(), right=right):
            extend(listing, left, at, expressions)
            extend(listing, right, at, expressions)
        case ast.IfExp(body=body, orelse=orelse):
            extend(listing, body, at, expressions)
            extend(listing, orelse, at, expressions)
        case (
            ast.Subscript(value=inner, slice=ast.Slice(lower=None, upper=None))
            | ast.Call(func=ast.Attribute(value=inner, attr="copy" | "keys"))
        ):
            extend(listing, inner, at, expressions)
        case ast.Call(func=callee, args=[inner]) if dotted(callee) in _CONVERSIONS:
            extend(listing, inner, at, expressions)
        case ast.Name(id="__all__"):
            pass  # What it holds so far is already there.
        case _:
            known = expressions.known(node)
            value = known.value if known else None
            if isinstance(value, list | tuple | set | frozenset | dict):
                listing.names += sorted(name for name in value if isinstance(name, str))
                listing.complete &= all(isinstance(name, str) for name in value)
            elif name := dotted(node):
                listing.borrowed.append((name, at))
            else:
                listing.complete = False


def append(listing: DunderAll, node: ast.expr, expressions: Expressions) -> None:
    name = _name(node, expressions)
    if name is None:
        listing.complete = False
    else:
        listing.names.append(name)


def call_method(listing: DunderAll, call: ast.Call, at: int, expressions: Expressions) -> None:
    """`__all__.extend(...)` and the like."""
    match last_name(call.func), call.args:
        case "extend" | "update", [names]:
            extend(listing, names, at, expressions)
        case "append" | "add" | "insert", [*_, name]:
            append(listing, name, expressions)
        case "remove" | "discard", [name] if text := _name(name, expressions):
            listing.removed.append(text)


def grows_in_a_function(module: ast.Module, search: Search) -> bool:
    """Whether a function, such as an `@export` decorator, adds to the module's own."""
    top = set(module.body)
    nodes = search.nodes(
        module, "__all__", skip=lambda node: node in top and not isinstance(node, FunctionNode)
    )
    return any(
        dotted(node) in ("__all__.append", "__all__.extend")
        or (isinstance(node, ast.AugAssign) and dotted(node.target) == "__all__")
        for node in nodes
    )


def writes_to_any(function: FunctionNode, search: Search) -> bool:
    """Whether it may add to the `__all__` of some module, such as its caller's."""
    for node in search.nodes(function, "__all__"):
        match node:
            case (
                ast.Attribute(ast.Attribute(_, "__all__"), "append" | "extend")
                | ast.Attribute(_, "__all__", ast.Store())
                | ast.Constant("__all__")
            ):
                return True
    return False


def _name(node: ast.expr, expressions: Expressions) -> str | None:
    if isinstance(node, ast.Attribute) and node.attr == "__name__":
        return last_name(node.value) or None
    known = expressions.known(node)
    return known.value if known and isinstance(known.value, str) else None
