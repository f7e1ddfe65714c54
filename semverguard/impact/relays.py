"""Methods of the client that hand their own arguments on to a base class."""

import ast

from semverguard.source.parsing.syntax import FunctionNode


def is_relay(call: ast.AST, method: ast.AST) -> bool:
    """Whether it passes `super()` the method's arguments as they came, whatever their names."""
    if not (
        isinstance(method, FunctionNode)
        and isinstance(call, ast.Call)
        and _is_to_base(call, method)
    ):
        return False
    own = [each.arg for each in (*method.args.posonlyargs, *method.args.args)][1:]
    return not call.keywords and [getattr(each, "id", None) for each in call.args] == own


def relayed_keywords(method: FunctionNode, keywords: tuple[str, ...]) -> tuple[str, ...]:
    """Those of a call's keywords that go through the method's `**kwargs` to its base."""
    nodes, options = list(ast.walk(method)), method.args.kwarg
    calls = (each for each in nodes if isinstance(each, ast.Call) and _is_to_base(each, method))
    spread = {
        getattr(word.value, "id", None) for call in calls for word in call.keywords if not word.arg
    }
    handled = {
        each.arg if isinstance(each, ast.arg) else each.value
        for each in nodes
        if isinstance(each, ast.arg | ast.Constant)
    }
    return (
        tuple(word for word in keywords if word not in handled)
        if options and options.arg in spread
        else ()
    )


def _is_to_base(call: ast.Call, method: FunctionNode) -> bool:
    match call.func:
        case ast.Attribute(ast.Call(ast.Name("super")), name):
            return name == method.name
    return False
