"""Expressions and parameter lists, reduced to what a summary keeps."""

import ast
from collections.abc import Callable

from semverguard.model.api import Parameter, ParameterKind, Signature
from semverguard.model.spelling import Speller, dotted
from semverguard.model.types import ANY, NONE, union
from semverguard.source.conventions import is_generic_name
from semverguard.source.parsing.syntax import FunctionNode, last_name, uncast
from semverguard.source.summarise.literals import Known, as_constant, evaluate
from semverguard.source.summarise.summary import (
    ITEMS,
    Call,
    Constant,
    Formula,
    Function,
    Opaque,
    Reference,
    TypeExpression,
    Value,
)

_MAX_CALL_DEPTH = 3
_MAX_FORMULA_NODES = 40
_ARITHMETIC = (ast.BinOp, ast.UnaryOp, ast.Name, ast.Attribute, ast.Constant, ast.operator)
_IN_FORMULAS = (*_ARITHMETIC, ast.unaryop, ast.Load)
_TYPE_OF_DISPLAY: dict[type, str] = {
    **dict.fromkeys((ast.List, ast.ListComp), "list"),
    **dict.fromkeys((ast.Dict, ast.DictComp), "dict"),
    **dict.fromkeys((ast.Set, ast.SetComp), "set"),
    ast.Tuple: "tuple",
    ast.JoinedStr: "str",
}


class Expressions:
    """Reads expressions in one scope, knowing the constants that it has so far."""

    def __init__(self, speller: Speller, constant: Callable[[str], Known | None]) -> None:
        self.speller = speller
        self.constant = constant

    def known(self, node: ast.expr) -> Known | None:
        return evaluate(node, self.constant)

    def real_name(self, node: ast.expr) -> str:
        """The last name, as it was before any `import ... as`."""
        return self.speller.real_name(dotted(node)) or last_name(node)

    def value(self, node: ast.expr, depth: int = 0) -> Value:
        if isinstance(node, ast.Constant):
            return as_constant(node.value)
        if name := dotted(node):
            return Reference(name)
        known = self.known(node)
        return (
            as_constant(known.value, known.follows_version)
            if known
            else self.unknown_value(node, depth)
        )

    def unknown_value(self, node: ast.expr, depth: int = 0) -> Value:
        match node:
            case ast.Name() | ast.Attribute() if name := dotted(node):
                return Reference(name)
            case ast.Call() if (inner := uncast(node)) and inner is not node:
                return self.value(inner, depth)
            case ast.Call(callee, [_, aliased]) if last_name(callee) == "TypeAliasType":
                return TypeExpression(self.speller.spell(aliased))
            case ast.Call():
                return self.call(node, depth)
            case ast.Lambda():
                signature, open_defaults = self.signature(node)
                literal = None if signature.parameters else self._literal_text(node.body)
                return Function(signature, open_defaults=open_defaults, literal=literal)
            case ast.Subscript(value=head, slice=index) if _looks_like_a_type(head, index):
                return TypeExpression(self.speller.spell(node), dotted(head))
            case ast.BinOp(op=ast.BitOr()) if _is_union_of_types(node):
                return TypeExpression(self.speller.spell(node))
            case ast.BinOp() | ast.UnaryOp() if _is_formula(node):
                return Formula(ast.unparse(node))
        display = _TYPE_OF_DISPLAY.get(type(node))
        return Constant(display) if display else Opaque()

    def call(self, node: ast.expr, depth: int = 0) -> Call:
        """A call, or a bare decorator as if it were one."""
        if not isinstance(node, ast.Call):
            return Call(dotted(node))
        if depth >= _MAX_CALL_DEPTH:
            return Call(dotted(node.func))
        head = node.func.value if isinstance(node.func, ast.Subscript) else node.func
        factory = self.call(head, depth + 1)
        arguments = tuple(self.value(argument, depth + 1) for argument in node.args)
        keywords = {k.arg or "**": self.value(k.value, depth + 1) for k in node.keywords}
        for keyword in node.keywords:
            spread = None if keyword.arg else self.known(keyword.value)
            if spread and isinstance(spread.value, dict):
                keywords.pop("**", None)
                keywords |= {str(key): as_constant(value) for key, value in spread.value.items()}
            if keyword.arg and isinstance(keyword.value, ast.List | ast.Tuple):
                items, value = keyword.value.elts, keywords[keyword.arg]
                if value in (Constant("list"), Constant("tuple")) and any(map(dotted, items)):
                    parts = tuple(self.value(item, depth + 1) for item in items)
                    keywords[keyword.arg] = Call(ITEMS, parts)
        return Call(factory.callee, arguments + factory.arguments, factory.keywords | keywords)

    def signature(self, node: FunctionNode | ast.Lambda) -> tuple[Signature, tuple[int, ...]]:
        """The signature, and the places of the defaults that are still to be resolved."""
        given = node.args
        positional = [*given.posonlyargs, *given.args] if given.posonlyargs else given.args
        first_default = len(positional) - len(given.defaults)
        parameters: list[Parameter] = []
        open_defaults: list[int] = []

        def add(argument: ast.arg, kind: ParameterKind, default: ast.expr | None = None) -> None:
            annotation = self.speller.spell(argument.annotation) if argument.annotation else None
            text = None
            if default is not None:
                text = self._literal_text(default)
                if text is None:
                    open_defaults.append(len(parameters))
                    text = dotted(default) or ast.unparse(default)
                elif text == "None" and annotation and annotation != ANY:
                    annotation = union((annotation, NONE))
            parameters.append(Parameter(argument.arg, kind, text, annotation))

        for index, argument in enumerate(positional):
            only = index < len(given.posonlyargs)
            add(
                argument,
                ParameterKind.POSITIONAL_ONLY if only else ParameterKind.ORDINARY,
                given.defaults[index - first_default] if index >= first_default else None,
            )
        if given.vararg:
            add(given.vararg, ParameterKind.VAR_POSITIONAL)
        for argument, default in zip(given.kwonlyargs, given.kw_defaults, strict=True):
            add(argument, ParameterKind.KEYWORD_ONLY, default)
        if given.kwarg:
            add(given.kwarg, ParameterKind.VAR_KEYWORD)
        returns = getattr(node, "returns", None)
        signature = Signature(tuple(parameters), self.speller.spell(returns) if returns else None)
        return signature, tuple(open_defaults)

    def _literal_text(self, node: ast.expr) -> str | None:
        if isinstance(node, ast.Constant):
            return as_constant(node.value).text
        known = self.known(node)
        return as_constant(known.value, known.follows_version).text if known else None


def _looks_like_a_type(head: ast.expr, index: ast.expr) -> bool:
    name = last_name(head).lstrip("_")
    is_lookup = (
        isinstance(index, ast.Constant) and isinstance(index.value, int) and name != "Literal"
    )
    return is_generic_name(name) and not is_lookup


def _is_union_of_types(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_union_of_types(node.left) and _is_union_of_types(node.right)
    if isinstance(node, ast.Constant):
        return node.value is None
    return isinstance(node, ast.Subscript) or (bool(dotted(node)) and not last_name(node).isupper())


def _is_formula(root: ast.expr) -> bool:
    return all(
        count < _MAX_FORMULA_NODES and isinstance(node, _IN_FORMULAS)
        for count, node in enumerate(ast.walk(root))
    )
