"""What a function would do to another, if it were used as a decorator."""

import ast

from msgspec.structs import replace

from semverguard.model.api import CallStyle, ParameterKind, Signature
from semverguard.model.spelling import dotted
from semverguard.source.conventions import COROUTINE_RUNNERS
from semverguard.source.parsing.syntax import (
    FunctionNode,
    last_name,
    nodes_in_scope,
    statements,
    uncast,
)
from semverguard.source.summarise.deprecation import deprecation_in
from semverguard.source.summarise.expressions import Expressions
from semverguard.source.summarise.functions import style_of
from semverguard.source.summarise.summary import Wrapping

_PASS_THROUGH = ("cast", "update_wrapper", "wraps")
_RESHAPERS = ("property", "cached_property", "classmethod", "staticmethod", "contextmanager")


def wrapping_of(node: FunctionNode, expressions: Expressions) -> Wrapping | None:
    """None where the function is no decorator, or one that cannot be followed."""
    last = node.body[-1]
    if not isinstance(last, ast.Return) or not isinstance(last.value, ast.Name | ast.Call):
        return None
    inner = [s for s in node.body if isinstance(s, ast.FunctionDef | ast.AsyncFunctionDef)]
    subject = next((argument.arg for argument in (*node.args.posonlyargs, *node.args.args)), "")
    returned, becomes = _returned(last.value, {subject, *(function.name for function in inner)})
    wrapper = next((function for function in inner if function.name == returned), None)
    if wrapper is None:
        if not subject or returned != subject:
            return None
        return Wrapping(becomes=becomes, is_plain=_only_returns(node, subject))
    is_plain = _only_returns(node, returned)
    calls = [n for n in ast.walk(wrapper) if isinstance(n, ast.Call) and dotted(n.func) == subject]
    if not calls or not subject:
        made = wrapping_of(wrapper, expressions)
        return made and replace(made, by_factory=True, is_plain=is_plain and made.is_plain)
    if _returns_any(wrapper, calls) and wrapping_of(wrapper, expressions):
        return Wrapping(meddles=True, has_alternative=True, by_factory=True)
    is_nested = any(isinstance(each, FunctionNode) for each in wrapper.body)
    if is_nested and len(wrapper.args.args) == 1 and (made := wrapping_of(wrapper, expressions)):
        # What it calls is an option, such as `key`.
        return replace(made, by_factory=True, is_plain=is_plain and made.is_plain)
    wrapping = _reshaping(wrapper, calls[0], expressions)
    wrapping.becomes = becomes or next(
        (name for name in map(last_name, wrapper.decorator_list) if name in _RESHAPERS), None
    )
    wrapping.is_plain = is_plain
    wrapping.deprecation = deprecation_in(wrapper.body)
    # With a wrapper for each kind of function, the subject's own style is kept.
    if sum(isinstance(s, FunctionNode) for s in statements(node.body)) == 1:
        wrapping.style = _style(wrapper, calls[0])
    return wrapping


def returned_function(node: FunctionNode) -> FunctionNode | None:
    """The function that it defines and returns, as a decorator with options does."""
    last = node.body[-1]
    name = dotted(uncast(last.value)) if isinstance(last, ast.Return) else ""
    return next((s for s in node.body if isinstance(s, FunctionNode) and s.name == name), None)


def _only_returns(function: FunctionNode, name: str) -> bool:
    """Whether every `return` gives that parameter or inner function, changed by `wraps` at most."""
    for node in nodes_in_scope(function):
        match node:
            case ast.Return(value) if dotted(_without_wraps(value)) != name:
                return False
            case ast.Name(bound, ast.Store()) | ast.ClassDef(bound) if bound == name:
                return False
            case ast.FunctionDef() | ast.AsyncFunctionDef() if node.name == name:
                if any(last_name(getattr(d, "func", d)) != "wraps" for d in node.decorator_list):
                    return False
    return True


def _without_wraps(node: ast.expr | None) -> ast.expr | None:
    match node := uncast(node):
        case ast.Call(ast.Call(callee), [inner]) | ast.Call(callee, [inner, *_]) if last_name(
            callee
        ) in ("wraps", "update_wrapper"):
            return _without_wraps(inner)
    return node


def _returns_any(function: FunctionNode, calls: list[ast.Call]) -> bool:
    return any(isinstance(node, ast.Return) and node.value in calls for node in ast.walk(function))


def _returned(node: ast.expr, candidates: set[str]) -> tuple[str, str | None]:
    """The function that is returned, and what it is handed to on the way."""
    if not isinstance(node, ast.Call):
        return dotted(node), None
    callee = last_name(node.func.func if isinstance(node.func, ast.Call) else node.func)
    if callee in _PASS_THROUGH or callee in _RESHAPERS:
        for argument in node.args:
            name, becomes = _returned(argument, candidates)
            if name in candidates:
                return name, callee if callee in _RESHAPERS else becomes
    return "", None


def _reshaping(wrapper: FunctionNode, call: ast.Call, expressions: Expressions) -> Wrapping:
    signature, _ = expressions.signature(wrapper)
    if wrapper.args.vararg is None and wrapper.args.kwarg is None:
        names = [parameter.name for parameter in signature.parameters]
        forwards = [dotted(argument) for argument in call.args] == names and not call.keywords
        return Wrapping(None if forwards else Signature(signature.parameters))
    own = {parameter.name for parameter in signature.parameters}
    handed = {dotted(each) for each in (*call.args, *(each.value for each in call.keywords))}
    if wrapper.args.vararg is None and any(each.arg not in handed for each in wrapper.args.args):
        return Wrapping(Signature(signature.parameters))
    leading = []
    for argument in call.args:
        if isinstance(argument, ast.Starred):
            break
        leading.append(argument)
    forwards_rest = (
        len(leading) < len(call.args)
        and dotted(getattr(call.args[len(leading)], "value", None)) in own
    )
    named = len(wrapper.args.posonlyargs) + len(wrapper.args.args)
    # `args[0]` is one of the caller's arguments, handed on.
    injected = sum(not isinstance(argument, ast.Subscript) for argument in leading) - named
    rebinds = any(
        isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id in own
        for node in ast.walk(wrapper)
    )
    stars = {parameter.name for parameter in signature.parameters if parameter.is_variadic}
    uses = sum(isinstance(node, ast.Name) and node.id in stars for node in ast.walk(wrapper))
    calls = sum(dotted(getattr(n, "func", None)) == dotted(call.func) for n in ast.walk(wrapper))
    return Wrapping(
        meddles=uses > calls * len(stars),
        kept=next((i for i, argument in enumerate(leading) if dotted(argument) not in own), named),
        injected=max(injected, 0) if forwards_rest and not rebinds else 0,
        supplied=tuple(k.arg for k in call.keywords if k.arg and k.arg not in own),
        options=tuple(p for p in signature.parameters if p.kind is ParameterKind.KEYWORD_ONLY),
    )


def _style(wrapper: FunctionNode, call: ast.Call) -> CallStyle | None:
    if isinstance(wrapper, ast.AsyncFunctionDef):
        return style_of(wrapper)
    runs_it = any(
        isinstance(node, ast.Call)
        and call in node.args
        and last_name(node.func) in COROUTINE_RUNNERS
        for node in ast.walk(wrapper)
    )
    return CallStyle.PLAIN if runs_it else None
