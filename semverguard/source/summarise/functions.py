"""Summarising a `def`."""

import ast

from msgspec import Struct

from semverguard.model.api import CallStyle, Doc
from semverguard.model.spelling import dotted
from semverguard.model.types import Type, head, mentions
from semverguard.source.conventions import CALLABLE_MAKERS, FIELD_SPECIFIERS
from semverguard.source.parsing.syntax import (
    FunctionNode,
    last_name,
    leaves,
    nodes_in_scope,
    statements,
    targets_of,
    text_of,
    uncast,
    walk,
)
from semverguard.source.summarise.computed_names import writes_in
from semverguard.source.summarise.deprecation import deprecation_in
from semverguard.source.summarise.expressions import Expressions
from semverguard.source.summarise.function_bodies import callee_of
from semverguard.source.summarise.summary import Call, Function, InstanceAttribute

_ASSIGN_OR_CALL = {ast.Assign, ast.Expr, ast.AnnAssign, ast.For, ast.With}


class Reading(Struct, array_like=True, gc=False):
    """All that a `def` shows, but for its decorators."""

    function: Function
    doc: Doc
    assigned: dict[str, InstanceAttribute]
    calls: tuple[str, ...]
    defines_class: bool


def summarise_function(node: FunctionNode, expressions: Expressions) -> Function:
    signature, open_defaults = expressions.signature(node)
    last = node.body[-1]
    returned = last.value if isinstance(last, ast.Return) else None
    return Function(
        signature,
        style_of(node, signature.returns),
        _callee(returned),
        open_defaults=open_defaults,
        deprecation=deprecation_in(node.body, signature),
        is_empty=isinstance(last, ast.Pass)
        or (isinstance(last, ast.Expr) and isinstance(last.value, ast.Constant)),
        forwards_to=_forwards_to(node),
        specifier=_specifier(node, returned, expressions),
    )


def _specifier(
    node: FunctionNode, returned: ast.expr | None, expressions: Expressions
) -> Call | None:
    call = uncast(returned)
    if not (isinstance(call, ast.Call) and expressions.real_name(call.func) in FIELD_SPECIFIERS):
        return None
    parameters = {each.arg for each in walk(node.args) if isinstance(each, ast.arg)}
    # Before it there may be a docstring and new names, but nothing that alters its arguments.
    for statement in node.body[:-1]:
        match statement:
            case ast.Expr(ast.Constant()):
                continue
            case ast.Assign([ast.Name(name)], value) if name not in parameters:
                if not any(last_name(each) == "pop" for each in walk(value)):
                    continue
        return None
    return expressions.call(call)


def _callee(node: ast.expr | None) -> str | None:
    match node:
        case ast.Call(ast.Call(ast.Name("type"), [_, ast.Tuple([base]), ast.Dict([])])):
            return dotted(base) or None  # A subclass that adds nothing.
    return (dotted(node.func) or None) if isinstance(node, ast.Call) else None


def _forwards_to(node: FunctionNode) -> str | None:
    """The one call to which a function hands all its arguments, without looking at them."""
    given = node.args
    named = [argument.arg for argument in (*given.posonlyargs, *given.args)]
    if not given.vararg or not given.kwarg or given.kwonlyargs or named[1:]:
        return None
    stars = (given.vararg.arg, given.kwarg.arg)
    nodes = [inner for statement in node.body for inner in walk(statement)]
    if sum(isinstance(inner, ast.Name) and inner.id in stars for inner in nodes) != len(stars):
        return None
    for inner in nodes:
        match inner:
            case ast.Call(args=[ast.Starred(value=rest)], keywords=[ast.keyword(arg=None) as more]):
                if (dotted(rest), dotted(more.value)) == stars and named in ([], ["self"], ["cls"]):
                    return callee_of(inner) or None
    return None


def style_of(node: FunctionNode, returns: Type | None = None) -> CallStyle:
    if isinstance(node, ast.FunctionDef):
        return CallStyle.PLAIN
    may_yield = returns is None or head(returns).startswith(("Async", "Any"))
    # Whatever the annotation says, a statement that yields is quick to find.
    values = (getattr(each, "value", None) for each in statements(node.body))
    if any(isinstance(each, ast.Yield) for each in (nodes_in_scope(node) if may_yield else values)):
        return CallStyle.ASYNC_GENERATOR
    return CallStyle.ASYNC


def instance_use(
    method: FunctionNode, body: list[ast.stmt], expressions: Expressions
) -> tuple[dict[str, InstanceAttribute], tuple[str, ...]]:
    """The public attributes that a method assigns on its instance, and what it calls with it."""
    receivers = {argument.arg for argument in (method.args.posonlyargs or method.args.args)[:1]}
    assigned: dict[str, InstanceAttribute] = {}
    called: list[str] = []
    calls_setattr = False
    for statement in body:
        if type(statement) not in _ASSIGN_OR_CALL or _is_local(statement):
            continue
        value, targets = uncast(getattr(statement, "value", None)), targets_of(statement)
        if isinstance(value, ast.Call):
            callee = last_name(value.func)
            if callee in ("setattr", "__setattr__") and len(value.args) > 1:
                calls_setattr = True
                # `super().__setattr__` is not given the instance.
                owner, key, _ = [ast.Name("self"), *value.args][-3:]
                name = text_of(key)
                targets = [ast.Attribute(owner, name)] if name else targets
            elif _is_new_instance(value):
                receivers.update(target.id for target in targets if isinstance(target, ast.Name))
            elif isinstance(value.func, ast.Attribute) and dotted(value.func.value) in receivers:
                called.append(f"self.{callee}")
            elif value.args and isinstance(first := value.args[0], ast.Name):
                called += [dotted(value.func)] * (first.id in receivers)
        for target in targets:
            for leaf in () if isinstance(target, ast.Name) else leaves(target):
                name = _attribute_of(leaf, receivers)
                if name and not name.startswith("_") and name not in assigned:
                    note = getattr(statement, "annotation", None)
                    annotation = expressions.speller.spell(note) if note else None
                    may_call = mentions(annotation, "Callable") or _may_be_callable(name, value)
                    maker = (
                        dotted(value.func) if isinstance(value, ast.Call) and leaf is target else ""
                    )
                    assigned[name] = InstanceAttribute(
                        statement.lineno, annotation, may_call, made_by=maker or None
                    )
    for holder, names, statement in writes_in(body, expressions) if calls_setattr else ():
        for name in names if holder in receivers else ():
            if not name.startswith("_"):
                assigned.setdefault(name, InstanceAttribute(statement.lineno))
    return assigned, tuple(dict.fromkeys(called))


def _is_local(statement: ast.stmt) -> bool:
    """Whether it only gives a variable a value, and calls nothing for it."""
    if type(statement) is not ast.Assign or len(statement.targets) > 1:
        return False
    return type(statement.targets[0]) is ast.Name and type(statement.value) is not ast.Call


def _is_new_instance(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and last_name(node.func) == "__new__"


def _attribute_of(target: ast.expr, receivers: set[str]) -> str | None:
    match target:
        case ast.Attribute(value=ast.Name(id=owner), attr=name) if owner in receivers:
            return name
        case ast.Subscript(value=ast.Attribute(value=ast.Name(id=owner), attr="__dict__")):
            return text_of(target.slice) if owner in receivers else None
    return None


def _may_be_callable(name: str, value: ast.expr | None) -> bool:
    """`self.write = stream.write` can stand in for a method; `self.size = size` does not."""
    if isinstance(value, ast.Call):
        callee = value.func.func if isinstance(value.func, ast.Call) else value.func
        wraps = any(_may_be_callable(name, argument) for argument in value.args)
        return wraps or last_name(callee) in CALLABLE_MAKERS
    if isinstance(value, ast.IfExp):
        return _may_be_callable(name, value.body) or _may_be_callable(name, value.orelse)
    return isinstance(value, ast.Lambda) or (
        isinstance(value, ast.Attribute) and name in value.attr
    )
