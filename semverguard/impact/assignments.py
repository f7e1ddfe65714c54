"""Walking whatever gives a value to a name or an attribute."""

import ast

from semverguard.impact import uses
from semverguard.impact.annotations import annotated
from semverguard.impact.expressions import Expressions
from semverguard.impact.values import (
    OTHER,
    VAGUE,
    ClientClass,
    ClientFunction,
    Instance,
    Probe,
    Symbol,
    Value,
    is_of_library,
    item_of,
)
from semverguard.model.uses import Call, Unpack, Way
from semverguard.source.parsing.syntax import FunctionNode


def assign_all(expressions: Expressions, statement: ast.Assign) -> None:
    match statement:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(items)) if len(targets) == len(items):
            values = [expressions.value(item) for item in items]
        case _:
            targets = statement.targets
            value = expressions.value(statement.value, taken_for=_unpacking(targets[0]))
            values = [value] * len(targets)
    for target, value in zip(targets, values, strict=True):
        assign(expressions, target, value)


def assign_annotated(expressions: Expressions, statement: ast.AnnAssign) -> None:
    is_evaluated = not isinstance(expressions.frame.node, FunctionNode)
    declared = annotated(expressions, statement.annotation, is_evaluated)
    value = expressions.value(statement.value) if statement.value else None
    if (
        value is None
        and not isinstance(declared, Instance)
        and not isinstance(expressions.frame.node, ast.ClassDef)
    ):
        return
    is_known = isinstance(value, Probe) or not isinstance(declared, Instance)
    is_narrower = isinstance(value, Instance) and _derives(value, declared)
    assign(
        expressions, statement.target, value if value and (is_known or is_narrower) else declared
    )


def assign(expressions: Expressions, target: ast.expr, value: Value) -> None:
    access = expressions.access
    match target:
        case ast.Name():
            expressions.frame.bind(target.id, value, target.lineno)
        case ast.Attribute():
            access.write(expressions.value(target.value), target.attr, value, target)
        case ast.Subscript():
            access.operator(expressions.value(target.value), "__setitem__", target)
            expressions.value(target.slice)
        case ast.Starred():
            assign(expressions, target.value, OTHER)
        case ast.Tuple() | ast.List():
            if isinstance(value, Instance) and (use := _unpacking(target)):
                access.judge(use, value, target)
            item = item_of(value)
            for each in target.elts:
                assign(expressions, each, item)


def enter(expressions: Expressions, item: ast.withitem, is_async: bool) -> None:
    manager = expressions.value(item.context_expr, Way.ENTERED)
    name = "__aenter__" if is_async else "__enter__"
    method = expressions.access.operator(manager, name, item.context_expr)
    if item.optional_vars is None:
        return
    entered = uses.result_of(method, is_call=True) if isinstance(method, Symbol) else VAGUE
    if isinstance(method, ClientFunction):
        entered = expressions.access.call(method, Call(way=Way.AWAITED), item.context_expr)
    elif entered is VAGUE and isinstance(manager, Instance) and is_of_library(manager):
        entered = manager  # Where nothing says otherwise, a manager gives itself.
    elif not is_of_library(manager):
        entered = OTHER
    assign(expressions, item.optional_vars, entered)


def _unpacking(target: ast.expr) -> Unpack | None:
    """None for a plain target, and for one such as `first, *rest`, which takes any length."""
    items = target.elts if isinstance(target, ast.Tuple | ast.List) else ()
    has_rest = any(isinstance(each, ast.Starred) for each in items)
    return Unpack(("_",) * len(items)) if items and not has_rest else None


def _derives(value: Instance, declared: Value) -> bool:
    """A value of another class, such as a proxy, is taken for what it is declared to be."""
    cls, base = value.cls, getattr(declared, "cls", None)
    if isinstance(cls, ClientClass) or not (isinstance(base, Symbol) and base.new.scope):
        return isinstance(cls, ClientClass)
    return cls.new.scope is not None and base.new.scope.origin in cls.new.scope.bases
